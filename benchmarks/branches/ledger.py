"""The oracle's answers for a set of genes, and the folder that stores them."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from paritybench import Array
from paritybench.errors import UsageError
from paritybench.files import write_text

from . import newick, schema
from .axis import Axis
from .genes import BadGene, Gene, own_length
from .oracle import contract
from .schema import ABSENT, FORMAT_VERSION, FUSED, OBSERVED, STATES
from .tables import as_text, number_text, read_table, write_table

Codes = NDArray[np.int8]

MAX_CELLS = 20_000_000
TRUTH_FILES = ("axis.nwk", "axis.tsv", "genes.tsv", "primitive.tsv", "composite.tsv")
MANIFEST = "ledger.json"


class Composite(NamedTuple):
    gene: int
    members: tuple[int, ...]
    length: float


@dataclass
class Ledger:
    """Matrices have a row for each gene and a column for each branch."""

    axis: Axis
    genes: list[str]
    states: Codes
    #: The length of the surviving edge that holds the branch: its own, or its composite's.
    lengths: Array
    #: True where the gene's tree hides that edge in a polytomy.
    unresolved: NDArray[np.bool_]
    composites: list[Composite] = field(default_factory=list)
    excluded: list[BadGene] = field(default_factory=list)
    #: Whose lengths these are: "reference" or "genes".
    length_source: str = "reference"
    #: How many gene trees carry other lengths than the reference's.
    other_lengths: int = 0

    @property
    def values(self) -> Array:
        """What each cell is due: a length where the branch is observed, and otherwise nothing."""
        return np.where(self.states == OBSERVED, self.lengths, np.nan)

    def tips(self, gene: int, *, retained: bool) -> list[str]:
        """A tip's own branch is absent exactly when the tip is deleted."""
        present = self.states[gene, : len(self.axis.tips)] != ABSENT
        return [self.axis.tips[tip] for tip in np.flatnonzero(present == retained)]


class _Manifest(msgspec.Struct):
    format_version: int
    lengths: str = "reference"
    sha256: dict[str, str] = {}


def check_size(axis: Axis, genes: int) -> None:
    if genes * len(axis) > MAX_CELLS:
        raise UsageError(
            f"{genes} genes by {len(axis)} branches is over {MAX_CELLS:,} cells; split the genes"
        )


def build(axis: Axis, genes: Iterable[Gene | BadGene], length_source: str = "reference") -> Ledger:
    names: list[str] = []
    states, lengths, unresolved, composites, excluded = [], [], [], [], []
    other_lengths = 0
    for gene in genes:
        if isinstance(gene, BadGene):
            excluded.append(gene)
            continue
        state, length, hidden = [ABSENT] * len(axis), [math.nan] * len(axis), [False] * len(axis)
        fused, differs = [], False
        for members, total in contract(axis, gene.retained):
            own = own_length(axis, gene, members[0])
            if length_source == "genes":
                total = math.nan if own is None else own
            elif own is not None and not math.isnan(own):
                differs = differs or not math.isclose(own, total, rel_tol=1e-5, abs_tol=1e-6)
            for branch in members:
                state[branch] = FUSED if len(members) > 1 else OBSERVED
                length[branch], hidden[branch] = total, own is None
            if len(members) > 1:
                fused.append(Composite(len(names), tuple(sorted(members)), total))
        names.append(gene.name)
        states.append(np.array(state, dtype=np.int8))
        lengths.append(np.array(length))
        unresolved.append(np.array(hidden))
        composites += sorted(fused)
        other_lengths += differs
    matrices = np.array(states), np.array(lengths), np.array(unresolved)
    return Ledger(axis, names, *matrices, composites, excluded, length_source, other_lengths)


def _gene_rows(ledger: Ledger) -> Iterator[tuple[str, ...]]:
    for gene, name in enumerate(ledger.genes):
        deleted = "..".join(ledger.tips(gene, retained=False))
        hidden = ledger.axis.spell_members(tuple(np.flatnonzero(ledger.unresolved[gene])))
        yield as_text(name), "included", as_text(deleted), hidden, ""
    for name, reason in ((bad.name, bad.reason) for bad in ledger.excluded):
        yield as_text(name), "excluded", "", "", reason


