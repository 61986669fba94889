"""Classifiers, PLS-GLM and PLS-Cox through pls4all's function API. None of these results takes new rows."""

from typing import Any

import numpy as np
import pls4all

from .tier1_parts import config, context


def _coded(data: Any) -> tuple[Any, Any]:
    """The classes, and each row's index among them, which is what the functions take."""
    return np.unique(data.labels.ravel(), return_inverse=True)


def _classified(fit: Any, data: Any, n_components: int) -> tuple[Any, dict[str, Any]]:
    classes, codes = _coded(data)
    result = fit(context(), config(n_components), data.X, codes, len(classes))
    return result, {
        "labels": classes[result.vector_int("predictions")],
        "decision": lambda: result.matrix("decision_scores"),
    }


def pls_lda(data: Any, n_components: int) -> dict[str, Any]:
    return _classified(pls4all.pls_lda_fit, data, n_components)[1]


def pls_logistic(data: Any, n_components: int) -> dict[str, Any]:
    result, outputs = _classified(pls4all.pls_logistic_fit, data, n_components)
    return outputs | {"probabilities": lambda: result.matrix("probabilities")}


def pls_qda(data: Any, n_components: int) -> dict[str, Any]:
    result = pls4all.pls_qda_fit(context(), config(n_components), data.X, _coded(data)[1])
    return {"decision": result.matrix("predictions")}


def sparse_pls_da(data: Any, n_components: int, sparsity_lambda: float) -> dict[str, Any]:
    """Neither the function nor `Config` takes `sparsity_lambda`."""
    classes, codes = _coded(data)
    result = pls4all.sparse_pls_da_fit(context(), config(n_components), data.X, codes)
    return {
        "labels": classes[result.matrix("predictions").argmax(axis=1)],
        "coefficients": lambda: result.matrix("coefficients"),
    }


def _linear(result: Any) -> dict[str, Any]:
    return {
        "predictions": result.matrix("predictions"),
        "coefficients": lambda: result.matrix("coefficients"),
    }


def pls_glm(data: Any, n_components: int, family: str) -> dict[str, Any]:
    if family == "binomial":
        raise NotImplementedError("pls_glm_fit has no binomial family")
    return _linear(pls4all.pls_glm_fit(context(), config(n_components), data.X, data.y, family == "poisson"))


def pls_cox(data: Any, n_components: int) -> dict[str, Any]:
    return _linear(pls4all.pls_cox_fit(context(), config(n_components), data.X, *data.y.T))
