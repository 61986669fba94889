"""Scalers, decompositions, filters, instrument transfer and error statistics from scikit-learn."""

from typing import Any

import numpy as np
import sklearn
from scipy import linalg, spatial, stats
from sklearn import feature_selection, manifold, metrics, preprocessing
from sklearn.covariance import EmpiricalCovariance
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.linear_model import LinearRegression

from .catalog_parts import Outputs, only, transformed, window


def describe() -> dict[str, str]:
    return {"scikit-learn": sklearn.__version__}


def _fitted(data: Any, transformer: Any) -> Outputs:
    return transformed(data, transformer.fit(data.X).transform)


def flexible_pca(data: Any, n_components: float) -> Outputs:
    return _fitted(data, PCA(n_components if n_components < 1 else int(n_components), svd_solver="full"))


def flexible_svd(data: Any, n_components: float) -> Outputs:
    return _fitted(data, TruncatedSVD(int(n_components), algorithm="arpack", random_state=0))


def kbins_discretizer(data: Any, n_bins: int, strategy: str) -> Outputs:
    model = preprocessing.KBinsDiscretizer(
        n_bins, encode="ordinal", strategy=strategy, quantile_method="linear"
    )
    return _fitted(data, model)


def baseline(data: Any) -> Outputs:
    return standard_scale(data, with_mean=True, with_std=False)


def standard_scale(data: Any, with_mean: bool, with_std: bool) -> Outputs:
    return _fitted(data, preprocessing.StandardScaler(with_mean=with_mean, with_std=with_std))


def simple_scale(data: Any) -> Outputs:
    return _fitted(data, preprocessing.MinMaxScaler())


def normalize(data: Any, feature_min: float, feature_max: float) -> Outputs:
    if (feature_min, feature_max) != (-1, 1):
        return _fitted(data, preprocessing.MinMaxScaler((feature_min, feature_max)))
    _, norms = preprocessing.normalize(data.X, axis=0, return_norm=True)
    return transformed(data, lambda rows: rows / norms)


def _least_squares(source: Any, target: Any, fit_intercept: bool, ridge: float) -> Any:
    only(ridge=(ridge, 0))
    # At the default `tol`, singular values below a millionth of the largest would be dropped.
    return LinearRegression(fit_intercept=fit_intercept, tol=1e-14).fit(source, target)


def direct_standardization(data: Any, fit_intercept: bool, ridge: float) -> Outputs:
    return transformed(data, _least_squares(data.X, data.X_target, fit_intercept, ridge).predict)


def piecewise_direct_standardization(
    data: Any, window_size: int, fit_intercept: bool, ridge: float
) -> Outputs:
    windows = [window(column, window_size // 2) for column in range(data.X.shape[1])]
    fits = [
        (near, _least_squares(data.X[:, near], target, fit_intercept, ridge))
        for near, target in zip(windows, data.X_target.T, strict=True)
    ]
    return transformed(data, lambda rows: np.column_stack([fit.predict(rows[:, near]) for near, fit in fits]))


def robust_direct_standardization(
    data: Any, fit_intercept: bool, ridge: float, trim_quantile: float, max_iter: int
) -> Outputs:
    kept = np.ones(len(data.X), dtype=bool)
    for _ in range(max_iter):
        fit = _least_squares(data.X[kept], data.X_target[kept], fit_intercept, ridge)
        misfit = np.linalg.norm(fit.predict(data.X) - data.X_target, axis=1)
        kept = misfit <= np.quantile(misfit, trim_quantile)
    return transformed(data, fit.predict)


def slope_bias(data: Any) -> Outputs:
    return transformed(data, LinearRegression().fit(data.X, data.y).predict)


def _best_columns(data: Any, scores: Any, threshold: float, top_k: int) -> Outputs:
    if top_k <= 0:
        return {"mask": scores > threshold}
    return {"mask": feature_selection.SelectKBest(lambda X, y: scores, k=top_k).fit(data.X).get_support()}


def correlation(data: Any, threshold: float, top_k: int) -> Outputs:
    return _best_columns(data, np.abs(feature_selection.r_regression(data.X, data.y[:, 0])), threshold, top_k)


def variance(data: Any, threshold: float, top_k: int) -> Outputs:
    return _best_columns(data, feature_selection.VarianceThreshold().fit(data.X).variances_, threshold, top_k)


def _within_chi_squared_limit(rows: Any) -> Outputs:
    squared_distances = EmpiricalCovariance().fit(rows).mahalanobis(rows)
    return {"mask": squared_distances <= stats.chi2.ppf(0.975, rows.shape[1])}


def x_outlier(
    data: Any,
    method: str,
    n_components: int,
    contamination: float,
    seed: int,
    n_estimators: int,
    max_samples: int,
) -> Outputs:
    """The last four parameters belong to libn4m's other detectors."""
    only(method=(method, "mahalanobis"), n_components=(n_components, data.X.shape[1]))
    return _within_chi_squared_limit(data.X)


def x_outlier_capped(data: Any, method: str, n_components: int, **other_detectors: Any) -> Outputs:
    only(method=(method, "mahalanobis"))
    count = min(n_components, len(data.X) // 3)
    return _within_chi_squared_limit(PCA(count, svd_solver="full").fit_transform(data.X))


def regression_metrics(data: Any) -> Outputs:
    truth, predicted = data.y[:, 0], data.X[:, 0]
    rmse = metrics.root_mean_squared_error(truth, predicted)
    sep = np.std(predicted - truth, ddof=1)
    return {
        "rmse": rmse,
        "mae": metrics.mean_absolute_error(truth, predicted),
        "bias": np.mean(predicted - truth),
        "sep": sep,
        "rpd": np.std(truth, ddof=1) / sep,
        "rpiq": stats.iqr(truth) / rmse,
        "r2": metrics.r2_score(truth, predicted),
        "nrmse": rmse / np.mean(truth),
    }


def regression_metrics_over_n(data: Any) -> Outputs:
    return {**regression_metrics(data), "sep": np.std(data.X - data.y)}


def transfer_metrics(data: Any, n_components: int, k_neighbors: int, seed: int) -> Outputs:
    """`seed` serves only an entry that this reference does not give."""
    source, target = (PCA(n_components, svd_solver="full").fit(rows) for rows in (data.X, data.X_target))
    before, after = source.transform(data.X), target.transform(data.X_target)
    return {
        "grassmann_distance": linalg.norm(linalg.subspace_angles(source.components_.T, target.components_.T)),
        "procrustes_disparity": spatial.procrustes(before[:, :2], after[:, :2])[2],
        "trustworthiness": manifold.trustworthiness(before, after, n_neighbors=k_neighbors),
        "evr_source": source.explained_variance_ratio_.sum(),
        "evr_target": target.explained_variance_ratio_.sum(),
    }


def transfer_metrics_double_penalty(data: Any, n_components: int, k_neighbors: int, seed: int) -> Outputs:
    outputs = transfer_metrics(data, n_components, k_neighbors, seed)
    return {**outputs, "trustworthiness": 1 - 2 * (1 - outputs["trustworthiness"])}
