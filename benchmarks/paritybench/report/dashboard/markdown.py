"""The markdown pages. They use only what GitHub, MyST and MkDocs all render."""

import os
import re
import statistics
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...files import digest
from ..markup import escape, printable
from . import plot, tables
from .board import Board, Method
from .marks import STATES, cell_label
from .values import listed, settings, speed_words

#: Past either limit, the overview links to the method pages in place of holding their tables.
MOST_TABLES, MOST_LINES = 160, 500
_LONGEST_TEXT = 1500


class Markdown(str):
    """Text that is markup already."""


@lru_cache(4096)
def _escape(text: str) -> str:
    return escape(text[:_LONGEST_TEXT]) + "..." * (len(text) > _LONGEST_TEXT)


def _as_text(value: object) -> str:
    return value if isinstance(value, Markdown) else _escape(str(value))


def _fenced(command: str) -> Markdown:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", command)), default=0))
    return Markdown(f"{fence}sh\n{command}\n{fence}")


def _grid(table: tables.Table) -> Markdown:
    rows = [table.header, ["---"] * len(table.header), *table.rows]
    return Markdown("\n".join(f"| {' | '.join(map(_as_text, row))} |" for row in rows))


def _link(text: str, target: Path, page: Path) -> Markdown:
    return Markdown(f"[{_escape(text)}]({quote(Path(os.path.relpath(target, page.parent)).as_posix())})")


@cache
def _environment(*, markdown: bool) -> Environment:
    """Every value that a template prints is escaped, unless it is `Markdown`."""
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        autoescape=not markdown,
        finalize=_as_text if markdown else None,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "fenced": _fenced,
        "grid": _grid,
        "printable": printable,
        "listed": listed,
        "settings": settings,
        "cell": cell_label,
    }
    environment.globals |= {"STATES": STATES, "link": _link, "tables": tables, "frame": plot}
    return environment


def _fill(template: str, **values: object) -> str:
    text = _environment(markdown=template.endswith(".md")).get_template(f"{template}.j2").render(**values)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def pages_folder(out: Path) -> Path:
    return out.with_name(f"{out.name.removesuffix('.md')}_pages")


def _file_name(name: str) -> str:
    """Safe on every file system, and different for names that differ only by case."""
    plain = re.sub(r"[^a-z0-9_.-]+", "-", name.lower())[:80].strip("-.")
    return name if plain == name else f"{plain or 'method'}-{digest(name)[:6]}"


def _speed(method: Method) -> str:
    """At the fewest threads: an external library that is slow on many would flatter the rest."""
    raced = [(line.row.threads, line.best.ratio) for line in method.lines if line.best and line.best.ratio]
    ratios = [ratio for threads, ratio in raced if threads == raced[0][0]]
    return speed_words(statistics.geometric_mean(ratios)) if ratios else ""


def findings_page(board: Board) -> str:
    """It has no links, so that it can be sent alone."""
    return _fill("findings.md", board=board)


def pages(board: Board, out: Path, findings: Path) -> Iterator[tuple[Path, str]]:
    folder = pages_folder(out)
    paths = {each.name: folder / "methods" / f"{_file_name(each.name)}.md" for each in board.methods}
    places = {
        "Overview": out,
        "Findings": findings,
        "Coverage": folder / "coverage.md",
        "Thread scaling": folder / "threads.md",
    }
    shared = {"board": board, "paths": paths, "places": places}
    matrices = {method.name: tables.matrices(method, board) for method in board.methods}
    for method in board.methods:
        page, drawn = paths[method.name], plot.scaling(method, board)
        picture = page.with_suffix(".svg") if drawn else None
        if picture:
            yield picture, _fill("scaling.svg", plot=drawn)
        yield (
            page,
            _fill(
                "method.md",
                **shared,
                page=page,
                method=method,
                matrices=matrices[method.name],
                picture=picture,
            ),
        )
    scaled = list(filter(None, (tables.thread_scaling(method, board) for method in board.methods)))
    yield (
        places["Thread scaling"],
        _fill("threads.md", **shared, page=places["Thread scaling"], scaled=scaled),
    )
    page, covered = places["Coverage"], tables.coverage(board)
    for row in covered.rows:
        row[0] = _link(row[0], paths[row[0]], page)
    yield page, _fill("coverage.md", **shared, page=page, table=covered)
    small = (
        sum(map(len, matrices.values())) <= MOST_TABLES
        and sum(len(m.lines) for m in board.methods) <= MOST_LINES
    )
    yield (
        out,
        _fill(
            "overview.md",
            **shared,
            page=out,
            matrices=matrices if small else {},
            speeds={method.name: speed for method in board.methods if (speed := _speed(method))},
            changed=Counter(change.kind for change in board.changes or ()),
        ),
    )
