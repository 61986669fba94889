"""Run a plan on a Dask cluster: a lane for each Dask worker, and each cell whole on one host."""

import logging
import queue
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from types import TracebackType

from distributed import Client

from ...environments.installers import say
from ...errors import UsageError
from ...files import digest
from ...plan.keys import Keys
from ...plan.model import Job, Plan
from ...registry.backends import Runtime
from ...registry.methods import Suite
from ..cell import CellRun, Finished, Run, Standing, standing
from ..session import Outcome, Session
from ..settings import Settings
from . import relay
from .bench import POLL, Absent, Lost, Remote, Unfit
from .messages import Recipe, Setup, build_names, pack, pins

_CONNECT_SECONDS = 3
#: A cell that loses this many workers, or a worker this many agents, is taken to be the cause.
_MOST_LOSSES = 3


def _connect(address: str) -> Client:
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # a failure gets one line, ours
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False, direct_to_workers=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = " ".join(str(error).split())[:200]
        raise UsageError(f"no Dask scheduler answers at {address}: {cause}") from error


def _installed(runtime: Runtime) -> str:
    """Stands for a host's packages in a key. A host that ran a cell may never be seen again."""
    return digest(["cluster", pins(runtime), runtime.command, dict(runtime.variables)])


class _Backlog:
    """The cells that wait, by the host that has run a part of them."""

    def __init__(self) -> None:
        self._waiting: dict[str, deque[Job]] = {}
        self._lock = threading.Lock()

    def put(self, job: Job, host: str = "", *, first: bool = False) -> None:
        with self._lock:
            line = self._waiting.setdefault(host, deque())
            (line.appendleft if first else line.append)(job)

    def take(self, host: str = "") -> Job | None:
        with self._lock:
            lines = (self._waiting.get(name) for name in (host, "", *self._waiting))
            return next((line.popleft() for line in lines if line), None)


class _Cores:
    """Which cores of each machine are taken. A Dask worker knows nothing of its neighbours."""

    def __init__(self) -> None:
        self._taken: dict[Remote, tuple[str, list[int]]] = {}
        self._lock = threading.Lock()

    def claim(self, lane: Remote, machine: str, allowed: Sequence[int], count: int) -> list[int]:
        """Empty if too few are free."""
        with self._lock:
            taken = {core for name, cores in self._taken.values() if name == machine for core in cores}
            free = [core for core in allowed if core not in taken][:count]
            if len(free) < count:
                return []
            self._taken[lane] = machine, free
            return free

    def release(self, lane: Remote) -> None:
        with self._lock:
            self._taken.pop(lane, None)


