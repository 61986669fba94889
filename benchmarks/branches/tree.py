"""Trees as flat lists. Nothing here recurses, so depth is no limit."""

import math
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property


@dataclass
class Tree:
    """Nodes in preorder, so the written root is node 0. A length is that of the edge above; NaN if absent."""

    parents: list[int] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    lengths: list[float] = field(default_factory=list)

    def add(self, parent: int, label: str, length: float) -> int:
        """Append a node while the tree is being built. The root's parent is -1."""
        self.parents.append(parent)
        self.labels.append(label)
        self.lengths.append(length if parent >= 0 else math.nan)
        return len(self.parents) - 1

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for node in range(1, len(self.parents)):
            children[self.parents[node]].append(node)
        return children

    @cached_property
    def tips(self) -> list[int]:
        inner = set(self.parents)
        return [node for node in range(len(self.parents)) if node not in inner]

    @cached_property
    def tip_names(self) -> list[str]:
        return [self.labels[node] for node in self.tips]

    def postorder(self) -> list[int]:
        order, stack = [], [0]
        while stack:
            order.append(stack.pop())
            stack.extend(self.children[order[-1]])
        return order[::-1]

    def clades(self, bits: Mapping[str, int]) -> list[int]:
        """The tips below each node, as the union of their bits."""
        masks = [0] * len(self.parents)
        for node in self.tips:
            masks[node] = bits[self.labels[node]]
        for node in range(len(masks) - 1, 0, -1):
            masks[self.parents[node]] |= masks[node]
        return masks

    def splits(self, bits: Mapping[str, int]) -> dict[int, float]:
        """Each unrooted edge's length. An edge that is written in pieces, as at a two-way root, is one."""
        masks = self.clades(bits)
        found: dict[int, float] = {}
        for mask, length in zip(masks, self.lengths, strict=True):
            if split := split_of(mask, masks[0]):
                found[split] = found.get(split, 0.0) + length
        return found


def split_of(side: int, tips: int) -> int:
    """One number for the split that `side` makes of `tips`, whichever side is given; 0 if it makes none."""
    side &= tips
    return min(side, tips ^ side)


def tip_bits(tree: Tree) -> dict[str, int]:
    return {name: 1 << index for index, name in enumerate(tree.tip_names)}


def pruned(tree: Tree, keep: Container[str]) -> Tree:
    """The tree as pruning tools write it: no node has one child, and a merged edge has its lower label."""
    count = [0] * len(tree.parents)
    for node in tree.tips:
        count[node] = tree.labels[node] in keep
    for node in range(len(count) - 1, 0, -1):
        count[tree.parents[node]] += count[node]
    result = Tree()
    stack = [(0, -1, 0.0)]
    while stack:
        node, parent, length = stack.pop()
        length += tree.lengths[node]
        below = [child for child in tree.children[node] if count[child]]
        if len(below) != 1:
            parent, length = result.add(parent, tree.labels[node], length), 0.0
        stack.extend((child, parent, length) for child in reversed(below))
    return result


def unrooted(tree: Tree) -> Tree:
    """The same tree with no vertex of degree two. The two edges of a two-way root become one."""
    tree = pruned(tree, set(tree.tip_names))
    if len(tree.children[0]) != 2:
        return tree
    kept, dissolved = tree.children[0]
    if not tree.children[dissolved]:
        kept, dissolved = dissolved, kept
    result = Tree()
    moved = {-1: -1, dissolved: 0}
    for node, parent in enumerate(tree.parents):
        label, length = tree.labels[node], tree.lengths[node]
        if node == kept:
            label, length = label or tree.labels[dissolved], length + tree.lengths[dissolved]
        if node != dissolved:
            moved[node] = result.add(moved[parent], label, length)
    return result
