"""What the Python adapters share: their inputs, and the two ways of naming an edge."""

from collections.abc import Callable, Iterable
from typing import Any

Observations = dict[str, list[tuple[str, float]]]
#: A node's children, its label, and the length of the edge above it.
Parts = Callable[[Any], tuple[Iterable[Any], str | None, float | None]]


def cases(data: Any) -> list[tuple[str, list[str]]]:
    """For each gene, the reference's text and the tips to keep."""
    text = data.tree.read_text().strip()
    return [(text, line.split()) for line in data.keep.read_text().splitlines()]


def texts(data: Any) -> list[str]:
    return data.controls.read_text().splitlines()


def observe(roots: Iterable[Any], parts: Parts) -> Observations:
    """Every edge's length, under `TREE:tips below` and under `TREE:label of the node below`."""
    by_tips, by_label = [], []
    for number, root in enumerate(roots):
        nodes = [root]
        for node in nodes:
            nodes.extend(parts(node)[0])
        below: dict[int, list[str]] = {}
        for node in reversed(nodes[1:]):
            children, label, length = parts(node)
            below[id(node)] = [tip for child in children for tip in below[id(child)]] or [str(label)]
            if length is not None:
                by_tips.append((f"{number}:{' '.join(sorted(below[id(node)]))}", length))
                by_label.append((f"{number}:{label or ''}", length))
    return {"by_tips": by_tips, "by_label": by_label}
