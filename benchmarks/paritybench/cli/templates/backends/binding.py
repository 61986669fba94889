"""The Python row. `Ridge` stands in for your package: import the real one in its place."""

from .core import fit


class Ridge:
    def __init__(self, X, y, alpha):
        self.coefficients, self.intercept = fit(X, y, alpha)

    def predict(self, X):
        return X @ self.coefficients + self.intercept


def ridge(data, alpha):
    model = Ridge(data.X, data.y, alpha)
    return {"predictions": model.predict(data.X), "heldout": lambda: model.predict(data.X_heldout)}
