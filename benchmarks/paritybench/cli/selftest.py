"""Plant faults in each method's row and report which the gates catch. Exits 1 if a strict rule misses one.

A fault counts if it changes the output by more than Gate 1 allows, so Gate 1 catches each in one binding.
The question is whether Gate 2 catches it where every binding shares it.
"""

import argparse
from collections import Counter
from dataclasses import replace

from ..analysis.selftest import Report, selftest
from ..errors import UsageError
from ..runner.cell import Finished
from ..runner.session import Session
from .options import add_execution, add_selection, plan_of, settings_of, suite_of


def configure(parser: argparse.ArgumentParser) -> None:
    add_selection(parser)
    add_execution(parser)
    parser.set_defaults(n_runs=1)


def _line(report: Report) -> str:
    if report.problem:
        return f"FAILED {report.name}: {report.problem}"
    parts = [f"caught {len(report.trials) - len(report.missed)} of {len(report.trials)}"]
    if report.on_oracle:
        parts.append("planted on the oracle's output, as the row is red")
    if report.missed:
        parts.append("missed " + ", ".join(f"{trial.fault} ({trial.subject})" for trial in report.missed))
    if report.inert:
        parts.append(f"changes the oracle's output but not the library's: {', '.join(report.inert)}")
    rule = "strict" if report.strict else "qualitative"
    return f"{'FAILED ' * report.failed}{report.name} ({rule}): {'; '.join(parts)}"


def execute(args: argparse.Namespace) -> int:
    suite = suite_of(args)
    # One binding speaks for all, but an independent implementation may lack a method that the next one has.
    independent = [backend for backend in suite.backends if backend.role == "external"]
    args.only = args.only or [backend.name for backend in (*suite.backends[:1], *independent)]
    plan = plan_of(args, suite)
    oracles = {job: job.method.oracle for job in plan.jobs}
    plan = replace(
        plan, jobs=tuple(job for job, oracle in oracles.items() if oracle and not oracle.not_comparable)
    )
    if not plan.jobs:
        raise UsageError("no selected method has an oracle, so there is no Gate 2 to test")
    cells: list[Finished] = []
    reports = []
    with Session(suite, settings_of(args)) as session:
        outcome = session.run(plan, cells.append)
        outcome.raise_if_incomplete()
        for finished in cells:
            reports.append(selftest(session.benches[0], finished, live=not plan.snapshots_only))
            print(_line(reports[-1]), flush=True)
    for rule, strict in (("Strict", True), ("Qualitative", False)):
        if chosen := [report for report in reports if report.strict == strict]:
            total = Counter(trial.fault for report in chosen for trial in report.trials)
            missed = Counter(trial.fault for report in chosen for trial in report.missed)
            kinds = ", ".join(f"{fault} {count - missed[fault]}/{count}" for fault, count in total.items())
            print(
                f"{rule} rules ({len(chosen)}): caught {(total - missed).total()} of {total.total()}: {kinds}"
            )
    return int(any(report.failed for report in reports))
