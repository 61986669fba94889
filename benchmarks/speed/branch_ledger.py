"""Time `paritybench branches ledger` on generated gene trees, and on a ladder tree.

python benchmarks/speed/branch_ledger.py [--reference TREE]

Each case runs in a process of its own. Its time is also given as a ratio to a process that only parses the
same gene trees with TreeSwift, which holds from one machine to the next.
"""

import argparse
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from branches import newick
from branches.tree import Tree, pruned
from speed.measuring import PEAK, measured, paritybench

_PARSE = f"import sys, treeswift\nfor line in open(sys.argv[1]): treeswift.read_tree_newick(line)\n{PEAK}"


def random_tree(tips: int, rng: random.Random, *, ladder: bool = False) -> Tree:
    parts = [f"Genus_species_{number}" for number in range(tips)]
    while len(parts) > 1:
        if not ladder:
            rng.shuffle(parts)
        parts.append(f"({parts.pop()},{parts.pop()})")
    return newick.parse(parts[0])[1]


def run(name: str, tree: Tree, count: int, rng: random.Random) -> None:
    tree = replace(tree, lengths=[round(rng.random(), 6) for _ in tree.parents])
    with tempfile.TemporaryDirectory() as scratch:
        reference, genes, out = (Path(scratch, name) for name in ("reference.nwk", "genes.nwk", "ledger"))
        reference.write_text(newick.write(tree))
        with genes.open("w") as stream:
            for _ in range(count):
                keep = rng.sample(tree.tip_names, round(len(tree.tips) * rng.uniform(0.6, 1)))
                print(newick.write(pruned(tree, set(keep))), file=stream)
        parsing, _ = measured(_PARSE, genes)
        arguments = "branches", "ledger", "--reference", reference, "--genes", genes, "--out", out
        seconds, peak = paritybench(*arguments)
    print(
        f"{name}: {count} genes, {len(tree.tips)} tips: {seconds:.1f} s, {peak:.0f} MB, "
        f"{seconds / parsing:.1f} times parsing alone ({parsing:.1f} s)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--reference", type=Path, help="default: a random tree of 302 tips")
    reference = parser.parse_args().reference
    rng = random.Random(1)
    run("many genes", newick.read_tree(reference) if reference else random_tree(302, rng), 2275, rng)
    run("ladder", random_tree(2000, rng, ladder=True), 20, rng)


if __name__ == "__main__":
    main()
