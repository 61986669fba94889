"""ete3. Its format 1 is Newick with internal labels."""

from importlib.metadata import version
from operator import attrgetter
from typing import Any

from ete3 import Tree

from .edges import Observations, cases, observe, texts


def describe() -> dict[str, str]:
    return {"ete3": version("ete3")}


_parts = attrgetter("children", "name", "dist")


def prune(data: Any, **settings: bool) -> Observations:
    roots = []
    for text, keep in cases(data):
        roots.append(Tree(text, format=1))
        roots[-1].prune(keep, **settings)
    return observe(roots, _parts)


def read(data: Any) -> Observations:
    return observe((Tree(text, format=1) for text in texts(data)), _parts)
