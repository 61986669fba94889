"""For each row that differs between the first build and the last, the first build at which it does."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...environments.installers import say
from ...errors import UsageError
from ...plan.model import Plan
from ...report.markup import escape
from ...runner.session import Session
from .changes import Change, Comparison, add_paired_speed, compare_sides, does_not_load
from .report import closing, problems, section
from .sides import Place, Side, run_side


@dataclass(frozen=True)
class Turn:
    """Where one row changed."""

    last_same: str
    first_changed: str
    #: The builds between those two, on which the row cannot run.
    skipped: tuple[str, ...]
    changes: Sequence[Change]


@dataclass
class Bisection:
    builds: Sequence[str]
    ends: Comparison
    turns: dict[Place, Turn] = field(default_factory=dict)
    #: (build, row) -> why it could not run.
    skipped: dict[tuple[str, Place], str] = field(default_factory=dict)


def _only(side: Side, places: Sequence[Place]) -> Side:
    return Side(side.name, {place: side.entries[place] for place in places if place in side.entries})


def _fails_to_load(side: Side, place: Place) -> bool:
    return place in side.entries and does_not_load(side.entries[place].result)


def _middle(low: int, high: int, skipped: set[int]) -> int | None:
    candidates = [index for index in range(low + 1, high) if index not in skipped]
    return candidates[len(candidates) // 2] if candidates else None


class _Search:
    def __init__(
        self,
        session: Session,
        builds: Sequence[str],
        plan_for: Callable[[str], Plan],
        threshold: float | None,
    ) -> None:
        self.session, self.builds, self.plan_for, self.threshold = session, builds, plan_for, threshold
        first, last = plan_for(builds[0]), plan_for(builds[-1])
        self.found = Bisection(builds, self._compare(run_side(session, first), run_side(session, last)))

    def _compare(self, old: Side, new: Side) -> Comparison:
        found = compare_sides(old, new)
        if self.threshold:
            add_paired_speed(found, self.session, self.threshold)
        return found

    def _probe(self, build: str, places: Sequence[Place]) -> dict[Place, list[Change] | str]:
        """How each row differs from the first build's, or why this build cannot tell."""
        say(f"Trying {build}")
        ends, cells = self.found.ends, {place[:4] for place in places}
        try:
            plan = self.plan_for(build)
            jobs = [j for j in plan.jobs if (j.method.name, j.label, j.dataset.n, j.dataset.p) in cells]
            side = _only(run_side(self.session, replace(plan, jobs=tuple(jobs))), places)
        except UsageError as error:
            return dict.fromkeys(places, str(error))
        found = self._compare(_only(ends.old, places), side)
        answers: dict[Place, list[Change] | str] = {}
        for place in places:
            kinds = {change.kind == "speed" for change in ends.changes[place]}
            changes = [c for c in found.changes.get(place, ()) if (c.kind == "speed") in kinds]
            entry, ratio = side.entries.get(place), found.ratios.get(place)
            # A build that does not load is skipped, unless that is the very change that is sought.
            if entry and does_not_load(entry.result) and not _fails_to_load(ends.new, place):
                answers[place] = [] if _fails_to_load(ends.old, place) else entry.result.reason
            elif place in found.not_compared:
                answers[place] = found.not_compared[place].replace("the new build", "this build")
            elif kinds == {True} and not (ratio and ratio.verdict != "undecided"):
                answers[place] = "its speed could not be told from the first build's"
            else:
                answers[place] = changes
        return answers

    def narrow(self, low: int, high: int, skipped: set[int], rows: dict[Place, list[Change]]) -> None:
        """These rows are as at first at `low`, and have the given changes at `high`."""
        if not rows:
            return
        if (middle := _middle(low, high, skipped)) is None:
            between = tuple(self.builds[low + 1 : high])
            for place, changes in rows.items():
                self.found.turns[place] = Turn(self.builds[low], self.builds[high], between, changes)
            return
        answers = self._probe(self.builds[middle], list(rows))
        unable = {place: why for place, why in answers.items() if isinstance(why, str)}
        self.found.skipped |= {(self.builds[middle], place): why for place, why in unable.items()}
        self.narrow(low, middle, skipped, {p: a for p, a in answers.items() if a and isinstance(a, list)})
        self.narrow(middle, high, skipped, {p: rows[p] for p, a in answers.items() if not a})
        self.narrow(low, high, skipped | {middle}, {place: rows[place] for place in unable})


def bisect(
    session: Session, builds: Sequence[str], plan_for: Callable[[str], Plan], threshold: float | None
) -> Bisection:
    """With a `threshold`, a change of speed counts too. A row that changed is taken to stay changed."""
    search = _Search(session, builds, plan_for, threshold)
    changed = {place: changes for place, changes in search.found.ends.changes.items() if changes}
    search.narrow(0, len(builds) - 1, set(), changed)
    return search.found


def _blocks(found: Bisection) -> Iterator[str]:
    ends = found.ends
    yield f"## paritybench bisect: {escape(found.builds[0])} → {escape(found.builds[-1])}"
    yield f"Builds: {escape(', '.join(found.builds))}."
    yield f"Rows: {len(ends.changes)} compared, {len(found.turns)} changed."
    yield from problems(ends)
    groups: dict[str, list[tuple[Place, str]]] = {}
    for place, turn in sorted(
        found.turns.items(), key=lambda item: found.builds.index(item[1].first_changed)
    ):
        doubt = f", or at the skipped {', '.join(turn.skipped)}" if turn.skipped else ""
        title = f"First changed at {turn.first_changed}{doubt} (unchanged at {turn.last_same})"
        groups.setdefault(title, []).extend((place, change.text) for change in turn.changes)
    for title, entries in groups.items():
        yield from section(title, "Change", ends, entries)
    skipped = ((place, f"{build}: {why}") for (build, place), why in found.skipped.items())
    yield from section("Skipped builds", "Why", ends, skipped)
    yield from closing(ends)


def markdown(found: Bisection) -> str:
    return "\n\n".join(_blocks(found)) + "\n"
