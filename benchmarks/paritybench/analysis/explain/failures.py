"""From a cell to its distinct failures, and from each to its kind, its causes and its smallest cell."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ...gates.compare import compare
from ...gates.judge import Cell, Judgement, choose_baseline, usable
from ...gates.reviewing import Failure
from ...plan.keys import Key
from ...plan.model import Job, Row
from ...records.arrays import Damaged, Outputs
from ...records.reviews import Review
from ...records.store import Record
from ...registry.backends import Backend, python_runtime
from ...registry.methods import Suite
from ...registry.rules import RelativeRMSE
from ...runner.cell import CellRun, Run, Standing, standing
from .causes import Cause, Search
from .differences import NEARLY_EQUAL
from .probing import Case, Prober, has_tables, row_of
from .shrinking import Shrinker

GATES = {"binding": "Gate 1", "reference": "Gate 2", "execution": "execution"}


@dataclass
class Group:
    """The rows that fail alike. The case is that of the first."""

    case: Case
    rows: list[Row] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    #: True: they fail Gate 1 too, against a baseline that agrees with the oracle.
    both_gates: bool = False


@dataclass(frozen=True)
class Explanation:
    group: Group
    causes: Sequence[Cause] = ()
    #: False if the failure did not come again.
    repeats: bool = True


def in_python(backend: Backend) -> bool:
    return backend.runtime.command == python_runtime().command


def _stored(run: Run, job: Job, keys: Mapping[Row, Key]) -> dict[Row, Record]:
    """The rows that need not run: however they were timed, their numbers still stand."""
    records = standing(run, job).current
    history, _ = run.workspace.store.history(run.cell_name(job))
    for row, key in keys.items():
        for record in () if run.settings.force else history.get(row.name, ()):
            if record.key and not record.limit and record.key.inputs == key.inputs:
                records[row] = record
    for row, record in list(records.items()):
        try:
            run.workspace.arrays.outputs(record.arrays)
        except Damaged:
            del records[row]
    return records


def judged(run: Run, prober: Prober, job: Job) -> tuple[Cell, dict[Row, Judgement], list[str]]:
    """The cell, its rulings and its set-up failures. What is not stored runs untimed, and stays unstored."""
    keys = run.keys.of(job, run.workspace.data.content(job))
    records = _stored(run, job, keys)
    missing = [row for row in job.rows if row not in records]
    prober.bench.measure(job, missing, records.__setitem__, timed=False)
    for row in missing:
        records[row].key = keys[row]  # reviews are bound to the data that it names
    cell_run = CellRun(run, prober.bench, job, Standing(records, {}))
    cell, judgements = cell_run.judged()
    return cell, judgements, cell_run.problems


def same_numbers(failure: Failure, other: Outputs) -> bool:
    """Whether other outputs are the failure's own, to well within its distance from the comparator."""
    worst = failure.ruling and failure.ruling.worst
    rule = RelativeRMSE(min(1e-8, 0.01 * (worst.rmse_rel or 1.0)) if worst else 1e-8)
    shared = [name for name in failure.got if name in other]
    return bool(set(shared) & set(failure.observations)) and all(
        compare(other[name], failure.got[name], rule, primary=False).verdict == "exact" for name in shared
    )


def _alike(first: Case, other: Case) -> bool:
    if first.gate != other.gate or first.failure.message != other.failure.message:
        return False
    return first.gate == "execution" or same_numbers(other.failure, first.failure.got)


def groups_of(cell: Cell, judgements: Mapping[Row, Judgement], rows: Sequence[Row]) -> list[Group]:
    job, baseline = cell.job, choose_baseline(cell)
    oracle = row_of(job.method.oracle) if job.method.oracle else None
    comparators = {"binding": baseline, "reference": oracle, "execution": None}
    groups: list[Group] = []
    # A Python row leads where there is one: it is the quickest to probe, and its script needs no compiler.
    for row in sorted(rows, key=lambda row: (not in_python(row.backend), -len(cell.records[row].arrays))):
        judgement = judgements[row]
        both = len(judgement.failures) == 2 and bool(baseline and judgements[baseline].reference.ok)
        for failure, review in list(zip(judgement.failures, judgement.reviews, strict=True))[both:]:
            case = Case(job, row, comparators[failure.gate], failure, cell.records[row].outcome)
            group = next((g for g in groups if g.both_gates == both and _alike(g.case, case)), None)
            if group is None:
                groups.append(group := Group(case, both_gates=both))
            group.rows.append(row)
            if review and review not in group.reviews:
                group.reviews.append(review)
    return groups


