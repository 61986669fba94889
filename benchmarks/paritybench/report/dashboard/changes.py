"""What differs from earlier rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from ...records.results import IDENTITY, Result
from ...records.statistics import FEWEST_FOR_NOISE
from ..table import UNKNOWN_HOST
from .marks import FAILURES, NEW_FAILURES, PASSES, Entry

#: From the most to the least alarming.
KINDS = (
    "newly failing",
    "no longer passing",
    "verdict changed",
    "slower",
    "removed",
    "now passing",
    "faster",
    "added",
)
#: A smaller change in time is not reported, even if the samples tell it apart.
SMALLEST_CHANGE = 1.1

_identity = attrgetter(*IDENTITY)


@dataclass(frozen=True, slots=True)
class Change:
    kind: str
    before: Entry | None
    after: Entry | None
    #: The time after over the time before, if that is the change.
    ratio: float | None = None

    @property
    def entry(self) -> Entry:
        entry = self.after or self.before
        assert entry
        return entry

    @property
    def row(self) -> Result:
        return self.entry.row


def _time_ratio(old: Result, new: Result) -> float | None:
    """Only for the same work on the same host, with intervals that do not overlap."""
    if (old.host, old.params_json) != (new.host, new.params_json) or new.host.startswith(UNKNOWN_HOST):
        return None
    if min(old.n_runs, new.n_runs) < FEWEST_FOR_NOISE or not (old.median_ms and new.median_ms):
        return None
    if not (old.ci_low_ms and old.ci_high_ms and new.ci_low_ms and new.ci_high_ms):
        return None
    ratio = new.median_ms / old.median_ms
    apart = new.ci_low_ms > old.ci_high_ms or new.ci_high_ms < old.ci_low_ms
    return ratio if apart and max(ratio, 1 / ratio) >= SMALLEST_CHANGE else None


def _change(old: Entry | None, new: Entry) -> Change | None:
    if new.state in FAILURES and (old is None or old.state not in FAILURES):
        return Change("newly failing" if old or new.state in NEW_FAILURES else "added", old, new)
    if old is None:
        return Change("added", old, new)
    if old.state == "reviewed" and new.state in NEW_FAILURES:
        return Change("newly failing", old, new)
    if (old.state in PASSES) != (new.state in PASSES):
        return Change("now passing" if new.state in PASSES else "no longer passing", old, new)
    if old.words != new.words:
        return Change("verdict changed", old, new)
    if new.state not in FAILURES and (ratio := _time_ratio(old.row, new.row)):
        return Change("slower" if ratio > 1 else "faster", old, new, ratio)
    return None


def changes(earlier: Sequence[Entry], entries: Sequence[Entry], *, complete: bool) -> list[Change] | None:
    """`complete`: `earlier` is a whole run, so a row that only one side has was added or removed."""
    if not earlier:
        return None
    before = {_identity(each.row): each for each in earlier}
    pairs = [(before.pop(_identity(each.row), None), each) for each in entries]
    found = [change for old, new in pairs if (old or complete) and (change := _change(old, new))]
    found += [Change("removed", old, None) for old in before.values()]
    return sorted(found, key=lambda change: (KINDS.index(change.kind), _identity(change.row)))
