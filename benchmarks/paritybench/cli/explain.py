"""Say what kind of difference a failed row has, shrink its cell, and write a script for a bug report.

It stores no row, and changes no verdict or review. Here --budget is the time for shrinking each failure
(default 30 s).
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from ..analysis.explain.failures import explain, groups_of, in_python, in_words, judged, shrink
from ..analysis.explain.probing import Prober
from ..analysis.explain.reproduction import Reproduction
from ..errors import UsageError
from ..files import check_writable
from ..plan.model import Job, Plan
from ..registry.methods import Suite
from ..report.summary import one_line
from ..runner.session import Session
from .options import add_execution, add_selection, plan_of, settings_of, suite_of

_SHRINK_SECONDS = 30.0


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("method")
    add("backend", nargs="?", help="the row to explain (default: each distinct failure, once)")
    add("--out", type=Path, metavar="DIR", help="gets a new folder a failure (default: RESULTS/explain)")
    add_selection(parser)
    add_execution(parser)


def _companions(suite: Suite, backend: str) -> list[str]:
    """What a row of the library is explained with: Gate 1's baseline, and the rows that a script can run."""
    if backend not in (each.name for each in suite.backends):
        return []
    first = next((each for each in suite.backends if each.role == "core"), suite.backends[0])
    return [each.name for each in suite.backends if each is first or in_python(each)]


def _plan(args: argparse.Namespace) -> Plan:
    if args.algorithms not in (None, [args.method]):
        raise UsageError("explain takes one method, as its first argument; leave out --algorithms")
    args.algorithms, suite = [args.method], suite_of(args)
    if args.backend:
        args.only = [args.backend, *(args.only or _companions(suite, args.backend))]
    plan = plan_of(args, suite)
    if len({job.method for job in plan.jobs}) != 1:
        raise UsageError(f"explain takes one method, and {args.method!r} names several")
    return plan


def _explain_cell(args: argparse.Namespace, session: Session, plan: Plan, prober: Prober, job: Job) -> bool:
    """False if nothing could be said of the cell."""
    cell, judgements, problems = judged(session.context(plan), prober, job)
    rows = [row for row in job.rows if args.backend in (None, row.backend.name)]
    for group in groups_of(cell, judgements, rows):
        explanation = explain(plan.suite, prober, group)
        lines = [one_line(line, 2000) for line in in_words(explanation, cell.reviews)]
        print(*lines, sep="\n  ", flush=True)
        if explanation.repeats:
            smallest, words = shrink(plan.suite, prober, cell, explanation, args.budget or _SHRINK_SECONDS)
            lines.append(one_line(words, 2000))
            print(f"  {lines[-1]}", flush=True)
            script = Reproduction(plan.suite, prober, smallest, args.out)
            print(
                f"  Script: {script.folder / 'reproduce.py'}", *script.write(lines), sep="\n    ", flush=True
            )
    others: dict[str, list[str]] = {}
    for row in rows:
        judgement = judgements[row]
        loose = " (under a qualitative rule)" * bool(judgement.reference.ok and not job.method.strict)
        if judgement.status != "failed":
            words = (
                f"no difference{loose}" if judgement.status == "passed" else f"not judged: {judgement.reason}"
            )
            others.setdefault(one_line(words), []).append(row.backend.name)
    for words, names in others.items():
        print(f"{job.name}: {', '.join(dict.fromkeys(names))}: {words}")
    if problems:
        raise UsageError(problems[0])
    return any(judgements[row].status != "skipped" for row in rows)


def execute(args: argparse.Namespace) -> int:
    plan = _plan(args)
    args.out = args.out or args.results_dir / "explain"
    check_writable(args.out, folder=True)
    with (
        Session(plan.suite, replace(settings_of(args), budget=None)) as session,
        tempfile.TemporaryDirectory(dir=session.workspace.cache) as scratch,
    ):
        session.check(plan)
        session.install({row.backend.runtime for job in plan.jobs for row in job.rows if row.adapter})
        prober = Prober(session.benches[0], Path(scratch))
        said = [_explain_cell(args, session, plan, prober, job) for job in plan.jobs]
    if not any(said):
        raise UsageError("no selected row was compared with anything, so there is nothing to explain")
    return 0
