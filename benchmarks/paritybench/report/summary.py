"""The closing summary: each non-pass, then the denominators."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..plan.model import Plan
from ..records.results import Result

_LONGEST_REASON = 300


def cell_name(result: Result) -> str:
    label = "" if result.dataset == "default" else f" {result.dataset}"
    return f"{result.algorithm} {result.n}x{result.p}{label}"


def row_name(result: Result) -> str:
    threads = f" t{result.threads}" if result.threads != 1 else ""
    build = f" [{result.libp4a_build}]" if result.libp4a_build not in ("", "wheel") else ""
    return result.backend + threads + build


def one_line(text: str, longest: int = _LONGEST_REASON) -> str:
    """A backend's message may hold line breaks and terminal escapes."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text[: 2 * longest]).split())
    return text if len(text) <= longest else f"{text[:longest]}..."


def _section(title: str, entries: Iterable[tuple[str, str, str]]) -> Iterator[str]:
    """Entries are (subject, member, what); members that share the other two share a line."""
    groups: dict[tuple[str, str], dict[str, None]] = {}
    for subject, member, what in entries:
        groups.setdefault((subject, what), {})[member] = None
    if groups:
        yield f"{title}:"
    for (subject, what), members in groups.items():
        names = list(members)
        listed = ", ".join(names[:12]) + (f" and {len(names) - 12} more" if len(names) > 12 else "")
        yield f"  {subject}: {listed}: {one_line(what)}"


def _skip_kind(result: Result) -> str:
    if result.reason.startswith("comparator"):
        return "comparator"
    return "not_available" if result.reference_verdict == "not_available" else "not_run"


def _qualified(result: Result, text: str) -> str:
    loose = result.evidence_strength == "qualitative" and result.reference_parity_ok is False
    return f"(qualitative) {text}" if loose else text


def denominators(plan: Plan, results: Sequence[Result]) -> dict[str, int]:
    statuses = Counter(result.status for result in results)
    return {
        "registered": plan.registered,
        "methods": len({job.method for job in plan.jobs}),
        "selected": sum(len(job.rows) for job in plan.jobs),
        "executed": sum(result.ok or result.status == "failed" for result in results),
        **{status: statuses[status] for status in ("passed", "failed", "skipped")},
    }


def summary(plan: Plan, results: Sequence[Result], ran_now: int) -> Iterator[str]:
    failed = [result for result in results if result.status == "failed"]
    new = [result for result in failed if result.unreviewed_failure]
    skipped = [result for result in results if result.status == "skipped"]
    kinds = Counter(map(_skip_kind, skipped))
    lacking = (
        (row_name(r), r.algorithm, re.sub(rf"\b{re.escape(r.algorithm)}$", "such method", r.reason))
        for r in skipped
        if _skip_kind(r) == "not_available"
    )
    yield from _section("Not available", lacking)
    yield from _section(
        "Not run", ((row_name(r), cell_name(r), r.reason) for r in skipped if _skip_kind(r) == "not_run")
    )
    known = (r for r in failed if r.review_verdict)
    yield from _section(
        "Failed, reviewed",
        ((cell_name(r), row_name(r), _qualified(r, f"{r.review_verdict} ({r.review_name})")) for r in known),
    )
    yield from _section(
        "Unstable", ((cell_name(r), row_name(r), r.note) for r in results if "fresh worker" in r.note)
    )
    yield from _section(
        "FAILED, not reviewed", ((cell_name(r), row_name(r), _qualified(r, r.reason)) for r in new)
    )
    count = denominators(plan, results)
    loose = sum(r.status == "passed" and r.evidence_strength == "qualitative" for r in results)
    skips = ", ".join(f"{number} {kind}" for kind, number in sorted(kinds.items()))
    yield f"Methods: registered {count['registered']}, selected {count['methods']}."
    yield (
        f"Rows: selected {count['selected']}, executed {count['executed']}, "
        f"passed {count['passed']} ({loose} qualitative), failed {count['failed']} ({len(new)} unreviewed), "
        f"skipped {count['skipped']}{f' ({skips})' if skips else ''}. "
        f"{ran_now} ran now, the rest earlier or not at all."
    )
