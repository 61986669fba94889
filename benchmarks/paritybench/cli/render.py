"""Write dashboards from result CSVs alone. A later file's row replaces an earlier one's."""

import argparse
from pathlib import Path

from ..report.dashboard import render


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--csvs", type=Path, nargs="+", action="extend", required=True, metavar="FILE", help="oldest first")
    add(
        "--out",
        type=Path,
        required=True,
        metavar="PAGE.md",
        help="the overview; further pages go in PAGE_pages/",
    )
    add("--html", type=Path, metavar="DIR", help="also write a dashboard that opens from disk")
    add(
        "--findings",
        type=Path,
        metavar="FILE",
        help="where the findings go (default: PAGE_pages/findings.md)",
    )
    add("--baseline", type=Path, metavar="OLD.csv", help="show what changed since this CSV")


def execute(args: argparse.Namespace) -> int:
    board = render(args.csvs, args.out, html=args.html, findings=args.findings, baseline=args.baseline)
    count = board.denominators["All"]
    print(
        f"Methods: {len(board.methods)}. Rows: {count['rows']}, executed {count['executed']}, "
        f"passed {count['passes']} ({count['qualitative']} qualitative), "
        f"failed {count['failures']} ({board.new_failures} unreviewed), skipped {count['skips']}."
    )
    print(f"Dashboard: {args.out}" + (f" and {args.html / 'index.html'}" if args.html else ""))
    return 0
