"""Selectors that draw random numbers. No oracle shares libn4m's stream, so seeds are compared in bulk."""

from typing import Any

import numpy as np

from paritybench import Array, Cell, Distribution, Method, Observation, Reference, Replicates, Sample

from .libraries import NUMPY
from .selector_invariants import BEATS_NOISE, BEST_WINDOWS, ERROR_OF_BEST_STATE, ERROR_OF_MASK, mask_where
from .selectors_common import COLUMN, STEP, UNFOLDED, composed, per_column, quarter, selector

_SMALL = Cell(80, 25)
_OWN_STREAM = "The selection depends on a random stream that no outside implementation shares."


def halves(sample: Sample) -> Array:
    """Two contiguous folds, with the remainder in the last."""
    return (np.arange(sample.n) >= sample.n // 2).astype(float)


def _level(n: int, p: int) -> float:
    """With few rows for the columns, permuted targets are overfitted and no column reaches a low level."""
    return 0.1 if n >= max(100, 2 * p) else 0.5


def _over_seeds(name: str, key: str = COLUMN) -> Observation:
    return Observation(name, Distribution(), key)


def _paper(convention: str) -> Reference:
    return Reference(NUMPY, "numpy_selectors.py", "paper", convention)


def _variant(behaviour: str) -> Reference:
    return Reference(NUMPY, "selector_random_variants.py", "composed", behaviour)


def _random(
    name: str,
    summary: str,
    params: dict[str, Any],
    *scores: Observation,
    replicates: Replicates = Replicates(),  # noqa: B008 (frozen)
    **fields: Any,
) -> Method:
    return selector(
        name,
        summary,
        {**params, replicates.parameter: 1},
        observations=(_over_seeds("mask"), *scores),
        replicates=replicates,
        qualitative=_OWN_STREAM,
        **fields,
    )


#: Stability over three folds is heavy-tailed: with more noise columns, some seeds select nothing.
_NOISE_COLUMNS = 3
_BEST_RMSE = _over_seeds("best_rmse", "one value")
_CENTNER = (
    "Centner's noise columns are too faint to move the model, so the real columns' stability does not depend "
    "on the seed. The resamples are the shared folds' training rows."
)

RANDOM = [
    _random(
        "uve_select",
        "Uninformative variable elimination (Centner et al. 1996): the columns more stable than each of "
        "noise_features added columns of noise, of which the paper takes p.",
        {"noise_features": _NOISE_COLUMNS, "min_features": 0},
        per_column("real_stability_scores"),
        Observation("noise_stability_scores", None),
        replicates=Replicates("noise_seed"),
        invariants=(BEATS_NOISE,),
        references=(composed(_CENTNER),),
        variants={"unit_noise": _variant("Noise of variance 1, from libn4m's own stream.")},
    ),
    _random(
        "emcuve_select",
        "Ensemble UVE: the columns that a share of independent UVE runs keep.",
        {"noise_features": _NOISE_COLUMNS, "n_ensembles": 5, "vote_threshold": 0.5},
        per_column("mean_real_stability_scores"),
        _over_seeds("vote_frequencies"),
        replicates=Replicates("noise_seed"),
        invariants=(mask_where("vote_frequencies", np.greater_equal, "vote_threshold"),),
        references=(composed(f"{_CENTNER} Each run draws its own noise."),),
        variants={
            "shifted_unit_noise": _variant("Noise of variance 1; each run's stream starts one draw later.")
        },
    ),
    _random(
        "randomization_select",
        "The columns whose coefficient is significant against fits to permuted targets.",
        {"n_permutations": 59, "alpha": _level},
        per_column("observed_scores"),
        _over_seeds("p_values"),
        inputs=UNFOLDED,
        replicates=Replicates("randomization_seed"),
        invariants=(mask_where("p_values", np.less_equal, "alpha"),),
        references=(
            composed("The statistic is the coefficient's size; the observed fit counts as one draw."),
        ),
    ),
    _random(
        "random_frog_select",
        "Random frog: the top_k columns by their share of a chain that jumps between subset sizes.",
        {
            "top_k": quarter,
            "n_iterations": 50,
            "initial_size": quarter,
            "min_size": 5,
            "max_size": lambda n, p: p,
        },
        _over_seeds("inclusion_frequencies"),
        _BEST_RMSE,
        Observation("global_scores", None),
        Observation("best_indices", None),
        cell=_SMALL,
        invariants=(ERROR_OF_BEST_STATE,),
        references=(
            _paper("Li, Xu and Liang (2012), with their constants: theta 0.3, omega 3 and eta 0.1."),
        ),
        variants={
            "ranked_walk": _variant("A walk of single moves, guided by the full model's coefficients.")
        },
    ),
    _random(
        "irf_select",
        "Interval random frog: the union of the top_k windows by their share of the chain.",
        {"top_k": 3, "n_iterations": 40, "window_size": 4, "initial_intervals": 4},
        _over_seeds("probability", "window, from left to right"),
        # So heavy-tailed that a quarter of the oracle's own batches of seeds break the limit on spread.
        Observation("best_rmse", None),
        cell=_SMALL,
        invariants=(BEST_WINDOWS,),
        references=(_paper("Yun et al. (2013), with random frog's constants and at least two windows."),),
    ),
    _random(
        "scars_select",
        "Stability CARS: competitive sampling of columns by their coefficient's stability; the best set.",
        {"n_iterations": 12, "min_features": 5, "sample_fraction": 0.8},
        _over_seeds("rmse_by_iteration", STEP),
        _BEST_RMSE,
        cell=_SMALL,
        invariants=(ERROR_OF_MASK,),
        references=(
            _paper("Zheng et al. (2012), with 20 resamples an iteration and a floor of min_features."),
        ),
        variants={
            "running_mean": _variant("One resample an iteration; the top running means of |coefficient|.")
        },
    ),
    _random(
        "ga_select",
        "The subset of least cross-validated error that a genetic algorithm finds.",
        {
            "n_generations": 5,
            "population_size": 10,
            "min_features": 5,
            "max_features": lambda n, p: max(5, p // 2),
            "mutation_rate": 0.05,
        },
        _BEST_RMSE,
        Observation("global_scores", None),
        cell=_SMALL,
        invariants=(ERROR_OF_MASK,),
        references=(_paper("Leardi's operators, with the same number of evaluations and limits on size."),),
        variants={"ranked_operators": _variant("Operators guided by the full model's coefficients.")},
    ),
    _random(
        "pso_select",
        "The subset of least cross-validated error that a binary particle swarm finds.",
        {"n_swarm": 6, "n_iterations": 8, "w": 0.729, "c1": 1.494, "c2": 1.494, "v_max": 2.0},
        _over_seeds("inclusion_frequencies"),
        _BEST_RMSE,
        cell=_SMALL,
        invariants=(ERROR_OF_MASK,),
        references=(_paper("Kennedy and Eberhart (1997) with inertia, from rest, one particle at a time."),),
    ),
    _random(
        "vissa_select",
        "VISSA: the columns whose frequency among the best random submodels ends above a threshold.",
        {
            "n_iterations": 3,
            "n_submodels": 20,
            "ratio_kept": 0.25,
            "threshold": 0.5,
            "floor_probability": 0.05,
        },
        _over_seeds("final_probabilities"),
        _BEST_RMSE,
        cell=_SMALL,
        invariants=(mask_where("final_probabilities", np.greater, "threshold"),),
        references=(
            _paper("Deng et al. (2014), stopped after n_iterations, with weights kept off 0 and 1."),
        ),
        variants={"independent_bits": _variant("Each submodel draws each column independently.")},
    ),
    # A round costs up to 500 x (p + 1) cross-validations, hence two folds, and one round from 50 columns on.
    _random(
        "iriv_select",
        "IRIV: the columns whose inclusion lowers the error of random submodels, round after round.",
        {"max_rounds": lambda n, p: 5 if p < 50 else 1},
        cell=_SMALL,
        inputs={**UNFOLDED, "fold_ids": halves},
        replicates=Replicates(count=12),
        references=(
            _paper("Yun et al. (2014), with as many submodels a round as libn4m takes from libPLS."),
        ),
        variants={"rounds_only": _variant("The rounds, without the closing backward elimination.")},
    ),
]
