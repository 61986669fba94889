"""`paritybench parity`: run the tree suite in one lane, and write its records."""

import argparse
import json
import shlex
import sys
from dataclasses import asdict
from pathlib import Path

from paritybench import Suite
from paritybench.cli.options import add_execution, add_suite, settings_of
from paritybench.cli.run import conclude
from paritybench.environments.builds import NO_BUILD
from paritybench.errors import UsageError, unknown
from paritybench.files import check_writable
from paritybench.plan.model import Plan
from paritybench.plan.selection import Selection, make_plan
from paritybench.records.results import check_target, export
from paritybench.registry.loader import load_suite
from paritybench.runner import oracles
from paritybench.runner.cell import Finished
from paritybench.runner.session import Session

from .records import ALL, CHECKED, LIVE, Comparison, Tally, comparisons, tallies, write_tsv

REGISTRY = Path(__file__).with_name("registry.py")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--reference-source",
        choices=[CHECKED, LIVE],
        default=CHECKED,
        help="ape's tracked outputs, which need no R (default), or ape itself",
    )
    add("--ape-shard", nargs="+", action="extend", default=[], metavar="SHARD", help="these operations")
    add("--ape-case", nargs="+", action="extend", default=[], metavar="CASE", help="these cases")
    for flag, name in (
        ("--summary-out", "summary.tsv"),
        ("--observations-out", "observations.tsv"),
        ("--out-csv", "results.csv"),
    ):
        add(flag, type=Path, metavar="FILE", help=f"default: RESULTS/trees/SOURCE/{name}")
    add("--json", action="store_true", help="print the summary and the records as JSON, and nothing else")
    add("--strict", action="store_true", help="fail on reviewed rows too")
    add_suite(parser)
    add_execution(parser)
    parser.set_defaults(n_runs=1, registry=REGISTRY)


def _plan(suite: Suite, args: argparse.Namespace) -> Plan:
    shards = {method.name: method.family for method in suite.methods}
    for what, names, known in (("shard", args.ape_shard, shards.values()), ("case", args.ape_case, shards)):
        for name in names:
            if name not in known:
                raise unknown(what, name, known)
    chosen = [case for case, shard in shards.items() if shard in args.ape_shard or case in args.ape_case]
    selection = Selection(
        chosen or list(shards),
        library_only=args.reference_source == CHECKED,
        flags=["--registry", str(args.registry)],
    )
    return make_plan(suite, selection, [NO_BUILD])


def _require_snapshots(session: Session, plan: Plan, registry: Path) -> None:
    """The engine would also take what a live run cached, which nobody has checked."""
    found = {job.method.name: oracles.from_snapshot(session.workspace, job) for job in plan.jobs}
    if lacking := [(case, why) for case, why in found.items() if isinstance(why, str)]:
        more = f" ({len(lacking) - 1} more cannot serve either)" if len(lacking) > 1 else ""
        raise UsageError(
            f"ape's snapshot of {lacking[0][0]} is {lacking[0][1]}{more}; "
            f"run: paritybench oracles refresh --registry {shlex.quote(str(registry))}"
        )


def execute(args: argparse.Namespace) -> int:
    plan, lane = _plan(load_suite(args.registry), args), args.reference_source
    folder = args.results_dir / "trees" / lane
    files = {
        "summary": args.summary_out or folder / "summary.tsv",
        "observations": args.observations_out or folder / "observations.tsv",
        "results": args.out_csv or folder / "results.csv",
    }
    if len({path.resolve() for path in files.values()}) < len(files):
        raise UsageError("--summary-out, --observations-out and --out-csv must be three different files")
    for path in files.values():
        check_writable(path)
    check_target(files["results"])
    check_writable(folder / "artifacts", folder=True)

    found: dict[str, list[Comparison]] = {}

    def record(finished: Finished) -> None:
        made = comparisons(finished, lane, folder / "artifacts", files["results"])
        found[finished.cell.job.method.name] = list(made)

    with Session(plan.suite, settings_of(args)) as session:
        if lane == CHECKED:
            _require_snapshots(session, plan, args.registry)
        outcome = session.run(plan, record)
    records = [each for job in plan.jobs for each in found.get(job.method.name, ())]
    counts = list(tallies(plan, lane, records))
    export(files["results"], outcome.results, session.workspace.arrays.folder)
    write_tsv(files["observations"], Comparison, records)
    write_tsv(files["summary"], Tally, counts)

    status = outcome.exit_status(strict=args.strict)
    if args.json:
        report = {
            **asdict(counts[0]),
            "exit_status": status,
            "problems": outcome.problems,
            "notes": outcome.notes,
            "files": {name: str(path) for name, path in files.items()},
            "summary": list(map(asdict, counts)),
            "observations": list(map(asdict, records)),
        }
        print(json.dumps(report, indent=1))
        for problem in outcome.problems:
            print(f"paritybench: {problem}", file=sys.stderr)
    else:
        conclude(outcome)
        print(*(each.in_words() for each in counts if each.shard == ALL), sep="\n")
        print(*(f"{name.capitalize()}: {path}" for name, path in files.items()), sep="\n")
    return status
