"""Name the way in which one observation departs from its comparator, from the two arrays alone."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...gates.compare import Incomparable, align, compare
from ...records.arrays import Values
from ...registry.rules import Rule, SameLabels

#: A fitted correction must remove all but this share of the difference, or it only nudged it under the rule.
_LEFT_OVER = 0.01
#: Fewer values for each fitted number would fit by chance.
_VALUES_TO_FIT = 3
#: A relative RMSE up to this may be a matter of precision.
_SMALL = 1e-5
_LISTED = 8

#: The kind that says only that a difference is small. Any other finding is a better answer.
NEARLY_EQUAL = "precision (likely)"


@dataclass(frozen=True)
class Finding:
    kind: str
    detail: str


def _listed(numbers: Values) -> str:
    shown = ", ".join(f"{number:.7g}" for number in numbers[:_LISTED])
    return shown + (f" and {len(numbers) - _LISTED} more" if len(numbers) > _LISTED else "")


def _places(word: str, chosen: Values) -> str:
    return f"{word}{'s' * (int(chosen.sum()) > 1)} {_listed(np.flatnonzero(chosen) + 1)}"


def _by_rows(values: Values) -> Values:
    return values[np.lexsort(values.T[::-1])]


class _Pair:
    """Each test yields its findings, so that the simplest that fits can be taken."""

    def __init__(self, got: Values, want: Values, rule: Rule | None) -> None:
        self.got, self.want, self.rule = got, want, rule
        self.gap = compare(got, want, rule, primary=False)

    def agree(self, got: Values, want: Values) -> bool:
        left = compare(got, want, self.rule, primary=True)
        return left.verdict == "exact" and (left.max_diff or 0) <= _LEFT_OVER * (self.gap.max_diff or np.inf)

    def layout(self) -> Iterator[Finding]:
        got, want = self.got, self.want
        shapes = "{}x{} against {}x{}".format(*got.shape, *want.shape)
        if self.agree(got.T, want):
            yield Finding("transposition", f"it is the comparator's matrix transposed ({shapes})")
        if got.size == want.size and any(
            self.agree(got.reshape((-1, 1), order=ours), want.reshape((-1, 1), order=theirs))
            for ours in ("C", "F")
            for theirs in ("C", "F")
        ):
            if got.shape == want.shape:
                yield Finding("transposition", "row-major and column-major order are mixed up")
            yield Finding("shape", f"the same numbers in another shape ({shapes})")
        if got.shape != want.shape:
            yield Finding("shape", shapes)

    def non_finite(self) -> Iterator[Finding]:
        if self.gap.max_diff is None:
            ours, theirs = (np.count_nonzero(~np.isfinite(side)) for side in (self.got, self.want))
            detail = f"{ours} of {self.got.size} values are NaN or infinite, and {theirs} of the comparator's"
            yield Finding("non-finite values", detail)

    def members(self) -> Iterator[Finding]:
        ours, theirs = self.got.ravel() != 0, self.want.ravel() != 0
        if (ours != theirs).any():
            sides = (("extra", ours & ~theirs), ("missing", theirs & ~ours))
            parts = [f"it selects {ours.sum()} and the comparator {theirs.sum()}"]
            parts += [f"{word}: {_places('member', chosen)}" for word, chosen in sides if chosen.any()]
            parts += ["it is the complement"] * bool((ours != theirs).all())
            parts += [f"it is shifted by {k:+}" for k in (1, -1) if (np.roll(theirs, k) == ours).all()]
            yield Finding("mask members", "; ".join(parts))

    def sign(self) -> Iterator[Finding]:
        if self.agree(-self.got, self.want):
            yield Finding("sign", "every value has the opposite sign")
        flipped = np.nansum(self.got * self.want, axis=0) < 0
        if self.agree(np.where(flipped, -self.got, self.got), self.want):
            yield Finding("sign per column", f"the sign is opposite in {_places('column', flipped)}")

    def linear(self) -> Iterator[Finding]:
        got, want = (np.ma.masked_invalid(side) for side in (self.got, self.want))
        for axis, suffix in ((None, ""), (0, " per column")):
            # Columns that are constant, or zero, fit any scale and any offset alike.
            count = np.min(want.count(axis))
            factor = np.ma.filled((got * want).sum(axis) / (want * want).sum(axis), 1.0)
            offset = np.ma.filled((got - want).mean(axis), 0.0)
            if count >= _VALUES_TO_FIT and np.all(factor) and self.agree(self.got / factor, self.want):
                kind = "scale per column" if suffix else "constant scale"
                yield Finding(kind, f"it is the comparator's times {_listed(np.ravel(factor))}")
            if count >= _VALUES_TO_FIT and self.agree(self.got - offset, self.want):
                yield Finding(f"offset{suffix}", f"it is the comparator's plus {_listed(np.ravel(offset))}")
            centred = want - want.mean(axis)
            factor = np.ma.filled((got * centred).sum(axis) / (centred * centred).sum(axis), 1.0)
            offset = np.ma.filled((got - factor * want).mean(axis), 0.0)
            fitted = (self.got - offset) / factor
            if count >= 2 * _VALUES_TO_FIT and np.all(factor) and self.agree(fitted, self.want):
                numbers = f"times {_listed(np.ravel(factor))}, plus {_listed(np.ravel(offset))}"
                yield Finding(f"scale and offset{suffix}", f"it is the comparator's {numbers}")

    def order(self) -> Iterator[Finding]:
        for word, got, want in (("rows", self.got, self.want), ("columns", self.got.T, self.want.T)):
            if self.agree(got[::-1], want):
                yield Finding("order", f"the same {word} in reverse order")
            if self.agree(_by_rows(got), _by_rows(want)):
                yield Finding("order", f"the same {word} in another order")

    def renamed(self) -> Iterator[Finding]:
        pairs = np.unique(np.column_stack([self.want.ravel(), self.got.ravel()]), axis=0)
        one_to_one = len(pairs) == len(set(pairs[:, 0])) == len(set(pairs[:, 1]))
        if isinstance(self.rule, SameLabels) and one_to_one and self.got.size >= _VALUES_TO_FIT * len(pairs):
            yield Finding("renamed labels", f"{_listed(pairs[:, 0])} became {_listed(pairs[:, 1])}")

    def rounding(self) -> Iterator[Finding]:
        """Checked exactly: a rounded copy may be much closer to the original than the rule can tell."""
        got, want = align(self.got, self.want)
        if isinstance(self.rule, SameLabels) or (got == np.round(got)).all():
            return
        gap, largest = np.abs(got - want), float(np.abs(want).max())
        for decimals in range(1, 13):
            if (got == np.round(got, decimals)).all() and gap.max() <= 0.51 * 10.0**-decimals < largest:
                yield Finding("precision", f"its values are rounded to {decimals} decimals")
        if (got == got.astype(np.float32)).all() and gap.max() <= 1e-3 * largest:
            yield Finding("precision", "its values are single-precision numbers")
        for digits in range(2, 13):
            close = (gap <= 5.1 * 10.0**-digits * np.abs(want)).all()
            if close and all(float(f"{value:.{digits}g}") == value for value in got):
                yield Finding("precision", f"its values are rounded to {digits} significant digits")

    def a_few(self) -> Iterator[Finding]:
        off = np.abs(self.got - self.want) > 1e-6 * (self.gap.max_diff or 0)
        for word, wrong, got, want in (
            ("row", off.any(axis=1), self.got, self.want),
            ("column", off.any(axis=0), self.got.T, self.want.T),
        ):
            if wrong.sum() <= max(len(wrong) // 10, min(3, len(wrong) // 3)) and self.agree(
                np.where(wrong[:, None], want, got), want
            ):
                yield Finding(f"a few {word}s", f"all agree but {_places(word, wrong)} of {len(wrong)}")

    def small(self) -> Iterator[Finding]:
        if 0 < (relative := self.gap.rmse_rel or 0) <= _SMALL:
            causes = "rounding, a stopping rule or a small constant in the algorithm can each do that"
            yield Finding(NEARLY_EQUAL, f"they agree to about {int(-np.log10(relative))} digits; {causes}")


def classify(got: Values, want: Values, rule: Rule | None, *, mask: bool = False) -> Finding | None:
    """The simplest description that accounts for the whole difference. Places count from 1."""
    if got.dtype.names or want.dtype.names:
        try:
            align(got, want)
        except Incomparable as error:
            return Finding("keyed entries", str(error))
        got, want = (np.sort(side, order="key")["value"][:, None] for side in (got, want))
    pair = _Pair(got, want, rule)
    tests = [pair.layout, pair.non_finite, *([pair.members] if mask else [])]
    tests += [pair.sign, pair.linear, pair.renamed, pair.order, pair.rounding, pair.a_few, pair.small]
    with np.errstate(all="ignore"):
        return next((finding for test in tests for finding in test()), None)
