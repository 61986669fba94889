"""Domain-invariant PLS from diPLSlib."""

from importlib.metadata import version
from typing import Any

from diPLSlib.functions import dipals

from .regression_parts import Outputs, affine_outputs, centred


def describe() -> dict[str, str]:
    return {"diPLSlib": version("diPLSlib")}


def di_pls(data: Any, n_components: int, di_lambda: float) -> Outputs:
    # The function, because diPLSlib's estimator class fails on scikit-learn 1.9.
    source = centred(data.X)
    coefficients = dipals(source, centred(data.y), source, centred(data.X_target), n_components, di_lambda)[0]
    return affine_outputs(data, coefficients, data.X_target.mean(axis=0), data.y.mean(axis=0))
