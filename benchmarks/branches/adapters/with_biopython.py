"""Biopython, which prunes one tip at a time."""

from typing import Any

from trees.adapters.with_biopython import KEYS, parse
from trees.adapters.with_biopython import describe as describe

from .edges import Observations, cases, observe, texts


def prune(data: Any) -> Observations:
    roots = []
    for text, keep in cases(data):
        tree = parse(text)
        for tip in tree.get_terminals():
            if tip.name not in keep:
                tree.prune(tip)
        roots.append(tree.root)
    return observe(roots, KEYS)


def read(data: Any) -> Observations:
    return observe((parse(text).root for text in texts(data)), KEYS)
