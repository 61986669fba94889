"""Parts that the variable selectors' references are composed from.

Per-column scores and error paths are returned as one row, which is how libn4m lays them out.
"""

from collections.abc import Callable, Iterable, Sequence
from math import ceil
from typing import Any

import numpy as np
import scipy
import sklearn
from scipy.linalg import qr
from sklearn.model_selection import PredefinedSplit

from .pls_parts import tight_pls

Outputs = dict[str, Any]


def describe() -> dict[str, str]:
    return {"scikit-learn": sklearn.__version__, "scipy": scipy.__version__}


def target(data: Any) -> Any:
    if data.y.shape[1] > 1:
        raise NotImplementedError("this selector is published for one target")
    return data.y[:, 0]


def row(values: Any) -> Any:
    return np.reshape(values, (1, -1))


def mask_of(data: Any, columns: Any) -> Any:
    return np.isin(np.arange(data.X.shape[1]), columns)


def largest(scores: Any, count: int) -> Any:
    """The positions of the highest scores. A tie goes to the earlier position."""
    return np.argsort(-scores, kind="stable")[:count]


def top_columns(data: Any, scores: Any, count: int) -> Outputs:
    return {"mask": mask_of(data, largest(scores, count)), "scores": row(scores)}


def splits(data: Any) -> list[tuple[Any, Any]]:
    return list(PredefinedSplit(data.fold_ids).split())


def coefficients(X: Any, y: Any, n_components: int) -> Any:
    return tight_pls(n_components).fit(X, y).coef_[0]


def coefficient_sizes(X: Any, y: Any, n_components: int) -> Any:
    return np.abs(coefficients(X, y, n_components))


def cv_rmse(data: Any, columns: Any, n_components: int) -> float:
    """The error of PLS on some columns, pooled over the shared folds."""
    X, y = data.X[:, columns], target(data)
    errors = [
        tight_pls(n_components).fit(X[train], y[train]).predict(X[test]) - y[test]
        for train, test in splits(data)
    ]
    return float(np.sqrt(np.mean(np.concatenate(errors) ** 2)))


def best_subset(data: Any, subsets: Sequence[Any], n_components: int, path: str) -> Outputs:
    """The first subset of least cross-validated error, with every subset's error under the name `path`."""
    errors = [cv_rmse(data, columns, n_components) for columns in subsets]
    best = int(np.argmin(errors))
    return {"mask": mask_of(data, subsets[best]), path: row(errors), "best_rmse": errors[best]}


def backward(data: Any, groups: list[Any], removals: int, n_components: int) -> list[Any]:
    """The columns left at the start, and after each removal of the group that is missed least."""
    path = [np.hstack(groups)]
    for _ in range(removals):
        trials = [groups[:index] + groups[index + 1 :] for index in range(len(groups))]
        groups = min(trials, key=lambda trial: cv_rmse(data, np.hstack(trial), n_components))
        path.append(np.hstack(groups))
    return path


def eliminate(
    data: Any,
    score: Callable[[Any, Any, int], Any],
    counts: Iterable[int],
    n_components: int,
    path: str = "rmse_by_step",
) -> Outputs:
    """Keep the next count of columns by `score(X, y, n_components)`, and so on; the best of those subsets."""
    columns, subsets = np.arange(data.X.shape[1]), []
    for count in counts:
        columns = np.sort(columns[largest(score(data.X[:, columns], target(data), n_components), count)])
        subsets.append(columns)
    return best_subset(data, subsets, n_components, path)


def stepped_counts(p: int, floor: int, steps: int, removed: int) -> Any:
    return np.maximum(floor, p - removed * np.arange(steps))


def shaved_counts(p: int, floor: int, steps: int, fraction: float) -> list[int]:
    counts = [p]
    while len(counts) < steps:
        counts.append(max(floor, counts[-1] - ceil(fraction * counts[-1])))
    return counts


def ratio(above: Any, below: Any) -> Any:
    """A constant column gives 0 / 0, and scores 0."""
    return np.divide(above, below, out=np.zeros_like(above), where=above != 0)


def stability(data: Any, X: Any, n_components: int) -> Any:
    """Each coefficient's |mean| over its standard deviation, across the folds' training rows."""
    fits = [coefficients(X[train], target(data)[train], n_components) for train, _ in splits(data)]
    return ratio(np.abs(np.mean(fits, axis=0)), np.std(fits, axis=0, ddof=1))


def uve_outputs(data: Any, noise: Any, n_components: int, min_features: int) -> Outputs:
    """The columns that are more stable than every column of `noise`."""
    real, artificial = np.split(stability(data, np.hstack([data.X, noise]), n_components), [data.X.shape[1]])
    count = max(min_features, np.sum(real > artificial.max()))
    return {
        "mask": mask_of(data, largest(real, count)),
        "real_stability_scores": row(real),
        "noise_stability_scores": row(artificial),
    }


def vote(members: Sequence[Outputs], threshold: float) -> Outputs:
    """The columns that a large enough share of UVE runs keep."""
    shares = np.mean([member["mask"] for member in members], axis=0)
    return {
        "mask": shares >= threshold,
        "vote_frequencies": row(shares),
        "mean_real_stability_scores": np.mean(
            [member["real_stability_scores"] for member in members], axis=0
        ),
    }


def successive_projections(X: Any, scores: Any, count: int) -> tuple[Any, Any]:
    """SPA's chain from the column of highest score: (columns, that score and then each residual's norm).

    Once the first column is projected out, the chain is the pivot order of a QR factorisation.
    """
    first = scores.argmax()
    others = np.delete(np.arange(X.shape[1]), first)
    start = X[:, first] / np.linalg.norm(X[:, first])
    triangle, order = qr(X[:, others] - np.outer(start, start @ X[:, others]), mode="r", pivoting=True)
    return np.r_[first, others[order]][:count], row(np.r_[scores[first], np.abs(np.diag(triangle))][:count])


def vip_spa_outputs(data: Any, vip: Any, threshold: float, count: int) -> Outputs:
    candidates = np.flatnonzero(vip > threshold)
    chain, norms = successive_projections(data.X[:, candidates], vip[candidates], count)
    return {"mask": mask_of(data, candidates[chain]), "vip_scores": row(vip), "selection_scores": norms}


def decaying_counts(p: int, floor: int, steps: int) -> Any:
    """CARS's exponential schedule, from all p columns down to `floor`, rounded up."""
    return np.ceil(np.geomspace(p, floor, steps)).astype(int)


def iterate_weights(
    data: Any, importance: Any, n_components: int, top_k: int, n_iterations: int, damping: float, floor: float
) -> Outputs:
    """IPW's loop: column weights move towards `importance(weights)`; the best iteration's top ones win."""
    weights, path = np.ones(data.X.shape[1]), []
    for _ in range(n_iterations):
        scores = importance(weights)
        weights = np.maximum(floor, damping * weights + (1 - damping) * scores / scores.max())
        weights /= weights.max()
        path.append(weights)
    subsets = [np.sort(largest(weights, top_k)) for weights in path]
    return {**best_subset(data, subsets, n_components, "rmse_by_iteration"), "weight_path": np.array(path)}
