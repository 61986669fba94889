"""DendroPy."""

from typing import Any

from trees.adapters.with_dendropy import KEYS, parse
from trees.adapters.with_dendropy import describe as describe

from .edges import Observations, cases, observe, texts


def prune(data: Any) -> Observations:
    roots = []
    for text, keep in cases(data):
        tree = parse(text)
        tree.retain_taxa_with_labels(keep)
        roots.append(tree.seed_node)
    return observe(roots, KEYS)


def read(data: Any) -> Observations:
    return observe((parse(text).seed_node for text in texts(data)), KEYS)
