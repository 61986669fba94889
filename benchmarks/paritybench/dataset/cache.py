"""The shared CSVs: written once, known by the hash of their numbers, and dropped when space runs short."""

import fcntl
import hashlib
import inspect
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import msgspec
import numpy as np

from ..errors import UsageError, unknown
from ..files import digest, file_hash, replacing, write_text
from ..plan.keys import source_hash
from ..plan.model import Dataset, Job
from ..registry import sample as sample_module
from ..registry.methods import Input
from ..registry.sample import Array, Sample
from .regimes import GENERATORS, generate
from .tables import TABLES

DEFAULT_LIMIT = 4 * 2**30

#: About what a double takes in a CSV.
BYTES_PER_VALUE = 21

_MAIN = ("X", "y")


class _Facts(msgspec.Struct, frozen=True):
    """Kept beside each CSV and after it is dropped, so that a resumed run need not generate data."""

    recipe: str
    crc: int
    content: str
    columns: int
    stamp: tuple[int, int]


@dataclass(frozen=True)
class Source:
    """One input of one cell, as a worker is told of it."""

    path: Path
    #: None for a fixture, which the adapter opens itself.
    columns: tuple[int, int] | None
    crc: int


@lru_cache(maxsize=2)
def sample_of(dataset: Dataset) -> Sample:
    if dataset.source:
        with np.load(dataset.source) as arrays:
            return Sample(dataset.seed, arrays["X"], arrays["y"], arrays["X_heldout"])
    if dataset.name not in GENERATORS:
        raise unknown("regime", dataset.name, GENERATORS)
    return generate(dataset.name, dataset.n, dataset.p, dataset.seed)


def table_of(dataset: Dataset, source: Input) -> Array:
    """An input that is not a fixture, as the matrix that adapters get."""
    assert not isinstance(source, Path)
    sample = sample_of(dataset)
    if isinstance(source, str) and source in _MAIN:
        return sample.X if source == "X" else sample.y
    if isinstance(source, str) and source not in TABLES:
        raise unknown("input", source, [*_MAIN, *TABLES])
    try:
        values = np.asarray((TABLES[source] if isinstance(source, str) else source)(sample), dtype="<f8")
        if not values.size:
            raise ValueError("it would be empty")
    except Exception as error:
        raise UsageError(
            f"cannot derive {_table_name(source)} at {dataset.n}x{dataset.p}: {error}"
        ) from error
    return values.reshape(len(values), -1)


def inputs_of(job: Job) -> dict[str, Array]:
    tables = {name: source for name, source in job.method.inputs.items() if not isinstance(source, Path)}
    return {name: table_of(job.dataset, source) for name, source in tables.items()}


def _table_name(source: Input) -> str:
    if callable(source):
        return f"{source.__module__.rpartition('.')[2].strip('<>')}.{source.__name__}"
    return "" if source in _MAIN else str(source)


@cache
def _recipe(source: Input) -> str:
    own = [Path(inspect.getfile(source))] if callable(source) else []
    return source_hash([Path(__file__), Path(sample_module.__file__), *own])


def _stamp(path: Path) -> tuple[int, int]:
    stat = path.stat()
    return stat.st_size, stat.st_mtime_ns