def _primitive_rows(ledger: Ledger) -> Iterator[tuple[str, ...]]:
    for name, states, values in zip(map(as_text, ledger.genes), ledger.states, ledger.values, strict=True):
        for branch, state, value in zip(ledger.axis.ids, states.tolist(), values.tolist(), strict=True):
            yield name, branch, STATES[state], number_text(value)


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def write_axis(axis: Axis, path: Path) -> None:
    columns = axis.ids, map(as_text, axis.keys), map(as_text, axis.labels), map(number_text, axis.lengths)
    write_table(path, schema.AXIS, zip(*columns, strict=True))


def save(ledger: Ledger, folder: Path) -> None:
    """The manifest comes last and hashes the rest, so a half-written or edited ledger is never scored."""
    axis = ledger.axis
    write_axis(axis, folder / "axis.tsv")
    write_text(folder / "axis.nwk", newick.write(axis.written) + "\n")
    write_table(folder / "genes.tsv", schema.GENES, _gene_rows(ledger))
    write_table(folder / "primitive.tsv", schema.PRIMITIVE, _primitive_rows(ledger))
    composites = (
        (as_text(ledger.genes[gene]), axis.spell_members(members), number_text(length))
        for gene, members, length in ledger.composites
    )
    write_table(folder / "composite.tsv", schema.COMPOSITE, composites)
    hashes = {name: _sha256(folder / name) for name in TRUTH_FILES}
    manifest = msgspec.json.encode(_Manifest(FORMAT_VERSION, ledger.length_source, hashes))
    write_text(folder / MANIFEST, msgspec.json.format(manifest).decode() + "\n")


def _checked_manifest(folder: Path) -> _Manifest:
    remedy = "write it again with `paritybench branches ledger`"
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=_Manifest)
        if manifest.format_version != FORMAT_VERSION:
            raise UsageError(f"{folder} has format {manifest.format_version}, not {FORMAT_VERSION}; {remedy}")
        for name in TRUTH_FILES:
            if _sha256(folder / name) != manifest.sha256.get(name):
                raise UsageError(f"{folder / name} has changed since the oracle wrote it; {remedy}")
    except (OSError, msgspec.DecodeError) as error:
        raise UsageError(f"{folder} is not a complete ledger ({error}); {remedy}") from error
    return manifest


def load_axis(folder: Path) -> Axis:
    _checked_manifest(folder)
    return Axis(newick.read_tree(folder / "axis.nwk"))


def load(folder: Path) -> Ledger:
    source = _checked_manifest(folder).lengths
    axis = Axis(newick.read_tree(folder / "axis.nwk"))

    def branches(members: str) -> list[int]:
        return [axis.by_id[name] for name in members.split("|") if name]

    def number(text: str) -> float:
        return math.nan if text == "NA" else float(text)

    listed = [cells for _, cells in read_table(folder / "genes.tsv", schema.GENES)]
    included = {name: hidden for name, status, _, hidden, _ in listed if status == "included"}
    excluded = [BadGene(name, reason) for name, status, _, _, reason in listed if status == "excluded"]
    # The hashes vouch for the order of the rows.
    cells = np.fromiter(
        (
            (STATES.index(c[2]), number(c[3]))
            for _, c in read_table(folder / "primitive.tsv", schema.PRIMITIVE)
        ),
        dtype=[("state", np.int8), ("length", np.float64)],
    ).reshape(len(included), len(axis))
    unresolved = np.zeros(cells.shape, dtype=bool)
    ledger = Ledger(axis, list(included), cells["state"], cells["length"], unresolved, [], excluded, source)
    for gene, hidden in enumerate(included.values()):
        unresolved[gene, branches(hidden)] = True
    row = {name: gene for gene, name in enumerate(included)}
    for _, (name, members, value) in read_table(folder / "composite.tsv", schema.COMPOSITE):
        composite = Composite(row[name], tuple(branches(members)), number(value))
        ledger.composites.append(composite)
        ledger.lengths[composite.gene, list(composite.members)] = composite.length
    return ledger
