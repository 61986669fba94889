"""Look for a variant, a parameter value or a scaling of the data under which two rows would agree."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ...gates.judge import usable
from ...plan.model import Job
from ...registry.methods import Params
from ...registry.sample import Sample
from ..faults import neighbours
from .probing import Case, Prober, has_tables

_MOST_SWITCHES = 5


@dataclass(frozen=True)
class Cause:
    kind: str
    detail: str
    #: Whether it also accounts for the same rows' failure on another cell.
    holds: Callable[[Case], bool]
    variant: str = ""


def _centred(sample: Sample) -> Sample:
    mean = sample.X.mean(axis=0)
    return replace(sample, X=sample.X - mean, X_heldout=sample.X_heldout - mean)


def _scaled(sample: Sample) -> Sample:
    spread = sample.X.std(axis=0, ddof=1)
    spread = np.where(spread > 0, spread, 1.0)
    return replace(sample, X=sample.X / spread, X_heldout=sample.X_heldout / spread)


_PREPARATIONS = {
    "scaling": ("each column of X divided by its standard deviation", _scaled),
    "centring": ("each column of X less its mean", _centred),
}


def _changes(job: Job) -> Iterator[Params]:
    """One parameter at a nearby or a neutral value, then two switches at once."""
    seed = job.method.replicates.parameter if job.method.replicates else None
    for name, value in job.params.items():
        neutral: list[object] = [0.0, 0.5, 1.0] if type(value) is float else [1] * (type(value) is int)
        for other in dict.fromkeys([*neighbours(value), *neutral]):
            if other != value and name != seed:
                yield {name: other}
    switches = [name for name, value in job.params.items() if isinstance(value, bool)]
    for pair in combinations(switches[:_MOST_SWITCHES], 2):
        yield {name: not job.params[name] for name in pair}


def _spelt(params: Params) -> str:
    return ", ".join(f"{name}={json.dumps(value)}" for name, value in params.items())


class Search:
    """`fits` says whether the suite allows a cell's parameters at its size."""

    def __init__(self, prober: Prober, fits: Callable[[Job], bool]) -> None:
        self.prober, self.fits = prober, fits

    def _mended(self, case: Case, changed: Job, side: int) -> list[str]:
        """The failed observations that agree once one side (0: the row) runs the changed cell."""
        row = case.comparator if side else case.row
        assert row
        if not (self.fits(changed) and usable(changed, self.prober.record(changed, row))):
            return []
        sides = [case.failure.got, case.failure.comparator]
        sides[side] = self.prober.outputs(changed, row)
        after = self.prober.rule(case.job, case.gate, *sides).comparisons
        assert case.failure.ruling
        before = case.failure.ruling.comparisons
        # A difference at the edge of the tolerance would be tipped over it by any change at all.
        return [
            name
            for name in case.failed
            if name in after
            and after[name].verdict == "exact"
            and after[name].excess <= before[name].excess / 10
        ]

    def _setting(self, case: Case, change: Params, side: int) -> Cause | None:
        def holds(case: Case) -> bool:
            changed = replace(case.job, params={**case.job.params, **change})
            return self._mended(case, changed, side) == case.failed

        rows = (case.row, case.comparator)
        (moved, still), job = (rows[side], rows[1 - side]), case.job
        if not (moved and still and holds(case)):
            return None
        was = _spelt({name: job.params[name] for name in change})
        detail = f"they agree if {moved.backend.name} is given {_spelt(change)} in place of {was}"
        changed = replace(job, params={**job.params, **change})
        if self.prober.record(changed, still).arrays == self.prober.record(job, still).arrays:
            detail += f"; {still.backend.name} gives the same output under both"
        return Cause("setting", detail, holds)

    def _preparation(self, case: Case, kind: str, side: int) -> Cause | None:
        words, prepare = _PREPARATIONS[kind]

        def mended(case: Case) -> list[str]:
            return self._mended(case, self.prober.with_data(case.job, prepare), side)

        # Coefficients change units with the data, so only the first failed observation must agree.
        def holds(case: Case) -> bool:
            return case.failed[0] in mended(case)

        row = case.comparator if side else case.row
        if not (row and holds(case)):
            return None
        detail = f"they agree on {', '.join(mended(case))} if {row.backend.name} is given {words}"
        return Cause(kind, detail, holds)

    def _variant(self, case: Case, name: str) -> Cause | None:
        detail = f"{case.row.backend.name} computes {name}: {case.job.method.variants[name].convention}"
        cause = Cause("variant", detail, lambda case: self.prober.matches(case, name), name)
        return cause if cause.holds(case) else None

    def causes(self, case: Case) -> list[Cause]:
        if not (case.comparator and case.failed):
            return []
        found = [self._variant(case, name) for name in case.job.method.variants]
        settings: list[Cause] = []
        enough: set[str] = set()
        for change in _changes(case.job):
            if enough.isdisjoint(change):
                causes = [cause for side in (0, 1) if (cause := self._setting(case, change, side))]
                settings += causes
                enough.update(change if causes else ())
        if has_tables(case.job) and not settings:
            found += [self._preparation(case, kind, side) for kind in _PREPARATIONS for side in (0, 1)]
        return [*filter(None, found), *settings]
