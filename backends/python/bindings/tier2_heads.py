"""Classifiers, PLS-GLM and PLS-Cox through pls4all.sklearn."""

from typing import Any

from pls4all import sklearn

from .tier2_parts import fitted_regressor


def _in_sample(model: Any, data: Any) -> dict[str, Any]:
    """The observations of a classifier on its training rows, which is all that most of them accept."""
    model.fit(data.X, data.labels.ravel())
    return {"labels": model.predict(data.X), "decision": lambda: model.decision_function(data.X)}


def pls_lda(data: Any, **params: Any) -> dict[str, Any]:
    return _in_sample(sklearn.PLSLDAClassifier(**params), data)


def pls_qda(data: Any, **params: Any) -> dict[str, Any]:
    return _in_sample(sklearn.PLSQDAClassifier(**params), data)


def pls_logistic(data: Any, **params: Any) -> dict[str, Any]:
    model = sklearn.PLSLogisticClassifier(**params)
    return _in_sample(model, data) | {"probabilities": lambda: model.predict_proba(data.X)}


def sparse_pls_da(data: Any, **params: Any) -> dict[str, Any]:
    model = sklearn.SparsePLSDAClassifier(**params)
    return _in_sample(model, data) | {
        "heldout": lambda: model.predict(data.X_heldout),
        "heldout_decision": lambda: model.decision_function(data.X_heldout),
        "coefficients": model.coef_.T,
    }


def pls_glm(data: Any, n_components: int, family: str) -> dict[str, Any]:
    if family == "binomial":
        raise NotImplementedError("PLSGLMRegressor has no binomial family")
    return fitted_regressor(sklearn.PLSGLMRegressor(n_components, poisson=family == "poisson"), data)


def pls_cox(data: Any, **params: Any) -> dict[str, Any]:
    model = sklearn.PLSCoxRegressor(**params).fit(data.X, *data.y.T)
    return {
        "predictions": model.predict(data.X),
        "heldout": lambda: model.predict(data.X_heldout),
        "coefficients": model.coef_,
    }
