"""Variants of PLS that fit one linear model to all the rows."""

from math import isqrt

import numpy as np

from paritybench import Array, ComponentSign, Method, Observation, Reference, Sample

from .libraries import DIPLSLIB, IKPLS, PYOPLS, TENSORLY
from .r_and_octave import R_PLS
from .regression_parts import CELL, INPUTS, LINEAR, ONE_TARGET, from_ikpls, from_paper, variants

_UNSCALED = {"scale_x": False, "scale_y": False}


def _short_mode(n: int, p: int) -> int:
    """The shorter side of the squarest table that has p cells."""
    return max(side for side in range(1, isqrt(p) + 1) if p % side == 0)


def with_missing_cells(sample: Sample) -> Array:
    """X with about a tenth of its cells missing at random."""
    return np.where(sample.uniform("missing cells", sample.n, sample.p) < 0.1, np.nan, sample.X)


METHODS = [
    Method(
        "opls",
        "Orthogonal PLS (Trygg and Wold 2002): one predictive component after n_components - 1 orthogonal "
        "ones.",
        CELL,
        params={"n_components": 4, "center_x": True, "center_y": True, **_UNSCALED},
        # OPLS predicts what PLS does, so only the scores tell the two apart.
        observations=(*LINEAR, Observation("transformed", normalize=(ComponentSign(),), required=True)),
        references=(
            Reference(
                PYOPLS,
                "pyopls_regression.py",
                "composed",
                "pyopls removes n_components - 1 orthogonal components and scikit-learn fits one PLS "
                "component to the rest. Scores come from unit weights, the predictive one first.",
            ),
        ),
        target="opls",
        family="regression",
    ),
    Method(
        "ridge_pls",
        "PLS of the centred data with sqrt(ridge_lambda) I appended to X and zeros to y. "
        "With all components it is ridge regression.",
        CELL,
        params={"n_components": 4, "ridge_lambda": lambda n, p: n / 2, **_UNSCALED},
        observations=LINEAR,
        references=(
            from_ikpls(
                "ikpls on the augmented rows, without centring them again, so that the cross-products are "
                "X'X + ridge_lambda I and X'y."
            ),
        ),
        variants=variants(
            ridge_recentred="The augmented rows are centred a second time, and nothing is scaled.",
            ridge_simpls="SIMPLS on the augmented rows, with nothing scaled. On one target, the unscaled "
            "oracle.",
        ),
        target="models.regularized.ridge_pls",
        family="regression",
    ),
    Method(
        "weighted_pls",
        "PLS with a weight on each row, in the means and in every cross-product.",
        CELL,
        params={"n_components": 4, **_UNSCALED},
        inputs={**INPUTS, "sample_weight": "weights"},
        observations=LINEAR,
        references=(
            Reference(
                IKPLS,
                "ikpls_regression.py",
                "third_party",
                "ikpls's sample_weight, under which a whole-number weight is that many copies of the row.",
            ),
        ),
        variants=variants(
            weighted_recentred="Rows are centred, multiplied by the root of their weight and centred again, "
            "and nothing is scaled.",
            weighted_recentred_simpls="The same with SIMPLS, which differs from NIPALS on several targets.",
        ),
        target="models.regularized.weighted_pls",
        family="regression",
    ),
    Method(
        "robust_pls",
        "Partial robust M-regression (Serneels et al. 2005): PLS reweighted by residual and by leverage.",
        CELL,
        params={"n_components": 4, "huber_k": 4.0, "max_irls_iter": 30, **_UNSCALED},
        inputs=ONE_TARGET,
        observations=LINEAR,
        references=(
            from_paper(
                "huber_k is the constant of the Fair weight function, as in libn4m. Centres are "
                "coordinate-wise medians, and iteration stops when the norm of the score coefficients moves "
                "by under 1 %."
            ),
        ),
        variants=variants(
            robust_recycled_medians="The scores' medians are recycled down the columns instead of "
            "subtracted from each row, as in R's chemometrics::prm. Nothing is scaled."
        ),
        target="models.regularized.robust_pls",
        family="regression",
    ),
    Method(
        "cppls",
        "Canonical powered PLS (Indahl, Liland and Næs 2009) at a fixed power gamma.",
        CELL,
        # At 0.5 the method is plain PLS.
        params={"n_components": 4, "gamma": 0.7},
        observations=LINEAR,
        references=(
            Reference(
                R_PLS,
                "pls_regression.R",
                "third_party",
                "pls::cppls.fit with lower = upper = gamma, unscaled.",
            ),
        ),
        variants=variants(cppls_without_gamma="Plain PLS, whatever gamma is."),
        target="models.pls.cppls",
        family="regression",
    ),
    Method(
        "continuum_regression",
        "Continuum regression (Stone and Brooks 1990) between PLS (tau = 0) and least squares (tau = 1).",
        CELL,
        params={"n_components": 4, "tau": 0.5},
        observations=LINEAR,
        references=(
            from_paper(
                "Each unit weight maximizes cov(Xw, y)^2 var(Xw)^-tau. The paper's gamma is 1 - tau, which "
                "puts PLS and least squares where libn4m has them."
            ),
        ),
        variants=variants(continuum_powered_start="SIMPLS started from (X'X)^-tau X'y in place of X'y."),
        target="models.regularized.continuum_regression",
        family="regression",
    ),
    Method(
        "ecr",
        "Elastic component regression (Li, Liang and Xu 2010) between PCR (alpha = 0) and PLS (alpha = 1).",
        CELL,
        # X'yy'X grows as n squared and X'X as n, so a fixed alpha would be PLS in all but name.
        params={"n_components": 4, "alpha": lambda n, p: 1 / n},
        observations=LINEAR,
        references=(
            from_paper(
                "Each weight is the leading eigenvector of (1 - alpha) X'X + alpha X'yy'X on the centred, "
                "unscaled residuals."
            ),
        ),
        target="models.specialized.ecr",
        family="regression",
    ),
    Method(
        "di_pls",
        "Domain-invariant PLS (Nikzad-Langerodi et al. 2018), predicting rows as if from the target domain.",
        CELL,
        # The penalty is set against y'y, which grows with n.
        params={"n_components": 4, "di_lambda": lambda n, p: 10.0 * n},
        inputs={**ONE_TARGET, "X_target": "target_domain"},
        observations=LINEAR,
        references=(
            Reference(
                DIPLSLIB,
                "diplslib_regression.py",
                "third_party",
                "diPLSlib's dipals with l = di_lambda. Each domain is centred on its own mean, and rows are "
                "predicted around the target domain's.",
            ),
        ),
        target="models.transfer.di_pls",
        family="regression",
    ),
    Method(
        "n_pls",
        "Trilinear PLS (Bro 1996), with each row of X folded into a mode_j x mode_k table.",
        CELL,
        params={"n_components": 4, "mode_j": lambda n, p: p // _short_mode(n, p), "mode_k": _short_mode},
        observations=LINEAR,
        references=(
            Reference(
                TENSORLY,
                "tensorly_regression.py",
                "third_party",
                "TensorLy's CP_PLSR on the rows folded in row-major order, centred and unscaled.",
            ),
        ),
        variants=variants(
            n_pls_power_iteration="Singular vectors come from at most 128 power steps, ending at a step of "
            "1e-7."
        ),
        target="models.specialized.tensor_pls",
        family="regression",
    ),
    Method(
        "mir_pls",
        "Inverse regression: SIMPLS of X on the targets, and the pseudo-inverse of its coefficients.",
        CELL,
        # With as many components as the three targets, the first step would be least squares.
        params={"n_components": 2},
        inputs={**INPUTS, "y": "targets"},
        observations=LINEAR,
        references=(
            Reference(
                R_PLS,
                "pls_regression.R",
                "composed",
                "pls::simpls.fit with X and Y exchanged, centred and unscaled, then MASS::ginv.",
            ),
        ),
        variants=variants(
            mir_damped_inverse="The pseudo-inverse has a fixed ridge of 1e-6, and SIMPLS uses power "
            "iteration."
        ),
        target="models.multiblock.mir_pls",
        family="regression",
    ),
    Method(
        "missing_aware_nipals",
        "NIPALS that leaves missing cells of X out of its sums (Nelson, Taylor and MacGregor 1996).",
        CELL,
        params={"n_components": 4},
        inputs={**INPUTS, "X": with_missing_cells},
        references=(
            from_paper(
                "Columns are centred on the mean of their present cells and not scaled. Rows are scored one "
                "component at a time from their present cells."
            ),
        ),
        variants=variants(
            missing_mean_imputed="Missing cells become their column's mean, and SIMPLS follows."
        ),
        target="models.specialized.missing_aware_nipals",
        family="regression",
    ),
]
