"""What a row's samples say. No distribution is assumed: timings are skewed and have outliers."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from math import comb

#: Fewer samples say nothing about noise.
FEWEST_FOR_NOISE = 5
#: A row is noisy if its interquartile range exceeds this share of its median.
NOISY_ABOVE = 0.1


def quantile(ordered: Sequence[float], share: float) -> float:
    position = share * (len(ordered) - 1)
    below = int(position)
    above = min(below + 1, len(ordered) - 1)
    return ordered[below] + (position - below) * (ordered[above] - ordered[below])


def noise(samples: Sequence[float]) -> float | None:
    """The interquartile range over the median, or None if there are too few samples."""
    if len(samples) < FEWEST_FOR_NOISE:
        return None
    ordered = sorted(samples)
    return (quantile(ordered, 0.75) - quantile(ordered, 0.25)) / (quantile(ordered, 0.5) or 1.0)


@cache
def _rank(count: int, confidence: float) -> tuple[int, float]:
    """How many samples to leave out at each end, and the coverage that the rest have."""
    tails = accumulate(comb(count, below) / 2**count for below in range((count + 1) // 2))
    coverages = [1 - 2 * tail for tail in tails]
    rank = max(0, sum(coverage >= confidence for coverage in coverages) - 1)
    return rank, coverages[rank]


def median_interval(ordered: Sequence[float], confidence: float = 0.95) -> tuple[float, float, float]:
    """The narrowest interval between order statistics that covers the median, and its exact coverage.

    With too few samples for `confidence` (six, at 95 %), it is their whole range, with its lower coverage.
    """
    rank, coverage = _rank(len(ordered), confidence)
    return ordered[rank], ordered[-1 - rank], coverage
