"""The arguments of `paritybench branches`."""

import argparse
import math
from importlib.util import find_spec
from pathlib import Path

from paritybench.errors import UsageError

DESCRIPTION = "Audit whether branch-wise values are filed under the branches that they belong to."
#: Wide enough for lengths printed to six decimals, as most tree programs print them.
DEFAULT_TOLERANCE = 1e-6


def _tolerance(text: str) -> float:
    value = float(text)
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError("it must be a finite number, not below 0")
    return value


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def _path(parser: argparse.ArgumentParser, flag: str, kind: str, text: str, *, required: bool = True) -> None:
    parser.add_argument(flag, type=Path, metavar=kind, required=required, help=text)


def _scoring(parser: argparse.ArgumentParser, rows: str) -> None:
    _path(parser, "--input", "TSV", f"long table: {rows}, branch_id or split_key, value")
    _path(parser, "--exposure", "TSV", "what the layer claims: columns contract and exposure")
    _path(parser, "--out", "DIR", "for summary.tsv, cells.tsv and report.html")
    parser.add_argument("--name", help="the layer's name (default: the input's)")
    parser.add_argument(
        "--tolerance", type=_tolerance, default=DEFAULT_TOLERANCE, help="absolute (default: %(default)g)"
    )
    parser.add_argument("--strict", action="store_true", help="exit 1 on UNRESOLVED too")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="paritybench branches", description=DESCRIPTION)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, text: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=text)

    ledger = command("ledger", "Write the oracle's state of every branch in every gene.")
    _path(ledger, "--reference", "TREE", "Newick (default without --genes: Catnip10)", required=False)
    source = ledger.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--genes", type=Path, metavar="TREES", help="one Newick a line, after an optional name"
    )
    source.add_argument("--all-subsets", action="store_true", help="every set of 3 or more of up to 16 tips")
    source.add_argument("--schedule", choices=("global", "local"), help="deletions from the Catnip10 tree")
    _path(ledger, "--out", "DIR", "for the ledger")
    ledger.add_argument(
        "--lengths", choices=("reference", "genes"), default="reference", help="whose lengths are due"
    )
    ledger.add_argument("--skip-bad-genes", action="store_true", help="name unusable gene trees and go on")

    score = command("score", "Axis A: score one output layer against a ledger.")
    _path(score, "--ledger", "DIR", "written by `ledger`")
    _scoring(score, "gene")
    _path(score, "--composites", "TSV", "fused edges: gene, members, value", required=False)

    convert = command("convert", "Turn a wide matrix, genes by branches, into a long table.")
    _path(convert, "--ledger", "DIR", "the ledger whose axis names the columns")
    _path(convert, "--input", "MATRIX", "the column `gene`, or else the first, names the rows")
    _path(convert, "--out", "TSV", "the long table")
    convert.add_argument(
        "--columns", choices=("branch_id", "label", "split_key"), help="what the headers are"
    )
    convert.add_argument(
        "--rename",
        nargs=2,
        action="append",
        default=[],
        metavar=("ROW", "GENE"),
        help="give a row another name",
    )

    convert.add_argument(
        "--ignore", nargs="+", default=[], metavar="COLUMN", help="columns that are no branch"
    )

    command("schema", "Print the schema of every table, as JSON.")

    controls = command("controls", "Axis B: write one tree in several equivalent ways.")
    _path(controls, "--reference", "TREE", "Newick (default: Catnip10)", required=False)
    _path(controls, "--out", "DIR", "for the trees, controls.tsv and axis.tsv")
    controls.add_argument(
        "--shifts", type=_positive, default=8, help="most root shifts (default: %(default)s)"
    )

    certify = command("certify", "Axis B: check that each control is what its role says.")
    _path(certify, "--controls", "TSV", "columns representation, role and file")
    _path(certify, "--out", "TSV", "the certification table")

    stability = command("score-controls", "Axis B: score a layer's output for each control, by split.")
    _path(stability, "--controls", "TSV", "as given to `certify`")
    _path(stability, "--certification", "TSV", "written by `certify`")
    _scoring(stability, "representation")

    participants = command(
        "participants", "Run ape and the Python tree libraries, and score them on both axes."
    )
    _path(participants, "--out", "DIR", "for every table and report")
    _path(participants, "--ledger", "DIR", "default: both Catnip10 schedules", required=False)
    participants.add_argument("--libraries", nargs="+", metavar="NAME", help="default: all")
    filings = ["split", "label"]
    participants.add_argument("--filings", nargs="+", choices=filings, default=filings, help="default: both")
    return parser


def main(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    if find_spec("treeswift") is None:
        raise UsageError("the branch audit needs a Newick parser: pip install 'paritybench[trees]'")
    from .commands import COMMANDS

    return COMMANDS[args.command](args)
