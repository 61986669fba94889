"""From the user's flags to a plan. Every mistake in them is refused here, before any work."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any, Literal

from ..environments.builds import NO_BUILD, Build
from ..errors import UsageError, unknown
from ..registry.backends import Backend
from ..registry.loader import all_backends, check_methods
from ..registry.methods import Method, Params, Suite
from .model import Dataset, Job, Plan, Row

DEFAULT_SEED = 1234567890


@dataclass(frozen=True)
class Selection:
    algorithms: Sequence[str] = ("all",)
    sizes: Sequence[tuple[int, int]] = ()
    #: Each method's own cell as well as `sizes`. It is the default where there are none.
    registry_cells: bool = False
    #: Kinds of generated data; by default each method's own.
    regimes: Sequence[str] = ()
    seed: int = DEFAULT_SEED
    #: The user's table, in place of generated data.
    data: Dataset | None = None
    threads: Sequence[int] = (1,)
    overrides: Params = field(default_factory=dict)
    references: Literal["registry", "fixed", "all", "none"] = "registry"
    library_only: bool = False
    canonical_binding_only: bool = False
    only: Sequence[str] = ()
    #: The flags that name the registry and the user's table, for the command that reproduces a row.
    flags: Sequence[str] = ()


def select_methods(suite: Suite, names: Sequence[str], library: Path | None) -> tuple[list[Method], int]:
    """The named methods, and how many are registered. The catalog is read only if it is needed."""
    known = {method.name: method for method in suite.methods}
    if suite.catalog and set(names) - {"all", *known}:
        methods = [*suite.methods, *suite.catalog(library)]
        check_methods(suite, methods)
        known = {method.name: method for method in methods}
    groups = {"all": list(suite.methods), "catalog": list(known.values())}
    for name in names:
        if name not in known and name not in groups:
            raise unknown("method", name, [*known, *groups])
    chosen = (method for name in names for method in ([known[name]] if name in known else groups[name]))
    return list(dict.fromkeys(chosen)), len(known)


def _backends(
    suite: Suite, selection: Selection, method: Method, known: Mapping[str, Backend]
) -> list[Backend]:
    if selection.only:
        return [backend for name, backend in known.items() if name in selection.only]
    own = [
        b for b in suite.backends if not selection.canonical_binding_only or b.name == suite.canonical_binding
    ]
    declared = [reference.backend for reference in method.references]
    general = [backend for backend in known.values() if backend.general]
    external = {"registry": declared, "fixed": general, "all": declared + general, "none": []}
    return list(dict.fromkeys(own + external["none" if selection.library_only else selection.references]))


def _rows(
    suite: Suite, method: Method, backends: Sequence[Backend], threads: Sequence[int], builds: Sequence[Build]
) -> Iterator[Row]:
    references = {reference.backend: reference for reference in method.references}
    for count, backend in product(sorted(set(threads)), backends):
        axis = [replace(builds[0], label="own")] if backend.own_build else builds
        for build in [NO_BUILD] if backend.role == "external" else axis:
            yield Row(backend, count, build, references.get(backend), backend in suite.backends)


def _override(method: Method, params: dict[str, Any], overrides: Params) -> Params:
    for name in params.keys() & overrides.keys():
        old, new = params[name], overrides[name]
        if type(old) is float and type(new) is int:
            new = float(new)
        sequences = isinstance(old, list | tuple) and isinstance(new, list)
        if old is not None and type(old) is not type(new) and not sequences:
            raise UsageError(f"{name} of {method.name} takes a value like {json.dumps(old)}, not {new!r}")
        params[name] = new
    return params


def _datasets(method: Method, selection: Selection) -> Iterator[tuple[Dataset, list[str]]]:
    """Each data set that the method runs on, with the flags that select it."""
    cell, seed = method.cell, selection.seed
    if all(isinstance(source, Path) for source in method.inputs.values()):
        yield Dataset(cell.regime, cell.n, cell.p, seed), []
    elif selection.data:
        yield selection.data, []
    else:
        own = [(cell.n, cell.p)] if selection.registry_cells or not selection.sizes else []
        for (n, p), regime in product([*own, *selection.sizes], selection.regimes or [cell.regime]):
            if regime == "wide":
                n, p = min(n, 30), max(p, 8 * min(n, 30))
            flags = ["--sizes", f"{n}x{p}", *(["--regimes", regime] if selection.regimes else [])]
            yield Dataset(regime, n, p, seed), flags


def _jobs(suite: Suite, selection: Selection, method: Method, rows: tuple[Row, ...]) -> Iterator[Job]:
    common = [*selection.flags, *(["--seed-base", str(selection.seed)] * (selection.seed != DEFAULT_SEED))]
    for name in sorted(selection.overrides.keys() & method.params.keys()):
        common += ["--param", f"{name}={json.dumps(selection.overrides[name])}"]
    for dataset, flags in _datasets(method, selection):
        declared = {k: v(dataset.n, dataset.p) if callable(v) else v for k, v in method.params.items()}
        settings = {dataset.name: _override(method, dict(declared), selection.overrides)}
        for name, setting in suite.regime_settings.items() if selection.regimes else ():
            params = _override(method, dict(declared), {**setting, **selection.overrides})
            if params not in settings.values():
                settings[f"{dataset.name}+{name}"] = params
        for label, params in settings.items():
            if suite.check and (problem := suite.check(params, dataset.n, dataset.p)):
                raise UsageError(f"{method.name} at {dataset.n}x{dataset.p}: {problem}")
            yield Job(method, dataset, label, params, rows, ("--algorithms", method.name, *flags, *common))


def _check(
    suite: Suite, selection: Selection, methods: Sequence[Method], known: Mapping[str, Backend]
) -> list[str]:
    for name in selection.only:
        if name not in known:
            raise unknown("backend", name, known)
        if selection.library_only and known[name] not in suite.backends:
            raise UsageError(f"--only-pls4all leaves out every external row, but --only names {name}")
    if selection.canonical_binding_only and not suite.canonical_binding:
        raise UsageError(f"the suite {suite.name} names no canonical binding")
    notes = []
    for name in selection.overrides:
        without = [method.name for method in methods if name not in method.params]
        if len(without) == len(methods):
            raise unknown("parameter", name, {each for method in methods for each in method.params})
        if without:
            notes.append(f"These methods have no parameter {name} and ran as registered: {' '.join(without)}")
    return notes


def make_plan(suite: Suite, selection: Selection, builds: Sequence[Build], notes: Sequence[str] = ()) -> Plan:
    """Canonical cells come first, then the smallest; cells on the same data stay together."""
    methods, registered = select_methods(suite, selection.algorithms, builds[0].file)
    known = {backend.name: backend for backend in all_backends(suite, [*suite.methods, *methods])}
    notes = [*notes, *_check(suite, selection, methods, known)]
    jobs: dict[str, Job] = {}
    for method in methods:
        backends = _backends(suite, selection, method, known)
        rows = tuple(_rows(suite, method, backends, selection.threads, builds))
        for job in _jobs(suite, selection, method, rows):
            jobs.setdefault(job.name, job)
    ordered = sorted(
        jobs.values(), key=lambda j: (not j.canonical, j.dataset.n * j.dataset.p, j.dataset.n, j.dataset.name)
    )
    return Plan(suite, tuple(ordered), tuple(builds), registered, selection.library_only, tuple(notes))
