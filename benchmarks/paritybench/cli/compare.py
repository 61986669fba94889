"""Changed verdicts, numbers and speed between two builds or two result CSVs, as markdown.

Exits 1 on a regression, and 2 if nothing was compared or the comparison is incomplete.
"""

import argparse
import math
import sys
from dataclasses import replace
from pathlib import Path

from ..analysis.compare.changes import Comparison, add_paired_speed, add_unpaired_speed, compare_sides
from ..analysis.compare.report import markdown
from ..analysis.compare.sides import own_rows, read_sides, run_side
from ..analysis.compare.speed import THRESHOLD
from ..environments.builds import WHEEL
from ..errors import UsageError
from ..files import check_writable, write_text
from ..plan.model import Plan
from ..registry.methods import Suite
from ..runner.session import Session
from .options import add_execution, add_selection, plan_of, selection_of, settings_of, suite_of

BUILD_HELP = "wheel, pypi:VERSION, NAME=PATH, a library file or its folder, or a preset"

#: Even, so that each side goes first equally often.
_PAIRS = 6


def _percent(text: str) -> float:
    value = float(text.removesuffix("%"))
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive percentage")
    return value / 100


def add_common(parser: argparse.ArgumentParser) -> None:
    """The flags that bisect shares."""
    parser.add_argument("--out", type=Path, metavar="FILE", help="also write the markdown here")
    parser.add_argument(
        "--threshold",
        type=_percent,
        default=THRESHOLD,
        metavar="PERCENT",
        help=f"the smallest change of speed to report (default {THRESHOLD * 100:g})",
    )
    add_selection(parser)
    add_execution(parser)
    parser.set_defaults(n_runs=_PAIRS)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help=f"a result CSV, or a build: {BUILD_HELP}")
    parser.add_argument("new", metavar="NEW", help="the same kind of thing")
    parser.add_argument("--no-speed", action="store_true", help="compare verdicts and numbers only")
    add_common(parser)


def check_common(args: argparse.Namespace, inputs: list[str]) -> None:
    if args.libn4m_build:
        raise UsageError("name the builds as arguments, without --libn4m-build")
    if args.out:
        check_writable(args.out)
        if args.out.resolve() in {Path(name.rpartition("=")[2]).resolve() for name in inputs}:
            raise UsageError(f"--out {args.out} would overwrite what is being compared")


def plan_for(args: argparse.Namespace, suite: Suite, name: str) -> Plan:
    """The library's own rows on one build."""
    if not suite.library:
        raise UsageError("this suite declares no Library, so it has no builds; compare two of its CSVs")
    named = name in (WHEEL, *suite.library.presets) or name.startswith("pypi:")
    if not named and (Path(name).exists() or ("=" not in name and ("/" in name or ".so" in name))):
        name = f"file={name}"
    plan = plan_of(args, suite, [name])
    if len(plan.builds) > 1:
        raise UsageError(f"{name} is {len(plan.builds)} builds; name one")
    return own_rows(plan)


def publish(text: str, out: Path | None, problems: list[str]) -> None:
    if out:
        write_text(out, text)
    print(text, end="", flush=True)
    for problem in problems:
        print(f"paritybench: {problem}", file=sys.stderr)


def _builds(args: argparse.Namespace) -> Comparison:
    suite, names = suite_of(args), (args.old, args.new)
    old, new = plans = [plan_for(args, suite, name) for name in names]
    with Session(suite, settings_of(args)) as session:
        sides = [replace(run_side(session, plan), name=name) for plan, name in zip(plans, names, strict=True)]
        found = compare_sides(*sides)
        found.notes += dict.fromkeys([*old.notes, *new.notes])
        if old.builds[0].sha256 == new.builds[0].sha256:
            found.notes.append("The two builds' library files are the same, byte for byte.")
        if not args.no_speed:
            add_paired_speed(found, session, args.threshold)
    return found


def _csvs(args: argparse.Namespace) -> Comparison:
    selection = replace(selection_of(args), threads=args.threads or ())
    found = compare_sides(*read_sides(Path(args.old), Path(args.new), selection))
    if blind := sum(not (old.arrays and new.arrays) for old, new in found.ran_on_both.values()):
        found.notes.append(f"{blind} rows name no stored arrays, so only their gates' figures were compared.")
    if not args.no_speed:
        add_unpaired_speed(found, args.threshold)
    return found


def execute(args: argparse.Namespace) -> int:
    tables = [name.lower().endswith((".csv", ".tsv", ".txt")) for name in (args.old, args.new)]
    if tables[0] != tables[1]:
        raise UsageError("compare two builds or two CSVs, not one of each")
    check_common(args, [args.old, args.new])
    found = _csvs(args) if tables[0] else _builds(args)
    if args.no_speed:
        found.notes.append("Speed was not compared.")
    publish(markdown(found), args.out, found.problems)
    return found.exit_status
