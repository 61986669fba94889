"""Variants of PLS that are local in time or in X, or non-linear."""

from math import sqrt

from paritybench import ComponentSign, Method, Observation

from .regression_parts import CELL, ONE_TARGET, PREDICTIONS, from_ikpls, from_scikit_learn, variants

METHODS = [
    Method(
        "recursive_pls",
        "Moving-window PLS, not the recursive update with a forgetting factor: the standardized model of the "
        "last window_size rows.",
        CELL,
        params={"n_components": 4, "window_size": lambda n, p: min(60, n * 3 // 5)},
        observations=(*PREDICTIONS, Observation("transformed", normalize=(ComponentSign(),))),
        references=(
            from_scikit_learn(
                "PLSRegression(scale=True) on the last window, since the generic ABI always standardizes. "
                "The window's scores have length 1, as in SIMPLS."
            ),
        ),
        variants=variants(
            recursive_one_step_ahead="Each row is predicted from the window before it; the first window "
            "gets zeros.",
            recursive_one_step_ahead_unscaled="One step ahead, and not standardized.",
        ),
        target="models.specialized.recursive",
        family="regression",
    ),
    Method(
        "lw_pls",
        "Locally weighted PLS (Kim et al. 2011): a model for each query, with rows weighted by their "
        "distance to it.",
        CELL,
        params={"n_components": 4, "n_neighbors": 10, "mode": "weighted"},
        references=(
            from_ikpls(
                "ikpls with weights exp(-d / (phi sd(d))) on Euclidean distances d, where libn4m takes "
                "phi = n_neighbors / 2; one model a target. "
                "In knn mode, standardized PLS on the nearest standardized rows."
            ),
        ),
        variants=variants(lw_nearest_neighbours="The oracle in knn mode, whatever the mode is."),
        target="models.local.lw_pls",
        family="regression",
    ),
    Method(
        "kernel_pls_rbf",
        "Kernel PLS (Rosipal and Trejo 2001): PLS in the feature space of the kernel exp(-gamma |x - x'|^2).",
        CELL,
        params={"n_components": 4, "kernel": "rbf", "gamma": lambda n, p: 0.25 / p},
        references=(
            from_scikit_learn(
                "PLSRegression on all the components of KernelPCA, which are coordinates in the centred "
                "feature space."
            ),
        ),
        variants=variants(
            kernel_columns_as_features="Linear SIMPLS with the columns of the centred kernel matrix as "
            "variables."
        ),
        target="models.pls.kernel",
        family="regression",
    ),
    Method(
        "gpr_pls",
        "The posterior mean of a Gaussian process on the PLS scores, with an RBF kernel whose length scale "
        "and noise are given, not fitted.",
        CELL,
        # Scores have length 1, so an entry is about 1 / sqrt(n).
        params={"n_components": 4, "length_scale": lambda n, p: 3 / sqrt(n), "noise_level": 0.1},
        inputs=ONE_TARGET,
        references=(
            from_scikit_learn(
                "GaussianProcessRegressor, not optimized, on unscaled PLS scores of length 1 and the centred "
                "target. noise_level is its alpha, a variance."
            ),
        ),
        target="models.specialized.gpr_pls",
        family="regression",
    ),
]
