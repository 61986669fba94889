"""Read and write Newick. TreeSwift parses; the checks here stop what it would misread in silence."""

import math
import re
from collections import Counter
from pathlib import Path
from urllib.parse import quote, unquote

import treeswift

from paritybench.delimited import open_text
from paritybench.errors import UsageError

from .tree import Tree

_QUOTED_OR_COMMENT = re.compile(r"'((?:[^']|'')*)'|\[[^\]]*\]")
_PADDING = re.compile(r" ?([(),:;]) ?")
_STRAY = re.compile(r"[^(,]\(|:[,):;]|['\[\]]|;.")
_NEEDS_QUOTES = re.compile(r"[\s(),:;'\[\]]")


class NewickError(ValueError):
    """Why a text is not a usable tree."""


def _plain(text: str) -> str:
    """Drop comments and padding, and percent-encode quoted labels, so that punctuation is only syntax."""

    def encode(match: re.Match[str]) -> str:
        return quote(unquote(match[1] or "").replace("''", "'"), safe="")

    text = text.replace("%", "%25")
    if "'" in text or "[" in text:
        text = _QUOTED_OR_COMMENT.sub(encode, text)
    text = " ".join(text.split())
    return _PADDING.sub(r"\1", text) if " " in text else text


def parse(text: str) -> tuple[str, Tree]:
    """The name written before the first bracket, which may be empty, and the tree."""
    name, bracket, rest = _plain(text).partition("(")
    if not bracket:
        raise NewickError(f"no Newick tree in {text.strip()[:40]!r}")
    body = f"({rest.removesuffix(';')};"
    if body.count("(") != body.count(")"):
        raise NewickError("its brackets do not balance")
    if stray := _STRAY.search(body):
        near = unquote(body[max(0, stray.start() - 15) : stray.end() + 15])
        hint = "; give one tree a line" if stray[0].startswith(";") else ""
        raise NewickError(f"not valid Newick near {near!r}{hint}")
    try:
        root = treeswift.read_tree_newick(body).root
    except RuntimeError as error:
        raise NewickError("not valid Newick: a length is no number, or a comma is out of place") from error
    tree = Tree()
    stack = [(root, -1)]
    while stack:
        node, parent = stack.pop()
        length = math.nan if node.edge_length is None else node.edge_length
        index = tree.add(parent, unquote(node.label or ""), length)
        for child in reversed(node.children):
            stack.append((child, index))
    _check(tree)
    return unquote(name.rstrip(",:;= ")).strip(), tree


def _check(tree: Tree) -> None:
    names = tree.tip_names
    if "" in names:
        raise NewickError("a tip has no name")
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        hint = " (lengths need decimal points, not commas)" if repeated.isdigit() else ""
        raise NewickError(f"the tip {repeated!r} occurs more than once{hint}")
    if math.inf in tree.lengths or -math.inf in tree.lengths:
        raise NewickError("a branch length is infinite")
    measured = {name for name, tip in zip(names, tree.tips, strict=True) if not math.isnan(tree.lengths[tip])}
    if measured and any(name.isdigit() and name not in measured for name in names):
        raise NewickError("it seems to have decimal commas; Newick lengths need decimal points")


def read_tree(path: Path) -> Tree:
    """The only tree in a file, which may be wrapped over several lines."""
    with open_text(path) as stream:
        text = stream.read()
    if text.lstrip().upper().startswith("#NEXUS"):
        raise UsageError(f"{path} is NEXUS; export the tree as Newick")
    if _plain(text).count(";") > 1:
        raise UsageError(f"{path} holds more than one tree")
    try:
        return parse(text)[1]
    except NewickError as error:
        raise UsageError(f"{path}: {error}") from error


def quoted(label: str) -> str:
    return "'" + label.replace("'", "''") + "'" if _NEEDS_QUOTES.search(label) else label


def write(tree: Tree) -> str:
    """Lengths get every digit, so the text reads back as the same tree."""
    text: dict[int, str] = {}
    for node in range(len(tree.parents) - 1, -1, -1):
        inside = ",".join(text.pop(child) for child in tree.children[node])
        length = "" if math.isnan(tree.lengths[node]) else f":{tree.lengths[node]!r}"
        text[node] = (f"({inside})" if inside else "") + quoted(tree.labels[node]) + length
    return text[0] + ";"
