"""Verdicts for the CSVs of pls4all's own harness, which hold only flags and notes."""

import math
import re
from typing import Any

import pandas as pd

from ..gates.compare import DRIFT_RMSE, GATE_1_TOLERANCE
from ..registry.rules import LOOSEST_STRICT_TOLERANCE

_LACKING = re.compile(r"not[_ ](available|implemented)\b", re.IGNORECASE)
_SKIPPED = re.compile(r"skip|not[_ ]run\b", re.IGNORECASE)
_TIMEOUT = re.compile(r"time(d )?out", re.IGNORECASE)
_NO_ORACLE = "paper_only"
_FILLED = (
    *("binding_verdict", "binding_parity_ok", "binding_parity_note"),
    *("reference_verdict", "reference_parity_ok", "reference_parity_note"),
    *("status", "reason"),
)
_OK = {"exact": True, "drift": False, "divergent": False}


def _note(measure: str, size: float, note: str) -> str:
    return "; ".join(filter(None, ["" if math.isnan(size) else f"{measure} {size:.2g}", note]))


def _failure(size: float) -> str:
    return "drift" if size <= DRIFT_RMSE else "divergent"


def _gate_1(row: Any) -> tuple[str, str]:
    size = row.binding_parity_max_diff
    note = _note("max-abs", size, row.binding_parity_note)
    if row.kind.endswith("external"):
        return "not_applicable", ""
    if row.binding_parity_ok is False:
        return _failure(size), note
    if row.backend == row.binding_baseline and not size > 0:
        return "comparator", ""
    if row.binding_parity_ok and size <= GATE_1_TOLERANCE:
        return "exact", note
    return "not_run", f"no ruling at max-abs {GATE_1_TOLERANCE:g}; {note}".rstrip("; ")


def _gate_2(row: Any) -> tuple[str, str]:
    size, said = row.reference_parity_rmse_rel, row.reference_parity_note
    note = _note("relative RMSE", size, said)
    # That harness writes False when it had no oracle to compare with.
    if row.reference_parity_ok is False and not (math.isnan(size) and "oracle missing" in said):
        return _failure(size), note
    if said == "self" or row.is_canonical_reference or row.backend == row.reference_id:
        return "comparator", ""
    if row.reference_parity_ok and math.isfinite(size) and not size > row.reference_parity_tolerance:
        return "exact", note
    return "not_run", note or "the file holds no ruling"


def _without_output(reason: str) -> tuple[str, str, str]:
    """The verdict, the status and the reason."""
    if _LACKING.match(reason):
        return "not_available", "skipped", reason
    if _SKIPPED.match(reason):
        return "not_run", "skipped", reason
    return "not_run" if _TIMEOUT.match(reason) else "error", "failed", f"execution: {reason}"


def _filled(row: Any) -> tuple[Any, ...]:
    if not row.ok:
        verdict, status, reason = _without_output(row.reason)
        binding = "not_applicable" if row.kind.endswith("external") else verdict
        return binding, None, "", verdict, None, "", status, reason
    (first, first_note), (second, second_note) = _gate_1(row), _gate_2(row)
    gates = (("Gate 1", first, first_note), ("Gate 2", second, second_note))
    if failed := [f"{gate} {verdict} ({note})" for gate, verdict, note in gates if _OK.get(verdict) is False]:
        status, reason = "failed", f"observation: {'; '.join(failed)}"
    elif first == "not_run" and row.binding_parity_ok:
        status, reason = "skipped", f"Gate 1: {first_note}"
    elif second == "exact" or (first == "exact" and row.reference_kind == _NO_ORACLE):
        status, reason = "passed", ""
    elif second == "comparator":
        status, reason = "skipped", "comparator: this row is the oracle"
    else:
        status, reason = "skipped", f"no comparator: {second_note}"
    return first, _OK.get(first), first_note, second, _OK.get(second), second_note, status, reason


def with_verdicts(table: pd.DataFrame) -> pd.DataFrame:
    """Add what that harness leaves out. What it did not rule on is `not_run`, never a pass."""
    filled = pd.DataFrame(map(_filled, table.itertuples()), table.index, list(_FILLED), dtype=object)
    strict = table["reference_parity_tolerance"] <= LOOSEST_STRICT_TOLERANCE
    return table.assign(
        **{name: filled[name] for name in _FILLED},
        evidence_strength=strict.map({True: "strict", False: "qualitative"}).astype(object),
    )
