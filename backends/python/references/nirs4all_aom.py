"""AOM-PLS and POP-PLS by nirs4all-aom, their author's pure-Python package, which has no libn4m in it."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from aom_nirs.pls import estimators, operators
from sklearn.model_selection import PredefinedSplit

from .aom_parts import read_bank

_MAKERS: dict[str, Callable[..., Any]] = {
    "identity": operators.IdentityOperator,
    "detrend": operators.DetrendProjectionOperator,
    "savgol": operators.SavitzkyGolayOperator,
    "norris_williams": lambda segment, gap, order: operators.NorrisWilliamsOperator(gap, segment, order),
    "difference": operators.FiniteDifferenceOperator,
}


def describe() -> dict[str, str]:
    return {"nirs4all-aom": version("nirs4all-aom")}


def _fit(
    kind: Any,
    data: Any,
    max_components: int,
    op_kinds: list[int],
    param_offsets: list[int],
    op_params: list[float],
    scale_x: bool,
    scale_y: bool,
) -> tuple[Any, dict[str, Any]]:
    """`scale_y` cannot change a model of one target."""
    if scale_x:
        raise NotImplementedError("nirs4all-aom does not scale X")
    if 0 not in op_kinds:
        raise NotImplementedError("nirs4all-aom adds the identity to a bank that lacks it")
    bank = read_bank(_MAKERS, op_kinds, param_offsets, op_params)
    model = kind(
        max_components=max_components, operator_bank=bank, cv_splitter=PredefinedSplit(data.fold_ids)
    )
    model.fit(data.X, data.y)
    return model, {
        "predictions": model.predict(data.X),
        "heldout": lambda: model.predict(data.X_heldout),
        "coefficients": model.coef_,
        "selected_n_components": model.n_components_,
    }


def aom_pls(data: Any, **params: Any) -> dict[str, Any]:
    model, outputs = _fit(estimators.AOMPLSRegressor, data, **params)
    scores = list(model.operator_scores_.values())
    return outputs | {
        "selected_operator_index": model.selected_operator_indices_[0],
        "best_score": min(scores),
        "operator_scores": [scores],
    }


def pop_pls(data: Any, **params: Any) -> dict[str, Any]:
    model, outputs = _fit(estimators.POPPLSRegressor, data, **params)
    last = model.operator_scores_[f"component_{model.n_components_}"]
    return outputs | {
        "best_score": min(last.values()),
        "selected_operator_indices": model.selected_operator_indices_,
    }


def pop_pls_unscaled(data: Any, **params: Any) -> dict[str, Any]:
    params["scale_x"] = False
    return pop_pls(data, **params)
