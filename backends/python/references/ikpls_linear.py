"""PLS by ikpls."""

from typing import Any

import ikpls
from ikpls.numpy import PLS


def describe() -> dict[str, str]:
    return {"ikpls": ikpls.__version__}


def pls(
    data: Any, n_components: int, solver: str, center_x: bool, scale_x: bool, center_y: bool, scale_y: bool
) -> dict[str, Any]:
    if solver == "simpls" and data.y.shape[1] > 1:
        raise NotImplementedError("ikpls has no SIMPLS, which is another model with several targets")
    model = PLS(algorithm=1, center_X=center_x, center_Y=center_y, scale_X=scale_x, scale_Y=scale_y, ddof=1)
    model.fit(data.X, data.y, n_components)
    return {
        "predictions": model.predict(data.X, n_components),
        "heldout": lambda: model.predict(data.X_heldout, n_components),
    }
