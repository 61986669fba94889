"""The catalog's regressors, and the procedures that go with models."""

from functools import partial

from paritybench import Reference

from .catalog_entry import TALL, Entry, numpy, scikit_learn
from .catalog_inputs import biased_predictions
from .libraries import SCIKIT_LEARN

_model = partial(Reference, SCIKIT_LEARN, "scikit_learn_catalog_models.py")
_AFTER_OPERATORS = _model(
    "composed",
    "SciPy's filters, padded with zeros, then scaling, then the head. Any choice is made on the same "
    "folds, by the RMSE pooled over all rows.",
)

_FOLDS = {"fold_ids": "folds"}
_THREE = {"cv": 3}
_BOTH_HEADS = {**_THREE, "heads": "ridge_pls", "pls_components": [2, 4]}

#: A linear detrend, then the Savitzky-Golay first derivative of width 7 and degree 2.
_CHAIN = {"op_kinds": [7, 9], "param_offsets": [0, 1, 4], "chain_params": [1.0, 7.0, 2.0, 1.0]}

_AOM = {
    "aom_chain_fixed_fit": Entry(
        "Ridge regression after one chain of linear operators.", _AFTER_OPERATORS, _CHAIN
    ),
    "aom_chain_ridge_pls": Entry(
        "Ridge PLS after the chain of operators that cross-validation picks.", params=_THREE, inputs=_FOLDS
    ),
    "aom_chain_sweep": Entry(
        "The best of the given chains and heads, by cross-validation.",
        _AFTER_OPERATORS,
        params={**_CHAIN, **_BOTH_HEADS, "chain_offsets": [0, 1, 2]},
        inputs=_FOLDS,
    ),
    "aom_pls_superblock": Entry("PLS on every operator's view, side by side.", params=_THREE, inputs=_FOLDS),
    "aom_ridge_pls_superblock": Entry(
        "Ridge PLS on every operator's view, side by side.", params=_THREE, inputs=_FOLDS
    ),
    "aom_sweep": Entry(
        "The best of a built-in set of chains and heads, by cross-validation.",
        params=_BOTH_HEADS,
        inputs=_FOLDS,
    ),
    "calibration": Entry(
        "PLS after the scatter correction and operator that cross-validation picks.",
        params={"max_components": 6},
        inputs=_FOLDS,
    ),
    "linear_stack_compress": Entry(
        "The one linear model that equals a linear stack of linear models, whose coefficients are X.",
        numpy("paper", "X has a row for each feature and a column for each base model."),
        {
            "base_intercepts": lambda n, p: [0.5 * column for column in range(p)],
            "meta_weights": lambda n, p: [1.0 / (1 + index) for index in range(2 * p)],
            "meta_intercept": [1.0, -2.0],
        },
        cell=TALL,
        outputs=("coefficients", "intercept"),
    ),
    "operator_pls_stack": Entry(
        "Ridge regression on the PLS scores of every operator's view.", params=_THREE, inputs=_FOLDS
    ),
    "ridge_active_superblock": Entry(
        "Ridge regression on a diverse subset of the operators' views.", params=_THREE, inputs=_FOLDS
    ),
    "ridge_blender": Entry(
        "A convex blend of ridge regressions, one for each chain and penalty.", params=_THREE, inputs=_FOLDS
    ),
    "ridge_global": Entry(
        "Ridge regression with the operator and penalty that cross-validation picks.",
        _AFTER_OPERATORS,
        params=_THREE,
        inputs=_FOLDS,
    ),
    "ridge_mkl_superblock": Entry(
        "Ridge regression on the operators' views, weighted by kernel alignment.",
        params=_THREE,
        inputs=_FOLDS,
    ),
    "ridge_superblock": Entry(
        "Ridge regression on every operator's view, side by side.", params=_THREE, inputs=_FOLDS
    ),
    "robust_hpo": Entry("Ridge regression or PLS after the built-in chain that cross-validation picks."),
}

TABLE = {
    **{f"aom_pop.{name}": entry for name, entry in _AOM.items()},
    "diagnostics.regression_metrics": Entry(
        "Error statistics of one column of predictions against y.",
        scikit_learn(
            "composed",
            "Errors are prediction less truth. SEP and the spread of y divide by n - 1; RPD is that spread "
            "over SEP, RPIQ the interquartile range over RMSE, and NRMSE is RMSE over the mean of y.",
        ),
        inputs={"X": biased_predictions, "y": "first_target"},
        outputs=("rmse", "mae", "bias", "sep", "rpd", "rpiq", "r2", "nrmse"),
        variants={"sep_over_n": scikit_learn("composed", "SEP divides by n.", "regression_metrics_over_n")},
    ),
    "models.pls.pls_fit_simple": Entry(
        "PLS regression with libn4m's fixed settings.",
        _model("third_party", "With one target, every PLS algorithm gives one model; both autoscale."),
        {"n_components": 4},
    ),
    "models.regularized.ridge": Entry(
        "Ridge regression with an unpenalized intercept.",
        _model("third_party", "The same alpha; scale_x is StandardScaler, which divides by n."),
        outputs=("predictions", "heldout", "coefficients"),
    ),
    "utilities.moments": Entry(
        "Sums, means and cross-products of X and y, raw and centred.",
        numpy("composed", "The centred cross-products are numpy.cov times n - 1."),
        inputs={"y": "targets"},
        cell=TALL,
        outputs=("cxx", "cxy", "cyy", "xtx", "xty", "yty", "x_sum", "y_sum", "x_mean", "y_mean"),
    ),
    "utilities.ragged_summary": Entry(
        "The mean, spread, least and greatest value of each column in each run of rows.",
        numpy("composed", "Four values a column, then the run's length, its duration and 1 for present."),
        {"offsets": lambda n, p: [0, n // 8, n // 2, n]},
        cell=TALL,
        outputs=("features",),
    ),
    "utilities.signal_type_detector": Entry(
        "A guess at whether the rows are absorbance, reflectance or transmittance.",
        # At the default, the answer on these spectra is always "unknown".
        params={"confidence_threshold": 0.3},
        inputs={"axis": "axis"},
    ),
    "utilities.sweep": Entry(
        "The ridge or PLS model of least cross-validated RMSE, and the score of every candidate.",
        _model("composed", "The same folds, scaled within each; the RMSE is pooled over all rows."),
        {**_THREE, "heads": "ridge_pls"},
        _FOLDS,
        outputs=("predictions", "oof_predictions", "candidate_scores", "selected_cv_rmse"),
        further_outputs=("coefficients", "intercept", "selected_candidate_id", "fold_ids"),
    ),
    "utilities.transfer_metrics": Entry(
        "Distances between the PCA spaces of two instruments.",
        scikit_learn(
            "composed",
            "A centred PCA of each side. Procrustes is on two components; trustworthiness is of the target's "
            "scores as an embedding of the source's. The other four entries are libn4m's own.",
        ),
        outputs=("grassmann_distance", "procrustes_disparity", "trustworthiness", "evr_source", "evr_target"),
        further_outputs=("centroid_distance", "cka_similarity", "rv_coefficient", "spread_distance"),
        variants={
            "double_penalty": scikit_learn(
                "composed", "Trustworthiness falls twice as far below 1.", "transfer_metrics_double_penalty"
            )
        },
    ),
}
