"""Dashboards from result CSVs alone: markdown pages, and an HTML page that opens from disk."""

from collections.abc import Sequence
from pathlib import Path

from ..table import as_results, read_history, read_results
from .board import Board
from .changes import changes
from .markdown import findings_page, pages, pages_folder
from .marks import entries_of
from .output import publish
from .site import DETAILS, site


def render(
    csvs: Sequence[Path],
    out: Path,
    *,
    html: Path | None = None,
    findings: Path | None = None,
    baseline: Path | None = None,
) -> Board:
    """Write the overview to `out`, and the further pages to a folder beside it."""
    table, replaced = read_history(csvs)
    entries = entries_of(as_results(table))
    earlier = entries_of(as_results(read_results([baseline]) if baseline else replaced))
    board = Board(entries, changes(earlier, entries, complete=bool(baseline)))
    folder = pages_folder(out)
    findings = findings or folder / "findings.md"
    files = [
        *pages(board, out, findings),
        (findings, findings_page(board)),
        *(site(board, html) if html else ()),
    ]
    publish(files, swept=[folder, folder / "methods", *([html / DETAILS] if html else [])])
    return board
