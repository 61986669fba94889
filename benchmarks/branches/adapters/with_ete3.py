"""ete3."""

from typing import Any

from trees.adapters.with_ete3 import KEYS, parse
from trees.adapters.with_ete3 import describe as describe

from .edges import Observations, cases, observe, texts


def prune(data: Any, **settings: bool) -> Observations:
    roots = []
    for text, keep in cases(data):
        roots.append(parse(text))
        roots[-1].prune(keep, **settings)
    return observe(roots, KEYS)


def read(data: Any) -> Observations:
    return observe((parse(text) for text in texts(data)), KEYS)
