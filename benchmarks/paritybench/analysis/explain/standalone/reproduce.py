"""Run a library and its comparator on the same data, and show how they differ.

    pip install -r requirements.txt
    python reproduce.py

README.txt says what was found. case.json names, for each side, the adapter file that makes the calls, its
function and its parameters. Exit status: 0 if the failure was reproduced, 1 if not, 2 if a side cannot run.
"""

from __future__ import annotations

import argparse
import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
CASE = json.loads((HERE / "case.json").read_text(encoding="utf-8"))
#: The exit status of a side that lacks a package.
CANNOT_LOAD = 86


def read_inputs() -> SimpleNamespace:
    tables = {name: np.loadtxt(HERE / file, delimiter=",", ndmin=2) for name, file in CASE["tables"].items()}
    return SimpleNamespace(**tables, **{name: HERE / file for name, file in CASE["fixtures"].items()})


def import_adapter(file: Path) -> ModuleType:
    """As a member of its folder, so that it can import the files beside it."""
    sys.modules["adapters"] = ModuleType("adapters")
    sys.modules["adapters"].__path__ = [str(file.parent)]
    return importlib.import_module(f"adapters.{file.stem}")


def call(adapter: ModuleType, request: dict[str, Any]) -> dict[str, Any]:
    """An adapter has a function for each method, or one `bind` for them all."""
    if hasattr(adapter, "bind"):
        outputs = adapter.bind(SimpleNamespace(**request, data=read_inputs()))()
    else:
        outputs = getattr(adapter, request["function"])(read_inputs(), **request["params"])
    wanted = {name: value for name, value in outputs.items() if name in (CASE["wanted"] or outputs)}
    values = {name: value() if callable(value) else value for name, value in wanted.items()}
    return {name: plain(value) for name, value in values.items() if value is not None}


def plain(value: Any) -> dict[str, Any]:
    """An observation as JSON: a matrix, or values with a key each."""
    pairs = list(value.items()) if isinstance(value, dict) else value
    if isinstance(pairs, list) and all(isinstance(p, tuple) and isinstance(p[0], str) for p in pairs):
        return {"keys": [key for key, _ in pairs], "values": [[float(number)] for _, number in pairs]}
    matrix = np.asarray(value, dtype=float)
    return {"values": (matrix if matrix.ndim == 2 else matrix.reshape(-1, 1)).tolist()}


def python_side(side: dict[str, Any], out: Path, load_only: bool) -> None:
    """Runs in a process of its own, so that a crash is seen and the two sides share nothing."""
    try:
        adapter = import_adapter(HERE / side["adapter"])
        print(f"  versions: {getattr(adapter, 'describe', dict)()}", flush=True)
        result = {"calls": [] if load_only else [call(adapter, request) for request in side["requests"]]}
    except ModuleNotFoundError as error:
        print(f"  {error}", file=sys.stderr)
        sys.exit(CANNOT_LOAD)
    except Exception as error:
        out.write_text(json.dumps({"error": f"{type(error).__name__}: {error}"}))
        raise
    out.write_text(json.dumps(result))


def environment(side: dict[str, Any]) -> dict[str, str]:
    """Adapters read their thread count from a variable. Whatever you have set yourself comes first."""
    threads = str(side["requests"][0]["threads"])
    defaults = {"PARITYBENCH_THREADS": threads, "OMP_NUM_THREADS": threads, **side["variables"]}
    paths = [each["PYTHONPATH"] for each in (os.environ, defaults) if each.get("PYTHONPATH")]
    return {**defaults, **os.environ, "PYTHONPATH": os.pathsep.join(paths)}


def run(role: str, args: argparse.Namespace) -> dict[str, Any]:
    """A side's `calls` (the first, then any replicates), or its `error`."""
    side = CASE["sides"][role]
    print(f"{role}: {side['name']}", *side["notes"], sep="\n  ", flush=True)
    no_r = side["language"] == "R" and not shutil.which(args.rscript)
    if no_r or not side["adapter"] or role in args.stored:
        print(f"  NOT RUN{' (no Rscript was found)' * no_r}: using its stored output, stored/{role}.json")
        return {**stored(role), "stored": True}
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.json")
        if side["language"] == "R":
            command = [args.rscript, str(HERE / f"{role}.R"), str(out)]
        else:
            command = [getattr(args, f"{role}_python"), str(HERE / "reproduce.py"), "--side", role, str(out)]
        command += ["--load-only"] * args.load_only
        try:
            status = subprocess.run(
                command, cwd=HERE, env=environment(side), timeout=CASE["timeout"]
            ).returncode
        except subprocess.TimeoutExpired:
            return {"error": f"timeout after {CASE['timeout']:g} s"}
        if status == CANNOT_LOAD:
            print(f"Cannot run {side['name']}. Install the packages above, or pass --stored {role}.")
            sys.exit(2)
        if out.exists():
            return json.loads(out.read_text(encoding="utf-8"))
    return {"error": f"died of signal {-status}" if status < 0 else f"exited with status {status}"}


def stored(role: str) -> dict[str, Any]:
    return json.loads((HERE / "stored" / f"{role}.json").read_text(encoding="utf-8"))


