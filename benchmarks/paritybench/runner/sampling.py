"""Time the rows of one cell in interleaved rounds, and collect what they give (docs/timing.md)."""

import errno
import math
import os
import shutil
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from ..dataset.cache import Source
from ..gates.rulings import REFUSAL
from ..plan.keys import host
from ..plan.model import Job, Row
from ..records.arrays import REPLICATES, Damaged, Outputs, parse, standard
from ..records.statistics import NOISY_ABOVE, noise
from ..records.store import Record
from ..registry.rules import Distribution
from ..workers.pool import Cancelled, Hosted, Nursery, Pool
from ..workers.process import Fault, OutOfMemory, Refused, Reply, TimedOut
from .settings import Settings, Workspace

#: A sample lasts at least this many ticks of the worker's clock, so that the clock's step costs under 1 %.
_TICKS = 100
_LARGEST_BATCH = 100_000
#: A row that has been sampled this long, and this often, is sampled no more.
_ENOUGH_SECONDS, _ENOUGH_SAMPLES = 2.0, 3
#: Long calls vary little within one pair of processes, so more pairs of them add little.
_ENOUGH_PAIRED_MS = 250.0

#: A shorter call is made twice a turn: the first wins back the processor's caches from the other rows.
_SHORT_SECONDS = 0.025

OUT_OF_BUDGET = "skipped: the --budget ran out"

Commit = Callable[[Row, Record], None]


@dataclass(frozen=True)
class _Sitting:
    """What the rows of one measurement share."""

    job: Job
    sources: Mapping[str, Source]
    n_runs: int
    alone: bool
    #: A build and a first output -> the replicates that followed it.
    replicates: dict[object, dict[str, str]] = field(default_factory=dict)


