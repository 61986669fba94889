"""Sparse PLS of class indicators, written from Chun and Keleş (2010)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.cross_decomposition import PLSRegression

from .class_parts import classifier_outputs, indicators
from .pls_parts import describe, spread, tight_pls

__all__ = ["describe"]


def _support(covariance: Any, eta: float) -> Any:
    """The columns that one sparse direction uses: a power iteration with a soft threshold in each step."""
    direction = np.ones(len(covariance))
    for _ in range(1000):
        dense = covariance @ (covariance.T @ (covariance @ (covariance.T @ direction)))
        sparse = np.sign(dense) * np.maximum(np.abs(dense) - eta * np.abs(dense).max(), 0.0)
        previous, direction = direction, sparse / np.linalg.norm(sparse)
        if np.abs(direction - previous).max() < 1e-12:
            break
    return direction != 0


def _classify(data: Any, n_components: int, eta: float, pls: Callable[[int], Any]) -> dict[str, Any]:
    centre, scale, classes = data.X.mean(axis=0), spread(data.X, True), indicators(data)
    X, Y = (data.X - centre) / scale, classes - classes.mean(axis=0)
    active = np.zeros(X.shape[1], dtype=bool)
    slopes = np.zeros((X.shape[1], Y.shape[1]))
    for count in range(1, n_components + 1):
        active |= _support(X.T @ (Y - X @ slopes), eta)
        slopes[active] = pls(min(count, int(active.sum()))).fit(X[:, active], Y).coef_.T
    coefficients = slopes / scale[:, None]
    outputs = classifier_outputs(data, lambda rows: (rows - centre) @ coefficients + classes.mean(axis=0))
    return outputs | {"coefficients": coefficients}


def sparse_pls_da(data: Any, n_components: int, sparsity_lambda: float) -> dict[str, Any]:
    return _classify(data, n_components, sparsity_lambda, tight_pls)


def sparse_pls_da_early_stop(data: Any, n_components: int, sparsity_lambda: float) -> dict[str, Any]:
    return _classify(data, n_components, sparsity_lambda, partial(PLSRegression, scale=False, tol=1e-6))


def sparse_pls_da_no_sparsity(data: Any, n_components: int, sparsity_lambda: float) -> dict[str, Any]:
    return sparse_pls_da_early_stop(data, n_components, 0.0)
