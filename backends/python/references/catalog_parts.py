"""What the references of the catalog's methods have in common."""

from collections.abc import Callable
from typing import Any

import numpy as np

Outputs = dict[str, Any]


def transformed(data: Any, transform: Callable[[Any], Any]) -> Outputs:
    return {"transformed": transform(data.X), "heldout": lambda: transform(data.X_heldout)}


def row_by_row(data: Any, transform: Callable[[Any], Any]) -> Outputs:
    return transformed(data, lambda rows: np.array([transform(row) for row in rows]))


def intervals(columns: int, width: int, step: int) -> list[slice]:
    return [slice(start, start + width) for start in range(0, columns, step)]


def window(column: int, reach: int) -> slice:
    """The columns within `reach` of this one."""
    return slice(max(0, column - reach), column + reach + 1)


def only(**settings: tuple[Any, Any]) -> None:
    """Decline unless each setting, given as (its value, the one value that the reference has), matches."""
    for name, (value, supported) in settings.items():
        if value != supported:
            raise NotImplementedError(f"this reference has only {name}={supported}")
