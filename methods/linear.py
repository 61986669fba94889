"""PLS and PCR."""

from paritybench import Cell, Method, Observation, Reference

from .libraries import IKPLS, SCIKIT_LEARN
from .r_and_octave import PLSREGRESS, R_PLS

_CENTRED_UNSCALED = {
    "n_components": 4,
    "center_x": True,
    "scale_x": False,
    "center_y": True,
    "scale_y": False,
}
_OUTPUTS = (
    Observation("predictions"),
    Observation("heldout", required=True),
    Observation("coefficients", key="column of X, by target"),
)

METHODS = [
    Method(
        "pls",
        "Partial least squares regression on centred data: predictions and coefficients.",
        Cell(200, 50),
        # SVD weights are what NIPALS converges to, so with several targets too it is the oracle's model.
        {**_CENTRED_UNSCALED, "solver": "svd"},
        observations=_OUTPUTS,
        references=(
            Reference(
                SCIKIT_LEARN,
                "sklearn_linear.py",
                "third_party",
                "PLSRegression, iterated to convergence. With one target every PLS solver gives this model.",
            ),
            Reference(IKPLS, "ikpls_linear.py", "third_party", "Improved kernel PLS, algorithm 1."),
            Reference(
                R_PLS, "pls_general.R", "third_party", "plsr, with the method that matches the solver."
            ),
            Reference(PLSREGRESS, "plsregress_pls.m", "third_party", "SIMPLS; Octave stands in for MATLAB."),
        ),
        target="models.pls.pls_regression",
        family="linear",
    ),
    Method(
        "pcr",
        "Principal component regression on centred data: predictions and coefficients.",
        Cell(200, 50),
        _CENTRED_UNSCALED,
        observations=_OUTPUTS,
        references=(
            Reference(SCIKIT_LEARN, "sklearn_linear.py", "composed", "PCA by full SVD, then least squares."),
            Reference(R_PLS, "pls_general.R", "third_party", "pcr, by SVD."),
        ),
        target="models.pls.pcr",
        family="linear",
    ),
]
