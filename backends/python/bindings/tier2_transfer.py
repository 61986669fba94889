"""Calibration transfer through pls4all.sklearn."""

from typing import Any

from pls4all import sklearn


def _standardized(model: Any, data: Any) -> dict[str, Any]:
    model.fit(data.X, X_target=data.X_target)
    return {
        "transformed": model.transform(data.X),
        "heldout": lambda: model.transform(data.X_heldout),
        "transformation": model.transformation_,
    }


def ds(data: Any) -> dict[str, Any]:
    return _standardized(sklearn.DSTransformer(), data)


def pds(data: Any, **params: Any) -> dict[str, Any]:
    return _standardized(sklearn.PDSTransformer(**params), data)
