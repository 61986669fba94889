"""How the parameters describe a bank of operators."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

_KINDS = {0: "identity", 7: "detrend", 8: "savgol", 9: "savgol", 10: "norris_williams", 15: "difference"}


def read_bank(
    makers: Mapping[str, Callable[..., Any]], kinds: list[int], offsets: list[int], values: list[float]
) -> list[Any]:
    """Each operator, as made from its whole-number settings by the maker of its kind."""
    if unknown := set(kinds) - set(_KINDS):
        raise NotImplementedError(f"this reference has no operator of kind {min(unknown)}")
    return [
        makers[_KINDS[kind]](*(int(value) for value in values[first:stop]))
        for kind, (first, stop) in zip(kinds, pairwise(offsets), strict=True)
    ]
