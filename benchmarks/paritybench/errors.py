"""The failures that the command line reports in one line, with exit status 2."""

from collections.abc import Iterable
from difflib import get_close_matches


class UsageError(Exception):
    """Bad input or a broken set-up. The message names the cause and, where there is one, the remedy."""


def unknown(what: str, name: str, known: Iterable[str]) -> UsageError:
    """An error for a misspelt name that suggests the nearest known one."""
    by_case = {candidate.lower(): candidate for candidate in known}
    nearest = get_close_matches(name.lower(), by_case, n=1, cutoff=0.3)
    hint = f"; did you mean {by_case[nearest[0]]!r}?" if nearest else ""
    return UsageError(f"unknown {what} {name!r}{hint}")
