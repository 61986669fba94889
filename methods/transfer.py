"""Calibration transfer: map the rows of one instrument onto the same rows as a second one sees them."""

from paritybench import Cell, Method, Observation, Reference

from .libraries import CHEMOTOOLS, NUMPY, SCIKIT_LEARN

_INPUTS = {"X": "X", "X_target": "target_domain", "X_heldout": "heldout"}
_OBSERVATIONS = (
    Observation("transformed"),
    Observation("heldout"),
    Observation("transformation", key="source column and target column"),
)
_RIDGE = "Least squares with 1e-6, in the data's squared units, added to the diagonal of X'X."

METHODS = [
    Method(
        "ds",
        "Direct standardization with an additive background: least squares of every target column on all "
        "source columns.",
        Cell(200, 30),
        inputs=_INPUTS,
        observations=_OBSERVATIONS,
        references=(
            Reference(
                SCIKIT_LEARN,
                "sklearn_transfer.py",
                "composed",
                "LinearRegression on centred rows, which takes the minimum norm where X lacks full rank.",
            ),
            Reference(
                CHEMOTOOLS,
                "chemotools_transfer.py",
                "composed",
                "DirectStandardization has no background, so both instruments' rows are centred first.",
            ),
        ),
        variants={"ridge": Reference(NUMPY, "numpy_transfer.py", "paper", _RIDGE, "ds_ridge")},
        target="models.transfer.ds",
        family="transfer",
    ),
    Method(
        "pds",
        "Piecewise direct standardization without a background (Wang, Veltkamp and Kowalski 1991): least "
        "squares of each target column on a window of source columns.",
        Cell(200, 30),
        {"window_half_width": 3},
        _INPUTS,
        _OBSERVATIONS,
        (
            Reference(
                SCIKIT_LEARN,
                "sklearn_transfer.py",
                "composed",
                "A LinearRegression of full rank and without intercept for each window, cut short at the "
                "edges. The transformation has one row a target column.",
            ),
        ),
        {"ridge": Reference(NUMPY, "numpy_transfer.py", "paper", _RIDGE, "pds_ridge")},
        target="models.transfer.pds",
        family="transfer",
    ),
]
