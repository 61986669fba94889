"""A comparison as markdown for a pull request."""

from collections.abc import Iterable, Iterator, Sequence

from ...report.markup import escape
from ...report.summary import cell_name
from .changes import Comparison
from .sides import Place
from .speed import Ratio

_LONGEST_TEXT = 400


def _row_name(place: Place) -> str:
    threads = f" t{place.threads}" if place.threads != 1 else ""
    return place.backend + threads + (f" ({place.build})" if place.build else "")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(escape, line))} |" for line in lines)


def section(
    title: str, column: str, found: Comparison, entries: Iterable[tuple[Place, str]]
) -> Iterator[str]:
    """Rows of one cell that say the same share a line, and so do cells in which the same rows do."""
    rows: dict[tuple[str, str], list[str]] = {}
    for place, text in entries:
        shown = text[:_LONGEST_TEXT] + "..." * (len(text) > _LONGEST_TEXT)
        rows.setdefault((cell_name(found.result(place)), shown), []).append(_row_name(place))
    cells: dict[tuple[str, str], list[str]] = {}
    for (cell, text), names in rows.items():
        cells.setdefault((", ".join(names), text), []).append(cell)
    if cells:
        yield f"### {escape(title)}"
        yield _table(["Cell", "Rows", column], ([", ".join(names), *rest] for rest, names in cells.items()))


def _ratio(ratio: Ratio) -> str:
    return f"{ratio.estimate:.2f} ({ratio.low:.2f}–{ratio.high:.2f})"


def _all_ratios(found: Comparison) -> Iterator[str]:
    grid: dict[str, dict[str, str]] = {}
    for place, ratio in found.ratios.items():
        grid.setdefault(cell_name(found.result(place)), {})[_row_name(place)] = _ratio(ratio)
    if columns := list(dict.fromkeys(map(_row_name, found.ratios))):
        yield "<details><summary>Every speed ratio, new time over old</summary>"
        yield _table(
            ["Cell", *columns], ([cell, *(row.get(c, "") for c in columns)] for cell, row in grid.items())
        )
        yield "</details>"


def _headline(found: Comparison) -> str:
    verdict = "Incomplete" if found.problems else "No regression"
    if count := len(found.regressions):
        verdict = f"Regression in {count} row{'s' * (count > 1)}"
    changed = sum(map(bool, found.changes.values()))
    failing = sum(
        found.result(place).status == "failed" and all(change.kind == "speed" for change in changes)
        for place, changes in found.changes.items()
    )
    noisy = sum(ratio.verdict == "undecided" for ratio in found.ratios.values())
    return (
        f"**{verdict}.** Rows: {len(found.changes)} compared, {changed} changed, "
        f"{failing} failing alike on both sides, {len(found.not_compared)} not compared."
        + (f" The speed of {noisy} was too noisy to tell." if noisy else "")
    )


def closing(found: Comparison) -> Iterator[str]:
    yield from section("Not compared", "Why", found, found.not_compared.items())
    yield from map(escape, found.notes)


def problems(found: Comparison) -> Iterator[str]:
    return (f"**Problem:** {escape(problem)}" for problem in found.problems)


def markdown(found: Comparison) -> str:
    changes = [(place, change) for place, each in found.changes.items() for change in each]
    blocks = [f"## paritybench: {escape(found.old.name)} → {escape(found.new.name)}", _headline(found)]
    blocks += problems(found)
    blocks += section("Regressions", "Change", found, ((p, c.text) for p, c in changes if c.regression))
    for kind, title in ("verdict", "Changed verdicts"), ("numbers", "Changed numbers"), ("speed", "Faster"):
        others = ((p, c.text) for p, c in changes if c.kind == kind and not c.regression)
        blocks += section(title, "Change", found, others)
    noisy = ((place, _ratio(ratio)) for place, ratio in found.ratios.items() if ratio.verdict == "undecided")
    blocks += section("Too noisy to tell", "Speed ratio", found, noisy)
    return "\n\n".join([*blocks, *_all_ratios(found), *closing(found)]) + "\n"
