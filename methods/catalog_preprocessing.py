"""The catalog's transformers."""

from paritybench import ComponentSign

from .catalog_entry import TALL, Entry, chemotools, numpy, pybaselines, pywavelets, scikit_learn, scipy
from .catalog_inputs import biased_predictions, first_heldout_column, misaligned, misaligned_heldout

_MISALIGNED = {"X": misaligned, "X_heldout": misaligned_heldout}
_BASELINE = pybaselines("third_party", "The same settings; each row less the baseline that is fitted to it.")
_DWT = pywavelets("third_party", "The same wavelet and boundary mode; approximation, then detail.")
_DEFINITION = numpy("paper", "The formula in the summary, which leaves nothing to choose.")
_CONVERSION = chemotools("third_party", "Reflectance as a fraction, floored at epsilon where there is one.")
_SHIFT = scipy("composed", "The whole shift of greatest covariance with the mean row; end values are held.")
_SIGN = (ComponentSign(),)

_ALIGNMENT = {
    "cow_align": Entry(
        "Correlation optimized warping of each row to the mean row.",
        params={"interval_size": 12, "max_shift": 3},
        inputs=_MISALIGNED,
    ),
    "dtw_align": Entry("Dynamic time warping of each row to the mean row.", inputs=_MISALIGNED),
    "icoshift_align": Entry(
        "Each interval of a row, shifted to match that of the mean row.",
        _SHIFT,
        {"interval_size": 24},
        _MISALIGNED,
    ),
    "xcorr_align": Entry("Each row, shifted to match the mean row.", _SHIFT, inputs=_MISALIGNED),
}

# The default penalties and windows suit hundreds of columns. On 64, each baseline would be a straight line.
_BASELINES = {
    "airpls": Entry("Rows less their airPLS baseline (Zhang 2010).", _BASELINE, {"lam": 1e3}),
    "arpls": Entry("Rows less their arPLS baseline (Baek 2015).", _BASELINE, {"lam": 1e3}),
    "asls": Entry(
        "Rows less their asymmetric least squares baseline (Eilers 2005).", _BASELINE, {"lam": 1e3}
    ),
    "beads": Entry(
        "Rows less their BEADS baseline (Ning 2014).",
        pybaselines(
            "third_party", "The same penalties; libn4m has no other setting, so the rest are defaults."
        ),
    ),
    "detrend": Entry(
        "Rows less their least-squares polynomial.",
        pybaselines("third_party", "An unweighted polynomial in the column index."),
        {"polyorder": 2},
    ),
    "iasls": Entry("Rows less their improved AsLS baseline (He 2014).", _BASELINE, {"lam": 1e3}),
    "imodpoly": Entry(
        "Rows less their improved modified polynomial baseline (Zhao 2007).",
        _BASELINE,
        variants={
            "peaks_kept": pybaselines(
                "third_party", "The peaks that the first fit finds are not masked.", "imodpoly_peaks_kept"
            )
        },
    ),
    "modpoly": Entry("Rows less their modified polynomial baseline (Lieber 2003).", _BASELINE),
    "rolling_ball": Entry(
        "Rows less their smoothed rolling-ball baseline (Kneen 1996).",
        _BASELINE,
        {"half_window": 8, "smooth_half_window": 2},
        variants={
            "clipped_window": scipy(
                "composed", "The moving average shortens its window at the ends.", "rolling_ball_clipped"
            )
        },
    ),
    "saps": Entry(
        "Ridge regression of the target instrument's rows on the source rows and their PCA scores.",
        # The scores are linear in the rows: without a penalty the system is singular, and they add nothing.
        params={"ridge": 0.1},
        cell=TALL,
    ),
    "snip": Entry("Rows less their SNIP baseline (Ryan 1988).", _BASELINE, {"max_half_window": 8}),
}

_GRADIENT = numpy(
    "third_party", "numpy.gradient along each row, once for each order, with the same edge order."
)
_DERIVATIVES = {
    "derivate": Entry(
        "Finite differences along each row.",
        numpy("third_party", "numpy.diff, over delta to the power of the order."),
        {"order": 2, "delta": 4.0},
    ),
    "first_derivative": Entry("Central differences along each row.", _GRADIENT, {"delta": 4.0}),
    "norris_williams": Entry(
        "The gap derivative of a moving average (Norris 1984).",
        chemotools(
            "third_party",
            "chemotools spans 2 gap + 1 columns and divides by that count, so it is rescaled to the distance "
            "2 gap delta. Both sides hold the end values.",
        ),
        {"gap": 3, "delta": 4.0},
        variants={
            "padded_twice": scipy(
                "composed", "The smoothed row is padded anew for the derivative.", "norris_williams_in_steps"
            )
        },
    ),
    "savitzky_golay": Entry(
        "The Savitzky-Golay derivative of each row.",
        scipy("third_party", "savgol_filter takes the same settings."),
        {"window_length": 11, "polyorder": 3, "deriv": 1, "delta": 4.0},
    ),
    "second_derivative": Entry("Central differences along each row, twice.", _GRADIENT, {"delta": 4.0}),
}

