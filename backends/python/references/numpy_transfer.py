"""What libn4m's standardizations compute: least squares with a small fixed ridge."""

from typing import Any

import numpy as np

from .transfer_parts import direct, piecewise


def describe() -> dict[str, str]:
    return {"numpy": np.__version__}


def _ridge(X: Any, Y: Any) -> Any:
    return np.linalg.solve(X.T @ X + 1e-6 * np.eye(X.shape[1]), X.T @ Y)


def ds_ridge(data: Any) -> dict[str, Any]:
    return direct(data, _ridge)


def pds_ridge(data: Any, window_half_width: int) -> dict[str, Any]:
    return piecewise(data, window_half_width, _ridge)
