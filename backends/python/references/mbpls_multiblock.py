"""Multiblock PLS by the multiblock-pls package."""

from importlib.metadata import version
from typing import Any

import numpy as np
from mbpls.mbpls import MBPLS
from sklearn.cross_decomposition import PLSRegression

from .block_parts import block_columns
from .pls_parts import linear_outputs, spread


def describe() -> dict[str, str]:
    return {"multiblock-pls": version("multiblock-pls")}


def _block_scales(data: Any) -> Any:
    widths = data.blocks.ravel().astype(int)
    return spread(data.X, True) * np.sqrt(np.repeat(widths, widths))


def mb_pls(data: Any, n_components: int) -> dict[str, Any]:
    scale = _block_scales(data)
    X, Y = (data.X - data.X.mean(axis=0)) / scale, data.y - data.y.mean(axis=0)
    # UNIPALS takes each weight from an SVD; the package's NIPALS has no limit on its iterations.
    model = MBPLS(n_components, method="UNIPALS", full_svd=True, standardize=False)
    model.fit([X[:, columns] for columns in block_columns(data)], Y)
    return linear_outputs(data, model.beta_ / scale[:, None])


def mb_pls_early_stop(data: Any, n_components: int) -> dict[str, Any]:
    scale = _block_scales(data)
    model = PLSRegression(n_components, scale=False, tol=1e-6).fit(data.X / scale, data.y)
    return linear_outputs(data, model.coef_.T / scale[:, None])
