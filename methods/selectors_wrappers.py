"""Deterministic searches for the subset of least cross-validated error."""

from paritybench import Cell, Observation

from .selector_invariants import ERROR_OF_MASK
from .selectors_common import BEST_RMSE, MASK, composed, per_step, quarter, selector, variant

_POOLED = "Errors are pooled over the shared folds."
_INTERVALS = f"Intervals are consecutive and of one width; the last may be shorter. {_POOLED}"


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
        "Greedy backward elimination: drop the column that is missed least; the best set on the way.",
        {"n_steps": lambda n, p: min(p - 5, max(3, 200 // p)), "min_features": 5},
        cell=Cell(80, 25),
        observations=(MASK, per_step("rmse_by_step"), BEST_RMSE),
        invariants=(ERROR_OF_MASK,),
        references=(
            composed(
                "Sequential backward selection, as libn4m's manual defines BVE. The VIP filter that the "
                f"class's docstring and plsVarSel's bve_pls mean by that name is another method. {_POOLED}"
            ),
        ),
    ),
    selector(
        "rep_select",
        "Recursive elimination of a fixed count of the smallest coefficients; the best set on the way.",
        {"n_steps": 10, "min_features": 5, "remove_count": lambda n, p: max(1, p // 10)},
        observations=(MASK, per_step("rmse_by_step"), BEST_RMSE),
        invariants=(ERROR_OF_MASK,),
        references=(
            composed(
                "Recursive feature elimination, as libn4m's manual defines REP. Mehmood's regularised "
                f"elimination by VIP (plsVarSel's rep_pls) is another method. {_POOLED}"
            ),
        ),
    ),
    selector(
        "shaving_select",
        "Shaving of a fixed fraction of the smallest coefficients; the best set on the way.",
        {"n_steps": 10, "min_features": 5, "shave_fraction": 0.2},
        observations=(MASK, per_step("rmse_by_step"), BEST_RMSE),
        invariants=(ERROR_OF_MASK,),
        references=(
            composed(
                "Shaving leaves the filter and the rounding open. Here the filter is the coefficient's size "
                "(not the selectivity ratio of the class's docstring) and the count shaved is rounded up. "
                f"{_POOLED}"
            ),
        ),
    ),
    selector(
        "cars_select",
        "Deterministic CARS: keep an exponentially falling count of the largest coefficients; the best set.",
        {"n_iterations": 20, "min_features": 5},
        observations=(MASK, per_step("rmse_by_iteration"), BEST_RMSE),
        invariants=(ERROR_OF_MASK,),
        references=(
            composed(
                "The simplified form of CARS, without the paper's Monte Carlo and reweighted sampling: "
                f"libn4m's call takes no seed. Counts fall to min_features and are rounded up. {_POOLED}"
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
