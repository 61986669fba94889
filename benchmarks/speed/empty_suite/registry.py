"""A suite whose rows do next to nothing, so that a run's time is the harness's own."""

import os
from pathlib import Path

from paritybench import Backend, Cell, Method, Observation, Reference, Suite, python_runtime

HERE, PYTHON = Path(__file__).parent, python_runtime()
ORACLE = Reference(Backend("oracle", "external", PYTHON, HERE), "adapter.py", "paper", "The same numbers.")

SUITE = Suite(
    "empty",
    [
        Method(
            f"m{index}",
            "The first column, plus a number.",
            Cell(10, 2),
            {"shift": index},
            {"X": "X"},
            (Observation("values"),),
            (ORACLE,),
        )
        for index in range(int(os.environ["EMPTY_METHODS"]))
    ],
    [
        Backend(f"b{index}", "binding" if index else "core", PYTHON, HERE / "adapter.py")
        for index in range(int(os.environ["EMPTY_BACKENDS"]) - 1)
    ],
    tracked=HERE,
)
