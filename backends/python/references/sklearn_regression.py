"""PLS regression variants composed from scikit-learn's parts."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.decomposition import KernelPCA
from sklearn.ensemble import BaggingRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from .pls_parts import describe, linear_outputs, spread, tight_pls
from .regression_parts import (
    Outputs,
    centred,
    model_outputs,
    require_one_target,
    simpls_coefficients,
)
from .sparse_parts import sparse_coefficients

__all__ = ["describe"]


def sparse_simpls(data: Any, n_components: int, sparsity_lambda: float, *, scale: bool = True) -> Outputs:
    x_scales, y_scales = spread(data.X, scale), spread(data.y, scale)
    X, y = centred(data.X) / x_scales, centred(data.y) / y_scales
    coefficients = sparse_coefficients(X, y, n_components, sparsity_lambda, simpls_coefficients)
    return linear_outputs(data, coefficients * y_scales / x_scales[:, None])


def _unit_scores(model: Any, rows: Any) -> Any:
    """Scores in SIMPLS's scale, where those of the fitted rows have length 1."""
    return model.transform(rows) / np.linalg.norm(model.x_scores_, axis=0)


def recursive_pls(data: Any, n_components: int, window_size: int) -> Outputs:
    require_one_target(data, "moving-window SIMPLS")
    model = tight_pls(n_components, scale=True).fit(data.X[-window_size:], data.y[-window_size:])
    return {**model_outputs(data, model.predict), "transformed": lambda: _unit_scores(model, data.X)}


def kernel_pls_rbf(data: Any, n_components: int, kernel: str, gamma: float) -> Outputs:
    if kernel != "rbf":
        raise NotImplementedError("this reference is for the RBF kernel")
    if gamma * data.X.var(axis=0).sum() < 1e-7:
        raise NotImplementedError("at this gamma the kernel's variation is lost in rounding")
    # With every component kept, kernel PCA gives coordinates in the kernel's feature space.
    features = KernelPCA(kernel="rbf", gamma=gamma, eigen_solver="dense").fit(centred(data.X))
    centre = data.X.mean(axis=0)
    model = tight_pls(n_components).fit(features.transform(data.X - centre), data.y)
    return model_outputs(data, lambda rows: model.predict(features.transform(rows - centre)))


def gpr_pls(data: Any, n_components: int, length_scale: float, noise_level: float) -> Outputs:
    model = tight_pls(n_components).fit(data.X, data.y)
    process = GaussianProcessRegressor(RBF(length_scale), alpha=noise_level, optimizer=None)
    process.fit(_unit_scores(model, data.X), centred(data.y))
    return model_outputs(data, lambda rows: process.predict(_unit_scores(model, rows)) + data.y.mean())


def boosting_pls(data: Any, n_components: int, n_estimators: int, learning_rate: float) -> Outputs:
    X, y = centred(data.X), centred(data.y)
    coefficients = np.zeros((X.shape[1], y.shape[1]))
    for _ in range(n_estimators):
        coefficients += learning_rate * simpls_coefficients(X, y - X @ coefficients, n_components)
    return linear_outputs(data, coefficients)


class _SIMPLS(RegressorMixin, BaseEstimator):
    """libn4m's members are SIMPLS, which with several targets is not scikit-learn's model."""

    def __init__(self, n_components: int) -> None:
        self.n_components = n_components

    def fit(self, X: Any, y: Any) -> "_SIMPLS":
        self.coef_ = simpls_coefficients(X, y.reshape(len(y), -1), self.n_components).T
        self.intercept_ = y.mean(axis=0) - self.coef_ @ X.mean(axis=0)
        return self

    def predict(self, X: Any) -> Any:
        return X @ self.coef_.T + self.intercept_


def _ensemble(data: Any, n_components: int, n_estimators: int, seed: int, **sampling: Any) -> Outputs:
    model = BaggingRegressor(_SIMPLS(n_components), n_estimators, random_state=seed, **sampling)
    model.fit(data.X, data.y[:, 0] if data.y.shape[1] == 1 else data.y)
    coefficients = np.zeros((data.X.shape[1], data.y.shape[1]))
    for member, columns in zip(model.estimators_, model.estimators_features_, strict=True):
        coefficients[columns] += member.coef_.T / n_estimators
    return {**model_outputs(data, model.predict), "coefficients": coefficients}


def bagging_pls(data: Any, n_components: int, n_estimators: int, seed: int) -> Outputs:
    return _ensemble(data, n_components, n_estimators, seed, bootstrap=True)


def random_subspace_pls(
    data: Any, n_components: int, n_estimators: int, features_per_subspace: int, seed: int
) -> Outputs:
    components = min(n_components, features_per_subspace)
    return _ensemble(
        data, components, n_estimators, seed, bootstrap=False, max_features=features_per_subspace
    )
