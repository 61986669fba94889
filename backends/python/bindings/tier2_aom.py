"""AOM preprocessing through pls4all.sklearn, which has no AOM-PLS or POP-PLS."""

from typing import Any

from pls4all import sklearn

from .tier1_aom import GATING_MODES


def aom_preprocess(
    data: Any, op_kinds: list[int], param_offsets: list[int], op_params: list[float], gating_mode: str
) -> dict[str, Any]:
    """The function has a bank of its own, and takes only how many of its operators to use."""
    mode = GATING_MODES[gating_mode]
    return {"transformed": sklearn.aom_preprocess(data.X, n_operators=len(op_kinds), gating_mode=mode)}
