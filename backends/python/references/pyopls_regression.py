"""OPLS from pyopls."""

from importlib.metadata import version
from typing import Any

import numpy as np
from pyopls import OPLS

from .pls_parts import spread, tight_pls
from .regression_parts import Outputs, model_outputs, require_one_target


def describe() -> dict[str, str]:
    return {"pyopls": version("pyopls")}


def opls(
    data: Any, n_components: int, center_x: bool, scale_x: bool, center_y: bool, scale_y: bool
) -> Outputs:
    """`scale_y` cannot change a model of one target."""
    require_one_target(data, "OPLS")
    if not (center_x and center_y) or n_components < 2:
        raise NotImplementedError("pyopls always centres, and removes at least one orthogonal component")
    scales = spread(data.X, scale_x)
    orthogonal = OPLS(n_components - 1, scale=False).fit(data.X / scales, data.y)
    predictive = tight_pls(1).fit(orthogonal.transform(data.X / scales), data.y)

    def predict(rows: Any) -> Any:
        return predictive.predict(orthogonal.transform(rows / scales))

    def coefficients() -> Any:
        centre = data.X.mean(axis=0, keepdims=True)
        return (predict(centre + np.diag(scales)) - predict(centre)) / scales[:, None]

    return {
        **model_outputs(data, predict),
        "transformed": lambda: np.hstack([predictive.x_scores_, orthogonal.T_ortho_]),
        "coefficients": coefficients,
    }
