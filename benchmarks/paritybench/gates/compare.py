"""Compare one observation with its comparator under one rule."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..records.arrays import Values
from ..registry.rules import Distribution, MaxAbs, Rule, SameLabels, SameSet

GATE_1_TOLERANCE = 1e-6
DRIFT_RMSE = 0.1
DRIFT_JACCARD = 0.5

#: From best to worst.
RANK = {"exact": 0, "drift": 1, "divergent": 2}


@dataclass(frozen=True, slots=True)
class Comparison:
    verdict: str
    tolerance: float
    #: The rule's own measure, in words.
    note: str
    max_diff: float | None = None
    rmse_rel: float | None = None
    #: The measure over the tolerance; it picks the worst of several observations.
    excess: float = math.inf
    residuals: Values | None = None


class Incomparable(Exception):
    """The two sides do not hold the same entries."""


def _some(keys: set[str]) -> str:
    return ", ".join(sorted(keys)[:3]) + (f" and {len(keys) - 3} more" if len(keys) > 3 else "")


def _join(got: Values, want: Values) -> tuple[Values, Values]:
    if not (got.dtype.names and want.dtype.names):
        raise Incomparable("one side is keyed and the other is not")
    ours, theirs = got["key"].tolist(), want["key"].tolist()
    if twice := {key for keys in (ours, theirs) for key, count in Counter(keys).items() if count > 1}:
        raise Incomparable(f"ambiguous keys: {_some(twice)}")
    sides = (("missing", set(theirs) - set(ours)), ("unexpected", set(ours) - set(theirs)))
    if problems := [f"{word} keys: {_some(keys)}" for word, keys in sides if keys]:
        raise Incomparable("; ".join(problems))
    return got["value"][np.argsort(got["key"]), None], want["value"][np.argsort(want["key"]), None]


def align(got: Values, want: Values) -> tuple[Values, Values]:
    """The entries that are finite on both sides, paired by key or by position, as two vectors."""
    if got.dtype.names or want.dtype.names:
        got, want = _join(got, want)
    if got.shape != want.shape and (got.size or want.size):
        raise Incomparable("shape {}x{} against {}x{}".format(*got.shape, *want.shape))
    got, want = got.ravel(), want.ravel()
    finite = np.isfinite(got) & np.isfinite(want)
    if finite.all():
        return got, want
    if not np.array_equal(got[~finite], want[~finite], equal_nan=True):
        raise Incomparable("non-finite values where the other side differs")
    return got[finite], want[finite]


def _relative(residuals: Values, want: Values, largest: float) -> float:
    """Scaled first, so that huge or tiny values neither overflow nor vanish when squared."""
    scale = float(np.abs(want).max())
    if not (largest and scale and math.isfinite(largest)):
        return math.inf if largest else 0.0
    residuals, want = residuals / largest, want / scale
    return largest / scale * math.sqrt(float(np.square(residuals).sum() / np.square(want).sum()))


def _jaccard(got: Values, want: Values) -> float:
    union = np.count_nonzero((got != 0) | (want != 0))
    return float(np.count_nonzero((got != 0) & (want != 0)) / union) if union else 1.0


def _excess(measure: float, tolerance: float) -> float:
    return measure / tolerance if tolerance else math.inf if measure else 0.0


def _graded(excess: float, near: bool) -> str:
    return "exact" if excess <= 1 else "drift" if near else "divergent"


def compare(got: Values, want: Values, rule: Rule | None, *, primary: bool, mask: bool = False) -> Comparison:
    """With no rule, Gate 1's. A primary observation must hold at least one finite number."""
    tolerance = rule.tolerance if rule else GATE_1_TOLERANCE
    try:
        got, want = align(got, want)
    except Incomparable as error:
        return Comparison("divergent", tolerance, str(error))
    if not want.size:
        verdict, excess = ("divergent", math.inf) if primary else ("exact", 0.0)
        return Comparison(verdict, tolerance, "no finite values on either side", excess=excess)
    with np.errstate(over="ignore"):
        residuals = got - want
    largest = float(np.abs(residuals).max())
    relative = _relative(residuals, want, largest)
    near = relative <= DRIFT_RMSE
    if rule is None:
        tolerance *= min(1.0, float(np.abs(want).max()))
    if mask or isinstance(rule, SameSet):
        jaccard = _jaccard(got, want)
        measure, note, near = largest, f"Jaccard {jaccard:.3g}", jaccard >= DRIFT_JACCARD
    elif isinstance(rule, SameLabels):
        measure, note = largest, f"{np.count_nonzero(residuals)} of {want.size} differ"
    elif rule is None or isinstance(rule, MaxAbs):
        measure, note = largest, f"max-abs {largest:.2g}"
    else:
        measure, note = relative, f"relative RMSE {relative:.2g}"
    excess = _excess(measure, tolerance)
    return Comparison(_graded(excess, near), tolerance, note, largest, relative, excess, residuals)


def compare_distributions(got: Values, want: Values, requested: int) -> Comparison:
    """Replicates are rows. None may be missing or invalid: dropping failures would flatter the rest."""
    tolerance = Distribution.tolerance
    invalid = [int((~np.isfinite(side).all(axis=1)).sum()) for side in (got, want)]
    counts = f"replicates: {requested} requested, {len(got)} produced, {invalid[0]} invalid"
    if any(invalid) or not len(got) == len(want) == requested:
        return Comparison(
            "divergent", tolerance, f"{counts}; oracle {len(want)} produced, {invalid[1]} invalid"
        )
    means = compare(got.mean(axis=0)[:, None], want.mean(axis=0)[:, None], MaxAbs(0.0), primary=True)
    if means.residuals is None or means.rmse_rel is None:
        return Comparison("divergent", tolerance, f"{means.note}; {counts}")
    # The floor keeps rounding error from counting as spread where replicates do not vary.
    floor = (1e-9 * float(np.abs(want).max())) ** 2 or np.finfo(float).tiny
    ours, theirs = (np.maximum(side.var(axis=0, ddof=1), floor) for side in (got, want))
    squares = np.square(means.residuals) * requested / (ours + theirs)
    telling = (ours + theirs > 2 * floor) | (squares > 1)
    score = math.sqrt(float(squares[telling].mean())) if telling.any() else 0.0
    ratio = math.sqrt(float(ours.sum() / theirs.sum()))
    excess = max(score / tolerance, max(ratio, 1 / ratio) / Distribution.spread)
    note = f"RMS z-score {score:.2g}, spread ratio {ratio:.2g}; {counts}"
    verdict = _graded(excess, means.rmse_rel <= DRIFT_RMSE)
    return Comparison(verdict, tolerance, note, means.max_diff, means.rmse_rel, excess, means.residuals)
