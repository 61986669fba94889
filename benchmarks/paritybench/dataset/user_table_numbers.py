"""Cells to doubles, correctly rounded, under one decimal mark that is never guessed."""

import math
import re
from array import array
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..errors import UsageError
from ..registry.sample import Array

MARKS = {"point": ".", "comma": ","}

_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
#: Decimal mark -> a number whose digits are grouped by the other mark or by a space.
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9][0-9]{{0,2}}(?:[{other}'’\s][0-9]{{3}})+(?:[{mark}][0-9]*)?")  # noqa: RUF001
    for mark, other in (".,", ",.")
}
#: Decimal mark, or none yet -> a row of cells that `float` can be trusted with.
_PLAIN_ROW = {mark: re.compile(rf"[0-9eE+\- |{mark}]*") for mark in ("", ".", ",")}
_REMEDY = "give the decimal mark with --decimal point or --decimal comma"


class Cell(NamedTuple):
    #: Among the table's samples, from 0.
    sample: int
    #: The file's row number and the column's name.
    place: str
    text: str

    def __str__(self) -> str:
        return f"{self.place} is {self.text[:40]!r}" if self.text else f"{self.place} is empty"

    @property
    def grouped(self) -> bool:
        return any(grouped.fullmatch(self.text) for grouped in _GROUPED.values())

    def refusal(self) -> UsageError:
        if self.grouped:
            return UsageError(f"{self}, which seems to have thousands separators; {_REMEDY}")
        remedy = "correct it, delete the row, or leave the column out with --ignore"
        return UsageError(f"{self}{', not a number' if self.text else ''}; {remedy}")


class Numbers:
    """Takes a table row by row. A cell that is no number becomes NaN, and each column's first is kept."""

    def __init__(self, labels: Sequence[str], given_mark: str, separator: str) -> None:
        self._labels, self._given, self._separator = labels, given_mark, separator
        self._values = array("d")
        #: The decimal mark, once a cell or the user has left no doubt of it.
        self._mark = given_mark
        self._first_with: dict[str, Cell] = {}
        self.bad: dict[int, Cell] = {}

    def add(self, number: int, cells: Sequence[str]) -> None:
        joined = "|".join(cells)
        if _PLAIN_ROW[self._mark].fullmatch(joined):
            with suppress(ValueError):
                values = list(map(float, joined.replace(",", ".").split("|")))
                if len(values) == len(cells) and math.isfinite(sum(values)):
                    self._values.extend(values)
                    return
        self._values.extend([self._value(number, column, text.strip()) for column, text in enumerate(cells)])

    def _cell(self, number: int, column: int, text: str) -> Cell:
        place = f"row {number}, column {self._labels[column]}"
        return Cell(len(self._values) // len(self._labels), place, text)

    def _value(self, number: int, column: int, text: str) -> float:
        plain = text.replace("\N{MINUS SIGN}", "-")
        if self._given and _GROUPED[self._given].fullmatch(plain):
            plain = re.sub(rf"[^0-9+\-{self._given}]", "", plain)
        if _NUMBER.fullmatch(plain) and math.isfinite(value := float(plain.replace(",", "."))):
            for mark in MARKS.values():
                if mark in plain and mark != self._mark:
                    self._meet(mark, self._cell(number, column, plain))
            return value
        if column not in self.bad:
            self.bad[column] = self._cell(number, column, text)
        return math.nan

    def _meet(self, mark: str, cell: Cell) -> None:
        if self._given:
            raise UsageError(f"{cell}, but --decimal makes {self._given!r} the decimal mark")
        self._first_with.setdefault(mark, cell)
        if len(self._first_with) > 1:
            earlier, later = self._first_with.values()
            raise UsageError(f"{later}, but {earlier}; use one mark, or if one groups thousands, {_REMEDY}")
        # Only where semicolons part the cells is a point likely to group thousands.
        if not _THOUSANDS.fullmatch(cell.text) or (mark == "." and self._separator != ";"):
            self._mark = mark

    def table(self) -> Array:
        if self._first_with and not self._mark:
            ((mark, cell),) = self._first_with.items()
            readings = f"{cell.text.replace(mark, '')} or {cell.text.replace(mark, '.')}"
            raise UsageError(f"{cell}, which may mean {readings}; {_REMEDY}")
        return np.frombuffer(self._values).reshape(-1, len(self._labels))
