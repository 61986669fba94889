"""Biopython."""

from importlib.metadata import version
from io import StringIO
from operator import attrgetter
from pathlib import Path
from typing import Any

from Bio import AlignIO, Phylo
from Bio.Phylo import Consensus
from Bio.Phylo.TreeConstruction import DistanceCalculator, DistanceMatrix, DistanceTreeConstructor

from .calling import binder, square, unsupported
from .keys import Keys, Observations, answer, pairwise

KEYS = Keys(attrgetter("clades", "name", "branch_length"))
bind = binder(globals(), "Bio")


def describe() -> dict[str, str]:
    return {"biopython": version("biopython")}


def parse(text: str) -> Any:
    return Phylo.read(StringIO(text), "newick")


def _open(tree: Path) -> Any:
    return Phylo.read(tree, "newick")


def read(tree: Path) -> Observations:
    return KEYS.rooted(_open(tree).root)


def write(tree: Path) -> Observations:
    return KEYS.rooted(parse(_open(tree).format("newick")).root)


def root(tree: Path, tips: list[str]) -> Observations:
    found = _open(tree)
    found.root_with_outgroup(*tips)
    return KEYS.rerooted(found.root)


def drop_tips(tree: Path, tips: list[str]) -> Observations:
    found = _open(tree)
    for tip in tips:
        found.prune(tip)
    return KEYS.rooted(found.root)


def extract_clade(tree: Path, label: str) -> Observations:
    return KEYS.rooted(Phylo.BaseTree.Tree.from_clade(_open(tree).find_any(label)).root)


def mrca(tree: Path, tips: list[str]) -> Observations:
    return KEYS.ancestor(_open(tree).common_ancestor(tips))


def monophyly(tree: Path, tips: list[str], rooted: bool) -> Observations:
    if not rooted:
        raise unsupported("it tests monophyly on rooted trees only")
    found = _open(tree)
    return answer("monophyletic", tips, bool(found.is_monophyletic([found.find_any(tip) for tip in tips])))


def consensus(trees: Path, strict: bool, rooted: bool) -> Observations:
    if not rooted:
        raise unsupported("its consensus counts clades, not splits")
    sample = list(Phylo.parse(trees, "newick"))
    found = Consensus.strict_consensus(sample) if strict else Consensus.majority_consensus(sample, cutoff=0.5)
    return KEYS.rooted(found.root)


def clade_support(tree: Path, trees: Path) -> Observations:
    top = Consensus.get_support(_open(tree), list(Phylo.parse(trees, "newick"))).root
    return KEYS.per_node("support", top, lambda node: (node.confidence or 0) / 100, tips=False, top=False)


def cophenetic(tree: Path) -> Observations:
    found = _open(tree)
    return pairwise(KEYS.tips(found.root), found.distance)


def node_depths(tree: Path) -> Observations:
    found = _open(tree)
    return KEYS.per_node("depths", found.root, found.depths().get, tips=True)


def neighbour_joining(matrix: Path) -> Observations:
    names, rows = square(matrix)
    lower = DistanceMatrix(names, [row[: index + 1] for index, row in enumerate(rows)])
    return KEYS.unrooted(DistanceTreeConstructor().nj(lower).root, join=True)


def dna_distances(alignment: Path, model: str, deletion: str, gamma: float = 0) -> Observations:
    if model != "raw":
        raise unsupported("it has no substitution models")
    sequences = AlignIO.read(alignment, "fasta")
    if any(set(record.seq.upper()) - set("ACGT") for record in sequences):
        raise unsupported(f"it has no {deletion} deletion of gaps and ambiguity codes")
    found = DistanceCalculator("identity").get_distance(sequences)
    return pairwise(found.names, lambda a, b: found[a, b])
