"""One side of a comparison: the judged rows of a build or of a CSV, with the way to their numbers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ...errors import UsageError, unknown
from ...plan.model import Job, Plan, Row
from ...plan.selection import Selection
from ...records.arrays import REPLICATES, ArrayStore
from ...records.results import Result
from ...runner.cell import Finished
from ...runner.session import Session


class Place(NamedTuple):
    """What pairs a row with the other side's."""

    algorithm: str
    dataset: str
    n: int
    p: int
    backend: str
    threads: int
    #: Empty unless a CSV holds several builds.
    build: str = ""

    @classmethod
    def of(cls, result: Result, build: str = "") -> "Place":
        cell = result.algorithm, result.dataset, result.n, result.p
        return cls(*cell, result.backend, result.threads, build)


@dataclass(frozen=True)
class Entry:
    result: Result
    #: Observation -> its file, whose name is a hash of its content.
    arrays: Mapping[str, Path]
    #: The observations that Gate 2 ruled on.
    judged: frozenset[str]
    #: How to run it again; None in a CSV.
    source: tuple[Job, Row] | None = None


@dataclass
class Side:
    name: str
    entries: dict[Place, Entry] = field(default_factory=dict)
    #: Set-up failures.
    problems: list[str] = field(default_factory=list)


def own_rows(plan: Plan) -> Plan:
    """References are the same for every build. Gate 2 takes a snapshot, or runs the oracle untimed."""
    jobs = (replace(job, rows=tuple(row for row in job.rows if not row.external)) for job in plan.jobs)
    plan = replace(plan, jobs=tuple(job for job in jobs if job.rows))
    if not plan.jobs:
        raise UsageError("no selected row runs the library, so there is nothing to compare")
    return plan


def run_side(session: Session, plan: Plan) -> Side:
    """The plan has one build, so Gate 1's baseline is that build's own core."""
    side, folder = Side(plan.builds[0].spelling), session.workspace.arrays.folder

    def keep(finished: Finished) -> None:
        side.problems += finished.problems
        for (row, judgement), result in zip(finished.judgements.items(), finished.results, strict=True):
            stored = finished.cell.records[row].arrays
            arrays = {
                name: folder / ArrayStore.relative(file)
                for name, file in stored.items()
                if not name.endswith(REPLICATES)
            }
            judged = frozenset(judgement.reference.comparisons)
            side.entries[Place.of(result)] = Entry(result, arrays, judged, (finished.cell.job, row))

    if session.run(plan, keep).interrupted:
        raise KeyboardInterrupt
    return side


def _read(path: Path) -> list[Result]:
    from ...report.table import as_results, read_results  # pandas is slow to import; builds do not need it

    return as_results(read_results([path]))


def _selected(results: list[Result], selection: Selection) -> list[Result]:
    methods = set() if {"all", "catalog"} & set(selection.algorithms) else set(selection.algorithms)
    return [
        result
        for result in results
        if (not methods or result.algorithm in methods)
        and (not selection.only or result.backend in selection.only)
        and (not selection.sizes or (result.n, result.p) in selection.sizes)
        and (not selection.threads or result.threads in selection.threads)
    ]


def _check(selection: Selection, results: list[Result]) -> None:
    others = vars(selection).keys() - {"algorithms", "only", "sizes", "threads", "flags"}
    if any((getattr(selection, name) or None) != (getattr(Selection(), name) or None) for name in others):
        raise UsageError("only --algorithms, --only, --sizes and --threads select rows from CSVs")
    methods = {"all", "catalog", *(result.algorithm for result in results)}
    backends = {result.backend for result in results}
    for what, names, known in (
        ("method", selection.algorithms, methods),
        ("backend", selection.only, backends),
    ):
        for name in names:
            if name not in known:
                raise unknown(what, name, known)


def _entry(path: Path, result: Result) -> Entry:
    """A CSV names two observations at most. Only our own file names say anything of their content."""
    named = {"primary output": result.predictions_path, "heldout": result.heldout_path}
    ours = {name: file for name, file in named.items() if re.search(r"/[0-9a-f]{20}\.npy$", file)}
    return Entry(result, {name: path.resolve().parent / file for name, file in ours.items()}, frozenset(ours))


def read_sides(old: Path, new: Path, selection: Selection) -> list[Side]:
    """Two files of one build each are paired whatever the builds are called; otherwise build by build."""
    tables = [_read(old), _read(new)]
    _check(selection, [*tables[0], *tables[1]])
    tables = [_selected(table, selection) for table in tables]
    several = any(len(set(map(Place.of, table))) < len(table) for table in tables)
    return [
        Side(str(path), {Place.of(r, r.libp4a_build * several): _entry(path, r) for r in table})
        for path, table in zip((old, new), tables, strict=True)
    ]
