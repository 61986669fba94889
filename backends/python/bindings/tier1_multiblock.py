"""Multiblock methods through pls4all's function API."""

from typing import Any

import numpy as np
import pls4all

from .tier1_parts import config, context


def block_widths(data: Any) -> list[int]:
    return data.blocks.ravel().astype(int).tolist()


def _blocks(data: Any) -> list[Any]:
    return np.split(data.X, np.cumsum(block_widths(data))[:-1], axis=1)


def _affine(result: Any, data: Any) -> dict[str, Any]:
    return {
        "predictions": result.matrix("predictions"),
        "heldout": lambda: result.to_affine_model(context()).predict(context(), data.X_heldout),
        "coefficients": lambda: result.matrix("coefficients"),
    }


def o2pls(data: Any, n_predictive: int, **orthogonal: int) -> dict[str, Any]:
    # The solver picks between two algorithms, and libn4m's estimator leaves it at NIPALS.
    cfg = config(n_predictive, "nipals")
    return _affine(pls4all.o2pls_fit(context(), cfg, data.X, data.y, n_predictive, **orthogonal), data)


def so_pls(data: Any, n_components_per_block: list[int]) -> dict[str, Any]:
    cfg = config(sum(n_components_per_block))
    return _affine(pls4all.so_pls_fit(context(), cfg, _blocks(data), data.y, n_components_per_block), data)


def rosa(data: Any, n_components: int) -> dict[str, Any]:
    return _affine(
        pls4all.rosa_fit(context(), config(n_components), _blocks(data), data.y, n_components), data
    )


def mb_pls(data: Any, n_components: int) -> dict[str, Any]:
    cfg = config(n_components, "nipals", scale_x=True)
    return _affine(pls4all.mb_pls_fit(context(), cfg, data.X, data.y, block_widths(data)), data)


def on_pls(data: Any, n_joint: int, n_unique_per_block: list[int]) -> dict[str, Any]:
    blocks = _blocks(data)
    result = pls4all.on_pls_fit(context(), config(n_joint), blocks, n_joint, n_unique_per_block)
    return {"transformed": np.hstack([result.matrix(f"joint_scores_{i}") for i in range(len(blocks))])}
