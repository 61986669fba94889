"""The first build at which each row changed, among the releases between two, or among the builds given."""

import argparse
import re
from functools import partial

from ..analysis.compare.bisection import bisect, markdown
from ..environments.builds import releases_between
from ..errors import UsageError
from ..registry.backends import Library
from ..runner.session import Session
from .compare import BUILD_HELP, add_common, check_common, plan_for, publish
from .options import settings_of, suite_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "builds",
        nargs="+",
        metavar="BUILD",
        help=f"two pypi:VERSION, for all releases between them; or builds, oldest first: {BUILD_HELP}",
    )
    parser.add_argument("--speed", action="store_true", help="a change of speed counts too")
    add_common(parser)


def _candidates(library: Library | None, names: list[str]) -> list[str]:
    versions = [found[1] for name in names if (found := re.fullmatch(r"pypi:(\d[\w.!+]*)", name))]
    if not (library and library.distributions and len(names) == len(versions) == 2):
        return names
    first, last = (
        [int(part) for part in re.findall(r"\d+", re.split("[a-z+]", each)[0])] for each in versions
    )
    if first > last:
        raise UsageError(f"give the older release first: bisect {names[1]} {names[0]}")
    return [names[0], *(f"pypi:{version}" for version in releases_between(library, *versions)), names[1]]


def execute(args: argparse.Namespace) -> int:
    if len(set(args.builds)) < max(2, len(args.builds)):
        raise UsageError("bisect needs two builds or more, each named once")
    check_common(args, args.builds)
    suite = suite_of(args)
    for name in args.builds:  # a slip of the keyboard is no build to skip
        if not name.startswith("pypi:"):
            plan_for(args, suite, name)
    builds = _candidates(suite.library, args.builds)
    with Session(suite, settings_of(args)) as session:
        found = bisect(
            session, builds, partial(plan_for, args, suite), args.threshold if args.speed else None
        )
    publish(markdown(found), args.out, found.ends.problems)
    return 2 if found.ends.problems else 0
