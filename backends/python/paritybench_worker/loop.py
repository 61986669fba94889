"""The worker's side of the protocol (docs/protocol.md), whatever language does the computing."""

from __future__ import annotations

import json
import os
import traceback
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np

PROTOCOL = 1


class NotAvailable(Exception):
    """The backend does not implement what was asked."""


class LanguageError(Exception):
    """An error inside R or Octave. Its text is the language's own message."""


class Host(Protocol):
    """A language. Parsing and the clock run inside it, never across a bridge."""

    def hello(self) -> dict[str, Any]:
        """The `pid` that computes, the clock's `tick` in seconds, and `versions`."""

    def describe(self, adapter: str) -> dict[str, Any]:
        """Load an adapter; its `versions`, the `library` file that it loaded, and each pool's `threads`."""

    def load(self, path: str) -> Any:
        """Parse and keep a CSV; return the doubles, as a two-dimensional array, for their digest."""

    def unload(self) -> None:
        """Forget every table and slot."""

    def bind(self, call: dict[str, Any]) -> None:
        """Make `call["slot"]` ready to call."""

    def call(self, slot: str, batch: int) -> tuple[float, float]:
        """Wall and CPU seconds of `batch` calls together."""

    def observe(self, slot: str, names: list[str]) -> Mapping[str, Any]:
        """The last call's outputs among `names` (all, if it is empty): arrays, or lists of (key, value)."""


def digest(table: Any) -> int:
    """CRC-32 of the doubles, row by row. Languages spell NaN with different bits, so all get the same."""
    values = np.ascontiguousarray(table, dtype="<f8")
    missing = np.isnan(values)
    return zlib.crc32((np.where(missing, np.nan, values) if missing.any() else values).data)


def thread_pools() -> dict[str, int]:
    """The size of each BLAS and OpenMP pool in this process."""
    from threadpoolctl import threadpool_info

    return {Path(pool["filepath"]).name: pool["num_threads"] for pool in threadpool_info()}


def _as_array(value: Any) -> Any:
    pairs = list(value.items()) if isinstance(value, dict) else value
    if isinstance(pairs, list) and all(isinstance(p, tuple) and isinstance(p[0], str) for p in pairs):
        width = max([1, *(len(key) for key, _ in pairs)])
        return np.array(pairs, dtype=[("key", f"<U{width}"), ("value", "<f8")])
    if np.iscomplexobj(value):
        raise TypeError("an observation is complex; give its real and imaginary parts apart")
    return np.asarray(value, dtype=np.float64)


def _answer(host: Host, request: dict[str, Any]) -> dict[str, Any]:
    operation = request["op"]
    if operation == "call":
        seconds, cpu = host.call(request["slot"], request["batch"])
        return {"seconds": seconds, "cpu": cpu}
    if operation == "observe":
        files = {}
        for index, (name, value) in enumerate(host.observe(request["slot"], request["names"]).items()):
            files[name] = f"{request['folder']}/{index}.npy"
            np.save(files[name], _as_array(value), allow_pickle=False)
        return {"files": files}
    if operation == "load":
        path = request["path"]
        fixture = request["format"] == "file"
        return {"digest": zlib.crc32(Path(path).read_bytes()) if fixture else digest(host.load(path))}
    if operation == "describe":
        return host.describe(request["adapter"])
    if operation == "hello":
        return {"protocol": PROTOCOL, **host.hello()}
    if operation == "bind":
        host.bind(request)
    elif operation == "unload":
        host.unload()
    else:
        raise ValueError(f"unknown operation {operation!r}")
    return {}


def serve(start: Callable[[], Host]) -> None:
    """Answer requests until the engine closes the channel."""
    incoming, outgoing = map(int, os.environ["PARITYBENCH_CHANNEL"].split(","))
    # A child that kept the channel open would hide this process's death from the engine.
    os.set_inheritable(incoming, False)
    os.set_inheritable(outgoing, False)
    host = start()
    with os.fdopen(incoming, "rb") as requests, os.fdopen(outgoing, "wb") as replies:
        for line in requests:
            try:
                reply = _answer(host, json.loads(line))
            except NotAvailable as error:
                reply = {"not_available": str(error) or "not implemented"}
            except LanguageError as error:
                reply = {"error": str(error)}
            except Exception as error:
                traceback.print_exc()
                reply = {"error": f"{type(error).__name__}: {error}"}
            replies.write(json.dumps(reply).encode() + b"\n")
            replies.flush()
