"""Multiblock PLS by the multiblock-pls package."""

from importlib.metadata import version
from typing import Any

import numpy as np
from mbpls.mbpls import MBPLS

from .block_parts import block_columns
from .pls_parts import linear_outputs, spread


def describe() -> dict[str, str]:
    return {"multiblock-pls": version("multiblock-pls")}


def mb_pls(data: Any, n_components: int) -> dict[str, Any]:
    widths = data.blocks.ravel().astype(int)
    scale = spread(data.X, True) * np.sqrt(np.repeat(widths, widths))
    X, Y = (data.X - data.X.mean(axis=0)) / scale, data.y - data.y.mean(axis=0)
    # UNIPALS takes each weight from an SVD; the package's NIPALS has no limit on its iterations.
    model = MBPLS(n_components, method="UNIPALS", full_svd=True, standardize=False)
    model.fit([X[:, columns] for columns in block_columns(data)], Y)
    return linear_outputs(data, model.beta_ / scale[:, None])
