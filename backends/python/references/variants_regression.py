"""What libn4m computes for the PLS regression variants, where that is not the published method.

These are not oracles. A review names one, and holds only while the library's row matches it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.impute import SimpleImputer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import KernelCenterer

from . import ikpls_regression, sklearn_regression
from .numpy_regression import describe, partial_robust_m
from .pls_parts import linear_outputs, spread
from .regression_parts import (
    Outputs,
    affine_outputs,
    centred,
    deflation_coefficients,
    group_threshold,
    model_outputs,
    regress_on,
    ridge_rows,
    simpls_coefficients,
    simpls_prediction,
    simpls_weights,
)

__all__ = ["describe"]


def _power_iteration(matrix: Any, steps: int) -> tuple[Any, Any]:
    """libn4m's first pair of singular vectors: from the longest column, until a step is below 1e-7."""
    left = matrix[:, np.linalg.norm(matrix, axis=0).argmax()]
    left = left / np.linalg.norm(left)
    for _ in range(steps):
        right = matrix.T @ left
        previous, left = left, matrix @ right
        left /= np.linalg.norm(left)
        if np.linalg.norm(left - previous) < 1e-7:
            break
    return left, right / np.linalg.norm(right)


def _power_direction(matrix: Any) -> Any:
    return _power_iteration(matrix, 100)[0]


def _simpls(X: Any, y: Any, n_components: int) -> Any:
    X, y = centred(X), centred(y)
    return regress_on(simpls_weights(X, X.T @ y, n_components, _power_direction), X, y)


def sparse_simpls_unscaled(data: Any, n_components: int, sparsity_lambda: float) -> Outputs:
    return sklearn_regression.sparse_simpls(data, n_components, sparsity_lambda, scale=False)


def group_shrunk_coefficients(data: Any, n_components: int, group_lambda: float) -> Outputs:
    coefficients = _simpls(data.X, data.y, n_components)
    return linear_outputs(data, group_threshold(coefficients, data.feature_groups, group_lambda))


def fused_smoothed_coefficients(
    data: Any, n_components: int, l1_lambda: float, fusion_lambda: float
) -> Outputs:
    p, share = data.X.shape[1], fusion_lambda / (1 + fusion_lambda)
    coefficients = group_threshold(_simpls(data.X, data.y, n_components), np.zeros(p), l1_lambda)
    for _ in range(4):
        for at in range(1, p - 1):
            coefficients[at] += share * ((coefficients[at - 1] + coefficients[at + 1]) / 2 - coefficients[at])
    return linear_outputs(data, coefficients)


def _nipals(X: Any, y: Any, n_components: int) -> Any:
    """libn4m's NIPALS stops where scikit-learn's does by default, short of convergence on several targets."""
    return PLSRegression(n_components, scale=False).fit(X, y).coef_.T


def ridge_recentred(
    data: Any, n_components: int, ridge_lambda: float, scale_x: bool, scale_y: bool
) -> Outputs:
    return linear_outputs(data, _nipals(*ridge_rows(data.X, data.y, ridge_lambda), n_components))


def ridge_simpls(data: Any, n_components: int, ridge_lambda: float, scale_x: bool, scale_y: bool) -> Outputs:
    X, y = ridge_rows(data.X, data.y, ridge_lambda)
    return linear_outputs(data, regress_on(simpls_weights(X, X.T @ y, n_components, _power_direction), X, y))


def _recentred(data: Any, n_components: int, fit: Callable[[Any, Any, int], Any]) -> Outputs:
    weights, roots = data.sample_weight.ravel(), np.sqrt(data.sample_weight)
    centre, level = np.average(data.X, axis=0, weights=weights), np.average(data.y, axis=0, weights=weights)
    return affine_outputs(
        data, fit(roots * (data.X - centre), roots * (data.y - level), n_components), centre, level
    )


def weighted_recentred(data: Any, n_components: int, scale_x: bool, scale_y: bool) -> Outputs:
    return _recentred(data, n_components, _nipals)


def weighted_recentred_simpls(data: Any, n_components: int, scale_x: bool, scale_y: bool) -> Outputs:
    return _recentred(data, n_components, _simpls)


