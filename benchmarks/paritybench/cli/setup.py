"""Install, ahead of time, the environments and builds that the selected rows need."""

import argparse

from ..runner.session import Session
from ..runner.settings import Settings
from .options import add_selection, plan_of


def configure(parser: argparse.ArgumentParser) -> None:
    add_selection(parser)


def execute(args: argparse.Namespace) -> int:
    plan, status = plan_of(args), 0
    rows = [(job, row) for job in plan.jobs for row in job.rows if row.adapter]
    essential = {row.backend for job, row in rows if job.essential(row)}
    with Session(plan.suite, Settings(args.results_dir)) as session:
        session.install({row.backend.runtime for _, row in rows})
        for backend in dict.fromkeys(row.backend for _, row in rows):
            place = session.nursery.install(backend.runtime)
            print(f"{backend.name}: {place if isinstance(place, str) else 'ready'}")
            if isinstance(place, str) and backend in essential:
                status = 2
    return status
