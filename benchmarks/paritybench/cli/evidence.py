"""Write a bundle for each claim that stored rows support, or check that bundles are still fresh.

It runs and installs nothing. Selection flags narrow the CSV's rows, or add stored rows that it lacks.
"""

import argparse
import json
import shlex
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NoReturn

from ..analysis.evidence.cases import gates_of
from ..analysis.evidence.claims import bundles, changed_since, counts, stored_results
from ..analysis.evidence.folder import INDEX, Altered, Writer, altered, read_bundles, read_manifest, totals
from ..analysis.evidence.format import Bundle
from ..environments.builds import WHEEL, Build, needs_download, resolve_builds
from ..errors import UsageError
from ..plan.model import Plan
from ..plan.selection import DEFAULT_SEED, make_plan
from ..records.results import Result
from ..registry.loader import DEFAULT_REGISTRY
from ..registry.methods import Suite
from ..report.summary import one_line
from ..report.table import read_results
from ..runner.session import Session
from ..runner.settings import Settings
from .options import add_selection, latest_csv, plan_of, selection_of, suite_of

_OWN_BINDINGS = ("r_library", "r_adapter", "matlab_path", "matlab_adapter")
_LISTED = 20


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--csvs", type=Path, nargs="+", metavar="FILE", help="result CSVs (default: RESULTS/latest.csv)")
    add("--out", type=Path, metavar="DIR", help="the evidence folder (default: RESULTS/evidence)")
    add("--check", action="store_true", help="write nothing; exit 1 if a bundle is stale or was altered")
    add_selection(parser)


class _CommandParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"a row's command cannot be read: {message}")


class _Commands:
    """Reads the `run` command of each row. A registry is code, so only the user's flags may name one."""

    def __init__(self, args: argparse.Namespace, suite: Suite) -> None:
        self.args, self.suite = args, suite
        self._parser = _CommandParser(add_help=False)
        add_selection(self._parser)
        self.flags, self.plan = cache(self._flags), cache(self._plan)
        self._suite, self._builds = cache(self._with_bindings), cache(self._at_hand)

    def _flags(self, command: str) -> argparse.Namespace:
        try:
            flags = self._parser.parse_args(shlex.split(command)[2:])
        except ValueError as error:
            self._parser.error(str(error))
        flags.results_dir = self.args.results_dir
        return flags

    def ours(self, command: str) -> bool:
        """A path that leads nowhere was typed in another folder, and may well be ours."""
        theirs, ours = self.flags(command).registry, self.args.registry
        same = (theirs or DEFAULT_REGISTRY).resolve() == (ours or DEFAULT_REGISTRY).resolve()
        return same or bool(theirs and ours and not theirs.exists())

    def _with_bindings(self, *paths: Path | None) -> Suite:
        given = dict(zip(_OWN_BINDINGS, paths, strict=True))
        suite = suite_of(argparse.Namespace(registry=self.args.registry, **given))
        return replace(suite, check=None, catalog=suite.catalog and cache(suite.catalog))

    def refuse_downloads(self, names: Iterable[str]) -> None:
        for name in names:
            if needs_download(self.suite.library, name):
                raise UsageError(f"the library build {name} is not installed")

    def _at_hand(self, *names: str) -> list[Build]:
        self.refuse_downloads(names)
        return resolve_builds(self.suite.library, names, None)[0]

    def _plan(self, command: str) -> Plan:
        flags = self.flags(command)
        suite = self._suite(*(getattr(flags, name) for name in _OWN_BINDINGS))
        return make_plan(suite, selection_of(flags), self._builds(*flags.libn4m_build or [WHEEL]))

    def session(self, commands: Iterable[str]) -> Session:
        private = bool(self.args.data) or any(self.flags(command).data for command in commands)
        return Session(self.suite, Settings(results=self.args.results_dir, private=private))


def _default_csvs(args: argparse.Namespace, suite: Suite) -> list[Path]:
    """The latest run's, and those of a suite that has a command and a folder of its own. Oldest first."""
    files = [latest_csv(args, suite), *(args.results_dir / suite.name).glob("*/results.csv")]
    return sorted((file for file in files if file.is_file()), key=lambda file: file.stat().st_mtime_ns)


def _recorded(args: argparse.Namespace, commands: _Commands) -> list[Result]:
    files = args.csvs or _default_csvs(args, commands.suite)
    if not files:
        return []
    table = read_results(files).astype(object)
    results = [Result(**row) for row in table.where(table.notna(), None).to_dict("records")]  # type: ignore[arg-type]
    if not all(result.command for result in results):
        raise UsageError("evidence needs rows that `paritybench run` wrote, and these have no command")
    ours = [result for result in results if commands.ours(result.command)]
    if others := {commands.flags(r.command).registry for r in results if not commands.ours(r.command)}:
        hint = " or ".join(sorted(f"--registry {path or DEFAULT_REGISTRY}" for path in others))
        if not ours:
            raise UsageError(f"these rows are another suite's; pass {hint}")
        print(f"Left out {len(results) - len(ours)} rows of another suite ({hint}).")
    return ours


def _axes(args: argparse.Namespace) -> list[Callable[[Result], object]]:
    """What tells rows apart, for each kind of selection flag that was given."""
    overridden = sorted(selection_of(args).overrides)
    rows = (
        args.only or args.only_pls4all or args.canonical_pls4all_only or args.reference_backends != "registry"
    )
    axes: list[tuple[object, Callable[[Result], object]]] = [
        (args.algorithms, lambda r: r.algorithm),
        (rows, lambda r: r.backend),
        (args.sizes or args.registry_cells, lambda r: (r.n, r.p)),
        (args.regimes is not None or args.data, lambda r: r.dataset),
        (args.seed_base != DEFAULT_SEED, lambda r: str(r.seed_base)),
        (args.threads, lambda r: r.threads),
        (args.libn4m_build, lambda r: r.libp4a_build),
        (overridden, lambda r: repr([json.loads(r.params_json).get(name) for name in overridden])),
    ]
    return [axis for given, axis in axes if given]


