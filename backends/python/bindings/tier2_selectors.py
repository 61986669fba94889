"""The variable selectors through pls4all.sklearn."""

from collections.abc import Callable
from typing import Any

from pls4all import sklearn as classes

Outputs = dict[str, Any]

_RANKERS = {
    "vip": classes.VIPSelector,
    "coefficient": classes.CoefficientSelector,
    "selectivity_ratio": classes.SelectivityRatioSelector,
}


def _selector(kind: Any, scores: str = "", *, counts_folds: bool = False) -> Callable[..., Outputs]:
    """The row of a class. `scores` is the libn4m entry that its `scores_` holds.

    No class takes fold ids. Each cuts contiguous folds with the remainder in the last, as the shared ones
    are cut: `n_folds` of them if it `counts_folds`, else three.
    """

    def run(data: Any, **params: Any) -> Outputs:
        if counts_folds:
            params["n_folds"] = int(data.fold_ids.max()) + 1
        model = kind(**params).fit(data.X, data.y)
        # A class without scores leaves uninitialised memory in `scores_`.
        return {"mask": model.get_support(), **({scores: model.scores_[None]} if scores else {})}

    return run


def variable_select(data: Any, rank_method: str, **params: Any) -> Outputs:
    return _selector(_RANKERS[rank_method], "scores")(data, solver="simpls", scale_x=False, **params)


def irf_select(data: Any, **params: Any) -> Outputs:
    model = classes.IRFSelector(**params).fit(data.X, data.y)
    return {"mask": model.get_support(), "probability": model.interval_probability_[None]}


bipls_select = _selector(classes.BiPLSSelector, counts_folds=True)
bve_select = _selector(classes.BVESelector, counts_folds=True)
cars_select = _selector(classes.CARSSelector, counts_folds=True)
emcuve_select = _selector(classes.EMCUVESelector, counts_folds=True)
ga_select = _selector(classes.GASelector, "global_scores", counts_folds=True)
interval_select = _selector(classes.IntervalSelector, counts_folds=True)
ipw_select = _selector(classes.IPWSelector, counts_folds=True)
iriv_select = _selector(classes.IRIVSelector, counts_folds=True)
pso_select = _selector(classes.PSOSelector, "inclusion_frequencies", counts_folds=True)
random_frog_select = _selector(classes.RandomFrogSelector, "global_scores", counts_folds=True)
randomization_select = _selector(classes.RandomizationSelector, "p_values")
rep_select = _selector(classes.REPSelector, counts_folds=True)
scars_select = _selector(classes.SCARSSelector, counts_folds=True)
shaving_select = _selector(classes.ShavingSelector, counts_folds=True)
sipls_select = _selector(classes.SiPLSSelector, counts_folds=True)
spa_select = _selector(classes.SPASelector, "coefficient_scores")
st_select = _selector(classes.STSelector)
stability_select = _selector(classes.StabilitySelector, "stability_scores", counts_folds=True)
t2_select = _selector(classes.T2Selector, "t2_scores")
uve_select = _selector(classes.UVESelector, "real_stability_scores")
vip_spa_select = _selector(classes.VIPSPASelector, "vip_scores")
vissa_select = _selector(classes.VISSASelector, "final_probabilities", counts_folds=True)
wvc_select = _selector(classes.WVCSelector, "final_scores")
wvc_threshold_select = _selector(classes.WVCThresholdSelector, "final_scores")
