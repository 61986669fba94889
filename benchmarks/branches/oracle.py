"""The truth, by graph contraction. It sees a reference tree and a set of tips, and uses no split."""

from typing import NamedTuple

from .axis import Axis


class Edge(NamedTuple):
    """An edge of the contracted tree: the reference branches that it is made of, and their total length."""

    members: list[int]
    length: float


def contract(axis: Axis, retained: int) -> list[Edge]:
    """The edges that survive when only the tips in `retained` stay. A branch in none of them is absent."""
    graph: list[dict[int, Edge]] = [{} for _ in axis.tree.parents]
    for branch, node in enumerate(axis.nodes):
        parent = axis.tree.parents[node]
        graph[node][parent] = graph[parent][node] = Edge([branch], axis.lengths[branch])

    dangling = [node for index, node in enumerate(axis.tree.tips) if not retained >> index & 1]
    while dangling:
        vertex = dangling.pop()
        neighbour, _ = graph[vertex].popitem()
        del graph[neighbour][vertex]
        if len(graph[neighbour]) == 1:
            dangling.append(neighbour)

    # Suppressing a vertex changes no other vertex's degree, so one pass is enough. The root is not spared.
    for vertex, edges in enumerate(graph):
        if len(edges) == 2:
            (left, first), (right, second) = edges.popitem(), edges.popitem()
            del graph[left][vertex], graph[right][vertex]
            joined = Edge(first.members + second.members, first.length + second.length)
            graph[left][right] = graph[right][left] = joined

    return [edge for vertex, edges in enumerate(graph) for other, edge in edges.items() if vertex < other]