def _selected(
    args: argparse.Namespace, commands: _Commands, session: Session, recorded: list[Result]
) -> list[Result]:
    """The CSV's rows that the flags select, then stored rows for what they select and the CSV lacks."""
    if not (axes := _axes(args)):
        return recorded

    def position(result: Result) -> tuple[object, ...]:
        return result.algorithm, *(axis(result) for axis in axes)

    args.algorithms = args.algorithms or list(dict.fromkeys(result.algorithm for result in recorded))
    commands.refuse_downloads(args.libn4m_build or ())
    plan = plan_of(args, commands.suite)
    if args.only:  # Gate 1's baseline is a comparator, whether or not it is selected
        named, args.only = args.only, [*args.only, *(backend.name for backend in plan.suite.backends[:1])]
        plan = plan_of(args, commands.suite)
    stored = [result for job in plan.jobs for result in stored_results(session, plan, job)]
    stored = [result for result in stored if not args.only or result.backend in named]
    wanted, held = set(map(position, stored)), set(map(position, recorded))
    return [r for r in recorded if position(r) in wanted] + [r for r in stored if position(r) not in held]


def _list(title: str, lines: Sequence[str]) -> None:
    if lines:
        more = [f"and {len(lines) - _LISTED} more"] * (len(lines) > _LISTED)
        print(f"{title}:", *(one_line(line, 600) for line in lines[:_LISTED]), *more, sep="\n  ")


def _grouped(entries: Iterable[tuple[Bundle, Sequence[str]]]) -> list[str]:
    """Claims of one method with the same remarks share a line."""
    groups: dict[tuple[str, str], list[str]] = {}
    for bundle, remarks in entries:
        if remarks:
            name = f"{bundle.backend} against {bundle.comparator}"
            groups.setdefault((bundle.method, "; ".join(remarks)), []).append(name)
    return [f"{method}: {remarks} [{', '.join(names)}]" for (method, remarks), names in groups.items()]


def _registered(commands: _Commands, results: Iterable[Result]) -> int:
    """How many methods there were to select from, with the catalog's if a row is one of them."""
    canonical = {method.name for method in commands.suite.methods}
    for result in results:
        if result.algorithm not in canonical:
            with suppress(UsageError):
                return commands.plan(result.command).registered
    return len(canonical)


def _write(args: argparse.Namespace, commands: _Commands, folder: Path) -> int:
    suite, recorded = commands.suite, _recorded(args, commands)
    if not (recorded or _axes(args)):
        raise UsageError(
            f"there is no {latest_csv(args, suite)}; `paritybench run` first, or give --csvs, or --registry"
        )
    with commands.session(result.command for result in recorded) as session:
        results = _selected(args, commands, session, recorded)
        executed = [result.ok or result.status == "failed" for result in results]
        if not (any(executed) and any(gate for result in results for gate in gates_of(result))):
            raise UsageError("no selected row was run against a comparator, so there is nothing to claim")
        writer = Writer(folder, suite.name, private=session.settings.private or not args.out)
        made = list(bundles(session, commands.plan, suite.name, results, writer.keep))
    methods = {result.algorithm for result in results}
    denominators = {
        "registered_methods": _registered(commands, results),
        "selected_methods": len(methods),
        **counts(executed, [result.status for result in results]),
    }
    if removed := writer.finish(made, denominators):
        print(f"Removed {removed} earlier bundles that are not in this selection.")
    # An unreviewed failure matters more than a backend that lacks a method.
    urgent = sorted(made, key=lambda bundle: not bundle.denominators["failed"])
    _list("No verdict; what is missing", _grouped((bundle, bundle.missing) for bundle in urgent))
    _list("Stale; what changed", _grouped((bundle, bundle.freshness.changed) for bundle in made))
    print(*totals(made, denominators), f"Evidence: {folder / INDEX}", sep="\n")
    return 0


def _check(args: argparse.Namespace, commands: _Commands, folder: Path) -> int:
    if args.csvs or _axes(args):
        raise UsageError("--check tests every bundle of the folder; it takes no --csvs or selection")
    try:
        manifest = read_manifest(folder)
        damage = altered(folder, manifest)
        found = read_bundles(folder, [name for name in manifest.files if name not in damage])
    except Altered as error:
        _list("Altered", [str(error)])
        return 1
    if manifest.suite != commands.suite.name:
        raise UsageError(f"{folder} holds evidence for the suite {manifest.suite}; name its --registry")
    if not (found or damage):
        raise UsageError(f"{folder} holds no bundles; write them with `paritybench evidence`")
    with commands.session(case.place.command for bundle in found for case in bundle.cases) as session:
        changed = [changed_since(session, commands.plan, bundle) for bundle in found]
    _list("Altered", [f"{name} {how}" for name, how in damage.items()])
    _list("Stale; what changed", _grouped(zip(found, changed, strict=True)))
    stale, open_claims = sum(map(bool, changed)), sum(not bundle.verdict for bundle in found)
    print(
        f"Checked {len(found)} bundles ({open_claims} without a verdict): "
        f"{len(found) - stale} current, {stale} stale; {len(damage)} files altered."
    )
    return int(bool(stale or damage))


def execute(args: argparse.Namespace) -> int:
    commands = _Commands(args, suite_of(args))
    return (_check if args.check else _write)(args, commands, args.out or args.results_dir / "evidence")
