"""A bank of linear spectral operators, from SciPy's filters."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy
from numpy.polynomial import legendre
from scipy.ndimage import correlate1d
from scipy.signal import savgol_filter

from .aom_parts import read_bank

Operator = Callable[[Any], Any]


def describe() -> dict[str, str]:
    return {"scipy": scipy.__version__}


def _detrend(degree: int) -> Operator:
    def apply(X: Any) -> Any:
        position = np.linspace(-1, 1, X.shape[1])
        return X - legendre.legval(position, legendre.legfit(position, X.T, degree))

    return apply


def _savgol(window: int, degree: int, derivative: int = 0) -> Operator:
    return partial(savgol_filter, window_length=window, polyorder=degree, deriv=derivative, mode="constant")


def _sliding(kernel: Any) -> Operator:
    return partial(correlate1d, weights=kernel, mode="constant")


def _norris_williams(segment: int, gap: int, order: int) -> Operator:
    kernel = np.full(segment, 1 / segment)
    for _ in range(order):
        kernel = np.convolve(kernel, np.array([-1, *[0] * (2 * gap - 1), 1]) / (2 * gap))
    return _sliding(kernel)


def operators(op_kinds: list[int], param_offsets: list[int], op_params: list[float]) -> list[Operator]:
    makers: dict[str, Callable[..., Operator]] = {
        "identity": lambda: np.asarray,
        "detrend": _detrend,
        "savgol": _savgol,
        "norris_williams": _norris_williams,
        "difference": lambda order: _sliding({1: [-0.5, 0.0, 0.5], 2: [1.0, -2.0, 1.0]}[order]),
    }
    return read_bank(makers, op_kinds, param_offsets, op_params)


def aom_preprocess(
    data: Any, op_kinds: list[int], param_offsets: list[int], op_params: list[float], gating_mode: str
) -> dict[str, Any]:
    bank = operators(op_kinds, param_offsets, op_params)
    gated = {"soft": bank, "hard": bank[:1]}[gating_mode]

    def mix(X: Any) -> Any:
        return np.mean([operator(X) for operator in gated], axis=0)

    return {"transformed": mix(data.X), "heldout": lambda: mix(data.X_heldout)}
