"""What a method gives, and the rule that Gate 2 holds it to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .sample import Array

#: A looser rule could miss a 0.1 % error, so it is never strict evidence.
LOOSEST_STRICT_TOLERANCE = 1e-4


@dataclass(frozen=True)
class RelativeRMSE:
    """RMS of the difference over RMS of the oracle's values."""

    tolerance: float = 1e-8


@dataclass(frozen=True)
class MaxAbs:
    """The largest absolute difference."""

    tolerance: float


@dataclass(frozen=True)
class SameSet:
    """A 0/1 mask must select the same members. The Jaccard index is reported."""

    tolerance: ClassVar[float] = 0.0


@dataclass(frozen=True)
class SameLabels:
    """Every entry must be equal."""

    tolerance: ClassVar[float] = 0.0


@dataclass(frozen=True)
class Distribution:
    """Replicates over seeds must have the oracle's means and spread. Always qualitative.

    The limits are the same for every method, so that none can be tuned until it passes.
    """

    #: The largest RMS, over entries, of the two-sample z-score of the means.
    tolerance: ClassVar[float] = 2.5
    #: The largest ratio, either way, of the two sides' overall standard deviations.
    spread: ClassVar[float] = 2.0


Rule = RelativeRMSE | MaxAbs | SameSet | SameLabels | Distribution


@dataclass(frozen=True)
class ComponentSign:
    """Flip each column so that its entry of largest magnitude is positive."""

    kind: ClassVar[str] = "sign conversion"

    def apply(self, values: Array, n: int, *, oracle: bool) -> Array:
        peaks = values[np.abs(values).argmax(axis=0), np.arange(values.shape[1])]
        return values * np.where(peaks < 0, -1.0, 1.0)


@dataclass(frozen=True)
class SortedRows:
    """Order rows by their first column, for an output whose first column is its key."""

    kind: ClassVar[str] = "key reordering"

    def apply(self, values: Array, n: int, *, oracle: bool) -> Array:
        return values[np.argsort(values[:, 0], kind="stable")]


@dataclass(frozen=True)
class Scale:
    """Multiply the oracle's values by a non-zero factor that depends on the row count alone."""

    factor: Callable[[int], float]
    reason: str
    kind: ClassVar[str] = "unit conversion"

    def apply(self, values: Array, n: int, *, oracle: bool) -> Array:
        return values * self.factor(n) if oracle else values


Normalization = ComponentSign | SortedRows | Scale


@dataclass(frozen=True)
class Observation:
    """One named output. A method's first observation is its primary one, which every row must give."""

    name: str
    #: None: Gate 1 alone judges it.
    rule: Rule | None = RelativeRMSE()
    #: What joins an entry on one side to an entry on the other.
    key: str = "row of the shared file"
    normalize: tuple[Normalization, ...] = ()
    #: True: a row that lacks it fails, as with the primary observation.
    required: bool = False
