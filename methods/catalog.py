"""."""

from pathlib import Path

from paritybench import Method


def catalog(library: Path | None) -> list[Method]:
    return []
