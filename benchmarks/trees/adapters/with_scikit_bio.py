"""scikit-bio."""

from importlib.metadata import version
from operator import attrgetter, methodcaller
from pathlib import Path
from typing import Any

from skbio import DNA, DistanceMatrix, TabularMSA, TreeNode
from skbio.alignment import align_dists
from skbio.tree import majority_rule, nj

from .calling import binder, square, unsupported
from .keys import Keys, Observations, answer, pairwise

KEYS = Keys(attrgetter("children", "name", "length"))
bind = binder(globals(), "skbio")

_METRICS = {"raw": "pdist", "JC69": "jc69", "K80": "k2p", "F81": "f81", "F84": "f84", "TN93": "tn93"}


def describe() -> dict[str, str]:
    return {"scikit-bio": version("scikit-bio")}


def parse(text: str) -> Any:
    return TreeNode.read([text], format="newick")


def _open(tree: Path) -> Any:
    return TreeNode.read(str(tree), format="newick")


def _distances(matrix: Any) -> Observations:
    return pairwise(matrix.ids, lambda a, b: matrix[a, b])


def read(tree: Path) -> Observations:
    return KEYS.rooted(_open(tree))


def write(tree: Path) -> Observations:
    return KEYS.rooted(parse(str(_open(tree))))


def root(tree: Path, tips: list[str]) -> Observations:
    return KEYS.rerooted(_open(tree).root_by_outgroup(tips))


def unroot(tree: Path) -> Observations:
    found = _open(tree)
    found.unroot()
    return KEYS.unrooted(found)


def drop_tips(tree: Path, tips: list[str]) -> Observations:
    raise unsupported("it can detach a tip, but has no operation that also removes the emptied nodes")


def keep_tips(tree: Path, tips: list[str]) -> Observations:
    return KEYS.rooted(_open(tree).shear(tips))


def extract_clade(tree: Path, label: str) -> Observations:
    return KEYS.rooted(_open(tree).find(label).copy())


def mrca(tree: Path, tips: list[str]) -> Observations:
    return KEYS.ancestor(_open(tree).lca(tips))


def consensus(trees: Path, strict: bool, rooted: bool) -> Observations:
    if strict or not rooted:
        raise unsupported("it has only the majority rule, on clades")
    (found,) = majority_rule([parse(line) for line in trees.read_text().splitlines()])
    return KEYS.rooted(found)


def cophenetic(tree: Path) -> Observations:
    return _distances(_open(tree).cophenet())


def topological_distance(tree: Path, other: Path) -> Observations:
    found = _open(tree)
    return answer("distance", KEYS.tips(found), found.compare_rfd(_open(other), rooted=False))


def node_depths(tree: Path) -> Observations:
    return KEYS.per_node("depths", _open(tree), methodcaller("depth"), tips=True)


def neighbour_joining(matrix: Path) -> Observations:
    names, rows = square(matrix)
    return KEYS.unrooted(nj(DistanceMatrix(rows, names)), join=True)


def dna_distances(alignment: Path, model: str, deletion: str, gamma: float = 0) -> Observations:
    sequences = TabularMSA.read(str(alignment), format="fasta", constructor=DNA, lowercase=True)
    sequences.reassign_index(minter="id")
    correction = {"gamma": gamma} if gamma else {}
    return _distances(align_dists(sequences, _METRICS[model], deletion == "complete", **correction))
