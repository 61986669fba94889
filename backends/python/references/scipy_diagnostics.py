"""The one-standard-error rule, around SciPy's standard error of a mean."""

from typing import Any

import numpy as np
import scipy
from scipy.stats import sem


def describe() -> dict[str, str]:
    return {"scipy": scipy.__version__}


def one_se_rule(data: Any) -> dict[str, Any]:
    means = data.X.mean(axis=1)
    best = means.argmin()
    error = sem(data.X[best])
    return {
        "mean_rmse_per_component": means[None],
        "best_n_components": best + 1,
        "one_se_standard_error": error,
        "one_se_threshold": means[best] + error,
        "one_se_n_components": np.flatnonzero(means <= means[best] + error)[0] + 1,
    }
