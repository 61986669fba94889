"""What each command of `paritybench branches` does. Each returns the exit status."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from paritybench.errors import UsageError
from paritybench.files import write_text

from . import certify, contract, controls, genes, ledger, newick, schema
from .axis import Axis
from .convert import read_wide
from .report import SCORE_FILES, write_report, write_score
from .scoring import Ruling, score, write_summary
from .stability import score_controls
from .tables import check_outputs, choice
from .tree import pruned

_NAMED_IN_AN_ERROR = 10


def _warn(text: str) -> None:
    print(f"warning: {text}", file=sys.stderr)


def _reference(path: Path | None) -> Axis:
    return Axis(newick.read_tree(path)) if path else genes.catnip10()


def _genes(args: Namespace, axis: Axis) -> Iterable[genes.Gene | genes.BadGene]:
    if args.schedule:
        return genes.schedule(axis, args.schedule)
    if args.all_subsets:
        return genes.all_subsets(axis)
    lines = genes.gene_lines(args.genes)
    ledger.check_size(axis, len(lines))
    return genes.parse_genes(axis, lines)


def _check_genes(args: Namespace, truth: ledger.Ledger) -> None:
    bad = [f"{gene.name} ({gene.reason})" for gene in truth.excluded]
    if bad and not (args.skip_bad_genes and truth.genes):
        more = f", and {len(bad) - _NAMED_IN_AN_ERROR} more" if len(bad) > _NAMED_IN_AN_ERROR else ""
        remedy = "; --skip-bad-genes leaves them out and lists them all" if truth.genes else ""
        raise UsageError(
            f"{args.genes}: {len(bad)} of {len(bad) + len(truth.genes)} gene trees cannot be scored: "
            f"{', '.join(bad[:_NAMED_IN_AN_ERROR])}{more}{remedy}"
        )
    if args.lengths == "genes" and np.isnan(truth.lengths).all():
        raise UsageError("--lengths genes needs --genes with branch lengths")
    for gene in bad:
        _warn(f"excluded {gene}")
    for row in np.flatnonzero(truth.unresolved.any(axis=1)):
        _warn(f"{truth.genes[row]} has a polytomy where the reference has a branch; genes.tsv says which")
    if truth.other_lengths:
        _warn(
            f"{truth.other_lengths} gene trees have other lengths than the reference's, which are due; "
            "use --lengths genes if a layer should report the gene trees' own"
        )


def _ledger(args: Namespace) -> int:
    if args.schedule and args.reference:
        raise UsageError("--schedule uses the built-in Catnip10 tree; leave out --reference")
    if args.genes and not args.reference:
        raise UsageError("--genes needs --reference")
    files = (*ledger.TRUTH_FILES, ledger.MANIFEST, "ledger.html", "pruned.nwk")
    check_outputs((args.out / name for name in files), (args.reference, args.genes))
    axis = _reference(args.reference)
    truth = ledger.build(axis, _genes(args, axis), args.lengths)
    _check_genes(args, truth)
    ledger.save(truth, args.out)
    write_report(args.out / "ledger.html", "the oracle's ledger", truth)
    if args.genes:
        # One left by an earlier ledger would pass for this one's input.
        (args.out / "pruned.nwk").unlink(missing_ok=True)
    else:
        trees = (pruned(axis.written, truth.tips(row, retained=True)) for row in range(len(truth.genes)))
        lines = (f"{name}{newick.write(tree)}\n" for name, tree in zip(truth.genes, trees, strict=True))
        write_text(args.out / "pruned.nwk", "".join(lines))
    counts = ", ".join(f"{np.sum(truth.states == code)} {state}" for code, state in enumerate(schema.STATES))
    print(
        f"{len(truth.genes)} genes ({len(truth.excluded)} excluded) by {len(axis)} branches: {counts}; "
        f"{len(truth.composites)} composites\nWrote {args.out}"
    )
    return 0


def _announce(rulings: Sequence[Ruling], out: Path, *, strict: bool = False) -> int:
    width = max(len(ruling.layer) for ruling in rulings)
    for ruling in rulings:
        print(f"{ruling.disposition:<11}  {ruling.layer:<{width}}  {ruling.contract:<14}  {ruling.detail}")
    print(f"Wrote {out}")
    failing = (schema.FAIL, schema.UNRESOLVED) if strict else (schema.FAIL,)
    return int(any(ruling.disposition in failing for ruling in rulings))


def _score(args: Namespace) -> int:
    check_outputs((args.out / name for name in SCORE_FILES), (args.input, args.exposure, args.composites))
    exposures = contract.read_exposure(args.exposure)
    truth = ledger.load(args.ledger)
    excluded = {gene.name for gene in truth.excluded}
    layer = contract.read_layer(args.input, schema.LAYER, truth.axis, truth.genes, excluded)
    composites = contract.read_composites(args.composites, truth) if args.composites else None
    result = score(args.name or args.input.stem, truth, layer, exposures, composites, args.tolerance)
    write_score(result, args.out)
    return _announce(result.rulings, args.out, strict=args.strict)


def _convert(args: Namespace) -> int:
    check_outputs(
        [args.out], [args.input, *(args.ledger / n for n in (*ledger.TRUTH_FILES, ledger.MANIFEST))]
    )
    axis = ledger.load_axis(args.ledger)
    layer = read_wide(args.input, axis, args.columns, dict(args.rename), args.ignore)
    contract.write_layer(args.out, schema.LAYER, axis, layer)
    print(f"{len(layer.names)} genes by {len(axis)} branches\nWrote {args.out}")
    return 0


def _schema(args: Namespace) -> int:
    print(json.dumps(schema.document(), indent=2))
    return 0


def _controls(args: Namespace) -> int:
    axis = _reference(args.reference)
    made = list(controls.generate(axis, args.shifts))
    files = ("controls.tsv", "axis.tsv", *(f"{control.name}.nwk" for control in made))
    check_outputs((args.out / name for name in files), [args.reference])
    ledger.write_axis(axis, args.out / "axis.tsv")
    controls.save(made, args.out)
    if not any(control.role == "root_shift" for control in made):
        _warn("a star tree has no other vertex to put the root on, so Axis B cannot pass on it")
    print(f"{len(made)} representations\nWrote {args.out}")
    return 0


def _certify(args: Namespace) -> int:
    listed, files = controls.load(args.controls)
    check_outputs([args.out], [args.controls, *files])
    certificates = certify.certify(listed)
    certify.save(certificates, args.out)
    for record in certificates:
        verdict = "certified" if record.certified else f"NOT certified: {record.reason}"
        print(f"{record.representation} ({record.role}): {verdict}")
    print(f"Wrote {args.out}")
    return int(not all(record.certified for record in certificates))


def _score_controls(args: Namespace) -> int:
    listed, files = controls.load(args.controls)
    inputs = args.input, args.exposure, args.controls, args.certification, *files
    check_outputs((args.out / name for name in SCORE_FILES), inputs)
    exposures = contract.read_exposure(args.exposure)
    certificates = certify.load(args.certification)
    axis = Axis(listed[0].tree)
    layer = contract.read_layer(args.input, schema.CONTROL_LAYER, axis, [control.name for control in listed])
    name = args.name or args.input.stem
    result = score_controls(name, axis, listed, certificates, layer, exposures, args.tolerance)
    write_score(result, args.out)
    return _announce(result.rulings, args.out, strict=args.strict)


def _participants(args: Namespace) -> int:
    # Only this command needs the engine's workers and the libraries' environments.
    from .libraries import PARTICIPANTS
    from .participants import Audit

    names = {
        choice("--libraries", "library", name, list(PARTICIPANTS)) for name in args.libraries or PARTICIPANTS
    }
    check_outputs([args.out / "summary.tsv"], [])
    if args.ledger:
        ledgers = {"ledger": ledger.load(args.ledger)}
    else:
        axis = genes.catnip10()
        ledgers = {name: ledger.build(axis, genes.schedule(axis, name)) for name in genes.SCHEDULES}
        for name, truth in ledgers.items():
            ledger.save(truth, args.out / "ledgers" / name)
    rulings, problems = Audit(ledgers, args.out).run(sorted(names), list(dict.fromkeys(args.filings)))
    write_summary(args.out / "summary.tsv", rulings)
    status = _announce(rulings, args.out)
    if problems:
        raise UsageError("; ".join(f"{name} did not run: {why}" for name, why in problems.items()))
    return status


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "ledger": _ledger,
    "score": _score,
    "convert": _convert,
    "schema": _schema,
    "controls": _controls,
    "certify": _certify,
    "score-controls": _score_controls,
    "participants": _participants,
}
