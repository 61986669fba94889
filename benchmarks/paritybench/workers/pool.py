"""Start workers in an environment of our making, and verify what they loaded before trusting a row."""

import os
import subprocess
import sys
import threading
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import filter as matching
from itertools import count
from pathlib import Path

import msgspec

from ..dataset.cache import Source
from ..environments import Prepared, Unavailable, prepare
from ..files import file_hash, home
from ..plan.model import Dataset, Row
from ..registry.backends import Library, Runtime
from . import reaper
from .process import Declined, Fault, Worker

PROTOCOL = 1

#: In the error of a binding that answered with another file than the row's.
WRONG_BUILD = "the worker did not load the build"
#: In its place, where the release came without that binding.
REFUSED_BUILD = "and the installed one refuses it"

#: For starting or importing, and for parsing. No row is charged for these.
_START_SECONDS, _PARSE_SECONDS = 60.0, 900.0

_INHERITED = ("HOME", "USER", "LD_LIBRARY_PATH", "PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX")
_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR", "NUMBA", "R_DATATABLE")

#: glibc raises these two limits as a process frees larger blocks, so a call's time would depend on the
#: worker's past. These are the values at which it stops.
STEADY_ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}


class NotInstalled(Fault):
    outcome = "not_installed"


class Cancelled(Exception):
    """The run is stopping; what a dying worker says now is no result."""


class Nursery:
    """Everything that one run starts. If the engine dies, a small process ends it all."""

    def __init__(self, scratch: Path, library: Library | None, memory: int) -> None:
        self.library, self.memory, self.closed = library, memory, False
        self._mark = uuid.uuid4().hex
        self._scratch = scratch / self._mark[:12]
        self._serial, self._lock = count(), threading.Lock()
        self._reaper: subprocess.Popen[bytes] | None = None
        self._places: dict[Runtime, Prepared | str] = {}

    def _watch(self) -> None:
        with self._lock:
            if self.closed:
                raise Cancelled
            if not self._reaper:
                command = [sys.executable, "-P", reaper.__file__, self._mark, str(self._scratch)]
                self._reaper = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)

    def install(self, runtime: Runtime) -> Prepared | str:
        """The runtime, or why it cannot be had. A failure is not tried again in this run."""
        if runtime not in self._places:
            try:
                self._places[runtime] = prepare(runtime, self._installer_variables)
            except Unavailable as error:
                self._places[runtime] = str(error)
        return self._places[runtime]

    def _installer_variables(self) -> Mapping[str, str]:
        self._watch()
        return {reaper.MARK: self._mark}

    def start(self, row: Row) -> Worker:
        place = self.install(row.backend.runtime)
        if isinstance(place, str):
            raise NotInstalled(place)
        serial = next(self._serial)
        folder = self._scratch / str(serial)
        variables = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        variables |= {f"{name}_NUM_THREADS": str(row.threads) for name in _THREAD_VARIABLES}
        variables |= {"LC_ALL": "C.UTF-8", "PYTHONHASHSEED": "0", "TMPDIR": str(folder)} | STEADY_ALLOCATOR
        variables |= {"PARITYBENCH_THREADS": str(row.threads), reaper.MARK: f"{self._mark}-{serial}-"}
        variables |= {"PYTHONNOUSERSITE": "1"} if place.folder else {}
        variables |= place.variables
        if self.library and row.build.file:
            variables[self.library.variable] = str(row.build.file)
        if row.build.bindings and not place.folder:
            ahead = [str(row.build.bindings), variables.get("PYTHONPATH", "")]
            variables["PYTHONPATH"] = os.pathsep.join(filter(None, ahead))
        self._watch()
        return Worker(place.command, variables, folder, self.memory)

    def close(self) -> None:
        with self._lock:
            self.closed = True
        if self._reaper:
            self._reaper.communicate()


def _portable(file: Path) -> str:
    """A path without the part that is particular to this machine, where we know that part."""
    roots = [root for root in (home(), Path(sys.prefix).resolve()) if file.is_relative_to(root)]
    return str(file.relative_to(roots[0]) if roots else file)


def _wrong_build(row: Row, file: Path | None) -> Fault:
    """A release may have come without some binding, and the installed one need not accept its library."""
    packages = [name for name in row.backend.watch if isinstance(name, str)]
    if row.build.bindings and not all((row.build.bindings / name).exists() for name in packages):
        return Declined(f"{row.build.label} has no {packages[0]} package, {REFUSED_BUILD}")
    return Fault(f"{WRONG_BUILD} {row.build.label}; it reports {file}")


@dataclass(eq=False)
class Hosted:
    """A started worker and what it holds."""

    worker: Worker
    tick: float
    versions: Mapping[str, str]
    #: Backend and adapter -> `versions_json`.
    described: dict[tuple[str, Path | None], str] = field(default_factory=dict)
    dataset: Dataset | None = None
    loaded: set[Path] = field(default_factory=set)
    #: Rows bound so far. With more than one, a row may have been spoilt by another.
    rows: int = 0


