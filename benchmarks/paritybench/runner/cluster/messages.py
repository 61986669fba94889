"""What a client and its agents tell each other. Both ends run the same paritybench, so they use pickle."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...dataset.cache import DataCache
from ...errors import UsageError
from ...files import BUNDLED, digest
from ...plan.keys import parameter_hash, portable_code
from ...plan.model import Dataset, Job, Plan, Row
from ...records.store import Record
from ...registry.backends import Runtime
from ...registry.methods import Method, Params, Reference, Suite
from ..settings import Settings

LARGEST_SHIPMENT = 2**29


@dataclass(frozen=True)
class Recipe:
    """How to make the suite again from copies of its files."""

    make: Callable[[Namespace], Suite]
    #: `make`'s arguments.
    paths: Mapping[str, Path | None]


@dataclass(frozen=True)
class Shipment:
    """The client's files, each with its permissions, by their absolute paths there."""

    files: Mapping[Path, tuple[bytes, int]]
    #: Where the client has the suites that come with paritybench. A host uses its own.
    bundled: Path


@dataclass(frozen=True)
class BuildName:
    spelling: str
    #: For NAME=PATH; a host finds any other build by its spelling.
    file: Path | None


@dataclass(frozen=True)
class Setup:
    recipe: Recipe
    shipment: Shipment
    methods: Sequence[str]
    builds: Sequence[BuildName]
    settings: Settings
    cores: Sequence[int]


class RowName(NamedTuple):
    backend: str
    threads: int
    label: str
    #: None for a row without a build.
    spelling: str | None
    #: An index into `references_of`.
    reference: int | None

    @classmethod
    def of(cls, row: Row, references: Sequence[Reference] = ()) -> "RowName":
        reference = references.index(row.reference) if row.reference in references else None
        spelling = row.build.spelling if row.build.file else None
        return cls(row.backend.name, row.threads, row.build.label, spelling, reference)


@dataclass(frozen=True)
class Measure:
    """One call of `Bench.measure`."""

    method: str
    dataset: Dataset
    params: Params
    rows: Sequence[RowName]
    timed: bool
    alone: bool
    #: The client's `signature` of it.
    expected: Mapping[str, str]
    #: Rows whose workers must end first.
    discard: Sequence[RowName]


@dataclass(frozen=True)
class Measured:
    records: Sequence[Record]
    #: The arrays that the records name, as files.
    arrays: Sequence[bytes]


def references_of(method: Method) -> list[Reference]:
    return [*method.references, *method.variants.values()]


def pins(runtime: Runtime) -> str:
    """What a host is told to install, whatever this machine has."""
    return digest([runtime.environment.conda, runtime.environment.pip])


def signature(data: DataCache, job: Job, rows: Sequence[Row]) -> dict[str, str]:
    """What must be the same on a host for its rows to be the ones that the client asked for."""
    with data.holding(job.dataset):
        parts = {f"data for {job.method.name}": data.content(job)}
    for row in rows:
        code = portable_code(row.backend, row.adapter), pins(row.backend.runtime)
        if row.build.file:
            parts[f"build {row.build.spelling}"] = row.build.sha256
        parts[f"code for {row.backend.name}"] = digest([code, parameter_hash(job, row.reference)])
    return parts


def is_bundled(path: Path, bundled: Path) -> bool:
    return path == bundled / "registry.py" or path.is_relative_to(bundled / "benchmarks")


def _files_in(place: Path, results: Path) -> Iterator[Path]:
    """Without hidden files, which hold secrets and history, and without what a host makes for itself."""
    if place.is_file():
        yield place
    for folder, folders, names in os.walk(place, followlinks=True):
        here = Path(folder)
        made = {"pyvenv.cfg", "conda-meta", "rows.sqlite"} & {*names, *folders}
        if made or here.name == "__pycache__" or here == results != place:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (here / name for name in names if not name.startswith(".") and (here / name).is_file())


def build_names(plan: Plan) -> list[BuildName]:
    return [BuildName(build.spelling, build.file if "=" in build.spelling else None) for build in plan.builds]


def pack(plan: Plan, recipe: Recipe, results: Path) -> Shipment:
    """A user's suite, named builds and data."""
    places = [
        path.parent if name == "registry" else path
        for name, path in recipe.paths.items()
        if path and not is_bundled(path, BUNDLED)
    ]
    places += [build.file for build in build_names(plan) if build.file]
    places += {job.dataset.source.resolve() for job in plan.jobs if job.dataset.source}
    modes, size = {}, 0
    for place in places:
        for file in _files_in(place, results.resolve()):
            stat = file.stat()
            modes[file], size = stat.st_mode, size + stat.st_size
            if size > LARGEST_SHIPMENT:
                raise UsageError(
                    f"with {place}, there is more than {LARGEST_SHIPMENT >> 20} MB to send to each worker; "
                    "keep the suite in a folder of its own"
                )
    return Shipment({file: (file.read_bytes(), mode) for file, mode in modes.items()}, BUNDLED)
