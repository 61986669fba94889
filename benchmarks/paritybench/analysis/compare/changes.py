"""What changed between two sides, and which of it is a regression (docs/compare.md)."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from ...gates.compare import RANK, compare
from ...records.arrays import ArrayStore, Damaged, Values
from ...records.results import Result
from ...runner.session import Session
from ...workers.pool import REFUSED_BUILD, WRONG_BUILD
from . import speed
from .sides import Entry, Place, Side
from .speed import Ratio

#: Rows from two sittings differ only if every sample of one is this many times every sample of the other.
UNPAIRED_FACTOR = 1.5
FEWEST_UNPAIRED = 5

_GATES = {"Gate 1": "binding_verdict", "Gate 2": "reference_verdict"}


@dataclass(frozen=True)
class Change:
    #: verdict, numbers or speed.
    kind: str
    text: str
    regression: bool = False


@dataclass
class Comparison:
    old: Side
    new: Side
    #: The rows that say something of the two sides; the list is empty where nothing changed.
    changes: dict[Place, list[Change]] = field(default_factory=dict)
    #: The other rows, with why. Those that neither side implements are left out.
    not_compared: dict[Place, str] = field(default_factory=dict)
    ratios: dict[Place, Ratio] = field(default_factory=dict)
    #: Why the answer is incomplete.
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def result(self, place: Place) -> Result:
        return (self.new.entries.get(place) or self.old.entries[place]).result

    @property
    def regressions(self) -> list[Place]:
        return [place for place, changes in self.changes.items() if any(c.regression for c in changes)]

    @property
    def ran_on_both(self) -> dict[Place, tuple[Entry, Entry]]:
        both = (place for place in self.changes if place in self.old.entries and place in self.new.entries)
        pairs = {place: (self.old.entries[place], self.new.entries[place]) for place in both}
        return {place: pair for place, pair in pairs.items() if all(_ran(each.result) for each in pair)}

    @property
    def exit_status(self) -> int:
        return 1 if self.regressions else 2 if self.problems else 0


def _ran(result: Result) -> bool:
    return result.ok and result.reference_verdict != "error"


def _held_back(result: Result) -> bool:
    """The engine chose not to start it: for the budget, the cores, or a timeout on a smaller cell."""
    return not result.ok and result.reason.startswith("skipped: ")


def does_not_load(result: Result) -> bool:
    absent = not result.ok and result.status == "skipped" and result.reference_verdict == "not_run"
    return absent and not _held_back(result)


def _state(entry: Entry | None) -> str:
    if entry is None:
        return "absent"
    result = entry.result
    if result.status == "failed":
        return f"failed ({result.reason})"
    if _ran(result):
        return "passed" if result.status == "passed" else "ran"
    return f"{result.reference_verdict} ({result.reason})"


def _other_inputs(old: Result, new: Result) -> bool:
    """A spreadsheet may have rounded a seed, which then says nothing."""
    seeds, params = (old.seed_base, new.seed_base), (old.params_json, new.params_json)
    if all(str(seed).isdigit() for seed in seeds) and seeds[0] != seeds[1]:
        return True
    try:
        return bool(msgspec.json.decode(params[0]) != msgspec.json.decode(params[1]))
    except msgspec.DecodeError:  # pls4all's own CSVs have none
        return False


def _obstacle(old: Entry | None, new: Entry | None) -> str:
    """Why the rows say nothing of the two sides."""
    for side, entry in ("old", old), ("new", new):
        if entry and any(words in entry.result.reason for words in (WRONG_BUILD, REFUSED_BUILD)):
            return f"the binding refused the {side} build and loaded another file"
        if entry and _held_back(entry.result):
            return f"on the {side} side, {entry.result.reason}"
    if old and new and does_not_load(old.result) and does_not_load(new.result):
        return new.result.reason
    if old and new and not old.source and _other_inputs(old.result, new.result):
        return "the two rows have other parameters or another seed"
    return ""


def _availability(old: Entry | None, new: Entry | None) -> Iterator[Change]:
    """At least one side gave no output."""
    if _state(old) == _state(new):
        return
    lost = bool(old and (_ran(old.result) or (old.result.status == "failed" and not new)))
    # A failure is not new if the old side failed too, or could not be tried.
    excused = bool(old and (old.result.status == "failed" or does_not_load(old.result)))
    newly_failing = bool(new and new.result.unreviewed_failure and not excused)
    yield Change("verdict", f"{_state(old)} → {_state(new)}", lost or newly_failing)


def _verdicts(old: Result, new: Result) -> Iterator[Change]:
    for gate, column in _GATES.items():
        before, after = getattr(old, column), getattr(new, column)
        if before != after:
            note = getattr(new, column.replace("verdict", "parity_note"))
            why = f" ({note})" if note and RANK.get(after) else ""
            yield Change(
                "verdict", f"{gate} {before} → {after}{why}", RANK.get(after, 0) > RANK.get(before, 0)
            )


def _load(file: Path) -> Values:
    return ArrayStore(file.parents[1]).get(file.stem)


def _moved(old: Entry, new: Entry) -> dict[str, str]:
    """The observations that differ by more than Gate 1 allows between two bindings, with by how much."""
    moved = {}
    for name, file in old.arrays.items():
        if name in new.arrays and file.name != new.arrays[name].name:
            try:
                found = compare(
                    _load(new.arrays[name]), _load(file), None, primary=False, mask=name == "mask"
                )
            except Damaged:
                moved[name] = "by an unknown amount, as its arrays are not at hand"
            else:
                moved |= {name: found.note} if found.verdict != "exact" else {}
    return moved


def _gaps(old: Result, new: Result) -> Iterator[Change]:
    """Without arrays, a failed gate's own measure is all that tells one failure from another."""
    for gate, before, after, ok in (
        ("Gate 1", old.binding_parity_max_diff, new.binding_parity_max_diff, new.binding_parity_ok),
        ("Gate 2", old.reference_parity_rmse_rel, new.reference_parity_rmse_rel, new.reference_parity_ok),
    ):
        if ok is False and before and after and not math.isclose(before, after, rel_tol=1e-3):
            yield Change("numbers", f"{gate}'s difference {before:.4g} → {after:.4g}")


