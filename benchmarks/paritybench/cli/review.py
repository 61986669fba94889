"""Acknowledge the unreviewed failures of one method. The rows stay red, but no longer fail a run.

The review is bound to the numbers or the error that it saw on the selected cells (by default the
tracked ones), or, with --variant, to an executable description that the rows must match on any cell.
"""

import argparse
from typing import get_args

from ..errors import UsageError, unknown
from ..gates.reviewing import as_seen, variant_gap
from ..records.reviews import (
    Gate,
    Resolution,
    Review,
    ReviewVerdict,
    Seen,
    read_reviews,
    review_path,
    write_reviews,
)
from ..runner.cell import Finished
from ..runner.session import Session
from .options import add_execution, add_selection, settings_of, tracked_plan_of


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("method")
    add("--name", required=True, help="a short name; a review of that name keeps its other cells")
    add("--explanation", required=True, help="what differs and why, fit to send to the library's maintainers")
    add("--verdict", choices=get_args(ReviewVerdict), required=True)
    add("--resolution", choices=get_args(Resolution), default="open")
    add("--labelled-by", required=True, metavar="WHO", help="who made the call: a person's name, or model")
    add("--variant", default="", help="one of the method's variants")
    add("--backends", nargs="+", metavar="BACKEND", help="only these rows' failures")
    add("--gates", nargs="+", choices=get_args(Gate), help="only these failures")
    add_selection(parser)
    add_execution(parser)


class _Collector:
    """Gathers the failures that the new review will cover."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.backends: dict[str, None] = {}
        self.gates: set[Gate] = set()
        self.seen: list[Seen] = []

    def __call__(self, finished: Finished) -> None:
        args, cell = self.args, finished.cell
        for row, judgement in finished.judgements.items():
            for failure, review in zip(judgement.failures, judgement.reviews, strict=True):
                name = row.backend.name
                if (
                    review
                    or name not in (args.backends or [name])
                    or failure.gate not in (args.gates or [failure.gate])
                ):
                    continue
                gap = ""
                if args.variant:
                    stored = cell.variant(args.variant)
                    variant = None if stored is None else cell.outputs(stored)
                    gap = variant_gap(cell.job.method, failure, variant, cell.job.dataset.n)
                state = f"NOT covered: {gap}" if gap else "covered"
                print(f"{cell.job.name}: {row.name}: {failure.gate}: {state}")
                if not gap:
                    self.backends[name] = None
                    self.gates.add(failure.gate)
                    seen = as_seen(failure, cell.job.name, cell.inputs, numbers=not args.variant)
                    self.seen += [seen] * (seen not in self.seen)

    def keep(self, earlier: Review, selected: set[str]) -> None:
        """What an earlier review saw on cells that were not selected this time."""
        if kept := [seen for seen in earlier.seen if seen.cell not in selected]:
            self.seen = kept + self.seen
            self.backends = dict.fromkeys(earlier.backends) | self.backends
            self.gates |= {seen.gate for seen in kept}


def execute(args: argparse.Namespace) -> int:
    args.algorithms = [args.method]
    plan = tracked_plan_of(args)
    methods = {job.method for job in plan.jobs}
    if len(methods) != 1 or not args.explanation.strip():
        raise UsageError("a review is of one method, and needs an explanation")
    (method,) = methods
    if args.variant and args.variant not in method.variants:
        raise unknown(f"variant of {method.name}", args.variant, method.variants)
    found = _Collector(args)
    with Session(plan.suite, settings_of(args)) as session:
        reviews = session.reviews(method.name)
        earlier = next((review for review in reviews if review.name == args.name), None)
        reviews[:] = [review for review in reviews if review.name != args.name]
        session.run(plan, found).raise_if_incomplete()
    if not found.backends:
        raise UsageError("there is no such failure to review")
    if earlier and earlier.variant == args.variant:
        found.keep(earlier, {job.name for job in plan.jobs})
    review = Review(
        name=args.name,
        verdict=args.verdict,
        resolution=args.resolution,
        explanation=args.explanation,
        labelled_by=args.labelled_by,
        backends=list(found.backends),
        gates=sorted(found.gates),
        variant=args.variant,
        seen=found.seen,
    )
    path = review_path(session.workspace.tracked[0], method.name)
    write_reviews(path, [*(each for each in read_reviews(path) if each.name != args.name), review])
    print(f"Wrote {path}")
    return 0
