"""Selectors that rank by chemotools' VIP or selectivity ratio."""

from functools import partial
from importlib.metadata import version
from typing import Any

from chemotools.feature_selection import SRSelector, VIPSelector

from .pls_parts import tight_pls
from .selector_parts import (
    Outputs,
    eliminate,
    shaved_counts,
    stepped_counts,
    target,
    top_columns,
    vip_spa_outputs,
)


def describe() -> dict[str, str]:
    return {"chemotools": version("chemotools")}


def _scores(selector: Any, X: Any, y: Any, n_components: int) -> Any:
    # SRSelector projects the matrix that it is given, so that must be the centred one that the model saw.
    centred = X - X.mean(axis=0)
    # Neither score depends on a common unit, but SRSelector adds 1e-12 to its denominators.
    centred /= centred.std()
    return selector(tight_pls(n_components).fit(centred, y)).fit(centred).feature_scores_


_vip = partial(_scores, VIPSelector)
_selectivity_ratio = partial(_scores, SRSelector)


def variable_select(data: Any, n_components: int, top_k: int, rank_method: str) -> Outputs:
    scores = {"vip": _vip, "selectivity_ratio": _selectivity_ratio}
    if rank_method not in scores:
        raise NotImplementedError(f"chemotools has no ranking by {rank_method}")
    return top_columns(data, scores[rank_method](data.X, target(data), n_components), top_k)


def vip_spa_select(data: Any, n_components: int, top_k: int, vip_threshold: float) -> Outputs:
    return vip_spa_outputs(data, _vip(data.X, target(data), n_components), vip_threshold, top_k)


def bve_select(data: Any, n_components: int, n_steps: int, min_features: int) -> Outputs:
    counts = range(data.X.shape[1] - 1, min_features - 1, -1)[:n_steps]
    return eliminate(data, _vip, counts, n_components)


def rep_select(data: Any, n_components: int, n_steps: int, min_features: int, remove_count: int) -> Outputs:
    counts = stepped_counts(data.X.shape[1], min_features, n_steps, remove_count)
    return eliminate(data, _vip, counts, n_components)


def shaving_select(
    data: Any, n_components: int, n_steps: int, min_features: int, shave_fraction: float
) -> Outputs:
    counts = shaved_counts(data.X.shape[1], min_features, n_steps, shave_fraction)
    return eliminate(data, _selectivity_ratio, counts, n_components)
