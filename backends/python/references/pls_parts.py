"""Parts that several references are composed from."""

from typing import Any

import sklearn
from sklearn.cross_decomposition import PLSRegression


def describe() -> dict[str, str]:
    return {"scikit-learn": sklearn.__version__}


def tight_pls(n_components: int, *, scale: bool = False) -> Any:
    """scikit-learn's PLS, iterated to convergence: at its default, several targets come out 1e-4 off."""
    return PLSRegression(n_components, scale=scale, tol=1e-28, max_iter=20_000)


def spread(values: Any, scale: bool) -> Any:
    """What to divide each column by: its sample standard deviation if asked, and 1 if it is constant."""
    deviations = values.std(axis=0, ddof=1)
    deviations[(deviations == 0) | (not scale)] = 1.0
    return deviations


def linear_outputs(data: Any, coefficients: Any) -> dict[str, Any]:
    """The observations of a centred linear model, from its p x targets coefficients in the data's units."""
    intercept = data.y.mean(axis=0)
    centre = data.X.mean(axis=0)
    return {
        "predictions": (data.X - centre) @ coefficients + intercept,
        "heldout": lambda: (data.X_heldout - centre) @ coefficients + intercept,
        "coefficients": coefficients,
    }