class _Attempt:
    """One row on its way to a record."""

    def __init__(self, bench: "Bench", sitting: _Sitting, row: Row) -> None:
        self.bench, self.sitting, self.row, self.job = bench, sitting, row, sitting.job
        self.record = Record("ok", host=host())
        self.hosted: Hosted | None = None
        self.last = 0.0

    def seat(self) -> Hosted:
        """A worker with the adapter loaded and the data parsed. No row is charged for this."""
        hosted = self.bench.pool.get(self.row, self.sitting.alone)
        self.record.versions = hosted.described[self.row.backend.name, self.row.adapter]
        self.bench.pool.load(hosted, self.job.dataset, self.sitting.sources)
        return hosted

    def _ask(self, operation: str, **fields: Any) -> Reply:
        assert self.hosted
        started = time.monotonic()
        left = min(self.bench.settings.timeout - self.record.seconds, self.bench.deadline - started)
        try:
            return self.hosted.worker.ask({"op": operation, "slot": self.row.backend.name, **fields}, left)
        finally:
            self.last = time.monotonic() - started
            self.record.seconds += self.last

    def _bind(self, **changed: object) -> None:
        request = self.job.request(self.row.reference)
        request["params"] |= changed
        inputs = {
            name: {"path": str(s.path), "columns": s.columns} for name, s in self.sitting.sources.items()
        }
        self._ask("bind", adapter=str(self.row.adapter), inputs=inputs, threads=self.row.threads, **request)

    def _call(self, batch: int) -> tuple[float, float]:
        reply = self._ask("call", batch=batch)
        if reply.seconds is None:
            raise Fault("the worker's reply to call has no seconds")
        return reply.seconds, reply.cpu

    def _warm_up(self) -> bool:
        """Bind and call once. False if the method expects an error and the row gave one."""
        self.hosted = self.seat()
        self.hosted.rows += 1
        self._bind()
        self.hosted.worker.reset_peak()
        try:
            self._call(1)
        except Refused as refusal:
            if not self.job.method.expect_error:
                raise
            self.record.note = f"refused: {refusal}"
            return False
        self.record.peak_mb = self.hosted.worker.peak_mb()
        return True

    def _sample(self) -> tuple[float, float]:
        """Wall and CPU milliseconds of one call."""
        assert self.hosted
        if not self.hosted.worker.alive:  # another row took it down
            self._warm_up()
        while True:
            batch, shortest = self.record.batch, _TICKS * self.hosted.tick
            seconds, cpu = self._call(batch)
            if seconds >= shortest or batch >= _LARGEST_BATCH:
                return round(seconds / batch * 1e3, 7), cpu / batch * 1e3
            growth = 2 * shortest / max(seconds, self.hosted.tick)
            self.record.batch = min(_LARGEST_BATCH, math.ceil(batch * growth))

    def _time_is_short(self) -> bool:
        """Leave room for one more call and for the untimed work."""
        calls = 3 + (self.job.method.replicates.count if self.job.method.replicates else 0)
        return self.record.seconds + calls * self.last > self.bench.settings.timeout

    def _series(self) -> Generator[None, None, list[tuple[float, float]]]:
        samples: list[tuple[float, float]] = []
        started = self.record.seconds
        while len(samples) < self.sitting.n_runs:
            enough = len(samples) >= _ENOUGH_SAMPLES and self.record.seconds - started >= _ENOUGH_SECONDS
            if enough or (samples and self._time_is_short()):
                break
            yield
            if self.last < _SHORT_SECONDS:
                self._sample()
            samples.append(self._sample())
        return samples

    def _time(self) -> Iterator[None]:
        samples = yield from self._series()
        first = noise([wall for wall, _ in samples]) or 0.0
        if first > NOISY_ABOVE and not self._time_is_short():
            again = yield from self._series()
            if (second := noise([wall for wall, _ in again])) is not None and second < first:
                samples = again
        if samples:
            self.record.samples = [wall for wall, _ in samples]
            self.record.cpu_ms = round(sum(cpu for _, cpu in samples) / len(samples), 5)

    def _observe(self, names: list[str]) -> Outputs:
        assert self.hosted
        folder, outputs = self.hosted.worker.folder, {}
        for name, file in self._ask("observe", names=names, folder=str(folder)).files.items():
            try:
                path = folder / Path(file).name
                outputs[name] = standard(parse(path.read_bytes()))
                path.unlink()  # or a worker that writes nothing would pass on another row's file
            except (Damaged, OSError) as error:
                raise Fault(f"the observation {name} cannot be read: {error}") from error
        return outputs

    def _replicate(self, first: Outputs) -> dict[str, str]:
        """A failed replicate is left out and one of another form is NaN; the gate counts both."""
        plan = self.job.method.replicates
        assert plan
        rules = {each.name: each.rule for each in self.job.method.observations}
        series: dict[str, list[Any]] = {n: [] for n in first if isinstance(rules.get(n), Distribution)}
        for step in range(1, plan.count + 1):
            try:
                self._bind(**{plan.parameter: self.job.params[plan.parameter] + step})
                self._call(1)
                outputs = self._observe(list(series))
            except Refused:
                continue
            for name in series.keys() & outputs.keys():
                values = outputs[name]
                valid = values.shape == first[name].shape and not values.dtype.names
                series[name].append(values.ravel() if valid else np.full(first[name].size, np.nan))
        put = self.bench.workspace.arrays.put
        return {name + REPLICATES: put(np.array(rows)) for name, rows in series.items()}

    def _collect(self) -> None:
        outputs = self._observe(self.job.wanted)
        arrays = {name: self.bench.workspace.arrays.put(values) for name, values in outputs.items()}
        if self.job.method.replicates and (primary := arrays.get(self.job.method.observations[0].name)):
            # Bindings of one build that give the same bits for one seed run the same code for the others.
            same = (self.row.build, self.row.threads, primary, frozenset(arrays))
            twin = self.row if self.row.external else same
            if twin not in self.sitting.replicates:
                self.sitting.replicates[twin] = self._replicate(outputs)
            arrays |= self.sitting.replicates[twin]
        self.record.arrays = arrays

    def _work(self) -> Iterator[None]:
        accepted = self._warm_up()
        if self.job.method.expect_error:
            if accepted and self.row.reference and self.row.reference is self.job.method.oracle:
                raise Fault("the oracle accepted an input that the registry calls malformed")
            self.record.arrays = {REFUSAL.name: self.bench.workspace.arrays.put(np.array(not accepted))}
        else:
            yield from self._time()
            self._collect()
        if self.hosted and self.row.external:
            self.bench.pool.check_independent(self.hosted)

    def calls(self, core: int) -> Iterator[float]:
        """Milliseconds of call after call, of which the first is cold. One thread stays on `core`."""
        self.hosted = self.seat()
        if self.row.threads == 1:
            os.sched_setaffinity(self.hosted.worker.pid, {core})
        self._bind()
        while True:
            yield self._sample()[0]

    def steps(self) -> Iterator[None]:
        """Pauses after each call, so that other rows take their turn. At the end the record is whole."""
        try:
            yield from self._work()
        except Fault as fault:
            self._fail(fault)
        self.record.reused = bool(self.hosted and self.hosted.rows > 1)

    def _fail(self, fault: Fault) -> None:
        settings, record = self.bench.settings, self.record
        record.outcome, record.reason, record.samples, record.arrays = fault.outcome, str(fault), [], {}
        if isinstance(fault, OutOfMemory):
            record.limit = settings.memory
        elif isinstance(fault, TimedOut) and time.monotonic() >= self.bench.deadline:
            record.outcome, record.reason = "not_run", OUT_OF_BUDGET
        elif isinstance(fault, TimedOut):
            record.reason, record.limit = f"timeout after {settings.timeout:g} s", settings.timeout
        elif shutil.disk_usage(self.bench.workspace.cache).free < 2**16 or "No space left" in record.reason:
            raise OSError(errno.ENOSPC, "No space left on device", str(self.bench.workspace.cache))


