"""Promote one row of a result CSV, under one gate, to a case of evidence.

The CSV says what was ruled; the stored arrays are judged again, and a verdict is given only if both agree.
"""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ...errors import UsageError
from ...gates.judge import Cell, Judgement
from ...gates.rulings import INVARIANT, Ruling, normalized, observations
from ...plan.model import Job, Row
from ...records.arrays import REPLICATES, Damaged, Stored, Values
from ...records.results import Result
from ...records.store import Oracle, Record
from ...registry.methods import Input as Source
from ...registry.methods import Suite
from ...report.rows import results_of, rule_in_words
from ...report.summary import cell_name
from ...runner import oracles
from ...runner.cell import CellRun, Standing
from ...runner.session import Session
from .format import Array, Case, Check, ClaimGate, Execution, Input, Opinion, Place, Sides
from .freshness import Found, Planner, changes, dependencies, find, gone, of_comparator

#: Stores values with the evidence, and gives their file.
Keep = Callable[[Values], str]

_SHOWN = 5
_AGAIN = "run it again"


def gates_of(result: Result) -> Iterator[tuple[ClaimGate, str]]:
    """Each gate under which a row is the subject of a claim, and its comparator."""
    if result.binding_verdict not in ("comparator", "not_applicable"):
        yield "binding", result.binding_baseline.partition(" ")[0] or "no baseline"
    if result.reference_id and not result.is_canonical_reference:
        yield "reference", result.reference_id


def _status(result: Result, gate: ClaimGate) -> Literal["passed", "failed", "skipped"]:
    """A row that gave nothing fails under both gates; otherwise each gate stands alone."""
    ok = getattr(result, f"{gate}_parity_ok")
    if ok is None:
        return "failed" if result.reason.startswith(("execution:", "missing output:")) else "skipped"
    return "passed" if ok else "failed"


def _gave(job: Job, arrays: Stored, path: str) -> bool:
    """Whether a CSV's path names the primary one of these observations."""
    primary = next((each.name for each in observations(job.method)), next(iter(arrays), ""))
    return arrays.get(primary, "") == Path(path).stem


def _same_ruling(then: Result, now: Result, gate: ClaimGate) -> bool:
    measure = "binding_parity_max_diff" if gate == "binding" else "reference_parity_rmse_rel"
    old, new = (math.inf if (size := getattr(each, measure)) is None else size for each in (then, now))
    same = all(
        getattr(then, name) == getattr(now, name) for name in ("ok", f"{gate}_verdict", f"{gate}_parity_ok")
    )
    return same and math.isclose(old, new, rel_tol=1e-3)  # a spreadsheet may have rounded it


def _same_review(then: Result, now: Result) -> bool:
    columns = ("review_name", "review_verdict", "review_resolution", "review_note")
    return all(getattr(then, name).split() == getattr(now, name).split() for name in columns)


def _origin(job: Job, source: Source) -> str:
    if isinstance(source, Path):
        return f"the fixture {source.name}"
    dataset = job.dataset
    data = "the user's table" if dataset.source else f"generated data ({dataset.name}, seed {dataset.seed})"
    return f"{source if isinstance(source, str) else source.__name__} of {data}"


def registered_cells(suite: Suite, job: Job) -> set[tuple[int, int]]:
    fixed = all(isinstance(source, Path) for source in job.method.inputs.values())
    return {(job.method.cell.n, job.method.cell.p), *(() if fixed else suite.snapshot_sizes)}


def _execution(name: str, source: str, versions: str, host: str) -> Execution:
    facts = json.loads(versions or "{}")
    return Execution(name, source, facts, facts.get("library_sha256", ""), host)


