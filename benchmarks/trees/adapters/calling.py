"""How an adapter's operations are called, and why its own bug cannot pass for a library's refusal."""

import csv
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from .keys import Observations

#: A malformed case also carries, under this prefix, the well-formed twin of each argument that is at fault.
CONTROL = "control_"


def unsupported(what: str) -> NotImplementedError:
    return NotImplementedError(f"unsupported: {what}")


def table(path: Path) -> dict[str, list[str]]:
    """A fixture's rows by taxon, without its header."""
    with path.open(encoding="utf-8", newline="") as stream:
        return {taxon: cells for taxon, *cells in list(csv.reader(stream, delimiter="\t"))[1:]}


def square(path: Path) -> tuple[list[str], list[list[float]]]:
    rows = table(path)
    return list(rows), [list(map(float, cells)) for cells in rows.values()]


def _raised_in(package: str, error: Exception) -> bool:
    """Whether the library was entered after the adapter's last line."""
    entered = False
    for frame, _ in traceback.walk_tb(error.__traceback__):
        own = Path(frame.f_code.co_filename).parent == Path(__file__).parent
        entered = not own and (entered or frame.f_globals["__name__"].partition(".")[0] == package)
    return entered


def binder(operations: Mapping[str, Any], package: str) -> Callable[[Any], Callable[[], Observations]]:
    """The `bind` of an adapter whose operations take a case's fixtures and parameters as keywords.

    Only an error in the timed call counts as a refusal. So a malformed case is tried here first, where an
    error fails the row: its twin must work, and whatever the malformed input raises must come from `package`.
    """

    def bind(call: Any) -> Callable[[], Observations]:
        if call.function not in operations:
            raise unsupported(f"it has no operation for {call.function}")
        given = {**vars(call.data), **call.params}
        twin = {
            name.removeprefix(CONTROL): given.pop(name) for name in list(given) if name.startswith(CONTROL)
        }
        operation = partial(operations[call.function], **given)
        if twin:
            operation(**twin)
            try:
                operation()
            except Exception as error:
                if not _raised_in(package, error):
                    raise
        return operation

    return bind
