"""DendroPy."""

import random
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path
from typing import Any

import dendropy
from dendropy.calculate import treecompare
from dendropy.model.continuous import PhylogeneticIndependentContrasts
from dendropy.simulate import treesim

from . import keys
from .calling import binder, table, unsupported
from .keys import Keys, Observations, answer, pairwise

KEYS = Keys(
    lambda node: (node.child_nodes(), node.taxon.label if node.taxon else node.label, node.edge.length)
)
bind = binder(globals(), "dendropy")


def describe() -> dict[str, str]:
    return {"dendropy": version("dendropy")}


def _rooting(rooted: bool) -> str:
    return "force-rooted" if rooted else "force-unrooted"


def parse(text: str, *, rooted: bool = True, taxa: Any = None) -> Any:
    return dendropy.Tree.get(data=text, schema="newick", rooting=_rooting(rooted), taxon_namespace=taxa)


def _open(tree: Path, **settings: Any) -> Any:
    return parse(tree.read_text(), **settings)


def read(tree: Path) -> Observations:
    return KEYS.rooted(_open(tree).seed_node)


def write(tree: Path) -> Observations:
    return KEYS.rooted(parse(_open(tree).as_string("newick")).seed_node)


def root(tree: Path, tips: list[str]) -> Observations:
    found = _open(tree)
    node = found.mrca(taxon_labels=tips)
    if set(KEYS.tips(node)) != set(tips):
        raise unsupported("it roots on an edge, and these tips are below none in the tree as written")
    # It leaves the lengths of the two new edges to the caller.
    found.reroot_at_edge(node.edge, length1=None if node.edge.length is None else 0, length2=node.edge.length)
    return KEYS.rerooted(found.seed_node)


def unroot(tree: Path) -> Observations:
    found = _open(tree)
    found.deroot()
    return KEYS.unrooted(found.seed_node)


def drop_tips(tree: Path, tips: list[str]) -> Observations:
    found = _open(tree)
    found.prune_taxa_with_labels(tips)
    return KEYS.rooted(found.seed_node)


def keep_tips(tree: Path, tips: list[str]) -> Observations:
    found = _open(tree)
    found.retain_taxa_with_labels(tips)
    return KEYS.rooted(found.seed_node)


def extract_clade(tree: Path, label: str) -> Observations:
    return KEYS.rooted(_open(tree).find_node_with_label(label).extract_subtree())


def mrca(tree: Path, tips: list[str]) -> Observations:
    return KEYS.ancestor(_open(tree).mrca(taxon_labels=tips))


def consensus(trees: Path, strict: bool, rooted: bool) -> Observations:
    sample = dendropy.TreeList.get(path=trees, schema="newick", rooting=_rooting(rooted))
    found = sample.consensus(min_freq=1.0) if strict else sample.consensus()
    return KEYS.rooted(found.seed_node) if rooted else KEYS.unrooted(found.seed_node, join=True)


def clade_support(tree: Path, trees: Path) -> Observations:
    sample = dendropy.TreeList.get(path=trees, schema="newick", rooting=_rooting(True))
    target = _open(tree, taxa=sample.taxon_namespace)
    sample.split_distribution().summarize_splits_on_tree(target)
    return KEYS.per_node("support", target.seed_node, attrgetter("support"), tips=False, top=False)


def cophenetic(tree: Path) -> Observations:
    found = _open(tree)
    matrix, taxa = found.phylogenetic_distance_matrix(), {t.label: t for t in found.taxon_namespace}
    return pairwise(taxa, lambda a, b: matrix.patristic_distance(taxa[a], taxa[b]))


def topological_distance(tree: Path, other: Path) -> Observations:
    taxa = dendropy.TaxonNamespace()
    pair = [_open(path, rooted=False, taxa=taxa) for path in (tree, other)]
    return answer("distance", taxa.labels(), treecompare.symmetric_difference(*pair))


def node_depths(tree: Path) -> Observations:
    found = _open(tree)
    found.calc_node_root_distances()
    return KEYS.per_node("depths", found.seed_node, attrgetter("root_distance"), tips=True)


def _contrasts_tree(tree: Path, traits: Path) -> Any:
    found, values = _open(tree), {taxon: list(map(float, cells)) for taxon, cells in table(traits).items()}
    matrix = dendropy.ContinuousCharacterMatrix.from_dict(values, taxon_namespace=found.taxon_namespace)
    return PhylogeneticIndependentContrasts(found, matrix).contrasts_tree(0)


def contrasts(tree: Path, traits: Path) -> Observations:
    found = []
    for node in _contrasts_tree(tree, traits).internal_nodes():
        left, right = map(KEYS.tips, node.child_nodes())
        found.append((left, right, node.pic_contrast_standardized, node.pic_contrast_variance))
    return keys.contrasts(found)


def continuous_states(tree: Path, traits: Path) -> Observations:
    top = _contrasts_tree(tree, traits).seed_node
    return KEYS.per_node("states", top, attrgetter("pic_state_value"), tips=False)


def neighbour_joining(matrix: Path) -> Observations:
    with matrix.open() as stream:
        distances = dendropy.PhylogeneticDistanceMatrix.from_csv(stream, delimiter="\t")
    return KEYS.unrooted(distances.nj_tree().seed_node, join=True)


def coalescent(size: int, seed: int) -> Observations:
    taxa = dendropy.TaxonNamespace([f"t{index}" for index in range(size)])
    return KEYS.simulated(treesim.pure_kingman_tree(taxa, rng=random.Random(seed)).seed_node)
