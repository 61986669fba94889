"""Farthest-first splits from astartes."""

import math
from importlib.metadata import version
from typing import Any

import numpy as np
from astartes.samplers.interpolation import SPXY, KennardStone

from .catalog_parts import Outputs, only


def describe() -> dict[str, str]:
    return {"astartes": version("astartes")}


def _split(sampler: Any, n: int, test_size: float) -> Outputs:
    folds = np.ones(n)
    folds[sampler.get_sample_idxs(n - math.ceil(n * test_size))] = 0
    return {"folds": folds}


def kennard_stone(data: Any, test_size: float) -> Outputs:
    return _split(KennardStone(data.X, None, None, {}), len(data.X), test_size)


def spxy(data: Any, test_size: float) -> Outputs:
    only(targets=(data.y.shape[1], 1))
    return _split(SPXY(data.X, data.y[:, 0], None, {}), len(data.X), test_size)
