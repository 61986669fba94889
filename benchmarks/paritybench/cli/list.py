"""List the suite's methods with their references, and its backends."""

import argparse
from collections.abc import Sequence

from ..environments import is_ready
from ..registry.loader import all_backends
from .options import add_selection, plan_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what", nargs="?", choices=["methods", "backends", "references"], help="default: all three"
    )
    add_selection(parser)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows))


def execute(args: argparse.Namespace) -> int:
    plan = plan_of(args)
    methods = sorted({job.method for job in plan.jobs}, key=lambda method: (method.family, method.name))
    backends = all_backends(plan.suite, methods)
    tables = {
        "methods": _table(
            ("METHOD", "FAMILY", "CELL", "GATE 2", "REFERENCES (the oracle first)"),
            [
                (
                    method.name,
                    method.family,
                    f"{method.cell.n}x{method.cell.p}",
                    "strict" if method.strict else "qualitative" if method.references else "none",
                    ", ".join(f"{each.backend.name} ({each.kind})" for each in method.references),
                )
                for method in methods
            ],
        )
    }
    for title, external in (("backends", False), ("references", True)):
        tables[title] = _table(
            (title.upper()[:-1], "LANGUAGE", "KIND", "ENVIRONMENT", "NOTE"),
            [
                (
                    backend.name,
                    backend.runtime.language,
                    plan.suite.kinds.get(backend.role, backend.role),
                    backend.runtime.environment.name
                    + ("" if is_ready(backend.runtime) else " (not installed)"),
                    backend.note,
                )
                for backend in backends
                if (backend.role == "external") == external
            ],
        )
    print(*([tables[args.what]] if args.what else tables.values()), sep="\n\n")
    with_oracle, strict = sum(bool(m.references) for m in methods), sum(m.strict for m in methods)
    print(f"\n{len(methods)} methods: {with_oracle} with an oracle, {strict} under a strict rule.")
    return 0
