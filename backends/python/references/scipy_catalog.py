"""Filters, interpolation, row scalings and fences from SciPy.

Where a method takes `eps`, that is libn4m's guard against dividing by zero, which is no part of the method.
"""

from typing import Any

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view
from scipy import integrate, interpolate, linalg, ndimage, signal, stats

from .catalog_parts import Outputs, intervals, only, row_by_row, transformed, window


def describe() -> dict[str, str]:
    return {"scipy": scipy.__version__}


def savitzky_golay(
    data: Any, window_length: int, polyorder: int, deriv: int, delta: float, mode: str, cval: float
) -> Outputs:
    return transformed(
        data, lambda rows: signal.savgol_filter(rows, window_length, polyorder, deriv, delta, 1, mode, cval)
    )


def gaussian(data: Any, sigma: float, order: int, mode: str, cval: float, truncate: float) -> Outputs:
    settings = {"order": order, "mode": mode, "cval": cval, "truncate": truncate}
    return transformed(data, lambda rows: ndimage.gaussian_filter1d(rows, sigma, **settings))


def resample_transformer(data: Any, num_samples: int) -> Outputs:
    old, new = np.linspace(0, 1, data.X.shape[1]), np.linspace(0, 1, num_samples)
    return transformed(data, lambda rows: interpolate.interp1d(old, rows)(new))


def resampler(
    data: Any,
    method: str,
    crop_min: float,
    crop_max: float,
    use_crop: bool,
    fill_value: float,
    bounds_error: bool,
    extrapolate: bool,
    tgt_min: float,
    tgt_step: float,
    tgt_n: int,
) -> Outputs:
    old, new = data.axis[:, 0], tgt_min + tgt_step * np.arange(tgt_n)
    kept = (old >= crop_min) & (old <= crop_max) if use_crop else slice(None)
    beyond = {"bounds_error": bounds_error, "fill_value": "extrapolate" if extrapolate else fill_value}
    return transformed(
        data, lambda rows: interpolate.interp1d(old[kept], rows[:, kept], method, **beyond)(new)
    )


def area_normalization(data: Any, method: str) -> Outputs:
    area = {"sum": np.sum, "abs_sum": lambda row: linalg.norm(row, 1), "trapz": integrate.trapezoid}[method]
    return row_by_row(data, lambda row: row / area(row))


def snv(data: Any, with_mean: bool, with_std: bool, ddof: int) -> Outputs:
    only(with_mean=(with_mean, True), with_std=(with_std, True))
    return transformed(data, lambda rows: stats.zscore(rows, axis=1, ddof=ddof))


def piecewise_snv(data: Any, window_size: int, ddof: int, eps: float) -> Outputs:
    parts = intervals(data.X.shape[1], window_size, window_size)
    return transformed(data, lambda rows: np.hstack([stats.zscore(rows[:, part], 1, ddof) for part in parts]))


def local_snv(data: Any, window: int, pad_mode: Any, constant_value: float) -> Outputs:
    fill: dict[str, Any] = {"constant_values": constant_value} if pad_mode == "constant" else {}

    def standardize(row: Any) -> Any:
        windows = sliding_window_view(np.pad(row, window // 2, pad_mode, **fill), window)
        return stats.zscore(windows, axis=1)[:, window // 2]

    return row_by_row(data, standardize)


def robust_snv(data: Any, with_center: bool, with_scale: bool, k: float) -> Outputs:
    only(with_center=(with_center, True), with_scale=(with_scale, True))
    return row_by_row(data, lambda row: (row - np.median(row)) / (k * stats.median_abs_deviation(row)))


def _aligned(row: Any, reference: Any, max_shift: int) -> Any:
    shifted = [ndimage.shift(row, by, order=0, mode="nearest") for by in range(-max_shift, max_shift + 1)]
    return shifted[np.argmax(np.cov(reference, shifted)[0, 1:])]


def xcorr_align(data: Any, max_shift: int) -> Outputs:
    return icoshift_align(data, data.X.shape[1], max_shift)


def icoshift_align(data: Any, interval_size: int, max_shift: int) -> Outputs:
    mean = data.X.mean(axis=0)
    parts = intervals(len(mean), interval_size, interval_size)
    return row_by_row(
        data, lambda row: np.hstack([_aligned(row[part], mean[part], max_shift) for part in parts])
    )


def high_leverage(
    data: Any, method: str, threshold_multiplier: float, n_components: int, center: bool
) -> Outputs:
    only(method=(method, "hat"), n_components=(n_components, data.X.shape[1]))
    leverage = (linalg.orth(data.X - data.X.mean(axis=0) * center) ** 2).sum(axis=1)
    return {"mask": leverage <= threshold_multiplier * leverage.mean()}


def y_outlier(
    data: Any, method: str, threshold: float, lower_percentile: float, upper_percentile: float
) -> Outputs:
    y = data.y[:, 0]
    outwards = threshold * np.array([-1, 1])
    low, high = {
        "iqr": np.percentile(y, [25, 75]) + outwards * stats.iqr(y),
        "zscore": y.mean() + outwards * y.std(),
        "percentile": np.percentile(y, [lower_percentile, upper_percentile]),
        "mad": np.median(y) + outwards * stats.median_abs_deviation(y, scale="normal"),
    }[method]
    return {"mask": (low <= y) & (y <= high)}


def rolling_ball_clipped(data: Any, half_window: int, smooth_half_window: int) -> Outputs:
    def correct(row: Any) -> Any:
        opened = ndimage.grey_opening(row, 2 * half_window + 1, mode="nearest")
        return row - [opened[window(column, smooth_half_window)].mean() for column in range(len(row))]

    return row_by_row(data, correct)


def norris_williams_in_steps(
    data: Any, segment: int, gap: int, derivative_order: int, delta: float
) -> Outputs:
    difference = np.zeros(2 * gap + 1)
    difference[[0, -1]] = np.array([-1, 1]) / (2 * gap * delta)

    def differentiate(rows: Any) -> Any:
        for _ in range(derivative_order):
            smooth = ndimage.uniform_filter1d(rows, segment, mode="nearest")
            rows = ndimage.correlate1d(smooth, difference, mode="nearest")
        return rows

    return transformed(data, differentiate)