def _numbers(old: Entry, new: Entry) -> Iterator[Change]:
    if not (old.arrays and new.arrays):
        yield from _gaps(old.result, new.result)
        return
    if lost := sorted(old.arrays.keys() - new.arrays.keys()):
        yield Change("numbers", f"no longer gives {', '.join(lost)}", regression=True)
    if not (moved := _moved(old, new)):
        return
    text = "; ".join(f"{name} changed ({how})" for name, how in moved.items())
    result = new.result
    vouched = new.judged if result.reference_parity_ok and result.evidence_strength == "strict" else set()
    # Where Gate 2 failed on either side, its verdict says whether things got worse.
    if False in (old.result.reference_parity_ok, result.reference_parity_ok) or moved.keys() <= vouched:
        yield Change("numbers", text)
    else:
        yield Change("numbers", f"{text}; no strict oracle says that the new values are right", True)


def _implemented(entry: Entry | None) -> bool:
    return bool(entry and entry.result.reference_verdict != "not_available")


def compare_sides(old: Side, new: Side) -> Comparison:
    """Verdicts and numbers."""
    found = Comparison(old, new)
    for place in {**old.entries, **new.entries}:
        before, after = old.entries.get(place), new.entries.get(place)
        if not (_implemented(before) or _implemented(after)):
            continue
        if why := _obstacle(before, after):
            found.not_compared[place] = why
        elif before and after and _ran(before.result) and _ran(after.result):
            found.changes[place] = [*_verdicts(before.result, after.result), *_numbers(before, after)]
        else:
            found.changes[place] = list(_availability(before, after))
    # A binding that loads one build alone is a change, not a broken set-up.
    changed = {entry.result.reason for place in found.changes if (entry := old.entries.get(place))}
    found.problems = list(dict.fromkeys(each for each in old.problems + new.problems if each not in changed))
    if any("--budget" in why for why in found.not_compared.values()):
        found.problems.append("the --budget ran out before every row was compared")
    if not (found.ran_on_both or found.regressions):
        why = next(iter(found.not_compared.values()), "no row gave output on both sides")
        found.problems.insert(0, f"nothing was compared: {why}")
    return found


def _add_ratios(found: Comparison, ratios: Mapping[Place, Ratio]) -> None:
    found.ratios |= ratios
    for place, ratio in ratios.items():
        if ratio.verdict in ("slower", "faster"):
            text = (
                f"{ratio.verdict}: {ratio.old_ms:.3g} ms → {ratio.new_ms:.3g} ms, "
                f"ratio {ratio.estimate:.2f} ({ratio.low:.2f} to {ratio.high:.2f})"
            )
            found.changes[place].append(Change("speed", text, ratio.verdict == "slower"))


def add_paired_speed(found: Comparison, session: Session, threshold: float) -> None:
    pairs = {
        place: (old.source, new.source)
        for place, (old, new) in found.ran_on_both.items()
        if old.source and new.source and old.result.n_runs and new.result.n_runs
    }
    if not pairs:
        return
    ratios, failures = speed.measure(session, pairs, threshold)
    _add_ratios(found, ratios)
    if failures:
        place, why = next(iter(failures.items()))
        found.problems.append(
            f"{len(failures)} rows were not timed; {place.algorithm} {place.backend}: {why}"
        )
    found.notes.append(
        f"Ratios come from interleaved pairs of calls, in {speed.LOOKS[0]} to {speed.LOOKS[-1]} rounds "
        f"of fresh processes. The intervals hold together at {1 - speed.ALPHA:.0%} for the {len(pairs)} "
        "timed rows. A row is slower or faster if its interval excludes 1 and it changed by "
        f"{threshold * 100:g}% or more."
    )


def _unpaired(old: Result, new: Result, factor: float) -> Ratio | None:
    if old.host != new.host or min(old.n_runs, new.n_runs) < FEWEST_UNPAIRED:
        return None
    if not (old.min_ms and old.median_ms and old.max_ms and new.min_ms and new.median_ms and new.max_ms):
        return None
    low, high = new.min_ms / old.max_ms, new.max_ms / old.min_ms
    verdict = "slower" if low >= factor else "faster" if high <= 1 / factor else "same"
    return Ratio(new.median_ms / old.median_ms, low, high, verdict, old.median_ms, new.median_ms)


def add_unpaired_speed(found: Comparison, threshold: float) -> None:
    factor, pairs = max(UNPAIRED_FACTOR, 1 + threshold), found.ran_on_both
    ratios = {place: _unpaired(old.result, new.result, factor) for place, (old, new) in pairs.items()}
    _add_ratios(found, {place: ratio for place, ratio in ratios.items() if ratio})
    found.notes.append(
        f"The times in two CSVs are unpaired. Speed was compared for {len(found.ratios)} of {len(pairs)} "
        f"rows: those from the same host with {FEWEST_UNPAIRED} samples or more. An interval spans the "
        f"extreme samples, and counts as a change only if all of it is beyond a factor of {factor:g}. "
        "Compare two builds to see smaller changes."
    )
