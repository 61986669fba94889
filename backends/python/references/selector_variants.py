"""What libn4m's deterministic selectors compute where they depart from the published methods."""

from typing import Any

import numpy as np

from .pls_parts import tight_pls
from .selector_parts import (
    Outputs,
    backward,
    best_subset,
    coefficient_sizes,
    describe,
    eliminate,
    iterate_weights,
    largest,
    ratio,
    shaved_counts,
    stepped_counts,
    target,
    top_columns,
    vip_spa_outputs,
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
    return ratio(np.sum(rebuilt**2, axis=0), np.sum((data.X - data.X.mean(axis=0) - rebuilt) ** 2, axis=0))


def variable_select(data: Any, n_components: int, top_k: int, rank_method: str) -> Outputs:
    score = {"vip": _vip_of_rotations, "selectivity_ratio": _ratio_of_all_components}[rank_method]
    return top_columns(data, score(data, n_components), top_k)


def vip_spa_select(data: Any, n_components: int, top_k: int, vip_threshold: float) -> Outputs:
    return vip_spa_outputs(data, _vip_of_rotations(data, n_components), vip_threshold, top_k)


def ipw_select(
    data: Any, n_components: int, top_k: int, n_iterations: int, damping: float, weight_floor: float
) -> Outputs:
    sizes = coefficient_sizes(data.X, target(data), n_components)
    return iterate_weights(
        data, lambda weights: weights * sizes, n_components, top_k, n_iterations, damping, weight_floor
    )


def st_select(data: Any, n_components: int, thresholds: list[float], min_selected: int) -> Outputs:
    sizes = coefficient_sizes(data.X, target(data), n_components)
    counts = [max(min_selected, np.sum(sizes / sizes.max() >= threshold)) for threshold in thresholds]
    subsets = [np.sort(largest(sizes, count)) for count in counts]
    return best_subset(data, subsets, n_components, "rmse_by_threshold")


def bve_select(data: Any, n_components: int, n_steps: int, min_features: int) -> Outputs:
    p = data.X.shape[1]
    path = backward(data, np.split(np.arange(p), p), min(n_steps, p - min_features), n_components)
    return best_subset(data, path[1:], n_components, "rmse_by_step")


def rep_select(data: Any, n_components: int, n_steps: int, min_features: int, remove_count: int) -> Outputs:
    counts = stepped_counts(data.X.shape[1], min_features, n_steps, remove_count)
    return eliminate(data, coefficient_sizes, counts, n_components)


def shaving_select(
    data: Any, n_components: int, n_steps: int, min_features: int, shave_fraction: float
) -> Outputs:
    counts = shaved_counts(data.X.shape[1], min_features, n_steps, shave_fraction)
    return eliminate(data, coefficient_sizes, counts, n_components)
