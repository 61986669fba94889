"""The rows arranged for reading: methods, the lines of their tables, and the counts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...records.results import Result
from .changes import Change
from .findings import Finding, findings_of
from .marks import NEW_FAILURES, PASSES, SIDES, STATES, Entry, cell_label
from .values import Description, description, facts, grouped, settings

UNCOVERED = "uncovered"
_MOST_VALUES = 6


@dataclass(eq=False)
class Line:
    """Rows that did the same work on the same host, and so may be ranked against each other."""

    entries: list[Entry]
    label: str
    #: The fastest external library that passed, or is the oracle.
    rival: Entry | None = None
    #: The fastest of the library's own rows that passed.
    best: Entry | None = None

    @property
    def row(self) -> Result:
        return self.entries[0].row

    def rank(self) -> None:
        timed = sorted(
            (each for each in self.entries if sound(each)), key=lambda each: each.row.median_ms or 0
        )
        if len(self.entries) > 1 and any(each.state in PASSES for each in timed):
            timed[0].fastest = True
        self.rival = next((each for each in timed if each.external), None)
        self.best = next((each for each in timed if each.side == 0 and each.state in PASSES), None)
        for each in timed if self.rival else ():
            assert self.rival and self.rival.row.median_ms and each.row.median_ms
            each.ratio = each.row.median_ms / self.rival.row.median_ms


def sound(entry: Entry) -> bool:
    """Whether its time may be compared: a wrong answer can be had at any speed."""
    row = entry.row
    return bool(row.median_ms and 0 < row.median_ms < float("inf")) and entry.state in (*PASSES, "comparator")


def _work(entry: Entry) -> tuple[int, str, int, int, str, str, str]:
    row = entry.row
    return row.threads, row.dataset, row.n * row.p, row.n, row.host, row.params_json, str(row.seed_base)


def _lines(entries: Sequence[Entry]) -> list[Line]:
    groups = grouped(entries, _work)
    alike = Counter(work[:5] for work in groups)
    lines = []
    for work in sorted(groups):
        row = groups[work][0].row
        apart = f" ({settings(row.params_json)}; seed {row.seed_base})" if alike[work[:5]] > 1 else ""
        lines.append(Line(groups[work], cell_label(row) + apart))
        lines[-1].rank()
    return lines


class Method:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries = sorted(entries, key=lambda each: each.order)
        self.name = entries[0].row.algorithm
        self.lines = _lines(self.entries)
        self.about: Description = description(entries[0].row.method_json)
        self.counts = Counter(each.state for each in entries)
        oracles = {
            (each.row.reference_id, each.row.reference_kind) for each in entries if each.row.reference_id
        }
        self.oracle, self.oracle_kind = min(oracles, default=("", ""))
        self.findings = findings_of([each for line in self.lines for each in line.entries], self.about)

    @property
    def uncovered(self) -> bool:
        return self.about.family == UNCOVERED

    @cached_property
    def evidence(self) -> str:
        """What Gate 2 has said of the library's rows, at best; where it has none, of the external ones."""
        tested = [each for each in self.entries if not each.external] or self.entries
        judged = {each.row.evidence_strength for each in tested if each.row.reference_parity_ok is not None}
        if self.uncovered:
            return UNCOVERED
        return min(judged) if judged else "Gate 2 not run" if self.oracle else "no oracle"


@dataclass(frozen=True)
class Setup:
    """One backend as it ran on one host."""

    entry: Entry
    facts: dict[str, str]


class Board:
    def __init__(self, entries: list[Entry], changes: list[Change] | None) -> None:
        """`changes` is None if there is nothing earlier to compare with."""
        by_name = grouped(entries, lambda each: each.row.algorithm)
        self.methods = [Method(by_name[name]) for name in sorted(by_name)]
        self.entries = [each for method in self.methods for line in method.lines for each in line.entries]
        self.changes = changes
        self.hosts = sorted({each.row.host for each in entries})
        self.builds = sorted({each.row.libp4a_build for each in entries if not each.external} - {""})
        self.findings: list[Finding] = [each for method in self.methods for each in method.findings]
        self.counts = Counter(each.state for each in self.entries)
        self.states = {name: state for name, state in STATES.items() if self.counts[name]}
        self.new_failures = sum(self.counts[state] for state in NEW_FAILURES)
        self.evidence = Counter(method.evidence for method in self.methods)

    @cached_property
    def denominators(self) -> dict[str, Counter[str]]:
        """For each side and for all, the rows in each state and each status."""
        counts = {side: Counter[str]() for side in SIDES}
        for each in self.entries:
            counts[SIDES[each.side]][each.state] += 1
        counts = {side: found for side, found in counts.items() if found} | {"All": Counter(self.counts)}
        for found in counts.values():
            totals = {
                "rows": found.total(),
                "executed": found.total() - found["not_run"] - found["not_available"],
            }
            for name, state in STATES.items():
                found[state.total] += found[name]
            found.update(totals)
        return counts

    @cached_property
    def stand_ins(self) -> dict[str, list[str]]:
        """The stand-in backends, under the note that the suite gives them."""
        notes = {each.entry.row.backend: each.facts.get("note", "") for each in self.setups}
        names = sorted({each.row.backend for each in self.entries if each.side == 1})
        return grouped(names, lambda name: notes.get(name, ""))

    @cached_property
    def setups(self) -> list[Setup]:
        found = grouped(self.entries, lambda e: (e.row.host, e.order, e.row.versions_json))
        merged: dict[object, tuple[Entry, dict[str, set[str]]]] = {}
        for (host, order, versions), entries in sorted(found.items()):
            for name, value in facts(versions).items():
                merged.setdefault((host, order), (entries[0], {}))[1].setdefault(name, set()).add(value)
        # A fact with many values, such as a method's class, says nothing of the backend.
        return [
            Setup(
                entry,
                {
                    name: " / ".join(sorted(values))
                    for name, values in known.items()
                    if len(values) <= _MOST_VALUES
                },
            )
            for entry, known in merged.values()
        ]