def matrix(observation: dict[str, Any], steps: list[Any]) -> Any:
    """The values in key order, after the normalizations that the comparison declared beforehand."""
    values = np.array(observation["values"], dtype=float, ndmin=2)
    if "keys" in observation:
        return values[np.argsort(observation["keys"])] if observation["keys"] else values
    for step in steps if values.size else ():
        if step == "sign conversion":
            peaks = values[np.abs(values).argmax(axis=0), np.arange(values.shape[1])]
            values = values * np.where(peaks < 0, -1, 1)
        elif step == "key reordering":
            values = values[np.argsort(values[:, 0], kind="stable")]
        else:
            values = values * step
    return values


def differs(ours: dict[str, Any], theirs: dict[str, Any], check: dict[str, Any]) -> bool:
    got, want = matrix(ours, check["library_steps"]), matrix(theirs, check["comparator_steps"])
    print("library:", got, "comparator:", want, sep="\n")
    keys, their_keys = sorted(ours.get("keys", [])), sorted(theirs.get("keys", []))
    if keys != their_keys or len(set(keys)) < len(keys) or got.shape != want.shape:
        print(f"shapes {got.shape} and {want.shape}", *([keys, their_keys] if keys or their_keys else []))
        return True
    finite = np.isfinite(got) & np.isfinite(want)
    if not (finite.any() and np.array_equal(got[~finite], want[~finite], equal_nan=True)):
        print("the non-finite values differ, or no value is finite")
        return True
    print("difference:", got - want, sep="\n")
    gap = (got - want)[finite]
    relative = check["measure"] == "relative RMSE"
    with np.errstate(all="ignore"):
        size = np.linalg.norm(gap) / np.linalg.norm(want[finite]) if relative else np.abs(gap).max()
    print(f"{check['measure']} {size:.3g}, tolerance {check['tolerance']:.3g}")
    return bool(size > check["tolerance"])


def as_recorded(role: str, result: dict[str, Any]) -> bool:
    """For a rule over replicates, or an invariant: whether these are the numbers that broke it."""
    calls = list(zip(result["calls"], stored(role)["calls"]))  # noqa: B905 (`strict` needs Python 3.10)
    same = []
    for name in [name for name in calls[0][0] if name in calls[0][1]]:
        pairs = [(new[name], old[name]) for new, old in calls if name in new and name in old]
        now, then = (np.concatenate([matrix(pair[side], []).ravel() for pair in pairs]) for side in (0, 1))
        same.append(now.shape == then.shape and np.allclose(now, then, rtol=1e-7, atol=0, equal_nan=True))
        print(
            f"{role} {name}, {len(pairs)} call(s): mean {now.mean():.6g}, sd {now.std():.6g}", now, sep="\n"
        )
    return bool(same) and all(same)


def reproduced(results: dict[str, dict[str, Any]]) -> bool:
    library = results["library"]
    for role, result in results.items():
        if "error" in result:
            print(f"{role} failed: {result['error']}")
    if CASE["expect_error"]:
        print("The input is malformed; each side should refuse it.")
        return len({"error" in result for result in results.values()}) == 2
    if "comparator" not in results:
        print(f"recorded: {CASE['error']}")
        if "error" in library:
            return " ".join(library["error"].split())[:200] in " ".join(CASE["error"].split())
        print(f"library gave: {list(library['calls'][0])}")
        return not set(CASE["required"]) <= set(library["calls"][0])
    if any("error" in result for result in results.values()):
        return False
    ours, theirs = library["calls"][0], results["comparator"]["calls"][0]
    verdicts = []
    for name, check in CASE["checks"].items():
        print(f"\n== {name}")
        verdicts.append(name in ours and name in theirs and differs(ours[name], theirs[name], check))
    if CASE["other_failures"]:
        print("\n== Not computed again here; the outputs are compared with those that gave:")
        print(*CASE["other_failures"], sep="\n")
        same = [as_recorded(role, result) for role, result in results.items()]
        verdicts.append(all(same))
    return any(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--library-python", default=sys.executable, help="the interpreter that has the library")
    add("--comparator-python", default=sys.executable, help="the interpreter that has the comparator")
    add("--rscript", default="Rscript", help="for a side that is written in R")
    add("--stored", nargs="+", default=[], choices=list(CASE["sides"]), help="do not run this side")
    add("--load-only", action="store_true", help="only check that the packages are installed")
    add("--side", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.side:
        python_side(CASE["sides"][args.side[0]], Path(args.side[1]), args.load_only)
        return 0
    np.set_printoptions(precision=10, threshold=60, linewidth=110)
    print(CASE["title"], *CASE["install"], sep="\n", end="\n\n", flush=True)
    results = {role: run(role, args) for role in CASE["sides"]}
    if args.load_only:
        return 0
    found = reproduced(results)
    unrun = " and the ".join(role for role, result in results.items() if "stored" in result)
    verdict = "Reproduced" if found else "Not reproduced"
    if "stored" in results["library"]:
        verdict = "Shown as recorded, not reproduced"
    print(f"\n{verdict}" + (f", with stored output for the {unrun}." if unrun else "."))
    return 2 if "stored" in results["library"] else 0 if found else 1


if __name__ == "__main__":
    sys.exit(main())
