"""Delimited text, read as people and programs save it and written as TSV."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from paritybench.delimited import HEADER_WITHIN, open_text
from paritybench.errors import UsageError, unknown
from paritybench.files import check_writable, replacing

from .schema import MISSING, Table

Row = tuple[int, list[str]]

_MISSING = {word.lower() for word in MISSING}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
#: A spreadsheet would run a cell that starts so. An apostrophe in front keeps it text.
_FORMULA = re.compile(r"'*[=+\-@]")

# A split key of a large tree is longer than the csv module's default limit.
csv.field_size_limit(2**27)


def _split(lines: Iterable[str], delimiter: str, first: int) -> Iterator[Row]:
    """The rows that are not empty, with their line numbers."""
    if delimiter == " ":
        lines = map(str.strip, lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield (
                first + reader.line_num - 1,
                [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells],
            )


def read_rows(path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> Iterator[Row]:
    """The header, then each row. The header says which separator is used; lines above it are a title."""
    with open_text(path) as stream:
        top = list(islice(stream, HEADER_WITHIN))
        for index, line in enumerate(top):
            for delimiter in "\t,; ":
                if any(is_header(cells) for _, cells in _split([line], delimiter, 1)):
                    yield from _split(chain(top[index:], stream), delimiter, index + 1)
                    return
    raise UsageError(f"{path} has no header with {wanted}")


def fitted(path: Path, row: Row, width: int) -> list[str]:
    """The row's cells, which must be as many as the header's but for empty ones at the end."""
    number, cells = row
    if len(cells) < width or any(cells[width:]):
        raise UsageError(
            f"{path}, line {number}: {len(cells)} cells under {width} headers; write NA for a missing "
            "value, quote a cell that holds the separator, and leave out row numbers"
        )
    return cells[:width]


def without_empty_end(cells: list[str]) -> list[str]:
    return cells[: max(index for index, cell in enumerate(cells) if cell) + 1]


def _word(text: str) -> str:
    return re.sub(r"[\s_.-]+", "_", text.lower())


def read_table(path: Path, table: Table) -> Iterator[Row]:
    """Each row's cells in the schema's order. An absent column is empty; an unknown one is ignored."""

    def places(header: list[str]) -> list[list[int]]:
        words = [_word(cell) for cell in header]
        names = [next((n for n in (c.name, *c.aliases) if n in words), None) for c in table.columns]
        return [[index for index, word in enumerate(words) if word == name] for name in names]

    def is_header(cells: list[str]) -> bool:
        return all(found or not c.required for c, found in zip(table.columns, places(cells), strict=True))

    required = ", ".join(column.name for column in table.columns if column.required)
    rows = read_rows(path, is_header, f"the columns {required} (see `paritybench branches schema`)")
    header = without_empty_end(next(rows)[1])
    found = places(header)
    for column, indices in zip(table.columns, found, strict=True):
        if len(indices) > 1:
            raise UsageError(f"{path} has {len(indices)} columns named {column.name}")
    width = len(header)
    order = [indices[0] if indices else width for indices in found]
    # Editors trim the empty end of a line, which is harmless where only optional columns stand.
    least = 1 + max(index for index, c in zip(order, table.columns, strict=True) if c.required)
    for number, cells in rows:
        if len(cells) != width:
            padding = [""] * (width - len(cells)) if len(cells) >= least else []
            cells = fitted(path, (number, cells + padding), width)
        cells.append("")
        yield number, [cells[index] for index in order]


def choice(where: str, what: str, text: str, choices: Sequence[str]) -> str:
    """One of `choices`, whatever the case, and with a hyphen or a space for an underscore."""
    for option in choices:
        if _word(text) == _word(option):
            return option
    raise UsageError(f"{where}: {unknown(what, text, choices)} (one of {', '.join(choices)})")


class Numbers:
    """Reads one file's numbers. It takes either decimal mark but not both, as one could then be grouping."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.first: dict[str, str] = {}

    def read(self, text: str, line: int) -> float:
        if text.lower() in _MISSING:
            return math.nan
        if not _NUMBER.fullmatch(text) or math.isinf(value := float(text.replace(",", "."))):
            raise UsageError(f"{self.path}, line {line}: {text!r} is neither a finite number nor NA")
        for mark in ".,":
            if mark in text and mark not in self.first:
                self.first[mark] = f"{text} on line {line}"
        if len(self.first) > 1:
            both = " and ".join(self.first.values())
            raise UsageError(f"{self.path} mixes decimal points and commas ({both}); use one of them")
        return value


def number_text(value: float) -> str:
    return "NA" if math.isnan(value) else repr(value)


def as_text(name: str) -> str:
    """A user's name as a cell that a spreadsheet will not run. `read_rows` undoes it."""
    return f"'{name}" if _FORMULA.match(name) else name


def write_table(path: Path, table: Table, rows: Iterable[Sequence[object]], omit: Sequence[str] = ()) -> None:
    """Write rows in the schema's order, without the columns in `omit`."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerow(column.name for column in table.columns if column.name not in omit)
        writer.writerows(rows)


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, an output that cannot be written or that would replace an input."""
    given = {path.resolve() for path in inputs if path}
    for path in outputs:
        if path.resolve() in given:
            raise UsageError(f"writing {path} would replace an input; choose another --out")
        check_writable(path)
