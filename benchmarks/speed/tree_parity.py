"""Time both lanes of `paritybench parity` on every case, each in an empty results folder.

python benchmarks/speed/tree_parity.py

Each time is also given as a ratio to the same lane on one case, which is mostly the start of the workers.
"""

import json
import subprocess
import sys
import tempfile
import time


def measured(lane: str, *selection: str) -> tuple[float, int, int]:
    """Seconds, cases, and executed pairs of a case and a library."""
    with tempfile.TemporaryDirectory() as scratch:
        flags = ["--reference-source", lane, "--results-dir", scratch, "--json", *selection]
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "paritybench", "parity", *flags], capture_output=True, text=True
        )
        seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"The {lane} lane exited with {done.returncode}:\n{done.stderr[-1000:]}")
    report = json.loads(done.stdout)
    return seconds, report["cases_selected"], report["executed"]


def main() -> None:
    one = "--ape-case", "read-pair"
    measured("ape-live", *one)  # installs whatever is missing
    for lane in ("ape-live", "checked-fixture"):
        start_up, _, _ = measured(lane, *one)
        seconds, cases, executed = measured(lane)
        print(
            f"{lane}: {cases} cases, {executed} comparisons: {seconds:.1f} s, "
            f"{seconds / start_up:.1f} times one case ({start_up:.1f} s)"
        )


if __name__ == "__main__":
    main()
