"""R adapters, in an R that rpy2 embeds in this process. The work is done in r_host.R.

Only rpy2's low-level interface is used: the high-level one is slow to import and converts at every call.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from time import process_time
from typing import Any

# R goes first: NumPy would load the system's C++ runtime, which can be too old for an R from conda.
from rpy2 import rinterface
from rpy2.rinterface_lib import callbacks, embedded

# isort: split
import numpy as np

from .loop import LanguageError, NotAvailable, thread_pools


def _to_r(value: Any) -> Any:
    """JSON's values as R's. Every number is a double, as it is when typed in R."""
    if value is None:
        return rinterface.NULL
    if isinstance(value, dict):
        named = rinterface.ListSexpVector([_to_r(each) for each in value.values()])
        named.names = rinterface.StrSexpVector(list(value))
        return named
    items = value if isinstance(value, list) else [value]
    kinds = {type(item) for item in items}
    if kinds <= {int, float}:
        return rinterface.FloatSexpVector(items)
    if kinds == {bool}:
        return rinterface.BoolSexpVector(items)
    if kinds == {str}:
        return rinterface.StrSexpVector(items)
    return rinterface.ListSexpVector([_to_r(item) for item in items])


def _entries(named: Any) -> dict[str, Any]:
    return dict(zip(named.names, named)) if len(named) else {}  # noqa: B905 (`strict` needs Python 3.10)


def _from_r(observation: Any) -> Any:
    values, shape, *keys = observation
    doubles = np.array(values.memoryview()) if len(values) else np.empty(0)
    if keys:
        return list(zip(keys[0], doubles))  # noqa: B905
    return doubles.reshape([int(extent) for extent in shape], order="F")


class RHost:
    def __init__(self) -> None:
        callbacks.consolewrite_warnerror = sys.stderr.write
        embedded.set_initoptions(("paritybench", "--quiet", "--no-save", "--no-restore", "--no-init-file"))
        rinterface.initr(interactive=False)
        base = rinterface.baseenv
        host = base["new.env"](parent=base)
        base["sys.source"](str(Path(__file__).with_suffix(".R")), host)
        self.answer = host["answer"]

    def _ask(self, operation: str, *arguments: Any) -> Any:
        outcome, value = self.answer(operation, *map(_to_r, arguments))
        if outcome[0] == "not_available":
            raise NotAvailable(value[0])
        if outcome[0] == "error":
            raise LanguageError(value[0])
        return value

    def hello(self) -> dict[str, Any]:
        # The clock counts nanoseconds, but R takes longer than that to read it.
        return {"pid": os.getpid(), "tick": 5e-7, "versions": {"R": self._ask("hello")[0]}}

    def describe(self, adapter: str) -> dict[str, Any]:
        facts = {name: fact[0] for name, fact in _entries(self._ask("describe", adapter)).items()}
        library = facts.pop("library", None)
        return {"versions": facts, "library": library, "threads": thread_pools()}

    def load(self, path: str) -> Any:
        return _from_r(self._ask("load", path))

    def unload(self) -> None:
        self._ask("unload")

    def bind(self, call: dict[str, Any]) -> None:
        self._ask("bind", call)

    def call(self, slot: str, batch: int) -> tuple[float, float]:
        # R rounds CPU time to milliseconds, which is coarser than one crossing of the bridge.
        cpu = process_time()
        seconds = self._ask("call", slot, batch)[0]
        return seconds, process_time() - cpu

    def observe(self, slot: str, names: list[str]) -> Mapping[str, Any]:
        return {name: _from_r(value) for name, value in _entries(self._ask("observe", slot, names)).items()}


start = RHost
