"""Outputs differ from cell to cell and, by rounding, from the oracle's, so the gates have real work to do."""

from collections.abc import Callable
from typing import Any


def bind(call: Any) -> Callable[[], dict[str, Any]]:
    result = {"values": call.data.X[:, 0] + call.params["shift"] + 1e-11 * (call.slot == "oracle")}
    return lambda: result
