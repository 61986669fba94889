"""The two gates. Each judges every observation that both sides give, and the worst one decides."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..records.arrays import REPLICATES, Outputs, Values, standard
from ..registry.methods import Invariant, Method, Params
from ..registry.rules import Distribution, Observation, RelativeRMSE, SameLabels, SameSet
from ..registry.sample import Array
from .compare import RANK, Comparison, compare, compare_distributions

#: The only observation of a method that expects an error: 1 if the row refused its input.
REFUSAL = Observation("refused", SameLabels())

#: Starts the name of an invariant's comparison.
INVARIANT = "invariant "

_PLOTTED = 24


@dataclass(frozen=True)
class Ruling:
    """One gate on one row."""

    verdict: str
    why: str = ""
    comparisons: Mapping[str, Comparison] = field(default_factory=dict)

    @cached_property
    def ok(self) -> bool | None:
        return {"exact": True, "drift": False, "divergent": False}.get(self.verdict)

    @cached_property
    def worst(self) -> Comparison | None:
        return max(self.comparisons.values(), key=lambda c: (RANK[c.verdict], c.excess), default=None)

    @property
    def failed(self) -> list[str]:
        return [name for name, comparison in self.comparisons.items() if comparison.verdict != "exact"]

    @cached_property
    def note(self) -> str:
        shown = self.failed or self.comparisons
        return "; ".join(
            filter(None, [*(f"{name}: {self.comparisons[name].note}" for name in shown), self.why])
        )

    @cached_property
    def residuals(self) -> str:
        """The largest residual in each of a few runs of entries of the worst observation, as JSON."""
        if not self.worst or self.worst.residuals is None or not 0 < (self.worst.max_diff or 0) < np.inf:
            return ""
        values = self.worst.residuals
        starts = np.arange(0, len(values), -(-len(values) // _PLOTTED))
        low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
        return ("[" + ",".join(["%.2g"] * len(starts)) + "]") % tuple(
            np.where(high > -low, high, low).tolist()
        )


def _decide(comparisons: Mapping[str, Comparison], why: str = "") -> Ruling:
    if not comparisons:
        return Ruling("divergent", "no observation in common with the comparator")
    return Ruling(
        max((each.verdict for each in comparisons.values()), key=RANK.__getitem__), why, comparisons
    )


def observations(method: Method) -> tuple[Observation, ...]:
    return (REFUSAL,) if method.expect_error else method.observations


def missing_output(method: Method, given: Mapping[str, object]) -> str:
    """What a row lacks that it must give."""
    required = [each.name for index, each in enumerate(observations(method)) if each.required or not index]
    return ", ".join(name for name in required if name not in given) or ("" if given else "any observation")


def gate_1(method: Method, got: Outputs, baseline: Outputs) -> Ruling:
    declared = {each.name: each.rule for each in observations(method)}
    shared = [name for name in got if name in baseline and not name.endswith(REPLICATES)]
    comparisons = {
        name: compare(
            got[name],
            baseline[name],
            None,
            primary=name == next(iter(declared), None),
            mask=name == "mask" or isinstance(declared.get(name), SameSet),
        )
        for name in shared
    }
    ruling = _decide(comparisons)
    if ruling.ok and all(each.max_diff is None for each in comparisons.values()):
        return Ruling("divergent", "no finite values on either side")
    return ruling


def normalized(observation: Observation, values: Values, n: int, *, oracle: bool) -> Values:
    for step in observation.normalize if values.size and not values.dtype.names else ():
        values = step.apply(values, n, oracle=oracle)
    return values


def _invariant(
    invariant: Invariant, inputs: Mapping[str, Array], params: Params, got: Outputs
) -> Comparison | None:
    try:
        sides = invariant.check(inputs, params, got)
    except Exception as error:  # a row's outputs can be malformed in any way
        return Comparison("divergent", invariant.tolerance, f"cannot be checked: {error}")
    if sides is None:
        return None
    claimed, implied = (standard(np.asarray(side)) for side in sides)
    return compare(claimed, implied, RelativeRMSE(invariant.tolerance), primary=True)


def gate_2(
    method: Method,
    got: Outputs,
    oracle: Outputs,
    n: int,
    params: Params,
    inputs: Callable[[], Mapping[str, Array]],
) -> Ruling:
    """`inputs` is called only if the method has invariants."""
    comparisons, remarks = {}, []
    for index, each in enumerate(observations(method)):
        if not (each.rule and each.name in got and each.name in oracle):
            continue
        if isinstance(each.rule, Distribution) and got[each.name].shape == oracle[each.name].shape:
            assert method.replicates
            ours, theirs = (side.get(each.name + REPLICATES, np.empty((0, 0))) for side in (got, oracle))
            comparisons[each.name] = compare_distributions(ours, theirs, method.replicates.count)
            continue
        ours = normalized(each, got[each.name], n, oracle=False)
        theirs = normalized(each, oracle[each.name], n, oracle=True)
        comparisons[each.name] = compare(ours, theirs, each.rule, primary=not index)
        if each.normalize:
            raw = compare(got[each.name], oracle[each.name], each.rule, primary=not index)
            remarks.append(f"{each.name} before {' and '.join(s.kind for s in each.normalize)}: {raw.note}")
    for invariant in method.invariants if comparisons else ():
        if comparison := _invariant(invariant, inputs(), params, got):
            comparisons[INVARIANT + invariant.name] = comparison
    return _decide(comparisons, "; ".join(remarks))
