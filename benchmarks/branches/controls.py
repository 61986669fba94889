"""Axis B's controls: one tree, written in different ways. `certify` checks them from their text alone."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from paritybench.errors import UsageError
from paritybench.files import write_text

from . import newick, schema
from .axis import Axis
from .tables import choice, read_table, write_table
from .tree import Tree


@dataclass(frozen=True)
class Control:
    name: str
    role: str
    tree: Tree


def _rewritten(tree: Tree, root: int, arrange: Callable[[list[int]], list[int]] = list) -> Tree:
    """Hang the tree from `root`. Lengths stay with their edges, and labels with their nodes."""
    result = Tree()
    stack = [(root, -1, -1, math.nan)]
    while stack:
        node, came_from, parent, length = stack.pop()
        index = result.add(parent, tree.labels[node], length)
        onward = [
            other for other in (*tree.children[node], tree.parents[node]) if other not in (came_from, -1)
        ]
        # In preorder the lower end of an edge, which holds its length, has the larger number.
        stack.extend((other, node, index, tree.lengths[max(node, other)]) for other in arrange(onward)[::-1])
    return result


def generate(axis: Axis, shifts: int) -> Iterator[Control]:
    """The unrooted baseline, two negative controls, and root shifts spread over the internal vertices."""
    tree = axis.tree
    yield Control("baseline", "baseline", tree)
    yield Control("reordered", "reordered", _rewritten(tree, 0, lambda nodes: nodes[::-1]))
    yield Control("no_op", "no_op", _rewritten(tree, 0, lambda nodes: nodes[1:] + nodes[:1]))
    if len(axis.written.children[0]) == 2:
        yield Control("two_way_root", "root_shift", axis.written)
    vertices = [node for node in range(1, len(tree.parents)) if tree.children[node]]
    places = np.linspace(0, len(vertices) - 1, min(shifts, len(vertices))).round().astype(int)
    for number, place in enumerate(places, 1):
        yield Control(f"root_shift{number}", "root_shift", _rewritten(tree, vertices[place]))


def save(controls: list[Control], folder: Path) -> Path:
    """Write each tree and return the table that lists them."""
    for control in controls:
        write_text(folder / f"{control.name}.nwk", newick.write(control.tree) + "\n")
    write_table(
        folder / "controls.tsv", schema.CONTROLS, ((c.name, c.role, f"{c.name}.nwk") for c in controls)
    )
    return folder / "controls.tsv"


def load(path: Path) -> tuple[list[Control], list[Path]]:
    """The controls that a table lists, with the baseline first, and the files that they came from."""
    files = []
    controls: dict[str, Control] = {}
    for line, (name, role, file) in read_table(path, schema.CONTROLS):
        where = f"{path}, line {line}"
        if name in controls:
            raise UsageError(f"{where}: duplicate representation {name!r}")
        role = choice(where, "role", role, schema.ROLES)
        files.append(path.parent / file)
        controls[name] = Control(name, role, newick.read_tree(files[-1]))
    if (baselines := sum(control.role == "baseline" for control in controls.values())) != 1:
        raise UsageError(f"{path} needs exactly one baseline, and has {baselines}")
    return sorted(controls.values(), key=lambda control: control.role != "baseline"), files
