"""Take one cell from its stored records to its results: run what is missing, judge, confirm what failed."""

import shlex
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from ..gates.judge import Cell, Judgement, choose_baseline, judge, oracle_row, stale_reviews, usable
from ..plan.keys import Key, Keys, differences
from ..plan.model import Job, Plan, Row
from ..records.arrays import Damaged, Stored
from ..records.results import Result
from ..records.reviews import Review
from ..records.store import Oracle, Record
from ..report.rows import results_of
from . import oracles
from .sampling import OUT_OF_BUDGET, Bench
from .settings import Settings, Workspace

#: Outcomes that say nothing of the row itself, and so are never stored.
_PASSING_STATES = ("not_run", "not_installed")


@dataclass(frozen=True)
class Run:
    """What the cells of one run share."""

    plan: Plan
    settings: Settings
    workspace: Workspace
    keys: Keys
    #: The most threads that a row can have cores for.
    cores: int
    reviews: Callable[[str], Sequence[Review]]
    #: (method, backend) -> the sizes at which it timed out.
    timed_out: dict[tuple[str, str], set[tuple[int, int]]] = field(default_factory=dict)

    def cell_name(self, job: Job) -> str:
        return f"{self.plan.suite.name} {job.name} {job.dataset.seed}"


@dataclass
class Standing:
    """What the store holds for a cell."""

    current: dict[Row, Record]
    #: Each row that must run, with why, and what it cost last time if it ever ran.
    pending: dict[Row, tuple[str, float | None]]
    settled: bool = True


@dataclass(frozen=True)
class Finished:
    cell: Cell
    judgements: Mapping[Row, Judgement]
    results: Sequence[Result]
    #: The rows that ran just now.
    executed: frozenset[Row]
    #: Set-up failures.
    problems: Sequence[str]
    notes: Sequence[str]


def _why_stale(record: Record, key: Key, settings: Settings) -> str:
    if record.key != key:
        return differences(record.key, key) if record.key else "never run"
    limit = {"timeout": settings.timeout, "memory": settings.memory}.get(record.outcome, 0)
    return f"changed: the {record.outcome} limit" if limit > record.limit else ""


def standing(run: Run, job: Job) -> Standing:
    """Looks in the store first, so that a finished cell generates no data."""
    history, settled = run.workspace.store.history(run.cell_name(job))
    keys = run.keys.of(job, run.workspace.data.content(job)) if history else {}
    found = Standing({}, {}, settled)
    for row in job.rows:
        if row.adapter is None:
            why = f"{row.backend.name} has no {job.method.name}"
            found.current[row] = Record("not_available", why, host=run.keys.machine)
        elif row.threads > run.cores:
            why = f"skipped: {row.threads} threads, but this machine has {run.cores} cores"
            found.current[row] = Record("not_run", why, host=run.keys.machine)
        elif records := history.get(row.name):
            record = next((each for each in records if each.key == keys[row]), records[-1])
            if why := "--force" if run.settings.force else _why_stale(record, keys[row], run.settings):
                found.pending[row] = why, record.seconds
            else:
                found.current[row] = record
        else:
            found.pending[row] = "never run", None
    return found


