"""What libn4m's selectors compute where they depart from the published methods. Reviews name these."""

from typing import Any

import numpy as np

from .pls_parts import tight_pls
from .selector_parts import (
    Outputs,
    best_subset,
    coefficients,
    decaying_counts,
    describe,
    iterate_weights,
    largest,
    target,
    top_columns,
    uve_outputs,
    vip_spa_outputs,
    vote,
)

__all__ = ["describe"]


def _vip_of_rotations(data: Any, n_components: int) -> Any:
    """VIP with SIMPLS's weights, which for one target are the NIPALS rotations up to scale."""
    model = tight_pls(n_components).fit(data.X, target(data))
    explained = np.sum(model.x_scores_**2, axis=0) * model.y_loadings_[0] ** 2
    shares = model.x_rotations_**2 / np.sum(model.x_rotations_**2, axis=0)
    return np.sqrt(data.X.shape[1] * shares @ explained / explained.sum())


def _ratio_of_all_components(data: Any, n_components: int) -> Any:
    model = tight_pls(n_components).fit(data.X, target(data))
    rebuilt = model.x_scores_ @ model.x_loadings_.T
    return np.sum(rebuilt**2, axis=0) / np.sum((data.X - data.X.mean(axis=0) - rebuilt) ** 2, axis=0)


def variable_select(data: Any, n_components: int, top_k: int, rank_method: str) -> Outputs:
    score = {"vip": _vip_of_rotations, "selectivity_ratio": _ratio_of_all_components}[rank_method]
    return top_columns(data, score(data, n_components), top_k)


def vip_spa_select(data: Any, n_components: int, top_k: int, vip_threshold: float) -> Outputs:
    return vip_spa_outputs(data, _vip_of_rotations(data, n_components), vip_threshold, top_k)


def ipw_select(
    data: Any, n_components: int, top_k: int, n_iterations: int, damping: float, weight_floor: float
) -> Outputs:
    sizes = np.abs(coefficients(data.X, target(data), n_components))
    return iterate_weights(
        data, lambda weights: weights * sizes, n_components, top_k, n_iterations, damping, weight_floor
    )


def st_select(data: Any, n_components: int, thresholds: list[float], min_selected: int) -> Outputs:
    sizes = np.abs(coefficients(data.X, target(data), n_components))
    counts = [max(min_selected, np.sum(sizes / sizes.max() >= threshold)) for threshold in thresholds]
    subsets = [np.sort(largest(sizes, count)) for count in counts]
    return best_subset(data, subsets, n_components, "rmse_by_threshold")


def _splitmix64(seed: int, count: int) -> Any:
    """The first outputs of SplitMix64 (Steele, Lea and Flood, 2014), libn4m's generator."""
    bits = np.uint64(seed) + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return bits


def _unit_noise(data: Any, columns: int, seed: int, skipped: int = 0) -> Any:
    """Uniform columns of variance 1, filled row by row from the stream after its first `skipped` draws."""
    bits = _splitmix64(seed, skipped + len(data.X) * columns)[skipped:]
    noise = (bits >> np.uint64(11)).astype(float).reshape(-1, columns)
    return (noise - noise.mean(axis=0)) / noise.std(axis=0, ddof=1)


def uve_select(
    data: Any, n_components: int, noise_features: int, noise_seed: int, min_features: int
) -> Outputs:
    return uve_outputs(data, _unit_noise(data, noise_features, noise_seed), n_components, min_features)


def emcuve_select(
    data: Any,
    n_components: int,
    noise_features: int,
    noise_seed: int,
    n_ensembles: int,
    vote_threshold: float,
) -> Outputs:
    noises = (_unit_noise(data, noise_features, noise_seed, member) for member in range(n_ensembles))
    return vote([uve_outputs(data, noise, n_components, 0) for noise in noises], vote_threshold)


def scars_select(
    data: Any, n_components: int, n_iterations: int, min_features: int, sample_fraction: float, seed: int
) -> Outputs:
    n, p = data.X.shape
    keys = _splitmix64(seed, n_iterations * n).reshape(n_iterations, n)
    samples = np.argsort(keys, axis=1)[:, : int(np.ceil(sample_fraction * n))]
    columns, totals, subsets = np.arange(p), np.zeros(p), []
    for rows, count in zip(samples, decaying_counts(p, min_features, n_iterations), strict=True):
        sizes = np.abs(coefficients(data.X[np.ix_(rows, columns)], target(data)[rows], n_components))
        totals[columns] += sizes / sizes.sum()
        columns = np.sort(columns[largest(totals[columns], count)])
        subsets.append(columns)
    return best_subset(data, subsets, n_components, "rmse_by_iteration")
