"""Parts that the references of the PLS regression variants share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .pls_parts import spread, tight_pls

Outputs = dict[str, Any]


def require_one_target(data: Any, method: str) -> None:
    if data.y.shape[1] > 1:
        raise NotImplementedError(f"this reference for {method} takes one target")


def centred(values: Any) -> Any:
    return values - values.mean(axis=0)


def affine_outputs(data: Any, coefficients: Any, centre: Any, level: Any) -> Outputs:
    """The observations of a linear model that predicts `level` at `centre`."""
    return {
        "predictions": (data.X - centre) @ coefficients + level,
        "heldout": lambda: (data.X_heldout - centre) @ coefficients + level,
        "coefficients": coefficients,
    }


def model_outputs(data: Any, predict: Callable[[Any], Any]) -> Outputs:
    def table(rows: Any) -> Any:
        return predict(rows).reshape(len(rows), -1)

    return {"predictions": table(data.X), "heldout": lambda: table(data.X_heldout)}


def leading_direction(matrix: Any) -> Any:
    """The first left singular vector."""
    return np.linalg.svd(matrix, full_matrices=False)[0][:, 0]


def simpls_weights(
    X: Any, cross: Any, n_components: int, direction: Callable[[Any], Any] = leading_direction
) -> Any:
    """SIMPLS (de Jong 1993) from the cross-product X'Y: weights that give X orthonormal scores."""
    weights = np.empty((X.shape[1], 0))
    for _ in range(n_components):
        basis = np.linalg.qr(X.T @ (X @ weights))[0]
        weight = direction(cross - basis @ (basis.T @ cross))
        weights = np.column_stack([weights, weight / np.linalg.norm(X @ weight)])
    return weights


def regress_on(weights: Any, X: Any, y: Any) -> Any:
    """The coefficients of X from least squares on the scores `X @ weights`."""
    return weights @ np.linalg.lstsq(X @ weights, y)[0]


def simpls_coefficients(X: Any, y: Any, n_components: int) -> Any:
    """Centred SIMPLS. With one target that is scikit-learn's PLS, and scikit-learn computes it."""
    if y.shape[1] == 1:
        return tight_pls(n_components).fit(X, y).coef_.T
    X, y = centred(X), centred(y)
    return regress_on(simpls_weights(X, X.T @ y, n_components), X, y)


def simpls_prediction(X: Any, y: Any, query: Any, n_components: int, *, scale: bool) -> Any:
    x_scales, y_scales = spread(X, scale), spread(y, scale)
    coefficients = simpls_coefficients(X / x_scales, y / y_scales, n_components)
    return (query - X.mean(axis=0)) / x_scales @ coefficients * y_scales + y.mean(axis=0)


def ridge_rows(X: Any, y: Any, penalty: float) -> tuple[Any, Any]:
    """Centred X and y with the rows appended that add `penalty` to the diagonal of X'X."""
    p = X.shape[1]
    return np.vstack([centred(X), np.sqrt(penalty) * np.eye(p)]), np.vstack(
        [centred(y), np.zeros((p, y.shape[1]))]
    )


def deflation_coefficients(data: Any, n_components: int, weight: Callable[[Any, Any], Any]) -> Any:
    """Orthogonal-scores regression in which `weight(X, y)`, given the residuals, chooses each direction."""
    X, y = centred(data.X), centred(data.y)
    weights = []
    for _ in range(n_components):
        weights.append(weight(X, y))
        score = X @ weights[-1]
        score /= np.linalg.norm(score)
        X, y = X - np.outer(score, score @ X), y - np.outer(score, score @ y)
    return regress_on(np.column_stack(weights), centred(data.X), centred(data.y))


def soft_threshold(values: Any, threshold: float) -> Any:
    return np.sign(values) * np.maximum(np.abs(values) - threshold, 0.0)


def group_threshold(values: Any, groups: Any, threshold: float) -> Any:
    """Shorten each group of rows by `threshold`, and zero those that are shorter."""
    shrunk = np.zeros_like(values)
    for group in np.unique(groups):
        members = groups.ravel() == group
        length = np.linalg.norm(values[members])
        if length > threshold:
            shrunk[members] = values[members] * (1 - threshold / length)
    return shrunk
