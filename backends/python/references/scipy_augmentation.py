"""Augmenters, from NumPy's generator and SciPy's filters and splines."""

from typing import Any

import numpy as np
import scipy
from numpy.polynomial.polynomial import polyval
from numpy.random import default_rng
from scipy.interpolate import UnivariateSpline
from scipy.ndimage import gaussian_filter1d

from .catalog_parts import Outputs, only


def describe() -> dict[str, str]:
    return {"scipy": scipy.__version__, "numpy": np.__version__}


def _each_row(data: Any) -> tuple[int, int]:
    """The shape of one draw a row."""
    return len(data.X), 1


def linear_drift(
    data: Any, offset_min: float, offset_max: float, slope_min: float, slope_max: float, seed: int
) -> Outputs:
    rng, columns = default_rng(seed), np.arange(data.X.shape[1])
    offsets = rng.uniform(offset_min, offset_max, _each_row(data))
    slopes = rng.uniform(slope_min, slope_max, _each_row(data))
    return {"X": data.X + offsets + slopes * (columns - columns.mean())}


def path_length(data: Any, path_length_std: float, min_path_length: float, seed: int) -> Outputs:
    lengths = default_rng(seed).normal(1, path_length_std, _each_row(data))
    return {"X": data.X * np.maximum(lengths, min_path_length)}


def poly_drift(data: Any, coeff_min: list[float], coeff_max: list[float], seed: int) -> Outputs:
    rng, (n, p) = default_rng(seed), data.X.shape
    coefficients = [rng.uniform(low, high, n) for low, high in zip(coeff_min, coeff_max, strict=True)]
    return {"X": data.X + polyval(np.linspace(-1, 1, p), np.array(coefficients))}


def mixup(data: Any, alpha: float, seed: int) -> Outputs:
    rng = default_rng(seed)
    partners = rng.permutation(len(data.X))
    own = rng.beta(alpha, alpha, _each_row(data))
    return {name: own * rows + (1 - own) * rows[partners] for name, rows in (("X", data.X), ("Y", data.y))}


def gaussian_noise(data: Any, sigma: float, seed: int) -> Outputs:
    return {"X": default_rng(seed).normal(data.X, sigma * data.X.std(axis=1, keepdims=True))}


def hetero_noise(data: Any, noise_base: float, noise_signal_dep: float, seed: int) -> Outputs:
    return {"X": default_rng(seed).normal(data.X, noise_base + noise_signal_dep * np.abs(data.X))}


def multiplicative_noise(data: Any, sigma_gain: float, seed: int) -> Outputs:
    return {"X": data.X * default_rng(seed).normal(1, sigma_gain, _each_row(data))}


def random_x_op(
    data: Any, op_kind: str, operator_range_min: float, operator_range_max: float, seed: int
) -> Outputs:
    combine = {"multiply": np.multiply, "add": np.add, "subtract": np.subtract}[op_kind]
    return {
        "X": combine(data.X, default_rng(seed).uniform(operator_range_min, operator_range_max, data.X.shape))
    }


def instrument_broaden(
    data: Any,
    fwhm: float,
    use_fwhm_range: bool,
    fwhm_low: float,
    fwhm_high: float,
    variation_scope: str,
    seed: int,
) -> Outputs:
    only(variation_scope=(variation_scope, "sample"))
    n = len(data.X)
    widths = default_rng(seed).uniform(fwhm_low, fwhm_high, n) if use_fwhm_range else np.full(n, fwhm)
    sigmas = widths / np.sqrt(8 * np.log(2)) / np.median(np.diff(data.axis[:, 0]))
    return {"X": np.array([gaussian_filter1d(row, sigma) for row, sigma in zip(data.X, sigmas, strict=True)])}


def scatter_sim_msc(
    data: Any, a_low: float, a_high: float, b_low: float, b_high: float, seed: int
) -> Outputs:
    rng = default_rng(seed)
    offsets = rng.uniform(a_low, a_high, _each_row(data))
    return {"X": offsets + rng.uniform(b_low, b_high, _each_row(data)) * data.X}


def channel_dropout(data: Any, dropout_prob: float, mode: str, seed: int) -> Outputs:
    only(mode=(mode, "zero"))
    return {"X": np.where(default_rng(seed).random(data.X.shape) < dropout_prob, 0.0, data.X)}


def gauss_jitter(data: Any, sigma_lo: float, sigma_hi: float, kernel_width: int, seed: int) -> Outputs:
    """libn4m reflects about the end value, which SciPy calls "mirror"."""
    sigmas = default_rng(seed).uniform(sigma_lo, sigma_hi, len(data.X))
    rows = zip(data.X, sigmas, strict=True)
    return {"X": np.array([gaussian_filter1d(*row, mode="mirror", radius=kernel_width // 2) for row in rows])}


def unsharp_mask(
    data: Any, amount_lo: float, amount_hi: float, sigma: float, kernel_width: int, seed: int
) -> Outputs:
    detail = data.X - gaussian_filter1d(data.X, sigma, mode="reflect", radius=kernel_width // 2)
    return {"X": data.X + default_rng(seed).uniform(amount_lo, amount_hi, _each_row(data)) * detail}


def spline_smoothing(data: Any, seed: int) -> Outputs:
    """It draws nothing, though libn4m gives it a seed like every augmenter."""
    columns = np.arange(data.X.shape[1])
    return {"X": np.array([UnivariateSpline(columns, row, s=1 / len(columns))(columns) for row in data.X])}


def _broken_lines(data: Any, points: int, low: float, high: float, seed: int) -> Any:
    """For each row, a line through uniform values at evenly spaced wavelengths."""
    axis = data.axis[:, 0]
    heights = default_rng(seed).uniform(low, high, (len(data.X), points))
    return np.array([np.interp(axis, np.linspace(axis[0], axis[-1], points), row) for row in heights])


def _read_at(data: Any, wavelengths: Any) -> Outputs:
    """Each row, interpolated linearly at wavelengths of its own."""
    rows = zip(wavelengths, data.X, strict=True)
    return {"X": np.array([np.interp(at, data.axis[:, 0], row) for at, row in rows])}


def magnitude_warp(data: Any, n_control_points: int, gain_lo: float, gain_hi: float, seed: int) -> Outputs:
    return {"X": data.X * _broken_lines(data, n_control_points, gain_lo, gain_hi, seed)}


def local_warp(data: Any, n_control_points: int, max_shift: float, seed: int) -> Outputs:
    return _read_at(data, data.axis.T - _broken_lines(data, n_control_points, -max_shift, max_shift, seed))


def wavelength_shift(data: Any, shift_lo: float, shift_hi: float, seed: int) -> Outputs:
    return _read_at(data, data.axis.T - default_rng(seed).uniform(shift_lo, shift_hi, _each_row(data)))


def wavelength_stretch(data: Any, stretch_lo: float, stretch_hi: float, seed: int) -> Outputs:
    factors, middle = default_rng(seed).uniform(stretch_lo, stretch_hi, _each_row(data)), data.axis.mean()
    return _read_at(data, middle + (data.axis.T - middle) / factors)
