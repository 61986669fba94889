"""Adaptive operator mixtures through pls4all's function API. Its results take no new rows."""

import ctypes
from itertools import pairwise
from typing import Any

import numpy as np
import pls4all

from .tier1_parts import config, context

GATING_MODES = {"hard": 0, "soft": 1}


def _bank(op_kinds: list[int], param_offsets: list[int], op_params: list[float]) -> Any:
    bank = pls4all.OperatorBank()
    for kind, (first, stop) in zip(op_kinds, pairwise(param_offsets), strict=True):
        bank.add(kind, op_params[first:stop])
    return bank


def aom_preprocess(data: Any, gating_mode: str, **bank: Any) -> dict[str, Any]:
    # The function needs a gate, and pls4all has no class for one.
    lib, gate = pls4all._ffi.lib, ctypes.c_void_p()
    if status := lib.n4m_gating_strategy_create(ctypes.byref(gate), GATING_MODES[gating_mode]):
        raise pls4all.Pls4allError(status)
    try:
        with _bank(**bank) as operators:
            result = pls4all.aom_preprocess_fit(context(), operators, gate, data.X)
    finally:
        lib.n4m_gating_strategy_destroy(gate)
    return {"transformed": result.matrix("transformed")}


def _select(
    select: Any, data: Any, max_components: int, scale_x: bool, scale_y: bool, **bank: Any
) -> tuple[Any, dict[str, Any]]:
    (n, p), folds = data.X.shape, data.fold_ids.ravel()
    plan = pls4all.ValidationPlan()
    plan.n_samples = n
    for fold in np.unique(folds):
        plan.add_fold(np.flatnonzero(folds != fold).tolist(), np.flatnonzero(folds == fold).tolist())
    cfg = config(max_components, scale_x=scale_x, scale_y=scale_y)
    X, y = data.X.ravel().tolist(), data.y.ravel().tolist()
    result = select(
        context(), cfg, _bank(**bank), X, y, plan, max_components, x_rows=n, x_cols=p, y_rows=n, y_cols=1
    )
    return result, {
        "predictions": result.predictions[0],
        "selected_n_components": result.selected_n_components,
        "best_score": result.best_score,
    }


def aom_pls(data: Any, **params: Any) -> dict[str, Any]:
    result, outputs = _select(pls4all.aom_global_select, data, **params)
    return outputs | {
        "selected_operator_index": result.selected_operator_index,
        "operator_scores": [result.operator_scores],
    }


def pop_pls(data: Any, **params: Any) -> dict[str, Any]:
    result, outputs = _select(pls4all.aom_per_component_select, data, **params)
    return outputs | {"selected_operator_indices": result.selected_operator_indices}
