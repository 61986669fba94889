"""Calibration transfer through pls4all's function API. Its results take no new rows."""

from typing import Any

import pls4all

from .tier1_parts import context


def _standardized(result: Any) -> dict[str, Any]:
    return {
        "transformed": result.matrix("predictions"),
        "transformation": lambda: result.matrix("transformation"),
    }


def ds(data: Any) -> dict[str, Any]:
    return _standardized(pls4all.ds_fit(context(), data.X, data.X_target))


def pds(data: Any, window_half_width: int) -> dict[str, Any]:
    return _standardized(pls4all.pds_fit(context(), data.X, data.X_target, window_half_width))
