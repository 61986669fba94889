"""Run a plan: install what it needs, share the cores among lanes, and stop cleanly whatever happens."""

import math
import os
import queue
import shlex
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from types import TracebackType
from typing import Self

from ..environments import is_ready
from ..errors import UsageError
from ..plan.keys import Keys, host
from ..plan.model import Job, Plan
from ..records.results import Result
from ..records.reviews import Review, read_reviews, review_path
from ..registry.backends import Runtime
from ..registry.methods import Suite
from ..workers.pool import Cancelled, Nursery
from . import oracles
from .cell import CellRun, Finished, Run, Standing, standing
from .progress import Progress
from .sampling import Bench
from .settings import Settings, Workspace, machine_memory


@dataclass
class Outcome:
    plan: Plan
    #: Each finished cell's rows.
    cells: dict[Job, Iterable[Result]] = field(default_factory=dict)
    executed: int = 0
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    interrupted: bool = False

    @property
    def results(self) -> list[Result]:
        """In the plan's order, whichever lane finished first."""
        return [result for job in self.plan.jobs for result in self.cells.get(job, ())]

    def raise_if_incomplete(self) -> None:
        """For a command that can make nothing of part of a run."""
        if self.interrupted:
            raise KeyboardInterrupt
        if self.problems:
            raise UsageError(self.problems[0])

    def exit_status(self, *, strict: bool = False) -> int:
        results = self.results
        if self.interrupted or self.problems:
            return 130 if self.interrupted else 2
        return int(any(r.status == "failed" if strict else r.unreviewed_failure for r in results))


def _check_memory(plan: Plan) -> None:
    for job in plan.jobs:
        # Generating takes several copies; each worker keeps the table, and each row a copy of it.
        needed = job.dataset.n * job.dataset.p * 8 * (8 + 2 * len({row.backend for row in job.rows}))
        if needed > machine_memory():
            raise UsageError(
                f"the cell {job.dataset.n}x{job.dataset.p} needs about {needed / 2**30:.0f} GB of memory, "
                f"and this machine has {machine_memory() / 2**30:.0f} GB"
            )