def _checks(
    cell: Cell, gate: ClaimGate, ruling: Ruling, sides: Sequence[Stored], keep: Keep
) -> Iterator[Check]:
    def kept(values: Values) -> Array:
        numbers = values["value"] if values.dtype.names else values.ravel()
        return Array(keep(values), list(values.shape), numbers[:_SHOWN].tolist())

    method, n = cell.job.method, cell.job.dataset.n
    declared = {each.name: each for each in observations(method) if gate == "reference"}
    for name, comparison in ruling.comparisons.items():
        each, measure = declared.get(name), "relative RMSE" if name.startswith(INVARIANT) else "max-abs"
        check = Check(
            observation=name,
            rule=rule_in_words(each.rule) if each else f"{measure} at most {comparison.tolerance:g}",
            verdict=comparison.verdict,
            measure=comparison.note,
            tolerance=comparison.tolerance,
            max_abs=comparison.max_diff,
            relative_rmse=comparison.rmse_rel,
        )
        if name in sides[0]:
            got, want = (cell.load(side[name]) for side in sides)
            check.raw = check.normalized = Sides(kept(got), kept(want))
        if each and each.normalize:
            check.normalization = [step.kind for step in each.normalize]
            got, want = normalized(each, got, n, oracle=False), normalized(each, want, n, oracle=True)
            check.normalized = Sides(kept(got), kept(want))
        if each and method.replicates and any(name + REPLICATES in side for side in sides):
            check.replicates = {}
            for role, side in zip(("backend", "comparator"), sides, strict=True):
                rows = cell.outputs(side).get(name + REPLICATES, np.empty((0, 0)))
                invalid = int((~np.isfinite(rows).all(axis=1)).sum())
                counts = {"requested": method.replicates.count, "produced": len(rows), "invalid": invalid}
                check.replicates[role] = counts
        yield check


