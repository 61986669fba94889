"""A user's CSV, TSV or xlsx file as numbered rows of text, from its header on."""

import csv
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..delimited import HEADER_WITHIN, lines_of, open_text, possible_headers, top_lines
from ..errors import UsageError, unknown
from .user_table_columns import spelling

MOST_BYTES = 2**30
MOST_UNPACKED_BYTES = 2**29
MOST_CELLS = 50_000_000
MOST_ROWS = 2**20

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

#: The row's number as an editor or a spreadsheet shows it, and its cells.
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Rows:
    header: list[str]
    #: The rows under the header that are not empty.
    body: Iterator[Row]
    #: Empty for a workbook.
    separator: str = ""


def _check_size(path: Path, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise UsageError(f"{path} has more than {limit:,} {what}, which is the limit; use a part of it")


def _trimmed(cells: Sequence[str]) -> list[str]:
    names = [" ".join(cell.split()) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _header_among(rows: Sequence[list[str]], targets: Sequence[str]) -> int | None:
    """The widest row that names a target, since a title may name one too."""
    wanted = set(map(spelling, targets))
    naming = (index for index, cells in enumerate(rows) if not wanted.isdisjoint(map(spelling, cells)))
    return max(naming, key=lambda index: len(_trimmed(rows[index])), default=None)


def _no_header(path: Path, target: str, rows: Iterable[list[str]]) -> UsageError:
    words = {cell.strip() for cells in rows if len(cells) > 1 for cell in cells[:200] + cells[-200:]}
    names = sorted(word for word in words if word[:1].isalpha() and len(word) < 60)
    return UsageError(
        f"{path} has no header with the target in its first {HEADER_WITHIN} rows (cells end at a comma, "
        f"semicolon, tab or |): {unknown('column', target, names)}"
    )


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def _check_text_size(path: Path, separator: str) -> None:
    """Counting takes a second where parsing would take a minute."""
    cells = lines = 0
    with open_text(path) as stream:
        while chunk := stream.read(2**22):
            cells, lines = cells + chunk.count(separator), lines + chunk.count("\n")
            _check_size(path, lines, MOST_ROWS, "rows")
            _check_size(path, cells + lines, MOST_CELLS, "cells")


def _records(path: Path, lines: Iterable[str], separator: str, above: int) -> Iterator[Row]:
    # Strict, or a quote that is never closed would swallow the rows below it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        for cells in reader:
            yield number, cells
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{path}, row {number}: check its quotation marks ({error})") from error


@contextmanager
def _text(path: Path, targets: Sequence[str]) -> Iterator[Rows]:
    with open_text(path) as stream:
        top = top_lines(stream)
        candidates = list(possible_headers(top))
        splits = [cells for _, _, cells in candidates]
        if (found := _header_among(splits, targets)) is None:
            raise _no_header(path, targets[0], splits)
        above, separator, _ = candidates[found]
        _check_text_size(path, separator)
        records = _records(path, chain(top[above:], lines_of(stream)), separator, above)
        yield Rows(_trimmed(next(records)[1]), _filled(records), separator)


@contextmanager
def _as_workbook(path: Path) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except Exception as error:  # openpyxl lets the errors of zip, XML and its own code through
        raise UsageError(
            f"{path} is not a readable xlsx workbook ({error}); save it as xlsx or CSV"
        ) from error


def _sheet_rows(path: Path, sheet: Any) -> Iterator[Row]:
    """Numbers become their shortest exact text, so that one parser serves every format."""
    sheet.reset_dimensions()  # some programs record a wrong size
    cells = 0
    with _as_workbook(path):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells += len(values)
            _check_size(path, number, MOST_ROWS, "rows")
            _check_size(path, cells, MOST_CELLS, "cells")
            yield number, ["" if value is None else str(value) for value in values]


def _table_in(path: Path, sheets: Sequence[Any], targets: Sequence[str]) -> Rows:
    tables: dict[str, Rows] = {}
    seen: list[list[str]] = []
    for sheet in sheets:
        rows = _sheet_rows(path, sheet)
        top = list(islice(rows, HEADER_WITHIN))
        seen += [cells for _, cells in top]
        if (found := _header_among([cells for _, cells in top], targets)) is not None:
            tables[sheet.title] = Rows(_trimmed(top[found][1]), _filled(chain(top[found + 1 :], rows)))
    if not tables:
        raise _no_header(path, targets[0], seen)
    if len(tables) > 1:
        raise UsageError(
            f"{path} has the target on the sheets {', '.join(map(repr, tables))}; choose one with --sheet"
        )
    return tables.popitem()[1]


@contextmanager
def _workbook(path: Path, targets: Sequence[str], sheet: str) -> Iterator[Rows]:
    import openpyxl

    with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):  # about styles that it drops
        with _as_workbook(path):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
            _check_size(path, unpacked, MOST_UNPACKED_BYTES, "bytes when unpacked")
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            if sheet:
                sheets = [each for each in book.worksheets if spelling(each.title) == spelling(sheet)]
                if not sheets:
                    raise unknown("sheet", sheet, book.sheetnames)
            else:
                sheets = [each for each in book.worksheets if each.sheet_state == "visible"]
            yield _table_in(path, sheets, targets)


def check_file(path: Path) -> None:
    if not path.is_file():
        raise UsageError(f"--data names {path}, which is not a file")
    if not path.stat().st_size:
        raise UsageError(f"{path} is empty")
    _check_size(path, path.stat().st_size, MOST_BYTES, "bytes")


@contextmanager
def open_rows(path: Path, targets: Sequence[str], sheet: str) -> Iterator[Rows]:
    """The file's first bytes say what it is, whatever its name."""
    with path.open("rb") as stream:
        start = stream.read(4)
    if start == _OLD_EXCEL:
        raise UsageError(f"{path} is an old or password-protected Excel file; save it as plain xlsx or CSV")
    if sheet and start != _ZIP:
        raise UsageError(f"--sheet is for workbooks, and {path} is text")
    with _workbook(path, targets, sheet) if start == _ZIP else _text(path, targets) as rows:
        yield rows
