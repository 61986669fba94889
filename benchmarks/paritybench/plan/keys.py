"""What a stored row or snapshot depends on. If any part differs, it is out of date."""

import os
import platform
import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import msgspec

from ..environments import identity
from ..environments.builds import package_folder
from ..errors import UsageError
from ..files import digest, file_hash, files_under
from ..registry.backends import Backend, Runtime
from ..registry.methods import Reference
from .model import Job, Row


class Key(msgspec.Struct, frozen=True, array_like=True, gc=False):
    data: str
    parameters: str
    code: str
    library: str
    versions: str
    timing: str
    host: str

    @property
    def inputs(self) -> dict[str, str]:
        """The parts that decide a row's numbers; the others only concern its times."""
        return {name: getattr(self, name) for name in ("data", "parameters", "code", "library", "versions")}


def differences(old: msgspec.Struct, new: msgspec.Struct) -> str:
    """Why a key or a snapshot's binding missed."""
    parts = [name for name in new.__struct_fields__ if getattr(old, name) != getattr(new, name)]
    return f"changed: {', '.join(parts)}"


@cache
def host() -> str:
    """The machine, as rows name it. Times from different hosts are never compared."""
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{platform.node()} ({model[1] if model else platform.machine()}, {os.cpu_count()} cores)"


@cache
def _siblings_used(file: Path) -> frozenset[Path]:
    """The files beside this one that it imports (Python) or names (other languages)."""
    if not file.is_file():
        raise UsageError(f"the registry names the file {file}, which does not exist")
    text = file.read_text(encoding="utf-8", errors="replace")
    if file.suffix == ".py":
        text = " ".join(map("".join, re.findall(r"from \.(?:(\w+) import| import (\([^)]*|.*))", text)))
    words = set(re.findall(r"\w+", text))
    return frozenset(other for other in file.parent.glob(f"*{file.suffix}") if other.stem in words)


def source_files(paths: Iterable[Path]) -> set[Path]:
    """Files, those in folders, and the siblings that they use."""
    found: set[Path] = set()
    waiting = [file for path in paths for file in (files_under([path]) if path.is_dir() else [path])]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += _siblings_used(file)
    return found


def source_hash(paths: Iterable[Path]) -> str:
    """A hash of `source_files`, which is the same on every machine."""
    return digest(sorted((file.name, file_hash(file)) for file in source_files(paths)))


@cache
def reference_code(reference: Reference) -> str:
    return source_hash([reference.adapter, *reference.backend.sources])


@cache
def _runtime_code(runtime: Runtime) -> str:
    return source_hash([*runtime.sources, *(runtime.glue.sources if runtime.glue else ())])


def _watched(backend: Backend) -> list[Path]:
    return files_under(package_folder(each) if isinstance(each, str) else each for each in backend.watch)


def _suite_code(backend: Backend, adapter: Path | None) -> list[str]:
    return [source_hash([adapter, *backend.sources]) if adapter else "", _runtime_code(backend.runtime)]


@cache
def _row_code(backend: Backend, adapter: Path | None) -> str:
    stamps = [(file.name, (stat := file.stat()).st_size, stat.st_mtime_ns) for file in _watched(backend)]
    return digest([*_suite_code(backend, adapter), stamps])


@cache
def portable_code(backend: Backend, adapter: Path | None) -> str:
    """A row's code by content alone, which two machines can compare."""
    contents = [(file.name, file_hash(file)) for file in _watched(backend)]
    return digest([*_suite_code(backend, adapter), contents])


def parameter_hash(job: Job, reference: Reference | None) -> str:
    return digest([job.request(reference), job.wanted, job.method.replicates, job.method.expect_error])


class Keys:
    """Makes the keys of one run. Build it after installing: it remembers what each environment held."""

    def __init__(self, timing: str, machine: str, installed: Callable[[Runtime], str] = identity) -> None:
        self._timing, self.machine = timing, machine
        self._identity = cache(installed)

    def of(self, job: Job, data: str) -> dict[Row, Key]:
        parameters = {r: parameter_hash(job, r) for r in {row.reference for row in job.rows}}
        return {
            row: Key(
                data,
                parameters[row.reference],
                _row_code(row.backend, row.adapter),
                row.build.sha256[:20],
                self._identity(row.backend.runtime),
                self._timing,
                self.machine,
            )
            for row in job.rows
        }
