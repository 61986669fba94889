"""Ways in which an output can be wrong, for `selftest` to plant."""

from collections.abc import Callable, Iterator

import numpy as np

from ..records.arrays import REPLICATES, Outputs, Values
from ..registry.rules import Observation, SameLabels, SameSet

Fault = Callable[[Values], Values]


def _one_wrong_element(values: Values) -> Values:
    """A whole number becomes its neighbour; any other moves by 1 % of the largest."""
    wrong, finite = values.copy(), np.flatnonzero(np.isfinite(values))
    if finite.size:
        at, numbers = finite[finite.size // 2], values.flat[finite]
        whole = bool((numbers == np.round(numbers)).all())
        wrong.flat[at] += (-1 if wrong.flat[at] > 0 else 1) if whole else 0.01 * np.abs(numbers).max()
    return wrong


_ANY: dict[str, Fault] = {
    "one wrong element": _one_wrong_element,
    "permuted rows": lambda values: values[::-1],
    "transposed": np.transpose,
}
_NUMBERS: dict[str, Fault] = {"0.1 % scale": lambda values: values * 1.001, **_ANY}
_MASKS: dict[str, Fault] = {
    "shifted mask": lambda mask: np.roll(mask, 1),
    "empty mask": np.zeros_like,
    **_ANY,
}


def _keyed(fault: Fault, pairs: Values) -> Values:
    wrong = pairs.copy()
    wrong["value"] = fault(pairs["value"][:, None]).ravel()
    return wrong


def planted(observation: Observation, outputs: Outputs) -> Iterator[tuple[str, Outputs]]:
    """The outputs with one fault in one observation, and in each of its replicates."""
    name, values = observation.name, outputs[observation.name]
    mask = name == "mask" or isinstance(observation.rule, SameSet)
    for kind, fault in (
        _MASKS if mask else _ANY if isinstance(observation.rule, SameLabels) else _NUMBERS
    ).items():
        wrong = {name: _keyed(fault, values) if values.dtype.names else fault(values)}
        if (replicates := outputs.get(name + REPLICATES)) is not None:
            wrong[name + REPLICATES] = np.array(
                [fault(row.reshape(values.shape)).ravel() for row in replicates]
            )
        yield kind, {**outputs, **wrong}


def neighbours(value: object) -> list[object]:
    """Other values that a parameter may well take, to be tried in turn. The engine knows none for a name."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [each for each in (value - 1, value + 1, value + 2, value // 2, 2 * value) if each > 0]
    if isinstance(value, float):
        return [0.5 * value, 1.5 * value] if value else [0.25]
    return []
