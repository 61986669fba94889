"""What the classes of pls4all.sklearn have in common."""

from typing import Any

import numpy as np


def fitted_regressor(model: Any, data: Any) -> dict[str, Any]:
    """The observations of a regressor that predicts new rows and has `coef_`, one row a target."""
    model.fit(data.X, data.y)
    return {
        "predictions": model.predict(data.X),
        "heldout": lambda: model.predict(data.X_heldout),
        "coefficients": lambda: np.atleast_2d(model.coef_).T,
    }
