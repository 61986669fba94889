"""The flags that run the user's own table in place of generated data."""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, fields, replace
from functools import cache
from pathlib import Path

from ..dataset.cache import table_of
from ..dataset.user_table import Reading, dataset_of
from ..dataset.user_table_numbers import MARKS
from ..errors import UsageError
from ..plan.model import Dataset, Job, Plan
from ..registry.methods import Input, Suite

_FIELDS = [field.name for field in fields(Reading)]


def add_own_data(parser: argparse.ArgumentParser, count: Callable[[str], int]) -> None:
    add = parser.add_argument_group("your own data").add_argument
    add("--data", type=Path, metavar="FILE", help="a CSV, TSV or xlsx table with one sample in each row")
    for flag, meaning in (
        ("--target", "what to predict"),
        ("--features", "these columns, or FIRST..LAST (default: the wavelengths, else what is numeric)"),
        ("--ignore", "columns, or FIRST..LAST, that are not features"),
    ):
        add(flag, nargs="+", action="extend", metavar="COLUMN", help=meaning)
    add("--holdout", type=count, metavar="N", help="the last N rows are predicted, not fitted")
    add("--sheet", metavar="NAME", help="the workbook's sheet (default: the one with the target)")
    add("--decimal", choices=MARKS, help="the decimal mark, where numbers such as 1,234 leave it open")
    add(
        "--track-data",
        action="store_true",
        help="write this table's snapshots and reviews to the suite's tracked folder, not RESULTS/private",
    )


def _reading(args: argparse.Namespace) -> Reading:
    given = {name: value for name in _FIELDS if (value := getattr(args, name))}
    return Reading(**{name: tuple(v) if isinstance(v, list) else v for name, v in given.items()})  # type: ignore[arg-type]


@cache
def _announced(path: Path, reading: Reading, seed: int, folder: Path) -> Dataset:
    """Once, though a command may make several plans."""
    dataset, account = dataset_of(path, reading, seed, folder)
    print(f"{path} is the data set {dataset.name}: {account}", file=sys.stderr, flush=True)
    return dataset


def own_data(args: argparse.Namespace) -> tuple[Dataset | None, list[str]]:
    """The user's table, if there is one, and the flags that select it again."""
    if not args.data:
        for name in (*_FIELDS, "track_data"):
            if getattr(args, name):
                raise UsageError(f"--{name.replace('_', '-')} needs --data")
        return None, []
    if args.sizes or args.regimes is not None or args.registry_cells:
        raise UsageError(
            "--sizes, --regimes and --registry-cells choose generated data, which --data replaces"
        )
    if not (args.target and all(map(str.strip, args.target))):
        raise UsageError("--data needs --target, with the name of the column to predict")
    reading, flags = _reading(args), ["--data", str(args.data)]
    for name, value in asdict(reading).items():
        if value:
            flags += [f"--{name}", *(value if isinstance(value, tuple) else [str(value)])]
    folder = args.results_dir.resolve() / "cache" / "tables"
    return _announced(args.data, reading, args.seed_base, folder), flags


def is_private(args: argparse.Namespace) -> bool:
    # A suite with a command line of its own may take the execution flags alone.
    return bool(getattr(args, "data", None) and not args.track_data)


def without_misfits(plan: Plan, suite: Suite, named: Sequence[str]) -> Plan:
    """Leave out, with a note, each method that the table cannot hold. One that the user named is refused.

    `plan` was made without the suite's `check`, which would have refused them all.
    """

    @cache
    def underivable(dataset: Dataset, source: Input) -> str:
        try:
            table_of(dataset, source)
        except UsageError as error:
            return str(error)
        return ""

    def misfit(job: Job) -> str:
        if suite.check and (problem := suite.check(job.params, job.dataset.n, job.dataset.p)):
            return problem
        sources = (source for source in job.method.inputs.values() if not isinstance(source, Path))
        return next(filter(None, (underivable(job.dataset, source) for source in sources)), "")

    problems = {job: problem for job in plan.jobs if (problem := misfit(job))}
    methods: dict[str, list[str]] = {}
    for job, problem in problems.items():
        if job.method.name in named or len(problems) == len(plan.jobs):
            raise UsageError(f"{job.method.name} at {job.dataset.n}x{job.dataset.p}: {problem}")
        methods.setdefault(problem, []).append(job.method.name)
    notes = [f"Not run on this table ({problem}): {' '.join(names)}" for problem, names in methods.items()]
    jobs = tuple(job for job in plan.jobs if job not in problems)
    return replace(plan, suite=suite, jobs=jobs, notes=(*plan.notes, *notes))
