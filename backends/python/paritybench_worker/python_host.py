"""Python adapters.

An adapter file defines `METHOD(data, **params)` for each method that it implements, or one
`bind(call)` that does its untimed preparation and returns the function to time. Either way the timed function
returns a dict of observations; a value that is itself a function is evaluated later, outside the clock.
"""

from __future__ import annotations

import importlib
import os
import platform
import sys
import traceback
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter, process_time
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from .loop import NotAvailable, thread_pools


def import_adapter(path: str) -> ModuleType:
    """Import a file as a member of its folder: it can `from .sibling import`, and shadows no library."""
    file = Path(path)
    package = f"adapters_{zlib.crc32(bytes(file.parent)):08x}"
    if package not in sys.modules:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(file.parent)]
    return importlib.import_module(f"{package}.{file.stem}")


@contextmanager
def _adapter_may_decline(adapter: str) -> Iterator[None]:
    """Only an adapter's own NotImplementedError is a skip; one from inside a library is a failure."""
    try:
        yield
    except NotImplementedError as error:
        if Path(traceback.extract_tb(error.__traceback__)[-1].filename).parent != Path(adapter).parent:
            raise
        raise NotAvailable(str(error)) from error


class PythonHost:
    def __init__(self) -> None:
        self.tables: dict[str, Any] = {}
        self.slots: dict[str, tuple[str, Callable[[], Mapping[str, Any]]]] = {}
        self.results: dict[str, Mapping[str, Any]] = {}

    def hello(self) -> dict[str, Any]:
        versions = {"python": platform.python_version(), "numpy": np.__version__}
        return {"pid": os.getpid(), "tick": 2e-7, "versions": versions}

    def describe(self, adapter: str) -> dict[str, Any]:
        facts: dict[str, Any] = getattr(import_adapter(adapter), "describe", dict)()
        library = facts.pop("library", None)
        return {"versions": facts, "library": library, "threads": thread_pools()}

    def load(self, path: str) -> Any:
        self.tables[path] = np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)
        return self.tables[path]

    def unload(self) -> None:
        self.tables.clear()
        self.slots.clear()
        self.results.clear()

    def _input(self, source: dict[str, Any]) -> Any:
        if source["columns"] is None:
            return Path(source["path"])
        first, stop = source["columns"]
        # A copy, so that a library that writes into its input spoils no other row.
        return self.tables[source["path"]][:, first:stop].copy()

    def bind(self, call: dict[str, Any]) -> None:
        module = import_adapter(call["adapter"])
        data = SimpleNamespace(**{name: self._input(source) for name, source in call["inputs"].items()})
        self.results.pop(call["slot"], None)
        with _adapter_may_decline(call["adapter"]):
            if hasattr(module, "bind"):
                timed = module.bind(SimpleNamespace(**call, data=data))
            elif hasattr(module, call["function"]):
                timed = partial(getattr(module, call["function"]), data, **call["params"])
            else:
                raise NotAvailable(f"{Path(call['adapter']).name} has no {call['function']}")
        self.slots[call["slot"]] = call["adapter"], timed

    def call(self, slot: str, batch: int) -> tuple[float, float]:
        adapter, timed = self.slots[slot]
        with _adapter_may_decline(adapter):
            cpu, start = process_time(), perf_counter()
            for _ in range(batch):
                result = timed()
            seconds, cpu = perf_counter() - start, process_time() - cpu
        self.results[slot] = result
        return seconds, cpu

    def observe(self, slot: str, names: list[str]) -> Mapping[str, Any]:
        result = self.results[slot]
        if not isinstance(result, Mapping):
            raise TypeError(f"the adapter returned {type(result).__name__}, not a dict of observations")
        wanted = {name: value for name, value in result.items() if not names or name in names}
        values = {name: value() if callable(value) else value for name, value in wanted.items()}
        return {name: value for name, value in values.items() if value is not None}


start = PythonHost