class Pool:
    """The workers of one lane: one for each runtime, side, build and thread count."""

    def __init__(self, nursery: Nursery) -> None:
        self._nursery = nursery
        self._hosted: dict[object, Hosted] = {}
        self._broken: dict[tuple[object, ...], Fault] = {}

    @staticmethod
    def seat(row: Row, alone: bool) -> object:
        """Rows with equal seats share a worker."""
        return row if alone else (row.backend.runtime, row.external, row.build, row.threads)

    def get(self, row: Row, alone: bool) -> Hosted:
        """A live worker that has loaded the row's adapter. What would not start is not tried again."""
        seat, adapter = self.seat(row, alone), (row.backend.name, row.adapter)
        problem = (self.seat(row, False), adapter)
        if problem in self._broken:
            raise self._broken[problem].with_traceback(None)
        try:
            if seat not in self._hosted or not self._hosted[seat].worker.alive:
                self._hosted[seat] = self._start(row)
            hosted = self._hosted[seat]
            if adapter not in hosted.described:
                hosted.described[adapter] = self._describe(hosted, row)
        except Fault as fault:
            self._broken[problem] = fault
            raise
        return hosted

    def _start(self, row: Row) -> Hosted:
        try:
            worker = self._nursery.start(row)
            hello = worker.ask({"op": "hello"}, _START_SECONDS)
        except NotInstalled:
            raise
        except Fault as fault:
            raise NotInstalled(f"{row.backend.name} does not start: {fault}") from fault
        if hello.protocol != PROTOCOL:
            worker.end()
            raise NotInstalled(f"{row.backend.name} speaks protocol {hello.protocol}, not {PROTOCOL}")
        worker.pid = hello.pid or worker.pid
        return Hosted(worker, hello.tick, hello.versions)

    def _describe(self, hosted: Hosted, row: Row) -> str:
        try:
            reply = hosted.worker.ask({"op": "describe", "adapter": str(row.adapter)}, _START_SECONDS)
        except Fault as fault:
            raise NotInstalled(f"{row.backend.name} does not load: {fault}") from fault
        if larger := {name: size for name, size in reply.threads.items() if size > row.threads}:
            raise Fault(f"{row.threads} thread(s) were asked for, but the worker's pools have {larger}")
        facts: dict[str, object] = {**hosted.versions, **reply.versions, "thread_pools": reply.threads}
        file = Path(reply.library).resolve() if reply.library else None
        if row.backend.own_build:
            if file and str(file) not in hosted.worker.mapped():
                raise Fault(f"the adapter names the library {file}, which the worker has not loaded")
            facts |= {"library_file": _portable(file), "library_sha256": file_hash(file)} if file else {}
        elif row.build.file:
            if not (file and str(file) in hosted.worker.mapped() and file_hash(file) == row.build.sha256):
                hosted.worker.end()  # two builds in one process could borrow each other's functions
                raise _wrong_build(row, file)
            facts |= {"library_file": _portable(file), "library_sha256": row.build.sha256}
        if row.backend.note:
            facts["note"] = row.backend.note
        return msgspec.json.encode(facts).decode()

    def check_independent(self, hosted: Hosted) -> None:
        """A reference that has the library under test in its process judges nothing."""
        library = self._nursery.library
        if library and (found := matching(map(os.path.basename, hosted.worker.mapped()), library.pattern)):
            hosted.worker.end()
            raise Fault(f"this reference's worker has {found[0]} loaded, so it is not independent")

    @staticmethod
    def load(hosted: Hosted, dataset: Dataset, sources: Mapping[str, Source]) -> None:
        if hosted.dataset != dataset:
            if hosted.loaded:
                hosted.worker.ask({"op": "unload"}, _START_SECONDS)
            hosted.dataset, hosted.loaded = dataset, set()
        for source in sources.values():
            if source.path not in hosted.loaded:
                request = {
                    "op": "load",
                    "path": str(source.path),
                    "format": "csv" if source.columns else "file",
                }
                if hosted.worker.ask(request, _PARSE_SECONDS).digest != source.crc:
                    raise Fault(f"the worker parsed other numbers than {source.path.name} holds")
                hosted.loaded.add(source.path)

    def holds(self, row: Row, alone: bool, sources: Mapping[str, Source]) -> bool:
        """Whether a row could bind at once, with nothing to start or parse."""
        hosted = self._hosted.get(self.seat(row, alone))
        if not (hosted and (row.backend.name, row.adapter) in hosted.described):
            return False
        return all(source.path in hosted.loaded for source in sources.values())

    def release(self, row: Row, alone: bool) -> None:
        if hosted := self._hosted.pop(self.seat(row, alone), None):
            hosted.worker.end()

    def close(self) -> None:
        for hosted in self._hosted.values():
            hosted.worker.end(sweep=False)  # the nursery sweeps once for all