def _fits(suite: Suite, job: Job) -> bool:
    return not (suite.check and suite.check(job.params, job.dataset.n, job.dataset.p))


def explain(suite: Suite, prober: Prober, group: Group) -> Explanation:
    if group.case.at_a_limit:
        return Explanation(group)
    case = prober.again(group.case, group.case.job)
    if case is None:
        return Explanation(group, repeats=False)
    return Explanation(replace(group, case=case), Search(prober, partial(_fits, suite)).causes(case))


def shrink(
    suite: Suite, prober: Prober, cell: Cell, explanation: Explanation, seconds: float
) -> tuple[Case, str]:
    """The smallest cell found that fails alike, and a line about it."""
    case = explanation.group.case
    if not has_tables(case.job):
        return case, "Not shrunk: its inputs are fixture files"
    if case.at_a_limit:
        return case, "Not shrunk: each try would reach the limit"
    sound = [row for row in cell.job.rows if usable(cell.job, cell.records[row])]
    witness = case.comparator or min(sound, key=lambda row: not in_python(row.backend), default=None)
    if not witness and (oracle := cell.job.method.oracle) and prober.outputs(cell.job, row_of(oracle)):
        witness = row_of(oracle)
    shrinker = Shrinker(prober, partial(_fits, suite), case, explanation.causes[:1], witness)
    smallest, finished = shrinker.smallest(seconds)
    cut = "" if finished else f"; the search stopped after {seconds:g} s, and --budget gives it longer"
    if (small := smallest.job.dataset) == case.job.dataset:
        return case, f"Not shrunk: no smaller cell that was tried fails alike{cut}"
    return smallest, f"Smallest cell that fails alike: {small.n}x{small.p}: {_measure(smallest)}{cut}"


def _measure(case: Case) -> str:
    ruling = case.failure.ruling
    return f"{ruling.verdict} ({ruling.note})" if ruling else case.failure.message.removeprefix("execution: ")


def _kinds(case: Case, causes: Sequence[Cause]) -> Iterator[str]:
    findings = {
        name: finding
        for name, finding in case.findings.items()
        if finding and not (causes and finding.kind == NEARLY_EQUAL)
    }
    yield from (f"Kind: {each.kind}, in {name}: {each.detail}" for name, each in findings.items())
    yield from (f"Cause: {cause.kind}: {cause.detail}" for cause in causes)
    if case.gate == "execution":
        yield "Kind: the row gave no result, so there are no numbers to compare"
    elif case.job.method.expect_error:
        yield "Kind: the input is malformed, and only one of the two sides refuses it"
    elif not (findings or causes):
        yield "No cause found: no simple pattern, nearby setting or registered variant accounts for it"


def in_words(explanation: Explanation, reviews: Sequence[Review]) -> Iterator[str]:
    """`reviews` are all of the method's."""
    group, case = explanation.group, explanation.group.case
    against = f" against {case.comparator.backend.name}" if case.comparator else ""
    names = ", ".join(dict.fromkeys(row.backend.name for row in group.rows))
    yield f"{case.job.name}: {names}: {GATES[case.gate]}{against}: {_measure(case)}"
    if group.both_gates:
        yield "Gate 1 fails for the same reason: its baseline agrees with the oracle"
    if not explanation.repeats:
        yield "It did not fail again, so it depends on chance or on other rows; try `run --isolate`"
        return
    yield from _kinds(case, explanation.causes)
    variants = {cause.variant for cause in explanation.causes if cause.variant}
    for review in group.reviews:
        state = f"{review.verdict}, {review.resolution}, {review.labelled_by}-labelled"
        yield f"Review {review.name} ({state}): {review.explanation}"
    for review in reviews:
        if review.variant in variants and not group.reviews:
            yield f"Not reviewed for this row, but {review.name} describes that variant: {review.explanation}"
