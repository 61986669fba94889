"""The cases: an operation, a name that says what is special, and its fixtures and parameters."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import shards as s

FIXTURES = Path(__file__).with_name("fixtures")

#: The arguments that name a fixture, with its file's suffix.
_FILES = {
    "tree": "nwk",
    "other": "nwk",
    "trees": "nwk",
    "traits": "tsv",
    "matrix": "tsv",
    "alignment": "fasta",
}


@dataclass(frozen=True)
class Case:
    operation: s.Operation
    name: str
    inputs: dict[str, Path]
    params: dict[str, Any]

    @property
    def malformed(self) -> bool:
        return any(name.startswith("control_") for name in (*self.inputs, *self.params))


def case(operation: s.Operation, name: str, **arguments: Any) -> Case:
    """`control_X` makes it malformed, and is a value of X that would be fine. Tips are parted by spaces."""
    inputs, params = {}, {}
    for argument, value in arguments.items():
        kind = argument.removeprefix("control_")
        if kind in _FILES:
            inputs[argument] = FIXTURES / f"{value}.{_FILES[kind]}"
        else:
            params[argument] = value.split() if kind == "tips" else value
    return Case(operation, f"{operation.shard}-{name}", inputs, params)


def _on_trees(operation: s.Operation, trees: str) -> Iterator[Case]:
    return (case(operation, tree, tree=tree) for tree in trees.split())


def _on_tips(operation: s.Operation, table: dict[str, tuple[str, str]], **params: Any) -> Iterator[Case]:
    return (case(operation, name, tree=tree, tips=tips, **params) for name, (tree, tips) in table.items())


def _files() -> Iterator[Case]:
    yield from _on_trees(s.READ, "balanced unrooted polytomy pair zero tiny negative stem cladogram partial")
    yield from _on_trees(s.READ, "quoted underscores unicode numeric cased supports comments wrapped")
    for fault in ("unclosed", "overclosed", "quote"):
        yield case(s.READ, f"bad_{fault}", tree=f"bad_{fault}", control_tree="triple")
    yield from _on_trees(s.WRITE, "ladder polytomy zero tiny negative stem cladogram quoted unicode digits")


def _rooting() -> Iterator[Case]:
    outgroups = {
        "tip": ("unrooted", "d"),
        "cherry": ("unrooted", "d e"),
        "child_of_top": ("unrooted", "f g"),
        "across_top": ("unrooted", "a b f g"),
        "moved": ("balanced", "c"),
        "unmoved": ("ladder", "g"),
        "deepest": ("ladder", "a"),
        "in_polytomy": ("polytomy", "b"),
        "star": ("star", "c"),
        "zero_edge": ("zero", "e"),
    }
    yield from _on_tips(s.ROOT, outgroups)
    yield case(s.ROOT, "unknown_tip", tree="unrooted", tips="x", control_tips="d")
    yield case(s.ROOT, "scattered_outgroup", tree="unrooted", tips="c d", control_tips="d e")
    yield from _on_trees(s.UNROOT, "balanced ladder unrooted polytomy triple zero tiny cladogram")
    yield case(s.UNROOT, "two_tips", tree="pair", control_tree="triple")


def _subtrees() -> Iterator[Case]:
    dropped = {
        "tip": ("balanced", "c"),
        "cherry": ("balanced", "a b"),
        "scattered": ("balanced", "a d g"),
        "chain": ("ladder", "c d e"),
        "outgroup": ("ladder", "g"),
        "polytomy_stays": ("polytomy", "b"),
        "polytomy_resolves": ("polytomy", "f"),
        "top_becomes_two_way": ("unrooted", "f g"),
        "zero_edges": ("zero", "b d"),
        "tiny_edges": ("tiny", "b"),
    }
    yield from _on_tips(s.DROP_TIPS, dropped)
    kept = {
        "all": ("balanced", "h g f e d c b a"),
        "one_of_each_cherry": ("balanced", "a c e g"),
        "one_side": ("balanced", "e f g h"),
        "two": ("ladder", "a g"),
        "chain": ("ladder", "a b f g"),
        "polytomy": ("polytomy", "a b c f h"),
        "unrooted": ("unrooted", "a d e g"),
        "star": ("star", "a c e"),
        "stem": ("stem", "a c d"),
    }
    yield from _on_tips(s.KEEP_TIPS, kept)
    yield case(s.KEEP_TIPS, "unknown_tip", tree="balanced", tips="a c x", control_tips="a c e")
    for name, tree, label in (
        ("cherry", "balanced", "gh"),
        ("half", "balanced", "left"),
        ("whole", "balanced", "top"),
        ("nested", "ladder", "n5"),
        ("polytomy", "polytomy", "three"),
        ("unrooted", "unrooted", "cde"),
        ("zero_edges", "zero", "abc"),
        ("tiny_edges", "tiny", "abc"),
    ):
        yield case(s.EXTRACT_CLADE, name, tree=tree, label=label)


def _questions() -> Iterator[Case]:
    groups = {
        "sisters": ("balanced", "e f"),
        "cousins": ("balanced", "a d"),
        "across_root": ("balanced", "b g"),
        "uneven_depths": ("ladder", "e a c"),
        "in_polytomy": ("polytomy", "a c"),
        "three_way_top": ("unrooted", "a f"),
        "zero_edges": ("zero", "a b"),
        "repeated_tip": ("cladogram", "a c a"),
        "numeric_labels": ("numeric", "007 1e3"),
    }
    yield from _on_tips(s.MRCA, groups)
    yield case(s.MRCA, "unknown_tip", tree="balanced", tips="x a", control_tips="b a")
    clades = {
        "clade": ("balanced", "d a c b"),
        "paraphyletic": ("ladder", "e f g"),
        "polyphyletic": ("balanced", "a e"),
        "one_tip": ("balanced", "c"),
        "all_tips": ("triple", "a b c"),
        "whole_polytomy": ("polytomy", "a b c d"),
        "part_of_polytomy": ("polytomy", "a b"),
        "zero_edge": ("zero", "a b"),
    }
    yield from _on_tips(s.MONOPHYLY, clades, rooted=True)
    sides = {
        "split": ("unrooted", "d e"),
        "split_across_top": ("unrooted", "a b f g"),
        "no_split": ("unrooted", "c d"),
    }
    yield from _on_tips(s.MONOPHYLY, sides, rooted=False)
    yield from _on_trees(
        s.ULTRAMETRICITY, "clock clock_polytomy clock_rounded clock_broken clock_shallow ladder"
    )
    yield case(s.ULTRAMETRICITY, "no_lengths", tree="cladogram", control_tree="clock")


def _sets() -> Iterator[Case]:
    for name in ("majority", "reordered", "tied", "conflicting", "polytomies", "roots", "lengths"):
        yield case(s.CONSENSUS, name, trees=f"set_{name}", strict=False, rooted=True)
        yield case(s.CLADE_SUPPORT, name, tree="cladogram", trees=f"set_{name}")
    for name in ("tied", "polytomies"):
        yield case(s.CONSENSUS, f"strict_{name}", trees=f"set_{name}", strict=True, rooted=True)
    yield case(s.SPLIT_CONSENSUS, "splits", trees="set_unrooted", strict=False, rooted=False)
    yield case(s.SPLIT_CONSENSUS, "strict_splits", trees="set_roots", strict=True, rooted=False)
    yield case(
        s.CONSENSUS, "other_tips", trees="bad_set_tips", control_trees="set_tied", strict=False, rooted=True
    )
    for name, tree, other in (
        ("rewritten", "unrooted", "unrooted_rewritten"),
        ("one_interchange", "unrooted", "unrooted_nni"),
        ("nothing_shared", "unrooted", "unrooted_far"),
        ("collapsed", "unrooted", "unrooted_collapsed"),
        ("star", "star", "star_resolved"),
        ("rerooted", "balanced", "balanced_rerooted"),
        ("regrafted", "balanced", "balanced_spr"),
        ("rooted_and_not", "ladder", "unrooted"),
    ):
        yield case(s.TOPOLOGICAL_DISTANCE, name, tree=tree, other=other)


def _paths() -> Iterator[Case]:
    yield from _on_trees(
        s.COPHENETIC, "balanced ladder unrooted polytomy star pair zero tiny negative quoted"
    )
    yield from _on_trees(s.COVARIANCE, "balanced clock polytomy star zero tiny stem")
    yield case(s.COVARIANCE, "no_lengths", tree="cladogram", control_tree="clock")
    yield from _on_trees(s.NODE_DEPTHS, "ladder clock unrooted polytomy zero tiny negative stem")


def _traits() -> Iterator[Case]:
    for name, tree, traits in (
        ("balanced", "balanced", "balanced"),
        ("rows_shuffled", "ladder", "shuffled"),
        ("tied_values", "clock", "tied"),
        ("stem", "stem", "five"),
        ("zero_edges", "zero", "six"),
    ):
        yield case(s.CONTRASTS, name, tree=tree, traits=f"trait_{traits}")
        yield case(s.CONTINUOUS_STATES, name, tree=tree, traits=f"trait_{traits}")
    yield case(s.CONTRASTS, "large_mean", tree="balanced", traits="trait_offset")
    fine = {"control_tree": "balanced", "control_traits": "trait_balanced"}
    for operation in (s.CONTRASTS, s.CONTINUOUS_STATES):
        yield case(operation, "polytomy", tree="polytomy", traits="trait_nine", **fine)
        yield case(operation, "no_lengths", tree="cladogram", traits="trait_six", **fine)
    yield case(s.CONTRASTS, "missing_taxon", tree="balanced", traits="trait_six", **fine)
    yield case(s.DISCRETE_STATES, "two_states", tree="balanced", traits="state_two")
    yield case(s.DISCRETE_STATES, "three_states", tree="clock", traits="state_three")
    yield case(s.DISCRETE_STATES, "one_change", tree="ladder", traits="state_ladder")


def _distances() -> Iterator[Case]:
    for name in ("additive", "noisy", "three", "long_branches", "negative", "duplicates", "clock"):
        yield case(s.NEIGHBOUR_JOINING, name, matrix=f"matrix_{name}")
    for name, matrix in (("missing_distance", "missing"), ("two_taxa", "pair")):
        yield case(s.NEIGHBOUR_JOINING, name, matrix=f"bad_matrix_{matrix}", control_matrix="matrix_three")
    for alignment, deletion, models in (
        ("clean", "complete", "raw JC69 K80"),
        ("skewed", "complete", "F81 F84 TN93"),
        ("gaps", "complete", "raw F81"),
        ("gaps", "pairwise", "raw K80 TN93"),
        ("ambiguous", "complete", "JC69"),
        ("ambiguous", "pairwise", "raw K80"),
        ("identical", "complete", "K80"),
        ("saturated", "complete", "raw JC69"),
        ("disjoint", "pairwise", "raw"),
        ("lowercase", "complete", "raw"),
    ):
        for model in models.split():
            name = f"{alignment}_{model.lower()}_{deletion}"
            yield case(s.DNA_DISTANCES, name, alignment=f"dna_{alignment}", model=model, deletion=deletion)
    clean = {"alignment": "dna_clean", "deletion": "complete"}
    yield case(s.DNA_DISTANCES, "gamma", **clean, model="K80", gamma=0.5)
    ragged = {**clean, "alignment": "bad_dna_ragged", "control_alignment": "dna_identical"}
    yield case(s.DNA_DISTANCES, "ragged", **ragged, model="raw")


CASES = [
    *(
        each
        for group in (_files, _rooting, _subtrees, _questions, _sets, _paths, _traits, _distances)
        for each in group()
    ),
    case(s.COALESCENT, "eight_tips", size=8, seed=1),
]