class Session:
    """A results folder and the workers that serve it. Use it in a `with` block, which ends them all."""

    def __init__(self, suite: Suite, settings: Settings) -> None:
        self.settings, self.cores = settings, sorted(os.sched_getaffinity(0))
        if settings.workers > len(self.cores):
            raise UsageError(
                f"--workers {settings.workers} needs a core each, and there are {len(self.cores)}"
            )
        self.workspace = Workspace(suite, settings)
        self.nursery = Nursery(self.workspace.cache / "scratch", suite.library, settings.memory)
        deadline = time.monotonic() + (settings.budget or math.inf)
        self.benches = [
            Bench(self.nursery, self.workspace, settings, deadline) for _ in range(settings.workers)
        ]
        self.reviews = cache(self._reviews)
        self._lanes: list[threading.Thread] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._stop()
        for bench in self.benches:
            bench.pool.close()
        self.workspace.store.close()

    def _stop(self) -> None:
        self.nursery.close()
        for lane in self._lanes:
            lane.join(0.5)

    def _reviews(self, method: str) -> list[Review]:
        return [
            each for folder in self.workspace.tracked for each in read_reviews(review_path(folder, method))
        ]

    def install(self, runtimes: Iterable[Runtime]) -> None:
        """Side by side, and before any timing. A failure is left for the rows that it concerns."""
        if missing := [runtime for runtime in runtimes if not is_ready(runtime)]:
            executor = ThreadPoolExecutor(len(missing))
            list(executor.map(self.nursery.install, missing))
            executor.shutdown()

    def context(self, plan: Plan) -> Run:
        return Run(
            plan,
            self.settings,
            self.workspace,
            Keys(self.settings.timing, host()),
            len(self.cores),
            self.reviews,
        )

    def standing(self, run: Run, job: Job) -> Standing:
        return standing(run, job)

    def check(self, plan: Plan) -> None:
        """Refuse what could only fail later."""
        _check_memory(plan)
        share = len(self.cores) // self.settings.workers
        if too_many := {
            row.threads for job in plan.jobs for row in job.rows if share < row.threads <= len(self.cores)
        }:
            raise UsageError(
                f"--workers {self.settings.workers} leaves {share} core(s) a row, "
                f"too few for {max(too_many)} threads"
            )
        for method in {job.method.name for job in plan.jobs}:
            self.reviews(method)
        if plan.snapshots_only and (lacking := list(self._lacking_snapshots(plan))):
            job, problem = lacking[0]
            flags = ["--algorithms", *dict.fromkeys(job.method.name for job, _ in lacking)]
            flags += dict.fromkeys(shlex.join(job.flags[2:]) for job, _ in lacking)
            more = f" ({len(lacking) - 1} more cannot serve either)" if len(lacking) > 1 else ""
            raise UsageError(
                f"the oracle snapshot of {job.name} is {problem}{more}; "
                f"run: paritybench oracles refresh {' '.join(flags)}"
            )

    def _lacking_snapshots(self, plan: Plan) -> Iterator[tuple[Job, str]]:
        for job in plan.jobs:
            if job.method.oracle and isinstance(found := oracles.stored(self.workspace, job), str):
                yield job, found

    def _lane(
        self, index: int, run: Run, work: Iterator[tuple[Job, Standing]], out: queue.Queue[object]
    ) -> None:
        try:
            share = len(self.cores) // self.settings.workers
            # On Linux this binds the calling thread, and so every worker that it starts.
            os.sched_setaffinity(0, self.cores[index * share : (index + 1) * share])
            for job, found in work:
                if self.nursery.closed:
                    raise Cancelled
                out.put(CellRun(run, self.benches[index], job, found).finish())
                out.join()  # whoever takes the cell may use its workers, and would compete with the next one
            out.put(None)
        except BaseException as error:
            out.put(error)

    def _finish_all(self, run: Run, work: dict[Job, Standing]) -> Iterator[Finished]:
        """Cells that have nothing to run go first, so that an interrupted run still exports them."""
        for job in [job for job, found in work.items() if not found.pending]:
            yield CellRun(run, self.benches[0], job, work.pop(job)).finish()
        out: queue.Queue[object] = queue.Queue()
        shared = iter(list(work.items()))
        self._lanes = [
            threading.Thread(target=self._lane, args=(index, run, shared, out), daemon=True)
            for index in range(self.settings.workers)
        ]
        for lane in self._lanes:
            lane.start()
        for _ in self._lanes:
            for item in iter(out.get, None):
                if isinstance(item, BaseException):
                    raise item
                assert isinstance(item, Finished)
                yield item
                out.task_done()
            out.task_done()

    def run(self, plan: Plan, each: Callable[[Finished], None] | None = None) -> Outcome:
        """Bring every cell up to date. `each` sees a cell's arrays, which are not kept afterwards."""
        self.check(plan)
        outcome = Outcome(plan, notes=list(plan.notes))
        try:
            self.install({row.backend.runtime for job in plan.jobs for row in job.rows if row.adapter})
            run = self.context(plan)
            work = {job: self.standing(run, job) for job in plan.jobs}
            with Progress(work) as progress:
                for finished in self._finish_all(run, work):
                    outcome.cells[finished.cell.job] = finished.results
                    outcome.executed += len(finished.executed)
                    outcome.problems += [each for each in finished.problems if each not in outcome.problems]
                    outcome.notes += finished.notes
                    progress.advance(finished)
                    if each:
                        each(finished)
        except KeyboardInterrupt:
            outcome.interrupted = True
            self._stop()
        except (OSError, sqlite3.OperationalError) as error:
            raise UsageError(f"{error}. Every finished row is stored; the same command resumes.") from error
        results = outcome.results
        compared = any(r.binding_parity_ok is not None or r.reference_parity_ok is not None for r in results)
        if not (
            compared or outcome.interrupted or outcome.problems or any(r.status == "failed" for r in results)
        ):
            why = next((f" ({r.backend}: {r.reason})" for r in results), "")
            outcome.problems.append(f"nothing was compared in this selection{why}")
        return outcome
