"""The two shapes of a standardization, around any least-squares solver."""

from collections.abc import Callable
from typing import Any

import numpy as np

#: From (X, Y), the slopes of Y on X through the origin, one column a target.
Solver = Callable[[Any, Any], Any]


def direct(data: Any, solve: Solver) -> dict[str, Any]:
    source, target = data.X.mean(axis=0), data.X_target.mean(axis=0)
    slopes = solve(data.X - source, data.X_target - target)
    return {
        "transformed": (data.X - source) @ slopes + target,
        "heldout": lambda: (data.X_heldout - source) @ slopes + target,
        "transformation": slopes,
    }


def piecewise(data: Any, half_width: int, solve: Solver) -> dict[str, Any]:
    p = data.X.shape[1]
    band = np.zeros((p, p))
    for column in range(p):
        window = slice(max(0, column - half_width), column + half_width + 1)
        band[column, window] = solve(data.X[:, window], data.X_target[:, column])
    return {
        "transformed": data.X @ band.T,
        "heldout": lambda: data.X_heldout @ band.T,
        "transformation": band,
    }
