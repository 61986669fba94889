"""Benches whose workers are on another host. Cells are judged and stored here, as in a local run."""

import pickle
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import Any

from distributed import Client, Future, KilledWorker

from ...errors import UsageError
from ...plan.model import Job, Row
from ...records.arrays import parse
from ...records.store import Record
from ..sampling import OUT_OF_BUDGET, Bench, Commit
from . import relay
from .messages import Measure, Measured, RowName, Setup, references_of, signature

#: Seconds between looks at which workers the scheduler has.
POLL = 0.25


class Lost(Exception):
    """There is no host to ask, or no longer."""


class Unfit(Exception):
    """A host is not the same as this machine, or cannot run the suite."""


class Absent(Bench):
    """Serves the cells that need nothing run."""

    def __init__(self, local: Bench) -> None:
        super().__init__(local.nursery, local.workspace, local.settings, local.deadline)

    def measure(
        self, job: Job, rows: Sequence[Row], commit: Commit, *, timed: bool = True, alone: bool = False
    ) -> None:
        if time.monotonic() < self.deadline:
            raise Lost
        for row in rows:
            commit(row, Record("not_run", OUT_OF_BUDGET))


class Remote(Bench):
    """An agent beside one Dask worker. Its methods raise `Lost`, or `Unfit`."""

    def __init__(self, local: Bench, client: Client, address: str) -> None:
        super().__init__(local.nursery, local.workspace, local.settings, local.deadline)
        self.client, self.address = client, address
        self.gone = threading.Event()
        self._token = uuid.uuid4().hex
        self._lease: Future[Any] | None = None
        self._discarded: list[RowName] = []

    def _finished(self, function: Callable[..., Any], *arguments: object) -> "Future[Any]":
        """A task that is bound to a lost worker would wait for it for ever."""
        done = threading.Event()
        try:
            future = self.client.submit(function, *arguments, workers=[self.address], pure=False)
        except Exception as error:  # a closed client raises nothing more specific
            raise Lost from error
        future.add_done_callback(lambda _: done.set())
        while not done.wait(POLL):
            if self.gone.is_set():
                future.cancel()
                raise Lost
        return future

    def _result(self, future: "Future[Any]") -> Any:
        try:
            return future.result(timeout=600)
        except (KilledWorker, CancelledError, TimeoutError) as error:
            raise Lost from error
        except Exception as error:
            raise Unfit(f"it cannot run this paritybench ({error!r})") from error

    def _ask(self, message: object) -> Any:
        answer = self._result(self._finished(relay.ask, self._token, pickle.dumps(message)))
        if answer is None:
            raise Lost
        if isinstance(reply := pickle.loads(answer), UsageError):
            raise Unfit(str(reply))
        return reply

    def greet(self, engine: str) -> tuple[str, list[int]]:
        """The worker's machine, and the cores that it may use there."""
        facts = self._result(self._finished(relay.greet))
        if facts["engine"] != engine:
            raise Unfit("its paritybench differs from this machine's")
        return facts["kernel"], facts["cores"]

    def start(self, setup: Setup) -> str:
        """Gives the host's name."""
        self._lease = self._finished(relay.start, self._token)
        if self._lease.status == "error":
            self._result(self._lease)
        budget = self.settings.budget and max(self.deadline - time.monotonic(), 1e-9)
        return str(self._ask(replace(setup, settings=replace(setup.settings, budget=budget))))

    def stop(self) -> None:
        self._lease = None

    def measure(
        self, job: Job, rows: Sequence[Row], commit: Commit, *, timed: bool = True, alone: bool = False
    ) -> None:
        names = [RowName.of(row, references_of(job.method)) for row in rows]
        dataset = replace(job.dataset, source=job.dataset.source and job.dataset.source.resolve())
        expected = signature(self.workspace.data, job, rows)
        discarded, self._discarded = self._discarded, []
        request = Measure(
            job.method.name, dataset, dict(job.params), names, timed, alone, expected, discarded
        )
        measured: Measured = self._ask(request)
        for content in measured.arrays:
            self.workspace.arrays.put(parse(content))
        for row, record in zip(rows, measured.records, strict=True):
            commit(row, record)

    def discard(self, row: Row) -> None:
        self._discarded.append(RowName.of(row))
