"""Diagnostics through pls4all.sklearn, where they are functions of a `pls4all.Model`."""

from typing import Any

from pls4all import sklearn

from .tier1_diagnostics import nipals_model


def pls_diagnostic_t2(data: Any, **params: Any) -> dict[str, Any]:
    return {"t2": sklearn.t2_score(nipals_model(data, **params), data.X, data.X)[None]}


def pls_diagnostic_q(data: Any, **params: Any) -> dict[str, Any]:
    return {"q": sklearn.q_score(nipals_model(data, **params), data.X, data.X)[None]}


def pls_diagnostic_dmodx(data: Any, **params: Any) -> dict[str, Any]:
    return {"dmodx": sklearn.dmodx_score(nipals_model(data, **params), data.X, data.X)[None]}


def pls_monitoring(data: Any, alpha: float, **params: Any) -> dict[str, Any]:
    # This tier's alpha is the confidence level.
    outputs = sklearn.pls_monitoring(nipals_model(data, **params), data.X, data.X_target, alpha=1 - alpha)
    return outputs | {"t2": outputs["t2"][None], "q": outputs["q"][None]}


def approximate_press(data: Any, **params: Any) -> dict[str, Any]:
    return {"press_per_component": sklearn.approximate_press(data.X, data.y, **params)[None]}


def one_se_rule(data: Any) -> dict[str, Any]:
    counts, folds = data.X.shape
    choice = sklearn.one_se_rule(data.X, max_components=counts, n_folds=folds, return_curve=True)
    return {
        "mean_rmse_per_component": choice["mean_rmse_per_component"][None],
        "one_se_n_components": choice["selected"],
    }
