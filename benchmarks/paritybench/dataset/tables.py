"""The built-in inputs besides X and y. No backend draws its own; each reads these files."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..registry.sample import Array, Sample
from .regimes import respond


def _labels(sample: Sample) -> Any:
    """Three classes of equal size, by the rank of the first target."""
    return np.argsort(np.argsort(sample.y[:, 0], kind="stable"), kind="stable") * 3 // sample.n


def _targets(sample: Sample) -> Array:
    """At least three targets: y, and further ones if it has fewer."""
    if sample.y.shape[1] >= 3:
        return sample.y
    return np.hstack([sample.y, respond(sample, "targets", sample.X, 3 - sample.y.shape[1])])


def _target_domain(sample: Sample) -> Array:
    """The same rows as a second instrument would see them: blurred, with another gain, offset and noise."""
    X, span = sample.X, np.ptp(sample.X, axis=0)
    blurred = 0.8 * X + 0.2 * np.hstack([X[:, 1:], X[:, -1:]])
    gain = 0.9 + 0.3 * sample.uniform("gain", sample.p)
    return blurred * gain + span * (0.1 + 0.02 * sample.noise("instrument", sample.n, sample.p))


#: A vector is written as one column.
TABLES: dict[str, Callable[[Sample], Any]] = {
    "heldout": lambda sample: sample.X_heldout,
    "first_target": lambda sample: sample.y[:, 0],
    "targets": _targets,
    "labels": _labels,
    "weights": lambda sample: 0.1 + 4.9 * sample.uniform("weights", sample.n),
    "groups": lambda sample: np.arange(sample.n) * 10 // sample.n,
    # Contiguous thirds, with the remainder in the last.
    "folds": lambda sample: np.minimum(np.arange(sample.n) // max(1, sample.n // 3), 2),
    # The widths of three unequal blocks of columns.
    "blocks": lambda sample: np.diff([0, sample.p // 5, sample.p // 2, sample.p]),
    "feature_groups": lambda sample: np.arange(sample.p) // 5,
    "axis": lambda sample: 1100.0 + 4.0 * np.arange(sample.p),
    "target_domain": _target_domain,
}
