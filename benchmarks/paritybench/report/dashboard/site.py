"""The HTML dashboard. Its data are scripts, the one kind of file that a page on disk may load."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec

from .board import Board, Line
from .changes import Change
from .findings import Finding
from .marks import SIDES, STATES, Entry, cell_label, sized
from .tables import column_of
from .values import listed, settings

DETAILS = "details"
#: The page loads the details of this many rows at a time, and none at the start.
_ROWS_PER_FILE = 2000
_SEARCHED_CHARACTERS = 200
_DETAILED = (
    *("status", "reason", "note", "command", "versions_json", "residuals", "samples_ms"),
    *("min_ms", "max_ms", "n_runs", "ci_low_ms", "ci_high_ms", "ci_level", "cpu_ms", "peak_rss_mb"),
    *("binding_verdict", "binding_parity_max_diff", "binding_parity_tolerance", "binding_parity_note"),
    *("binding_baseline", "reference_verdict", "reference_parity_rmse_rel", "reference_parity_tolerance"),
    *("reference_parity_note", "reference_id", "reference_kind", "reference_source", "evidence_strength"),
    *("review_name", "review_verdict", "review_resolution", "review_note"),
)


def _call(function: str, *arguments: object) -> str:
    return f"{function}({msgspec.json.encode(arguments).decode()[1:-1]});\n"


def _packed(**columns: Sequence[Any]) -> dict[str, tuple[list[Any], list[int]]]:
    """Each column as its distinct values and an index into them for every row."""
    packed = {}
    for name, values in columns.items():
        codes = {value: code for code, value in enumerate(dict.fromkeys(values))}
        packed[name] = list(codes), [codes[value] for value in values]
    return packed


def _lines(lines: Sequence[Line], index: dict[Entry, int]) -> object:
    return _packed(
        method=[line.row.algorithm for line in lines],
        label=[line.label for line in lines],
        dataset=[line.row.dataset for line in lines],
        size=[line.row.n * line.row.p * sized(line.row) for line in lines],
        threads=[line.row.threads for line in lines],
        host=[line.row.host for line in lines],
        params=[settings(line.row.params_json) for line in lines],
        count=[len(line.entries) for line in lines],
        best=[line.best and index[line.best] for line in lines],
        rival=[line.rival and index[line.rival] for line in lines],
    )


def _rows(entries: Sequence[Entry], columns: dict[object, int]) -> object:
    return _packed(
        column=[columns[each.order] for each in entries],
        state=[each.state for each in entries],
        words=[each.words for each in entries],
        ms=[each.row.median_ms for each in entries],
        noisy=[bool(each.row.noisy) for each in entries],
        fastest=[each.fastest for each in entries],
        ratio=[each.ratio and float(f"{each.ratio:.3g}") for each in entries],
        reason=[
            f"{each.row.review_name} {each.row.reason}".strip()[:_SEARCHED_CHARACTERS] for each in entries
        ],
    )


def _finding(finding: Finding, index: dict[Entry, int]) -> object:
    row = finding.first.row
    return {
        "title": finding.title,
        "review": finding.review and f"{finding.review} ({row.review_verdict}, {row.review_resolution})",
        "explanation": finding.explanation,
        "rows": [index[each] for each in finding.entries],
        "cases": [(case.cell, case.backends, case.size, index[case.entry]) for case in finding.cases],
        "commands": finding.commands,
    }


def _changes(changes: Sequence[Change], board: Board, index: dict[Entry, int]) -> object:
    return _packed(
        kind=[each.kind for each in changes],
        method=[each.row.algorithm for each in changes],
        cell=[cell_label(each.row) for each in changes],
        threads=[each.row.threads for each in changes],
        backend=[column_of(each.entry, board).name for each in changes],
        state=[each.before and each.before.state for each in changes],
        words=[each.before and each.before.words for each in changes],
        ms=[each.before and each.before.row.median_ms for each in changes],
        after=[each.after and index[each.after] for each in changes],
        ratio=[each.ratio for each in changes],
    )


def _overview(board: Board) -> dict[str, object]:
    index = {each: number for number, each in enumerate(board.entries)}
    backends = sorted({each.order: each for each in board.entries}.items())
    return {
        "states": {name: state._asdict() for name, state in STATES.items()},
        "sides": SIDES,
        "denominators": board.denominators,
        "standIns": board.stand_ins,
        "hosts": board.hosts,
        "builds": board.builds,
        "setups": [(s.entry.row.host, column_of(s.entry, board).name, listed(s.facts)) for s in board.setups],
        "columns": [
            {
                "label": column_of(e, board).name,
                "name": e.row.backend,
                "build": e.row.libp4a_build,
                "side": e.side,
            }
            for _, e in backends
        ],
        "methods": [{"name": m.name, "evidence": m.evidence, "about": m.about} for m in board.methods],
        "lines": _lines([line for method in board.methods for line in method.lines], index),
        "rows": _rows(board.entries, {order: number for number, (order, _) in enumerate(backends)}),
        "findings": [_finding(each, index) for each in board.findings],
        "changes": None if board.changes is None else _changes(board.changes, board, index),
        "rowsPerFile": _ROWS_PER_FILE,
    }


def site(board: Board, folder: Path) -> Iterator[tuple[Path, str]]:
    for asset in sorted((files(__package__) / "static").iterdir(), key=attrgetter("name")):
        yield folder / asset.name, asset.read_text(encoding="utf-8")
    yield (
        folder / "plotly.min.js",
        (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"),
    )
    yield folder / "data.js", _call("start", _overview(board))
    for number, first in enumerate(range(0, len(board.entries), _ROWS_PER_FILE)):
        rows = [each.row for each in board.entries[first : first + _ROWS_PER_FILE]]
        columns = {name: list(map(attrgetter(name), rows)) for name in _DETAILED}
        yield folder / DETAILS / f"{number}.js", _call("addDetails", number, _packed(**columns))
