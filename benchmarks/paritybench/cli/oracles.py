"""Check the tracked oracle snapshots, or run the references and write them."""

import argparse
from collections.abc import Iterator
from contextlib import suppress

from ..gates.compare import compare
from ..plan.model import Job, Plan
from ..records.arrays import Damaged
from ..records.snapshots import Binding, Snapshot, read_snapshot, snapshot_path, write_snapshot
from ..records.store import Oracle
from ..registry.rules import RelativeRMSE
from ..runner import oracles
from ..runner.session import Session
from .options import add_execution, add_selection, settings_of, tracked_plan_of

#: Below this, a difference is another machine's rounding, and not worth rewriting a tracked file for.
_ROUNDING = RelativeRMSE(1e-12)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["status", "refresh"])
    add_selection(parser)
    add_execution(parser)


def _wanted(plan: Plan) -> Iterator[tuple[Job, str, str]]:
    """Each cell's oracle and variants, with a name for each."""
    for job in plan.jobs:
        for variant in ["", *job.method.variants] if job.method.oracle else job.method.variants:
            yield job, variant, job.name + (f" (variant {variant})" if variant else "")


def _movement(old: Snapshot, new: Snapshot) -> str:
    moves = [
        f"{name} {'added' if name in new.outputs else 'dropped'}"
        for name in old.outputs.keys() ^ new.outputs.keys()
    ]
    for name in sorted(old.outputs.keys() & new.outputs.keys()):
        comparison = compare(new.outputs[name], old.outputs[name], _ROUNDING, primary=False)
        moves += [f"{name} {comparison.note}"] * (comparison.verdict != "exact")
    if moves:
        return f"moved: {'; '.join(moves)}"
    same = (old.binding, old.reference, old.versions) == (new.binding, new.reference, new.versions)
    return "" if same else "same values, for new code, parameters or versions"


def _refresh(session: Session, job: Job, variant: str) -> tuple[str, bool]:
    """What happened, and whether it is a failure."""
    workspace, reference = session.workspace, oracles.reference_of(job, variant)
    assert reference
    record = oracles.call(session.benches[0], job, variant)
    if record.outcome != "ok":
        return f"{record.outcome}: {record.reason}", record.outcome != "not_available"
    binding = Binding.of(job, reference, workspace.data.content(job))
    new = Snapshot(binding, reference.backend.name, record.versions, workspace.arrays.outputs(record.arrays))
    path, change = snapshot_path(workspace.tracked[0], job, variant), "new"
    with suppress(Damaged):
        change = _movement(read_snapshot(path), new)
    if change:
        write_snapshot(path, new)
    return change, False


def execute(args: argparse.Namespace) -> int:
    plan = tracked_plan_of(args)
    wanted, changed, failed = list(_wanted(plan)), 0, 0
    with Session(plan.suite, settings_of(args)) as session:
        if args.action == "refresh":
            references = (oracles.reference_of(job, variant) for job, variant, _ in wanted)
            session.install({reference.backend.runtime for reference in references if reference})
        for job, variant, name in wanted:
            if args.action == "refresh":
                message, bad = _refresh(session, job, variant)
            else:
                found = oracles.from_snapshot(session.workspace, job, variant)
                message, bad = ("", False) if isinstance(found, Oracle) else (found, True)
            changed, failed = changed + bool(message and not bad), failed + bad
            if message:
                print(f"{name}: {message}", flush=True)
    same = len(wanted) - changed - failed
    if args.action == "refresh":
        print(f"{len(wanted)} snapshots: {same} unchanged, {changed} changed, {failed} failed.")
    else:
        remedy = " Run `paritybench oracles refresh` with the same flags." if failed else ""
        print(f"{len(wanted)} snapshots: {same} current, {failed} missing or stale.{remedy}")
    return 2 if failed else 0
