"""The branch-coordinate audit, which has a command line of its own."""

from ..files import BUNDLED
from ..registry.loader import import_in_package


def main(argv: list[str]) -> int:
    return int(import_in_package(BUNDLED / "benchmarks" / "branches" / "cli.py").main(argv))
