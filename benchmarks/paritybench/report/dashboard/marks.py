"""What each row shows: one state, and the words of its relevant gate."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from ...records.results import Result


class State(NamedTuple):
    emoji: str
    #: For HTML, where fonts may lack emoji.
    glyph: str
    #: The denominator that counts it.
    total: str
    label: str
    meaning: str


#: From the most to the least alarming.
STATES = {
    "failed": State("❌", "✗", "failures", "failed gate", "A gate failed, and no review covers it."),
    "error": State(
        "💥",
        "!",
        "failures",
        "error",
        "The backend failed or gave no usable output, and no review covers it.",
    ),
    "timeout": State(
        "⌛", "T", "failures", "timeout", "The backend ran out of time, and no review covers it."
    ),
    "reviewed": State(
        "🔻", "▼", "failures", "reviewed failure", "Still a failure. A review says what is known of it."
    ),
    "core_fails": State(
        "🔶", "△", "passes", "core fails", "It passes on what it gives, but matches a core that fails Gate 2."
    ),
    "unjudged": State(
        "❔", "?", "skips", "no ruling", "It ran, but a gate could not rule on it. Not a pass."
    ),
    "not_run": State("💤", "○", "skips", "not run", "Skipped, or its environment was unavailable."),
    "gate_1": State(
        "🔷", "=", "passes", "Gate 1 only", "It matches the baseline. No oracle says whether both are right."
    ),
    "qualitative": State(
        "🟡",
        "≈",
        "passes",
        "qualitative pass",
        "It passes a rule too loose to tell a wrong answer from a right one.",
    ),
    "pass": State("✅", "✓", "passes", "strict pass", "Within tolerance, under a strict Gate 2 rule."),
    "comparator": State("🎯", "◎", "skips", "comparator", "The oracle or the baseline itself. Not a pass."),
    "not_available": State(
        "🚫", "⊘", "skips", "not available", "This backend does not implement the method."
    ),
}
NEW_FAILURES = ("failed", "error", "timeout")
FAILURES = (*NEW_FAILURES, "reviewed")
PASSES = ("pass", "qualitative", "gate_1")
WRONG = ("drift", "divergent")

_cell = attrgetter("algorithm", "dataset", "n", "p")


@dataclass(slots=True, eq=False)
class Entry:
    """A row as the dashboards show it."""

    row: Result
    state: str
    words: str
    fastest: bool = False
    #: Its time over that of the fastest passing external library on the same line.
    ratio: float | None = None

    @property
    def external(self) -> bool:
        return self.row.kind.endswith("external")

    @property
    def core(self) -> bool:
        return self.row.kind.endswith("core")

    @property
    def side(self) -> int:
        """An index into `SIDES`."""
        return 2 if self.external else int(bool(self.row.stand_in))

    @property
    def order(self) -> tuple[int, bool, str, str]:
        return self.side, not self.core, self.row.backend, self.row.libp4a_build


SIDES = ("The library's own", "Stand-in bindings", "External libraries")


def sized(row: Result) -> bool:
    """A fixture has no size to choose, so its command names none, and its n and p mean nothing."""
    return not row.command or " --sizes " in row.command or " --data " in row.command


def cell_label(row: Result) -> str:
    if not sized(row):
        return row.dataset
    return f"{row.n}x{row.p}" + ("" if row.dataset == "default" else f" {row.dataset}")


def gate_2_words(row: Result) -> str:
    loose = row.evidence_strength != "strict" and row.reference_verdict in ("exact", *WRONG)
    return row.reference_verdict + " (qualitative)" * loose


def _failure(row: Result, by_gate_1: bool) -> tuple[str, str]:
    first, second = row.binding_verdict, gate_2_words(row)
    if first in WRONG and by_gate_1:
        return "failed", first
    if first in WRONG:
        return "failed", f"{second}, Gate 1 {first}"
    if row.reference_verdict in WRONG:
        return "failed", f"{first}, but Gate 2 {second}" if by_gate_1 else second
    return ("timeout", "timeout") if row.reference_verdict == "not_run" else ("error", "error")


def _mark(row: Result, core_fails: bool) -> tuple[str, str]:
    first, second = row.binding_verdict, row.reference_verdict
    by_gate_1 = row.kind.endswith("binding") and first in ("exact", *WRONG)
    if row.status == "failed" or first in WRONG or second in (*WRONG, "error"):
        state, words = _failure(row, by_gate_1)
        return ("reviewed", f"{words}, reviewed") if row.review_verdict else (state, words)
    if not row.ok:
        return ("not_available", "not available") if second == "not_available" else ("not_run", "not run")
    if second == "comparator":
        return "comparator", "oracle"
    if core_fails and by_gate_1:
        return "core_fails", "exact, but the core fails Gate 2"
    if row.status == "passed" and second == "exact":
        return "pass" if row.evidence_strength == "strict" else "qualitative", gate_2_words(row)
    if row.status == "passed" and first == "exact":
        return "gate_1", "exact, Gate 1 only"
    if first == "comparator" and not row.reference_id:
        return "comparator", "baseline, no oracle"
    if second == "exact":
        return "unjudged", f"{gate_2_words(row)}, but no Gate 1 ruling"
    return "unjudged", "exact, but Gate 2 not run" if by_gate_1 else "Gate 2 not run"


def entries_of(rows: Sequence[Result]) -> list[Entry]:
    # pls4all's own CSVs name a baseline by its backend alone.
    failing = {
        (*_cell(row), name)
        for row in rows
        if row.reference_verdict in WRONG
        for name in (f"{row.backend} t{row.threads} {row.libp4a_build}".rstrip(), row.backend)
    }
    return [Entry(row, *_mark(row, (*_cell(row), row.binding_baseline) in failing)) for row in rows]
