"""Find a smaller cell on which a row fails in the same way."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...errors import UsageError
from ...gates.judge import usable
from ...gates.rulings import gate_1
from ...plan.model import Job, Row
from ...registry.sample import Sample
from .causes import Cause
from .differences import NEARLY_EQUAL
from .probing import Case, Prober

_FEWEST = (3, 1)
#: Both sides go first, since a failure that needs a square table survives no large step on one alone.
_AXES = ((0, 1), (0,), (1,))
#: A difference that grows or shrinks more than this many times is taken for another one.
_SIZE_RATIO = 30.0
#: The relative nudge to X under which a well-posed cell keeps its answer.
_NUDGE = 1e-13


def _nudged(sample: Sample) -> Sample:
    return replace(sample, X=sample.X * (1 + _NUDGE * sample.noise("nudge", sample.n, sample.p)))


def _kinds(case: Case) -> list[tuple[str, str]]:
    return [
        (name, finding.kind if finding and finding.kind != NEARLY_EQUAL else "")
        for name, finding in case.findings.items()
    ]


def _sizes(case: Case) -> list[float]:
    """Of each failed comparison: by the rule's own measure, unless the rule allows no difference at all."""
    comparisons = case.failure.ruling.comparisons if case.failure.ruling else {}
    failed = (comparisons[name] for name in case.failed)
    return [each.excess if each.tolerance else each.rmse_rel or math.inf for each in failed]


class Shrinker:
    """`witness` is a row that runs the original cell well, and so must run the smaller one."""

    def __init__(
        self,
        prober: Prober,
        fits: Callable[[Job], bool],
        case: Case,
        causes: Sequence[Cause],
        witness: Row | None,
    ) -> None:
        self.prober, self.fits, self.case, self.causes, self.witness = prober, fits, case, causes, witness

    def _resized(self, n: int, p: int) -> Job:
        """Generated data is made anew, so that `run --sizes` gives it too; a user's table is cut."""
        job, old = self.case.job, self.case.job.dataset
        params = dict(job.params)
        for name, declared in job.method.params.items():
            if callable(declared) and params[name] == declared(old.n, old.p):
                params[name] = declared(n, p)
        job = replace(job, params=params)
        if not old.source:
            return replace(job, dataset=replace(old, n=n, p=p))
        return self.prober.with_data(
            job, lambda s: replace(s, X=s.X[:n, :p], y=s.y[:n], X_heldout=s.X_heldout[:, :p])
        )

    def _well_posed(self, job: Job) -> bool:
        """Past the data's rank, or at a tie, rounding decides the answer, and any two programs differ."""
        if not self.witness:
            return True
        if not usable(job, self.prober.record(job, self.witness)):
            return False
        before, after = (
            self.prober.outputs(each, self.witness) for each in (job, self.prober.with_data(job, _nudged))
        )
        return bool(gate_1(job.method, after, before).ok)

    def _alike(self, other: Case) -> bool:
        if other.error != self.case.error or _kinds(other) != _kinds(self.case):
            return False
        sizes = zip(_sizes(self.case), _sizes(other), strict=True)
        similar = all(before / _SIZE_RATIO <= after <= before * _SIZE_RATIO for before, after in sizes)
        return similar and all(cause.holds(other) for cause in self.causes)

    def _attempt(self, n: int, p: int) -> Case | None:
        try:
            job = self._resized(n, p)
            other = self.prober.again(self.case, job) if self.fits(job) else None
            return other if other and self._alike(other) and self._well_posed(job) else None
        except (
            UsageError,
            ArithmeticError,
            ValueError,
        ):  # the registry cannot derive an input or a parameter
            return None

    def smallest(self, seconds: float) -> tuple[Case, bool]:
        """Halve the sides in turn, then take ever smaller steps, until no step keeps the failure.

        The flag is False if the time ran out before that.
        """
        best, before, deadline = self.case, None, time.monotonic() + seconds
        while best is not before:
            before = best
            for axes in _AXES:
                size = [best.job.dataset.n, best.job.dataset.p]
                step = min(size[axis] for axis in axes) // 2
                while step:
                    if time.monotonic() > deadline:
                        return best, False
                    smaller = [each - step * (axis in axes) for axis, each in enumerate(size)]
                    allowed = all(smaller[axis] >= _FEWEST[axis] for axis in axes)
                    if allowed and (other := self._attempt(*smaller)):
                        best, size, step = other, smaller, min(step, *(smaller[axis] // 2 for axis in axes))
                    else:
                        step //= 2
        return best, True
