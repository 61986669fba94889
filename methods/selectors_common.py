"""What the selectors' entries share. Every selector centres X and y and scales neither, unless it says so."""

from functools import partial
from typing import Any

from paritybench import Cell, Method, Observation, Reference, RelativeRMSE, SameSet

from .libraries import CHEMOTOOLS, NUMPY, SCIKIT_LEARN

COLUMN = "column of the shared file"
STEP = "step of the search, in order"

UNFOLDED = {"X": "X", "y": "y"}
FOLDED = {**UNFOLDED, "fold_ids": "folds"}

MASK = Observation("mask", SameSet(), COLUMN)
BEST_RMSE = Observation("best_rmse", key="one value")

from_chemotools = partial(Reference, CHEMOTOOLS, "chemotools_selectors.py")


def per_column(name: str) -> Observation:
    return Observation(name, RelativeRMSE(), COLUMN)


def per_step(name: str) -> Observation:
    return Observation(name, RelativeRMSE(), STEP)


def quarter(n: int, p: int) -> int:
    """A subset size that leaves room for the components."""
    return min(p, max(5, min(p // 4, n // 2)))


def selector(name: str, summary: str, params: dict[str, Any], **fields: Any) -> Method:
    """An entry with four components; by default at 200x40, on the shared folds, under its manifest id."""
    defaults: dict[str, Any] = {
        "cell": Cell(200, 40),
        "inputs": FOLDED,
        "target": f"selection.{name.removesuffix('_select')}",
    }
    return Method(
        name, summary, params={"n_components": 4, **params}, family="selectors", **defaults | fields
    )


def composed(convention: str) -> Reference:
    return Reference(SCIKIT_LEARN, "sklearn_selectors.py", "composed", convention)


def variant(behaviour: str) -> Reference:
    return Reference(NUMPY, "selector_variants.py", "composed", behaviour)
