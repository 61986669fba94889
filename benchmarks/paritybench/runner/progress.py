"""A bar with an ETA on a terminal, and a plain line for each cell in a log."""

import sys
import time
from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from typing import Self

from ..plan.model import Job
from .cell import Finished, Standing


def estimate(job: Job, found: Standing, n_runs: int = 10) -> float:
    """Seconds for a cell's pending rows: what they last cost, or else what PLS costs at that size."""
    guess = 0.01 + (n_runs + 1) * 3e-8 * job.dataset.n * job.dataset.p
    return sum(guess if seconds is None else seconds for _, seconds in found.pending.values())


def clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))


class Progress:
    def __init__(self, work: Mapping[Job, Standing]) -> None:
        self._weights = {job: estimate(job, found) + 0.01 for job, found in work.items() if found.pending}
        self._total, self._cells, self._done = sum(self._weights.values()), len(self._weights), 0.0
        self._started, self._bar = time.monotonic(), None
        if self._weights and sys.stderr.isatty():
            from rich import console, progress

            # Redrawn only between cells: a refresh thread would compete with the timed calls.
            columns = progress.BarColumn(), progress.TextColumn("{task.description}", markup=False)
            self._bar = progress.Progress(
                *columns, console=console.Console(stderr=True), auto_refresh=False, transient=True
            )
            self._task = self._bar.add_task(f"0/{self._cells} cells", total=self._total)

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar:
            self._bar.stop()

    def advance(self, finished: Finished) -> None:
        if not (weight := self._weights.pop(finished.cell.job, 0)):
            return
        self._done += weight
        left = (time.monotonic() - self._started) * (self._total - self._done) / self._done
        counts = ", ".join(
            f"{n} {status}" for status, n in Counter(r.status for r in finished.results).items()
        )
        done = self._cells - len(self._weights)
        line = f"[{done}/{self._cells}, ETA {clock(left)}] {finished.cell.job.name}: {counts}"
        if self._bar:
            self._bar.update(self._task, completed=self._done, description=line, refresh=True)
        else:
            print(line, file=sys.stderr, flush=True)
