"""A comparison record for each case and library, the artifacts of each failure, and the denominators."""

import csv
import json
import re
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, astuple, dataclass, fields
from itertools import product
from pathlib import Path
from urllib.parse import quote

import numpy as np

from paritybench.files import replacing, write_text
from paritybench.gates.rulings import observations
from paritybench.plan.model import Plan, Row
from paritybench.records.arrays import REPLICATES, Outputs
from paritybench.records.results import Result, as_text
from paritybench.records.store import Oracle
from paritybench.report.rows import rule_in_words
from paritybench.runner.cell import Finished

FORMAT_VERSION = 1
CHECKED, LIVE = "checked-fixture", "ape-live"
ALL = "all"

_BREAKS = re.compile(r"[\t\r\n]")


@dataclass(kw_only=True)
class Comparison:
    """One row of the observations TSV; docs/trees.md describes each column."""

    case: str
    shard: str
    library: str
    status: str
    mismatch_reason: str
    verdict: str
    reference_source: str
    estimand: str
    inputs: str
    parameters: str
    versions: str
    reference_versions: str
    normalization: str
    observations: str
    tolerance: str
    measured: str
    evidence_strength: str
    replicates_requested: int | None = None
    replicates_produced: int | None = None
    replicates_invalid: int | None = None
    replicates_consumed: int | None = None
    review_name: str
    review_verdict: str
    review_note: str
    artifacts: str
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True, kw_only=True)
class Tally:
    """One row of the summary TSV. Past the counts of cases, it counts pairs of a case and a library."""

    reference_source: str
    shard: str
    library: str
    cases_registered: int
    cases_selected: int
    registered: int
    selected: int
    executed: int
    passed: int
    failed: int
    skipped: int
    unreviewed: int
    unsupported: int
    format_version: int = FORMAT_VERSION

    def in_words(self) -> str:
        return (
            f"{'All libraries' if self.library == ALL else self.library}: registered {self.registered}, "
            f"selected {self.selected}, executed {self.executed}, passed {self.passed}, "
            f"failed {self.failed} ({self.unreviewed} unreviewed), "
            f"skipped {self.skipped} ({self.unsupported} unsupported)."
        )


@dataclass(frozen=True)
class _Entry:
    """One number that one side gave."""

    observation: str
    key: str
    source: str
    value: float
    format_version: int = FORMAT_VERSION


