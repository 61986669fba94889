"""Tree parity: five Python libraries against R's ape, live or from tracked snapshots."""

from ..files import BUNDLED
from ..registry.loader import import_in_package

_COMMAND = import_in_package(BUNDLED / "benchmarks" / "trees" / "cli.py")
configure, execute = _COMMAND.configure, _COMMAND.execute
