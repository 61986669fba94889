"""Two ways in which a pipeline files a pruned tree's lengths under the reference's branches.

This is the participants' side. It projects splits, and knows nothing of the oracle.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from paritybench import Array

from .axis import Axis
from .tree import Tree, split_of

#: An adapter's keyed observation.
Edges = Iterable[tuple[str, float]]


def relabelled(axis: Axis) -> Tree:
    """The unrooted reference with branch ids for labels, which every library reads alike."""
    labels = ["top"] * len(axis.tree.parents)
    for node, name in zip(axis.nodes, axis.ids, strict=True):
        labels[node] = name
    return Tree(axis.tree.parents, labels, axis.tree.lengths)


def _named(edges: Edges) -> Iterator[tuple[int, str, float]]:
    for key, length in edges:
        row, _, name = key.partition(":")
        yield int(row), name, length


def by_label(axis: Axis, rows: int, edges: Edges) -> Array:
    """Each length goes to the branch whose lower node has the same label."""
    values = np.full((rows, len(axis)), np.nan)
    for row, label, length in _named(edges):
        if label in axis.by_id:
            values[row, axis.by_id[label]] = length
    return values


def by_split(axis: Axis, rows: int, edges: Edges) -> tuple[Array, list[tuple[int, tuple[int, ...], float]]]:
    """Each length goes to the one branch that makes its split. If several do, it is their composite's."""
    clades: list[list[tuple[int, float]]] = [[] for _ in range(rows)]
    retained = [0] * rows
    for row, tips, length in _named(edges):
        side = sum(1 << axis.by_id[tip] for tip in tips.split())
        clades[row].append((side, length))
        retained[row] |= side
    values, composites = np.full((rows, len(axis)), np.nan), []
    for row, tips_kept in enumerate(retained):
        lengths: dict[int, float] = defaultdict(float)
        for side, length in clades[row]:
            lengths[split_of(side, tips_kept)] += length
        groups = defaultdict(list)
        for branch, side in enumerate(axis.sides):
            if split := split_of(side, tips_kept):
                groups[split].append(branch)
        for split, members in groups.items():
            if len(members) == 1:
                values[row, members[0]] = lengths.get(split, np.nan)
            else:
                composites.append((row, tuple(members), lengths.get(split, np.nan)))
    return values, composites
