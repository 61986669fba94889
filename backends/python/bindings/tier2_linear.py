"""PLS and PCR through pls4all.sklearn."""

from typing import Any

from pls4all.sklearn import PCR, PLSRegression

from .tier2_parts import fitted_regressor


def pls(data: Any, solver: str, **params: Any) -> dict[str, Any]:
    spelt = solver.removesuffix("_algorithm").replace("_", "-")
    return fitted_regressor(PLSRegression(solver=spelt, **params), data)


def pcr(data: Any, **params: Any) -> dict[str, Any]:
    return fitted_regressor(PCR(**params), data)
