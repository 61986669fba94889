"""Biopython, which prunes one tip at a time."""

from importlib.metadata import version
from io import StringIO
from operator import attrgetter
from typing import Any

from Bio import Phylo

from .edges import Observations, cases, observe, texts


def describe() -> dict[str, str]:
    return {"biopython": version("biopython")}


_parts = attrgetter("clades", "name", "branch_length")


def _parse(text: str) -> Any:
    return Phylo.read(StringIO(text), "newick")


def prune(data: Any) -> Observations:
    roots = []
    for text, keep in cases(data):
        tree = _parse(text)
        for tip in tree.get_terminals():
            if tip.name not in keep:
                tree.prune(tip)
        roots.append(tree.root)
    return observe(roots, _parts)


def read(data: Any) -> Observations:
    return observe((_parse(text).root for text in texts(data)), _parts)
