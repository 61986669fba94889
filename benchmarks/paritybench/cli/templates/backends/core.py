"""A stand-in for your library's core, which every binding must agree with. Call the real one here."""

import numpy as np


def describe():
    """Versions, which are stored with every row."""
    return {"core": "0.1"}


def fit(X, y, alpha):
    x_mean, y_mean = X.mean(axis=0), y.mean(axis=0)
    centred = X - x_mean
    coefficients = np.linalg.solve(centred.T @ centred + alpha * np.eye(X.shape[1]), centred.T @ (y - y_mean))
    return coefficients, y_mean - x_mean @ coefficients


def ridge(data, alpha):
    """One function for each method. This call is timed; a function among its results runs later, untimed."""
    coefficients, intercept = fit(data.X, data.y, alpha)
    return {
        "predictions": data.X @ coefficients + intercept,
        "heldout": lambda: data.X_heldout @ coefficients + intercept,
    }
