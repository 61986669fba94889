"""Rule on every row of one cell."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from ..dataset.cache import inputs_of
from ..files import digest
from ..plan.model import Job, Row
from ..records.arrays import Outputs, Stored, Values
from ..records.reviews import Gate, Review
from ..records.store import Oracle, Record
from ..registry.methods import Suite
from .reviewing import Failure, covers, variant_gap
from .rulings import Ruling, gate_1, gate_2, missing_output

_COMPARATOR = Ruling("comparator")
_NOT_APPLICABLE = Ruling("not_applicable")
_VERDICTS = {"not_available": "not_available"} | dict.fromkeys(
    ("not_run", "not_installed", "timeout"), "not_run"
)
_FAILED = ("error", "timeout", "memory")


@dataclass(frozen=True)
class Cell:
    """Everything that the gates need to know of one cell."""

    suite: Suite
    job: Job
    #: The hash of its data.
    data: str
    records: Mapping[Row, Record]
    #: The canonical reference's output, or why there is none.
    oracle: Oracle | str
    load: Callable[[str], Values]
    reviews: Sequence[Review] = ()
    variant: Callable[[str], Stored | None] = lambda name: None

    @property
    def inputs(self) -> str:
        """What a review that is bound to numbers must have seen."""
        return digest([self.data, dict(self.job.params)])[:12]

    def outputs(self, stored: Stored) -> Outputs:
        return {observation: self.load(name) for observation, name in stored.items()}


@dataclass(slots=True)
class Judgement:
    binding: Ruling
    reference: Ruling
    status: str = "skipped"
    reason: str = ""
    failures: list[Failure] = field(default_factory=list)
    #: The review of each failure, or None.
    reviews: list[Review | None] = field(default_factory=list)

    @property
    def unreviewed(self) -> bool:
        return None in self.reviews

    def ruled(self, gate: Gate) -> bool:
        return self.status != "skipped" if gate == "execution" else getattr(self, gate).ok is not None


def usable(job: Job, record: Record) -> bool:
    return record.outcome == "ok" and not missing_output(job.method, record.arrays)


def choose_baseline(cell: Cell) -> Row | None:
    """The core, else the first binding: at the fewest threads, from the preferred build or the first."""
    preferred = cell.suite.library.preferred if cell.suite.library else ""
    for role in ("core", "binding"):
        first = next((backend for backend in cell.suite.backends if backend.role == role), None)
        if ran := [
            row for row in cell.job.rows if row.backend is first and usable(cell.job, cell.records[row])
        ]:
            return min(ran, key=lambda row: (row.threads, row.build.label != preferred))
    return None


def oracle_row(job: Job, records: Mapping[Row, Record]) -> Row | None:
    rows = (row for row in job.rows if row.reference and row.reference is job.method.oracle)
    return next((row for row in rows if row in records and usable(job, records[row])), None)


def without_output(job: Job, row: Row, record: Record) -> Judgement:
    ruling = Ruling(_VERDICTS.get(record.outcome, "error"))
    judgement = Judgement(_NOT_APPLICABLE if row.external else ruling, ruling, reason=record.reason)
    if record.outcome == "ok":
        judgement.reason = f"missing output: {missing_output(job.method, record.arrays)}"
    elif record.outcome in _FAILED:
        judgement.reason = f"execution: {record.reason}"
    else:
        return judgement
    judgement.status, judgement.failures = "failed", [Failure("execution", judgement.reason)]
    return judgement


def _conclude(cell: Cell, judgement: Judgement, record: Record, baseline: Stored) -> None:
    binding, reference = judgement.binding, judgement.reference
    if binding.ok is False:
        sides = cell.outputs(record.arrays), cell.outputs(baseline)
        judgement.failures.append(Failure("binding", "", binding, *sides))
    if reference.ok is False and isinstance(cell.oracle, Oracle):
        sides = cell.outputs(record.arrays), cell.outputs(cell.oracle.arrays)
        judgement.failures.append(Failure("reference", "", reference, *sides))
    oracle = cell.job.method.oracle
    if judgement.failures:
        gates = (("Gate 1", binding), ("Gate 2", reference))
        said = (f"{gate} {ruling.verdict} ({ruling.note})" for gate, ruling in gates if ruling.ok is False)
        judgement.status, judgement.reason = "failed", f"observation: {'; '.join(said)}"
    elif reference.ok or (binding.ok and (oracle is None or oracle.not_comparable)):
        judgement.status = "passed"
    elif reference is _COMPARATOR:
        judgement.reason = "comparator: this row is the oracle"
    elif binding is _COMPARATOR and oracle is None:
        judgement.reason = "comparator: this row is Gate 1's baseline, and the method has no oracle"
    else:  # agreeing with the core is no pass while the method's oracle has not been heard
        judgement.reason = f"no comparator: {reference.why}"


def _review(cell: Cell, row: Row, failure: Failure) -> Review | None:
    def gap(name: str) -> str:
        stored = cell.variant(name)
        variant = None if stored is None else cell.outputs(stored)
        return variant_gap(cell.job.method, failure, variant, cell.job.dataset.n)

    return next((r for r in cell.reviews if covers(r, row.backend.name, failure, cell.inputs, gap)), None)


def judge(cell: Cell) -> dict[Row, Judgement]:
    job, method, oracle = cell.job, cell.job.method, cell.oracle
    baseline, comparator = choose_baseline(cell), oracle_row(job, cell.records)
    base = cell.records[baseline].arrays if baseline else {}
    inputs = cache(partial(inputs_of, job))
    # Bindings mostly return the very same bytes, so each distinct output is judged once.
    first: dict[object, Ruling] = {}
    second: dict[object, Ruling] = {}

    def binding(row: Row, stored: Stored, content: object) -> Ruling:
        if row.external or row is baseline:
            return _NOT_APPLICABLE if row.external else _COMPARATOR
        if not baseline:
            return Ruling("not_run", "no baseline row ran")
        if content not in first:
            first[content] = gate_1(method, cell.outputs(stored), cell.outputs(base))
        return first[content]

    def reference(row: Row, stored: Stored, content: object) -> Ruling:
        if row is comparator:
            return _COMPARATOR
        if unlike := [r.not_comparable for r in (row.reference, method.oracle) if r and r.not_comparable]:
            return Ruling("not_run", f"not_comparable: {unlike[0]}")
        if isinstance(oracle, str):
            return Ruling("not_run", oracle)
        if content not in second:
            sides = cell.outputs(stored), cell.outputs(oracle.arrays)
            second[content] = gate_2(method, *sides, job.dataset.n, job.params, inputs)
        return second[content]

    judgements = {}
    for row in job.rows:
        record = cell.records[row]
        if usable(job, record):
            content = frozenset(record.arrays.items())
            judgement = Judgement(
                binding(row, record.arrays, content), reference(row, record.arrays, content)
            )
            _conclude(cell, judgement, record, base)
        else:
            judgement = without_output(job, row, record)
        judgement.reviews = [_review(cell, row, failure) for failure in judgement.failures]
        judgements[row] = judgement
    return judgements


def stale_reviews(cell: Cell, judgements: Mapping[Row, Judgement]) -> list[Review]:
    """Those made for this cell that cover nothing, although their gate ruled on their rows."""
    job, stale = cell.job, []
    for review in cell.reviews if job.as_registered else ():
        made_here = any(seen.cell == job.name for seen in review.seen)
        theirs = [each for row, each in judgements.items() if row.backend.name in review.backends]
        ruled = any(each.ruled(gate) for each in theirs for gate in review.gates)
        if made_here and ruled and not any(review in each.reviews for each in theirs):
            stale.append(review)
    return stale
