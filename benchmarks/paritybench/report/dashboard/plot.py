"""The geometry of a method's scaling plot. A template draws it: the SVG is small, and the same every time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .board import Board, Method, sound
from .marks import Entry, sized
from .tables import column_of
from .values import figure, grouped

LEFT, RIGHT, TOP, BOTTOM = 64, 480, 40, 300
_MARGIN = 0.05
_MOST_TICKS = 7


@dataclass(frozen=True)
class Plot:
    title: str
    x_ticks: list[tuple[int, str]]
    y_ticks: list[tuple[int, str]]
    #: Name -> (x, y, whether the row's answer was right) for each size.
    curves: dict[str, list[tuple[int, int, bool]]]


def _axis(
    values: Sequence[float], start: int, end: int
) -> tuple[Callable[[float], int], list[tuple[int, str]]]:
    """A logarithmic scale and its ticks."""
    low, high = math.log10(min(values)), math.log10(max(values))
    pad = max(_MARGIN * (high - low), (0.7 - (high - low)) / 2)
    low, high = low - pad, high + pad

    def place(value: float) -> int:
        return round(start + (end - start) * (math.log10(value) - low) / (high - low))

    steps = (1, 2, 5) if high - low < 2.3 else (1,)
    ticks = [step * 10.0**power for power in range(math.floor(low), math.ceil(high)) for step in steps]
    ticks = [tick for tick in ticks if low <= math.log10(tick) <= high]
    return place, [(place(tick), figure(tick)) for tick in ticks[:: len(ticks) // (_MOST_TICKS + 1) + 1]]


def _size(entry: Entry) -> int:
    return entry.row.n * entry.row.p


def scaling(method: Method, board: Board) -> Plot | None:
    """Time against size, for the one host, kind of data and thread count that has the most sizes."""
    entries = (each for line in method.lines for each in line.entries)
    timed = (e for e in entries if sized(e.row) and _size(e) > 0 and 0 < (e.row.median_ms or 0) < math.inf)
    groups = grouped(timed, lambda each: (each.row.threads, each.row.dataset, each.row.host))
    key = max(groups, key=lambda key: len(set(map(_size, groups[key]))), default=None)
    if key is None or len(set(map(_size, groups[key]))) < 2:
        return None
    threads, dataset, host = key
    x, x_ticks = _axis([_size(each) for each in groups[key]], LEFT, RIGHT)
    y, y_ticks = _axis([each.row.median_ms or 0 for each in groups[key]], BOTTOM, TOP)
    curves = {
        column.name: [(x(_size(each)), y(each.row.median_ms or 0), sound(each)) for each in found]
        for column, found in sorted(grouped(groups[key], lambda each: column_of(each, board)).items())
    }
    return Plot(
        f"{dataset} data, {threads} thread{'s' * (threads != 1)}, host {host}", x_ticks, y_ticks, curves
    )
