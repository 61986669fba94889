"""A classifier, a generalized linear model or a Cox model on top of PLS scores."""

import numpy as np

from paritybench import Array, Cell, Method, Observation, Reference, SameLabels, Sample

from .libraries import NUMPY, STATSMODELS
from .r_and_octave import r_library

R_MASS = r_library("mass")
R_STATS = r_library("stats")
R_SURVIVAL = r_library("survival")


def _standing(sample: Sample) -> Array:
    """Each row's rank by the first target, in [0, 1). Unlike the target, it has one range on any data."""
    return np.argsort(np.argsort(sample.y[:, 0], kind="stable"), kind="stable") / sample.n


def counts(sample: Sample) -> Array:
    """Binomial counts of 40 trials whose mean rises from 1 to 11 with the target."""
    chance = 0.025 + 0.25 * _standing(sample) * _standing(sample)
    return (sample.uniform("trials", 40, sample.n) < chance).sum(axis=0).astype(np.float64)


def survival(sample: Sample) -> Array:
    """(time, event). Times are whole numbers, so some tie, and about 30 % are censored."""
    times = np.floor(1.0 + 100.0 * sample.uniform("times", sample.n) / (1.0 + 4.0 * _standing(sample)))
    return np.column_stack([times, sample.uniform("events", sample.n) < 0.7])


_CLASSES = {"X": "X", "labels": "labels", "X_heldout": "heldout"}
_LABELS = (Observation("labels", SameLabels()), Observation("heldout", SameLabels()))
_DECISIONS = (Observation("decision"), Observation("heldout_decision"))
_PROBABILITIES = (Observation("probabilities"), Observation("heldout_probabilities"))
_LINEAR = (
    Observation("predictions"),
    Observation("heldout"),
    Observation("coefficients", key="column of X"),
)
_SCORES = "SIMPLS scores of unit norm, from centred, unscaled X and the class indicators"

METHODS = [
    Method(
        "pls_lda",
        "Linear discriminant functions of SIMPLS scores, with pooled covariance and the classes' shares as "
        "priors.",
        Cell(200, 30),
        {"n_components": 4},
        _CLASSES,
        (*_DECISIONS, *_LABELS),
        (
            Reference(
                R_MASS,
                "mass_heads.R",
                "composed",
                f"{_SCORES} (pls), then MASS::lda. A decision is the log prior plus the terms of the log "
                "density that depend on the class.",
            ),
        ),
        target="models.classification.pls_lda",
        family="heads",
    ),
    Method(
        "pls_qda",
        "Quadratic discriminant functions of SIMPLS scores, with one unbiased covariance a class.",
        Cell(200, 30),
        {"n_components": 4},
        _CLASSES,
        (*_DECISIONS, *_PROBABILITIES, *_LABELS),
        (
            Reference(
                R_MASS,
                "mass_heads.R",
                "composed",
                f"{_SCORES} (pls), then MASS::qda. A decision is the log prior plus the log density, less "
                "its constant in 2 pi.",
            ),
        ),
        target="models.classification.pls_qda",
        family="heads",
    ),
    Method(
        "pls_logistic",
        "Multinomial logistic regression on SIMPLS scores, by maximum likelihood.",
        Cell(200, 30),
        {"n_components": 4},
        _CLASSES,
        (*_DECISIONS, *_PROBABILITIES, *_LABELS),
        (
            Reference(
                STATSMODELS,
                "statsmodels_heads.py",
                "composed",
                f"{_SCORES} (multiblock-pls), then MNLogit. A decision is the log odds against class 0.",
            ),
        ),
        {
            "ridge": Reference(
                STATSMODELS,
                "statsmodels_heads.py",
                "composed",
                "The same, with a fixed ridge of 1e-4 on the slopes.",
                "pls_logistic_ridge",
            )
        },
        target="models.classification.pls_logistic",
        family="heads",
    ),
    Method(
        "sparse_pls_da",
        "Sparse PLS (Chun and Keleş 2010) of the class indicators on autoscaled X; the largest fitted "
        "indicator gives the class.",
        Cell(200, 30),
        {"n_components": 4, "sparsity_lambda": 0.6},
        _CLASSES,
        (*_LABELS, *_DECISIONS, Observation("coefficients", key="column of X")),
        (
            Reference(
                NUMPY,
                "numpy_sparse_da.py",
                "paper",
                "sparsity_lambda is the paper's eta, kappa is 1/2, Y is deflated, and scikit-learn's NIPALS "
                "refits the active columns. A decision is a fitted indicator.",
            ),
        ),
        {
            "early_stop": Reference(
                NUMPY,
                "numpy_sparse_da.py",
                "paper",
                "The same, with NIPALS stopped once a weight vector moves by less than 1e-3.",
                "sparse_pls_da_early_stop",
            ),
            "no_sparsity": Reference(
                NUMPY,
                "numpy_sparse_da.py",
                "paper",
                "early_stop at eta 0, whatever sparsity_lambda is.",
                "sparse_pls_da_no_sparsity",
            ),
        },
        target="models.sparse.sparse_pls_da",
        family="heads",
    ),
    Method(
        "pls_glm",
        "The fitted means of a PLS generalized linear regression (Bastien, Esposito Vinzi and Tenenhaus "
        "2005) of counts.",
        Cell(200, 30),
        {"n_components": 4, "family": "poisson"},
        {"X": "X", "y": counts, "X_heldout": "heldout"},
        _LINEAR,
        (
            Reference(
                R_STATS,
                "stats_heads.R",
                "composed",
                "Centred, unscaled X. A weight is a column's glm.fit slope beside the earlier scores. "
                "Coefficients are on the link's scale, predictions on the response's.",
            ),
        ),
        target="models.heads.pls_glm",
        family="heads",
    ),
    Method(
        "pls_cox",
        "The linear predictor of a Cox model on the PLS scores of null deviance residuals (Bastien 2008).",
        Cell(200, 30),
        {"n_components": 4},
        {"X": "X", "y": survival, "X_heldout": "heldout"},
        _LINEAR,
        (
            Reference(
                R_SURVIVAL,
                "survival_heads.R",
                "composed",
                "survival::coxph with Breslow's ties, and pls on autoscaled X. The predictor is 0 at the "
                "mean row.",
            ),
        ),
        target="models.heads.pls_cox",
        family="heads",
    ),
]
