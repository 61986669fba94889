"""Result rows for the dashboards' tests, and a reader of the pages as a markdown renderer sees them."""

import json

from markdown_it import MarkdownIt

from paritybench.cli import execute
from paritybench.records.results import Result, export

KINDS = {"core": "core", "oracle": "external", "rival": "external"}
DRIFT = {
    "status": "failed",
    "reason": "observation: Gate 2 drift",
    "reference_verdict": "drift",
    "reference_parity_ok": False,
    "reference_parity_rmse_rel": 0.02,
    "reference_parity_note": "means: relative RMSE 0.02",
    "residuals": "[0.01,-0.03,0.02]",
}
REVIEWED = {
    "review_name": "off-by-one",
    "review_verdict": "mismatch_explained",
    "review_resolution": "open",
    "review_note": "It divides by n - 1. (model-labelled)",
}
ORACLE = {"status": "skipped", "reference_verdict": "comparator", "reference_parity_ok": None}


def row(backend, ms=1.0, algorithm="mean", n=100, **columns):
    """A strict pass, or the oracle, unless `columns` say otherwise."""
    kind = KINDS.get(backend, "binding")
    first = {"core": "comparator", "binding": "exact", "external": "not_applicable"}[kind]
    values = {
        "algorithm": algorithm,
        "backend": backend,
        "language": "Python",
        "kind": kind,
        "host": "a",
        "dataset": "default",
        "n": n,
        "p": 5,
        "threads": 1,
        "libp4a_build": "",
        "seed_base": 1,
        "ok": True,
        "status": "passed",
        "evidence_strength": "strict",
        "median_ms": ms,
        "n_runs": 5,
        "ci_low_ms": ms,
        "ci_high_ms": ms,
        "ci_level": 0.94,
        "samples_ms": json.dumps([ms] * 5),
        "binding_verdict": first,
        "binding_parity_ok": first == "exact" or None,
        "binding_baseline": "" if kind == "external" else "core t1",
        "reference_id": "oracle",
        "reference_verdict": "exact",
        "reference_parity_ok": True,
        "reference_kind": "third_party",
        "reference_parity_rmse_rel": 1e-15,
        "reference_parity_tolerance": 1e-8,
        "command": f"paritybench run --algorithms {algorithm} --sizes {n}x5 --only {backend}",
        "versions_json": '{"toy":"1.2.3"}',
    }
    return Result(**values | (ORACLE if backend == "oracle" else {}) | columns)


def no_output(backend, verdict, reason, status="skipped", **columns):
    verdicts = {"binding_verdict": verdict, "reference_verdict": verdict, "samples_ms": ""}
    rulings = {"binding_parity_ok": None, "reference_parity_ok": None}
    return row(backend, None, ok=False, status=status, reason=reason, **verdicts, **rulings, **columns)


def saved(path, rows):
    export(path, rows, path.parent)
    return path


def render(folder, rows, *flags):
    """The overview of these rows."""
    source, page = saved(folder / "rows.csv", rows), folder / "page.md"
    assert execute(["render", "--csvs", str(source), "--out", str(page), *map(str, flags)]) == 0
    return page


def tokens(page):
    return MarkdownIt().enable(["table", "strikethrough"]).parse(page.read_text(encoding="utf-8"))


def table_rows(page, column):
    """The rows, as dicts of plain text, of every table that has this column."""
    rows, header, cells = [], [], []
    for token in tokens(page):
        if token.type == "table_open":
            header = []
        elif token.type == "tr_open":
            cells = []
        elif token.type == "inline":
            cells.append("".join(child.content for child in token.children))
        elif token.type == "tr_close" and not header:
            header, cells = cells, []
        elif token.type == "tr_close" and column in header:
            rows.append(dict(zip(header, cells, strict=True)))
    return rows
