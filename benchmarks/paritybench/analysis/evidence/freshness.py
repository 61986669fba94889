"""What a case rests on today. Nothing is run or installed to find out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from ...errors import UsageError
from ...files import digest
from ...plan.keys import Key, reference_code
from ...plan.model import Job, Plan, Row
from ...report.rows import rule_hash
from ...runner import oracles
from ...runner.cell import Run
from ...runner.session import Session
from ..explain.probing import row_of
from .format import Place

#: From the command that a row records to its plan. Raises `UsageError` if that no longer exists.
Planner = Callable[[str], Plan]


@dataclass(frozen=True)
class Found:
    """A case in today's registry. Its job holds only its own rows."""

    run: Run
    job: Job
    row: Row
    baseline: Row | None
    oracle: Row | None
    keys: Mapping[Row, Key]

    def comparator(self, place: Place) -> Row | None:
        return self.baseline if place.gate == "binding" else self.oracle


def find(session: Session, planner: Planner, place: Place) -> Found:
    # No reference may start, so a comparator is stored or it is missing.
    plan = replace(planner(place.command), snapshots_only=True)
    job = next((job for job in plan.jobs if job.name == place.cell), None)
    if job is None:
        raise UsageError(f"its command no longer gives the data of {place.cell}")
    rows = {row.name: row for row in job.rows}
    if absent := {place.row, place.baseline or place.row} - rows.keys():
        raise UsageError(f"its command no longer gives the row {absent.pop()}")
    row, baseline = rows[place.row], rows.get(place.baseline)
    oracle = row_of(job.method.oracle) if job.method.oracle else None
    job = replace(job, rows=tuple(dict.fromkeys(filter(None, [baseline, row, oracle]))))
    run = session.context(plan)
    return Found(run, job, row, baseline, oracle, run.keys.of(job, run.workspace.data.content(job)))


def of_comparator(key: Key) -> dict[str, str]:
    return {f"comparator {name}": value for name, value in key.inputs.items() if name != "data"}


def _reviews(found: Found, place: Place) -> str:
    method = found.job.method
    relevant = [
        review
        for review in found.run.reviews(method.name)
        if found.row.backend.name in review.backends and {place.gate, "execution"} & set(review.gates)
    ]
    variants = [method.variants[review.variant] for review in relevant if review.variant in method.variants]
    return digest([relevant, [reference_code(variant) for variant in variants]])


def dependencies(found: Found, place: Place) -> dict[str, str]:
    job, comparator = found.job, found.comparator(place)
    now = found.keys[found.row].inputs | {"rule": rule_hash(job.method, job.dataset.n)}
    if place.failed:
        now["review"] = _reviews(found, place)
    if comparator and comparator.reference and place.source == "snapshot":
        # A snapshot is frozen, with the versions that made it, so what is installed here is of no account.
        now["comparator code"] = reference_code(comparator.reference)
        now["snapshot"] = digest(oracles.from_snapshot(found.run.workspace, job))
    elif comparator:
        now |= of_comparator(found.keys[comparator])
    return now


def changes(then: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    return [name for name, value in then.items() if now.get(name) != value]


def gone(error: UsageError) -> str:
    return f"set-up ({error})"