def write_tsv(
    path: Path, kind: type[Comparison | Tally | _Entry], rows: Iterable[Comparison | Tally | _Entry]
) -> None:
    """A row is one line, and no cell starts as a spreadsheet formula does."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerow(column.name for column in fields(kind))
        for row in rows:
            writer.writerow(as_text(_BREAKS.sub(" ", c)) if isinstance(c, str) else c for c in astuple(row))


def _entries(source: str, outputs: Outputs) -> Iterator[_Entry]:
    for name, values in outputs.items():
        pairs = values.tolist() if values.dtype.names else enumerate(values.ravel().tolist())
        yield from (_Entry(name, str(key), source, value) for key, value in pairs)


def _keep(folder: Path, record: Comparison, inputs: Iterable[Path], sides: dict[str, Outputs]) -> None:
    """Enough to look into a failure once the cache, and the fixtures of this version, are gone."""
    entries = [entry for source, outputs in sides.items() for entry in _entries(source, outputs)]
    write_tsv(folder / "outputs.tsv", _Entry, sorted(entries, key=lambda e: (e.observation, e.key)))
    write_text(folder / "record.json", json.dumps(asdict(record), indent=1, ensure_ascii=False) + "\n")
    (folder / "inputs").mkdir()
    for path in inputs:
        shutil.copy(path, folder / "inputs")


def _count_replicates(record: Comparison, requested: int, outputs: Outputs) -> None:
    """The rule consumes every requested replicate or none: it does not drop the ones that failed."""
    series = [values for name, values in outputs.items() if name.endswith(REPLICATES)]
    produced = min(map(len, series), default=0)
    invalid = max((int((~np.isfinite(values)).any(axis=1).sum()) for values in series), default=0)
    record.replicates_requested, record.replicates_produced = requested, produced
    record.replicates_invalid = invalid
    record.replicates_consumed = produced if produced == requested and not invalid else 0


def _comparison(finished: Finished, row: Row, result: Result, lane: str) -> Comparison:
    job, oracle = finished.cell.job, finished.cell.oracle
    method, judged = job.method, observations(job.method)
    return Comparison(
        case=method.name,
        shard=method.family,
        library=result.backend,
        status=result.status,
        mismatch_reason=result.reason,
        verdict=result.reference_verdict,
        reference_source=lane,
        estimand=method.summary,
        inputs=method.population,
        parameters=result.params_json,
        versions=result.versions_json,
        reference_versions=oracle.versions if isinstance(oracle, Oracle) else "{}",
        normalization=" ".join(each.convention for each in (method.oracle, row.reference) if each),
        observations="; ".join(f"{each.name} by {each.key}" for each in judged)
        if not method.expect_error
        else "refused",
        tolerance="; ".join(f"{each.name}: {rule_in_words(each.rule)}" for each in judged),
        measured="; ".join(filter(None, [finished.judgements[row].reference.note, result.note])),
        evidence_strength=result.evidence_strength,
        review_name=result.review_name,
        review_verdict=result.review_verdict,
        review_note=result.review_note,
        artifacts="",
    )


def comparisons(finished: Finished, lane: str, artifacts: Path, results: Path) -> Iterator[Comparison]:
    """One case's records. Each failure's artifacts are written on the way, in place of an earlier run's."""
    cell, method = finished.cell, finished.cell.job.method
    rows = dict(zip(finished.judgements, finished.results, strict=True))
    live = next((result for result in rows.values() if result.is_canonical_reference), None)
    oracle = cell.outputs(cell.oracle.arrays) if isinstance(cell.oracle, Oracle) else {}
    for row, result in rows.items():
        if not row.under_test:
            continue
        record, outputs = _comparison(finished, row, result, lane), cell.outputs(cell.records[row].arrays)
        if live and live.reference_verdict != "comparator" and result.ok:
            # The engine has fallen back on a snapshot, which is not what this lane vouches for.
            record.status, record.verdict = live.status, live.reference_verdict
            record.mismatch_reason = f"reference: {live.reason}"
            record.measured = record.review_name = record.review_verdict = record.review_note = ""
        if method.replicates and result.ok:
            _count_replicates(record, method.replicates.count, outputs)
        folder = artifacts / quote(method.name, safe="") / quote(record.library, safe="")
        if folder.exists():
            shutil.rmtree(folder)
        record.artifacts = str((folder if record.status == "failed" else results).resolve())
        if record.status == "failed":
            fixtures = [source for source in method.inputs.values() if isinstance(source, Path)]
            _keep(folder, record, fixtures, {record.library: outputs, result.reference_id: oracle})
        yield record


def tallies(plan: Plan, lane: str, records: Sequence[Comparison]) -> Iterator[Tally]:
    """The total first, then each library, then each selected shard in all and by library."""
    libraries = [backend.name for backend in plan.suite.backends]
    registered = Counter(method.family for method in plan.suite.methods)
    selected = Counter(job.method.family for job in plan.jobs)
    for shard, library in product([ALL, *selected], [ALL, *libraries]):
        own = [r for r in records if shard in (ALL, r.shard) and library in (ALL, r.library)]
        statuses = Counter(record.status for record in own)
        cases = [count.total() if shard == ALL else count[shard] for count in (registered, selected)]
        width = len(libraries) if library == ALL else 1
        yield Tally(
            reference_source=lane,
            shard=shard,
            library=library,
            cases_registered=cases[0],
            cases_selected=cases[1],
            registered=cases[0] * width,
            selected=cases[1] * width,
            executed=statuses["passed"] + statuses["failed"],
            passed=statuses["passed"],
            failed=statuses["failed"],
            skipped=statuses["skipped"],
            unreviewed=sum(r.status == "failed" and not r.review_verdict for r in own),
            unsupported=sum(r.verdict == "not_available" for r in own),
        )
