"""The tables of the markdown pages, as plain text in rows and columns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .board import Board, Line, Method, sound
from .marks import SIDES, STATES, Entry, cell_label
from .values import figure, grouped, speed_words

NOT_SCHEDULED = "·"
FASTEST = "★"
_NEEDS_REASON = ("error", "timeout", "unjudged", "not_run", "not_available")
_MOST_NOTES = 8
_MOST_COLUMNS = 12


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)


class Column(NamedTuple):
    order: tuple[int, bool, str, str]
    name: str


def column_of(entry: Entry, board: Board) -> Column:
    row = entry.row
    build = f" [{row.libp4a_build}]" if len(board.builds) > 1 and row.libp4a_build else ""
    return Column(entry.order, row.backend + build + " †" * (entry.side == 1))


def _time(entry: Entry) -> str:
    row = entry.row
    return f"{'~' * bool(row.noisy)}{figure(row.median_ms)} ms" if row.median_ms is not None else ""


def cell(entry: Entry | None) -> str:
    if entry is None:
        return NOT_SCHEDULED
    return f"{STATES[entry.state].emoji} {entry.words} {_time(entry)} {FASTEST * entry.fastest}".strip()


def _reasons(entries: Sequence[Entry]) -> list[str]:
    lacking = (e for e in entries if e.state in _NEEDS_REASON or not e.row.ok)
    notes = [
        f"{STATES[state].emoji} {', '.join(dict.fromkeys(each.row.backend for each in found))}: {reason}"
        for (state, reason), found in grouped(lacking, lambda e: (e.state, e.row.reason or e.words)).items()
    ]
    further = len(notes) - _MOST_NOTES
    return notes[:_MOST_NOTES] + [f"{further} more reasons are in the CSV."] * (further > 0)


def _against(line: Line) -> str:
    return speed_words(line.best.ratio) if line.best and line.best.ratio else ""


def _matrix(title: str, lines: Sequence[Line], method: Method, board: Board) -> Table:
    entries = [each for line in lines for each in line.entries]
    shown = {each.order: each for each in entries if each.state not in ("not_available", "not_run")}
    columns = sorted(column_of(each, board) for each in shown.values())
    hosts, raced = len(board.hosts) > 1, any(map(_against, lines))
    header = ["Cell", *["Host"] * hosts, "Reference", *(each.name for each in columns)]
    rows = []
    for line in lines:
        found = {each.order: each for each in line.entries}
        oracle = max(each.row.reference_id for each in line.entries) or method.oracle or "none"
        cells = (cell(found.get(column.order)) for column in columns)
        rows.append(
            [line.label, *[line.row.host] * hosts, oracle, *cells, *[_against(line) or "no pair"] * raced]
        )
    return Table(title, header + ["Own vs external"] * raced, rows, _reasons(entries))


def matrices(method: Method, board: Board) -> list[Table]:
    """A table for each thread count. A backend with nothing to show in it has a note and no column."""
    by_threads = grouped(method.lines, lambda line: line.row.threads)
    return [
        _matrix(f"{threads} thread{'s' * (threads != 1)}", lines, method, board)
        for threads, lines in by_threads.items()
    ]


def _speedups(entries: Sequence[Entry], counts: Sequence[int]) -> Iterator[str]:
    found = {each.row.threads: each for each in entries}
    base = next((found[count].row for count in counts if count in found and sound(found[count])), None)
    for count in counts:
        entry = found.get(count)
        if entry and base and base.median_ms and entry.row.median_ms and sound(entry):
            gain = "" if entry.row is base else f" ({speed_words(entry.row.median_ms / base.median_ms)})"
            yield f"{STATES[entry.state].emoji} {_time(entry)}{gain}"
        else:
            yield cell(entry)


def thread_scaling(method: Method, board: Board) -> Table | None:
    """On the largest cell that each host timed at several thread counts."""
    timed = (each for line in method.lines for each in line.entries if each.row.median_ms)
    series = grouped(
        timed, lambda e: (e.row.host, e.row.n * e.row.p, e.row.n, e.row.dataset, e.row.params_json, e.order)
    )
    series = {key: found for key, found in series.items() if len(found) > 1}
    if not series:
        return None
    largest = {key[0]: key[1:5] for key in sorted(series)}
    chosen = [series[key] for key in sorted(series) if largest[key[0]] == key[1:5]]
    counts = sorted({each.row.threads for found in chosen for each in found})
    hosts = len(board.hosts) > 1
    rows = [
        [
            column_of(found[0], board).name,
            cell_label(found[0].row),
            *[found[0].row.host] * hosts,
            *_speedups(found, counts),
        ]
        for found in chosen
    ]
    header = [
        "Backend",
        "Cell",
        *["Host"] * hosts,
        *(f"{count} thread{'s' * (count != 1)}" for count in counts),
    ]
    return Table(method.name, header, rows)


def tally(counts: Counter[str]) -> str:
    return " ".join(f"{state.emoji}{counts[name]}" for name, state in STATES.items() if counts[name])


def _marks(entries: Sequence[Entry]) -> str:
    counts = Counter(each.state for each in entries)
    return STATES[entries[0].state].emoji if len(counts) == 1 else tally(counts)


def coverage(board: Board) -> Table:
    """Method by backend. External libraries share one column where they are many."""
    backends = {each.order: each for each in board.entries}
    shared = len(backends) > _MOST_COLUMNS and any(each.external for each in backends.values())
    columns = sorted(column_of(each, board) for each in backends.values() if not (shared and each.external))
    rows = []
    for method in board.methods:
        found = grouped(method.entries, lambda each: each.order)
        cells = (
            _marks(found[column.order]) if column.order in found else NOT_SCHEDULED for column in columns
        )
        others = ", ".join(
            f"{_marks(each)} {each[0].row.backend}" for each in found.values() if each[0].external
        )
        rows.append([method.name, method.evidence, *cells, *[others or NOT_SCHEDULED] * shared])
    return Table("", ["Method", "Gate 2 rule", *(each.name for each in columns), *[SIDES[2]] * shared], rows)
