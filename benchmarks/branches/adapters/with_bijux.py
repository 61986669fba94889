"""bijux-phylogenetics."""

from importlib.metadata import version
from operator import attrgetter
from typing import Any

# Unless this comes first, the import of the pruning module is circular.
import bijux_phylogenetics.datasets.study_inputs  # noqa: F401
from bijux_phylogenetics.io.newick import loads_newick
from bijux_phylogenetics.phylo.pruning import prune_tree_object_to_requested_taxa

from .edges import Observations, cases, observe, texts


def describe() -> dict[str, str]:
    return {"bijux-phylogenetics": version("bijux-phylogenetics")}


_parts = attrgetter("children", "name", "branch_length")


def prune(data: Any) -> Observations:
    trees = (prune_tree_object_to_requested_taxa(loads_newick(text), keep) for text, keep in cases(data))
    return observe((tree.root for tree in trees), _parts)


def read(data: Any) -> Observations:
    return observe((loads_newick(text).root for text in texts(data)), _parts)
