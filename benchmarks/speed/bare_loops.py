"""Each language's `median_ms` over that of a bare loop around the same call, in a program of its own.

python benchmarks/speed/bare_loops.py [NxP ...]

The harness and the loops take turns, and the figure is the median ratio over the turns. Each loop runs
under the workers' allocator limits, and again under glibc's defaults.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from paritybench import Glue, Runtime
from paritybench.environments import prepare
from paritybench.environments.builds import resolve_builds
from paritybench.files import BUNDLED
from paritybench.registry.loader import load_suite
from paritybench.workers.pool import STEADY_ALLOCATOR
from speed.measuring import paritybench, rows

BARE, BACKENDS = Path(__file__).with_name("bare"), BUNDLED / "backends"
TURNS, CALLS = 7, "20"
ALLOCATORS = {"same allocator": STEADY_ALLOCATOR, "default allocator": {}}


def loops(data: Path) -> dict[str, Runtime]:
    """For one backend of each language, its runtime with the loop in place of the worker."""
    runtimes = {backend.name: backend.runtime for backend in load_suite().backends}
    commands: dict[str, list[str | Path]] = {
        "cpp": ["{glue}/loop"],
        "python_tier1": ["{python}", BARE / "loop.py"],
        "r_tier1": ["Rscript", BARE / "loop.R"],
        "matlab_tier1": ["octave-cli", "--norc", "--no-history", BARE / "loop.m"],
    }
    folders = {"r_tier1": BACKENDS / "r", "matlab_tier1": BACKENDS / "octave"}
    compiled = Glue(
        (BACKENDS / "cpp" / "layer", BARE / "loop.cpp"), ("g++", "-O2", "loop.cpp", "-o", "loop", "-ldl")
    )
    runtimes["cpp"] = replace(runtimes["cpp"], glue=compiled)
    return {
        name: replace(runtimes[name], command=tuple(map(str, [*command, data, CALLS, folders.get(name, "")])))
        for name, command in commands.items()
    }


def bare_ms(runtime: Runtime, variables: dict[str, str]) -> float:
    place = prepare(runtime)
    single = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **variables}
    return float(subprocess.check_output(place.command, env={**os.environ, **place.variables, **single}))


def main() -> None:
    (wheel,), _ = resolve_builds(load_suite().library, ["wheel"], None)
    for size in sys.argv[1:] or ["900x500", "1000x600", "2500x500"]:
        with tempfile.TemporaryDirectory() as folder:
            programs = loops(Path(folder, "cache", "data", f"data_{size}_seed1234567890.csv"))
            pairs: dict[str, list[tuple[float, float]]] = {}
            flags = [
                "--algorithms",
                "pls",
                "--sizes",
                size,
                "--n-runs",
                CALLS,
                "--force",
                "--results-dir",
                folder,
            ]
            for _ in range(TURNS):
                paritybench("run", *flags, "--only", *programs)
                for row in rows(Path(folder)):
                    for allocator, limits in ALLOCATORS.items():
                        bare = bare_ms(programs[row["backend"]], {"N4M_LIB_PATH": str(wheel.file), **limits})
                        times = pairs.setdefault(f"{row['backend']}, {allocator}", [])
                        times.append((float(row["median_ms"]), bare))
        for name, times in pairs.items():
            ratio = statistics.median(reported / bare for reported, bare in times)
            bare = statistics.median(bare for _, bare in times)
            print(f"{size} {name}: bare {bare:.2f} ms, ratio {ratio:.3f}")


if __name__ == "__main__":
    main()
