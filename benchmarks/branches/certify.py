"""Check that a control is the baseline's tree and does what its role says, before anyone is scored on it.

It works on splits of trees read from their files. The generator never computes a split.
"""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from paritybench.errors import UsageError
from paritybench.files import digest

from . import newick, schema
from .controls import Control
from .tables import as_text, choice, read_table, write_table
from .tree import Tree, tip_bits


class Certificate(NamedTuple):
    representation: str
    role: str
    equivalent: bool
    root_moved: bool
    certified: bool
    reason: str
    tree_digest: str


def tree_digest(baseline: Tree, tree: Tree) -> str:
    """A certificate is about a pair, so an edit to either tree voids it."""
    return digest([newick.write(baseline), newick.write(tree)])


def _difference(baseline: Tree, tree: Tree, bits: Mapping[str, int]) -> str:
    if set(tree.tip_names) != bits.keys():
        return "its tips differ from the baseline's"
    due, found = baseline.splits(bits), tree.splits(bits)
    if due.keys() != found.keys():
        return "its splits differ from the baseline's"
    for split, length in due.items():
        # An edge that a two-way root cuts in two need not add up to the last bit.
        same = math.isclose(length, found[split], rel_tol=1e-12)
        if not (same or (math.isnan(length) and math.isnan(found[split]))):
            return f"a length differs from the baseline's ({found[split]} for {length})"
    return ""


def _root_signature(tree: Tree, bits: Mapping[str, int]) -> set[int]:
    """How the written root parts the tips. Brackets around the whole tree do not move it."""
    root = 0
    while len(tree.children[root]) == 1:
        root = tree.children[root][0]
    clades = tree.clades(bits)
    return {clades[child] for child in tree.children[root]}


def _certificate(baseline: Tree, control: Control) -> Certificate:
    tree, bits = control.tree, tip_bits(baseline)
    reason = _difference(baseline, tree, bits)
    equivalent = not reason
    moved = equivalent and _root_signature(tree, bits) != _root_signature(baseline, bits)
    if equivalent and moved != (control.role == "root_shift"):
        reason = "its root moved" if moved else "its root did not move, so the shift is a no-op"
    elif equivalent and control.role == "reordered" and tree.tip_names == baseline.tip_names:
        reason = "its order is the baseline's"
    return Certificate(
        control.name, control.role, equivalent, moved, not reason, reason, tree_digest(baseline, tree)
    )


def certify(controls: Sequence[Control]) -> list[Certificate]:
    return [_certificate(controls[0].tree, control) for control in controls]


def save(certificates: Sequence[Certificate], path: Path) -> None:
    write_table(path, schema.CERTIFICATION, ((as_text(name), *rest) for name, *rest in certificates))


def load(path: Path) -> list[Certificate]:
    certificates: dict[str, Certificate] = {}
    for line, (name, role, *flags, reason, tree) in read_table(path, schema.CERTIFICATION):
        where = f"{path}, line {line}"
        if name in certificates:
            raise UsageError(f"{where}: duplicate representation {name!r}")
        equivalent, moved, certified = (choice(where, "flag", f, ("True", "False")) == "True" for f in flags)
        certificates[name] = Certificate(name, role, equivalent, moved, certified, reason, tree)
    return list(certificates.values())
