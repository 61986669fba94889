"""The harness's own cost: for each empty row beside benchopt, and for 10,000 and 100,000 stored rows.

python benchmarks/speed/overhead.py [rows|scale]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from paritybench import Environment, python_runtime
from paritybench.environments import prepare
from speed.measuring import paritybench

REGISTRY = Path(__file__).with_name("empty_suite") / "registry.py"
BENCHOPT = Environment("benchopt", pip=("benchopt==1.10.0",), pip_download_mb=80)
BACKENDS, METHODS = 4, 73

#: benchopt's counterpart of the empty suite: a data set for each method and a solver for each backend.
_BENCHMARK = {
    "objective.py": """from benchopt import BaseObjective
class Objective(BaseObjective):
    name = "empty"
    def set_data(self, shift): self.shift = shift
    def get_objective(self): return dict(shift=self.shift)
    def evaluate_result(self, value): return dict(value=value)
    def get_one_result(self): return dict(value=0.0)
""",
    "datasets/empty.py": """from benchopt import BaseDataset
class Dataset(BaseDataset):
    name = "empty"
    parameters = dict(shift=list(range({methods})))
    def get_data(self): return dict(shift=self.shift)
""",
    "solvers/empty.py": """from benchopt import BaseSolver
class Solver(BaseSolver):
    name, sampling_strategy = "empty", "run_once"
    parameters = dict(backend=list(range({backends})))
    def set_objective(self, shift): self.shift = shift
    def run(self, _): pass
    def get_result(self): return dict(value=float(self.shift))
""",
}


def ours(folder: str, methods: int, *flags: str, backends: int = BACKENDS) -> tuple[float, float]:
    os.environ.update(EMPTY_METHODS=str(methods), EMPTY_BACKENDS=str(backends))
    return paritybench(
        "run", "--registry", REGISTRY, "--algorithms", "all", "--results-dir", folder, "--n-runs", 1, *flags
    )


def theirs(folder: str, methods: int) -> float:
    for name, text in _BENCHMARK.items():
        if not (path := Path(folder, name)).exists():
            path.parent.mkdir(exist_ok=True)
            path.write_text(text.format(methods=methods, backends=BACKENDS))
    command = [str(prepare(python_runtime(BENCHOPT)).prefix / "bin" / "benchopt"), "run", folder, "--no-plot"]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def cost(run: Callable[[str, int], float]) -> tuple[float, float]:
    """Milliseconds for each further row, which leaves start-up out, and seconds for a cached run."""
    slopes, cached = [], []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
            slopes.append((run(many, METHODS) - run(few, 1)) * 1e3 / (BACKENDS * (METHODS - 1)))
            cached.append(run(many, METHODS))
    return statistics.median(slopes), statistics.median(cached)


def per_row() -> None:
    (our_row, our_run), (their_row, their_run) = cost(lambda *each: ours(*each)[0]), cost(theirs)
    print(f"An empty row: {our_row:.2f} ms, benchopt {their_row:.2f} ms, ratio {our_row / their_row:.2f}")
    print(f"292 cached rows: {our_run:.2f} s, benchopt {their_run:.2f} s, ratio {our_run / their_run:.2f}")


def scale() -> None:
    """Every row really runs first. The timed run then plans, resumes, judges and exports them all."""
    with tempfile.TemporaryDirectory() as folder:
        times = []
        for sizes in (10, 100):
            flags = ["--sizes", *(f"{10 + index}x2" for index in range(sizes))]
            ours(folder, 100, *flags, backends=10)
            seconds, megabytes = ours(folder, 100, *flags, backends=10)
            print(f"{sizes * 1000:,} stored rows: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)
            times.append(seconds)
    print(f"Ten times the rows take {times[1] / times[0]:.1f} times as long")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["rows", "scale"]:
        {"rows": per_row, "scale": scale}[part]()
