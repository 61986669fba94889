"""PLS and PCR through pls4all's function API."""

from typing import Any

from .tier1_parts import config, fitted_model


def pls(data: Any, **params: Any) -> dict[str, Any]:
    return fitted_model(data, config(**params))


def pcr(data: Any, **params: Any) -> dict[str, Any]:
    return fitted_model(data, config(solver="svd", algorithm="pcr", **params))
