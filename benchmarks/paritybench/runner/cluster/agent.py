"""One lane of a run, on a cluster's host: it measures what the client asks for, and judges nothing."""

import os
import sys
import threading
from argparse import Namespace
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

from ...environments.builds import NO_BUILD, Build, resolve_builds
from ...errors import UsageError
from ...files import BUNDLED
from ...plan.keys import host
from ...plan.model import Job, Row
from ...plan.selection import select_methods
from ...records.store import Record
from ...registry.loader import all_backends
from ..session import Session
from .messages import (
    BuildName,
    Measure,
    Measured,
    RowName,
    Setup,
    is_bundled,
    references_of,
    signature,
)


def _copy_of(path: Path) -> Path:
    """Where a file of the client's is on this host. Files keep their places relative to each other."""
    return Path.cwd() / "client" / path.relative_to(path.anchor)


class Agent:
    def __init__(self, setup: Setup) -> None:
        os.sched_setaffinity(0, setup.cores)
        for path, (content, mode) in setup.shipment.files.items():
            (copy := _copy_of(path)).parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
            copy.chmod(mode & 0o700)

        def here(path: Path) -> Path:
            bundled = setup.shipment.bundled
            return BUNDLED / path.relative_to(bundled) if is_bundled(path, bundled) else _copy_of(path)

        paths = {name: path and here(path) for name, path in setup.recipe.paths.items()}
        self.suite = setup.recipe.make(Namespace(**paths))
        self.builds = {name.spelling: self._build(name) for name in setup.builds}
        methods, _ = select_methods(self.suite, setup.methods, next(iter(self.builds.values())).file)
        self.methods = {method.name: method for method in methods}
        self.backends = {backend.name: backend for backend in all_backends(self.suite, methods)}
        # Each of the host's lanes gets its share of the memory, as with --workers.
        settings = replace(setup.settings, results=Path.cwd(), max_memory=setup.settings.memory, workers=1)
        self.session = Session(self.suite, settings)

    def _build(self, name: BuildName) -> Build:
        if name.file:
            return Build(file=_copy_of(name.file), spelling=name.spelling)
        return resolve_builds(self.suite.library, [name.spelling], None)[0][0]

    def _row(self, method: str, name: RowName) -> Row:
        build = replace(self.builds[name.spelling], label=name.label) if name.spelling else NO_BUILD
        reference = None if name.reference is None else references_of(self.methods[method])[name.reference]
        return Row(self.backends[name.backend], name.threads, build, reference)

    def measure(self, request: Measure) -> Measured:
        bench, workspace, dataset = self.session.benches[0], self.session.workspace, request.dataset
        for name in request.discard:
            bench.discard(self._row(request.method, name))
        dataset = replace(dataset, source=dataset.source and _copy_of(dataset.source))
        rows = tuple(self._row(request.method, name) for name in request.rows)
        job = Job(self.methods[request.method], dataset, dataset.name, request.params, rows, ())
        ours = signature(workspace.data, job, rows)
        if other := [part for part, value in request.expected.items() if ours.get(part) != value]:
            raise UsageError(f"its {other[0]} differs from this machine's")
        records: dict[Row, Record] = {}
        bench.measure(job, rows, records.__setitem__, timed=request.timed, alone=request.alone)
        names = {name for record in records.values() for name in record.arrays.values()}
        files = [workspace.arrays.folder / workspace.arrays.relative(name) for name in names]
        arrays = [file.read_bytes() for file in files]
        for file in files:  # the client keeps them
            file.unlink()
        return Measured([records[row] for row in rows], arrays)


def _end_with_relay() -> None:
    """Even in mid-call. The nursery's reaper then ends the workers."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def serve(channel: Connection) -> None:
    """The first message is a `Setup`, answered with the host's name. A failure is the last answer."""
    threading.Thread(target=_end_with_relay, daemon=True).start()
    try:
        agent = Agent(channel.recv())
        channel.send(host())
        while True:
            channel.send(agent.measure(channel.recv()))
    except EOFError:
        return
    except Exception as error:
        plain = isinstance(error, UsageError | OSError)
        channel.send(UsageError(str(error) if plain else repr(error)))


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
