"""Deterministic searches for the subset of least cross-validated error."""

from paritybench import Cell, Observation

from .selector_invariants import ERROR_OF_MASK
from .selectors_common import BEST_RMSE, MASK, composed, from_chemotools, per_step, quarter, selector, variant

_POOLED = "Errors are pooled over the shared folds."
_INTERVALS = f"Intervals are consecutive and of one width; the last may be shorter. {_POOLED}"
_BY_COEFFICIENT = {"by_coefficient": variant("The filter is the size of the PLS coefficient.")}


def _seventh(n: int, p: int) -> int:
    """An interval width that, for most p, leaves a shorter last interval."""
    return min(p, max(6, p // 7))


WRAPPERS = [
    selector(
        "interval_select",
        "Interval PLS: the sliding window of least error.",
        {"interval_width": _seventh, "step": lambda n, p: max(2, p // 20)},
        target="interval_select",
        observations=(MASK, BEST_RMSE, Observation("rmse", key="window, from left to right")),
        invariants=(ERROR_OF_MASK,),
        references=(composed(f"Every whole window that starts at a multiple of step. {_POOLED}"),),
    ),
    selector(
        "bipls_select",
        "Backward interval PLS: drop the interval that is missed least; the best set on the way.",
        {"interval_width": _seventh, "min_intervals": 2},
        observations=(MASK, per_step("rmse_path")),
        references=(composed(_INTERVALS),),
    ),
    selector(
        "sipls_select",
        "Synergy interval PLS: the combination of intervals of least error.",
        {"interval_width": _seventh, "combination_size": 2},
        observations=(MASK, Observation("rmse_by_combination", key="combination, in lexicographic order")),
        references=(composed(_INTERVALS),),
    ),
    selector(
        "bve_select",
        "Backward variable elimination (BVE-PLS): refit and drop the column of least VIP; the best set on "
        "the way.",
        {"n_steps": lambda n, p: min(p - 5, max(3, 200 // p)), "min_features": 5},
        cell=Cell(80, 25),
        observations=(MASK, per_step("rmse_by_step"), BEST_RMSE),
        invariants=(ERROR_OF_MASK,),
        references=(
            from_chemotools(
                "composed",
                "Wold's VIP is the filter, as in plsVarSel's bve_pls and BVESelector's docstring. libn4m "
                f"takes no threshold, so one column goes a step. {_POOLED}",
            ),
        ),
        variants={"greedy_search": variant("Each step drops the column that is missed least.")},
    ),
    selector(
        "rep_select",
        "REP-PLS without its regularization: refit and drop a fixed count of the columns of least VIP; the "
        "best set on the way.",
        {"n_steps": 10, "min_features": 5, "remove_count": lambda n, p: max(1, p // 10)},
        observations=(MASK, per_step("rmse_by_step"), BEST_RMSE),
        invariants=(ERROR_OF_MASK,),
        references=(
            from_chemotools(
                "composed",
                "Wold's VIP is the filter, as in plsVarSel's rep_pls and REPSelector's docstring. libn4m "
                f"takes a count in place of a threshold, and no level for taking a smaller set. {_POOLED}",
            ),
        ),
        variants=_BY_COEFFICIENT,
    ),
    selector(
        "shaving_select",
        "Shaving: refit and drop a fraction of the columns of least selectivity ratio; the best set on the "
        "way.",
        {"n_steps": 10, "min_features": 5, "shave_fraction": 0.2},
        observations=(MASK, per_step("rmse_by_step"), BEST_RMSE),
        invariants=(ERROR_OF_MASK,),
        references=(
            from_chemotools(
                "composed",
                "Shaving leaves the filter open; the selectivity ratio is the one that ShavingSelector's "
                f"docstring names. The count shaved is rounded up. {_POOLED}",
            ),
        ),
        variants=_BY_COEFFICIENT,
    ),
    selector(
        "cars_select",
        "Simplified CARS, without sampling (libPLS's originalVersion = 0, not the method of Li et al. 2009): "
        "keep an exponentially falling count of the largest coefficients; the best set.",
        {"n_iterations": 20, "min_features": 5},
        observations=(MASK, per_step("rmse_by_iteration"), BEST_RMSE),
        invariants=(ERROR_OF_MASK,),
        references=(
            composed(
                "The deterministic form that the paper's authors distribute, since libn4m's call takes no "
                f"seed. Counts fall to min_features, where libPLS has 2, and are rounded up. {_POOLED}"
            ),
        ),
    ),
    selector(
        "ipw_select",
        "Iterative predictor weighting: refit on columns weighted by their importance; the top_k weights.",
        {"top_k": quarter, "n_iterations": 6, "damping": 0.5, "weight_floor": 0.05},
        observations=(MASK, per_step("weight_path"), BEST_RMSE),
        invariants=(ERROR_OF_MASK,),
        references=(
            composed(
                "Forina's importance, |coefficient| times standard deviation, from a new fit in each "
                "iteration. Damping, the floor and top_k, which the paper lacks, act as libn4m defines them."
            ),
        ),
        variants={"one_fit": variant("Weights multiplied by the coefficients of one unweighted fit.")},
    ),
]
