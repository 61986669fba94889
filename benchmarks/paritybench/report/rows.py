"""From a judged cell to rows of the result CSV."""

import shlex
from collections.abc import Callable, Mapping
from functools import cache
from inspect import isfunction
from pathlib import Path

import msgspec

from ..environments.builds import WHEEL
from ..files import digest, file_hash
from ..gates.compare import GATE_1_TOLERANCE
from ..gates.judge import Cell, Judgement, choose_baseline
from ..gates.rulings import normalized, observations
from ..plan.model import Row
from ..records.arrays import ArrayStore, Stored, Values
from ..records.results import Result
from ..records.statistics import NOISY_ABOVE, median_interval, noise, quantile
from ..records.store import Oracle, Record
from ..registry.methods import Method
from ..registry.rules import Distribution, MaxAbs, RelativeRMSE, Rule, SameLabels, SameSet, Scale


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def rule_in_words(rule: Rule | None) -> str:
    match rule:
        case RelativeRMSE():
            return f"relative RMSE at most {rule.tolerance:g}"
        case MaxAbs():
            return f"max-abs at most {rule.tolerance:g}"
        case SameSet():
            return "the same set"
        case SameLabels():
            return "every entry equal"
        case Distribution():
            return (
                f"over replicates, RMS z-score at most {rule.tolerance:g} and spreads within {rule.spread:g}x"
            )
    return "Gate 1 only"


def proposal(method: Method) -> dict[str, object]:
    """Why the method's outputs are the same quantity on both sides, as the registry declares beforehand."""
    return {
        "summary": method.summary,
        "family": method.family,
        "target": method.target,
        "population": method.population,
        "qualitative": method.qualitative or ("" if method.references else "no oracle; Gate 1 only"),
        "observations": [
            {
                "name": each.name,
                "rule": rule_in_words(each.rule),
                "key": each.key,
                "normalize": [step.kind for step in each.normalize],
            }
            for each in observations(method)
        ],
        "invariants": [invariant.name for invariant in method.invariants],
        "references": [
            {
                "backend": r.backend.name,
                "kind": r.kind,
                "convention": r.convention,
                "not_comparable": r.not_comparable,
            }
            for r in method.references
        ],
    }


_method_json = cache(lambda method: _json(proposal(method)))


@cache
def rule_hash(method: Method, n: int) -> str:
    """A hash of all that judges the method's rows, so that a later change to it can be told."""
    declared = observations(method)
    factors = [step.factor(n) for each in declared for step in each.normalize if isinstance(step, Scale)]
    invariants = [
        (each.tolerance, file_hash(Path(each.check.__code__.co_filename)) if isfunction(each.check) else "")
        for each in method.invariants
    ]
    required = [each.required for each in declared]
    return digest([proposal(method), factors, invariants, required, GATE_1_TOLERANCE])[:12]


@cache
def _row_flags(row: Row, baseline: Row | None) -> str:
    """The flags that run a row and its baseline."""
    rows = [row] if row.external or not baseline else [baseline, row]
    flags = ["--only", *dict.fromkeys(each.backend.name for each in rows)]
    if (threads := sorted({each.threads for each in rows})) != [1]:
        flags += ["--threads", *map(str, threads)]
    if (builds := list(dict.fromkeys(each.build.spelling for each in rows))) != [WHEEL]:
        flags += ["--libn4m-build", *builds]
    return shlex.join(flags)


def _add_timing(result: Result, record: Record) -> None:
    ordered = sorted(record.samples)
    result.median_ms = round(quantile(ordered, 0.5), 7)
    result.min_ms, result.max_ms, result.n_runs = ordered[0], ordered[-1], len(ordered)
    result.ci_low_ms, result.ci_high_ms, level = median_interval(ordered)
    result.ci_level = round(level, 3)
    result.noisy = None if (spread := noise(ordered)) is None else spread > NOISY_ABOVE
    result.cpu_ms, result.batch, result.samples_ms = record.cpu_ms, record.batch, _json(record.samples)