class DataCache:
    def __init__(self, folder: Path, limit: int = DEFAULT_LIMIT) -> None:
        self._folder, self._limit = folder, limit
        self._facts: dict[tuple[Dataset, str], _Facts] = {}
        self._grown = False

    def _path(self, dataset: Dataset, table: str, suffix: str = "csv") -> Path:
        kind = dataset.source.stem if dataset.source else "" if dataset.name == "default" else dataset.name
        return self._folder / kind / ".".join(filter(None, [dataset.stem, table, suffix]))

    def _write(self, dataset: Dataset, source: Input) -> _Facts:
        table = _table_name(source)
        if table:
            values = table_of(dataset, source)
            header = [f"v{index + 1}" for index in range(values.shape[1])]
        else:
            sample = sample_of(dataset)
            values = np.hstack([sample.X, sample.y])
            header = [f"x{i + 1}" for i in range(sample.p)] + [f"y{i + 1}" for i in range(sample.y.shape[1])]
        values = np.ascontiguousarray(np.where(np.isnan(values), np.nan, values))
        line = ",".join(["%.17g"] * values.shape[1]) + "\n"
        with replacing(self._path(dataset, table)) as scratch:
            with scratch.open("w") as stream:
                stream.write(",".join(header) + "\n")
                stream.writelines((line % tuple(row.tolist())).replace("nan", "NaN") for row in values)
            stamp = _stamp(scratch)
        content = digest([values.shape, hashlib.sha256(values.data).hexdigest()])
        facts = _Facts(_recipe(source), zlib.crc32(values.data), content, values.shape[1], stamp)
        write_text(self._path(dataset, table, "json"), msgspec.json.encode(facts).decode())
        self._facts[dataset, table], self._grown = facts, True
        return facts

    def _known(self, dataset: Dataset, source: Input) -> _Facts:
        table = _table_name(source)
        if (dataset, table) not in self._facts:
            with suppress(FileNotFoundError, msgspec.DecodeError):
                facts = msgspec.json.decode(self._path(dataset, table, "json").read_bytes(), type=_Facts)
                if facts.recipe == _recipe(source):
                    self._facts[dataset, table] = facts
        return self._facts.get((dataset, table)) or self._write(dataset, source)

    def contents(self, job: Job) -> dict[str, tuple[object, str]]:
        """For each input, which part of its file it is, and the hash of that file's numbers or bytes."""
        parts: dict[str, tuple[object, str]] = {}
        for name, source in job.method.inputs.items():
            if not isinstance(source, Path):
                parts[name] = source in _MAIN and source, self._known(job.dataset, source).content
            elif source.is_file():
                parts[name] = False, file_hash(source)
            else:
                raise UsageError(f"the fixture {source} of {job.method.name} does not exist")
        return parts

    def content(self, job: Job) -> str:
        """A hash of every number and byte that the cell's adapters are given."""
        return digest(self.contents(job))

    def _source(self, dataset: Dataset, source: Input) -> Source:
        if isinstance(source, Path):
            return Source(source, None, zlib.crc32(source.read_bytes()))
        path, facts = self._path(dataset, _table_name(source)), self._known(dataset, source)
        if not path.exists() or _stamp(path) != facts.stamp:
            facts = self._write(dataset, source)
        first, stop = dataset.p if source == "y" else 0, dataset.p if source == "X" else facts.columns
        return Source(path, (first, stop), facts.crc)

    def sources(self, job: Job) -> dict[str, Source]:
        """Write whatever is missing. Call it inside `holding`."""
        return {name: self._source(job.dataset, source) for name, source in job.method.inputs.items()}

    @contextmanager
    def holding(self, dataset: Dataset) -> Iterator[None]:
        """Keep any run from dropping this data set's files."""
        lock = self._path(dataset, "", "lock")
        lock.parent.mkdir(parents=True, exist_ok=True)
        with lock.open("a") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH)
            os.utime(lock)
            yield
        if self._grown:
            self._grown = False
            self._trim()

    def _trim(self) -> None:
        """Drop the least recently used data sets until the rest fit."""
        groups: dict[Path, dict[Path, int]] = {}
        for path in self._folder.rglob("*.csv"):
            with suppress(FileNotFoundError):
                lock = path.with_name(f"{path.name.partition('.')[0]}.lock")
                groups.setdefault(lock, {})[path] = path.stat().st_size
        excess = sum(sum(sizes.values()) for sizes in groups.values()) - self._limit
        for lock in sorted(groups, key=lambda lock: lock.stat().st_mtime if lock.exists() else 0):
            if excess <= 0:
                break
            with lock.open("a") as stream, suppress(BlockingIOError):
                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
                for path, size in groups[lock].items():
                    path.unlink(missing_ok=True)
                    excess -= size
