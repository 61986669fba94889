"""The variants that need a PLS with row weights or without centring, from ikpls."""

from importlib.metadata import version
from typing import Any

import numpy as np
from ikpls.numpy import PLS

from .pls_parts import linear_outputs, spread
from .regression_parts import Outputs, model_outputs, ridge_rows, simpls_prediction


def describe() -> dict[str, str]:
    return {"ikpls": version("ikpls")}


def ridge_pls(data: Any, n_components: int, ridge_lambda: float, scale_x: bool, scale_y: bool) -> Outputs:
    x_scales, y_scales = spread(data.X, scale_x), spread(data.y, scale_y)
    X, y = ridge_rows(data.X / x_scales, data.y / y_scales, ridge_lambda)
    model = PLS(center_X=False, center_Y=False, scale_X=False, scale_Y=False).fit(X, y, n_components)
    return linear_outputs(data, model.B[-1] * y_scales / x_scales[:, None])


def weighted_pls(data: Any, n_components: int, scale_x: bool, scale_y: bool) -> Outputs:
    model = PLS(scale_X=scale_x, scale_Y=scale_y).fit(
        data.X, data.y, n_components, data.sample_weight.ravel()
    )
    outputs = model_outputs(data, lambda rows: model.predict(rows, n_components))
    x_scales = model.X_std.reshape(-1, 1) if scale_x else 1.0
    y_scales = model.Y_std if scale_y else 1.0
    return {**outputs, "coefficients": model.B[-1] * y_scales / x_scales}


def lw_pls(data: Any, n_components: int, n_neighbors: int, mode: str) -> Outputs:
    scales = spread(data.X, scale=True)

    def weighted(query: Any) -> Any:
        distances = np.linalg.norm(data.X - query, axis=1)
        similarity = np.exp(-distances / (distances.std(ddof=1) * n_neighbors / 2))
        models = [
            PLS(scale_X=False, scale_Y=False).fit(data.X, y, n_components, similarity) for y in data.y.T
        ]
        return [model.predict(query[None], n_components).item() for model in models]

    def nearest(query: Any) -> Any:
        rows = np.argsort(np.linalg.norm((data.X - query) / scales, axis=1), kind="stable")[:n_neighbors]
        return simpls_prediction(data.X[rows], data.y[rows], query, n_components, scale=True)

    local = {"weighted": weighted, "knn": nearest}[mode]
    return model_outputs(data, lambda rows: np.array([local(query) for query in rows]))
