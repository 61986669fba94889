"""What the benchmarks share: running the command line as a user does, and timing it."""

import csv
import subprocess
import sys
import time
from pathlib import Path

#: The process reports its own peak: the figure that its parent gets can be the parent's.
PEAK = "print(next(line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')))"
_PARITYBENCH = f"from paritybench.cli import main\ntry: main()\nfinally: {PEAK}"


def measured(code: str, *arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes of a Python process that ends by running `PEAK`."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout[-2000:] + done.stderr[-2000:])
    return time.perf_counter() - start, int(done.stdout.split()[-1]) / 1024


def paritybench(*arguments: object) -> tuple[float, float]:
    return measured(_PARITYBENCH, *arguments)


def rows(results: Path) -> list[dict[str, str]]:
    with (results / "latest.csv").open(newline="") as stream:
        return list(csv.DictReader(stream))
