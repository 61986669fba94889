"""The data of one cell, from which a suite derives further inputs."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Draws:
    """Named random streams that give the same bits on every machine.

    They use integer arithmetic and correctly rounded operations only. NumPy's own distributions call libm
    and may change between releases, which would strand stored snapshots.
    """

    seed: int

    def uniform(self, stream: str, *shape: int) -> Array:
        """Values in [0, 1)."""
        raw = np.random.PCG64([self.seed, zlib.crc32(stream.encode())]).random_raw(shape)
        return (raw >> np.uint64(11)).astype(np.float64) * 2.0**-53

    def noise(self, stream: str, *shape: int) -> Array:
        """Bell-shaped values with mean 0 and variance 1: the sum of three uniforms."""
        first, second, third = self.uniform(stream, 3, *shape)
        return (first + second + third - 1.5) * 2.0


@dataclass(frozen=True)
class Sample(Draws):
    """Training rows, their targets (one column each) and held-out rows."""

    X: Array
    y: Array
    X_heldout: Array

    @property
    def n(self) -> int:
        return self.X.shape[0]

    @property
    def p(self) -> int:
        return self.X.shape[1]
