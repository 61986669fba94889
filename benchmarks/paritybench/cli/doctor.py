"""Say what works on this machine and how to mend the rest, by starting each backend. Installs nothing."""

import argparse

from ..analysis.conformance import examine
from ..environments import is_ready, offered_prefix_problem
from ..files import home
from ..plan.keys import host
from ..plan.model import Job, Row
from ..runner import oracles
from ..runner.session import Session
from ..runner.settings import Settings
from .options import add_selection, plan_of
from .own_data import is_private


def configure(parser: argparse.ArgumentParser) -> None:
    add_selection(parser)


def execute(args: argparse.Namespace) -> int:
    plan, broken = plan_of(args), False
    cases: dict[str, list[tuple[Job, Row]]] = {}
    for job in plan.jobs:
        for row in job.rows:
            if row.adapter:
                cases.setdefault(row.name, []).append((job, row))
    print(f"Host: {host()}\nEnvironments: {home()}", *plan.notes, sep="\n")
    with Session(
        plan.suite, Settings(args.results_dir, n_runs=2, timeout=60, private=is_private(args))
    ) as session:
        for name, pairs in cases.items():
            runtime = pairs[0][1].backend.runtime
            if problem := offered_prefix_problem(runtime.environment):
                state, detail = "BROKEN", problem
            elif not is_ready(runtime):
                state, detail = "absent", "it installs on first use, or now with `paritybench setup`"
            else:
                works, detail = examine(session.benches[0], pairs)
                state = "ok" if works else "BROKEN"
            if state == "BROKEN" and not any(job.essential(row) for job, row in pairs):
                state = "optional"
            broken |= state == "BROKEN"
            print(f"{state:<8} {name}: {detail}", flush=True)
        judged = [job for job in plan.jobs if job.method.oracle]
        lacking = sum(isinstance(oracles.from_snapshot(session.workspace, job), str) for job in judged)
    remedy = "; `paritybench oracles refresh` writes the others" if lacking else ""
    print(f"Snapshots: {len(judged) - lacking} of {len(judged)} are current{remedy}.")
    return 2 if broken else 0
