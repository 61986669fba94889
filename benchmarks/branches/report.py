"""One self-contained page that shows a ledger, and a layer's score against it."""

import math
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from paritybench.files import write_text

from .ledger import Ledger
from .schema import FAIL, STATES
from .scoring import FINDING_NAMES, NO_RULING, Score, composite_rows, write_cells, write_summary

#: Browsers grow slow on much larger tables.
MAX_CELLS_SHOWN = 20_000
SCORE_FILES = ("summary.tsv", "cells.tsv", "composite_cells.tsv", "report.html")


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.get_template("report.html")


def _short(value: float) -> str:
    return "NA" if math.isnan(value) else f"{value:.7g}"


def _shown(ledger: Ledger, score: Score | None) -> list[int]:
    """As many genes as fit, in the ledger's order; those with a mismatch are chosen first."""
    clean = np.ones(len(ledger.genes), dtype=bool)
    if score:
        clean &= (score.findings <= NO_RULING).all(axis=1)
        clean[[row[0] for row in composite_rows(score) if row[-1] != "ok"]] = False
    return sorted(np.argsort(clean, kind="stable")[: MAX_CELLS_SHOWN // len(ledger.axis)].tolist())


def _gene(ledger: Ledger, score: Score | None, gene: int) -> dict[str, Any]:
    states = [STATES[state] for state in ledger.states[gene]]
    due = [
        _short(length) if state == "observed" else state
        for state, length in zip(states, ledger.lengths[gene].tolist(), strict=True)
    ]
    row = {"name": ledger.genes[gene], "states": states, "due": due, "given": None, "findings": None}
    if score:
        cells = zip(score.layer.values[gene].tolist(), score.layer.texts(gene), strict=True)
        row["given"] = [text if math.isnan(value) else _short(value) for value, text in cells]
        row["findings"] = [FINDING_NAMES[code].replace("_", " ") for code in score.findings[gene]]
    return row


def write_report(path: Path, title: str, ledger: Ledger, score: Score | None = None) -> None:
    axis = ledger.axis
    shown = _shown(ledger, score)
    rulings = score.rulings if score else []
    composites = [
        (ledger.genes[gene], members, _short(due), _short(value), finding.replace("_", " "))
        for gene, members, due, value, finding in (composite_rows(score) if score else ())
        if finding != "ok" and gene in shown
    ]
    data = {
        "parents": axis.tree.parents,
        "nodes": axis.nodes,
        "ids": axis.ids,
        "labels": axis.labels,
        "lengths": [None if math.isnan(length) else length for length in axis.lengths],
        "tips": len(axis.tips),
        "genes": [_gene(ledger, score, gene) for gene in shown],
        # Under any other disposition a difference is a description and not an error.
        "errors": bool(rulings) and rulings[0].disposition == FAIL,
    }
    controls = bool(rulings) and rulings[0].contract == "representation"
    page = _template().render(
        title=title, data=data, rulings=rulings, composites=composites, ledger=ledger, controls=controls
    )
    write_text(path, page)


def write_score(score: Score, folder: Path) -> None:
    write_cells(score, folder)
    write_summary(folder / "summary.tsv", score.rulings)
    write_report(folder / "report.html", score.rulings[0].layer, score.ledger, score)
