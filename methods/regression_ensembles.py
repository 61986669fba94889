"""Ensembles of PLS models."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from paritybench import Array, Distribution, Invariant, Method, Replicates

from .regression_parts import CELL, LINEAR, from_scikit_learn

Tables = Mapping[str, Array]


def _one_linear_model(
    inputs: Tables, params: Mapping[str, Any], outputs: Tables
) -> tuple[Array, Array] | None:
    if "coefficients" not in outputs:
        return None
    claimed = np.vstack([outputs["predictions"], outputs["heldout"]]) - outputs["predictions"].mean(axis=0)
    rows = np.vstack([inputs["X"], inputs["X_heldout"]]) - inputs["X"].mean(axis=0)
    return claimed, rows @ outputs["coefficients"]


def _mean_of_the_target(inputs: Tables, params: Mapping[str, Any], outputs: Tables) -> tuple[Array, Array]:
    return outputs["predictions"].mean(axis=0), inputs["y"].mean(axis=0)


_ONE_LINEAR_MODEL = Invariant("predictions follow from the coefficients", _one_linear_model)
_IN_DISTRIBUTION = tuple(replace(observation, rule=Distribution()) for observation in LINEAR)

METHODS = [
    Method(
        "bagging_pls",
        "Bagging (Breiman 1996): the mean of PLS models, each fitted to a bootstrap sample of the rows.",
        CELL,
        params={"n_components": 4, "n_estimators": 20, "seed": 1},
        observations=_IN_DISTRIBUTION,
        references=(
            from_scikit_learn("BaggingRegressor over unscaled SIMPLS, drawing n rows with replacement."),
        ),
        replicates=Replicates(),
        invariants=(_ONE_LINEAR_MODEL,),
        qualitative="The two sides draw different bootstrap samples, so only distributions over seeds "
        "compare. That is too coarse to show that libn4m centres once on all the rows, not on each member's "
        "sample.",
        target="models.ensembles.bagging_pls",
        family="ensembles",
    ),
    Method(
        "boosting_pls",
        "Least-squares boosting (Friedman 2001): a sum of shrunken PLS models, each fitted to the residuals.",
        CELL,
        params={"n_components": 4, "n_estimators": 10, "learning_rate": 0.3},
        observations=LINEAR,
        references=(
            from_scikit_learn(
                "Starts from the mean, and adds learning_rate times an unscaled PLS model n_estimators "
                "times. Several targets use a SIMPLS written from de Jong."
            ),
        ),
        target="models.ensembles.boosting_pls",
        family="ensembles",
    ),
    Method(
        "random_subspace_pls",
        "Random subspaces (Ho 1998): the mean of PLS models, each fitted to a random subset of the columns.",
        CELL,
        params={
            "n_components": 4,
            "n_estimators": 20,
            "features_per_subspace": lambda n, p: (p + 1) // 2,
            "seed": 1,
        },
        observations=_IN_DISTRIBUTION,
        references=(
            from_scikit_learn(
                "BaggingRegressor over unscaled SIMPLS, on all rows and columns drawn without replacement."
            ),
        ),
        replicates=Replicates(),
        invariants=(_ONE_LINEAR_MODEL, Invariant("predictions have the target's mean", _mean_of_the_target)),
        qualitative="The two sides draw different subsets of columns, so only distributions over seeds "
        "compare.",
        target="models.ensembles.random_subspace_pls",
        family="ensembles",
    ),
]
