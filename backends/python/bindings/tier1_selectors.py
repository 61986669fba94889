"""The variable selectors through pls4all's function API."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pls4all

from .tier1_parts import config, context

Outputs = dict[str, Any]

_RANKINGS = ("vip", "coefficient", "selectivity_ratio")
#: Result entries that are not matrices, and the accessor of each.
_READERS = {"best_rmse": "scalar", "best_indices": "vector_int64"}


def _outputs(result: Any, data: Any, *entries: str) -> Outputs:
    mask = np.zeros(data.X.shape[1])
    mask[result.vector_int64("selected_indices")] = 1
    later = {name: partial(getattr(result, _READERS.get(name, "matrix")), name) for name in entries}
    return {"mask": mask, **later}


def _plan(fold_ids: Any) -> Any:
    plan = pls4all.ValidationPlan()
    plan.n_samples = len(fold_ids)
    for fold in np.unique(fold_ids):
        plan.add_fold(np.flatnonzero(fold_ids != fold).tolist(), np.flatnonzero(fold_ids == fold).tolist())
    return plan


def _selector(select: Callable[..., Any], *entries: str) -> Callable[..., Outputs]:
    """The row of a function that takes a `Config`, and a plan if the method has folds."""

    def run(data: Any, n_components: int, **params: Any) -> Outputs:
        plan = [_plan(data.fold_ids)] if hasattr(data, "fold_ids") else []
        result = select(context(), config(n_components), data.X, data.y, *plan, **params)
        return _outputs(result, data, *entries)

    return run


def variable_select(data: Any, n_components: int, top_k: int, rank_method: str) -> Outputs:
    model = pls4all.Model.fit(context(), config(n_components, store_scores=True), data.X, data.y)
    result = pls4all.variable_select_rank(context(), model, data.X, _RANKINGS.index(rank_method), top_k)
    return _outputs(result, data, "scores")


def wvc_select(data: Any, **params: Any) -> Outputs:
    return _outputs(pls4all.wvc_select(context(), data.X, data.y, **params), data, "final_scores")


def wvc_threshold_select(data: Any, **params: Any) -> Outputs:
    return _outputs(pls4all.wvc_threshold_select(context(), data.X, data.y, **params), data, "final_scores")


_uve = _selector(pls4all.uve_select, "real_stability_scores", "noise_stability_scores")


def uve_select(data: Any, min_features: int, **params: Any) -> Outputs:
    if min_features:
        raise NotImplementedError("pls4all.uve_select has no min_features")
    return _uve(data, **params)


bipls_select = _selector(pls4all.bipls_select, "rmse_path")
bve_select = _selector(pls4all.bve_select, "rmse_by_step", "best_rmse")
cars_select = _selector(pls4all.cars_select, "rmse_by_iteration", "best_rmse")
emcuve_select = _selector(pls4all.emcuve_select, "mean_real_stability_scores", "vote_frequencies")
ga_select = _selector(pls4all.ga_select, "global_scores", "best_rmse")
interval_select = _selector(pls4all.interval_select, "rmse", "best_rmse")
ipw_select = _selector(pls4all.ipw_select, "weight_path", "best_rmse")
irf_select = _selector(pls4all.irf_select, "probability", "best_rmse")
iriv_select = _selector(pls4all.iriv_select)
pso_select = _selector(pls4all.pso_select, "inclusion_frequencies", "best_rmse")
random_frog_select = _selector(
    pls4all.random_frog_select, "inclusion_frequencies", "global_scores", "best_indices", "best_rmse"
)
randomization_select = _selector(pls4all.randomization_select, "observed_scores", "p_values")
rep_select = _selector(pls4all.rep_select, "rmse_by_step", "best_rmse")
scars_select = _selector(pls4all.scars_select, "rmse_by_iteration", "best_rmse")
shaving_select = _selector(pls4all.shaving_select, "rmse_by_step", "best_rmse")
sipls_select = _selector(pls4all.sipls_select, "rmse_by_combination")
spa_select = _selector(pls4all.spa_select, "coefficient_scores", "selection_scores")
st_select = _selector(pls4all.st_select, "rmse_by_threshold", "best_rmse")
stability_select = _selector(pls4all.stability_select, "stability_scores")
t2_select = _selector(pls4all.t2_select, "t2_scores", "ucl_by_alpha", "rmse_by_alpha", "best_rmse")
vip_spa_select = _selector(pls4all.vip_spa_select, "vip_scores", "selection_scores")
vissa_select = _selector(pls4all.vissa_select, "final_probabilities", "best_rmse")
