"""bijux-phylogenetics."""

from typing import Any

from trees.adapters.with_bijux import KEYS, keep_in_memory, parse
from trees.adapters.with_bijux import describe as describe

from .edges import Observations, cases, observe, texts


def prune(data: Any) -> Observations:
    trees = (keep_in_memory(parse(text), keep) for text, keep in cases(data))
    return observe((tree.root for tree in trees), KEYS)


def read(data: Any) -> Observations:
    return observe((parse(text).root for text in texts(data)), KEYS)
