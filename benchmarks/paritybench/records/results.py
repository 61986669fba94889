"""The result CSV: its columns, and an export that keeps the other rows of the same file."""

import csv
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from ..errors import UsageError
from ..files import check_writable, digest, home, replacing

FORMAT_VERSION = 1


class Result(msgspec.Struct, kw_only=True, gc=False):
    """One row of the CSV; docs/formats.md describes each column. None is an empty cell."""

    algorithm: str
    backend: str
    language: str
    kind: str
    dataset: str
    n: int
    p: int
    threads: int
    libp4a_build: str
    seed_base: int
    ok: bool
    status: str = "skipped"
    reason: str = ""
    median_ms: float | None = None
    min_ms: float | None = None
    max_ms: float | None = None
    n_runs: int = 0
    ci_low_ms: float | None = None
    ci_high_ms: float | None = None
    ci_level: float | None = None
    noisy: bool | None = None
    cpu_ms: float | None = None
    peak_rss_mb: float | None = None
    batch: int | None = None
    samples_ms: str = ""
    binding_verdict: str = "not_run"
    binding_parity_ok: bool | None = None
    binding_parity_max_diff: float | None = None
    binding_parity_tolerance: float | None = None
    binding_parity_note: str = ""
    binding_baseline: str = ""
    reference_verdict: str = "not_run"
    reference_parity_ok: bool | None = None
    reference_parity_rmse_rel: float | None = None
    reference_parity_tolerance: float | None = None
    reference_parity_note: str = ""
    is_canonical_reference: bool = False
    reference_id: str = ""
    reference_kind: str = ""
    reference_source: str = ""
    evidence_strength: str = ""
    stand_in: bool = False
    review_name: str = ""
    review_verdict: str = ""
    review_resolution: str = ""
    review_note: str = ""
    note: str = ""
    residuals: str = ""
    predictions_path: str = ""
    heldout_path: str = ""
    normalized_path: str = ""
    reference_path: str = ""
    params_json: str = ""
    command: str = ""
    host: str = ""
    versions_json: str = ""
    method_json: str = ""
    rule_hash: str = ""
    format_version: int = FORMAT_VERSION

    @property
    def unreviewed_failure(self) -> bool:
        return self.status == "failed" and not self.review_verdict


COLUMNS = Result.__struct_fields__
#: The columns that tell rows apart.
IDENTITY = ("algorithm", "backend", "dataset", "n", "p", "threads", "libp4a_build")
#: The columns that hold free text, in which `as_text` applies.
TEXT = (
    *("algorithm", "backend", "language", "dataset", "reason", "binding_parity_note", "binding_baseline"),
    *("reference_parity_note", "reference_id", "review_name", "review_note", "note", "host"),
)
_PATHS = [index for index, name in enumerate(COLUMNS) if name.endswith("_path")]
_TEXT = [COLUMNS.index(name) for name in TEXT]
_identity = itemgetter(*(COLUMNS.index(name) for name in IDENTITY))
_FORMULA = ("=", "+", "-", "@", "\t", "\r", "'")


def as_text(text: str) -> str:
    """Keep a spreadsheet from running a cell. To undo it, drop one leading apostrophe."""
    return f"'{text}" if text.startswith(_FORMULA) else text


@contextmanager
def _existing(path: Path) -> Iterator[tuple[list[str], Iterable[dict[str, str]]]]:
    """The columns that a user added to an earlier export, and its rows."""
    if not path.exists() or not path.stat().st_size:
        yield [], []
        return
    csv.field_size_limit(2**27)  # a row's raw samples can be longer than the default allows
    try:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            reader = csv.DictReader(stream, strict=True)
            header = reader.fieldnames or []
            if missing := [name for name in (*IDENTITY, "format_version") if name not in header]:
                raise csv.Error(f"it has no column {missing[-1]}")
            yield [name for name in header if name not in COLUMNS], map(_checked, reader)
    except (csv.Error, UnicodeError) as error:
        raise UsageError(
            f"{path} is not a paritybench result CSV ({error}); choose another --out-csv"
        ) from error


def _checked(row: dict[Any, Any]) -> dict[str, str]:
    if None in row or row["format_version"] != str(FORMAT_VERSION):
        raise csv.Error(f"a row of {row['algorithm']} is not in format {FORMAT_VERSION}")
    return row


def check_target(path: Path) -> None:
    """Refuse, before any work, a file that the export could not write or would harm."""
    check_writable(path)
    with _existing(path) as (_, rows):
        next(iter(rows), None)


def _cells(result: Result, arrays: str) -> list[Any]:
    cells = list(msgspec.structs.astuple(result))
    for index in _TEXT:
        cells[index] = as_text(cells[index])
    for index in _PATHS:
        cells[index] = cells[index] and arrays + cells[index]
    return cells


def export(path: Path, results: Iterable[Result], arrays: Path) -> None:
    """Write the results, whose paths are relative to `arrays`, with the file's other rows after them."""
    path = path.resolve()
    near = arrays.is_relative_to(path.parent)
    prefix = f"{arrays.relative_to(path.parent) if near else arrays}{os.sep}"
    written = set()
    # The lock lives elsewhere, so that a run leaves nothing but the CSV beside it.
    lock = FileLock(home() / "locks" / digest(str(path)))
    with (
        lock,
        _existing(path) as (extra, old),
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace", newline="") as stream,
    ):
        writer = csv.writer(stream)
        writer.writerow([*COLUMNS, *extra])
        for result in results:
            cells = _cells(result, prefix)
            written.add(tuple(map(str, _identity(cells))))
            writer.writerow(cells + [""] * len(extra))
        kept = (row for row in old if itemgetter(*IDENTITY)(row) not in written)
        writer.writerows([row.get(name) for name in (*COLUMNS, *extra)] for row in kept)
        stream.flush()
        os.fsync(stream.fileno())
