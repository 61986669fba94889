"""Column means by a core, a binding and an oracle. The method's name says how one of them misbehaves."""

from pathlib import Path

from paritybench import Backend, Cell, Method, Observation, Reference, RelativeRMSE, Suite, python_runtime

HERE = Path(__file__).parent
PYTHON = python_runtime()
ORACLE = Backend("ref_python_oracle", "external", PYTHON, HERE / "references")

NAMES = """
    mean skewed both_skewed raises declines segfault hang escaping_hang grandchild flood truncated wrong_shape
    no_output unwritten hungry poison poisoned lying_clock garbled bad_digest nap slow_when_large formula
    noisy_once cores refaults
""".split()  # noqa: SIM905


def reference(function):
    return Reference(ORACLE, "oracle.py", "paper", "The sum over the count.", function)


SUITE = Suite(
    "toy",
    [
        Method(
            name,
            "The mean of each column, times a factor.",
            Cell(20, 6),
            {"factor": 2.0},
            inputs={"X": "X"},
            observations=(Observation("means", RelativeRMSE(1e-8)),),
            references=(reference("means"),),
            variants={"one_percent": reference("one_percent")},
        )
        for name in NAMES
    ],
    [
        Backend("core", "core", PYTHON, HERE / "adapters" / "core.py"),
        Backend("binding", "binding", PYTHON, HERE / "adapters" / "binding.py"),
    ],
    tracked=HERE,
)
