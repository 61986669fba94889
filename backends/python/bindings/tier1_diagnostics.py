"""Diagnostics through pls4all's function API."""

from typing import Any

import pls4all

from .tier1_parts import config, context


def nipals_model(data: Any, **params: Any) -> Any:
    """The model that libn4m's own diagnostic procedures fit. Monitoring needs its stored scores."""
    return pls4all.Model.fit(context(), config(solver="nipals", store_scores=True, **params), data.X, data.y)


def _distance(name: str, data: Any, params: dict[str, Any]) -> dict[str, Any]:
    result = pls4all.pls_diagnostics_compute(context(), nipals_model(data, **params), data.X, data.X)
    return {name: result.matrix(name)}


def pls_diagnostic_t2(data: Any, **params: Any) -> dict[str, Any]:
    return _distance("t2", data, params)


def pls_diagnostic_q(data: Any, **params: Any) -> dict[str, Any]:
    return _distance("q", data, params)


def pls_diagnostic_dmodx(data: Any, **params: Any) -> dict[str, Any]:
    return _distance("dmodx", data, params)


def pls_monitoring(data: Any, alpha: float, **params: Any) -> dict[str, Any]:
    model = nipals_model(data, **params)
    result = pls4all.pls_monitoring_run(context(), model, data.X, data.X_target, alpha)
    return {
        **{name: result.matrix(name) for name in ("t2", "q", "t2_reference", "q_reference")},
        **{name: result.scalar(name) for name in ("t2_threshold", "q_threshold")},
        **{name: result.vector_int(name) for name in ("t2_alarms", "q_alarms", "any_alarms")},
    }


def approximate_press(data: Any, max_components: int) -> dict[str, Any]:
    cfg = config(max_components)
    result = pls4all.approximate_press_compute(context(), cfg, data.X, data.y, max_components)
    return {
        "press_per_component": result.matrix("press_per_component"),
        "rmse_per_component": result.matrix("rmse_per_component"),
        "selected_n_components": result.vector_int("selected_n_components"),
    }


def one_se_rule(data: Any) -> dict[str, Any]:
    result = pls4all.one_se_rule_compute(context(), data.X)
    return {
        "mean_rmse_per_component": result.matrix("mean_rmse_per_component"),
        **{name: result.vector_int(name) for name in ("best_n_components", "one_se_n_components")},
        **{name: result.scalar(name) for name in ("one_se_standard_error", "one_se_threshold")},
    }
