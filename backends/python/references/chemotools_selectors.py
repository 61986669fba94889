"""VIP and the selectivity ratio from chemotools."""

from importlib.metadata import version
from typing import Any

from chemotools.feature_selection import SRSelector, VIPSelector

from .pls_parts import tight_pls
from .selector_parts import Outputs, target, top_columns, vip_spa_outputs


def describe() -> dict[str, str]:
    return {"chemotools": version("chemotools")}


def _scores(selector: Any, data: Any, n_components: int) -> Any:
    # SRSelector projects the matrix that it is given, so that must be the centred one that the model saw.
    centred = data.X - data.X.mean(axis=0)
    # Neither score depends on a common unit, but SRSelector adds 1e-12 to its denominators.
    centred /= centred.std()
    return selector(tight_pls(n_components).fit(centred, target(data))).fit(centred).feature_scores_


def variable_select(data: Any, n_components: int, top_k: int, rank_method: str) -> Outputs:
    selectors = {"vip": VIPSelector, "selectivity_ratio": SRSelector}
    if rank_method not in selectors:
        raise NotImplementedError(f"chemotools has no ranking by {rank_method}")
    return top_columns(data, _scores(selectors[rank_method], data, n_components), top_k)


def vip_spa_select(data: Any, n_components: int, top_k: int, vip_threshold: float) -> Outputs:
    return vip_spa_outputs(data, _scores(VIPSelector, data, n_components), vip_threshold, top_k)
