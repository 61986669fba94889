"""Sparse PLS of class indicators, written from Chun and Keleş (2010)."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sklearn.cross_decomposition import PLSRegression

from .class_parts import classifier_outputs, indicators
from .pls_parts import describe, spread, tight_pls
from .sparse_parts import sparse_coefficients

__all__ = ["describe"]


def _classify(data: Any, n_components: int, eta: float, pls: Callable[[int], Any]) -> dict[str, Any]:
    centre, scale, classes = data.X.mean(axis=0), spread(data.X, True), indicators(data)
    X, Y = (data.X - centre) / scale, classes - classes.mean(axis=0)
    slopes = sparse_coefficients(X, Y, n_components, eta, lambda X, Y, count: pls(count).fit(X, Y).coef_.T)
    coefficients = slopes / scale[:, None]
    outputs = classifier_outputs(data, lambda rows: (rows - centre) @ coefficients + classes.mean(axis=0))
    return outputs | {"coefficients": coefficients}


def sparse_pls_da(data: Any, n_components: int, sparsity_lambda: float) -> dict[str, Any]:
    return _classify(data, n_components, sparsity_lambda, tight_pls)


def sparse_pls_da_early_stop(data: Any, n_components: int, sparsity_lambda: float) -> dict[str, Any]:
    return _classify(data, n_components, sparsity_lambda, partial(PLSRegression, scale=False, tol=1e-6))


def sparse_pls_da_no_sparsity(data: Any, n_components: int, sparsity_lambda: float) -> dict[str, Any]:
    return sparse_pls_da_early_stop(data, n_components, 0.0)
