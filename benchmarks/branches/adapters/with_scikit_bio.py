"""scikit-bio."""

from importlib.metadata import version
from operator import attrgetter
from typing import Any

from skbio import TreeNode

from .edges import Observations, cases, observe, texts


def describe() -> dict[str, str]:
    return {"scikit-bio": version("scikit-bio")}


_parts = attrgetter("children", "name", "length")


def prune(data: Any) -> Observations:
    return observe((TreeNode.read([text]).shear(keep) for text, keep in cases(data)), _parts)


def read(data: Any) -> Observations:
    return observe((TreeNode.read([text]) for text in texts(data)), _parts)
