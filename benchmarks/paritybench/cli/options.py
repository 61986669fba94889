"""The flags that select rows and say how to run them, which several commands share."""

import argparse
import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..dataset.cache import DEFAULT_LIMIT
from ..dataset.regimes import GENERATORS
from ..environments.builds import WHEEL, resolve_builds
from ..errors import UsageError, unknown
from ..plan.model import Plan
from ..plan.selection import DEFAULT_SEED, Selection, make_plan
from ..registry.loader import DEFAULT_REGISTRY, load_suite
from ..registry.methods import Suite
from ..registry.own_bindings import ADAPTER, with_matlab_path, with_r_library
from ..runner.settings import Settings
from .own_data import add_own_data, is_private, own_data, without_misfits

_SMALLEST_ROWS = 3

#: The flags that make up the suite, which the command that reproduces a row must repeat.
SUITE_FLAGS = ("registry", "r_library", "r_adapter", "matlab_path", "matlab_adapter")


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,12})[x×](\d{1,12})", text.lower())
    if not found or int(found[1]) < _SMALLEST_ROWS or not int(found[2]):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a size; write ROWSxCOLUMNS, as in 100x50, with 3 rows or more"
        )
    return int(found[1]), int(found[2])


def whole(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"\d{1,18}", text) or int(text) < least:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least {least}")
        return int(text)

    return parse


def _amount(units: Mapping[str, float], example: str) -> Callable[[str], float]:
    def parse(text: str) -> float:
        term = rf"(\d*\.?\d+(?:e-?\d+)?)\s*({'|'.join(sorted(units, key=len, reverse=True))})"
        total = sum(float(number) * units[unit] for number, unit in re.findall(term, text.lower()))
        if len(text) > 24 or not re.fullmatch(f"(?:{term})+", text.lower()) or not 0 < total < math.inf:
            raise argparse.ArgumentTypeError(f"{text!r} is not a positive amount such as {example}")
        return total

    return parse


