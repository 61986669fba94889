"""Exact relations among a selector's own outputs, which hold whatever its random stream."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from paritybench import Array, Invariant

Arrays = Mapping[str, Array]
Params = Mapping[str, Any]
Claim = tuple[Any, Any] | None


def _pls_coefficients(X: Array, y: Array, n_components: int) -> Array:
    """PLS of one centred target: least squares within the Krylov space of X'X and X'y."""
    basis = np.empty((X.shape[1], 0))
    direction = X.T @ y
    for _ in range(min(n_components, X.shape[1])):
        basis = np.linalg.qr(np.column_stack([basis, direction])).Q
        direction = X.T @ (X @ basis[:, -1])
    return basis @ np.linalg.lstsq(X @ basis, y)[0]


def _error_claim(inputs: Arrays, params: Params, outputs: Arrays, columns: Any) -> Claim:
    if "best_rmse" not in outputs or inputs["y"].shape[1] > 1:
        return None
    X, y, folds = inputs["X"][:, columns], inputs["y"].ravel(), inputs["fold_ids"].ravel()
    errors = np.empty(len(y))
    for fold in np.unique(folds):
        train = folds != fold
        centred, deviations = X - X[train].mean(axis=0), y - y[train].mean()
        fit = _pls_coefficients(centred[train], deviations[train], params["n_components"])
        errors[~train] = centred[~train] @ fit - deviations[~train]
    return outputs["best_rmse"].item(), np.sqrt(np.mean(errors**2))


def _error_of_mask(inputs: Arrays, params: Params, outputs: Arrays) -> Claim:
    return _error_claim(inputs, params, outputs, np.flatnonzero(outputs["mask"]))


def _error_of_best_state(inputs: Arrays, params: Params, outputs: Arrays) -> Claim:
    if "best_indices" not in outputs:
        return None
    return _error_claim(inputs, params, outputs, outputs["best_indices"].ravel().astype(int))


def _beats_noise(inputs: Arrays, params: Params, outputs: Arrays) -> Claim:
    if "noise_stability_scores" not in outputs or params["min_features"]:
        return None
    passing = outputs["real_stability_scores"] > outputs["noise_stability_scores"].max()
    return outputs["mask"].ravel(), passing.ravel().astype(float)


def _best_windows(inputs: Arrays, params: Params, outputs: Arrays) -> Claim:
    if "probability" not in outputs:
        return None
    starts = np.argsort(-outputs["probability"].ravel(), kind="stable")[: params["top_k"]]
    implied = np.zeros(outputs["mask"].size)
    implied[starts[:, None] + np.arange(params["window_size"])] = 1
    return outputs["mask"].ravel(), implied


def mask_where(scores: str, relation: np.ufunc, parameter: str) -> Invariant:
    """The mask holds exactly the columns whose score stands in `relation` to a parameter."""

    def check(inputs: Arrays, params: Params, outputs: Arrays) -> Claim:
        if scores not in outputs:
            return None
        return outputs["mask"].ravel(), relation(outputs[scores], params[parameter]).ravel().astype(float)

    return Invariant(f"the mask is {scores} cut at {parameter}", check)


ERROR_OF_MASK = Invariant("best_rmse is the cross-validated RMSE of the mask", _error_of_mask)
ERROR_OF_BEST_STATE = Invariant("best_rmse is the cross-validated RMSE of best_indices", _error_of_best_state)
BEATS_NOISE = Invariant("the mask is the columns more stable than all noise", _beats_noise)
BEST_WINDOWS = Invariant("the mask is the union of the top_k most probable windows", _best_windows)
