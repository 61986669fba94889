"""Load a registry file by path and refuse a contract that could not be judged."""

import importlib
import runpy
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import ModuleType

from ..errors import UsageError
from ..files import BUNDLED
from .backends import Backend
from .methods import Method, Suite
from .rules import Distribution

DEFAULT_REGISTRY = BUNDLED / "registry.py"


def _put_on_path(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))


def import_in_package(path: Path) -> ModuleType:
    """Import a file whose folder is a package, so that its relative imports work."""
    _put_on_path(path.parents[1])
    return importlib.import_module(f"{path.parent.name}.{path.stem}")


def load_suite(path: Path = DEFAULT_REGISTRY) -> Suite:
    """Run a registry file, which may import the files beside it, and return its checked `SUITE`."""
    path = path.resolve()
    if not path.is_file():
        raise UsageError(f"no registry file at {path}")
    try:
        if path.with_name("__init__.py").exists():
            names = vars(import_in_package(path))
        else:
            _put_on_path(path.parent)
            names = runpy.run_path(str(path))
    except Exception as error:
        raise UsageError(f"cannot load {path}: {type(error).__name__}: {error}") from error
    suite = names.get("SUITE")
    if not isinstance(suite, Suite):
        raise UsageError(f"{path} defines no SUITE = paritybench.Suite(...)")
    check_methods(suite, suite.methods)
    return suite


def all_backends(suite: Suite, methods: Iterable[Method]) -> list[Backend]:
    """The library's backends, then every external one that these methods name."""
    named = (r.backend for m in methods for r in (*m.references, *m.variants.values()))
    return list(dict.fromkeys((*suite.backends, *named)))


def check_methods(suite: Suite, methods: Sequence[Method]) -> None:
    for what, items in (("method", methods), ("backend", all_backends(suite, methods))):
        for name, count in Counter(item.name for item in items).items():
            if count > 1:
                raise UsageError(f"suite {suite.name} declares the {what} {name!r} {count} times")
    for method in methods:
        if problem := _problem(method):
            raise UsageError(f"method {method.name}: {problem}")


def _problem(method: Method) -> str | None:
    for reference in (*method.references, *method.variants.values()):
        if reference.backend.role != "external":
            return f"its reference {reference.backend.name} is not an external backend"
    if len({reference.backend for reference in method.references}) < len(method.references):
        return "two of its references use one backend"
    rules = [observation.rule for observation in method.observations]
    if method.references and not method.expect_error and not (rules and rules[0]):
        return "it has an oracle, but its first observation has no rule"
    if any(isinstance(rule, Distribution) for rule in rules) != bool(method.replicates):
        return "a Distribution rule and replicates go together"
    if method.replicates and method.replicates.parameter not in method.params:
        return f"its replicates vary {method.replicates.parameter!r}, which is not among its params"
    for source in method.inputs.values():
        if callable(source) and "<" in source.__qualname__:
            return "a derived input must be a top-level function, which its file is named after"
    return None
