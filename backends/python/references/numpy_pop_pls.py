"""POP-PLS for one target: SIMPLS whose every weight passes through an operator chosen by cross-validation."""

from typing import Any

import numpy as np
from sklearn.model_selection import PredefinedSplit

from .block_parts import slopes
from .pls_parts import linear_outputs, spread
from .scipy_aom import describe, operators

__all__ = ["describe"]


def _coefficients(X: Any, y: Any, matrices: list[Any], scale_x: bool) -> Any:
    """The model with one component for each operator, given as the matrix that X is multiplied by."""
    scale = spread(X, scale_x)
    X, y = (X - X.mean(axis=0)) / scale, y - y.mean()
    covariance, weights = X.T @ y, np.empty((X.shape[1], 0))
    for matrix in matrices:
        loadings = np.linalg.qr(X.T @ (X @ weights)).Q
        weight = matrix @ (matrix.T @ (covariance - loadings @ (loadings.T @ covariance)))
        weights = np.hstack([weights, weight / np.linalg.norm(weight)])
    return weights @ slopes(X @ weights, y) / scale[:, None]


def pop_pls(
    data: Any,
    max_components: int,
    op_kinds: list[int],
    param_offsets: list[int],
    op_params: list[float],
    scale_x: bool,
    scale_y: bool,
) -> dict[str, Any]:
    """`scale_y` cannot change a model of one target."""
    X, y = data.X, data.y
    bank = [operator(np.eye(X.shape[1])) for operator in operators(op_kinds, param_offsets, op_params)]
    folds = list(PredefinedSplit(data.fold_ids).split())

    def fold_error(sequence: list[int], train: Any, test: Any) -> float:
        coefficients = _coefficients(X[train], y[train], [bank[index] for index in sequence], scale_x)
        residuals = (X[test] - X[train].mean(axis=0)) @ coefficients + y[train].mean() - y[test]
        return np.sqrt(np.mean(residuals**2))

    chosen: list[int] = []
    errors = []
    for _ in range(max_components):
        trials = [np.mean([fold_error([*chosen, i], *fold) for fold in folds]) for i in range(len(bank))]
        chosen.append(int(np.argmin(trials)))
        errors.append(min(trials))
    kept = chosen[: np.argmin(errors) + 1]
    return linear_outputs(data, _coefficients(X, y, [bank[index] for index in kept], scale_x)) | {
        "selected_n_components": len(kept),
        "best_score": min(errors),
        "selected_operator_indices": kept,
    }
