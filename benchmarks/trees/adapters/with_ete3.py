"""ete3. Its format 1 is Newick with internal labels."""

from importlib.metadata import version
from operator import attrgetter
from pathlib import Path
from typing import Any

from ete3 import Tree

from .calling import binder, unsupported
from .keys import Keys, Observations, answer, pairwise

KEYS = Keys(attrgetter("children", "name", "dist"))
bind = binder(globals(), "ete3")


def describe() -> dict[str, str]:
    return {"ete3": version("ete3")}


def parse(text: str) -> Any:
    return Tree(text, format=1, quoted_node_names=True)


def _open(tree: Path) -> Any:
    return parse(tree.read_text())


def _ancestor(tree: Any, tips: list[str]) -> Any:
    # Given one node, get_common_ancestor pairs it with the tree's root.
    return tree & tips[0] if len(tips) == 1 else tree.get_common_ancestor(tips)


def read(tree: Path) -> Observations:
    return KEYS.rooted(_open(tree))


def write(tree: Path) -> Observations:
    return KEYS.rooted(parse(_open(tree).write(format=1, quoted_node_names=True, format_root_node=True)))


def root(tree: Path, tips: list[str]) -> Observations:
    found = _open(tree)
    node = _ancestor(found, tips)
    if set(KEYS.tips(node)) != set(tips):
        raise unsupported("it roots on a node, and these tips are no clade in the tree as written")
    found.set_outgroup(node)
    return KEYS.rerooted(found)


def unroot(tree: Path) -> Observations:
    found = _open(tree)
    found.unroot()
    return KEYS.unrooted(found)


def drop_tips(tree: Path, tips: list[str]) -> Observations:
    found = _open(tree)
    for tip in tips:
        (found & tip).delete()
    return KEYS.rooted(found)


def keep_tips(tree: Path, tips: list[str]) -> Observations:
    found = _open(tree)
    found.prune(tips)
    return KEYS.rooted(found)


def extract_clade(tree: Path, label: str) -> Observations:
    return KEYS.rooted((_open(tree) & label).detach())


def mrca(tree: Path, tips: list[str]) -> Observations:
    return KEYS.ancestor(_ancestor(_open(tree), tips))


def monophyly(tree: Path, tips: list[str], rooted: bool) -> Observations:
    return answer("monophyletic", tips, _open(tree).check_monophyly(tips, "name", unrooted=not rooted)[0])


def cophenetic(tree: Path) -> Observations:
    matrix, names = _open(tree).cophenetic_matrix()
    return pairwise(names, lambda a, b: matrix[names.index(a)][names.index(b)])


def topological_distance(tree: Path, other: Path) -> Observations:
    distance, _, shared, *_ = _open(tree).robinson_foulds(_open(other), unrooted_trees=True)
    return answer("distance", shared, distance)


def node_depths(tree: Path) -> Observations:
    found = _open(tree)
    return KEYS.per_node("depths", found, found.get_distance, tips=True)
