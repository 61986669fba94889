"""OnPLS, written from Löfstedt and Trygg (2011)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .block_parts import block_columns, leading, slopes

#: From the pairwise weight matrices of one block, its globally joint weights.
Pooling = Callable[[list[Any]], Any]

#: From the change in the weights and the change in the objective, whether nPLS has converged.
Stop = Callable[[float, float], bool]


def describe() -> dict[str, str]:
    return {"numpy": np.__version__}


def _npls(blocks: list[Any], stop: Stop) -> list[Any]:
    """Unit weights that maximize the sum of the covariances between the scores of different blocks."""
    weights = [np.full((block.shape[1], 1), block.shape[1] ** -0.5) for block in blocks]
    scores = np.hstack([block @ weight for block, weight in zip(blocks, weights, strict=True)])
    objective = 0.0
    for _ in range(10_000):
        before, previous = np.vstack(weights), objective
        for index, block in enumerate(blocks):
            pull = block.T @ np.delete(scores, index, axis=1).sum(axis=1, keepdims=True)
            weights[index] = pull / np.linalg.norm(pull)
            scores[:, [index]] = block @ weights[index]
        objective = 2 * np.triu(scores.T @ scores, 1).sum()
        if stop(np.abs(np.vstack(weights) - before).max(), abs(objective - previous)):
            break
    return weights


def _deflate(rows: Any, weight: Any, n: int) -> Any:
    """Remove one component, whose loadings come from the first n rows alone."""
    score = rows @ weight
    return rows - score @ slopes(score[:n], rows[:n])


def _scores(data: Any, n_joint: int, n_unique: list[int], pool: Pooling, stop: Stop) -> dict[str, Any]:
    # The held-out rows travel below the n training rows, and take no part in any estimate.
    n, rows = len(data.X), np.vstack([data.X, data.X_heldout]) - data.X.mean(axis=0)
    raw = [rows[:, columns] for columns in block_columns(data)]
    blocks = []
    for block, count in zip(raw, n_unique, strict=True):
        joint = pool([leading(block[:n].T @ other[:n], n_joint) for other in raw if other is not block])
        for _ in range(count):
            scores = block[:n] @ joint
            block = _deflate(block, leading((block[:n] - scores @ joint.T).T @ scores, 1), n)
        blocks.append(block)
    table = np.empty((len(rows), len(blocks), n_joint))
    for component in range(n_joint):
        for index, weight in enumerate(_npls([block[:n] for block in blocks], stop)):
            table[:, index, [component]] = blocks[index] @ weight
            blocks[index] = _deflate(blocks[index], weight, n)
    transformed, heldout = np.split(table.reshape(len(rows), -1), [n])
    return {"transformed": transformed, "heldout": heldout}


def on_pls(data: Any, n_joint: int, n_unique_per_block: list[int]) -> dict[str, Any]:
    def pool(pairwise: list[Any]) -> Any:
        return leading(np.hstack(pairwise), n_joint)

    return _scores(data, n_joint, n_unique_per_block, pool, lambda moved, _: moved < 1e-14)


def on_pls_first_partner(data: Any, n_joint: int, n_unique_per_block: list[int]) -> dict[str, Any]:
    return _scores(
        data, n_joint, n_unique_per_block, lambda pairwise: pairwise[0], lambda _, gain: gain < 5e-8
    )
