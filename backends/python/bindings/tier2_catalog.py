"""The catalog methods that pls4all.sklearn has."""

from typing import Any

from pls4all.sklearn import Ridge

from .tier2_parts import fitted_regressor


def models_regularized_ridge(
    data: Any, alpha: float, center_x: bool, scale_x: bool, center_y: bool
) -> dict[str, Any]:
    if center_x != center_y:
        raise NotImplementedError("pls4all.sklearn.Ridge centres both X and y, or neither")
    return fitted_regressor(Ridge(alpha, fit_intercept=center_x, scale_x=scale_x), data)