class _Promotion:
    def __init__(self, session: Session, found: Found, result: Result, case: Case) -> None:
        self.session, self.found, self.result, self.case = session, found, result, case
        self.history, _ = found.run.workspace.store.history(found.run.cell_name(found.job))
        self.records: dict[Row, Record] = {}

    def _changed(self, row: Row, record: Record) -> list[str]:
        assert record.key
        return changes(record.key.inputs, self.found.keys[row].inputs)

    def _own_record(self) -> Record | None:
        """The one that the CSV's row was made from; its samples tell it from others with the same numbers."""
        row, result = self.found.row, self.result
        alike = [
            record
            for record in reversed(self.history.get(row.name, []))
            if (record.outcome == "ok") == result.ok
            and _gave(self.found.job, record.arrays, result.predictions_path)
        ]
        samples = json.loads(result.samples_ms or "[]")
        return min(alike, key=lambda r: (r.samples != samples, bool(self._changed(row, r))), default=None)

    def _comparator_record(self, row: Row, own: Record) -> Record | None:
        """The comparator's record on the same data. The oracle's may be of any thread count."""
        names = (
            [n for n in self.history if n.startswith(f"{row.backend.name} t")] if row.external else [row.name]
        )
        alike = [
            record
            for name in names
            for record in reversed(self.history.get(name, []))
            if record.key and own.key and record.key.data == own.key.data and record.outcome == "ok"
            if not row.external or _gave(self.found.job, record.arrays, self.result.reference_path)
        ]
        # One with the row's own changes behind it is of the same run.
        ours = set(self._changed(self.found.row, own)) & {"parameters"}
        return min(alike, key=lambda r: len(ours ^ set(self._changed(row, r))), default=None)

    def _gather(self, own: Record) -> None:
        found = self.found
        self.records[found.row] = own
        for row in found.job.rows:
            if row is found.row or (row.external and self.result.reference_source != "live"):
                continue
            record = self._comparator_record(row, own)
            # An oracle that was called untimed has no row; an older row of other code is then not its record.
            superseded = row.external and isinstance(oracles.stored(found.run.workspace, found.job), Oracle)
            if record and not (superseded and {"code", "parameters"} & set(self._changed(row, record))):
                self.records[row] = record

    def _judged(self) -> tuple[Cell, Judgement, Result]:
        found = self.found
        job = replace(found.job, rows=tuple(row for row in found.job.rows if row in self.records))
        cell, judgements = CellRun(
            found.run, self.session.benches[0], job, Standing(self.records, {})
        ).judged()
        results = results_of(cell, judgements, found.run.workspace.arrays.put)
        return cell, judgements[found.row], results[job.rows.index(found.row)]

    def _describe(self, cell: Cell, judgement: Judgement, own: Record, keep: Keep) -> None:
        case, found, place = self.case, self.found, self.case.place
        comparator, theirs = found.comparator(place), None
        if comparator and (record := self.records.get(comparator)):
            theirs = record.arrays
            case.provenance["comparator"] = _execution(
                comparator.backend.name, "live", record.versions, record.host
            )
        elif comparator and comparator.external and isinstance(cell.oracle, Oracle):
            theirs = cell.oracle.arrays
            case.provenance["comparator"] = _execution(
                comparator.backend.name, place.source, cell.oracle.versions, ""
            )
        if theirs:
            ruling = getattr(judgement, place.gate)
            case.checks = list(_checks(cell, place.gate, ruling, [own.arrays, theirs], keep))

    def _conclude(self, judgement: Judgement) -> None:
        case, gate = self.case, self.case.place.gate
        ruling: Ruling = getattr(judgement, gate)
        reviews = zip(judgement.failures, judgement.reviews, strict=True)
        review = next((review for failure, review in reviews if failure.gate in (gate, "execution")), None)
        if case.status == "passed":
            identical = all(check.max_abs in (0, None) for check in case.checks if check.raw)
            case.verdict = "matched" if identical else "matched_with_tolerance"
        elif case.status == "skipped" and ruling.why.startswith("not_comparable"):
            case.verdict, case.reason = "not_comparable", f"declared beforehand: {ruling.why}"
        elif case.status == "skipped":
            case.missing = f"a comparison ({case.reason})"
        elif review and not judgement.unreviewed:
            case.verdict = review.verdict
            case.review = Opinion(*(getattr(review, name) for name in Opinion.__struct_fields__))
        else:
            case.missing = "a review of each of the row's failures (paritybench explain, then review)"

    def promote(self, keep: Keep) -> None:
        case, found, result, place = self.case, self.found, self.result, self.case.place
        job, now = found.job, dependencies(found, place)
        size = job.dataset.n, job.dataset.p
        tracked = job.as_registered and job.label == job.method.cell.regime
        case.registered = tracked and size in registered_cells(found.run.plan.suite, job)
        case.dependencies = then = now | {"rule": result.rule_hash}
        if (own := self._own_record()) is None or own.key is None:
            unrun = case.status == "skipped" and not result.ok
            case.missing = f"an execution ({case.reason})" if unrun else f"its stored row; {_AGAIN}"
            then |= {} if unrun else {"stored row": "absent"}
            case.changed = changes(then, now)
            return
        self._gather(own)
        then |= own.key.inputs
        comparator = found.comparator(place)
        if comparator and (record := self.records.get(comparator)) and record.key:
            then |= of_comparator(record.key)
        if then["data"] == now["data"]:
            hashes = found.run.workspace.data.contents(job)
            case.inputs = [Input(n, _origin(job, s), hashes[n][1]) for n, s in job.method.inputs.items()]
        try:
            cell, judgement, again = self._judged()
            self._describe(cell, judgement, own, keep)
        except Damaged as error:
            then["stored arrays"], case.missing = "damaged", f"its arrays ({error}); {_AGAIN}"
            case.changed = changes(then, now)
            return
        case.changed = changes(then, now)
        lost = (
            place.gate == "reference" and Path(again.reference_path).stem != Path(result.reference_path).stem
        )
        if lost and result.ok and result.reference_verdict != "error":
            then["comparator code or output"] = Path(result.reference_path).stem
        elif not _same_ruling(result, again, place.gate) and not case.changed:
            then["ruling"] = "the CSV's is not what the stored arrays give"
        elif place.failed and not _same_review(result, again) and "rule" not in case.changed:
            then["review"] = "another"
        case.changed = changes(then, now)
        unsettled = {"rule", "review", "ruling", "comparator code or output"} & set(case.changed)
        if unsettled or not _same_ruling(result, again, place.gate):
            case.checks, case.missing = [], f"a ruling under today's {', '.join(case.changed)}; {_AGAIN}"
        else:
            self._conclude(judgement)


def case_of(session: Session, planner: Planner, result: Result, gate: ClaimGate, keep: Keep) -> Case:
    status = _status(result, gate)
    row = f"{result.backend} t{result.threads} {result.libp4a_build}".rstrip()
    source = result.reference_source if gate == "reference" else "live"
    place = Place(
        result.command, cell_name(result), row, result.binding_baseline, gate, source, status == "failed"
    )
    note = getattr(result, f"{gate}_parity_note")
    parameters: dict[str, Any] = json.loads(result.params_json or "{}")
    case = Case(
        place=place,
        executed=result.ok or status == "failed",
        status=status,
        reason=(note if result.ok else "") or result.reason,
        parameters=parameters,
        provenance={"backend": _execution(result.backend, "live", result.versions_json, result.host)},
    )
    try:
        _Promotion(session, find(session, planner, place), result, case).promote(keep)
    except UsageError as error:
        case.missing, case.changed = f"its place in the suite: {error}", [gone(error)]
    return case
