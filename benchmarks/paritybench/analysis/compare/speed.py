"""Speed ratios of two builds, from interleaved pairs of calls in ever fresh pairs of processes.

Two processes on one build differ by a few per cent for as long as they live, and no number of calls averages
that out. The unit of replication is therefore the round: new workers for both sides, and one ratio a row.
"""

import math
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median, stdev
from typing import TypeVar

from scipy.special import stdtrit

from ...environments.installers import say
from ...plan.model import Job, Row
from ...runner.sampling import OUT_OF_BUDGET
from ...runner.session import Session
from ...workers.process import Fault

#: The chance that any interval of a comparison, at any look, misses its true ratio.
ALPHA = 0.05
#: The rounds after which a row may stop.
LOOKS = (8, 16, 32)
#: The smallest change that is reported: two copies of one file can differ by less in every process.
THRESHOLD = 0.05
#: The chance, at one look, of letting go of a row that changed by twice the threshold.
_MISSED = 0.01

Name = TypeVar("Name", bound=Hashable)
Pair = tuple[tuple[Job, Row], tuple[Job, Row]]


@dataclass(frozen=True)
class Ratio:
    """The new time over the old."""

    estimate: float
    low: float
    high: float
    #: slower, faster, same or undecided.
    verdict: str
    old_ms: float
    new_ms: float


#: One round's milliseconds a call, pair by pair: the old side's, and the new side's.
Round = Sequence[Sequence[float]]


def ratio_of(rounds: Sequence[Round], comparisons: int, threshold: float) -> Ratio:
    """Student's interval for the rounds' log ratios, with Bonferroni's correction for rows and looks."""
    logs = [median(math.log(new / old) for old, new in zip(*each, strict=True)) for each in rounds]
    centre, error, freedom = fmean(logs), stdev(logs) / math.sqrt(len(logs)), len(logs) - 1
    margin = -error * stdtrit(freedom, ALPHA / (2 * comparisons * len(LOOKS)))
    if abs(centre) >= math.log1p(threshold):
        verdict = "undecided" if abs(centre) <= margin else "slower" if centre > 0 else "faster"
    else:
        reach = abs(centre) - error * stdtrit(freedom, _MISSED)
        verdict = "same" if reach < math.log1p(2 * threshold) else "undecided"
    old_ms, new_ms = (median(median(each[side]) for each in rounds) for side in (0, 1))
    low, high = math.exp(centre - margin), math.exp(centre + margin)
    return Ratio(math.exp(centre), low, high, verdict, old_ms, new_ms)


def sample_until_decided(
    names: Sequence[Name], one_round: Callable[[int, list[Name]], Mapping[Name, Round]], threshold: float
) -> dict[Name, Ratio]:
    """A row that `one_round` leaves out is sampled no more."""
    rounds: dict[Name, list[Round]] = {name: [] for name in names}
    ratios: dict[Name, Ratio] = {}
    for number in range(1, LOOKS[-1] + 1):
        if not rounds:
            break
        rounds = {name: [*rounds[name], each] for name, each in one_round(number, list(rounds)).items()}
        if number in LOOKS:
            ratios |= {name: ratio_of(each, len(names), threshold) for name, each in rounds.items()}
            rounds = {name: each for name, each in rounds.items() if ratios[name].verdict == "undecided"}
    return ratios


def _apart(pair: Pair) -> list[tuple[Job, Row]]:
    """Rows with equal builds would share a worker."""
    return [
        (job, replace(row, build=replace(row.build, label=f"{row.build.label} ({side})")))
        for side, (job, row) in zip(("old", "new"), pair, strict=True)
    ]


def measure(
    session: Session, pairs: Mapping[Name, Pair], threshold: float
) -> tuple[dict[Name, Ratio], dict[Name, str]]:
    """Each pair's ratio, and why any could not be timed to the end. Nothing is stored or reused."""
    bench = session.benches[0]
    failures: dict[Name, str] = {}

    def one_round(number: int, names: list[Name]) -> dict[Name, Round]:
        say(f"Timing round {number}: {len(names)} of {len(pairs)} rows")
        for each in session.benches:
            each.restart()
        # Going first and each core fall to both sides alike.
        order, core = (-1) ** number, session.cores[number // 2 % len(session.cores)]
        found: dict[Name, Round] = {}
        for name in names:
            if time.monotonic() >= bench.deadline:
                failures[name] = OUT_OF_BUDGET
                continue
            try:
                samples = bench.pairs(_apart(pairs[name])[::order], core)[::order]
            except Fault as fault:
                failures[name] = OUT_OF_BUDGET if time.monotonic() >= bench.deadline else str(fault)
                continue
            if min(map(min, samples)) > 0:
                found[name] = samples
            else:
                failures[name] = "the worker's clock did not move"
        return found

    return sample_until_decided(list(pairs), one_round, threshold), failures
