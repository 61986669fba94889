"""The catalog methods that pls4all's function API has."""

from typing import Any

import pls4all

from .tier1_parts import config, context


def models_regularized_ridge(data: Any, alpha: float, **settings: Any) -> dict[str, Any]:
    """The function predicts its training rows only."""
    result = pls4all.ridge_fit(context(), config(1, **settings), data.X, data.y, alpha)
    return {
        "predictions": result.matrix("predictions"),
        "coefficients": lambda: result.matrix("coefficients"),
    }
