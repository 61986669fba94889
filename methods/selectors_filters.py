"""Selectors that score each column and cut."""

from functools import partial
from typing import Any

from paritybench import Method, Observation, Reference

from .r_and_octave import R_PLSVARSEL
from .selector_invariants import ERROR_OF_MASK
from .selectors_common import (
    BEST_RMSE,
    MASK,
    UNFOLDED,
    composed,
    from_chemotools,
    per_column,
    per_step,
    quarter,
    selector,
    variant,
)

_plsvarsel = partial(Reference, R_PLSVARSEL, "plsvarsel_selectors.R")


def _ranking(name: str, rank_method: str, summary: str, **fields: Any) -> Method:
    return selector(
        name,
        summary,
        {"top_k": quarter, "rank_method": rank_method},
        target="selection.variable_select",
        function="variable_select",
        inputs=UNFOLDED,
        observations=(MASK, per_column("scores")),
        **fields,
    )


_WOLD_VIP = "Wold's VIP, from the orthonormal loading weights of unscaled PLS."
_TARGET_PROJECTION = "Rajalahti's ratio, from the projection of centred X on the regression vector."
_SIMPLS_VIP = {"simpls_weights": variant("VIP from SIMPLS's weights, which are not orthogonal.")}
_WVC = "WVC_pls standardises X and leaves y uncentred, as libn4m does; the score is its last component's."
#: WVC is defined for one target, and libn4m refuses more.
_ONE_TARGET = {**UNFOLDED, "y": "first_target"}

FILTERS = [
    _ranking(
        "variable_select_vip",
        "vip",
        "The top_k columns by variable importance in projection.",
        references=(from_chemotools("third_party", _WOLD_VIP), _plsvarsel("third_party", _WOLD_VIP)),
        variants=_SIMPLS_VIP,
    ),
    _ranking(
        "variable_select_coef",
        "coefficient",
        "The top_k columns by the size of their PLS coefficient.",
        references=(
            composed("With one target NIPALS and SIMPLS give the same coefficients."),
            _plsvarsel("third_party", "The size of RC, the coefficients of unscaled PLS."),
        ),
    ),
    _ranking(
        "variable_select_sr",
        "selectivity_ratio",
        "The top_k columns by selectivity ratio: variance on the target-projected component over the rest.",
        references=(
            from_chemotools("third_party", _TARGET_PROJECTION),
            _plsvarsel("third_party", _TARGET_PROJECTION),
        ),
        variants={"all_components": variant("The ratio with X rebuilt from every PLS component.")},
    ),
    selector(
        "stability_select",
        "The top_k columns by |mean| over standard deviation of their coefficient across resamples.",
        {"top_k": quarter},
        observations=(MASK, per_column("stability_scores")),
        references=(
            composed("The resamples are the shared folds' training rows; the divisor is folds - 1."),
        ),
    ),
    selector(
        "spa_select",
        "Successive projections: top_k columns, each the furthest from the span of those before it.",
        {"top_k": quarter},
        inputs=UNFOLDED,
        observations=(MASK, per_column("coefficient_scores"), per_step("selection_scores")),
        references=(
            composed(
                "One chain of Araujo's algorithm, by SciPy's pivoted QR of standardised X. The paper takes "
                "the start as given; here it is the largest PLS coefficient, as libn4m documents."
            ),
        ),
    ),
    selector(
        "vip_spa_select",
        "Successive projections among the columns whose VIP exceeds a threshold.",
        {"top_k": 6, "vip_threshold": 0.8},
        inputs=UNFOLDED,
        observations=(MASK, per_column("vip_scores"), per_step("selection_scores")),
        references=(
            from_chemotools(
                "composed",
                f"{_WOLD_VIP} Then one chain from the highest VIP, by SciPy's pivoted QR. Unlike spa_select, "
                "libn4m defines this chain on raw, uncentred X.",
            ),
        ),
        variants=_SIMPLS_VIP,
    ),
    selector(
        "wvc_select",
        "The top_k columns by weighted variable contribution.",
        {"top_k": quarter, "normalize": True},
        inputs=_ONE_TARGET,
        observations=(MASK, per_column("final_scores")),
        references=(_plsvarsel("third_party", _WVC),),
    ),
    selector(
        "wvc_threshold_select",
        "The columns whose weighted variable contribution reaches both a floor and a multiple of the mean.",
        {"normalize": True, "score_threshold": 0.3, "threshold_factor": 1.2, "min_selected": 4},
        inputs=_ONE_TARGET,
        observations=(MASK, per_column("final_scores")),
        references=(_plsvarsel("composed", f"{_WVC} The cut is applied once, to the final scores."),),
    ),
    selector(
        "t2_select",
        "The columns whose loading weights exceed Hotelling's T² limit, at the level of least error.",
        {"alpha_thresholds": [0.5, 0.3, 0.15, 0.05], "min_selected": 5},
        observations=(
            MASK,
            per_column("t2_scores"),
            Observation("ucl_by_alpha", key="position in alpha_thresholds"),
            Observation("rmse_by_alpha", key="position in alpha_thresholds"),
            BEST_RMSE,
        ),
        invariants=(ERROR_OF_MASK,),
        references=(
            _plsvarsel(
                "composed",
                "The chart of T2_pls, which rounds T² and its limit to two decimals, as libn4m does. T² "
                "depends only on the weights' span, so the solver does not matter. The shared folds "
                "pick the level.",
            ),
        ),
    ),
    selector(
        "st_select",
        "Soft-threshold PLS: the columns with a non-zero coefficient at the shrinkage of least error.",
        {"thresholds": [0.3, 0.5, 0.7, 0.9], "min_selected": 5},
        observations=(
            MASK,
            Observation("rmse_by_threshold", key="position in thresholds"),
            Observation("best_rmse", None),
        ),
        invariants=(ERROR_OF_MASK,),
        references=(
            _plsvarsel(
                "composed",
                "Saebo's stpls, with each threshold as its shrinkage of weights scaled to a maximum of 1; "
                "the shared folds pick one.",
            ),
        ),
        variants={"hard_threshold": variant("A hard cut on plain PLS's coefficients, over the largest.")},
    ),
]
