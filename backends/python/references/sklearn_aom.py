"""AOM-PLS as a grid search over operators and component counts, with scikit-learn's PLS."""

from importlib.metadata import version
from typing import Any

import numpy as np
from sklearn.model_selection import PredefinedSplit

from .pls_parts import linear_outputs, spread, tight_pls
from .scipy_aom import operators


def describe() -> dict[str, str]:
    return {name: version(name) for name in ("scikit-learn", "scipy")}


def _paths(X: Any, y: Any, operator: Any, count: int, scale_x: bool) -> Any:
    """The coefficients of X at 1 to `count` components, one column each."""
    matrix = operator(np.eye(X.shape[1])) / spread(X, scale_x)[:, None]
    model = tight_pls(count).fit(X @ matrix, y)
    return matrix @ np.cumsum(model.x_rotations_ * model.y_loadings_, axis=1)


def aom_pls(
    data: Any,
    max_components: int,
    op_kinds: list[int],
    param_offsets: list[int],
    op_params: list[float],
    scale_x: bool,
    scale_y: bool,
) -> dict[str, Any]:
    """`scale_y` cannot change a model of one target."""
    X, y, bank = data.X, data.y, operators(op_kinds, param_offsets, op_params)

    def fold_errors(operator: Any, train: Any, test: Any) -> Any:
        paths = _paths(X[train], y[train], operator, max_components, scale_x)
        residuals = (X[test] - X[train].mean(axis=0)) @ paths + y[train].mean() - y[test]
        return np.sqrt(np.mean(residuals**2, axis=0))

    folds = list(PredefinedSplit(data.fold_ids).split())
    errors = np.mean([[fold_errors(operator, *fold) for operator in bank] for fold in folds], axis=0)
    best, last = np.unravel_index(errors.argmin(), errors.shape)
    return linear_outputs(data, _paths(X, y, bank[best], max_components, scale_x)[:, [last]]) | {
        "selected_n_components": last + 1,
        "selected_operator_index": best,
        "best_score": errors.min(),
        "operator_scores": errors.min(axis=1)[None],
    }


def aom_pls_unscaled(data: Any, **params: Any) -> dict[str, Any]:
    params["scale_x"] = False
    return aom_pls(data, **params)
