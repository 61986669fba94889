"""Which tips each gene retains: from gene trees, from a schedule, or in every way possible."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from paritybench.delimited import open_text
from paritybench.errors import UsageError

from . import newick
from .axis import MIN_TIPS, Axis
from .tree import Tree, split_of

MAX_SUBSET_TIPS = 16

#: The tree and the two schedules of Catnip10, by Jiaqi Wu (MIT licence; github.com/wujiaqi06/SplitAligner).
CATNIP10 = (
    "(t10:1.464364133,(t1:0.9888917289,(t8:0.0824375581,((t7:0.9057381309,t4:0.4469696281)N_15:0.3902034671,"
    "t9:0.83600426)N_14:0.5142117843)N_13:0.9466682326)N_12:0.1387101677,((t5:0.3881082828,t2:0.6851697294)"
    "N_17:0.8110551413,(t3:0.8329160803,t6:0.007334146881)N_18:0.003948338795)N_16:0.7375956178)N_11;"
)
#: The prefix of each schedule's gene names, and the tips that it deletes, one more at each step.
SCHEDULES = {
    "global": ("main_step", ("t10", "t1", "t8", "t7", "t4", "t9", "t5")),
    "local": ("local_step", ("t8", "t7", "t4", "t9", "t5", "t2", "t3")),
}


@dataclass(frozen=True)
class Gene:
    name: str
    #: The tips that it has, as the axis's bits.
    retained: int
    #: Its own tree's lengths by split, if it came with a tree.
    splits: dict[int, float] | None = None


@dataclass(frozen=True)
class BadGene:
    name: str
    reason: str


def catnip10() -> Axis:
    return Axis(newick.parse(CATNIP10)[1])


def schedule(axis: Axis, name: str) -> Iterator[Gene]:
    prefix, order = SCHEDULES[name]
    for step in range(len(order) + 1):
        yield Gene(f"{prefix}{step}", axis.all_tips - sum(axis.bits[tip] for tip in order[:step]))


def all_subsets(axis: Axis) -> Iterator[Gene]:
    count = len(axis.tips)
    if count > MAX_SUBSET_TIPS:
        raise UsageError(f"--all-subsets takes up to {MAX_SUBSET_TIPS} tips, and the reference has {count}")
    sizes = range(count, MIN_TIPS - 1, -1)
    subsets = (subset for size in sizes for subset in combinations(axis.bits.values(), size))
    for number, subset in enumerate(subsets, 1):
        yield Gene(f"subset{number}", sum(subset))


def gene_lines(path: Path) -> list[tuple[int, str]]:
    """The numbered lines that should each hold a tree."""
    with open_text(path) as stream:
        lines = [(number, line) for number, line in enumerate(map(str.strip, stream), 1) if line]
    if lines and lines[0][1].upper().startswith("#NEXUS"):
        raise UsageError(f"{path} is NEXUS; export the trees as Newick, one a line")
    lines = [(number, line) for number, line in lines if not line.startswith("#")]
    if not lines:
        raise UsageError(f"{path} holds no gene tree")
    return lines


def parse_genes(axis: Axis, lines: list[tuple[int, str]]) -> Iterator[Gene | BadGene]:
    """A tree with no name before it is called `gene1`, `gene2`, ... by its place among the trees."""
    seen: dict[str, int] = {}
    for place, (number, line) in enumerate(lines, 1):
        tree: Tree | None = None
        try:
            name, tree = newick.parse(line)
        except newick.NewickError as error:
            name, problem = line.partition("(")[0].strip()[:80] if "(" in line else "", str(error)
        name = name or f"gene{place}"
        if seen.setdefault(name, number) != number:
            raise UsageError(f"the gene name {name!r} is on both line {seen[name]} and line {number}")
        gene = problem if tree is None else _gene(axis, name, tree)
        yield BadGene(name, f"line {number}: {gene}") if isinstance(gene, str) else gene


def _loosely(name: str) -> str:
    return name.lower().replace(" ", "_")


def _gene(axis: Axis, name: str, tree: Tree) -> Gene | str:
    """The gene, or why the oracle has no answer for it."""
    for tip in tree.tip_names:
        if tip not in axis.bits:
            # Not a fuzzy search, which would take minutes where thousands of genes have a tip of their own.
            alike = [known for known in axis.tips if _loosely(known) == _loosely(tip)]
            return f"unknown tip {tip!r}" + (f"; did you mean {alike[0]!r}?" if alike else "")
    if len(tree.tips) < MIN_TIPS:
        return f"it has fewer than three tips ({len(tree.tips)})"
    retained = sum(axis.bits[tip] for tip in tree.tip_names)
    splits = tree.splits(axis.bits)
    expected = {split_of(side, retained): branch for branch, side in enumerate(axis.sides)}
    for split in sorted(splits.keys() - expected.keys()):
        for other, branch in expected.items():
            # Both leave out the same tip, so they fit in one tree only if they are nested or disjoint.
            if split & other not in (0, split, other):
                return f"it contradicts the reference at {axis.describe(branch)}"
    return Gene(name, retained, splits)


def own_length(axis: Axis, gene: Gene, branch: int) -> float | None:
    """The gene tree's length (NaN if it gives none) of the edge that holds `branch`; None if it lacks it."""
    if gene.splits is None:
        return math.nan
    return gene.splits.get(split_of(axis.sides[branch], gene.retained))
