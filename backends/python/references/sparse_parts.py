"""Sparse PLS (Chun and Keleş 2010), around any PLS that refits the active columns."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .regression_parts import soft_threshold


def _sparse_direction(cross: Any, eta: float) -> Any:
    """Chun and Keles's direction at kappa = 1/2, of which only the support matters."""
    direction = np.ones(len(cross))
    for _ in range(1000):
        product = cross @ (cross.T @ (cross @ (cross.T @ direction)))
        previous, direction = direction, soft_threshold(product, eta * np.abs(product).max())
        direction /= np.linalg.norm(direction)
        if np.abs(direction - previous).max() < 1e-12:
            break
    return direction


def sparse_coefficients(
    X: Any, y: Any, n_components: int, eta: float, refit: Callable[[Any, Any, int], Any]
) -> Any:
    """On centred X and y. `refit(X, y, n_components)` gives one row of coefficients a column."""
    coefficients = np.zeros((X.shape[1], y.shape[1]))
    active = np.zeros(X.shape[1], dtype=bool)
    for count in range(1, n_components + 1):
        active |= _sparse_direction(X.T @ (y - X @ coefficients), eta) != 0
        coefficients[active] = refit(X[:, active], y, min(count, int(active.sum())))
    return coefficients
