"""A user's own table as a data set: converted once, and named by the numbers that were taken from it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from ..errors import UsageError
from ..files import digest, file_hash, replacing, untracked, write_text
from ..plan.keys import source_hash
from ..plan.model import Dataset
from ..registry.sample import Array
from .user_table_columns import Columns, choose, label, listing, spelling
from .user_table_numbers import MARKS, Cell, Numbers
from .user_table_rows import Rows, check_file, open_rows

_FEWEST_ROWS = 3
_MIDPOINTS = 10
_SUMMARIES = {"total", "totals", "sum", "mean", "average"}


@dataclass(frozen=True)
class Reading:
    """How to read a table. Each field is the flag of the same name."""

    target: tuple[str, ...]
    holdout: int = 0
    features: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    sheet: str = ""
    decimal: str = ""


@dataclass(frozen=True)
class Table:
    X: Array
    y: Array
    X_heldout: Array
    #: What became of the rows and columns.
    account: str


class _Converted(msgspec.Struct):
    content: str
    n: int
    p: int
    account: str
    bytes: int


@contextmanager
def _within(path: Path) -> Iterator[None]:
    """Put the file's name in front of a refusal that lacks it."""
    try:
        yield
    except UsageError as error:
        raise error if str(path) in str(error) else UsageError(f"{path}: {error}") from None


def _parse(rows: Rows, columns: Columns, decimal: str) -> Numbers:
    header, width, used = rows.header, len(rows.header), [*columns.features, *columns.targets]
    numbers = Numbers([label(header, index) for index in used], MARKS.get(decimal, ""), rows.separator)
    # A column that has lost its name must not drop out of the middle of a spectrum unnoticed.
    pairs = pairwise(columns.features)
    gaps = [index for left, right in pairs for index in range(left + 1, right) if not header[index]]
    number, cells = 0, list[str]()
    for number, cells in rows.body:
        if "".join(cells[width:]).strip():
            raise UsageError(
                f"row {number} has cells past the header's {width} columns; name every column (row names "
                "too), and quote any cell that holds the separator"
            )
        cells += [""] * (width - len(cells))
        for index in gaps:
            if cells[index].strip():
                raise UsageError(f"row {number}, column {index + 1} has a value but no name; name the column")
        numbers.add(number, [cells[index] for index in used])
    if summary := next((cell for cell in cells if spelling(cell).rstrip(":") in _SUMMARIES), ""):
        raise UsageError(f"row {number} is labelled {summary!r}, so it is no sample; delete it")
    return numbers


def _is_feature(values: Array, bad: Cell | None) -> bool:
    """Not a column without any number, nor one that counts the rows."""
    if bad and bad.grouped:
        return True
    counts = values[0].is_integer() and (np.diff(values) == 1).all()
    return not (counts or np.isnan(values).all())


def _account(header: Sequence[str], columns: Columns, n: int, holdout: int) -> str:
    used = {*columns.targets, *columns.features}
    others = [index for index in range(len(header)) if index not in used]
    held = f"the last {holdout} held out" if holdout else "none held out (midpoints of rows stand in)"
    return (
        f"{n} rows fitted, {held}. Target: {', '.join(label(header, index) for index in columns.targets)}. "
        f"Features ({len(columns.features)}): {listing(header, columns.features)}. "
        f"Left out: {listing(header, others) or 'nothing'}. --features and --ignore change this."
    )


def _midpoints(X: Array) -> Array:
    """Rows that no backend has fitted. With none at all, prediction on new rows would go unjudged."""
    first = np.unique(np.arange(_MIDPOINTS) * (len(X) - 1) // _MIDPOINTS)
    return 0.5 * X[first] + 0.5 * X[first + 1]


def read_table(path: Path, reading: Reading) -> Table:
    with _within(path):
        with open_rows(path, reading.target, reading.sheet) as rows:
            columns = choose(rows.header, reading.target, reading.features, reading.ignore)
            numbers = _parse(rows, columns, reading.decimal)
        values, count = numbers.table(), len(columns.features)
        if (n := len(values) - reading.holdout) < _FEWEST_ROWS:
            held = f", of which --holdout takes {reading.holdout}" if reading.holdout else ""
            raise UsageError(f"it has {len(values)} rows of data{held}, and a fit needs {_FEWEST_ROWS}")
        kept = [
            i
            for i in range(count)
            if not columns.provisional or _is_feature(values[:, i], numbers.bad.get(i))
        ]
        if not kept:
            raise UsageError("no column is left to be a feature; name some with --features")
        # A held-out row is only predicted, so its target may be unknown.
        bad = [numbers.bad[i] for i in kept if i in numbers.bad]
        bad += [cell for i, cell in numbers.bad.items() if i >= count and cell.sample < n]
        if bad:
            raise min(bad, key=lambda cell: cell.sample).refusal()
    X = values.take(kept, axis=1)
    columns = Columns(columns.targets, [columns.features[i] for i in kept])
    account = _account(rows.header, columns, n, reading.holdout)
    return Table(X[:n], values[:n, count:].copy(), X[n:] if reading.holdout else _midpoints(X), account)


def _convert(path: Path, reading: Reading, folder: Path) -> _Converted:
    table = read_table(path, reading)
    arrays = (table.X, table.y, table.X_heldout)
    content = digest([(each.shape, hashlib.sha256(each.data).hexdigest()) for each in arrays])
    with replacing(untracked(folder) / f"{content}.npz") as scratch, scratch.open("wb") as stream:
        np.savez(stream, X=table.X, y=table.y, X_heldout=table.X_heldout)
        size = stream.tell()
    return _Converted(content, len(table.X), table.X.shape[1], table.account, size)


def _converted(path: Path, reading: Reading, folder: Path) -> _Converted:
    # This code's hash is the format's version: another reader may take other numbers from the same file.
    index = folder / f"{digest([file_hash(path), astuple(reading), source_hash([Path(__file__)])])}.json"
    with suppress(FileNotFoundError, msgspec.DecodeError):
        known = msgspec.json.decode(index.read_bytes(), type=_Converted)
        if (folder / f"{known.content}.npz").stat().st_size == known.bytes:
            return known
    known = _convert(path, reading, folder)
    write_text(index, msgspec.json.encode(known).decode())
    return known


def dataset_of(path: Path, reading: Reading, seed: int, folder: Path) -> tuple[Dataset, str]:
    """The data set, kept in `folder`, and what became of the table's rows and columns.

    Its name ends in a hash of its numbers, which keeps its rows apart from any other table's or regime's.
    """
    check_file(path)
    known = _converted(path, reading, folder)
    name = f"{re.sub(r'[^A-Za-z0-9]+', '_', path.stem)[:32]}-{known.content[:12]}"
    return Dataset(name, known.n, known.p, seed, folder / f"{known.content}.npz"), known.account
