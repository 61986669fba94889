"""Audit real libraries. Their output is filed, written as a user's tables would be, and scored from those."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from paritybench.errors import UsageError
from paritybench.files import write_text

from . import certify, contract, controls, filing, newick, schema
from .axis import Axis
from .contract import Exposure, Layer
from .ledger import Ledger
from .libraries import PARTICIPANTS, Output, Task, run_tasks
from .report import write_score
from .scoring import Ruling, Score, rule, score
from .stability import score_controls
from .tables import as_text, number_text, write_table

CONTROLS = "controls"
_SHIFTS = 8
#: Each edge is reported under the names of all the tips below it, which bounds genes x branches x tips.
MAX_SIZE = 10_000_000


class Audit:
    """Ledgers that share a reference tree, that tree's controls, and the folder for the results."""

    def __init__(self, ledgers: Mapping[str, Ledger], out: Path) -> None:
        self.ledgers, self.out = ledgers, out
        self.axis = axis = next(iter(ledgers.values())).axis
        for truth in ledgers.values():
            if truth.length_source != "reference" or any(map(math.isnan, axis.lengths)):
                raise UsageError(
                    "the libraries prune the reference tree, so the ledger must hold its lengths"
                )
            if (len(truth.genes) + _SHIFTS) * len(axis) * len(axis.tips) > MAX_SIZE:
                raise UsageError(f"participants takes ledgers of up to {MAX_SIZE:,} genes x branches x tips")
        # Libraries only add lengths, so nothing but rounding may separate them from the oracle.
        self.tolerance = 1e-12 * sum(map(abs, axis.lengths))
        # The controls' tips have the names that the libraries see, and so has the axis that scores them.
        self.plain = Axis(filing.relabelled(axis))
        table = controls.save(list(controls.generate(self.plain, _SHIFTS)), out / CONTROLS)
        self.controls, _ = controls.load(table)
        self.certificates = certify.certify(self.controls)
        certify.save(self.certificates, out / CONTROLS / "certification.tsv")

    def _fixtures(self, folder: Path) -> dict[str, dict[str, Path]]:
        """Each case's input files."""
        axis = self.plain
        inputs = {
            case: {"tree": folder / "tree.nwk", "keep": folder / f"{case}.txt"} for case in self.ledgers
        }
        inputs[CONTROLS] = {"tree": folder / "tree.nwk", "controls": folder / "controls.nwk"}
        write_text(folder / "tree.nwk", newick.write(axis.tree) + "\n")
        for case, truth in self.ledgers.items():
            kept = truth.states[:, : len(axis.tips)] != schema.ABSENT
            lines = (" ".join(axis.ids[tip] for tip in np.flatnonzero(row)) + "\n" for row in kept)
            write_text(inputs[case]["keep"], "".join(lines))
        write_text(inputs[CONTROLS]["controls"], "".join(newick.write(c.tree) + "\n" for c in self.controls))
        return inputs

    def _tasks(self, names: Sequence[str], folder: Path) -> Iterator[Task]:
        for case, inputs in self._fixtures(folder).items():
            for name in names:
                participant = PARTICIPANTS[name]
                if call := participant.rewriting if case == CONTROLS else participant.pruning:
                    yield Task(name, case, call, inputs)

    def _file(self, folder: Path, case: str, how: str, output: Output) -> None:
        """Write the tables of the adapter contract."""
        if case == CONTROLS:
            axis, table, names = self.plain, schema.CONTROL_LAYER, [control.name for control in self.controls]
        else:
            axis, table, names = self.axis, schema.LAYER, self.ledgers[case].genes
        if how == "label":
            values = filing.by_label(axis, len(names), output.edges["by_label"])
        else:
            values, composites = filing.by_split(axis, len(names), output.edges["by_tips"])
            if case != CONTROLS:
                rows = ((as_text(names[g]), axis.spell_members(m), number_text(v)) for g, m, v in composites)
                write_table(folder / "composites.tsv", schema.COMPOSITE, rows)
        contract.write_layer(folder / "layer.tsv", table, axis, Layer.of(names, values))
        declared = ((name, "exposed", "length", f"lengths filed by {how}") for name in _contracts(case, how))
        write_table(folder / "exposure.tsv", schema.EXPOSURE, declared)
        write_text(folder / "versions.json", output.versions + "\n")

    def _score(self, name: str, folder: Path, case: str) -> Score:
        exposures = contract.read_exposure(folder / "exposure.tsv")
        if case == CONTROLS:
            names = [control.name for control in self.controls]
            layer = contract.read_layer(folder / "layer.tsv", schema.CONTROL_LAYER, self.plain, names)
            return score_controls(
                name, self.plain, self.controls, self.certificates, layer, exposures, self.tolerance
            )
        truth = self.ledgers[case]
        layer = contract.read_layer(folder / "layer.tsv", schema.LAYER, self.axis, truth.genes)
        sums = (
            contract.read_composites(folder / "composites.tsv", truth) if "composite" in exposures else None
        )
        return score(name, truth, layer, exposures, sums, self.tolerance)

    def run(self, names: Sequence[str], filings: Sequence[str]) -> tuple[list[Ruling], dict[str, str]]:
        """The rulings, and what went wrong for each participant that gave no output."""
        with TemporaryDirectory() as scratch:
            tasks = sorted(self._tasks(names, Path(scratch)), key=lambda task: task.participant)
            outputs = run_tasks(tasks, Path(scratch))
        rulings, problems = [], {}
        for how in filings:
            for task in tasks:
                name, output = f"{task.participant}/{how}/{task.case}", outputs[task.name]
                if output.problem:
                    problems[task.participant] = output.problem
                    rulings += [self._no_output(name, each) for each in _contracts(task.case, how)]
                    continue
                self._file(self.out / name, task.case, how, output)
                result = self._score(name, self.out / name, task.case)
                write_score(result, self.out / name)
                rulings += result.rulings
        return rulings, problems

    def _no_output(self, name: str, promise: str) -> Ruling:
        nothing = np.zeros(0, np.int8)
        return rule(name, promise, Exposure("exposed"), nothing, self.tolerance, lacking="it did not run")


def _contracts(case: str, how: str) -> list[str]:
    """Filing by label has no place for a composite."""
    if case == CONTROLS:
        return ["representation"]
    return ["primitive", "composite"] if how == "split" else ["primitive"]
