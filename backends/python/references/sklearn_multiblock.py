"""SO-PLS from scikit-learn's PLS."""

from typing import Any

import numpy as np

from .block_parts import block_columns, slopes
from .pls_parts import describe, linear_outputs, tight_pls

__all__ = ["describe"]


def so_pls(data: Any, n_components_per_block: list[int]) -> dict[str, Any]:
    X, Y = data.X - data.X.mean(axis=0), data.y - data.y.mean(axis=0)
    # Every step is linear in X, so the scores so far are X @ rotations, for new rows too.
    rotations = np.empty((X.shape[1], 0))
    for columns, count in zip(block_columns(data), n_components_per_block, strict=True):
        if count:
            scores = X @ rotations
            orthogonalize = np.eye(X.shape[1])[:, columns] - rotations @ slopes(scores, X[:, columns])
            model = tight_pls(count).fit(X @ orthogonalize, Y - scores @ slopes(scores, Y))
            rotations = np.hstack([rotations, orthogonalize @ model.x_rotations_])
    return linear_outputs(data, rotations @ slopes(X @ rotations, Y))
