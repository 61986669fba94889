"""O2PLS (Trygg and Wold 2003), in the SVD form of el Bouhaddani and others (2018)."""

from typing import Any

import numpy as np

from .block_parts import leading, slopes
from .pls_parts import linear_outputs


def describe() -> dict[str, str]:
    return {"numpy": np.__version__}


def _filter(block: Any, joint: Any, count: int) -> Any:
    """The map that removes from a block what overlaps its joint scores but lies outside the joint space."""
    scores = block @ joint
    weights = leading((block - scores @ joint.T).T @ scores, count)
    return np.eye(len(joint)) - weights @ slopes(block @ weights, block)


def _coefficients(X: Any, Y: Any, joint: int, x_orthogonal: int, y_orthogonal: int) -> Any:
    wide = joint + max(x_orthogonal, y_orthogonal)
    x_filter = _filter(X, leading(X.T @ Y, wide), x_orthogonal)
    y_filter = _filter(Y, leading(Y.T @ X, wide), y_orthogonal)
    X, Y = X @ x_filter, Y @ y_filter
    x_weights, y_weights = leading(X.T @ Y, joint), leading(Y.T @ X, joint)
    return x_filter @ x_weights @ slopes(X @ x_weights, Y @ y_weights) @ y_weights.T


def o2pls(data: Any, n_predictive: int, n_x_orthogonal: int, n_y_orthogonal: int) -> dict[str, Any]:
    X, Y = data.X - data.X.mean(axis=0), data.y - data.y.mean(axis=0)
    return linear_outputs(data, _coefficients(X, Y, n_predictive, n_x_orthogonal, n_y_orthogonal))


def o2pls_uncentred(data: Any, n_predictive: int, n_x_orthogonal: int, n_y_orthogonal: int) -> dict[str, Any]:
    coefficients = _coefficients(data.X, data.y, n_predictive, n_x_orthogonal, n_y_orthogonal)
    return {
        "predictions": data.X @ coefficients,
        "heldout": data.X_heldout @ coefficients,
        "coefficients": coefficients,
    }
