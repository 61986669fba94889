"""How often `paritybench compare` cries wolf, and how often it finds a planted 10 % slowdown of a 5 ms call.

python benchmarks/speed/compare_power.py [--runs 20] [--other-rows 11] [--self-only] [FLAGS OF COMPARE]

The slow build is a real native library that forwards to the installed libn4m, and then spins for a tenth of
the time that a fit or a prediction took. It leaves small cells alone, so one slow row hides among others.
Further flags take the place of the selection, as in `--self-only --runs 5 --algorithms all`.
"""

import argparse
import contextlib
import csv
import io
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from paritybench.cli import execute
from paritybench.environments.builds import WHEEL, resolve_builds
from paritybench.registry.loader import load_suite

CALL_MS, COLUMNS = 5.0, 200

_SLOWER = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <time.h>

typedef int Call(void*, void*, void*, void*);

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

static int large;

static int slowly(const char* name, int fit, void* a, void* b, void* c, void* d) {
    double start = now();
    int status = ((Call*)dlsym(RTLD_NEXT, name))(a, b, c, d);
    double end = now();
    if (fit) large = end - start > 1e-3;
    while (large && now() < end + SHARE * (end - start)) {}
    return status;
}

int n4m_estimator_fit(void* a, void* b, void* c) { return slowly(__func__, 1, a, b, c, 0); }
int n4m_estimator_predict(void* a, void* b, void* c, void* d) { return slowly(__func__, 0, a, b, c, d); }

/* The cpp row names the file that holds this function as the one that it loaded. */
const char* n4m_get_version_string(void) { return ((const char* (*)(void))dlsym(RTLD_NEXT, __func__))(); }
"""


def slower_build(folder: Path, share: float) -> Path:
    real, file = resolve_builds(load_suite().library, [WHEEL], None)[0][0].file, folder / "libn4m.so"
    assert real
    link = ["-Wl,--no-as-needed", str(real), f"-Wl,-rpath,{real.parent}", "-ldl"]
    command = ["cc", "-shared", "-fPIC", f"-DSHARE={share}", "-o", str(file), "-xc", "-", "-xnone", *link]
    subprocess.run(command, input=_SLOWER, text=True, check=True)
    return file


def paritybench(*arguments: object) -> tuple[int, str]:
    """In this process, since starting Python would take longer than the comparison."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = execute(list(map(str, arguments)))
    if status > 1:
        sys.exit(err.getvalue())
    return status, out.getvalue()


def size_of_call(results: Path) -> tuple[str, float]:
    """The cell on which PLS takes about `CALL_MS` on this machine, and what it took."""
    rows, size, took = 1000, "", 0.0
    for _ in range(3):
        size, out = f"{rows}x{COLUMNS}", results / f"{rows}.csv"
        flags = ["--algorithms", "pls", "--only", "cpp", "--sizes", size]
        paritybench("run", *flags, "--results-dir", results, "--out-csv", out)
        took = float(next(csv.DictReader(out.read_text().splitlines()))["median_ms"])
        rows = round(rows * CALL_MS / took)
    return size, took


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--other-rows", type=int, default=11, help="small cells beside the one of 5 ms")
    parser.add_argument("--self-only", action="store_true", help="only compare the wheel with itself")
    args, selection = parser.parse_known_args()
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "results")
        slower = slower_build(Path(scratch), 0.1)
        size, took = size_of_call(results)
        print(f"pls {size} takes {took:.2f} ms on cpp", flush=True)
        sizes = [size, *(f"{30 + index}x10" for index in range(args.other_rows))]
        flags = [*(selection or ["--algorithms", "pls", "--only", "cpp"]), "--results-dir", results]
        alone = flags if selection else [*flags, "--sizes", *sizes]
        alarms = sum(paritybench("compare", WHEEL, WHEEL, *alone)[0] for _ in range(args.runs))
        print(
            f"The wheel with itself: a regression in {alarms} of {args.runs} runs (target: 1 in 20 at most)"
        )
        good = 20 * alarms <= args.runs
        if not args.self_only:
            reports = [
                paritybench("compare", WHEEL, slower, *flags, "--sizes", *sizes) for _ in range(args.runs)
            ]
            planted = rf"\| pls {size} \| cpp \| slower: .* ratio (\S+)"
            found = [
                float(hit[1]) for status, text in reports if status and (hit := re.search(planted, text))
            ]
            print(
                f"The planted slowdown: found in {len(found)} of {args.runs} runs (target: 18 in 20 at least)"
            )
            print(f"Its median ratio: {statistics.median(found):.2f}" if found else reports[-1][1])
            good &= 20 * len(found) >= 18 * args.runs
    print(f"{time.monotonic() - started:.0f} s")
    return int(not good)


if __name__ == "__main__":
    sys.exit(main())
