"""Variable selectors composed around scikit-learn's PLS."""

from itertools import combinations
from typing import Any

import numpy as np

from .pls_parts import spread
from .selector_parts import (
    Outputs,
    backward,
    best_subset,
    coefficient_sizes,
    coefficients,
    decaying_counts,
    describe,
    eliminate,
    iterate_weights,
    largest,
    mask_of,
    row,
    stability,
    successive_projections,
    target,
    top_columns,
    uve_outputs,
    vote,
)

__all__ = ["describe"]

#: Centner et al. (1996) shrink the artificial columns so that they leave the model as it is.
_NOISE_AMPLITUDE = 1e-10


def variable_select(data: Any, n_components: int, top_k: int, rank_method: str) -> Outputs:
    if rank_method != "coefficient":
        raise NotImplementedError(f"scikit-learn has no ranking by {rank_method}")
    return top_columns(data, coefficient_sizes(data.X, target(data), n_components), top_k)


def stability_select(data: Any, n_components: int, top_k: int) -> Outputs:
    scores = stability(data, data.X, n_components)
    return {"mask": mask_of(data, largest(scores, top_k)), "stability_scores": row(scores)}


def spa_select(data: Any, n_components: int, top_k: int) -> Outputs:
    sizes = coefficient_sizes(data.X, target(data), n_components)
    standardized = (data.X - data.X.mean(axis=0)) / spread(data.X, True)
    chain, norms = successive_projections(standardized, sizes, top_k)
    return {"mask": mask_of(data, chain), "coefficient_scores": row(sizes), "selection_scores": norms}


def interval_select(data: Any, n_components: int, interval_width: int, step: int) -> Outputs:
    starts = range(0, data.X.shape[1] - interval_width + 1, step)
    return best_subset(data, [start + np.arange(interval_width) for start in starts], n_components, "rmse")


def _intervals(data: Any, width: int) -> list[Any]:
    p = data.X.shape[1]
    return np.split(np.arange(p), range(width, p, width))


def sipls_select(data: Any, n_components: int, interval_width: int, combination_size: int) -> Outputs:
    choices = combinations(_intervals(data, interval_width), combination_size)
    return best_subset(data, [np.hstack(choice) for choice in choices], n_components, "rmse_by_combination")


def bipls_select(data: Any, n_components: int, interval_width: int, min_intervals: int) -> Outputs:
    intervals = _intervals(data, interval_width)
    path = backward(data, intervals, len(intervals) - min_intervals, n_components)
    return best_subset(data, path, n_components, "rmse_path")


def cars_select(data: Any, n_components: int, n_iterations: int, min_features: int) -> Outputs:
    counts = decaying_counts(data.X.shape[1], min_features, n_iterations)
    return eliminate(data, coefficient_sizes, counts, n_components, "rmse_by_iteration")


def ipw_select(
    data: Any, n_components: int, top_k: int, n_iterations: int, damping: float, weight_floor: float
) -> Outputs:
    def importance(weights: Any) -> Any:
        weighted = data.X * weights
        return coefficient_sizes(weighted, target(data), n_components) * weighted.std(axis=0)

    return iterate_weights(data, importance, n_components, top_k, n_iterations, damping, weight_floor)


def _faint_noise(data: Any, columns: int, random: np.random.Generator) -> Any:
    return _NOISE_AMPLITUDE * data.X.std(axis=0).mean() * random.random((len(data.X), columns))


def uve_select(
    data: Any, n_components: int, noise_features: int, noise_seed: int, min_features: int
) -> Outputs:
    noise = _faint_noise(data, noise_features, np.random.default_rng(noise_seed))
    return uve_outputs(data, noise, n_components, min_features)


def emcuve_select(
    data: Any,
    n_components: int,
    noise_features: int,
    noise_seed: int,
    n_ensembles: int,
    vote_threshold: float,
) -> Outputs:
    random = np.random.default_rng(noise_seed)
    noises = (_faint_noise(data, noise_features, random) for _ in range(n_ensembles))
    return vote([uve_outputs(data, noise, n_components, 0) for noise in noises], vote_threshold)


def randomization_select(
    data: Any, n_components: int, n_permutations: int, randomization_seed: int, alpha: float
) -> Outputs:
    random, y = np.random.default_rng(randomization_seed), target(data)
    observed = coefficient_sizes(data.X, y, n_components)
    null = np.abs([coefficients(data.X, random.permutation(y), n_components) for _ in range(n_permutations)])
    p_values = (1 + np.sum(null >= observed, axis=0)) / (1 + n_permutations)
    return {"mask": p_values <= alpha, "observed_scores": row(observed), "p_values": row(p_values)}
