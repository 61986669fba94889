"""Which packages a reproduction needs, from what it was seen to import."""

import re
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

from ...environments import locate
from ...plan.model import Row

#: What the interpreter's start-up or an installer brings in.
_NOT_NEEDED = ("paritybench", "setuptools", "pip")


def imported(log: str) -> set[str]:
    """The modules in what `PYTHONPROFILEIMPORTTIME` prints."""
    return set(re.findall(r"^import time:.*\| +([\w.]+)$", log, re.MULTILINE))


def python_pins(rows: Iterable[Row], modules: set[str]) -> list[str]:
    """Where two rows' environments hold different versions of a package, the first row's."""
    pins: dict[str, str] = {}
    for row in rows:
        sites = [row.build.bindings, *locate(row.backend.runtime).prefix.glob("lib/python*/site-packages")]
        for found in distributions(path=[str(site) for site in sites if site]):
            provides = re.findall(r"^(\w+)(?:/__init__)?\.py,", found.read_text("RECORD") or "", re.MULTILINE)
            if modules.intersection(provides) and (name := found.name) not in _NOT_NEEDED:
                pins.setdefault(name.lower(), f"{name}=={found.version}")
    return [pins[name] for name in sorted(pins)]


def r_pins(row: Row, files: Iterable[Path]) -> list[str]:
    """R itself, and those of the environment's packages that the adapter's files name."""
    text = " ".join(file.read_text(encoding="utf-8", errors="replace") for file in files)
    words = {"base", *re.findall(r"[\w.]+", text.lower())}
    pins = row.backend.runtime.environment.conda
    return [pin for pin in pins if pin.startswith("r-") and re.split(r"[=<>]", pin[2:])[0] in words]
