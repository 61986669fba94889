"""The PLS regression variants through pls4all.sklearn.

Where a class has no switch for a setting (`scale_x`, `scale_y`, `mode`), it runs as it is and is judged.
"""

from functools import partial
from typing import Any

import numpy as np
from pls4all import sklearn as classes

from .tier1_regression import KERNELS
from .tier2_parts import fitted_regressor

Outputs = dict[str, Any]


def _in_sample(model: Any, data: Any, **inputs: Any) -> Outputs:
    """For the classes that refuse to predict any rows but those that they were fitted on."""
    return {"predictions": model.fit(data.X, data.y, **inputs).predict(data.X)}


def opls(data: Any, **params: Any) -> Outputs:
    model = classes.OPLSRegression(**params)
    return {**fitted_regressor(model, data), "transformed": lambda: model.transform(data.X)}


def sparse_simpls(data: Any, **params: Any) -> Outputs:
    return fitted_regressor(classes.SparseSimplsRegression(**params), data)


def group_sparse_pls(data: Any, **params: Any) -> Outputs:
    groups = data.feature_groups.ravel().astype(np.int32)
    return fitted_regressor(classes.GroupSparsePLSRegression(group_assignment=groups, **params), data)


def fused_sparse_pls(data: Any, **params: Any) -> Outputs:
    return fitted_regressor(classes.FusedSparsePLSRegression(**params), data)


def ridge_pls(data: Any, scale_x: bool, scale_y: bool, **params: Any) -> Outputs:
    return fitted_regressor(classes.RidgePLSRegression(**params), data)


def weighted_pls(data: Any, scale_x: bool, scale_y: bool, **params: Any) -> Outputs:
    return _in_sample(classes.WeightedPLSRegression(**params), data, sample_weight=data.sample_weight)


def robust_pls(data: Any, scale_x: bool, scale_y: bool, **params: Any) -> Outputs:
    return fitted_regressor(classes.RobustPLSRegression(**params), data)


def cppls(data: Any, **params: Any) -> Outputs:
    return fitted_regressor(classes.CPPLSRegression(**params), data)


def continuum_regression(data: Any, **params: Any) -> Outputs:
    return fitted_regressor(classes.ContinuumRegression(**params), data)


def ecr(data: Any, **params: Any) -> Outputs:
    return fitted_regressor(classes.ECRegression(**params), data)


def di_pls(data: Any, **params: Any) -> Outputs:
    model = classes.DIPLSRegression(**params)
    model.fit = partial(model.fit, X_target=data.X_target)
    return fitted_regressor(model, data)


def mir_pls(data: Any, **params: Any) -> Outputs:
    return fitted_regressor(classes.MIRPLSRegression(**params), data)


def n_pls(data: Any, **params: Any) -> Outputs:
    return fitted_regressor(classes.NPLSRegression(**params), data)


def missing_aware_nipals(data: Any, **params: Any) -> Outputs:
    return _in_sample(classes.MissingAwareNipalsRegression(**params), data)


def recursive_pls(data: Any, **params: Any) -> Outputs:
    return _in_sample(classes.RecursivePLSRegression(**params), data)


def lw_pls(data: Any, mode: str, **params: Any) -> Outputs:
    return _in_sample(classes.LWPLSRegression(**params), data)


def kernel_pls_rbf(data: Any, kernel: str, **params: Any) -> Outputs:
    code = KERNELS.index(kernel)
    return _in_sample(classes.KernelPLSRegression(kernel_type=code, **params), data)


def gpr_pls(data: Any, **params: Any) -> Outputs:
    return _in_sample(classes.GPRPLSRegression(**params), data)


def bagging_pls(data: Any, **params: Any) -> Outputs:
    return fitted_regressor(classes.BaggingPLSRegression(**params), data)


def boosting_pls(data: Any, **params: Any) -> Outputs:
    return fitted_regressor(classes.BoostingPLSRegression(**params), data)


def random_subspace_pls(data: Any, **params: Any) -> Outputs:
    return fitted_regressor(classes.RandomSubspacePLSRegression(**params), data)
