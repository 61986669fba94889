"""PLS on a whole batch of column subsets at once.

The randomised searches score thousands of subsets a call, too many for one scikit-learn fit each.
"""

from typing import Any

import numpy as np

from .selector_parts import splits, target

#: IRIV's submodels in a round, by the fewest columns that call for so many.
_IRIV_ROWS = {500: 500, 300: 300, 100: 200, 50: 100, 10: 50, 0: 20}


class SubsetModels:
    """PLS of one target on subsets of the columns of some rows."""

    def __init__(self, X: Any, y: Any, n_components: int) -> None:
        self.x_mean, self.y_mean, self.n_components = X.mean(axis=0), y.mean(), n_components
        centred = X - self.x_mean
        self.gram, self.moments = centred.T @ centred, centred.T @ (y - self.y_mean)

    def coefficients(self, masks: Any) -> Any:
        """One row a mask. PLS with k components is k steps of conjugate gradients on the normal equations."""
        residual = direction = masks * self.moments
        solution = np.zeros_like(residual)
        for step in range(self.n_components):
            # A subset has no more components than columns.
            live = masks.sum(axis=1, keepdims=True) > step
            image = masks * (direction @ self.gram)
            norm = np.vecdot(residual, residual)[:, None]
            length = live * norm / np.where(live, np.vecdot(direction, image)[:, None], 1)
            solution, residual = solution + length * direction, residual - length * image
            direction = residual + direction * np.vecdot(residual, residual)[:, None] / np.where(
                live, norm, 1
            )
        return solution

    def sizes(self, mask: Any) -> Any:
        return np.abs(self.coefficients(mask[None])[0])

    def predict(self, masks: Any, X: Any) -> Any:
        return self.coefficients(masks) @ (X - self.x_mean).T + self.y_mean


class Fitness:
    """The RMSE of each row of a matrix of masks, pooled over the shared folds."""

    def __init__(self, data: Any, n_components: int) -> None:
        X, y = data.X, target(data)
        self.n = len(y)
        self.folds = [
            (SubsetModels(X[train], y[train], n_components), X[test], y[test]) for train, test in splits(data)
        ]

    def __call__(self, masks: Any) -> Any:
        squares = sum(np.sum((models.predict(masks, X) - y) ** 2, axis=1) for models, X, y in self.folds)
        return np.sqrt(squares / self.n)

    def of(self, mask: Any) -> float:
        return float(self(mask[None])[0])


def iriv_rows(mask: Any) -> int:
    return next(rows for fewest, rows in _IRIV_ROWS.items() if mask.sum() >= fewest)


def informative(mask: Any, submodels: Any, fitness: Fitness) -> Any:
    """One round of IRIV: the columns of `mask` whose inclusion lowers the submodels' mean error.

    The paper's rank test only splits them into strong and weak ones, and both kinds stay.
    """
    kept = mask.copy()
    for column in np.flatnonzero(mask):
        alone = np.arange(len(mask)) == column
        kept[column] = fitness(submodels | alone).mean() < fitness(submodels & ~alone).mean()
    return kept
