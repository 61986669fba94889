"""Gather rows into claims: this backend corresponds to this comparator for this method, on these cells."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, get_args

from ...errors import UsageError
from ...plan.model import Job, Plan
from ...records.arrays import Damaged
from ...records.results import Result
from ...records.store import Record
from ...report.rows import proposal, results_of
from ...runner.cell import CellRun, Standing
from ...runner.session import Session
from .cases import Keep, case_of, gates_of, registered_cells
from .format import Bundle, Case, ClaimGate, Freshness, Verdict
from .freshness import Found, Planner, changes, dependencies, find, gone

#: From the least settled to the most.
_RESOLUTIONS = ("open", "blocked", "reported", "accepted")
_STATUSES = ("passed", "failed", "skipped")


def stored_results(session: Session, plan: Plan, job: Job) -> list[Result]:
    """A cell's rows as a run would give them from the store alone, however they were timed."""
    run = session.context(replace(plan, snapshots_only=True))
    history, _ = run.workspace.store.history(run.cell_name(job))
    keys = run.keys.of(job, run.workspace.data.content(job)) if history else {}
    records = {row: Record("not_run", "never run") for row in job.rows}
    for row in job.rows:
        found = history.get(row.name, [])
        # Rows under other parameters share a name, and are another case, not an older one.
        found = [each for each in found if each.key and each.key.parameters == keys[row].parameters]
        current = [each for each in found if each.key and each.key.inputs == keys[row].inputs]
        for record in (current or found)[-1:]:
            with suppress(Damaged):
                run.workspace.arrays.outputs(record.arrays)
                records[row] = record
    cell, judgements = CellRun(run, session.benches[0], job, Standing(records, {})).judged()
    return results_of(cell, judgements, run.workspace.arrays.put)


def counts(executed: Iterable[bool], statuses: Sequence[str]) -> dict[str, int]:
    found = Counter(statuses)
    return {"selected": len(statuses), "executed": sum(executed), **{name: found[name] for name in _STATUSES}}


def _proposal(found: Found, gate: ClaimGate, cases: Sequence[Case]) -> dict[str, Any]:
    method, backend = found.job.method, found.row.backend
    whose = {"core": "the library's native core", "binding": "a binding of the library"}
    owner = whose.get(backend.role, "an external library") + (f" ({backend.note})" if backend.note else "")
    if gate == "binding":
        other, convention = "the same library, through Gate 1's baseline", "Both get the same parameters."
    else:
        sources = " or ".join(sorted({case.place.source for case in cases} - {""})) or "not run"
        other = f"a {method.oracle.kind if method.oracle else 'former'} reference ({sources})"
        references = dict.fromkeys(filter(None, [method.oracle, found.row.reference]))
        convention = " ".join(reference.convention for reference in references)
    declared: dict[str, Any] = proposal(method)
    return {
        "population": method.population,
        "estimand": method.summary,
        "parameterization": convention,
        "observation_key": {each["name"]: each["key"] for each in declared["observations"]},
        "execution_owner": {"backend": owner, "comparator": other},
        "declared": declared,
    }


def _bundle(
    session: Session,
    planner: Planner,
    suite: str,
    gate: ClaimGate,
    other: str,
    results: list[Result],
    keep: Keep,
) -> Bundle:
    first, cases = results[0], [case_of(session, planner, result, gate, keep) for result in results]
    declared, registered = {}, 0
    for case in cases:
        with suppress(UsageError):  # the case itself says what is gone
            found = find(session, planner, case.place)
            declared = _proposal(found, gate, cases)
            registered = len(registered_cells(found.run.plan.suite, found.job))
            break
    verdicts = [case.verdict for case in cases if case.verdict]
    changed = list(dict.fromkeys(name for case in cases for name in case.changed))
    resolutions = [case.review.resolution for case in cases if case.review]
    resolutions += ["open" for case in cases if case.status == "failed" and not case.review]
    loose = gate == "reference" and any(result.evidence_strength != "strict" for result in results)
    cells = ", ".join(dict.fromkeys(case.place.cell.removeprefix(f"{first.algorithm} ") for case in cases))
    return Bundle(
        claim=f"{first.backend} corresponds to {other} for {first.algorithm}, on {cells}",
        suite=suite,
        method=first.algorithm,
        backend=first.backend,
        comparator=other,
        gate=gate,
        # The worst case decides, and a claim is never narrowed to the cases that happen to have a verdict.
        verdict=max(verdicts, key=get_args(Verdict).index) if len(verdicts) == len(cases) else None,
        missing=list(dict.fromkeys(f"{case.place.cell}: {case.missing}" for case in cases if case.missing)),
        resolution=min(resolutions, key=_RESOLUTIONS.index, default=None),
        strength="qualitative" if loose else "strict",
        freshness=Freshness("stale" if changed else "current", changed),
        proposal=declared,
        denominators={
            "registered": registered,
            "registered_and_selected": len({case.place.cell for case in cases if case.registered}),
            **counts((case.executed for case in cases), [case.status for case in cases]),
        },
        cases=cases,
    )


def bundles(
    session: Session, planner: Planner, suite: str, results: Sequence[Result], keep: Keep
) -> Iterator[Bundle]:
    claims: dict[tuple[str, str, ClaimGate, str], list[Result]] = {}
    for result in results:
        for gate, other in gates_of(result):
            claims.setdefault((result.algorithm, result.backend, gate, other), []).append(result)
    for (_, _, gate, other), rows in sorted(claims.items()):
        rows.sort(key=lambda row: (row.n, row.p, row.dataset, row.threads, row.libp4a_build))
        yield _bundle(session, planner, suite, gate, other, rows, keep)


def changed_since(session: Session, planner: Planner, bundle: Bundle) -> list[str]:
    """What a bundle rested on that is no longer so, with what had already changed when it was written."""
    changed = list(bundle.freshness.changed)
    for case in bundle.cases:
        try:
            changed += changes(
                case.dependencies, dependencies(find(session, planner, case.place), case.place)
            )
        except UsageError as error:
            changed.append(gone(error))
    return list(dict.fromkeys(changed))
