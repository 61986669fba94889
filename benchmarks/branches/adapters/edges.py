"""What the Python adapters share: their inputs, and the two ways of naming an edge."""

from collections.abc import Iterable
from typing import Any

from trees.adapters.keys import Keys

Observations = dict[str, list[tuple[str, float]]]


def cases(data: Any) -> list[tuple[str, list[str]]]:
    """For each gene, the reference's text and the tips to keep."""
    text = data.tree.read_text().strip()
    return [(text, line.split()) for line in data.keep.read_text().splitlines()]


def texts(data: Any) -> list[str]:
    return data.controls.read_text().splitlines()


def observe(roots: Iterable[Any], keys: Keys) -> Observations:
    """Every edge's length, under `TREE:tips below` and under `TREE:label of the node below`."""
    by_tips, by_label = [], []
    for number, root in enumerate(roots):
        for node in keys.nodes(root)[:-1]:
            if node.length is not None:
                by_tips.append((f"{number}:{' '.join(sorted(node.tips))}", node.length))
                by_label.append((f"{number}:{node.label or ''}", node.length))
    return {"by_tips": by_tips, "by_label": by_label}
