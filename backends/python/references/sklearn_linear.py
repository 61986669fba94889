"""PLS and PCR by scikit-learn."""

from typing import Any

from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from .pls_parts import describe, linear_outputs, spread, tight_pls

__all__ = ["describe", "pcr", "pls"]


def _require_centring(center_x: bool, center_y: bool) -> None:
    if not (center_x and center_y):
        raise NotImplementedError("scikit-learn always centres")


def pls(
    data: Any, n_components: int, solver: str, center_x: bool, scale_x: bool, center_y: bool, scale_y: bool
) -> dict[str, Any]:
    _require_centring(center_x, center_y)
    if solver == "simpls" and data.y.shape[1] > 1:
        raise NotImplementedError("scikit-learn has no SIMPLS, which is another model with several targets")
    if scale_x == scale_y:
        model = tight_pls(n_components, scale=scale_x).fit(data.X, data.y)
        return {
            "predictions": model.predict(data.X),
            "heldout": lambda: model.predict(data.X_heldout),
            "coefficients": lambda: model.coef_.T,
        }
    x_spread, y_spread = spread(data.X, scale_x), spread(data.y, scale_y)
    model = tight_pls(n_components).fit(data.X / x_spread, data.y / y_spread)
    return linear_outputs(data, model.coef_.T * y_spread / x_spread[:, None])


def pcr(
    data: Any, n_components: int, center_x: bool, scale_x: bool, center_y: bool, scale_y: bool
) -> dict[str, Any]:
    """Least squares is the same in any unit of y, so `scale_y` changes nothing."""
    _require_centring(center_x, center_y)
    x_spread = spread(data.X, scale_x)
    pca = PCA(n_components, svd_solver="full")
    slopes = LinearRegression().fit(pca.fit_transform(data.X / x_spread), data.y).coef_
    return linear_outputs(data, (slopes @ pca.components_ / x_spread).T)
