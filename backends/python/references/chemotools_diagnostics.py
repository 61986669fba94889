"""Distances to a PLS model by chemotools' outlier detectors."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import numpy as np
from chemotools.outliers import DModX, HotellingT2, QResiduals

from .pls_parts import spread, tight_pls


def describe() -> dict[str, str]:
    return {name: version(name) for name in ("chemotools", "scikit-learn")}


def _percentile_q(model: Any) -> Any:
    """The default limit needs an eigendecomposition, and no observation uses it."""
    return QResiduals(model, method="percentile")


def _distances(
    data: Any, n_components: int, scale_x: bool, scale_y: bool, pls: Any
) -> Callable[[Any, Any], Any]:
    """Fit PLS, and return a function of (detector, rows) that gives one row of distances."""
    # Scaled here, because chemotools would report the residuals of a scaling model in the raw units.
    scale = spread(data.X, scale_x)
    X = data.X / scale
    model = pls(n_components).fit(X, data.y / spread(data.y, scale_y))
    return lambda detector, rows: detector(model).fit(X).predict_residuals(rows / scale)[None]


def pls_diagnostic_t2(
    data: Any, n_components: int, scale_x: bool, scale_y: bool, *, pls: Any = tight_pls
) -> dict[str, Any]:
    return {"t2": _distances(data, n_components, scale_x, scale_y, pls)(HotellingT2, data.X)}


def pls_diagnostic_q(
    data: Any, n_components: int, scale_x: bool, scale_y: bool, *, pls: Any = tight_pls
) -> dict[str, Any]:
    return {"q": _distances(data, n_components, scale_x, scale_y, pls)(_percentile_q, data.X)}


def pls_diagnostic_dmodx(
    data: Any, n_components: int, scale_x: bool, scale_y: bool, *, pls: Any = tight_pls
) -> dict[str, Any]:
    return {"dmodx": _distances(data, n_components, scale_x, scale_y, pls)(DModX, data.X)}


def pls_monitoring(
    data: Any, n_components: int, scale_x: bool, scale_y: bool, alpha: float, *, pls: Any = tight_pls
) -> dict[str, Any]:
    distances, n = _distances(data, n_components, scale_x, scale_y, pls), len(data.X)
    outputs: dict[str, Any] = {}
    for name, detector, factor in (("t2", HotellingT2, (n - 1) / n), ("q", _percentile_q, 1.0)):
        reference, new = factor * distances(detector, data.X), factor * distances(detector, data.X_target)
        limit = np.quantile(reference, 1 - alpha)
        outputs |= {
            name: new,
            f"{name}_reference": reference,
            f"{name}_threshold": limit,
            f"{name}_alarms": (new[0] > limit).astype(float),
        }
    return outputs | {"any_alarms": np.maximum(outputs["t2_alarms"], outputs["q_alarms"])}
