"""scikit-bio."""

from typing import Any

from trees.adapters.with_scikit_bio import KEYS, parse
from trees.adapters.with_scikit_bio import describe as describe

from .edges import Observations, cases, observe, texts


def prune(data: Any) -> Observations:
    return observe((parse(text).shear(keep) for text, keep in cases(data)), KEYS)


def read(data: Any) -> Observations:
    return observe((parse(text) for text in texts(data)), KEYS)
