"""Wall time of three workloads, with environments installed and nothing cached.

python benchmarks/speed/workloads.py

pls4all's own harness is on no package index, so its times are fixed figures: those of its commit 3cab139
on two x86-64 cores. The share of the wall time that went into timed calls is a ratio within this run.
"""

import json
import statistics
import tempfile
from pathlib import Path

from speed.measuring import paritybench, rows

#: Name -> the flags of `run`, and the seconds that pls4all's own harness took.
WORKLOADS = {
    "A": (
        "--algorithms pls --sizes 100x50 500x500 2500x500 --n-runs 10 "
        "--only cpp python_tier1 python_tier2 ref_python_scikit_learn ref_r_pls",
        65,
    ),
    "B": (
        "--algorithms all --sizes 100x50 --n-runs 2 --only cpp python_tier1 python_tier2 registry_pls4all",
        202,
    ),
    "smoke": ("--algorithms all --sizes 100x50 --n-runs 2 --only-pls4all", None),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        paritybench("setup", "--results-dir", folder)
    for name, (flags, theirs) in WORKLOADS.items():
        times, shares = [], []
        for _ in range(3):
            with tempfile.TemporaryDirectory() as folder:
                seconds, _ = paritybench("run", *flags.split(), "--results-dir", folder)
                table = rows(Path(folder))
                again, _ = paritybench("run", *flags.split(), "--results-dir", folder)
            timed = sum(sum(json.loads(r["samples_ms"])) * int(r["batch"]) for r in table if r["samples_ms"])
            times.append(seconds)
            shares.append(timed / 1e3 / seconds)
        median = statistics.median(times)
        ratio = f", {theirs / median:.1f} times less than pls4all's harness ({theirs} s)" if theirs else ""
        print(
            f"{name}: {len(table)} rows in {median:.1f} s ({min(times):.1f} to {max(times):.1f}){ratio}; "
            f"{statistics.median(shares):.0%} in kept samples; {again:.2f} s when cached"
        )


if __name__ == "__main__":
    main()