def _add_gates(result: Result, judgement: Judgement, remark: str) -> None:
    binding, reference = judgement.binding, judgement.reference
    result.status, result.reason = judgement.status, judgement.reason
    result.binding_verdict, result.binding_parity_ok = binding.verdict, binding.ok
    result.reference_verdict, result.reference_parity_ok = reference.verdict, reference.ok
    result.binding_parity_note = binding.note
    result.reference_parity_note = f"{reference.note}; {remark}".lstrip("; ") if remark else reference.note
    if worst := binding.worst:
        result.binding_parity_max_diff, result.binding_parity_tolerance = worst.max_diff, worst.tolerance
    if worst := reference.worst:
        result.reference_parity_rmse_rel, result.reference_parity_tolerance = worst.rmse_rel, worst.tolerance
    result.residuals = (binding if binding.ok is False or reference.ok is None else reference).residuals
    if judgement.reviews and not judgement.unreviewed:
        reviews = list({review.name: review for review in judgement.reviews if review}.values())
        least = max(reviews, key=lambda review: review.verdict == "mismatch_unexplained")
        result.review_verdict, result.review_resolution = least.verdict, least.resolution
        result.review_name = " ".join(review.name for review in reviews)
        result.review_note = " ".join(f"{r.explanation} ({r.labelled_by}-labelled)" for r in reviews)


def _path(stored: Stored, name: str) -> str:
    return ArrayStore.relative(stored[name]) if name in stored else ""


def results_of(
    cell: Cell, judgements: Mapping[Row, Judgement], keep: Callable[[Values], str]
) -> list[Result]:
    """`keep` stores a normalized observation beside the raw one."""
    job, method, baseline = cell.job, cell.job.method, choose_baseline(cell)
    oracle = cell.oracle if isinstance(cell.oracle, Oracle) else Oracle({}, "", "")
    declared = observations(method)
    converted = next((each for each in declared if each.normalize), None)
    dissent = {row.backend.name for row in job.rows if row.external and judgements[row].reference.ok is False}
    remark = f"references disagree: {', '.join(sorted(dissent))} against the oracle" if dissent else ""
    command, params = f"paritybench run {shlex.join(job.flags)}", _json(job.params)
    strength = "strict" if method.strict else "qualitative"
    results: list[Result] = []
    for row, judgement in judgements.items():
        record = cell.records[row]
        primary = declared[0].name if declared else next(iter(record.arrays), "")
        result = Result(
            algorithm=method.name,
            backend=row.backend.name,
            language=row.backend.runtime.language,
            kind=cell.suite.kinds.get(row.backend.role, row.backend.role),
            dataset=job.label,
            n=job.dataset.n,
            p=job.dataset.p,
            threads=row.threads,
            libp4a_build=row.build.label,
            seed_base=job.dataset.seed,
            ok=record.outcome == "ok",
            peak_rss_mb=record.peak_mb,
            binding_baseline=baseline.name if baseline and not row.external else "",
            is_canonical_reference=bool(row.reference and row.reference is method.oracle),
            reference_id=method.oracle.backend.name if method.oracle else "",
            reference_kind=method.oracle.kind if method.oracle else "",
            reference_source=oracle.source,
            evidence_strength=strength,
            stand_in=row.backend.stand_in,
            note=record.note,
            predictions_path=_path(record.arrays, primary),
            heldout_path=_path(record.arrays, "heldout"),
            reference_path=_path(oracle.arrays, primary),
            params_json=params,
            command=f"{command} {_row_flags(row, baseline)}",
            host=record.host,
            versions_json=record.versions or "{}",
            method_json="" if results else _method_json(method),
            rule_hash=rule_hash(method, job.dataset.n),
        )
        if record.samples:
            _add_timing(result, record)
        _add_gates(result, judgement, remark if result.ok else "")
        if (
            baseline
            and judgement.binding.ok
            and judgement.reference.ok
            and judgements[baseline].reference.failed
        ):
            unseen = ", ".join(judgements[baseline].reference.failed)
            result.reference_parity_note += (
                f"; {baseline.backend.name} fails on {unseen}, which this row lacks"
            )
        if converted and converted.name in record.arrays:
            raw = cell.load(record.arrays[converted.name])
            values = normalized(converted, raw, job.dataset.n, oracle=row.external)
            result.normalized_path = ArrayStore.relative(keep(values))
        results.append(result)
    return results
