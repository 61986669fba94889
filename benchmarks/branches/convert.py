"""Turn a wide matrix, with a row for each gene and a column for each branch, into a layer."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

import numpy as np

from paritybench.errors import UsageError, unknown

from .axis import Axis
from .contract import Layer, read_cell
from .tables import Numbers, fitted, read_rows, without_empty_end

Finder = Callable[[str], int | None]


def _finders(axis: Axis, naming: str | None) -> dict[str, Finder]:
    # Support values repeat, and a label that names two branches names none.
    uses = Counter(axis.labels)
    labels = {label: branch for branch, label in enumerate(axis.labels) if label and uses[label] == 1}
    finders: dict[str, Finder] = {"branch_id": axis.find_id, "label": labels.get, "split_key": axis.find_key}
    return {naming: finders[naming]} if naming else finders


def _columns(path: Path, axis: Axis, names: list[str], finders: Mapping[str, Finder]) -> list[int]:
    """The branch of each column, under the one naming that knows them all."""
    readings = {naming: [find(name) for name in names] for naming, find in finders.items()}
    complete = {naming: found for naming, found in readings.items() if None not in found}
    if len({tuple(found) for found in complete.values()}) > 1:
        raise UsageError(f"{path}: its columns could be {' or '.join(complete)}; say which with --columns")
    naming, found = min(readings.items(), key=lambda reading: reading[1].count(None))
    branches: list[int] = []
    for name, branch in zip(names, found, strict=True):
        if branch is None:
            raise UsageError(f"{path}: unknown column {name[:80]!r}; it is no {naming} (see --ignore)")
        branches.append(branch)
    uses = Counter(branches)
    for branch in range(len(axis)):
        if uses[branch] != 1:
            problem = "duplicate" if uses[branch] else "missing"
            raise UsageError(f"{path}: {problem} column for {axis.describe(branch)}")
    return branches


def read_wide(
    path: Path, axis: Axis, naming: str | None, rename: Mapping[str, str], ignore: Collection[str]
) -> Layer:
    finders = _finders(axis, naming)

    def known(name: str) -> bool:
        return any(find(name) is not None for find in finders.values())

    def is_header(cells: list[str]) -> bool:
        return sum(map(known, cells)) > max(1, sum(map(bool, cells)) / 2)

    rows = read_rows(path, is_header, "a column for each branch, named by its " + " or ".join(finders))
    header = without_empty_end(next(rows)[1])
    named = [place for place, name in enumerate(header) if name.lower() in ("gene", "gene_id")]
    if not named and known(header[0]):
        header.insert(0, "")  # R's write.table gives the column of row names no header
    gene = named[0] if named else 0
    places = [place for place, name in enumerate(header) if place != gene and name not in ignore]
    branches = _columns(path, axis, [header[place] for place in places], finders)
    order = [place for _, place in sorted(zip(branches, places, strict=True))]
    numbers = Numbers(path)
    written: list[str] = []
    lines: dict[str, int] = {}
    matrix = []
    for line, cells in rows:
        cells = fitted(path, (line, cells), len(header))
        written.append(cells[gene])
        name = rename.get(cells[gene], cells[gene])
        if not name:
            raise UsageError(f"{path}, line {line}: the row has no gene name")
        if lines.setdefault(name, line) != line:
            raise UsageError(f"{path}: duplicate gene {name!r}, on lines {lines[name]} and {line}")
        matrix.append(np.array([read_cell(cells[place], numbers, line) for place in order]))
    if not matrix:
        raise UsageError(f"{path} has no row under its header")
    for name in rename:
        if name not in written:
            raise UsageError(f"--rename: {unknown('row', name, written)}")
    both = np.array(matrix)
    return Layer(list(lines), both[:, :, 0].astype(np.int8), both[:, :, 1])
