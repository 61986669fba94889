"""The adapter contract. A table that breaks it is a validation error and gets no disposition."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from paritybench import Array
from paritybench.errors import UsageError, unknown

from . import schema
from .axis import Axis
from .ledger import Codes, Ledger
from .schema import ABSENT, FUSED, OBSERVED
from .tables import Numbers, as_text, choice, number_text, read_table, write_table

#: Besides the oracle's states, a participant may claim a plain NA, or that the gene contradicts the split.
PLAIN_NA, CONTRADICTED = 3, 4
_UNFILLED = -1
_NAMED_NA = {"na_fuse": FUSED, "na_struct": ABSENT, "na_topo": CONTRADICTED}
_STATE_WORDS = {"observed": OBSERVED, "observed_primitive": OBSERVED, "mapped": OBSERVED, "na": PLAIN_NA}
_STATE_WORDS |= _NAMED_NA
_NA_TEXT = {FUSED: "NA_fuse", ABSENT: "NA_struct", CONTRADICTED: "NA_topo"}
#: A long table repeats each key for every gene, which only a small tree can afford.
MAX_TIPS_WITH_KEYS = 50


@dataclass(frozen=True)
class Exposure:
    exposure: str = "unknown"
    values: str = "length"
    quantity: str = ""


@dataclass(frozen=True)
class Layer:
    """A participant's cells: a row for each name and a column for each branch."""

    names: list[str]
    claims: Codes
    values: Array

    @classmethod
    def of(cls, names: list[str], values: Array) -> "Layer":
        return cls(names, np.where(np.isnan(values), PLAIN_NA, OBSERVED).astype(np.int8), values)

    def texts(self, row: int) -> list[str]:
        cells = zip(self.claims[row].tolist(), self.values[row].tolist(), strict=True)
        return [_NA_TEXT.get(claim) or number_text(value) for claim, value in cells]


def read_exposure(path: Path) -> dict[str, Exposure]:
    declared: dict[str, Exposure] = {}
    for line, (contract, exposure, values, quantity) in read_table(path, schema.EXPOSURE):
        where = f"{path}, line {line}"
        contract = choice(where, "contract", contract, schema.CONTRACTS)
        if contract in declared:
            raise UsageError(f"{where}: duplicate row for the contract {contract}")
        exposure = choice(where, "exposure", exposure, schema.EXPOSURES)
        values = choice(where, "kind of values", values or "length", schema.VALUE_KINDS)
        declared[contract] = Exposure(exposure, values, quantity)
    return declared


def read_cell(text: str, numbers: Numbers, line: int) -> tuple[int, float]:
    """The claim and the value in one cell."""
    if text.lower() in _NAMED_NA:
        return _NAMED_NA[text.lower()], math.nan
    value = numbers.read(text, line)
    return PLAIN_NA if math.isnan(value) else OBSERVED, value


def _with_state(where: str, claim: int, state: str) -> int:
    stated = _STATE_WORDS.get(state.lower())
    if stated is None:
        raise UsageError(f"{where}: {unknown('state', state, schema.STATES)}")
    if claim not in (stated, PLAIN_NA):
        raise UsageError(f"{where}: inconsistent row: its value does not fit its state, {state}")
    return stated


def _branch(axis: Axis, branch_id: str, key: str) -> int | str:
    """The branch that a row names, or what is wrong with its keys."""
    by_id, by_key = axis.find_id(branch_id), axis.find_key(key) if key else None
    if branch_id and by_id is None:
        return f"unknown branch_id {branch_id!r}; the axis has B1 to {axis.ids[-1]}"
    if key and by_key is None:
        return f"unknown split_key {key[:80]!r}; axis.tsv lists the keys"
    if by_id is not None and by_key is not None and by_id != by_key:
        return f"inconsistent keys: its branch_id is {branch_id}, but its split_key is {axis.ids[by_key]}'s"
    branch = by_id if by_key is None else by_key
    return "missing key: give a branch_id, a split_key or both" if branch is None else branch


def read_layer(
    path: Path, table: schema.Table, axis: Axis, names: Sequence[str], ignored: Collection[str] = ()
) -> Layer:
    """Exactly one row for each of `names` and each branch. Rows of `ignored` names are passed over."""
    what = table.columns[0].name
    rows = {name: index for index, name in enumerate(names)}
    claims = np.full((len(names), len(axis)), _UNFILLED, dtype=np.int8)
    values = np.full(claims.shape, np.nan)
    numbers = Numbers(path)
    find = cache(lambda branch_id, key: _branch(axis, branch_id, key))
    for line, (name, branch_id, key, text, state) in read_table(path, table):
        if name in ignored:
            continue
        if name not in rows:
            raise UsageError(f"{path}, line {line}: {unknown(what, name, names)}")
        branch = find(branch_id, key)
        if isinstance(branch, str):
            raise UsageError(f"{path}, line {line}: {branch}")
        cell = rows[name], branch
        if claims[cell] != _UNFILLED:
            raise UsageError(
                f"{path}, line {line}: duplicate row for {what} {name!r}, {axis.describe(branch)}"
            )
        claim, values[cell] = read_cell(text, numbers, line)
        claims[cell] = _with_state(f"{path}, line {line}", claim, state) if state else claim
    if len(missing := np.argwhere(claims == _UNFILLED)):
        row, column = missing[0]
        raise UsageError(
            f"{path}: {len(missing)} of {claims.size} rows are missing, the first for {what} {names[row]!r}, "
            f"{axis.describe(column)}; a cell without a value needs a row with NA"
        )
    return Layer(list(names), claims, values)


def write_layer(path: Path, table: schema.Table, axis: Axis, layer: Layer) -> None:
    with_keys = len(axis.tips) <= MAX_TIPS_WITH_KEYS
    keys = [(name, as_text(axis.keys[b])) if with_keys else (name,) for b, name in enumerate(axis.ids)]

    def rows() -> Iterator[tuple[str, ...]]:
        for row, name in enumerate(map(as_text, layer.names)):
            for key, text in zip(keys, layer.texts(row), strict=True):
                yield name, *key, text

    write_table(path, table, rows(), omit=("state",) if with_keys else ("state", "split_key"))


def read_composites(path: Path, ledger: Ledger) -> Array:
    """The participant's length for each of the ledger's composites."""
    axis, numbers = ledger.axis, Numbers(path)
    ignored = {gene.name for gene in ledger.excluded}
    due = {(ledger.genes[c.gene], c.members): index for index, c in enumerate(ledger.composites)}
    given: dict[int, float] = {}
    for line, (name, members, text) in read_table(path, schema.COMPOSITE):
        if name in ignored:
            continue
        branches = tuple(sorted(axis.by_id.get(member.strip().upper(), -1) for member in members.split("|")))
        index = due.get((name, branches))
        if index is None or index in given:
            problem = "unknown" if index is None else "duplicate"
            raise UsageError(f"{path}, line {line}: {problem} composite {members!r} of gene {name!r}")
        given[index] = numbers.read(text, line)
    for (name, branches), index in due.items():
        if index not in given:
            raise UsageError(
                f"{path}: {len(due) - len(given)} of {len(due)} rows are missing, the first for gene "
                f"{name!r}, {axis.spell_members(branches)}"
            )
    return np.array([given[index] for index in range(len(due))])
