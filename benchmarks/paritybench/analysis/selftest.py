"""Plant faults in a method's row, and see which the gates catch."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial

from ..dataset.cache import inputs_of
from ..environments.builds import NO_BUILD
from ..gates.judge import usable
from ..gates.rulings import gate_1, gate_2, normalized, observations
from ..plan.model import Row
from ..records.arrays import Outputs
from ..records.store import Oracle
from ..registry.methods import Params
from ..runner.cell import Finished
from ..runner.oracles import from_snapshot
from ..runner.sampling import Bench
from .faults import neighbours, planted

_COMPONENTS = "n_components"


@dataclass(frozen=True)
class Trial:
    """One fault that changed the output."""

    fault: str
    #: The observation or the parameter.
    subject: str
    gate_2: bool


@dataclass
class Report:
    name: str
    strict: bool
    #: Why nothing could be planted.
    problem: str = ""
    #: True: the row is red, so the faults went into the oracle's output.
    on_oracle: bool = False
    trials: list[Trial] = field(default_factory=list)
    #: Parameters that change the oracle's output but not the library's.
    inert: list[str] = field(default_factory=list)

    @property
    def missed(self) -> list[Trial]:
        return [trial for trial in self.trials if not trial.gate_2]

    @property
    def failed(self) -> bool:
        return bool(self.problem) or (self.strict and (bool(self.missed) or not self.trials))


class _Probe:
    def __init__(self, bench: Bench, finished: Finished, row: Row, oracle: Oracle, live: bool) -> None:
        self.bench, self.row, self.live = bench, row, live
        self.job, cell = finished.cell.job, finished.cell
        self.library, self.oracle = cell.outputs(cell.records[row].arrays), cell.outputs(oracle.arrays)
        self.red = not finished.judgements[row].reference.ok
        self.clean = self._as_row(self.oracle) if self.red else self.library
        judged = (each for each in observations(self.job.method) if each.rule)
        self.judged = [each for each in judged if each.name in self.clean and each.name in self.oracle]
        self.inputs = cache(partial(inputs_of, self.job))

    def _as_row(self, oracle: Outputs) -> Outputs:
        """The oracle's output in the library's units."""
        known = (each for each in observations(self.job.method) if each.name in oracle)
        n = self.job.dataset.n
        return {
            **oracle,
            **{each.name: normalized(each, oracle[each.name], n, oracle=True) for each in known},
        }

    def passes(self, outputs: Outputs) -> bool:
        job = self.job
        return bool(gate_2(job.method, outputs, self.oracle, job.dataset.n, job.params, self.inputs).ok)

    def differs(self, outputs: Outputs, before: Outputs) -> bool:
        """Whether Gate 1 would fail a binding that gave this, once declared normalizations are applied."""
        shared = [each for each in self.judged if each.name in outputs and each.name in before]
        got, want = (
            {
                each.name: normalized(each, side[each.name], self.job.dataset.n, oracle=False)
                for each in shared
            }
            for side in (outputs, before)
        )
        return bool(shared) and not gate_1(self.job.method, got, want).ok

    def _run(self, params: Params, *, oracle: bool) -> Outputs | None:
        reference = self.job.method.oracle
        assert reference
        if oracle and not self.live:
            return None
        job = replace(self.job, params=params)
        record = self.bench.once(job, Row(reference.backend, 1, NO_BUILD, reference) if oracle else self.row)
        if not usable(job, record):
            return None
        outputs = self.bench.workspace.arrays.outputs(record.arrays)
        return self._as_row(outputs) if oracle else outputs

    def output_trials(self) -> Iterator[Trial]:
        for each in self.judged:
            for fault, wrong in planted(each, self.clean):
                if self.differs(wrong, self.clean):
                    yield Trial(fault, each.name, not self.passes(wrong))

    def _settings(self, name: str) -> Iterator[tuple[str, Params]]:
        """Each way of getting a parameter wrong: left to the library's default, or at a nearby value."""
        params, replicates = self.job.params, self.job.method.replicates
        if replicates and name == replicates.parameter:
            return  # another seed is no fault
        for value in neighbours(params[name]):
            fewer = name == _COMPONENTS and value == params[name] - 1
            yield "one component fewer" if fewer else "an ignored parameter", {**params, name: value}
        yield "an ignored parameter", {other: value for other, value in params.items() if other != name}

    def parameter_trials(self, name: str, report: Report) -> None:
        unmoved = []
        for fault, params in self._settings(name):
            if (library := self._run(params, oracle=False)) is None:
                continue
            if not self.differs(library, self.library):
                unmoved += [params] if name in params else []
                continue
            wrong = self._run(params, oracle=True) if self.red else library
            if wrong is not None and self.differs(wrong, self.clean):
                report.trials.append(Trial(fault, name, not self.passes(wrong)))
            return
        for params in unmoved[:2]:
            if (oracle := self._run(params, oracle=True)) and self.differs(oracle, self._as_row(self.oracle)):
                report.inert.append(name)
                return


def selftest(bench: Bench, finished: Finished, *, live: bool) -> Report:
    """Without `live`, no reference starts, so no parameter is tried on the oracle."""
    cell = finished.cell
    report = Report(cell.job.name, cell.job.method.strict)
    row = next((row for row, each in finished.judgements.items() if each.reference.ok is not None), None)
    oracle = cell.oracle
    known = [each for each, said in finished.judgements.items() if said.failures and not said.unreviewed]
    if row is None and known:  # a reviewed error leaves no output, but the rule can be tried on the oracle's
        row, oracle = known[0], from_snapshot(bench.workspace, cell.job)
    if row is None or isinstance(oracle, str):
        reasons = [each.reason for each in finished.judgements.values()]
        return replace(report, problem=f"no row went through Gate 2 ({next(iter(reasons), 'none selected')})")
    probe = _Probe(bench, finished, row, oracle, live)
    report.on_oracle = probe.red
    if not probe.passes(probe.clean):
        return replace(report, problem="the oracle's own output fails the method's rule")
    report.trials += probe.output_trials()
    for name in cell.job.params:
        probe.parameter_trials(name, report)
    return report
