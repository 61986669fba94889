"""What the entries of the PLS regression variants share."""

from paritybench import Cell, Observation, Reference

from .libraries import IKPLS, NUMPY, SCIKIT_LEARN

CELL = Cell(200, 50)
INPUTS = {"X": "X", "y": "y", "X_heldout": "heldout"}
#: For the methods that libn4m fits to one target only.
ONE_TARGET = {**INPUTS, "y": "first_target"}

PREDICTIONS = (Observation("predictions"), Observation("heldout"))
LINEAR = (*PREDICTIONS, Observation("coefficients", key="column of X, and target"))


def from_scikit_learn(convention: str) -> Reference:
    return Reference(SCIKIT_LEARN, "sklearn_regression.py", "composed", convention)


def from_ikpls(convention: str) -> Reference:
    return Reference(IKPLS, "ikpls_regression.py", "composed", convention)


def from_paper(convention: str) -> Reference:
    return Reference(NUMPY, "numpy_regression.py", "paper", convention)


def variants(**descriptions: str) -> dict[str, Reference]:
    """Each keyword names a function of `variants_regression.py`."""
    return {
        name: Reference(NUMPY, "variants_regression.py", "paper", description, function=name)
        for name, description in descriptions.items()
    }
