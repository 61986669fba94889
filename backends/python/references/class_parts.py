"""Parts that the references of classifiers share."""

from collections.abc import Callable
from typing import Any

import numpy as np


def indicators(data: Any) -> Any:
    """One 0/1 column a class, in ascending order of label."""
    return (data.labels == np.unique(data.labels)).astype(float)


def classifier_outputs(data: Any, decide: Callable[[Any], Any]) -> dict[str, Any]:
    """The observations of a classifier that picks the class with the largest of `decide(X)`."""
    classes, decision = np.unique(data.labels), decide(data.X)
    return {
        "labels": classes[decision.argmax(axis=1)],
        "decision": decision,
        "heldout": lambda: classes[decide(data.X_heldout).argmax(axis=1)],
        "heldout_decision": lambda: decide(data.X_heldout),
    }
