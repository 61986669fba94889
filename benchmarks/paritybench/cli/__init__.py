"""The command line. Each command is a module with `configure(parser)` and `execute(args) -> exit status`."""

import argparse
import os
import signal
import sqlite3
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ..errors import UsageError, unknown

COMMANDS = {
    "run": "plan, execute, gate and write the CSV",
    "render": "dashboards from CSVs alone",
    "list": "methods, backends and references",
    "doctor": "what works here, and how to mend the rest",
    "setup": "install environments ahead of time",
    "oracles": "check or refresh the tracked snapshots",
    "review": "acknowledge a failure, bound to what it saw",
    "selftest": "plant faults and see which the gates catch",
    "explain": "why a row failed, with a script for a bug report",
    "evidence": "what may be claimed, and whether it is still fresh",
    "compare": "what changed between two builds, releases or CSVs",
    "bisect": "the first release at which a row changed",
    "init": "write a working suite for your own library",
    "parity": "tree parity against ape",
    "branches": "the branch-coordinate audit",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def _usage() -> str:
    lines = (f"  {name:<9} {job}" for name, job in COMMANDS.items())
    return "\n".join(["usage: paritybench COMMAND [--help]", "", *lines])


def _dispatch(argv: Sequence[str]) -> int:
    if not argv or argv[0] in ("-h", "--help"):
        print(_usage())
        return 0 if argv else 2
    if argv[0] == "--version":
        print(import_module("importlib.metadata").version("paritybench"))
        return 0
    name, *rest = argv
    if name not in COMMANDS:
        raise unknown("command", name, COMMANDS)
    command = import_module(f".{name}", __package__)  # only the chosen command pays for its imports
    if hasattr(command, "main"):  # a suite with a command line of its own
        return int(command.main(rest))
    parser = _Parser(f"paritybench {name}", description=command.__doc__, allow_abbrev=False)
    command.configure(parser)
    return int(command.execute(parser.parse_args(rest)))


def execute(argv: Sequence[str]) -> int:
    """Run a command and give its exit status."""
    try:
        return _dispatch(argv)
    except BrokenPipeError:
        return 141
    except (UsageError, OSError, sqlite3.OperationalError) as error:
        print(f"paritybench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("paritybench: interrupted", file=sys.stderr)
        return 130


def main(argv: Sequence[str] | None = None) -> NoReturn:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    status = execute(sys.argv[1:] if argv is None else argv)
    if status in (130, 141):
        os._exit(status)  # an installer's thread cannot be joined; its folder is marked unfinished
    sys.exit(status)
