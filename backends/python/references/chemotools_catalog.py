"""Scatter corrections, projections, conversions and outlier statistics from chemotools."""

from importlib.metadata import version
from typing import Any

import numpy as np
from chemotools import derivative, feature_selection, outliers, physics, projection, scatter
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from .catalog_parts import Outputs, intervals, only, transformed, window


def describe() -> dict[str, str]:
    return {name: version(name) for name in ("chemotools", "scikit-learn")}


def crop(data: Any, start: int, end: int) -> Outputs:
    return transformed(data, feature_selection.RangeCut(start, end).fit(data.X).transform)


def norris_williams(data: Any, segment: int, gap: int, derivative_order: int, delta: float) -> Outputs:
    only(derivative_order=(derivative_order, 1))
    span = 2 * gap + 1
    model = derivative.NorrisWilliams(segment, span, mode="nearest").fit(data.X)
    return transformed(data, lambda rows: model.transform(rows) * span / (2 * gap * delta))


def emsc(data: Any, degree: int) -> Outputs:
    model = scatter.ExtendedMultiplicativeScatterCorrection(order=degree)
    return transformed(data, model.fit(data.X).transform)


def _msc(training: Any, rows: Any) -> Any:
    return scatter.MultiplicativeScatterCorrection().fit(training).transform(rows)


def msc(data: Any) -> Outputs:
    return transformed(data, scatter.MultiplicativeScatterCorrection().fit(data.X).transform)


def piecewise_msc(data: Any, window_size: int, eps: float) -> Outputs:
    """`eps` is libn4m's guard against dividing by zero, which is no part of the method."""
    parts = intervals(data.X.shape[1], window_size, window_size)
    return transformed(data, lambda rows: np.hstack([_msc(data.X[:, part], rows[:, part]) for part in parts]))


def localized_msc(data: Any, window_size: int, eps: float) -> Outputs:
    def corrected(rows: Any, column: int) -> Any:
        near = window(column, window_size // 2)
        return _msc(data.X[:, near], rows[:, near])[:, column - near.start]

    columns = range(data.X.shape[1])
    return transformed(data, lambda rows: np.column_stack([corrected(rows, column) for column in columns]))


def epo(data: Any, scale: bool) -> Outputs:
    """libn4m's `scale` centres, which chemotools always does."""
    only(scale=(scale, True))
    explained = LinearRegression().fit(data.y, data.X).predict(data.y)
    model = projection.ExternalParameterOrthogonalization(n_components=1)
    return transformed(data, model.fit(data.X, X_external=explained).transform)


def _filter_autoscaled(data: Any, model: Any, scale: bool) -> Outputs:
    only(scale=(scale, True))
    centre, spread = data.X.mean(axis=0), data.X.std(axis=0, ddof=1)
    model.fit((data.X - centre) / spread, data.y[:, 0])
    return transformed(data, lambda rows: model.transform((rows - centre) / spread) * spread + centre)


def osc(data: Any, n_components: int, scale: bool) -> Outputs:
    model = projection.OrthogonalSignalCorrection(n_components, "wold", max_iter=10_000, tol=1e-13)
    return _filter_autoscaled(data, model, scale)


def osc_as_opls(data: Any, n_components: int, scale: bool) -> Outputs:
    return _filter_autoscaled(data, projection.OrthogonalPLS(n_components), scale)


def from_absorbance(data: Any, is_percent: bool) -> Outputs:
    convert = physics.IntensityConversion("pseudoabsorbance", "reflectance").fit(data.X).transform
    return transformed(data, lambda rows: convert(rows) * (100 if is_percent else 1))


def _from_reflectance(data: Any, unit: str, is_percent: bool, epsilon: float) -> Outputs:
    convert = physics.IntensityConversion("reflectance", unit).fit(data.X).transform
    return transformed(data, lambda rows: convert(np.maximum(rows / (100 if is_percent else 1), epsilon)))


def kubelka_munk(data: Any, is_percent: bool, epsilon: float) -> Outputs:
    return _from_reflectance(data, "kubelka_munk", is_percent, epsilon)


def to_absorbance(data: Any, is_percent: bool, epsilon: float, clip_negative: bool) -> Outputs:
    only(clip_negative=(clip_negative, True))
    return _from_reflectance(data, "pseudoabsorbance", is_percent, epsilon)


def _statistic(data: Any, name: str, detector: Any, n_components: int, alpha: float) -> Outputs:
    model = detector(PCA(n_components, svd_solver="full").fit(data.X), confidence=1 - alpha).fit(data.X)
    return {name: model.predict_residuals(data.X).reshape(1, -1), "ucl": model.critical_value_}


def hotelling_t2(data: Any, n_components: int, alpha: float) -> Outputs:
    return _statistic(data, "t2", outliers.HotellingT2, n_components, alpha)


def t2_new_row_limit(data: Any, n_components: int, alpha: float) -> Outputs:
    outputs, n = hotelling_t2(data, n_components, alpha), len(data.X)
    return {**outputs, "ucl": outputs["ucl"] * (n + 1) / n}


def q_residuals(data: Any, n_components: int, alpha: float) -> Outputs:
    return _statistic(data, "q", outliers.QResiduals, n_components, alpha)
