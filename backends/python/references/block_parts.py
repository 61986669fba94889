"""Parts that the references of multiblock methods share."""

from itertools import pairwise
from typing import Any

import numpy as np


def block_columns(data: Any) -> list[slice]:
    edges = np.cumsum([0, *data.blocks.ravel().astype(int)])
    return [slice(first, stop) for first, stop in pairwise(edges)]


def leading(matrix: Any, count: int) -> Any:
    """The first left singular vectors."""
    return np.linalg.svd(matrix, full_matrices=False)[0][:, :count]


def slopes(X: Any, Y: Any) -> Any:
    """Least squares of Y on X, through the origin."""
    return np.linalg.lstsq(X, Y)[0]
