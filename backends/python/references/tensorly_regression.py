"""N-PLS from TensorLy."""

from typing import Any

import tensorly
from tensorly.regression import CP_PLSR

from .regression_parts import Outputs, model_outputs


def describe() -> dict[str, str]:
    return {"tensorly": tensorly.__version__}


def n_pls(data: Any, n_components: int, mode_j: int, mode_k: int) -> Outputs:
    model = CP_PLSR(n_components, tol=1e-12, n_iter_max=5000).fit(data.X.reshape(-1, mode_j, mode_k), data.y)
    return model_outputs(data, lambda rows: model.predict(rows.reshape(-1, mode_j, mode_k)))
