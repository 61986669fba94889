"""Direct and piecewise direct standardization from scikit-learn's least squares."""

from typing import Any

from sklearn.linear_model import LinearRegression

from .pls_parts import describe
from .transfer_parts import direct, piecewise

__all__ = ["describe"]


def _least_squares(X: Any, Y: Any) -> Any:
    # The default cut-off drops singular values below 1e-6 of the largest, which collinear spectra have.
    return LinearRegression(fit_intercept=False, tol=1e-12).fit(X, Y).coef_.T


def ds(data: Any) -> dict[str, Any]:
    return direct(data, _least_squares)


def pds(data: Any, window_half_width: int) -> dict[str, Any]:
    return piecewise(data, window_half_width, _least_squares)
