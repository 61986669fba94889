"""What libn4m's `o2pls` computes under the NIPALS solver.

Its iterations stop about 1e-6 from their limits, so this one starts and stops where they do.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from .pls_parts import linear_outputs


def describe() -> dict[str, str]:
    return {"numpy": np.__version__}


def _unit(vector: Any) -> Any:
    return vector / np.linalg.norm(vector)


def _iterate(step: Callable[[Any], Any], value: Any, limit: int) -> tuple[Any, Any]:
    """The last two values."""
    for _ in range(limit):
        previous, value = value, step(value)
        if np.sum((value - previous) ** 2) < 1e-12:
            break
    return previous, value


def _peel(block: Any, other: Any) -> Any:
    covariance = block.T @ other
    start = _unit(covariance[:, np.linalg.norm(covariance, axis=0).argmax()])
    _, weight = _iterate(lambda w: _unit(covariance @ (covariance.T @ w)), start, 64)
    loading = block.T @ (block @ weight)
    orthogonal = _unit(loading - (weight @ loading) * weight)
    return block - np.outer(block @ orthogonal, orthogonal)


def _nipals_weight(X: Any, Y: Any) -> Any:
    def step(y_score: Any) -> Any:
        score = X @ _unit(X.T @ y_score)
        y_loading = Y.T @ score / (score @ score)
        return Y @ y_loading / (y_loading @ y_loading)

    return _unit(X.T @ _iterate(step, Y[:, 0], 100)[0])


def o2pls(data: Any, n_predictive: int, n_x_orthogonal: int, n_y_orthogonal: int) -> dict[str, Any]:
    X, Y = data.X - data.X.mean(axis=0), data.y - data.y.mean(axis=0)
    for _ in range(n_x_orthogonal):
        X = _peel(X, Y)
    for _ in range(n_y_orthogonal):
        Y = _peel(Y, X)
    components = []
    for _ in range(n_predictive):
        weight = _nipals_weight(X, Y)
        score = X @ weight
        loading, y_loading = X.T @ score / (score @ score), Y.T @ score / (score @ score)
        X, Y = X - np.outer(score, loading), Y - np.outer(score, y_loading)
        components.append((weight, loading, y_loading))
    weights, loadings, y_loadings = (np.array(rows) for rows in zip(*components, strict=True))
    return linear_outputs(data, weights.T @ np.linalg.solve(loadings @ weights.T, y_loadings))
