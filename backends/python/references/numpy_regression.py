"""PLS regression variants written from their papers."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
from scipy.linalg import eigh, null_space, orth
from scipy.optimize import brentq

from .pls_parts import linear_outputs, spread
from .regression_parts import (
    Outputs,
    affine_outputs,
    centred,
    deflation_coefficients,
    group_threshold,
    leading_direction,
    model_outputs,
    regress_on,
    require_one_target,
    simpls_weights,
    soft_threshold,
)


def describe() -> dict[str, str]:
    return {"numpy": np.__version__, "scipy": scipy.__version__}


def _from_median(values: Any) -> Any:
    return values - np.median(values, axis=0)


def partial_robust_m(
    data: Any, n_components: int, tuning: float, fits: int, scales: Any, centre_scores: Callable[[Any], Any]
) -> Outputs:
    """Serneels, Croux, Filzmoser and Van Espen (2005), with coordinate-wise medians for the centres."""

    def fair(deviations: Any) -> Any:
        distances = np.linalg.norm(deviations, axis=1, keepdims=True)
        return (1 + distances / np.median(distances) / tuning) ** -2.0

    X, y = _from_median(data.X) / scales, _from_median(data.y)
    row_weights, size = fair(X) * fair(y), np.inf
    for _ in range(fits):
        cross = X.T @ (row_weights * y)
        weights = simpls_weights(X * np.sqrt(row_weights), cross, n_components)
        weights *= np.sign(cross.T @ weights)
        scores, slopes = X @ weights, weights.T @ cross
        row_weights = fair(_from_median(y - scores @ slopes)) * fair(centre_scores(scores))
        previous, size = size, float(np.linalg.norm(slopes))
        if abs(size - previous) <= 0.01 * size:
            break
    coefficients = weights @ slopes / scales[:, None]
    return affine_outputs(data, coefficients, 0.0, np.median(data.y - data.X @ coefficients))


def robust_pls(
    data: Any, n_components: int, huber_k: float, max_irls_iter: int, scale_x: bool, scale_y: bool
) -> Outputs:
    """`scale_y` cannot change a model of one target."""
    return partial_robust_m(data, n_components, huber_k, max_irls_iter, spread(data.X, scale_x), _from_median)


def _continuum_direction(X: Any, y: Any, gamma: float) -> Any:
    """The unit w that maximizes (w'X'y)^2 (w'X'Xw)^(gamma - 1).

    Each stationary point, of which there can be several, is a ridge solution whose penalty follows w'X'Xw.
    """
    variances, axes = eigh(X.T @ X)
    cross = axes.T @ X.T @ y

    def direction(variance: float) -> Any:
        ridge = cross / ((1 - gamma) * variances + gamma * variance)
        return ridge / np.linalg.norm(ridge)

    def excess(variance: float) -> float:
        return variances @ direction(variance) ** 2 / variance - 1

    grid = np.geomspace(variances[0] / 2, variances[-1] * 2, 200)
    brackets = np.flatnonzero(np.diff([excess(variance) > 0 for variance in grid]))
    roots = [brentq(excess, grid[at], grid[at + 1], xtol=grid[0] * 1e-15) for at in brackets]
    best = max(roots, key=lambda variance: (cross @ direction(variance)) ** 2 * variance ** (gamma - 1))
    return axes @ direction(best)


def continuum_regression(data: Any, n_components: int, tau: float) -> Outputs:
    """Stone and Brooks (1990): each direction is the best whose scores are orthogonal to the earlier."""
    require_one_target(data, "continuum regression")
    basis = orth(centred(data.X).T, rcond=1e-7)
    X, y = centred(data.X) @ basis, centred(data.y)
    weights = _continuum_direction(X, y[:, 0], 1 - tau)[:, None]
    for _ in range(1, n_components):
        allowed = null_space((X @ weights).T @ X)
        weights = np.column_stack([weights, allowed @ _continuum_direction(X @ allowed, y[:, 0], 1 - tau)])
    return linear_outputs(data, basis @ regress_on(weights, X, y))


def ecr(data: Any, n_components: int, alpha: float) -> Outputs:
    """Li, Liang and Xu (2010)."""

    def weight(X: Any, y: Any) -> Any:
        cross, last = X.T @ y, X.shape[1] - 1
        return eigh((1 - alpha) * X.T @ X + alpha * cross @ cross.T, subset_by_index=[last, last])[1][:, 0]

    return linear_outputs(data, deflation_coefficients(data, n_components, weight))


def _slopes(table: Any, regressor: Any) -> Any:
    """Each column's least-squares slope on `regressor`, over the rows where that column is present."""
    return regressor @ np.nan_to_num(table) / (regressor**2 @ ~np.isnan(table))


def missing_aware_nipals(data: Any, n_components: int) -> Outputs:
    """NIPALS over the present cells, with single-component projection (Nelson et al. 1996)."""
    require_one_target(data, "NIPALS with missing cells")
    centre = np.nanmean(data.X, axis=0)
    X, y = data.X - centre, centred(data.y)[:, 0]
    components = []
    for _ in range(n_components):
        weight = _slopes(X, y)
        weight /= np.linalg.norm(weight)
        score = _slopes(X.T, weight)
        loading, slope = _slopes(X, score), score @ y / (score @ score)
        X, y = X - np.outer(score, loading), y - slope * score
        components.append((weight, loading, slope))

    def predict(rows: Any) -> Any:
        rest, total = rows - centre, data.y.mean()
        for weight, loading, slope in components:
            score = _slopes(rest.T, weight)
            rest, total = rest - np.outer(score, loading), total + slope * score
        return total

    return model_outputs(data, predict)


def _penalized_pls(data: Any, n_components: int, penalize: Callable[[Any], Any]) -> Outputs:
    """PLS in which each unit weight vector goes through a penalty's proximal operator before it is used."""
    require_one_target(data, "PLS with penalized weights")

    def weight(X: Any, y: Any) -> Any:
        penalized = penalize(leading_direction(X.T @ y))
        if not penalized.any():
            raise NotImplementedError("this penalty leaves a component with no variable")
        return penalized

    return linear_outputs(data, deflation_coefficients(data, n_components, weight))


def group_sparse_pls(data: Any, n_components: int, group_lambda: float) -> Outputs:
    """Group PLS (Liquet, Lafaye de Micheaux, Hejblum and Thiébaut 2016)."""
    return _penalized_pls(
        data, n_components, lambda weight: group_threshold(weight, data.feature_groups, group_lambda)
    )


def _fuse(values: Any, penalty: float) -> Any:
    """The proximal operator of total variation, by projected gradient steps on its dual."""
    dual, fused = np.zeros(len(values) - 1), values
    for _ in range(1_000_000):
        dual = np.clip(dual + np.diff(fused) / 4, -penalty, penalty)
        previous, fused = fused, values + np.diff(dual, prepend=0.0, append=0.0)
        if np.abs(fused - previous).max() < 1e-15:
            return fused
    raise ArithmeticError("the total-variation step did not converge")


def fused_sparse_pls(data: Any, n_components: int, l1_lambda: float, fusion_lambda: float) -> Outputs:
    """The fused-lasso weights of Witten, Tibshirani and Hastie (2009), with PLS's deflation."""
    return _penalized_pls(
        data, n_components, lambda weight: soft_threshold(_fuse(weight, fusion_lambda), l1_lambda)
    )
