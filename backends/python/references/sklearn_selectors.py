"""Variable selectors composed around scikit-learn's PLS."""

from collections.abc import Iterable
from itertools import combinations
from math import ceil
from typing import Any

import numpy as np

from .pls_parts import spread
from .selector_parts import (
    Outputs,
    best_subset,
    coefficients,
    cv_rmse,
    decaying_counts,
    describe,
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
    return top_columns(data, np.abs(coefficients(data.X, target(data), n_components)), top_k)


def stability_select(data: Any, n_components: int, top_k: int) -> Outputs:
    scores = stability(data, data.X, n_components)
    return {"mask": mask_of(data, largest(scores, top_k)), "stability_scores": row(scores)}


def spa_select(data: Any, n_components: int, top_k: int) -> Outputs:
    sizes = np.abs(coefficients(data.X, target(data), n_components))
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


def _backward(data: Any, groups: list[Any], removals: int, n_components: int) -> list[Any]:
    """The columns left at the start, and after each removal of the group that is missed least."""
    path = [np.hstack(groups)]
    for _ in range(removals):
        trials = [groups[:index] + groups[index + 1 :] for index in range(len(groups))]
        groups = min(trials, key=lambda trial: cv_rmse(data, np.hstack(trial), n_components))
        path.append(np.hstack(groups))
    return path


def bipls_select(data: Any, n_components: int, interval_width: int, min_intervals: int) -> Outputs:
    intervals = _intervals(data, interval_width)
    path = _backward(data, intervals, len(intervals) - min_intervals, n_components)
    return best_subset(data, path, n_components, "rmse_path")


def bve_select(data: Any, n_components: int, n_steps: int, min_features: int) -> Outputs:
    removals = min(n_steps, data.X.shape[1] - min_features)
    path = _backward(data, _intervals(data, 1), removals, n_components)
    return best_subset(data, path[1:], n_components, "rmse_by_step")


def _eliminate(data: Any, counts: Iterable[int], n_components: int, path: str) -> Outputs:
    """Refit, keep the next count of largest coefficients, and so on; the best of those subsets."""
    columns, subsets = np.arange(data.X.shape[1]), []
    for count in counts:
        sizes = np.abs(coefficients(data.X[:, columns], target(data), n_components))
        columns = np.sort(columns[largest(sizes, count)])
        subsets.append(columns)
    return best_subset(data, subsets, n_components, path)


def rep_select(data: Any, n_components: int, n_steps: int, min_features: int, remove_count: int) -> Outputs:
    counts = np.maximum(min_features, data.X.shape[1] - remove_count * np.arange(n_steps))
    return _eliminate(data, counts, n_components, "rmse_by_step")


def shaving_select(
    data: Any, n_components: int, n_steps: int, min_features: int, shave_fraction: float
) -> Outputs:
    counts = [data.X.shape[1]]
    while len(counts) < n_steps:
        counts.append(max(min_features, counts[-1] - ceil(shave_fraction * counts[-1])))
    return _eliminate(data, counts, n_components, "rmse_by_step")


def cars_select(data: Any, n_components: int, n_iterations: int, min_features: int) -> Outputs:
    counts = decaying_counts(data.X.shape[1], min_features, n_iterations)
    return _eliminate(data, counts, n_components, "rmse_by_iteration")


def ipw_select(
    data: Any, n_components: int, top_k: int, n_iterations: int, damping: float, weight_floor: float
) -> Outputs:
    def importance(weights: Any) -> Any:
        weighted = data.X * weights
        return np.abs(coefficients(weighted, target(data), n_components)) * weighted.std(axis=0)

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
    observed = np.abs(coefficients(data.X, y, n_components))
    null = np.abs([coefficients(data.X, random.permutation(y), n_components) for _ in range(n_permutations)])
    p_values = (1 + np.sum(null >= observed, axis=0)) / (1 + n_permutations)
    return {"mask": p_values <= alpha, "observed_scores": row(observed), "p_values": row(p_values)}
