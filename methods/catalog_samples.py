"""The catalog's filters, splitters and outlier statistics."""

from paritybench import Cell

from .catalog_entry import TALL, Entry, astartes, chemotools, numpy, scikit_learn, scipy
from .catalog_inputs import faulty_rows, outlying_rows, outlying_targets, pairs

_TOP_THIRD = {"top_k": lambda n, p: p // 3}
_EVERY_COMPONENT = {"n_components": lambda n, p: min(n - 1, p)}
_FARTHEST_FIRST = astartes("third_party", "Euclidean distances, unscaled; the test set is what is left over.")

TABLE = {
    "filters.correlation": Entry(
        "The columns most correlated with y, in magnitude.",
        scikit_learn("composed", "r_regression, ranked by SelectKBest."),
        _TOP_THIRD,
        {"y": "first_target"},
    ),
    "filters.high_leverage": Entry(
        "The rows whose leverage is within a multiple of the mean leverage.",
        scipy("composed", "The diagonal of the hat matrix of the centred rows, from an orthonormal basis."),
        _EVERY_COMPONENT,
        {"X": outlying_rows},
        cell=TALL,
    ),
    "filters.spectral_quality": Entry(
        "The rows that are neither flat nor mostly zero or missing.",
        numpy("paper", "Each limit is on a row's own values, and a row at the limit is kept."),
        inputs={"X": faulty_rows},
    ),
    "filters.variance": Entry(
        "The columns of greatest variance.",
        scikit_learn("composed", "VarianceThreshold's variances, ranked by SelectKBest."),
        _TOP_THIRD,
    ),
    "filters.x_outlier": Entry(
        "The rows whose Mahalanobis distance is within the 97.5 % chi-squared limit.",
        scikit_learn("composed", "EmpiricalCovariance, which divides by n."),
        _EVERY_COMPONENT,
        {"X": outlying_rows},
        cell=Cell(100, 50),
        variants={
            "capped": scikit_learn(
                "composed", "The distance is in n // 3 components at most.", "x_outlier_capped"
            )
        },
    ),
    "filters.y_outlier": Entry(
        "The rows whose target is within Tukey's fences.",
        scipy("composed", "Quartiles are interpolated linearly."),
        inputs={"y": outlying_targets},
        cell=TALL,
    ),
    "splitters.binned_strat_group_kfold": Entry(
        "Folds of whole groups, stratified by bins of y. libn4m deals each bin's groups from fold 0 anew, so "
        "it fails unless some bin fills every fold; the groups here are small enough for that.",
        inputs={"groups": pairs},
        cell=TALL,
    ),
    "splitters.kbins_stratified": Entry(
        "A random split, stratified by bins of y.",
        # An equal-width bin in a tail may hold one row, which cannot be split.
        params={"strategy": "quantile"},
    ),
    "splitters.kennard_stone": Entry("Training rows picked farthest first (Kennard 1969).", _FARTHEST_FIRST),
    "splitters.kmeans": Entry("Training rows nearest to k-means centres."),
    "splitters.split_splitter": Entry("A split by data twinning, from a random start."),
    "splitters.spxy": Entry("Training rows picked farthest first in X and y (Galvao 2005).", _FARTHEST_FIRST),
    "splitters.spxy_fold": Entry("Folds that are each spread out in X and y."),
    "splitters.spxy_g_fold": Entry("Folds of whole groups that are each spread out in X and y."),
    "splitters.systematic_circular": Entry("Rows at even steps in the order of y, from a random start."),
    "utilities.hotelling_t2": Entry(
        "Hotelling's T2 of the training rows under PCA, and its control limit. libn4m refuses n < p.",
        chemotools("third_party", "A centred, unscaled PCA, at confidence 1 - alpha."),
        cell=TALL,
        outputs=("t2", "ucl"),
        variants={
            "new_row_limit": chemotools(
                "composed", "The limit is that for a new row: (n + 1) / n times as large.", "t2_new_row_limit"
            )
        },
    ),
    "utilities.q_residuals": Entry(
        "The squared PCA residual of the training rows, and its control limit. libn4m refuses n < p.",
        chemotools("third_party", "A centred, unscaled PCA; the Jackson-Mudholkar limit at 1 - alpha."),
        cell=TALL,
        outputs=("q", "ucl"),
    ),
}
