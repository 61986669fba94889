"""The PLS regression variants through pls4all's function API.

Several kernels read `Config.solver` as a switch between two different estimators. Each call here sets the
solver and the scaling that libn4m's generic ABI uses for the same method.
"""

from typing import Any

import pls4all

from .tier1_parts import config, context, fitted_model

Outputs = dict[str, Any]

#: In the order of libn4m's integer codes.
KERNELS = ("linear", "rbf", "polynomial", "sigmoid")


def _in_sample(result: Any) -> Outputs:
    return {"predictions": result.matrix("predictions")}


def _affine(result: Any, data: Any) -> Outputs:
    ctx = context()
    return {
        **_in_sample(result),
        "heldout": lambda: result.to_affine_model(ctx).predict(ctx, data.X_heldout),
        "coefficients": lambda: result.matrix("coefficients"),
    }


def _fit(function: Any, data: Any, cfg: Any, *arguments: Any) -> Outputs:
    return _affine(function(context(), cfg, data.X, data.y, *arguments), data)


def opls(data: Any, **params: Any) -> Outputs:
    ctx = context()
    cfg = config(solver="nipals", algorithm="opls", deflation=pls4all.Deflation.ORTHOGONAL, **params)
    return {
        **fitted_model(data, cfg),
        "transformed": lambda: pls4all.Model.fit(ctx, cfg, data.X, data.y).transform(ctx, data.X),
    }


def sparse_simpls(data: Any, n_components: int, sparsity_lambda: float) -> Outputs:
    cfg = config(n_components, scale_x=True, scale_y=True)
    return _fit(pls4all.sparse_simpls_fit, data, cfg, sparsity_lambda)


def group_sparse_pls(data: Any, n_components: int, group_lambda: float) -> Outputs:
    return _fit(pls4all.group_sparse_pls_fit, data, config(n_components), data.feature_groups, group_lambda)


def fused_sparse_pls(data: Any, n_components: int, l1_lambda: float, fusion_lambda: float) -> Outputs:
    return _fit(pls4all.fused_sparse_pls_fit, data, config(n_components), l1_lambda, fusion_lambda)


def ridge_pls(data: Any, ridge_lambda: float, **params: Any) -> Outputs:
    return _fit(pls4all.ridge_pls_fit, data, config(solver="nipals", **params), ridge_lambda)


def weighted_pls(data: Any, **params: Any) -> Outputs:
    return _fit(pls4all.weighted_pls_fit, data, config(solver="nipals", **params), data.sample_weight)


def robust_pls(data: Any, huber_k: float, max_irls_iter: int, **params: Any) -> Outputs:
    return _fit(pls4all.robust_pls_fit, data, config(**params), huber_k, max_irls_iter)


def cppls(data: Any, n_components: int, gamma: float) -> Outputs:
    return _fit(pls4all.cppls_fit, data, config(n_components, "nipals"), gamma)


def continuum_regression(data: Any, n_components: int, tau: float) -> Outputs:
    return _fit(pls4all.continuum_regression_fit, data, config(n_components), tau)


def ecr(data: Any, n_components: int, alpha: float) -> Outputs:
    return _fit(pls4all.ecr_fit, data, config(n_components), alpha)


def di_pls(data: Any, n_components: int, di_lambda: float) -> Outputs:
    return _fit(pls4all.di_pls_fit, data, config(n_components), data.X_target, di_lambda)


def mir_pls(data: Any, n_components: int) -> Outputs:
    return _fit(pls4all.mir_pls_fit, data, config(n_components))


def n_pls(data: Any, n_components: int, mode_j: int, mode_k: int) -> Outputs:
    return _affine(pls4all.n_pls_fit(context(), config(n_components), data.X, mode_j, mode_k, data.y), data)


def missing_aware_nipals(data: Any, n_components: int) -> Outputs:
    return _in_sample(pls4all.missing_aware_nipals_fit(context(), config(n_components), data.X, data.y))


def recursive_pls(data: Any, n_components: int, window_size: int) -> Outputs:
    cfg = config(n_components, scale_x=True, scale_y=True)
    return _in_sample(pls4all.recursive_pls_run(context(), cfg, data.X, data.y, window_size))


def lw_pls(data: Any, n_components: int, n_neighbors: int, mode: str) -> Outputs:
    cfg = config(n_components, {"weighted": "nipals", "knn": "simpls"}[mode])
    return _in_sample(pls4all.lw_pls_fit(context(), cfg, data.X, data.y, n_neighbors))


def kernel_pls_rbf(data: Any, n_components: int, kernel: str, gamma: float) -> Outputs:
    code = KERNELS.index(kernel)
    return _in_sample(pls4all.kernel_pls_fit(context(), config(n_components), data.X, data.y, code, gamma))


def gpr_pls(data: Any, **params: Any) -> Outputs:
    cfg = config(params["n_components"])
    return _in_sample(pls4all.gpr_pls_fit(context(), cfg, data.X, data.y, **params))


def bagging_pls(data: Any, n_components: int, n_estimators: int, seed: int) -> Outputs:
    return _fit(pls4all.bagging_pls_fit, data, config(n_components), n_estimators, seed)


def boosting_pls(data: Any, n_components: int, n_estimators: int, learning_rate: float) -> Outputs:
    return _fit(pls4all.boosting_pls_fit, data, config(n_components), n_estimators, learning_rate)


def random_subspace_pls(
    data: Any, n_components: int, n_estimators: int, features_per_subspace: int, seed: int
) -> Outputs:
    cfg = config(n_components)
    return _fit(pls4all.random_subspace_pls_fit, data, cfg, n_estimators, features_per_subspace, seed)
