"""Ridge and PLS from scikit-learn: alone, after spectral operators, and picked by cross-validation.

Where a method takes `cv`, the `fold_ids` input takes its place. `moment_policy` picks among libn4m's routes
to one result.
"""

from importlib.metadata import version
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from .catalog_parts import Outputs, only
from .pls_parts import tight_pls
from .scipy_aom import operators


def describe() -> dict[str, str]:
    return {name: version(name) for name in ("scikit-learn", "scipy")}


def _predictions(data: Any, model: Any) -> Outputs:
    model.fit(data.X, data.y)
    return {"predictions": model.predict(data.X), "heldout": lambda: model.predict(data.X_heldout)}


def _head(head: str, size: float, center_x: bool, scale_x: bool, center_y: bool, scale_y: bool) -> Any:
    """`size` is the ridge penalty, or the number of PLS components."""
    only(center_x=(center_x, True), center_y=(center_y, True))
    if head == "ridge":
        return make_pipeline(StandardScaler(with_std=scale_x), Ridge(size, solver="svd"))
    only(scale_y=(scale_y, scale_x))
    return tight_pls(int(size), scale=scale_x)


def _grid(heads: str, ridge_lambdas: list[float], pls_components: list[int]) -> list[tuple[str, float]]:
    sizes: dict[str, list[Any]] = {"ridge": ridge_lambdas, "pls": pls_components}
    return [(head, size) for head in heads.split("_") for size in sizes[head]]


def _after(chain: list[Any], head: Any) -> Any:
    return make_pipeline(*map(FunctionTransformer, chain), head)


def _left_out(data: Any, model: Any) -> Any:
    return cross_val_predict(model, data.X, data.y, cv=PredefinedSplit(data.fold_ids)).reshape(data.y.shape)


def _error(data: Any, model: Any) -> float:
    """The cross-validated RMSE, pooled over all rows."""
    return np.sqrt(mean_squared_error(data.y, _left_out(data, model)))


def _best(data: Any, models: list[Any]) -> Outputs:
    return _predictions(data, min(models, key=lambda model: _error(data, model)))


def pls_fit_simple(data: Any, n_components: int) -> Outputs:
    return _predictions(data, tight_pls(n_components, scale=True))


def ridge(data: Any, alpha: float, center_x: bool, scale_x: bool, center_y: bool) -> Outputs:
    model = _head("ridge", alpha, center_x, scale_x, center_y, scale_y=False)
    return _predictions(data, model) | {
        "coefficients": lambda: np.atleast_2d(model[1].coef_ / (model[0].scale_ if scale_x else 1)).T
    }


def sweep(
    data: Any, cv: int, ridge_lambdas: list[float], pls_components: list[int], heads: str, **scaling: Any
) -> Outputs:
    grid = _grid(heads, ridge_lambdas, pls_components)
    models = [_head(head, size, **scaling) for head, size in grid]
    errors = [_error(data, model) for model in models]
    best = models[np.argmin(errors)]
    scores = [(index, head == "pls", size, errors[index]) for index, (head, size) in enumerate(grid)]
    return {
        "predictions": best.fit(data.X, data.y).predict(data.X),
        "oof_predictions": lambda: _left_out(data, best),
        "candidate_scores": np.array(scores),
        "selected_cv_rmse": min(errors),
    }


def aom_chain_fixed_fit(
    data: Any,
    op_kinds: list[int],
    param_offsets: list[int],
    chain_params: list[float],
    head: str,
    param: float,
    moment_policy: str,
    **scaling: Any,
) -> Outputs:
    chain = operators(op_kinds, param_offsets, chain_params)
    return _predictions(data, _after(chain, _head(head, param, **scaling)))


def aom_chain_sweep(
    data: Any,
    chain_offsets: list[int],
    op_kinds: list[int],
    param_offsets: list[int],
    chain_params: list[float],
    cv: int,
    ridge_lambdas: list[float],
    pls_components: list[int],
    heads: str,
    moment_policy: str,
    **scaling: Any,
) -> Outputs:
    steps, grid = (
        operators(op_kinds, param_offsets, chain_params),
        _grid(heads, ridge_lambdas, pls_components),
    )
    chains = [steps[first:stop] for first, stop in pairwise(chain_offsets)]
    return _best(data, [_after(chain, _head(*point, **scaling)) for chain in chains for point in grid])


def ridge_global(
    data: Any,
    op_kinds: list[int],
    param_offsets: list[int],
    op_params: list[float],
    cv: int,
    ridge_lambdas: list[float],
    moment_policy: str,
    **scaling: Any,
) -> Outputs:
    bank = operators(op_kinds, param_offsets, op_params)
    return _best(
        data, [_after([step], _head("ridge", size, **scaling)) for step in bank for size in ridge_lambdas]
    )