class Bench:
    """One lane: its workers, and the cores that they have to themselves."""

    def __init__(self, nursery: Nursery, workspace: Workspace, settings: Settings, deadline: float) -> None:
        self.nursery, self.workspace, self.settings, self.deadline = nursery, workspace, settings, deadline
        self.pool = Pool(nursery)

    def measure(
        self, job: Job, rows: Sequence[Row], commit: Commit, *, timed: bool = True, alone: bool = False
    ) -> None:
        """Run the rows, handing each record to `commit` as it ends. `alone` gives each a fresh process."""
        with self.workspace.data.holding(job.dataset):
            n_runs = self.settings.n_runs if timed else 0
            sitting = _Sitting(job, self.workspace.data.sources(job), n_runs, alone or self.settings.isolate)
            for _, group in groupby(rows, key=lambda row: row.threads):
                attempts = [_Attempt(self, sitting, row) for row in group]
                self._seat_all(attempts, sitting)
                self._interleave(attempts, commit)

    def once(self, job: Job, row: Row, *, timed: bool = False) -> Record:
        """One row's record, which is not stored."""
        records: list[Record] = []
        self.measure(job, [row], lambda _, record: records.append(record), timed=timed)
        return records[0]

    def pairs(self, sides: Sequence[tuple[Job, Row]], core: int) -> list[list[float]]:
        """Each of two rows' milliseconds, called in the order AB BA AB BA. Raises `Fault` if either fails."""
        data = self.workspace.data
        with data.holding(sides[0][0].dataset), data.holding(sides[1][0].dataset):
            attempts = [_Attempt(self, _Sitting(job, data.sources(job), 0, False), row) for job, row in sides]
            self._seat_all(attempts, attempts[0].sitting)
            calls = [attempt.calls(core) for attempt in attempts]
            for side in calls:
                next(side)
            samples: list[list[float]] = [[], []]
            for turn in range(self.settings.n_runs):
                for index in (turn % 2, 1 - turn % 2):
                    samples[index].append(next(calls[index]))
                if sum(map(sum, samples)) > _ENOUGH_PAIRED_MS:
                    break
            return samples

    def restart(self) -> None:
        """End every worker, so that the next rows get fresh ones."""
        self.pool.close()
        self.pool = Pool(self.nursery)

    def discard(self, row: Row) -> None:
        """End the worker that this row shares with others."""
        self.pool.release(row, alone=False)

    def _seat_all(self, attempts: Sequence[_Attempt], sitting: _Sitting) -> None:
        """Start workers and parse data side by side, while nothing is being timed."""
        waiting: dict[object, list[_Attempt]] = {}
        for attempt in attempts:
            if not self.pool.holds(attempt.row, sitting.alone, sitting.sources):
                waiting.setdefault(self.pool.seat(attempt.row, sitting.alone), []).append(attempt)

        def seat(group: list[_Attempt]) -> None:
            for attempt in group:
                try:
                    attempt.seat()
                except (Fault, Cancelled, OSError):
                    continue  # the row meets it again on its first turn, and records it

        threads = [threading.Thread(target=seat, args=[group], daemon=True) for group in waiting.values()]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def _interleave(self, attempts: Sequence[_Attempt], commit: Commit) -> None:
        """Each round starts with another row, so that none always follows the same neighbour."""
        turns, rounds = {attempt: attempt.steps() for attempt in attempts}, 0
        while order := list(turns):
            start, rounds = rounds % len(order), rounds + 1
            for attempt in order[start:] + order[:start]:
                ended = next(turns[attempt], True)
                if self.nursery.closed:
                    raise Cancelled
                if ended:
                    del turns[attempt]
                    commit(attempt.row, attempt.record)
                    if attempt.sitting.alone:
                        self.pool.release(attempt.row, alone=True)
