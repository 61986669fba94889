"""The catalog's augmenters.

libn4m's generator is NumPy's PCG64, so an oracle with the same seed can take the same draws and be strict.
"""

from functools import partial

from paritybench import Reference

from .catalog_entry import Entry
from .catalog_inputs import near_infrared_axis
from .libraries import SCIPY

_oracle = partial(Reference, SCIPY, "scipy_augmentation.py")
_DRAWS = "on draws from numpy.random.default_rng(seed), taken in libn4m's order."
_SAME_DRAWS = _oracle("paper", f"The summary's formula, {_DRAWS}")
_FILTERED = _oracle("composed", f"SciPy's gaussian_filter1d, {_DRAWS}")
_INTERPOLATED = _oracle("composed", f"numpy.interp along the wavelengths, {_DRAWS}")
_AXIS = {"axis": "axis"}
_WIDE_AXIS = {"axis": near_infrared_axis}

_ENTRIES = {
    "drift.linear_drift": Entry(
        "Rows plus a uniform offset and a uniform slope about the middle.", _SAME_DRAWS
    ),
    "drift.path_length": Entry("Rows times a normal path length, which has a floor.", _SAME_DRAWS),
    "drift.poly_drift": Entry("Rows plus a polynomial on (-1, 1) with uniform coefficients.", _SAME_DRAWS),
    "edge_artifacts.detector_rolloff": Entry(
        "Rows with the noise and distortion of a detector's failing response.",
        inputs=_WIDE_AXIS,
    ),
    "edge_artifacts.edge_artifacts": Entry("Rows with all four edge artifacts.", inputs=_WIDE_AXIS),
    "edge_artifacts.edge_curvature": Entry("Rows that curve at their ends."),
    "edge_artifacts.stray_light": Entry(
        "Absorbance as it is measured under stray light.", params={"stray_light_fraction": 0.02}
    ),
    "edge_artifacts.truncated_peak": Entry("Rows with the flank of a peak beyond either end."),
    "environmental.moisture": Entry(
        "Rows with their water bands changed by a uniform water activity.",
        params={"use_aw_range": True, "aw_low": -0.2, "aw_high": 0.3},
        inputs=_WIDE_AXIS,
    ),
    "environmental.temperature": Entry(
        "Rows with their bands changed by a uniform temperature.",
        params={"use_temp_range": True},
        inputs=_WIDE_AXIS,
    ),
    "mixup.local_mixup": Entry("Each row and its target, mixed with those of a near neighbour."),
    "mixup.mixup": Entry(
        "Each row and its target, mixed with another's by a beta weight (Zhang 2018).",
        _SAME_DRAWS,
        outputs=("X", "Y"),
    ),
    "noise.gaussian_noise": Entry("Rows plus normal noise, sigma times each row's spread.", _SAME_DRAWS),
    "noise.hetero_noise": Entry("Rows plus normal noise whose spread is linear in the signal.", _SAME_DRAWS),
    "noise.multiplicative_noise": Entry("Rows times a normal gain.", _SAME_DRAWS),
    "noise.spike_noise": Entry("Rows plus a few spikes."),
    "random.random_x_op": Entry("Each value combined with a uniform one.", _SAME_DRAWS),
    "random.rotate_translate": Entry("Rows plus a random broken line."),
    "scattering.batch_effect": Entry(
        "Rows with a normal offset, slope and gain.",
        params={"offset_std": 0.02, "slope_std": 0.01, "gain_std": 0.03},
    ),
    "scattering.dead_band": Entry("Rows with a band replaced by noise.", params={"probability": 0.5}),
    "scattering.emsc_distort": Entry("Rows with a random gain, offset and polynomial."),
    "scattering.instrument_broaden": Entry(
        "Rows under a Gaussian line shape whose full width at half maximum is uniform.",
        _FILTERED,
        {"use_fwhm_range": True, "fwhm_low": 8.0, "fwhm_high": 20.0},
        _AXIS,
    ),
    "scattering.particle_size": Entry("Rows with the scatter of a random particle size."),
    "scattering.scatter_sim_msc": Entry("A uniform offset plus a uniform gain times each row.", _SAME_DRAWS),
    "spectral.band_mask": Entry("Rows with a few bands set to zero."),
    "spectral.band_perturb": Entry("Rows with a gain and an offset on a few bands."),
    "spectral.channel_dropout": Entry("Each value set to zero with a given probability.", _SAME_DRAWS),
    "spectral.gauss_jitter": Entry("Rows under a Gaussian filter of uniform width.", _FILTERED),
    "spectral.local_clip": Entry("Rows with a region clipped."),
    "spectral.magnitude_warp": Entry(
        "Rows times a broken line through uniform gains.", _INTERPOLATED, inputs=_AXIS
    ),
    "spectral.unsharp_mask": Entry("Rows plus a uniform share of what a Gaussian filter removes.", _FILTERED),
    "splines.spline_curve_simplification": Entry("A spline through some points along each row's curve."),
    "splines.spline_smoothing": Entry(
        "The cubic smoothing spline of each row.",
        _oracle("third_party", "UnivariateSpline, with s = 1 / p."),
    ),
    "splines.spline_x_perturbations": Entry("Each row's spline, with its knots moved."),
    "splines.spline_x_simplification": Entry("A spline through some columns of each row."),
    "splines.spline_y_perturbations": Entry("Rows plus a random spline."),
    "wavelength.local_warp": Entry(
        "Rows shifted by a broken line through uniform shifts.", _INTERPOLATED, inputs=_AXIS
    ),
    "wavelength.wavelength_shift": Entry("Rows shifted by a uniform amount.", _INTERPOLATED, inputs=_AXIS),
    "wavelength.wavelength_stretch": Entry(
        "Rows stretched about the middle by a uniform factor.", _INTERPOLATED, inputs=_AXIS
    ),
}

TABLE = {f"augmentation.{name}": entry for name, entry in _ENTRIES.items()}
