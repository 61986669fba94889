"""Catalog methods that are a NumPy call or a one-line formula, and variants that reviews name."""

from itertools import pairwise
from typing import Any

import numpy as np

from .catalog_parts import Outputs, intervals, only, transformed


def describe() -> dict[str, str]:
    return {"numpy": np.__version__}


def derivate(data: Any, order: int, delta: float) -> Outputs:
    return transformed(data, lambda rows: np.diff(rows, order) / delta**order)


def first_derivative(data: Any, delta: float, edge_order: Any) -> Outputs:
    return transformed(data, lambda rows: np.gradient(rows, delta, axis=1, edge_order=edge_order))


def second_derivative(data: Any, delta: float, edge_order: Any) -> Outputs:
    def slope(rows: Any) -> Any:
        return np.gradient(rows, delta, axis=1, edge_order=edge_order)

    return transformed(data, lambda rows: slope(slope(rows)))


def range_discretizer(data: Any, edges: list[float]) -> Outputs:
    return transformed(data, lambda rows: np.digitize(rows, edges))


def log_transform(data: Any, base: float, offset: float, auto_offset: bool, min_value: float) -> Outputs:
    if auto_offset and data.X.min() + offset <= 0:
        offset = min_value - data.X.min()
    unit = np.log(base or np.e)
    return transformed(
        data, lambda rows: np.log(np.where(rows + offset > 0, rows + offset, min_value)) / unit
    )


def fraction_to_percent(data: Any) -> Outputs:
    return transformed(data, lambda rows: rows * 100)


def percent_to_fraction(data: Any) -> Outputs:
    return transformed(data, lambda rows: rows / 100)


def local_centering(data: Any) -> Outputs:
    return transformed(data, lambda rows: rows - data.X.mean(axis=0) + data.X_target.mean(axis=0))


def weighted_snv(data: Any, weights: list[float], ddof: int, eps: float) -> Outputs:
    def standardize(rows: Any) -> Any:
        centred = rows - np.average(rows, axis=1, weights=weights, keepdims=True)
        variance = np.average(centred**2, axis=1, weights=weights, keepdims=True)
        return centred / np.sqrt(np.maximum(variance * len(weights) / (len(weights) - ddof), eps))

    return transformed(data, standardize)


def interval(data: Any, interval_size: int, step: int) -> Outputs:
    parts = intervals(data.X.shape[1], interval_size, step or interval_size)
    return transformed(data, lambda rows: np.hstack([rows[:, part] for part in parts]))


def spectral_quality(
    data: Any, max_nan_ratio: float, max_zero_ratio: float, min_variance: float, check_inf: bool
) -> Outputs:
    only(check_inf=(check_inf, True))
    faults = (
        np.isnan(data.X).mean(axis=1) > max_nan_ratio,
        (data.X == 0).mean(axis=1) > max_zero_ratio,
        np.nanvar(data.X, axis=1) < min_variance,
        np.isinf(data.X).any(axis=1),
    )
    return {"mask": ~np.any(faults, axis=0)}


def linear_stack_compress(
    data: Any, base_intercepts: list[float], meta_weights: list[float], meta_intercept: list[float]
) -> Outputs:
    weights = np.reshape(meta_weights, (len(base_intercepts), len(meta_intercept)))
    return {
        "coefficients": data.X @ weights,
        "intercept": np.array([base_intercepts]) @ weights + meta_intercept,
    }


def moments(data: Any) -> Outputs:
    X, y = data.X, data.y
    n, p = X.shape
    centred = np.cov(X, y, rowvar=False) * (n - 1)
    return {
        "cxx": centred[:p, :p],
        "cxy": centred[:p, p:],
        "cyy": centred[p:, p:],
        "xtx": X.T @ X,
        "xty": X.T @ y,
        "yty": y.T @ y,
        "x_sum": X.sum(axis=0, keepdims=True),
        "y_sum": y.sum(axis=0, keepdims=True),
        "x_mean": X.mean(axis=0, keepdims=True),
        "y_mean": y.mean(axis=0, keepdims=True),
    }


def ragged_summary(data: Any, offsets: list[int], missing_policy: str) -> Outputs:
    only(missing_policy=(missing_policy, "reject"))

    def summarize(run: Any) -> list[float]:
        columns = np.column_stack([run.mean(axis=0), run.std(axis=0), run.min(axis=0), run.max(axis=0)])
        return [*columns.ravel(), len(run), len(run) - 1, 1]

    return {"features": np.array([summarize(data.X[start:stop]) for start, stop in pairwise(offsets)])}


def unchanged(data: Any, scale: bool) -> Outputs:
    """What libn4m's EPO does, whatever `scale` is."""
    return transformed(data, np.copy)


def emsc_no_constant(data: Any, degree: int) -> Outputs:
    powers = np.vander(np.linspace(0, 1, data.X.shape[1]), degree + 1)[:, :-1]
    basis = np.column_stack([data.X.mean(axis=0), powers])

    def correct(rows: Any) -> Any:
        fit = np.linalg.lstsq(basis, rows.T)[0]
        return ((rows.T - powers @ fit[1:]) / fit[0]).T

    return transformed(data, correct)