_seconds = _amount({"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}, "90s, 30m or 8h")
_bytes = _amount(
    {"": 2**20} | {u + tail: 2 ** (10 * i) for i, u in enumerate("kmgt", 1) for tail in ("", "b", "ib")},
    "500M or 8G",
)


def _parameter(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    try:
        return name, json.loads(value.lower() if value.lower() in ("true", "false") else value)
    except ValueError:
        return name, value


def add_suite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--registry", type=Path, metavar="FILE", help="another suite's registry file")
    parser.add_argument(
        "--results-dir",
        type=Path,
        default=Path("results"),
        metavar="DIR",
        help="for data, arrays and stored rows",
    )
    add = partial(parser.add_argument_group("the library's own bindings").add_argument, type=Path)
    add("--r-library", metavar="DIR", help="add the row r_own, for an R package installed in DIR")
    add("--r-adapter", metavar="FILE", help=f"its adapter (default: DIR/{ADAPTER}.R)")
    add("--matlab-path", metavar="DIR", help="add the row matlab_own, for the MATLAB code in DIR")
    add("--matlab-adapter", metavar="FILE", help=f"its adapter (default: DIR/{ADAPTER}.m)")


def add_selection(parser: argparse.ArgumentParser) -> None:
    add_suite(parser)
    group = parser.add_argument_group("which rows")

    def many(*flags: str, **options: Any) -> None:
        group.add_argument(*flags, **{"nargs": "+", "action": "extend", **options})

    many(
        "--algorithms", metavar="NAME", help="methods; all (default): the canonical ones; catalog: everything"
    )
    many("--sizes", type=_size, metavar="NxP", help="generated data of these sizes")
    group.add_argument(
        "--registry-cells", action="store_true", help="each method's own cell (default without --sizes)"
    )
    many(
        "--regimes",
        nargs="*",
        metavar="NAME",
        help=f"kinds of data; with no name, all of: {' '.join(GENERATORS)}",
    )
    group.add_argument(
        "--seed-base", type=whole(0), default=DEFAULT_SEED, metavar="N", help="the seed of generated data"
    )
    many("--threads", type=whole(1), metavar="N", help="thread counts (default 1)")
    many(
        "--libn4m-build",
        metavar="BUILD",
        help="wheel (default), pypi:VERSION, NAME=PATH, a preset or all-cpu",
    )
    group.add_argument(
        "--libn4m-root", type=Path, metavar="DIR", help="the source tree that holds the presets' builds"
    )
    group.add_argument("--n-components", type=whole(1), metavar="K", help="short for --param n_components=K")
    many("--param", type=_parameter, metavar="NAME=VALUE", help="override a parameter on every side")
    group.add_argument(
        "--reference-backends",
        choices=["registry", "fixed", "all", "none"],
        default="registry",
        help="those that each method declares (default), the general libraries, both or none",
    )
    group.add_argument("--only-pls4all", action="store_true", help="no external row; Gate 2 from snapshots")
    group.add_argument(
        "--canonical-pls4all-only", action="store_true", help="one pls4all row, beside the references"
    )
    many("--only", metavar="BACKEND", help="just these rows")
    add_own_data(parser, whole(0))


def add_execution(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how to run them").add_argument
    add(
        "--n-runs",
        type=whole(1),
        default=Settings.n_runs,
        metavar="N",
        help="most samples a row (default %(default)s)",
    )
    add(
        "--timeout",
        type=_seconds,
        default=Settings.timeout,
        metavar="SECONDS",
        help="for a row (default %(default)g)",
    )
    add("--workers", type=whole(1), default=1, metavar="N", help="cells in parallel, on disjoint cores")
    add("--isolate", action="store_true", help="a process for every row")
    add("--force", action="store_true", help="ignore stored rows")
    add("--rerun-failed", action="store_true", help="run failed rows again")
    add("--budget", type=_seconds, metavar="TIME", help="start nothing after this long, as in 8h")
    add(
        "--max-memory",
        type=_bytes,
        metavar="SIZE",
        help="for a worker, as in 8G (default: 80%% of the machine's)",
    )
    add(
        "--max-data-cache",
        type=_bytes,
        default=DEFAULT_LIMIT,
        metavar="SIZE",
        help="for the shared CSVs (default 4G)",
    )


def suite_of(args: argparse.Namespace) -> Suite:
    if args.r_adapter and not args.r_library:
        raise UsageError("--r-adapter needs --r-library")
    if args.matlab_adapter and not args.matlab_path:
        raise UsageError("--matlab-adapter needs --matlab-path")
    suite = load_suite(args.registry or DEFAULT_REGISTRY)
    if args.r_library:
        suite = with_r_library(suite, args.r_library, args.r_adapter)
    if args.matlab_path:
        suite = with_matlab_path(suite, args.matlab_path, args.matlab_adapter)
    return suite


def _suite_flags(args: argparse.Namespace) -> list[str]:
    given = {name.replace("_", "-"): path for name in SUITE_FLAGS if (path := getattr(args, name))}
    return [word for name, path in given.items() for word in (f"--{name}", str(path))]


def latest_csv(args: argparse.Namespace, suite: Suite) -> Path:
    """Another suite gets a file of its own: its methods and backends may have the bundled one's names."""
    bundled = (args.registry or DEFAULT_REGISTRY).resolve() == DEFAULT_REGISTRY
    return args.results_dir / ("latest.csv" if bundled else f"latest-{quote(suite.name, safe='')}.csv")


def settings_of(args: argparse.Namespace) -> Settings:
    return Settings(
        results=args.results_dir,
        n_runs=args.n_runs,
        timeout=args.timeout,
        workers=args.workers,
        isolate=args.isolate,
        force=args.force,
        rerun_failed=args.rerun_failed,
        budget=args.budget,
        max_memory=args.max_memory and int(args.max_memory),
        data_limit=int(args.max_data_cache),
        private=is_private(args),
    )


def selection_of(args: argparse.Namespace) -> Selection:
    regimes = list(GENERATORS) if args.regimes in ([], ["all"]) else args.regimes or []
    for name in regimes:
        if name not in GENERATORS:
            raise unknown("regime", name, GENERATORS)
    data, data_flags = own_data(args)
    return Selection(
        algorithms=args.algorithms or ["all"],
        sizes=args.sizes or [],
        registry_cells=args.registry_cells,
        regimes=regimes,
        seed=args.seed_base,
        data=data,
        threads=args.threads or [1],
        overrides=dict(args.param or []) | ({"n_components": args.n_components} if args.n_components else {}),
        references=args.reference_backends,
        library_only=args.only_pls4all,
        canonical_binding_only=args.canonical_pls4all_only,
        only=args.only or [],
        flags=[*_suite_flags(args), *data_flags],
    )


def plan_of(args: argparse.Namespace, suite: Suite | None = None, builds: Sequence[str] = ()) -> Plan:
    """`builds` takes the place of --libn4m-build."""
    suite = suite or suite_of(args)
    resolved, notes = resolve_builds(suite.library, builds or args.libn4m_build or [WHEEL], args.libn4m_root)
    selection = selection_of(args)
    if not selection.data:
        return make_plan(suite, selection, resolved, notes)
    plan = make_plan(replace(suite, check=None), selection, resolved, notes)
    return without_misfits(plan, suite, selection.algorithms)


def tracked_plan_of(args: argparse.Namespace) -> Plan:
    """As `plan_of`, but where no size is given, on the cells that the suite tracks snapshots for."""
    suite = suite_of(args)
    if not (args.sizes or args.registry_cells or args.data):
        args.sizes, args.registry_cells = list(suite.snapshot_sizes), True
    return plan_of(args, suite)
