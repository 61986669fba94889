"""Plan, execute, gate and write the CSV. Running the same command again resumes."""

import argparse
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from ..dataset.cache import BYTES_PER_VALUE
from ..environments import is_ready
from ..errors import UsageError
from ..files import check_writable
from ..plan.model import Plan
from ..records.results import check_target, export
from ..report.junit import write_junit
from ..report.summary import summary
from ..runner.progress import clock, estimate
from ..runner.session import Outcome, Session
from .options import SUITE_FLAGS, add_execution, add_selection, latest_csv, plan_of, settings_of, suite_of

#: After Ctrl-C, a CSV of more bytes than this is not worth the wait for its dashboard.
_QUICK_TO_RENDER = 10_000_000


def configure(parser: argparse.ArgumentParser) -> None:
    add_selection(parser)
    add_execution(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on the workers of this Dask scheduler")
    add = parser.add_argument_group("output").add_argument
    add(
        "--out-csv",
        type=Path,
        metavar="FILE",
        help="keeps that file's other rows (default: RESULTS/latest.csv, or latest-SUITE.csv)",
    )
    add(
        "--dashboard",
        action="store_true",
        help="render the CSV beside it (default without --algorithms and --out-csv)",
    )
    add("--junit", type=Path, metavar="FILE", help="also write JUnit XML")
    add("--strict", action="store_true", help="fail on reviewed rows too")
    add("--dry-run", action="store_true", help="only show the plan, its cost, and why each row would run")


def _session(args: argparse.Namespace, plan: Plan) -> Session:
    if args.scheduler is None:
        return Session(plan.suite, settings_of(args))
    if not find_spec("distributed"):
        raise UsageError("--scheduler needs Dask: pip install 'paritybench[dask]'")
    from ..runner.cluster.messages import Recipe
    from ..runner.cluster.session import ClusterSession

    paths = {name: (path := getattr(args, name)) and path.resolve() for name in SUITE_FLAGS}
    return ClusterSession(plan.suite, settings_of(args), args.scheduler, Recipe(suite_of, paths))


def _forecast(session: Session, plan: Plan) -> Iterator[str]:
    session.check(plan)
    run = session.context(plan)
    work = {job: session.standing(run, job) for job in plan.jobs}
    for job, found in work.items():
        reasons: dict[str, list[str]] = {}
        for row, (why, _) in found.pending.items():
            reasons.setdefault(why, []).append(row.name)
        yield from (f"{job.name}: {why}: {', '.join(rows)}" for why, rows in reasons.items())
    busy = {job: found for job, found in work.items() if found.pending}
    for name in sorted(
        {r.backend.name for found in busy.values() for r in found.pending if not is_ready(r.backend.runtime)}
    ):
        yield f"{name}: its environment would be installed first"
    settings = session.settings
    seconds = sum(estimate(job, found, settings.n_runs) for job, found in busy.items()) / settings.workers
    data = min(settings.data_limit, sum(d.n * d.p * BYTES_PER_VALUE for d in {job.dataset for job in busy}))
    arrays = sum(job.dataset.n * 8 * 3 * len(found.pending) for job, found in busy.items())
    selected, pending = sum(len(job.rows) for job in work), sum(len(found.pending) for found in busy.values())
    yield from plan.notes
    yield (
        f"Plan: {len(work)} cells, {selected} rows, {pending} to run. "
        f"Estimated time {clock(seconds)}, disk {(data + arrays) / 2**20:.1f} MB."
    )


def conclude(outcome: Outcome) -> None:
    """Print each non-pass, the denominators and any set-up failure."""
    print(*summary(outcome.plan, outcome.results, outcome.executed), *outcome.notes, sep="\n", flush=True)
    for problem in outcome.problems:
        print(f"paritybench: {problem}", file=sys.stderr)
    if outcome.interrupted:
        print("Interrupted. Every finished row is stored; the same command resumes.", file=sys.stderr)


def _check_dashboard(page: Path, html: Path) -> None:
    from ..report.dashboard.output import check_replaceable  # only a run with a dashboard pays for pandas

    check_replaceable(page)
    check_replaceable(html / "index.html")


def _render_dashboard(csv: Path, page: Path, html: Path) -> None:
    from ..report.dashboard import render

    render([csv], page, html=html)
    print(f"Dashboard: {page} and {html / 'index.html'}", flush=True)


def execute(args: argparse.Namespace) -> int:
    plan = plan_of(args)
    out = args.out_csv or latest_csv(args, plan.suite)
    check_target(out)
    stem = out.name.removesuffix(".csv")
    page, html = out.with_name(f"{stem}.md"), out.with_name(f"{stem}_html")
    if dashboard := args.dashboard or not (args.algorithms or args.out_csv):
        _check_dashboard(page, html)
    if args.junit:
        check_writable(args.junit)
    with _session(args, plan) as session:
        if args.dry_run:
            print(*_forecast(session, plan), sep="\n")
            return 0
        outcome = session.run(plan)
    export(out, outcome.results, session.workspace.arrays.folder)
    if args.junit:
        problems = outcome.problems + ["interrupted"] * outcome.interrupted
        write_junit(args.junit, plan.suite.name, outcome.results, problems, strict=args.strict)
    conclude(outcome)
    print(f"Results: {out}", flush=True)
    if dashboard and outcome.results and not (outcome.interrupted and out.stat().st_size > _QUICK_TO_RENDER):
        _render_dashboard(out, page, html)
    return outcome.exit_status(strict=args.strict)
