"""One failure of one row, and what becomes of it on other data or parameters. No row is stored."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

from ...dataset.cache import inputs_of, sample_of
from ...environments.builds import NO_BUILD
from ...files import digest, replacing
from ...gates.judge import usable, without_output
from ...gates.reviewing import Failure, variant_gap
from ...gates.rulings import Ruling, gate_1, gate_2, normalized, observations
from ...plan.model import Job, Row
from ...records.arrays import Outputs
from ...records.reviews import Gate
from ...records.store import Record
from ...registry.methods import Reference
from ...registry.rules import Distribution, SameSet
from ...registry.sample import Sample
from ...runner.sampling import Bench
from .differences import Finding, classify


@dataclass(frozen=True, eq=False)
class Case:
    """A failure, with the cell and the two rows that show it. An error has no comparator."""

    job: Job
    row: Row
    comparator: Row | None
    failure: Failure
    #: The record's outcome, which tells an error from a timeout.
    outcome: str

    @property
    def gate(self) -> Gate:
        return self.failure.gate

    @property
    def at_a_limit(self) -> bool:
        """True if each further try would cost the whole --timeout or --max-memory."""
        return self.outcome in ("timeout", "memory")

    @property
    def failed(self) -> list[str]:
        return self.failure.ruling.failed if self.failure.ruling else []

    @property
    def error(self) -> str:
        """The message without its numbers, which often repeat the cell's size."""
        return re.sub(r"\d+", "#", self.failure.message)

    @cached_property
    def findings(self) -> dict[str, Finding | None]:
        """For each observation that failed, the kind of its difference."""
        declared = {each.name: each for each in observations(self.job.method)}
        found: dict[str, Finding | None] = dict.fromkeys(self.failed)
        for name in found.keys() & self.failure.got.keys():
            got, want, each = self.failure.got[name], self.failure.comparator[name], declared.get(name)
            mask, rule = name == "mask" or bool(each and isinstance(each.rule, SameSet)), None
            if each and self.gate == "reference":
                rule, n = each.rule, self.job.dataset.n
                got, want = normalized(each, got, n, oracle=False), normalized(each, want, n, oracle=True)
            if not isinstance(rule, Distribution):
                found[name] = classify(got, want, rule, mask=mask)
        return found


def row_of(reference: Reference) -> Row:
    return Row(reference.backend, 1, NO_BUILD, reference)


def has_tables(job: Job) -> bool:
    """False for a method that reads only fixtures, whose data cannot be varied."""
    return not all(isinstance(source, Path) for source in job.method.inputs.values())


class Prober:
    def __init__(self, bench: Bench, scratch: Path) -> None:
        self.bench, self.scratch = bench, scratch
        self._records: dict[object, Record] = {}

    def record(self, job: Job, row: Row) -> Record:
        key = job.method, job.dataset, digest(dict(job.params)), row.name, row.reference
        if key not in self._records:
            self._records[key] = self.bench.once(job, row)
        return self._records[key]

    def outputs(self, job: Job, row: Row) -> Outputs:
        """Empty if the row gives none."""
        return self.bench.workspace.arrays.outputs(self.record(job, row).arrays)

    def with_data(self, job: Job, change: Callable[[Sample], Sample]) -> Job:
        sample = change(sample_of(job.dataset))
        tables = (sample.X, sample.y, sample.X_heldout)
        path = self.scratch / f"{digest([(each.shape, digest(each.tobytes())) for each in tables])}.npz"
        with replacing(path) as scratch, scratch.open("wb") as stream:
            np.savez(stream, X=sample.X, y=sample.y, X_heldout=sample.X_heldout)
        return replace(job, dataset=replace(job.dataset, n=sample.n, p=sample.p, source=path))

    @staticmethod
    def rule(job: Job, gate: Gate, got: Outputs, want: Outputs) -> Ruling:
        if gate == "binding":
            return gate_1(job.method, got, want)
        return gate_2(job.method, got, want, job.dataset.n, job.params, cache(partial(inputs_of, job)))

    def again(self, case: Case, job: Job) -> Case | None:
        """The same rows on this cell, if the same gate fails there."""
        record = self.record(job, case.row)
        if not case.comparator:
            failures = [] if usable(job, record) else without_output(job, case.row, record).failures
            return Case(job, case.row, None, failures[0], record.outcome) if failures else None
        if not all(usable(job, self.record(job, row)) for row in (case.row, case.comparator)):
            return None
        got, want = self.outputs(job, case.row), self.outputs(job, case.comparator)
        if (ruling := self.rule(job, case.gate, got, want)).ok:
            return None
        return Case(job, case.row, case.comparator, Failure(case.gate, "", ruling, got, want), record.outcome)

    def matches(self, case: Case, variant: str) -> bool:
        job = case.job
        outputs = self.outputs(job, row_of(job.method.variants[variant]))
        return not variant_gap(job.method, case.failure, outputs or None, job.dataset.n)
