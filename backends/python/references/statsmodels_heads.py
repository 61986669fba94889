"""Multinomial logistic regression by statsmodels, on the SIMPLS scores that multiblock-pls gives."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import numpy as np
from mbpls.mbpls import MBPLS
from scipy.optimize import root
from scipy.special import softmax
from statsmodels.discrete.discrete_model import MNLogit

from .class_parts import classifier_outputs, indicators


def describe() -> dict[str, str]:
    return {name: version(name) for name in ("statsmodels", "multiblock-pls")}


def _classify(data: Any, n_components: int, estimate: Callable[[Any], Any]) -> dict[str, Any]:
    centre, classes = data.X.mean(axis=0), indicators(data)
    latent = MBPLS(n_components, method="SIMPLS", full_svd=True, standardize=False)
    latent.fit(data.X - centre, classes - classes.mean(axis=0))

    def design(X: Any) -> Any:
        return np.column_stack([np.ones(len(X)), (X - centre) @ latent.R_])

    coefficients = estimate(MNLogit(classes.argmax(axis=1), design(data.X)))

    def log_odds(X: Any) -> Any:
        return np.column_stack([np.zeros(len(X)), design(X) @ coefficients])

    return classifier_outputs(data, log_odds) | {
        "probabilities": lambda: softmax(log_odds(data.X), axis=1),
        "heldout_probabilities": lambda: softmax(log_odds(data.X_heldout), axis=1),
    }


def _maximum_likelihood(model: Any) -> Any:
    fit = model.fit(method="newton", maxiter=100, disp=False)
    if not fit.mle_retvals["converged"] or not np.isfinite(fit.params).all():
        raise NotImplementedError("the scores separate the classes, so the likelihood has no maximum")
    return fit.params


def pls_logistic(data: Any, n_components: int) -> dict[str, Any]:
    return _classify(data, n_components, _maximum_likelihood)


def _ridge(model: Any) -> Any:
    penalty = np.tile([0.0] + [1e-4] * (model.K - 1), model.J - 1)
    solution = root(
        lambda b: model.score(b) - penalty * b,
        np.zeros_like(penalty),
        jac=lambda b: model.hessian(b) - np.diag(penalty),
        method="lm",
        tol=1e-15,
    )
    return solution.x.reshape(model.J - 1, model.K).T


def pls_logistic_ridge(data: Any, n_components: int) -> dict[str, Any]:
    return _classify(data, n_components, _ridge)
