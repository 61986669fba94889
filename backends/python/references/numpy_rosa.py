"""ROSA for one target, written from Liland, Næs and Indahl (2016)."""

from typing import Any

import numpy as np

from .block_parts import block_columns, slopes
from .pls_parts import linear_outputs


def describe() -> dict[str, str]:
    return {"numpy": np.__version__}


def rosa(data: Any, n_components: int) -> dict[str, Any]:
    X, y = data.X - data.X.mean(axis=0), data.y - data.y.mean(axis=0)
    weights, residual = np.empty((X.shape[1], 0)), y
    for _ in range(n_components):
        candidates = []
        for columns in block_columns(data):
            weight = np.zeros((X.shape[1], 1))
            weight[columns] = X[:, columns].T @ residual
            extended = np.hstack([weights, weight / np.linalg.norm(weight)])
            scores = X @ extended
            candidates.append((extended, y - scores @ slopes(scores, y)))
        weights, residual = min(candidates, key=lambda candidate: float(np.sum(candidate[1] ** 2)))
    return linear_outputs(data, weights @ slopes(X @ weights, y))
