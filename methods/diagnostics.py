"""Distances to a PLS model, process monitoring, and the choice of a component count.

libn4m gives each of these vectors as one row, and so do the adapters.
"""

import numpy as np

from paritybench import Array, Cell, Method, Observation, Reference, SameLabels, Sample, Scale

from .libraries import CHEMOTOOLS, SCIPY
from .r_and_octave import R_PLS
from .regression_parts import variants


def drifting_rows(sample: Sample) -> Array:
    """The held-out rows, ever further from the centre, so that only the later ones should raise alarms."""
    rows = len(sample.X_heldout)
    centre = np.sort(sample.X, axis=0)[sample.n // 2]
    return centre + (sample.X_heldout - centre) * (0.6 + 1.2 * np.arange(rows)[:, None] / rows)


def fold_errors(sample: Sample) -> Array:
    """The RMSE of 12 component counts in 5 folds. It levels off, so the rule has a simpler model to find."""
    count = np.arange(1.0, 13.0)[:, None]
    curve = 1.0 + 3.0 / (count * count) + 0.01 * count
    return curve + 0.6 * sample.uniform("fold levels", 5) + 0.02 * sample.uniform("fold noise", 12, 5)


_MODEL = {"n_components": 4, "scale_x": False, "scale_y": False}
_SAME_MODEL = "on scikit-learn's NIPALS model of the same rows"
_BY_COUNT = "component count"
_EARLY_STOP = {
    "early_stop": Reference(
        CHEMOTOOLS,
        "variants_diagnostics.py",
        "composed",
        "NIPALS stops once a weight vector moves by less than 1e-3. On one target, the oracle.",
    )
}


def _distance(name: str, summary: str, observation: Observation, convention: str) -> Method:
    return Method(
        f"pls_diagnostic_{name}",
        summary,
        Cell(200, 30),
        _MODEL,
        {"X": "X", "y": "y"},
        (observation,),
        (Reference(CHEMOTOOLS, "chemotools_diagnostics.py", "third_party", convention),),
        _EARLY_STOP,
        target="diagnostics.pls_diagnostics",
        family="diagnostics",
    )


METHODS = [
    Method(
        "approximate_press",
        "The leave-one-out PRESS of PLS at each component count. Despite its name, libn4m refits for every "
        "row.",
        Cell(80, 30),
        {"max_components": 6},
        {"X": "X", "y": "y"},
        (
            Observation("press_per_component", key=_BY_COUNT),
            Observation("rmse_per_component", key=_BY_COUNT),
            Observation("selected_n_components", SameLabels(), "the one value"),
        ),
        (
            Reference(
                R_PLS,
                "pls_diagnostics.R",
                "third_party",
                'plsr(validation = "LOO") with SIMPLS, unscaled, centred in each fold, summed over targets.',
            ),
        ),
        variants(
            press_power_iteration="SIMPLS takes each direction from at most 100 power steps, ending at a "
            "step of 1e-7."
        ),
        target="diagnostics.approximate_press",
        family="diagnostics",
    ),
    _distance(
        "t2",
        "Hotelling's T² of each training row in the space of the PLS scores.",
        Observation(
            "t2",
            normalize=(
                Scale(lambda n: (n - 1) / n, "chemotools divides a score's sum of squares by n, not n - 1"),
            ),
        ),
        f"HotellingT2 {_SAME_MODEL}.",
    ),
    _distance(
        "q",
        "The sum of squares of each training row's X residual.",
        Observation("q"),
        f"QResiduals {_SAME_MODEL}, in the units of the scaled X.",
    ),
    _distance(
        "dmodx",
        "Each training row's residual standard deviation in X, relative to that of all training rows.",
        Observation("dmodx"),
        f"The normalized DModX {_SAME_MODEL}, with one degree of freedom for the centring.",
    ),
    Method(
        "pls_monitoring",
        "T² and Q of new rows, and alarms where they pass the training rows' empirical 1 - alpha quantile "
        "(not the F and Jackson-Mudholkar limits).",
        Cell(200, 30),
        {**_MODEL, "alpha": 0.05},
        {"X": "X", "y": "y", "X_target": drifting_rows},
        (
            *(Observation(name) for name in ("t2", "q", "t2_reference", "q_reference")),
            *(Observation(name, key="the one value") for name in ("t2_threshold", "q_threshold")),
            *(Observation(name, SameLabels()) for name in ("t2_alarms", "q_alarms", "any_alarms")),
        ),
        (
            Reference(
                CHEMOTOOLS,
                "chemotools_diagnostics.py",
                "composed",
                f"HotellingT2, brought to variances over n - 1, and QResiduals {_SAME_MODEL}. A limit is "
                "NumPy's linearly interpolated quantile.",
            ),
        ),
        _EARLY_STOP,
        target="diagnostics.pls_monitoring",
        family="diagnostics",
    ),
    Method(
        "one_se_rule",
        "The fewest components whose mean error is within one standard error of the least mean error.",
        Cell(200, 30),
        inputs={"X": fold_errors},
        observations=(
            Observation("mean_rmse_per_component", key=_BY_COUNT),
            Observation("one_se_n_components", SameLabels(), "the one value", required=True),
            Observation("best_n_components", SameLabels(), "the one value"),
            Observation("one_se_standard_error", key="the one value"),
            Observation("one_se_threshold", key="the one value"),
        ),
        references=(
            Reference(
                SCIPY,
                "scipy_diagnostics.py",
                "composed",
                "The standard error is scipy.stats.sem over the folds of the best count; counts start at 1.",
            ),
        ),
        target="diagnostics.model_selection",
        family="diagnostics",
        population="a table of errors with one row a component count and one column a fold",
    ),
]
