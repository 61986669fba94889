"""The PLS regression variants, gathered from their files."""

from . import regression_ensembles, regression_linear, regression_local, regression_sparse

METHODS = [
    *regression_linear.METHODS,
    *regression_sparse.METHODS,
    *regression_local.METHODS,
    *regression_ensembles.METHODS,
]
