"""Multiblock methods through pls4all.sklearn."""

from typing import Any

import numpy as np
from pls4all import sklearn

from .tier1_multiblock import block_widths
from .tier2_parts import fitted_regressor


def _training_rows_only(model: Any, data: Any) -> dict[str, Any]:
    return {"predictions": model.fit(data.X, data.y).predict(data.X)}


def o2pls(data: Any, **params: Any) -> dict[str, Any]:
    return fitted_regressor(sklearn.O2PLSRegression(**params), data)


def so_pls(data: Any, **params: Any) -> dict[str, Any]:
    return _training_rows_only(sklearn.SOPLSRegression(block_sizes=block_widths(data), **params), data)


def rosa(data: Any, **params: Any) -> dict[str, Any]:
    return _training_rows_only(sklearn.ROSARegression(block_sizes=block_widths(data), **params), data)


def mb_pls(data: Any, **params: Any) -> dict[str, Any]:
    model = sklearn.MBPLSRegression(block_sizes=block_widths(data), scale_x=True, scale_y=False, **params)
    return fitted_regressor(model, data)


def on_pls(data: Any, **params: Any) -> dict[str, Any]:
    count = len(data.blocks)
    parts = sklearn.on_pls(data.X, n_blocks=count, **params)
    return {"transformed": np.hstack([parts[f"joint_scores_{i}"] for i in range(count)])}
