"""Which columns of a user's table are targets, which are features, and how to say so."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..errors import UsageError, unknown

_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)?(?:e[+-]?[0-9]+)?")
_ANY_NUMBER = re.compile(r"[0-9]+(?:[., ][0-9]+)*(?:e[+-]?[0-9]+)?")
#: What pandas and R's readr call an index column that had no name.
_UNNAMED = re.compile(r"|unnamed: \d+|\.\.\.\d+")
_IDENTIFIER = re.compile(
    r"(.*[ .-])?(id|index|name)|(sample|row|obs|spectrum)?[ .-]?(id|no\.?|nr\.?|number|name|#)?"
)
_SMALLEST_SERIES = 3
_RANGE = ".."


def spelling(name: str) -> str:
    """What names have in common if they differ only in case, spacing or the form of a number."""
    plain = " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())
    return repr(float(plain.replace(",", "."))) if _NUMBER.fullmatch(plain) else plain


@dataclass(frozen=True)
class Columns:
    """Positions in the header."""

    targets: list[int]
    features: list[int]
    #: True: the header did not single out the features, so those that hold text or a count are to go.
    provisional: bool = False


def label(header: Sequence[str], index: int) -> str:
    return repr(header[index][:60]) if header[index] else f"{index + 1} (unnamed)"


def listing(header: Sequence[str], indices: Collection[int]) -> str:
    """Every column, with a run of numbered ones given by its ends."""
    runs: list[list[int]] = []
    for index in indices:
        if runs and runs[-1][-1] == index - 1 and _series(header[index]) == _series(header[index - 1]):
            runs[-1].append(index)
        else:
            runs.append([index])
    ends = ([label(header, index) for index in dict.fromkeys([run[0], run[-1]])] for run in runs)
    return ", ".join(" to ".join(pair) for pair in ends)


def _series(name: str) -> str:
    """The name without its numbers: 1100 nm and 1102,5 nm are of one series."""
    return _ANY_NUMBER.sub("\0", spelling(name))


def _places(header: Sequence[str], name: str) -> list[int]:
    exact = [index for index, each in enumerate(header) if each == name]
    wanted = spelling(name)
    return exact or [index for index, each in enumerate(header) if spelling(each) == wanted]


def _place(header: Sequence[str], name: str) -> int:
    places = _places(header, name)
    if not places:
        raise unknown("column", name, header)
    if len(places) > 1:
        raise UsageError(f"{name!r} names both column {places[0] + 1} and {places[1] + 1}; rename one")
    return places[0]


def _named(header: Sequence[str], names: Sequence[str]) -> set[int]:
    """Each name is a column, or FIRST..LAST."""
    found: set[int] = set()
    for name in names:
        if _RANGE in name and not _places(header, name):
            first, last = sorted(_place(header, end) for end in name.split(_RANGE, 1))
            found.update(range(first, last + 1))
        else:
            found.update(_places(header, name) or [_place(header, name)])
    return found


def _spectrum(header: Sequence[str], free: Sequence[int]) -> list[int]:
    """The columns of the largest numbered series, such as wavelengths, if there is one."""
    series = {index: _series(header[index]) for index in free}
    for largest, count in Counter(each for each in series.values() if "\0" in each).most_common(1):
        if count >= _SMALLEST_SERIES:
            members = [index for index in free if series[index] == largest]
            for index in free:
                if members[0] < index < members[-1] and series[index] != largest:
                    raise UsageError(
                        f"column {label(header, index)} stands among the features "
                        f"{label(header, members[0])} to {label(header, members[-1])} but is not named like "
                        "them; leave it out with --ignore, or take it with --features FIRST..LAST"
                    )
            return members
    return []


def choose(
    header: Sequence[str], targets: Sequence[str], features: Sequence[str], ignore: Sequence[str]
) -> Columns:
    responses = [_place(header, name) for name in targets]
    if len(set(responses)) < len(responses):
        raise UsageError("--target names one column twice")
    taken = {*responses, *_named(header, ignore)}
    if features:
        return Columns(responses, sorted(_named(header, features) - taken))
    free = [i for i, name in enumerate(header) if i not in taken and not _UNNAMED.fullmatch(spelling(name))]
    if spectrum := _spectrum(header, free):
        return Columns(responses, spectrum)
    plain = [index for index in free if not _IDENTIFIER.fullmatch(spelling(header[index]))]
    return Columns(responses, plain, provisional=True)
