"""The contract for tree parity: five Python libraries, each judged by ape on every case."""

from pathlib import Path

from paritybench import Backend, Cell, Method, Reference, Replicates, Suite

from .cases import CASES, Case
from .libraries import APE, PYTHON_TREES

_HERE = Path(__file__).parent
_REPLICATES = Replicates("seed", 200)

_ORACLE = Backend("ape", "external", APE, _HERE / "adapters")

#: Each library, and where it is not called with its defaults.
_SETTINGS = {
    "bijux": "Its defaults, but for the case's own parameters.",
    "dendropy": "Trees are rooted unless the operation is on splits. Rerooting is given the edge's length.",
    "biopython": "The majority rule's cutoff is 0.5.",
    "scikit_bio": "Lower-case bases are allowed.",
    "ete3": "Newick is format 1, with quoted names, and is written with its root node.",
}
_LIBRARIES = [Backend(name, "external", PYTHON_TREES, _HERE / "adapters") for name in _SETTINGS]
_TESTED = [Reference(b, f"with_{b.name}.py", "third_party", _SETTINGS[b.name]) for b in _LIBRARIES]


def method(case: Case) -> Method:
    operation = case.operation
    convention = f"ape::{operation.ape}. Labels lose the quotes that ape leaves on. {operation.normalization}"
    return Method(
        case.name,
        f"A malformed input is refused. Otherwise: {operation.estimand}"
        if case.malformed
        else operation.estimand,
        Cell(0, 0, "fixture"),
        params=case.params,
        inputs=case.inputs,
        observations=operation.observations,
        references=(Reference(_ORACLE, "with_ape.R", "third_party", convention), *_TESTED),
        function=operation.function or operation.shard,
        replicates=_REPLICATES if _REPLICATES.parameter in case.params else None,
        expect_error=case.malformed,
        family=operation.shard,
        population=", ".join(path.name for path in case.inputs.values()) or "simulated trees",
    )


SUITE = Suite("trees", [method(case) for case in CASES], backends=_LIBRARIES, tracked=_HERE)
