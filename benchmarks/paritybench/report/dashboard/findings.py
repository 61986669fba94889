"""Each disagreement once, however many backends, cells and thread counts show it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .marks import FAILURES, WRONG, Entry, cell_label, gate_2_words
from .values import Description, Referenced, facts, grouped, listed

_MOST_CASES = 6
_MOST_COMMANDS = 3
_BETWEEN_NOTES = re.compile(r"(?<=-labelled\)) ")


@dataclass(frozen=True)
class Case:
    """The rows of one cell that failed in the same words."""

    cell: str
    backends: tuple[str, ...]
    size: str
    entry: Entry


@dataclass(frozen=True)
class Finding:
    title: str
    #: Its most telling row comes first.
    entries: list[Entry]
    review: str
    explanation: str
    cases: list[Case]
    further_cases: int
    commands: list[str]
    oracle: Referenced | None

    @property
    def first(self) -> Entry:
        return self.entries[0]

    @property
    def backends(self) -> list[str]:
        return list(dict.fromkeys(each.row.backend for each in sorted(self.entries, key=lambda e: e.order)))

    @property
    def only_stand_ins(self) -> bool:
        return all(each.side == 1 for each in self.entries)

    @property
    def versions(self) -> str:
        return listed(facts(self.first.row.versions_json))


def _kind(entry: Entry) -> str:
    row = entry.row
    who = row.backend if entry.external else "the library"
    if row.binding_verdict in WRONG:
        return f"a {'thread count or build' if entry.core else 'binding'} differs from the baseline (Gate 1)"
    if row.reference_verdict in WRONG:
        return f"{who} differs from the oracle (Gate 2)"
    caller = row.backend if entry.external else "a call"
    return f"{caller} fails" if row.reference_verdict == "error" else f"{caller} times out"


def _size(entry: Entry) -> str:
    row = entry.row
    gates = (
        ("Gate 1", row.binding_verdict, row.binding_verdict, row.binding_parity_note),
        ("Gate 2", row.reference_verdict, gate_2_words(row), row.reference_parity_note),
    )
    return (
        ". ".join(f"{gate} {words}: {note}" for gate, verdict, words, note in gates if verdict in WRONG)
        or row.reason
    )


def _causes(entry: Entry) -> Iterator[tuple[str, str]]:
    """A row that fails both gates can have two reviews, and so belong to two findings."""
    row = entry.row
    if not row.review_verdict:
        yield "", _kind(entry)
        return
    names, notes = row.review_name.split(), _BETWEEN_NOTES.split(row.review_note)
    if len(names) == len(notes):
        yield from zip(names, notes, strict=True)
    else:
        yield row.review_name or row.review_verdict, row.review_note


def _finding(review: str, explanation: str, entries: list[Entry], about: Description) -> Finding:
    def telling(entry: Entry) -> tuple[int, ...]:
        """The plainest row that shows this alone."""
        row = entry.row
        return (
            row.review_name != review,
            entry.side,
            row.dataset != "default",
            not entry.core,
            row.threads,
            row.n * row.p,
        )

    entries = sorted(entries, key=telling)
    groups = grouped(entries, lambda each: (cell_label(each.row), _size(each)))
    cases = [
        Case(cell, tuple(dict.fromkeys(each.row.backend for each in found)), size, found[0])
        for (cell, size), found in groups.items()
    ]
    # One command for each set of backends and each error; the same gate in another cell adds nothing.
    distinct = grouped(cases, lambda case: (case.backends, case.entry.row.ok or case.size))
    commands = [alike[0].entry.row.command for alike in distinct.values()]
    first = entries[0]
    one_cause = review or (first.core and first.row.ok)
    return Finding(
        title=f"{first.row.algorithm}: {_kind(first)}",
        entries=entries,
        review=review,
        explanation=explanation if review else "",
        cases=cases[:_MOST_CASES],
        further_cases=max(0, len(cases) - _MOST_CASES),
        commands=list(filter(None, commands))[: 1 if one_cause else _MOST_COMMANDS],
        oracle=about.references[0] if about.references and first.row.reference_verdict in WRONG else None,
    )


def findings_of(entries: Sequence[Entry], about: Description) -> list[Finding]:
    """Those of one method, the unreviewed first."""
    causes: dict[tuple[str, str], list[Entry]] = {}
    for each in entries:
        for cause in _causes(each) if each.state in FAILURES else ():
            causes.setdefault(cause, []).append(each)
    return [_finding(*cause, causes[cause], about) for cause in sorted(causes)]