def robust_recycled_medians(
    data: Any, n_components: int, huber_k: float, max_irls_iter: int, scale_x: bool, scale_y: bool
) -> Outputs:
    def recycled(scores: Any) -> Any:
        """R's `scores - medians`, which repeats the medians down the columns."""
        return scores - np.resize(np.median(scores, axis=0), scores.T.shape).T

    return partial_robust_m(data, n_components, huber_k, max_irls_iter - 1, spread(data.X, False), recycled)


def cppls_without_gamma(data: Any, n_components: int, gamma: float) -> Outputs:
    return linear_outputs(
        data, deflation_coefficients(data, n_components, lambda X, y: _power_direction(X.T @ y))
    )


def continuum_powered_start(data: Any, n_components: int, tau: float) -> Outputs:
    X, y = centred(data.X), centred(data.y)
    left, values, right = np.linalg.svd(X, full_matrices=False)
    kept = values > 1e-7 * values[0]
    start = right[kept].T * values[kept] ** (1 - 2 * tau) @ (left[:, kept].T @ y)
    return linear_outputs(data, regress_on(simpls_weights(X, start, n_components, _power_direction), X, y))


def mir_damped_inverse(data: Any, n_components: int) -> Outputs:
    targets = data.y.shape[1]
    forward = _simpls(data.y, data.X, min(n_components, targets))
    return linear_outputs(data, np.linalg.solve(forward @ forward.T + 1e-6 * np.eye(targets), forward).T)


def n_pls_power_iteration(data: Any, n_components: int, mode_j: int, mode_k: int) -> Outputs:
    def weight(X: Any, y: Any) -> Any:
        folded = _power_iteration(X.T @ y, 128)[0].reshape(mode_j, mode_k)
        return np.outer(*_power_iteration(folded, 128)).ravel()

    return linear_outputs(data, deflation_coefficients(data, n_components, weight))


def missing_mean_imputed(data: Any, n_components: int) -> Outputs:
    imputer = SimpleImputer().fit(data.X)
    coefficients = _simpls(imputer.transform(data.X), data.y, n_components)
    return model_outputs(
        data,
        lambda rows: (imputer.transform(rows) - imputer.statistics_) @ coefficients + data.y.mean(axis=0),
    )


def _one_step_ahead(data: Any, n_components: int, window_size: int, *, scale: bool) -> Outputs:
    predictions = np.zeros_like(data.y)
    for row in range(window_size, len(data.X)):
        window = slice(row - window_size, row)
        predictions[row] = simpls_prediction(
            data.X[window], data.y[window], data.X[row], n_components, scale=scale
        )
    return {"predictions": predictions}


def recursive_one_step_ahead(data: Any, n_components: int, window_size: int) -> Outputs:
    return _one_step_ahead(data, n_components, window_size, scale=True)


def recursive_one_step_ahead_unscaled(data: Any, n_components: int, window_size: int) -> Outputs:
    return _one_step_ahead(data, n_components, window_size, scale=False)


def lw_nearest_neighbours(data: Any, n_components: int, n_neighbors: int, mode: str) -> Outputs:
    return ikpls_regression.lw_pls(data, n_components, n_neighbors, "knn")


def kernel_columns_as_features(data: Any, n_components: int, kernel: str, gamma: float) -> Outputs:
    centre = data.X.mean(axis=0)

    def gram(rows: Any) -> Any:
        return rbf_kernel(rows - centre, data.X - centre, gamma=gamma)

    centring = KernelCenterer().fit(gram(data.X))
    coefficients = simpls_coefficients(centring.transform(gram(data.X)), data.y, n_components)
    return model_outputs(
        data, lambda rows: centring.transform(gram(rows)) @ coefficients + data.y.mean(axis=0)
    )


def press_power_iteration(data: Any, max_components: int) -> Outputs:
    press = np.zeros((1, max_components))
    for row in range(len(data.X)):
        X, y = np.delete(data.X, row, axis=0), np.delete(data.y, row, axis=0)
        for count in range(1, max_components + 1):
            predicted = (data.X[row] - X.mean(axis=0)) @ _simpls(X, y, count) + y.mean(axis=0)
            press[0, count - 1] += np.sum((predicted - data.y[row]) ** 2)
    return {"press_per_component": press, "rmse_per_component": np.sqrt(press / data.y.size)}