_PROJECTIONS = {
    "feature_selection.flexible_pca": Entry(
        "Principal component scores.",
        scikit_learn("third_party", "Centred and unscaled, by a full SVD."),
        normalize=_SIGN,
    ),
    "feature_selection.flexible_svd": Entry(
        "Scores on the leading right singular vectors of the uncentred rows.",
        scikit_learn("third_party", "TruncatedSVD by ARPACK, to machine precision."),
        normalize=_SIGN,
    ),
    "orthogonalization.epo": Entry(
        "Rows with the direction of an external parameter, here y, projected out (Roger 2003).",
        chemotools("composed", "The external variation is the part of X that a regression on y explains."),
        inputs={"y": "first_target"},
        variants={"unchanged": numpy("paper", "The rows come back as they went in.", "unchanged")},
    ),
    "orthogonalization.osc": Entry(
        "Rows less their components orthogonal to y (Wold 1998).",
        chemotools("third_party", "Wold's method on autoscaled columns, returned in the data's units."),
        {"n_components": 2},
        {"y": "first_target"},
        variants={
            "opls_filter": chemotools("third_party", "The filter of O-PLS (Trygg 2002).", "osc_as_opls")
        },
    ),
}

_RESAMPLING = {
    "crop": Entry(
        "The columns from start to end - 1.",
        chemotools("third_party", "RangeCut, on column indices."),
        {"start": lambda n, p: p // 8, "end": lambda n, p: p - p // 4},
    ),
    "kbins_discretizer": Entry(
        "The bin of each value, among the bins of its column.",
        scikit_learn("third_party", "Ordinal codes; quantiles are interpolated linearly."),
    ),
    "range_discretizer": Entry(
        "The bin of each value, among given edges.",
        numpy("third_party", "numpy.digitize: a bin holds its lower edge."),
        {"edges": [0.3, 0.4, 0.45, 0.5, 0.55]},
    ),
    "resample_transformer": Entry(
        "Rows interpolated linearly to another number of columns.",
        scipy("third_party", "Both grids are even and share their ends."),
        {"num_samples": lambda n, p: 2 * p // 3},
    ),
    "resampler": Entry(
        "Rows interpolated to other wavelengths, with a fill value beyond the measured ones.",
        scipy("third_party", "interp1d, of the same kind, on the grid tgt_min + tgt_step i."),
        {"method": "cubic", "tgt_min": 1095.0, "tgt_step": 7.0, "tgt_n": lambda n, p: p // 2},
    ),
}

_SCALING = {
    "baseline": Entry(
        "Columns less their training means.", scikit_learn("third_party", "StandardScaler, centring only.")
    ),
    "log_transform": Entry(
        "The logarithm of each value plus an offset.",
        numpy(
            "paper", "Base 0 stands for e. The automatic offset lifts the least training value to min_value."
        ),
        {"base": 10.0, "offset": 0.25},
    ),
    "normalize": Entry(
        "Columns over their training L2 norms if the range is (-1, 1); else columns mapped onto the range.",
        scikit_learn("composed", "libn4m documents that the range (-1, 1) selects the L2 norm."),
    ),
    "simple_scale": Entry(
        "Columns mapped from their training range onto (0, 1).", scikit_learn("third_party", "MinMaxScaler.")
    ),
    "standard_scale": Entry(
        "Columns standardized by their training mean and spread.",
        scikit_learn("third_party", "Both divide the variance by n."),
    ),
}

_SCATTER = {
    "area_normalization": Entry(
        "Rows over their area.",
        scipy("composed", "The sum, the sum of magnitudes or the trapezoid rule, at unit spacing."),
        {"method": "trapz"},
    ),
    "emsc": Entry(
        "Extended multiplicative scatter correction (Martens 1991).",
        chemotools("third_party", "The mean training row as reference, and a polynomial of the same degree."),
        variants={"no_constant": numpy("paper", "The polynomial lacks its constant.", "emsc_no_constant")},
    ),
    "local_centering": Entry("Rows less the source mean, plus the target instrument's mean.", _DEFINITION),
    "local_snv": Entry(
        "Each value standardized within a window about it.",
        scipy("composed", "zscore of each window of the row, padded by numpy.pad in the same mode."),
    ),
    "localized_msc": Entry(
        "Each value corrected by the MSC of a window about it.",
        chemotools(
            "composed", "The window reaches window_size // 2 columns each way, and stops at the ends."
        ),
        {"window_size": 21},
    ),
    "msc": Entry(
        "Multiplicative scatter correction (Geladi 1985).",
        chemotools("third_party", "The mean training row as reference."),
    ),
    "piecewise_msc": Entry(
        "MSC within each interval of columns.",
        chemotools("composed", "Intervals start at column 0; the last is short."),
        {"window_size": 24},
    ),
    "piecewise_snv": Entry(
        "SNV within each interval of columns.",
        scipy("composed", "Intervals start at column 0; the last is short."),
        {"window_size": 24, "ddof": 1},
    ),
    "robust_snv": Entry(
        "Rows less their median, over k times their median absolute deviation.",
        scipy("composed", "median_abs_deviation of each row."),
    ),
    "snv": Entry(
        "Standard normal variate (Barnes 1989).",
        scipy("third_party", "zscore of each row, with the same ddof."),
        {"ddof": 1},
    ),
    "vsn": Entry("SNV weighted by each column's correlation with the row means."),
    "weighted_snv": Entry(
        "SNV with a weighted mean and spread.",
        numpy("composed", "numpy.average; ddof scales the variance by p / (p - ddof)."),
        {"weights": lambda n, p: [1.0 + column % 5 for column in range(p)]},
    ),
}

_CONVERSIONS = {
    "fraction_to_percent": Entry("Each value times 100.", _DEFINITION),
    "from_absorbance": Entry("Reflectance from absorbance.", _CONVERSION),
    "kubelka_munk": Entry("The Kubelka-Munk function of reflectance.", _CONVERSION),
    "percent_to_fraction": Entry("Each value over 100.", _DEFINITION),
    "to_absorbance": Entry("Absorbance from reflectance.", _CONVERSION),
}

_LEAST_SQUARES = scikit_learn(
    "composed", "Least squares from the rows of X to those of the target instrument."
)
_TRANSFER = {
    "direct_standardization": Entry(
        "Rows mapped to the target instrument by one regression (Wang 1991).", _LEAST_SQUARES, cell=TALL
    ),
    "piecewise_direct_standardization": Entry(
        "Each column mapped to the target instrument from a window about it (Wang 1991).", _LEAST_SQUARES
    ),
    "robust_direct_standardization": Entry(
        "Direct standardization, refitted without the rows that it fits worst.",
        scikit_learn(
            "composed", "max_iter fits, each on the rows within trim_quantile of the last residuals."
        ),
        cell=TALL,
    ),
    "slope_bias": Entry(
        "Predictions corrected by the line that maps them to y.",
        scikit_learn("third_party", "Least squares of y on the predictions."),
        inputs={"X": biased_predictions, "X_heldout": first_heldout_column, "y": "first_target"},
    ),
}

_STACKED = pywavelets("composed", "scikit-learn's decomposition of wavedec's bands, laid side by side.")
_WAVELETS = {
    "haar": Entry("One level of the Haar transform.", _DWT),
    "wavelet": Entry("One level of a wavelet transform.", _DWT, {"family": "sym4", "mode": "symmetric"}),
    "wavelet_denoise": Entry(
        "Rows rebuilt from thresholded wavelet details (Donoho 1994).",
        pywavelets("composed", "The universal threshold, with the noise of each row's finest band."),
    ),
    "wavelet_features": Entry(
        "The mean, spread, energy and entropy of each wavelet band.",
        pywavelets("composed", "Bands in wavedec's order; the variance is over the count; entropy in nats."),
        {"family": "coif1"},
    ),
    "wavelet_pca": Entry(
        "Principal component scores of the wavelet coefficients.",
        _STACKED,
        # A periodized transform is a rotation, which would leave the scores those of the rows themselves.
        {"family": "db4", "mode": "symmetric"},
        normalize=_SIGN,
    ),
    "wavelet_svd": Entry(
        "Uncentred SVD scores of the wavelet coefficients.",
        _STACKED,
        {"family": "coif1", "mode": "symmetric"},
        normalize=_SIGN,
    ),
}

_GROUPS = {
    "alignment": _ALIGNMENT,
    "baselines": _BASELINES,
    "derivatives": _DERIVATIVES,
    "resampling": _RESAMPLING,
    "scaling": _SCALING,
    "scatter": _SCATTER,
    "signal_conversion": _CONVERSIONS,
    "transfer": _TRANSFER,
    "wavelets": _WAVELETS,
}

TABLE = {
    **{f"preprocessing.{group}.{name}": e for group, table in _GROUPS.items() for name, e in table.items()},
    **{f"preprocessing.{name}": entry for name, entry in _PROJECTIONS.items()},
    "preprocessing.smoothing.gaussian": Entry(
        "Each row under a Gaussian filter.",
        scipy("third_party", "gaussian_filter1d takes the same settings."),
        {"sigma": 1.5},
    ),
    "preprocessing.specialized.fck_static": Entry(
        "Each row under a bank of fractional-derivative kernels.",
        params={"kernel_size": 9, "alphas": [0.5, 1.5], "sigmas": [2.0]},
    ),
    "selection.interval": Entry(
        "Overlapping intervals of columns, laid side by side.",
        numpy("paper", "An interval starts every step columns, and stops at the last column."),
        {"interval_size": 16, "step": 12},
    ),
}
