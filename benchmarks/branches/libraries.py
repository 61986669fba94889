"""The real participants, and how their adapters are run on the engine's workers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from paritybench import Backend, Cell, Method, Observation, Reference, Runtime, Suite
from paritybench.environments.builds import NO_BUILD
from paritybench.plan.selection import Selection, make_plan
from paritybench.records.store import Record
from paritybench.runner.session import Session
from paritybench.runner.settings import Settings
from trees.libraries import APE, PYTHON_TREES

from .filing import Edges

_ADAPTERS = Path(__file__).with_name("adapters")
_OBSERVATIONS = (
    Observation("by_tips", key="tree, and the tips below the edge"),
    Observation("by_label", key="tree, and the label of the node below the edge"),
)


@dataclass(frozen=True)
class Call:
    """An adapter's function, and its parameters."""

    function: str
    params: Mapping[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Participant:
    """A library in one configuration, with what it does on each axis that it takes part in."""

    runtime: Runtime
    file: str
    pruning: Call | None = Call("prune")
    rewriting: Call | None = Call("read")


PARTICIPANTS = {
    "ape": Participant(APE, "with_ape.R"),
    "ape_root": Participant(APE, "with_ape.R", None, Call("reroot", {"edgelabel": False})),
    "ape_root_edgelabel": Participant(APE, "with_ape.R", None, Call("reroot", {"edgelabel": True})),
    "bijux": Participant(PYTHON_TREES, "with_bijux.py"),
    "biopython": Participant(PYTHON_TREES, "with_biopython.py"),
    "dendropy": Participant(PYTHON_TREES, "with_dendropy.py"),
    "ete3": Participant(PYTHON_TREES, "with_ete3.py", Call("prune", {"preserve_branch_length": True})),
    "ete3_default": Participant(PYTHON_TREES, "with_ete3.py", rewriting=None),
    "scikit_bio": Participant(PYTHON_TREES, "with_scikit_bio.py"),
}


@dataclass(frozen=True)
class Task:
    """One participant on one set of fixture files."""

    participant: str
    case: str
    call: Call
    inputs: Mapping[str, Path]

    @property
    def name(self) -> str:
        return f"{self.participant}.{self.case}"


@dataclass(frozen=True)
class Output:
    edges: Mapping[str, Edges]
    #: The versions that the worker reported, as JSON.
    versions: str
    #: Why there are no edges, if there are none.
    problem: str


def _method(task: Task, backend: Backend) -> Method:
    file = PARTICIPANTS[task.participant].file
    return Method(
        task.name,
        "The length of every edge of each tree that the library returns",
        Cell(0, 0, task.case),
        params=task.call.params,
        inputs=task.inputs,
        observations=_OBSERVATIONS,
        references=(Reference(backend, file, "third_party", "Lengths are read from its own tree objects."),),
        function=task.call.function,
    )


def run_tasks(tasks: list[Task], scratch: Path) -> dict[str, Output]:
    """Call each task once, untimed. The ledger is the judge here, so the engine's gates have no part."""
    backends = {
        name: Backend(name, "external", each.runtime, _ADAPTERS) for name, each in PARTICIPANTS.items()
    }
    suite = Suite("branches", [_method(task, backends[task.participant]) for task in tasks], (), scratch)
    jobs = make_plan(suite, Selection(), [NO_BUILD]).jobs
    records: list[Record] = []
    outputs = {}
    with Session(suite, Settings(results=scratch)) as session:
        session.install({row.backend.runtime for job in jobs for row in job.rows})
        for job in jobs:
            session.benches[0].measure(job, job.rows, lambda _, record: records.append(record), timed=False)
            record = records.pop()
            arrays = session.workspace.arrays.outputs(record.arrays)
            edges = {name: values.tolist() for name, values in arrays.items()}
            problem = "" if record.outcome == "ok" else record.reason or record.outcome
            outputs[job.method.name] = Output(edges, record.versions, problem)
    return outputs
