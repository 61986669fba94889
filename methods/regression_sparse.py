"""Variants of PLS that drop variables."""

from math import sqrt

from paritybench import Method, Reference

from .libraries import SCIKIT_LEARN
from .regression_parts import CELL, INPUTS, LINEAR, from_paper, variants

METHODS = [
    Method(
        "sparse_simpls",
        "Sparse PLS (Chun and Keles 2010) on standardized data: SIMPLS refitted on a growing set of "
        "variables.",
        CELL,
        params={"n_components": 4, "sparsity_lambda": 0.5},
        observations=LINEAR,
        references=(
            Reference(
                SCIKIT_LEARN,
                "sklearn_regression.py",
                "paper",
                "sparsity_lambda is the paper's eta, the threshold as a share of the largest weight. The "
                "generic ABI always standardizes, and so does this. Several targets use a SIMPLS written "
                "from de Jong.",
            ),
        ),
        variants=variants(sparse_simpls_unscaled="The oracle on centred data that is not standardized."),
        target="models.sparse.sparse_simpls",
        family="regression",
    ),
    Method(
        "group_sparse_pls",
        "Group PLS (Liquet et al. 2016): a group-lasso penalty on each component's weights.",
        CELL,
        # An entry of a unit weight vector is about 1 / sqrt(p).
        params={"n_components": 4, "group_lambda": lambda n, p: 1.5 / sqrt(p)},
        inputs={**INPUTS, "feature_groups": "feature_groups"},
        observations=LINEAR,
        references=(
            from_paper(
                "group_lambda is the length taken off each group of the unit weight vector; the paper's "
                "penalty is that times a factor for each component. Centred and unscaled."
            ),
        ),
        variants=variants(
            group_shrunk_coefficients="Plain SIMPLS, then group_lambda off the length of each group of "
            "coefficients."
        ),
        target="models.sparse.group_sparse_pls",
        family="regression",
    ),
    Method(
        "fused_sparse_pls",
        "PLS with a fused-lasso penalty on each component's weights (Witten, Tibshirani and Hastie 2009).",
        CELL,
        params={
            "n_components": 4,
            "l1_lambda": lambda n, p: 0.5 / sqrt(p),
            "fusion_lambda": lambda n, p: 0.25 / sqrt(p),
        },
        observations=LINEAR,
        references=(
            from_paper(
                "l1_lambda penalizes the entries of the unit weight vector and fusion_lambda the "
                "differences of neighbours, both in absolute value. Centred and unscaled."
            ),
        ),
        variants=variants(
            fused_smoothed_coefficients="Plain SIMPLS, then l1_lambda off the length of all the "
            "coefficients, then four passes of averaging with their neighbours."
        ),
        target="models.sparse.fused_sparse_pls",
        family="regression",
    ),
]
