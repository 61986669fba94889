"""The JSON cells of a row, and small helpers that every view shares."""

import json
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

import msgspec

from ...errors import UsageError

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")


class Observed(msgspec.Struct):
    name: str
    rule: str
    key: str = ""
    normalize: list[str] = []


class Referenced(msgspec.Struct):
    backend: str
    kind: str
    convention: str = ""
    not_comparable: str = ""


class Description(msgspec.Struct):
    """The `method_json` column."""

    summary: str = ""
    family: str = ""
    target: str = ""
    population: str = ""
    qualitative: str = ""
    observations: list[Observed] = []
    invariants: list[str] = []
    references: list[Referenced] = []


def _decoded(column: str, text: str, kind: type[Item]) -> Item:
    try:
        return msgspec.json.decode(text or "{}", type=kind)
    except msgspec.DecodeError as error:
        raise UsageError(f"a {column} cell is damaged ({error}): {text[:60]!r}") from error


def description(text: str) -> Description:
    return _decoded("method_json", text, Description)


@lru_cache(1024)
def facts(versions: str) -> dict[str, str]:
    """The plain entries of a `versions_json` cell."""
    found = _decoded("versions_json", versions, dict[str, Any])
    return {name: str(value).strip() for name, value in found.items() if not isinstance(value, dict | list)}


def listed(known: Mapping[str, str]) -> str:
    return ", ".join(f"{name} {value}" for name, value in known.items())


@lru_cache(1024)
def settings(params: str) -> str:
    """A `params_json` cell, as `--param` spells it."""
    found = _decoded("params_json", params, dict[str, Any])
    return ", ".join(
        f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in found.items()
    )


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """In the order of first appearance."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def figure(value: float) -> str:
    """Three significant digits, with no exponent for large values."""
    return f"{value:.0f}" if value >= 999.5 else f"{value:.3g}"


def speed_words(ratio: float) -> str:
    times = figure(float(f"{max(ratio, 1 / ratio):.2g}"))
    return "level" if times == "1" else f"{times}× {'slower' if ratio > 1 else 'faster'}"
