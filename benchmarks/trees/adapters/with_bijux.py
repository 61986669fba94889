"""bijux-phylogenetics, whose functions take files and return reports."""

from importlib.metadata import version
from itertools import product
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

# Unless this comes first, the import of the pruning module is circular.
import bijux_phylogenetics.datasets.study_inputs  # noqa: F401
from bijux_phylogenetics import distance, simulation
from bijux_phylogenetics import trees as tree_sets
from bijux_phylogenetics.ancestral.continuous import reconstruct_continuous_ancestral_states
from bijux_phylogenetics.ancestral.discrete import reconstruct_discrete_ancestral_states
from bijux_phylogenetics.comparative.covariance import summarize_brownian_covariance
from bijux_phylogenetics.comparative.signal import compute_phylogenetic_independent_contrasts
from bijux_phylogenetics.compare.topology import compare_topology_distance
from bijux_phylogenetics.io.newick import dumps_newick, loads_newick
from bijux_phylogenetics.io.trees import load_tree
from bijux_phylogenetics.phylo import pruning, topology
from bijux_phylogenetics.phylo.branch_lengths.node_depths import compute_tree_node_depths
from bijux_phylogenetics.phylo.branch_lengths.ultrametric import assess_tree_ultrametricity
from bijux_phylogenetics.phylo.topology.tip_distances import compute_tree_tip_distance_matrix

from . import keys
from .calling import binder, table, unsupported
from .keys import Keys, Observations, answer, clade_key, number, pairwise

KEYS = Keys(attrgetter("children", "name", "branch_length"))
bind = binder(globals(), "bijux_phylogenetics")


def describe() -> dict[str, str]:
    return {"bijux-phylogenetics": version("bijux-phylogenetics")}


def parse(text: str) -> Any:
    return loads_newick(text)


def keep_in_memory(tree: Any, tips: list[str]) -> Any:
    return pruning.prune_tree_object_to_requested_taxa(tree, tips)


def read(tree: Path) -> Observations:
    return KEYS.rooted(load_tree(tree).root)


def write(tree: Path) -> Observations:
    return KEYS.rooted(parse(dumps_newick(load_tree(tree))).root)


def root(tree: Path, tips: list[str]) -> Observations:
    return KEYS.rerooted(topology.root_tree_on_outgroup(tree, outgroup_taxa=tips)[0].root)


def unroot(tree: Path) -> Observations:
    return KEYS.unrooted(topology.unroot_tree(tree)[0].root)


def drop_tips(tree: Path, tips: list[str]) -> Observations:
    return KEYS.rooted(pruning.drop_tree_taxa(tree, tips)[0].root)


def keep_tips(tree: Path, tips: list[str]) -> Observations:
    return KEYS.rooted(pruning.prune_tree_to_requested_taxa(tree, tips)[0].root)


def extract_clade(tree: Path, label: str) -> Observations:
    return KEYS.rooted(topology.extract_named_clade(tree, clade_name=label)[0].root)


def mrca(tree: Path, tips: list[str]) -> Observations:
    return answer("ancestor", topology.find_tree_mrca(tree, taxa=tips).matched_taxa, 1)


def monophyly(tree: Path, tips: list[str], rooted: bool) -> Observations:
    report = topology.assess_tree_monophyly(tree, taxa=tips, reroot=not rooted)
    return answer("monophyletic", tips, report.monophyletic)


def ultrametricity(tree: Path) -> Observations:
    report = assess_tree_ultrametricity(tree)
    return answer("ultrametric", report.tip_labels, report.ultrametric)


def consensus(trees: Path, strict: bool, rooted: bool) -> Observations:
    if not rooted:
        raise unsupported("its consensus counts clades, not splits")
    compute = tree_sets.compute_strict_consensus_tree if strict else tree_sets.compute_consensus_tree
    return KEYS.rooted(compute(trees)[0].root)


def clade_support(tree: Path, trees: Path) -> Observations:
    report = tree_sets.compute_reference_tree_clade_support(tree, trees)
    rows = [row for row in report.rows if row.node_kind != "root"]
    return {"support": lambda: [(clade_key(r.descendant_taxa), number(r.clade_frequency)) for r in rows]}


def cophenetic(tree: Path) -> Observations:
    report = compute_tree_tip_distance_matrix(tree)
    place = report.identifiers.index
    return pairwise(report.identifiers, lambda a, b: report.matrix[place(a)][place(b)])


def covariance(tree: Path) -> Observations:
    rows = summarize_brownian_covariance(tree).rows
    return {
        "covariance": lambda: [
            (f"{r.left_taxon}|{r.right_taxon}", r.shared_ancestry_covariance) for r in rows
        ]
    }


def topological_distance(tree: Path, other: Path) -> Observations:
    report = compare_topology_distance(tree, other, rf_mode="unrooted")
    return answer("distance", report.shared_taxa, report.robinson_foulds_distance)


def node_depths(tree: Path) -> Observations:
    rows = compute_tree_node_depths(tree).rows
    return {"depths": lambda: [(clade_key(row.descendant_taxa), row.branch_length_depth) for row in rows]}


def contrasts(tree: Path, traits: Path) -> Observations:
    rows = compute_phylogenetic_independent_contrasts(tree, traits, trait="value").contrasts
    return keys.contrasts([(r.left_taxa, r.right_taxa, r.contrast, r.expected_variance) for r in rows])


def continuous_states(tree: Path, traits: Path) -> Observations:
    rows = reconstruct_continuous_ancestral_states(tree, traits, trait="value", model="brownian").estimates
    return {"states": lambda: [(clade_key(r.descendant_taxa), r.estimate) for r in rows if not r.is_tip]}


def discrete_states(tree: Path, traits: Path) -> Observations:
    rows = reconstruct_discrete_ancestral_states(tree, traits, trait="value", model="equal-rates").estimates
    return {
        "probabilities": lambda: [
            (f"{clade_key(row.descendant_taxa)} = {state}", probability)
            for row in rows
            if not row.is_tip
            for state, probability in row.state_probabilities.items()
        ]
    }


def neighbour_joining(matrix: Path) -> Observations:
    rows = table(matrix)
    lines = [f"{a}\t{b}\t{rows[a][column]}\n" for a, (column, b) in product(rows, enumerate(rows))]
    with TemporaryDirectory() as folder:
        long_form = Path(folder, "distances.tsv")
        long_form.write_text("".join(["left_identifier\tright_identifier\tdistance\n", *lines]))
        built, _ = distance.build_tree_from_imported_distance_matrix(long_form, method="neighbor-joining")
    return KEYS.unrooted(built.root, join=True)


def dna_distances(alignment: Path, model: str, deletion: str, gamma: float = 0) -> Observations:
    if gamma or model == "F84":
        raise unsupported("it has no gamma correction" if gamma else "it has no F84 model")
    report = distance.compute_pairwise_genetic_distance_matrix(
        alignment, model=model.lower(), gap_handling=f"{deletion}-deletion"
    )
    pairs = [pair for pair in report.pairs if pair.left_identifier != pair.right_identifier]
    return {
        "distances": lambda: [
            (clade_key([pair.left_identifier, pair.right_identifier]), number(pair.distance))
            for pair in pairs
        ]
    }


def coalescent(size: int, seed: int) -> Observations:
    return KEYS.simulated(simulation.simulate_coalescent_tree(tip_count=size, seed=seed)[0].root)