class _Dispatch:
    """One plan on its way through the cluster."""

    def __init__(self, session: "ClusterSession", client: Client, run: Run, setup: Setup) -> None:
        self.session, self.client, self.run, self.setup = session, client, run, setup
        self.backlog, self.cores, self.engine = _Backlog(), _Cores(), relay.engine_code()
        self.threads = {row.threads for job in run.plan.jobs for row in job.rows}
        #: A finished cell, a cell that was given up, or a lane's unexpected failure.
        self.out: queue.SimpleQueue[Finished | Job | BaseException] = queue.SimpleQueue()
        self.lanes: dict[str, tuple[Remote, threading.Thread]] = {}
        self.live: Sequence[str] = ()
        self.refused: dict[str, str] = {}
        self.losses: Counter[Job | str] = Counter()

    def _seat(self, lane: Remote) -> Run:
        """Wait for cores of its own, and start the lane's agent on them."""
        machine, allowed = lane.greet(self.engine)
        count = max((threads for threads in self.threads if threads <= len(allowed)), default=1)
        while not (cores := self.cores.claim(lane, machine, allowed, count)):
            if lane.gone.wait(POLL):
                raise Lost
        place = lane.address.rpartition(":")[0]
        sharing = min(sum(each.rpartition(":")[0] == place for each in self.live), len(allowed) // count)
        settings = replace(self.setup.settings, workers=max(1, sharing))
        host = lane.start(replace(self.setup, cores=cores, settings=settings))
        return replace(self.session.on_host(self.run, host), cores=len(allowed))

    def _serve(self, lane: Remote) -> None:
        job = None
        try:
            run = self._seat(lane)
            while not lane.gone.is_set():
                if job := self.backlog.take(run.keys.machine):
                    self.out.put(CellRun(run, lane, job, standing(run, job)).finish())
                    job = None
                else:
                    lane.gone.wait(POLL)
        except Lost:
            self.losses[job or lane.address] += 1
            if self.losses[lane.address] >= _MOST_LOSSES:
                self.refused[lane.address] = "paritybench does not start there; see that worker's log"
        except Unfit as error:
            self.refused[lane.address] = str(error)
        except BaseException as error:
            self.out.put(error)
        finally:
            lane.stop()
            self.cores.release(lane)
        if job and self.losses[job] >= _MOST_LOSSES:
            self.out.put(job)
        elif job:
            self.backlog.put(job, first=True)

    def _retire(self) -> None:
        """Tell the lanes whose workers have left, and report those that have ended."""
        for address, (lane, thread) in list(self.lanes.items()):
            if address not in self.live:
                lane.gone.set()
            if not thread.is_alive():
                del self.lanes[address]
                why = self.refused.get(address)
                say(f"The worker {address} is not used: {why}" if why else f"Lost the worker {address}")

    def _muster(self) -> None:
        """Give a lane to each worker that has joined."""
        try:
            self.live = list(self.client.nthreads())
        except Exception as error:  # which one depends on when the connection broke
            raise Lost("the connection to the Dask scheduler was lost") from error
        self._retire()
        if self.live and not self.lanes and all(address in self.refused for address in self.live):
            raise Lost(f"no Dask worker can be used; {self.live[0]}: {self.refused[self.live[0]]}")
        for address in self.live:
            if address not in self.lanes and address not in self.refused:
                lane = Remote(self.session.benches[0], self.client, address)
                self.lanes[address] = lane, threading.Thread(target=self._serve, args=[lane], daemon=True)
                self.lanes[address][1].start()

    def _without_host(self, job: Job) -> Finished:
        found = self.session.standing(self.run, job)
        return CellRun(self.run, Absent(self.session.benches[0]), job, found).finish()

    def _ended(self, count: int) -> Iterator[Finished | Job | BaseException]:
        looked, staffed = 0.0, True
        while count:
            if time.monotonic() >= looked + POLL:
                self._muster()
                if staffed and not self.live:
                    say("Waiting for Dask workers")
                looked, staffed = time.monotonic(), bool(self.live)
            if time.monotonic() >= self.session.benches[0].deadline and (job := self.backlog.take()):
                self.out.put(self._without_host(job))
            try:
                yield self.out.get(timeout=POLL)
                count -= 1
            except queue.Empty:
                continue
        self._retire()  # a worker may have been lost since the last look

    def finish(self, work: dict[Job, Standing]) -> Iterator[Finished]:
        count = 0
        for job, found in work.items():
            try:
                if found.pending:
                    raise Lost
                yield self._without_host(job)
            except Lost:
                self.backlog.put(job, next((r.key.host for r in found.current.values() if r.key), ""))
                count += 1
        try:
            for item in self._ended(count):
                if isinstance(item, BaseException):
                    raise item
                if isinstance(item, Job):
                    self.session.problems.append(f"{item.name} was given up: it lost {_MOST_LOSSES} workers")
                else:
                    yield item
        except Lost as error:
            self.session.problems.append(f"{error}. Finished cells are stored, and the same command resumes")
        finally:
            for lane, _ in self.lanes.values():
                lane.gone.set()
                lane.stop()
        self.session.notes += [f"The worker {each} was not used: {why}" for each, why in self.refused.items()]


class ClusterSession(Session):
    """Keys, gates, reviews and the store stay here. Hosts install what they need, and measure."""

    def __init__(self, suite: Suite, settings: Settings, address: str, recipe: Recipe) -> None:
        if settings.workers > 1:
            raise UsageError("--workers is for this machine; with --scheduler, start more Dask workers")
        if not address.strip():
            raise UsageError("--scheduler needs an address, as in tcp://HOST:8786")
        super().__init__(suite, settings)
        self.address, self.recipe = address, recipe
        self.problems: list[str] = []
        self.notes: list[str] = []
        self._client: Client | None = None
        self._keys = cache(lambda host: Keys(settings.timing, host, _installed))

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._client:
            self._client.close()
        super().__exit__(kind, error, trace)

    def install(self, runtimes: Iterable[Runtime]) -> None:
        """Each host installs its own."""

    def on_host(self, run: Run, host: str) -> Run:
        return replace(run, keys=self._keys(host))

    def context(self, plan: Plan) -> Run:
        """For no host in particular, so with no limit on threads."""
        return replace(self.on_host(super().context(plan), ""), cores=sys.maxsize)

    def standing(self, run: Run, job: Job) -> Standing:
        """On the host that has done most of the cell, the latest among equals."""
        history, _ = self.workspace.store.history(run.cell_name(job))
        hosts = dict.fromkeys(r.key.host for records in history.values() for r in records[::-1] if r.key)
        found = (standing(self.on_host(run, host), job) for host in hosts or [""])
        return min(found, key=lambda each: len(each.pending))

    def _finish_all(self, run: Run, work: dict[Job, Standing]) -> Iterator[Finished]:
        plan = run.plan
        shipment = pack(plan, self.recipe, self.settings.results)
        methods = list(dict.fromkeys(job.method.name for job in plan.jobs))
        setup = Setup(self.recipe, shipment, methods, build_names(plan), self.settings, ())
        self._client = self._client or _connect(self.address)
        return _Dispatch(self, self._client, run, setup).finish(work)

    def run(self, plan: Plan, each: Callable[[Finished], None] | None = None) -> Outcome:
        outcome = super().run(plan, each)
        outcome.notes += self.notes
        if self.problems:  # they are the cause, if nothing was compared
            outcome.problems = self.problems + (outcome.problems if outcome.cells else [])
        return outcome
