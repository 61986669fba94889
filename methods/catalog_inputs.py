"""Inputs for catalog methods that would refuse the plain data, or find nothing to do in it."""

import numpy as np

from paritybench import Array, Sample


def _misalign(sample: Sample, stream: str, rows: Array) -> Array:
    """Move each row by up to three columns, holding its end values."""
    shifts = (7 * sample.uniform(stream, len(rows), 1)).astype(int) - 3
    return np.take_along_axis(rows, np.clip(np.arange(sample.p) + shifts, 0, sample.p - 1), axis=1)


def misaligned(sample: Sample) -> Array:
    return _misalign(sample, "shifts", sample.X)


def misaligned_heldout(sample: Sample) -> Array:
    return _misalign(sample, "held-out shifts", sample.X_heldout)


def outlying_rows(sample: Sample) -> Array:
    """Every fifth row gets extra noise, of a size that runs from harmless to gross across any limit."""
    X = sample.X.copy()
    rows = len(X[::5])
    sizes = 0.5 * np.arange(1.0, rows + 1)[:, None] / rows
    X[::5] += sizes * np.ptp(X, axis=0) * sample.noise("outliers", rows, sample.p)
    return X


def outlying_targets(sample: Sample) -> Array:
    """The first target, with long tails on both sides."""
    y, tail = sample.y[:, :1], sample.noise("tails", sample.n, 1)
    return y + 0.3 * np.ptp(y) * tail * tail * tail


def faulty_rows(sample: Sample) -> Array:
    """Among sound rows, some that are flat, some that are mostly zero and some with a few zeros."""
    X = sample.X.copy()
    X[1::10] = 0.5
    X[4::10, : 3 * sample.p // 4] = 0.0
    X[7::10, : sample.p // 4] = 0.0
    return X


def biased_predictions(sample: Sample) -> Array:
    """One column that predicts the first target with a wrong slope, an offset and noise."""
    y = sample.y[:, :1]
    return 0.9 * y + np.ptp(y) * (0.1 + 0.05 * sample.noise("prediction errors", sample.n, 1))


def first_heldout_column(sample: Sample) -> Array:
    return sample.X_heldout[:, :1]


def near_infrared_axis(sample: Sample) -> Array:
    """900 to 2500 nm, which holds the water bands and the ends of every detector's range."""
    return 900.0 + 1600.0 * np.arange(sample.p) / (sample.p - 1)


def pairs(sample: Sample) -> Array:
    """Groups of two rows."""
    return np.arange(float(sample.n)) // 2
