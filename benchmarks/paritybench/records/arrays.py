"""Observations as `.npy` files that are named by their content, so equal outputs are stored once."""

import io
import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..files import digest, replacing

#: A matrix of doubles, or a vector of (key, value) pairs.
Values = NDArray[Any]
Outputs = Mapping[str, Values]
#: Observation name -> name of its file in the store.
Stored = Mapping[str, str]

#: Ends the name of the matrix that holds an observation's replicates, one a row.
REPLICATES = "@replicates"


class Damaged(Exception):
    """A file is missing, cut short or not an observation."""


def standard(values: Values) -> Values:
    """The one form of an observation, so that equal numbers from any language are equal bytes."""
    if values.dtype.names == ("key", "value") and values.ndim == 1:
        keys = values["key"].astype(str).tolist()
        width = max(map(len, keys), default=0) or 1
        pairs = list(zip(keys, values["value"].tolist(), strict=True))
        return np.array(pairs, dtype=[("key", f"<U{width}"), ("value", "<f8")])
    if values.dtype.kind not in "biuf" or values.ndim > 2:
        raise Damaged(f"it holds {values.dtype} in {values.ndim} dimensions, not a real vector or matrix")
    return np.ascontiguousarray(values if values.ndim == 2 else values.reshape(-1, 1), dtype="<f8")


@lru_cache(maxsize=4096)
def _header(text: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    stream = io.BytesIO(text)
    old = np.lib.format.read_magic(stream) == (1, 0)
    return (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(stream)


def parse(data: bytes) -> Values:
    """Like `np.load`, which spends nearly all its time on a small file parsing a header seen before."""
    try:
        width = 2 if data[6] == 1 else 4
        start = 8 + width + int.from_bytes(data[8 : 8 + width], "little")
        shape, fortran, dtype = _header(data[:start])
        return np.frombuffer(data, dtype, offset=start).reshape(shape, order="F" if fortran else "C")
    except Exception as error:  # a broken header can fail in any of NumPy's parsers
        raise Damaged(f"it is not a whole .npy file ({error})") from error


class ArrayStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @staticmethod
    def relative(name: str) -> str:
        return f"{name[:2]}/{name}.npy"

    def _read(self, name: str) -> bytes | None:
        try:
            with open(f"{self.folder}{os.sep}{self.relative(name)}", "rb", buffering=0) as stream:  # noqa: PTH123
                return stream.read()
        except FileNotFoundError:
            return None

    def put(self, values: Values) -> str:
        buffer = io.BytesIO()
        np.save(buffer, standard(values), allow_pickle=False)
        data = buffer.getvalue()
        name = digest(data)
        if self._read(name) != data:
            with replacing(self.folder / self.relative(name)) as scratch:
                scratch.write_bytes(data)
        return name

    def get(self, name: str) -> Values:
        data = self._read(name)
        if data is None or digest(data) != name:
            raise Damaged(f"{self.relative(name)} is missing or was changed")
        return parse(data)

    def outputs(self, stored: Stored) -> Outputs:
        return {observation: self.get(name) for observation, name in stored.items()}
