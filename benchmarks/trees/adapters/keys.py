"""From a library's own objects to observations keyed by taxon, clade or split. keys.R spells them alike.

Keys are lists of pairs, never dicts, so that a repeated key reaches the gate, which refuses it. Each
observation is a function: it is worked out after the timed call, where its errors are no refusal.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

Pairs = list[tuple[str, float]]
Observations = Mapping[str, Callable[[], Pairs | float]]
#: A node's children, its label, and the length of the edge above it.
Parts = Callable[[Any], tuple[Sequence[Any], str | None, float | None]]


def clade_key(tips: Iterable[str]) -> str:
    return "|".join(sorted(tips))


def number(value: float | None) -> float:
    return math.nan if value is None else value


def answer(name: str, tips: Iterable[str], value: float) -> Observations:
    """One number about one set of taxa."""
    return {name: lambda: [(clade_key(tips), value)]}


def pairwise(tips: Iterable[str], distance: Callable[[str, str], float | None]) -> Observations:
    found = [(pair, distance(*pair)) for pair in combinations(tips, 2)]
    return {"distances": lambda: [(clade_key(pair), number(value)) for pair, value in found]}


def contrasts(found: Sequence[tuple[Iterable[str], Iterable[str], float, float]]) -> Observations:
    """Takes (first clade, second clade, first minus second, variance); the clade that sorts first leads."""

    def oriented() -> Iterator[tuple[str, float, float]]:
        for left, right, contrast, variance in found:
            first, second = clade_key(left), clade_key(right)
            yield " - ".join(sorted([first, second])), contrast if first < second else -contrast, variance

    return {
        "contrasts": lambda: [(key, contrast) for key, contrast, _ in oriented()],
        "variances": lambda: [(key, variance) for key, _, variance in oriented()],
    }


@dataclass(frozen=True)
class Node:
    own: Any
    tips: list[str]
    children: Sequence[Any]
    label: str | None
    length: float | None


@dataclass(frozen=True)
class Keys:
    """Reads the trees of one library."""

    parts: Parts

    def nodes(self, root: Any) -> list[Node]:
        """Children before their parents, so the root is last. No recursion: ladder trees are deep."""
        order = [root]
        for own in order:
            order.extend(self.parts(own)[0])
        found: dict[int, Node] = {}
        for own in reversed(order):
            children, label, length = self.parts(own)
            tips = [tip for child in children for tip in found[id(child)].tips] or [str(label)]
            found[id(own)] = Node(own, tips, children, label, length)
        return list(found.values())

    def tips(self, root: Any) -> list[str]:
        return self.nodes(root)[-1].tips

    def _clades(self, nodes: Iterable[Node], value: Callable[[Node], float | None]) -> Pairs:
        return [(clade_key(node.tips), number(value(node))) for node in nodes]

    def _splits(self, root: Any, *, join: bool) -> Pairs:
        *nodes, top = self.nodes(root)
        pairs = [
            (" / ".join(sorted(map(clade_key, (n.tips, set(top.tips) - set(n.tips))))), number(n.length))
            for n in nodes
        ]
        if join and len(top.children) == 2:
            pairs[-2:] = [(pairs[-1][0], pairs[-2][1] + pairs[-1][1])]
        return pairs

    def rooted(self, root: Any) -> Observations:
        def labels() -> Pairs:
            return [
                (f"{clade_key(n.tips)} = {n.label}", 1) for n in self.nodes(root) if n.children and n.label
            ]

        return {
            "clades": lambda: self._clades(self.nodes(root), lambda _: 1),
            "lengths": lambda: self._clades(self.nodes(root)[:-1], lambda node: node.length),
            "stem": lambda: self._clades(self.nodes(root)[-1:], lambda node: node.length or 0),
            "labels": labels,
        }

    def unrooted(self, root: Any, *, join: bool = False) -> Observations:
        """`join` adds up the two edges of a two-way root, which are one split."""
        return {
            "splits": lambda: [(key, 1) for key, _ in self._splits(root, join=join)],
            "lengths": lambda: self._splits(root, join=join),
        }

    def rerooted(self, root: Any) -> Observations:
        return {
            "root": lambda: [(clade_key(self.tips(child)), 1) for child in self.parts(root)[0]],
            **self.unrooted(root, join=True),
        }

    def ancestor(self, node: Any) -> Observations:
        return {"ancestor": lambda: [(clade_key(self.tips(node)), 1)]}

    def per_node(
        self, name: str, root: Any, value: Callable[[Any], float | None], *, tips: bool, top: bool = True
    ) -> Observations:
        nodes = [n for n in self.nodes(root) if (tips or n.children) and (top or n.own is not root)]
        found = [(node.tips, value(node.own)) for node in nodes]
        return {name: lambda: [(clade_key(below), number(each)) for below, each in found]}

    def simulated(self, root: Any) -> Observations:
        def height() -> float:
            total, children = 0.0, self.parts(root)[0]
            while children:
                children, _, length = self.parts(children[0])
                total += number(length)
            return total

        return {
            "height": height,
            "total_length": lambda: sum(number(node.length) for node in self.nodes(root)[:-1]),
            "cherries": lambda: sum(len(node.tips) == 2 for node in self.nodes(root)),
        }
