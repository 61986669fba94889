"""Whether a review still describes a failure. Any further change in the numbers makes it a new one."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ..records.arrays import REPLICATES, Outputs, Values
from ..records.reviews import Gate, Review, Seen
from ..registry.methods import Method
from ..registry.rules import Distribution, RelativeRMSE
from ..registry.sample import Draws
from .compare import compare
from .rulings import INVARIANT, Ruling, normalized, observations

#: Rounding differs between machines; a 0.1 % change in one entry of thousands is still larger than this.
SIGNATURE_TOLERANCE = 1e-8


@dataclass(frozen=True)
class Failure:
    """One failed gate, or the error, of one row."""

    gate: Gate
    message: str = ""
    ruling: Ruling | None = None
    got: Outputs = field(default_factory=dict)
    comparator: Outputs = field(default_factory=dict)

    @property
    def observations(self) -> list[str]:
        """Those that failed; a broken invariant may involve any."""
        failed = self.ruling.failed if self.ruling else []
        if self.ruling and (not failed or any(name.startswith(INVARIANT) for name in failed)):
            return list(self.got)
        return failed + [name + REPLICATES for name in failed if name + REPLICATES in self.got]


def _signature(values: Values | None) -> list[float]:
    """Layout, norm and two fixed random projections."""
    if values is None:
        return [0.0] * 4
    layout = repr(values.shape)
    if values.dtype.names:
        values = np.sort(values, order="key")
        layout, values = repr(values["key"].tolist()), values["value"]
    finite = np.isfinite(values).ravel()
    numbers = np.where(finite, values.ravel(), 0.0)
    projections = (Draws(0).uniform("signature", 2, len(numbers)) - 0.5) @ numbers
    return [
        float(zlib.crc32(layout.encode() + finite.tobytes())),
        float(np.linalg.norm(numbers)),
        *projections.tolist(),
    ]


def _signatures(failure: Failure) -> dict[str, list[float]]:
    sides = (failure.got, failure.comparator)
    return {name: [x for side in sides for x in _signature(side.get(name))] for name in failure.observations}


def _same(old: list[float], new: list[float]) -> bool:
    if len(old) != len(new):
        return False
    before, after = np.reshape(old, (2, 4)), np.reshape(new, (2, 4))
    close = np.abs(before - after)[:, 1:] <= SIGNATURE_TOLERANCE * before[:, 1:2]
    return bool(close.all() and (before[:, 0] == after[:, 0]).all())


def as_seen(failure: Failure, cell: str, inputs: str, *, numbers: bool) -> Seen:
    """A review that is bound to a variant needs no `numbers`; its cells tell when it no longer applies."""
    signatures = _signatures(failure) if numbers else {}
    rounded = {name: [float(f"{x:.12g}") for x in signature] for name, signature in signatures.items()}
    return Seen(cell, inputs, failure.gate, rounded, failure.message)


def was_seen(seen: Seen, failure: Failure, inputs: str) -> bool:
    if (seen.inputs, seen.gate, seen.message) != (inputs, failure.gate, failure.message):
        return False
    return all(
        _same(seen.signatures.get(name, []), numbers) for name, numbers in _signatures(failure).items()
    )


def variant_gap(method: Method, failure: Failure, variant: Outputs | None, n: int) -> str:
    """How a row departs from a variant; empty if the variant accounts for everything that failed."""
    if variant is None:
        return "the variant has no output for this cell"
    if failure.ruling is None or any(name.startswith(INVARIANT) for name in failure.ruling.failed):
        return "a variant cannot account for an error or a broken invariant"
    if lacking := [name for name in failure.observations if name not in variant]:
        return f"the variant does not give {', '.join(lacking)}"
    for name in failure.got.keys() & variant.keys():
        each = next((each for each in observations(method) if each.name == name), None)
        rule = each.rule if each and each.rule and not isinstance(each.rule, Distribution) else RelativeRMSE()
        got, want = failure.got[name], variant[name]
        if each:
            got, want = normalized(each, got, n, oracle=False), normalized(each, want, n, oracle=True)
        if (comparison := compare(got, want, rule, primary=False)).verdict != "exact":
            return f"{name}: {comparison.note}"
    return ""


def covers(review: Review, backend: str, failure: Failure, inputs: str, gap: Callable[[str], str]) -> bool:
    if backend not in review.backends or failure.gate not in review.gates:
        return False
    if review.variant:
        return not gap(review.variant)
    return any(was_seen(seen, failure, inputs) for seen in review.seen)
