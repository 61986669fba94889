"""Axis A: compare a layer with the ledger, cell by cell, and give each contract its disposition."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from paritybench import Array

from . import schema
from .contract import PLAIN_NA, Exposure, Layer
from .ledger import Codes, Ledger
from .schema import ABSENT, FAIL, FINDINGS, FUSED, NOT_EXPOSED, OBSERVED, PASS, STATES, UNRESOLVED
from .tables import as_text, number_text, write_table

FINDING_NAMES = list(FINDINGS)
NO_RULING = FINDING_NAMES.index("no_ruling")


@dataclass(frozen=True)
class Ruling:
    layer: str
    contract: str
    disposition: str
    counts: dict[str, int]
    tolerance: float
    note: str

    @property
    def detail(self) -> str:
        found = [
            f"{count} {FINDINGS[name].format(s='s' if count > 1 else '')}"
            for name, count in self.counts.items()
            if count and name != "ok"
        ]
        text = f"{sum(self.counts.values())} cells: {', '.join(found) or 'no mismatch'}"
        return "; ".join(part for part in (text if any(self.counts.values()) else "", self.note) if part)


@dataclass(frozen=True)
class Score:
    """A layer beside what it was compared with."""

    ledger: Ledger
    layer: Layer
    findings: Codes
    rulings: list[Ruling]
    composite_values: Array | None = None
    composite_findings: Codes | None = None


def first_finding(conditions: Mapping[str, NDArray[np.bool_]]) -> Codes:
    """For each cell, the first finding whose condition holds; `ok` if none does."""
    codes = [np.int8(FINDING_NAMES.index(name)) for name in conditions]
    return np.select(list(conditions.values()), codes, np.int8(0))


def rule(
    layer: str,
    contract: str,
    exposure: Exposure,
    findings: Codes,
    tolerance: float,
    *,
    lacking: str = "",
    notes: Sequence[str] = (),
) -> Ruling:
    """`lacking` names absent evidence. That rules out a PASS, but a mismatch that was seen still fails."""
    counts = np.bincount(findings.ravel(), minlength=len(FINDINGS))
    if exposure.exposure == "not_exposed":
        quantity = f" ({exposure.quantity})" if exposure.quantity else ""
        disposition, notes = (
            NOT_EXPOSED,
            [f"the layer{quantity} makes no such claim, so no difference is an error"],
        )
    elif exposure.exposure == "unknown":
        disposition, notes = UNRESOLVED, [f"the exposure table does not say if `{contract}` is exposed"]
    elif counts[NO_RULING + 1 :].any():
        disposition, notes = FAIL, [lacking, *notes]
    elif lacking:
        disposition, notes = UNRESOLVED, [lacking, *notes]
    else:
        disposition = PASS
    by_name = dict(zip(FINDINGS, counts.tolist(), strict=True))
    return Ruling(layer, contract, disposition, by_name, tolerance, "; ".join(filter(None, notes)))


def _primitive_findings(ledger: Ledger, layer: Layer, tolerance: float, *, lengths: bool) -> Codes:
    observed, fused = ledger.states == OBSERVED, ledger.states == FUSED
    given = layer.claims == OBSERVED
    due = ledger.lengths if lengths else np.full(ledger.lengths.shape, np.nan)
    equal = np.abs(layer.values - due) <= tolerance
    return first_finding(
        {
            "no_ruling": ledger.unresolved & observed,
            "dropout": observed & ~given,
            "wrong_value": observed & ~equal & ~np.isnan(due),
            "misfiled_composite": fused & equal,
            "half_composite": fused & (np.abs(layer.values - due / 2) <= tolerance),
            "number_in_fused": fused & given,
            "number_in_absent": (ledger.states == ABSENT) & given,
            "wrong_state": (layer.claims != PLAIN_NA) & (layer.claims != ledger.states) & ~ledger.unresolved,
        }
    )


def _primitive_notes(
    ledger: Ledger, layer: Layer, findings: Codes, tolerance: float, *, lengths: bool
) -> Iterator[str]:
    observed = ledger.states == OBSERVED
    if not lengths:
        yield "only eligibility is judged, as the values are not lengths"
    elif unmeasured := np.count_nonzero(observed & np.isnan(ledger.lengths) & ~ledger.unresolved):
        yield f"only eligibility is judged in {unmeasured} cells, for which the ledger has no length"
    if lengths and (tiny := np.count_nonzero((ledger.values > 0) & (ledger.values <= tolerance))):
        yield f"lengths that a tolerance of {tolerance:g} cannot tell from 0: {tiny}"
    errors = np.abs(layer.values - ledger.lengths)[findings == FINDING_NAMES.index("wrong_value")]
    if (errors > 0).any():
        yield f"values are up to {np.nanmax(errors):.2g} off"
    if not (ledger.states == FUSED).any():
        yield "no gene has a fused branch, so misfiling was not tested"
    if ledger.excluded:
        yield f"genes excluded from the ledger and not scored: {len(ledger.excluded)}"


def _score_composites(
    name: str, ledger: Ledger, values: Array | None, exposure: Exposure, tolerance: float
) -> tuple[Codes | None, Ruling]:
    if values is None or not len(values):
        lacking = "no --composites table was given" if ledger.composites else "no gene has a fused branch"
        return None, rule(name, "composite", exposure, np.zeros(0, np.int8), tolerance, lacking=lacking)
    due = np.array([composite.length for composite in ledger.composites])
    hidden = np.array([ledger.unresolved[c.gene, c.members[0]] for c in ledger.composites])
    unjudged = hidden | ~np.isnan(values) & (np.isnan(due) | (exposure.values != "length"))
    findings = first_finding(
        {"no_ruling": unjudged, "dropout": np.isnan(values), "wrong_value": np.abs(values - due) > tolerance}
    )
    lacking = "some composites have no length to be compared with" if unjudged.any() else ""
    return findings, rule(name, "composite", exposure, findings, tolerance, lacking=lacking)


def score(
    name: str,
    ledger: Ledger,
    layer: Layer,
    exposures: Mapping[str, Exposure],
    composites: Array | None,
    tolerance: float,
) -> Score:
    exposure = exposures.get("primitive", Exposure())
    lengths = exposure.values == "length"
    findings = _primitive_findings(ledger, layer, tolerance, lengths=lengths)
    lacking = "some gene trees hide a branch in a polytomy" if (findings == NO_RULING).any() else ""
    notes = list(_primitive_notes(ledger, layer, findings, tolerance, lengths=lengths))
    rulings = [rule(name, "primitive", exposure, findings, tolerance, lacking=lacking, notes=notes)]
    composite_findings = None
    if "composite" in exposures or composites is not None:
        exposure = exposures.get("composite", Exposure())
        composite_findings, ruling = _score_composites(name, ledger, composites, exposure, tolerance)
        rulings.append(ruling)
    return Score(ledger, layer, findings, rulings, composites, composite_findings)


def cell_rows(result: Score) -> Iterator[tuple[str, ...]]:
    ledger = result.ledger
    for gene, (name, due) in enumerate(zip(map(as_text, ledger.genes), ledger.values, strict=True)):
        columns = ledger.states[gene].tolist(), due.tolist(), result.findings[gene].tolist()
        cells = zip(ledger.axis.ids, result.layer.texts(gene), *columns, strict=True)
        for branch, text, state, expected, finding in cells:
            yield name, branch, STATES[state], number_text(expected), text, FINDING_NAMES[finding]


def composite_rows(result: Score) -> Iterator[tuple[int, str, float, float, str]]:
    """Gene, members, the length due, the length given and the finding."""
    if result.composite_values is None or result.composite_findings is None:
        return
    cells = result.ledger.composites, result.composite_values.tolist(), result.composite_findings
    for (gene, members, length), value, finding in zip(*cells, strict=True):
        yield gene, result.ledger.axis.spell_members(members), length, value, FINDING_NAMES[finding]


def write_summary(path: Path, rulings: Sequence[Ruling]) -> None:
    rows = (
        (
            *(as_text(ruling.layer), ruling.contract, ruling.disposition),
            *(sum(ruling.counts.values()), *ruling.counts.values()),
            *(ruling.tolerance, ruling.note, schema.FORMAT_VERSION),
        )
        for ruling in rulings
    )
    write_table(path, schema.SUMMARY, rows)


def write_cells(result: Score, folder: Path) -> None:
    write_table(folder / "cells.tsv", schema.CELLS, cell_rows(result))
    rows = (
        (as_text(result.ledger.genes[gene]), members, number_text(due), number_text(value), finding)
        for gene, members, due, value, finding in composite_rows(result)
    )
    write_table(folder / "composite_cells.tsv", schema.COMPOSITE_CELLS, rows)
