"""Adaptive operator mixtures: PLS that chooses its own preprocessing from a bank of linear operators."""

from paritybench import Cell, Method, Observation, Reference, SameLabels

from .libraries import NIRS4ALL_AOM, NUMPY, SCIKIT_LEARN, SCIPY

#: libn4m's default bank: the identity; detrending of degree 1 and 2; two Savitzky-Golay smoothers; a first
#: and a second Savitzky-Golay derivative; a Norris-Williams derivative; a central difference.
_BANK = {
    "op_kinds": [0, 7, 7, 8, 8, 9, 9, 10, 15],
    "param_offsets": [0, 0, 1, 2, 4, 6, 9, 12, 15, 16],
    "op_params": [1.0, 2.0, 5.0, 2.0, 7.0, 2.0, 7.0, 2.0, 1.0, 11.0, 2.0, 2.0, 5.0, 5.0, 1.0, 1.0],
}
_SELECTION = {"max_components": 4, **_BANK, "scale_x": False, "scale_y": False}
_INPUTS = {"X": "X", "y": "first_target", "fold_ids": "folds", "X_heldout": "heldout"}
_CHOSEN_MODEL = (
    Observation("predictions"),
    Observation("heldout"),
    Observation("coefficients", key="column of X"),
    Observation("selected_n_components", SameLabels(), "the one value"),
    Observation("best_score", key="the one value"),
)
#: libn4m's own `coefficients` are those of X after the operator.
_OPTIONS = {"rename": {"input_coefficients": "coefficients"}}
_AUTHORS_CODE = "The author's Python package, with the same bank and folds and its covariance SIMPLS."

METHODS = [
    Method(
        "aom_preprocess",
        "The mean of X under each operator of a bank.",
        Cell(200, 50, "spectra"),
        {**_BANK, "gating_mode": "soft"},
        {"X": "X", "X_heldout": "heldout"},
        (Observation("transformed"), Observation("heldout")),
        (
            Reference(
                SCIPY,
                "scipy_aom.py",
                "composed",
                "SciPy's filters with zeros beyond both ends, which keeps each operator linear. Soft gating "
                "weighs the operators equally, and hard gating takes the first.",
            ),
        ),
        target="aom_pop.aom_preprocessing",
        family="aom",
    ),
    Method(
        "aom_pls",
        "PLS after the one operator, and with the component count, that has the least cross-validated error.",
        Cell(200, 50, "spectra"),
        _SELECTION,
        _INPUTS,
        (
            *_CHOSEN_MODEL,
            Observation("selected_operator_index", SameLabels(), "the one value"),
            Observation("operator_scores", key="place in the bank"),
        ),
        (
            Reference(
                SCIKIT_LEARN,
                "sklearn_aom.py",
                "composed",
                "PLSRegression on X under each of SciPy's zero-padded operators. The error is the mean of "
                "the folds' RMSE.",
            ),
            Reference(NIRS4ALL_AOM, "nirs4all_aom.py", "same_author", _AUTHORS_CODE),
        ),
        {
            "unscaled": Reference(
                SCIKIT_LEARN,
                "sklearn_aom.py",
                "composed",
                "The oracle without scaling, whatever scale_x is.",
                "aom_pls_unscaled",
            )
        },
        target="aom_pop.aom_pls",
        options=_OPTIONS,
        family="aom",
    ),
    Method(
        "pop_pls",
        "PLS that picks an operator for each component in turn, then the component count, by "
        "cross-validated error.",
        Cell(200, 50, "spectra"),
        _SELECTION,
        _INPUTS,
        (*_CHOSEN_MODEL, Observation("selected_operator_indices", SameLabels(), "component")),
        (
            Reference(
                NUMPY,
                "numpy_pop_pls.py",
                "paper",
                "Covariance SIMPLS with SciPy's zero-padded operators, deflated in the space of X. The "
                "error is the mean of the folds' RMSE. The author's package shares libn4m's fault, so "
                "it is no oracle.",
            ),
        ),
        {
            "all_pairs_error": Reference(
                NIRS4ALL_AOM,
                "nirs4all_aom.py",
                "same_author",
                f"{_AUTHORS_CODE} Nothing is scaled, whatever scale_x is.",
                "pop_pls_unscaled",
            )
        },
        target="aom_pop.pop_pls",
        options=_OPTIONS,
        family="aom",
    ),
]