class CellRun:
    def __init__(self, run: Run, bench: Bench, job: Job, found: Standing) -> None:
        self.run, self.bench, self.job, self.workspace = run, bench, job, run.workspace
        self.records, self.settled = dict(found.current), found.settled
        self.load = cache(run.workspace.arrays.get)
        self.executed: set[Row] = set()
        self.problems: list[str] = []
        self.notes: list[str] = []
        self._reference = cache(self._off_row_reference)

    @cached_property
    def _keys(self) -> Mapping[Row, Key]:
        return self.run.keys.of(self.job, self.workspace.data.content(self.job))

    def _intact(self, record: Record) -> bool:
        try:
            for name in record.arrays.values():
                self.load(name)
        except Damaged:
            return False
        return True

    def _excuse(self, row: Row) -> str:
        """Why a row is not worth starting."""
        dataset = self.job.dataset
        for n, p in sorted(self.run.timed_out.get((self.job.method.name, row.backend.name), ())):
            if n <= dataset.n and p <= dataset.p and n * p < dataset.n * dataset.p:
                return f"skipped: it timed out at the smaller cell {n}x{p}"
        return OUT_OF_BUDGET if time.monotonic() >= self.bench.deadline else ""

    def _commit(self, row: Row, record: Record) -> None:
        self.records[row] = record
        if record.outcome not in _PASSING_STATES:
            record.key = self._keys[row]
            self.workspace.store.save(self.run.cell_name(self.job), row.name, record)
            self.executed.add(row)
            self.settled = False
        if row.reference and row.reference is self.job.method.oracle and usable(self.job, record):
            oracles.remember(self.workspace, self.job, record)

    def _measure(self, rows: Sequence[Row]) -> None:
        excuses = {row: self._excuse(row) for row in rows}
        machine = self.run.keys.machine
        self.records |= {row: Record("not_run", why, host=machine) for row, why in excuses.items() if why}
        if worthwhile := [row for row in rows if not excuses[row]]:
            self.bench.measure(self.job, worthwhile, self._commit)

    def _off_row_reference(self, variant: str) -> Oracle | str:
        reference = oracles.reference_of(self.job, variant)
        if reference is None:
            return "no oracle is registered"
        found = oracles.stored(self.workspace, self.job, variant)
        if isinstance(found, Oracle) or self.run.plan.snapshots_only:
            return found
        tried = (
            self.records[row] for row in self.job.rows if row.reference is reference and row.threads == 1
        )
        if (record := next(tried, None)) is None:
            record = oracles.call(self.bench, self.job, variant)
            if record.outcome == "ok":
                return Oracle(record.arrays, record.versions, "live")
            if record.outcome not in ("not_available", "not_run"):
                self.problems.append(
                    f"{reference.backend.name} could not judge {self.job.name}: {record.reason}"
                )
        return f"the oracle {reference.backend.name} gave no output: {record.reason}"

    def _variant(self, name: str) -> Stored | None:
        found = self._reference(name)
        if isinstance(found, Oracle):
            return found.arrays
        if self.run.plan.snapshots_only:
            found += f"; run: paritybench oracles refresh {shlex.join(self.job.flags)}"
        self.notes.append(f"A review cannot be checked on {self.job.name}. Its variant {name}: {found}")
        return None

    def judged(self) -> tuple[Cell, dict[Row, Judgement]]:
        """Rule on the records as they stand. No row is run or stored."""
        job, records = self.job, self.records
        oracle: Oracle | str = "no row gave output"
        if row := oracle_row(job, records):
            oracle = Oracle(records[row].arrays, records[row].versions, "live")
        elif any(usable(job, record) for record in records.values()):
            oracle = self._reference("")
        data = next((record.key.data for record in records.values() if record.key), "")
        reviews = self.run.reviews(job.method.name)
        cell = Cell(self.run.plan.suite, job, data, records, oracle, self.load, reviews, self._variant)
        return cell, judge(cell)

    def _suspects(self, cell: Cell, judgements: Mapping[Row, Judgement]) -> list[Row]:
        """Rows with an unreviewed failure, and what they were compared with."""
        comparators = {"binding": choose_baseline(cell), "reference": oracle_row(self.job, self.records)}
        suspects: set[Row | None] = set()
        for row, judgement in judgements.items():
            for failure, review in zip(judgement.failures, judgement.reviews, strict=True):
                suspects |= set() if review else {row, comparators.get(failure.gate)}
        return [row for row in self.job.rows if row in suspects and self.records[row].reused]

    def _needs_no_witness(self, record: Record) -> bool:
        """True if a fresh worker or a snapshot already gave these bytes, or timed out on this cell."""
        if record.outcome == "timeout":
            return any(each.outcome == "timeout" and not each.reused for each in self.records.values())
        witnesses = [each.arrays for each in self.records.values() if not each.reused]
        if self.job.method.oracle and isinstance(
            found := oracles.from_snapshot(self.workspace, self.job), Oracle
        ):
            witnesses.append(found.arrays)
        return bool(record.arrays) and any(record.arrays.items() <= each.items() for each in witnesses)

    def _confirm(self, row: Row, judgement: Judgement) -> None:
        """Another row may have spoilt the worker. If so, the fresh worker's word stands, with a note."""
        old = self.records[row]

        def commit(row: Row, new: Record) -> None:
            if new.outcome in _PASSING_STATES:
                return
            if (new.outcome, new.reason, new.arrays) == (old.outcome, old.reason, old.arrays):
                new, old.reused = old, False  # its samples were interleaved with the other rows'
            else:
                before = judgement.reason or "other values"
                new.note = f"A fresh worker differed from a reused one, which gave: {before}"
                self.bench.discard(row)
            self._commit(row, new)

        if not self._needs_no_witness(old):
            self.bench.measure(self.job, [row], commit, alone=True)

    def finish(self) -> Finished:
        job, settings = self.job, self.run.settings
        self._measure(
            [row for row in job.rows if row not in self.records or not self._intact(self.records[row])]
        )
        cell, judgements = self.judged()
        if settings.rerun_failed:
            self._measure([row for row in job.rows if judgements[row].failures and row not in self.executed])
            cell, judgements = self.judged()
        if not self.settled:
            if suspects := self._suspects(cell, judgements):
                for row in suspects:
                    self._confirm(row, judgements[row])
                cell, judgements = self.judged()
            self.workspace.store.settle(self.run.cell_name(job))
        for row, record in self.records.items():
            if record.outcome == "timeout":
                sizes = self.run.timed_out.setdefault((job.method.name, row.backend.name), set())
                sizes.add((job.dataset.n, job.dataset.p))
            elif record.outcome == "not_installed" and job.essential(row):
                self.problems.append(record.reason)
        results = results_of(cell, judgements, self.workspace.arrays.put)
        stale = [] if self.notes else stale_reviews(cell, judgements)
        notes = [f"The review {each.name} no longer applies to {job.name}." for each in stale]
        notes += dict.fromkeys(self.notes)
        return Finished(cell, judgements, results, frozenset(self.executed), self.problems, notes)
