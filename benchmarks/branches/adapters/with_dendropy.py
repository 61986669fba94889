"""DendroPy."""

from importlib.metadata import version
from typing import Any

import dendropy

from .edges import Observations, cases, observe, texts


def describe() -> dict[str, str]:
    return {"dendropy": version("dendropy")}


def _parse(text: str) -> Any:
    return dendropy.Tree.get(data=text, schema="newick")


def _parts(node: Any) -> Any:
    return node.child_nodes(), node.taxon.label if node.taxon else node.label, node.edge.length


def prune(data: Any) -> Observations:
    roots = []
    for text, keep in cases(data):
        tree = _parse(text)
        tree.retain_taxa_with_labels(keep)
        roots.append(tree.seed_node)
    return observe(roots, _parts)


def read(data: Any) -> Observations:
    return observe((_parse(text).seed_node for text in texts(data)), _parts)
