"""The pls4all suite, on the real libn4m, R and Octave."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from shim import build_shim
from support import PLS4ALL, ROOT, edit, paritybench, read_rows

from paritybench.registry.loader import load_suite

SMOKE = "run --algorithms all --sizes 100x50 --threads 1 --libn4m-build blas-omp --n-runs 2 --only-pls4all"


def run(folder, command, *arguments, **variables):
    return paritybench(folder, *command.split(), *arguments, **variables)


@pytest.fixture
def checkout(tmp_path):
    """A copy of the suite that a test may damage."""
    for name in ("methods", "backends", "results/.reference_oracles", "results/reviews"):
        shutil.copytree(ROOT / name, tmp_path / "copy" / name)
    shutil.copy(ROOT / "registry.py", tmp_path / "copy")
    return tmp_path / "copy"


def test_the_registry_meets_its_counts():
    methods = load_suite().methods
    assert len(methods) == sum(method.oracle is not None for method in methods) == 73
    assert sum(method.strict for method in methods) >= 52
    assert all(method.strict or method.qualitative for method in methods)


def test_every_tracked_snapshot_is_current(tmp_path):
    assert run(tmp_path, "oracles status").status == 0
    assert run(tmp_path, "oracles status --algorithms catalog --registry-cells").status == 0


def test_a_bare_run_leaves_no_failure_unreviewed(tmp_path):
    ran = run(tmp_path, "run --n-runs 1")
    assert ran.status == 0, ran.out + ran.err
    assert "no longer applies" not in ran.out
    assert (tmp_path / "results" / "latest.md").exists()
    rows = ran.rows
    assert len({row["algorithm"] for row in rows}) == 73
    for method in ("pls", "pcr"):
        own = [ran.row(backend, method) for backend in PLS4ALL]
        assert [row["binding_verdict"] for row in own] == ["comparator"] + ["exact"] * 7
        assert {row["reference_verdict"] for row in own} == {"exact"}
        assert np.load(tmp_path / "results" / own[-1]["heldout_path"]).shape == (40, 1)
    for method in ("sparse_simpls", "ridge_pls"):
        row = ran.row("python_tier2", method)
        assert (row["status"], row["binding_parity_ok"]) == ("failed", "False")
    oracle = ran.row("ref_python_scikit_learn", "pls")
    assert (oracle["binding_verdict"], oracle["reference_verdict"]) == ("not_applicable", "comparator")
    assert "Octave stands in for MATLAB" in ran.row("matlab_tier1", "pls")["versions_json"]
    if list(Path("/usr/share/octave/packages").glob("statistics-*")):
        assert ran.row("ref_matlab_plsregress", "pls")["reference_verdict"] == "exact"
    assert run(tmp_path, "run --n-runs 1 --strict --algorithms sparse_simpls").status == 1


def test_the_smoke_passes_from_snapshots_on_all_eight_backends(tmp_path):
    ran = run(tmp_path, SMOKE)
    assert ran.status == 0, ran.out + ran.err
    assert "ran the installed wheel" in ran.out
    assert Counter(row["backend"] for row in ran.rows) == dict.fromkeys(PLS4ALL, 73)
    assert {(row["reference_source"], row["libp4a_build"]) for row in ran.rows} == {("snapshot", "wheel")}


def test_the_smoke_installs_no_reference(tmp_path):
    home = tmp_path / "home"
    ran = run(tmp_path, SMOKE, "--only", "python_tier1", "python_tier2", PARITYBENCH_HOME=str(home))
    assert (ran.status, ran.row("python_tier1", "pls")["reference_verdict"]) == (0, "exact")
    assert not (home / "envs").exists()


def test_the_whole_manifest_passes_gate_1_in_four_languages(tmp_path):
    languages = ["cpp", "registry_pls4all", "r_tier1", "matlab_tier1"]
    ran = run(tmp_path, "run --algorithms catalog --n-runs 1 --only-pls4all --only", *languages)
    assert ran.status == 0, ran.out + ran.err
    rows = ran.rows
    targets = {r["algorithm"]: json.loads(r["method_json"])["target"] for r in rows if r["method_json"]}
    for backend in languages[1:]:
        exact = {
            targets[r["algorithm"]]
            for r in rows
            if (r["backend"], r["binding_verdict"]) == (backend, "exact")
        }
        assert len(exact - {"opls", "interval_select"}) == 210
    assert len({row["algorithm"] for row in rows if row["reference_parity_ok"]}) >= 120


def test_selftest_catches_every_fault_on_every_strict_rule(tmp_path):
    ran = run(tmp_path, "selftest --algorithms catalog")
    assert ran.status == 0, [line for line in ran.out.splitlines() if line.startswith("FAILED")]
    assert sum("(strict): caught" in line for line in ran.out.splitlines()) >= 120


def test_a_skewed_build_fails_gate_2_and_passes_gate_1(tmp_path):
    build_shim(tmp_path / "build" / "blas-omp" / "cpp" / "src")
    flags = "--sizes 100x50 --only-pls4all --n-runs 1 --libn4m-build blas-omp --libn4m-root ."
    ran = run(tmp_path, f"run --algorithms pls {flags}")
    assert ran.status == 1
    assert [row["binding_verdict"] for row in ran.rows] == ["comparator"] + ["exact"] * 7
    assert {(row["reference_verdict"], row["libp4a_build"]) for row in ran.rows} == {("drift", "blas-omp")}
    # A review of the real library's numbers does not stretch to these.
    reviewed = run(tmp_path, f"run --algorithms cppls {flags} --only cpp")
    assert (reviewed.status, reviewed.row("cpp", "cppls")["review_verdict"]) == (1, "")


def test_a_skewed_binding_fails_gate_1(tmp_path, checkout):
    edit(checkout / "backends/python/bindings/tier2_parts.py", "predict(data.X),", "predict(data.X) + 1e-5,")
    ran = run(
        tmp_path,
        "run --algorithms pls --only cpp python_tier1 python_tier2 --registry",
        checkout / "registry.py",
    )
    assert (ran.status, [row["binding_verdict"] for row in ran.rows]) == (1, ["comparator", "exact", "drift"])


def test_a_reference_that_loads_libn4m_is_an_error(tmp_path, checkout):
    cheat = f"import ctypes; ctypes.CDLL({str(build_shim(tmp_path))!r})\nimport ikpls\n"
    edit(checkout / "backends/python/references/ikpls_linear.py", "import ikpls\n", cheat)
    ran = run(
        tmp_path, "run --algorithms pls --only cpp ref_python_ikpls --registry", checkout / "registry.py"
    )
    assert (ran.status, "not independent" in ran.row("ref_python_ikpls")["reason"]) == (1, True)


def test_the_build_axis_loads_the_file_that_each_label_names(tmp_path):
    ran = run(tmp_path, "run --algorithms pls --only-pls4all --n-runs 1 --libn4m-build wheel pypi:1.3.1")
    assert ran.status == 0, ran.out
    for build, version in (("wheel", "1.3.8"), ("pypi:1.3.1", "1.3.1")):
        rows = [ran.row(backend, libp4a_build=build) for backend in PLS4ALL]
        loaded = [json.loads(row["versions_json"]) for row in rows if row["ok"] == "True"]
        assert len(loaded) >= 7
        assert all(each["libn4m"].startswith(version) for each in loaded)
        assert len({each["library_sha256"] for each in loaded}) == 1


def test_an_environment_that_cannot_be_had_costs_only_its_rows(tmp_path):
    ran = run(tmp_path, "run --algorithms pls --only cpp r_tier1", PARITYBENCH_R_PREFIX=str(tmp_path))
    assert (ran.status, ran.row("cpp")["status"], ran.row("r_tier1")["binding_verdict"]) == (
        2,
        "passed",
        "not_run",
    )
    assert "unset it" in ran.row("r_tier1")["reason"]
    secondary = run(tmp_path, "run --algorithms pls --only cpp ref_r_pls", PARITYBENCH_R_PREFIX=str(tmp_path))
    assert (secondary.status, secondary.row("ref_r_pls")["status"]) == (0, "skipped")


def test_two_first_installs_at_once(tmp_path):
    command = [
        sys.executable,
        "-m",
        "paritybench",
        "run",
        "--algorithms",
        "pls",
        "--only",
        "ref_python_ikpls",
    ]
    variables = os.environ | {"PARITYBENCH_HOME": str(tmp_path / "home")}
    runs = [
        subprocess.Popen(command, cwd=tmp_path, env=variables, stderr=subprocess.PIPE, text=True)
        for _ in "ab"
    ]
    printed = "".join(each.communicate()[1] for each in runs)
    assert [each.returncode for each in runs] == [0, 0]
    assert printed.count("MB to download") == 1


def test_the_overnight_script_and_the_general_libraries(tmp_path):
    variables = {"FULL_MATRIX": "1", "REFERENCE_BACKENDS": "all", "ALGORITHMS": "ds", "SIZES": "60x20 70x20"}
    variables |= {"THREADS": "1", "N_RUNS": "1", "TIMEOUT": "60", "OUT_CSV": "night.csv"}
    scripts = ROOT / "benchmarks" / "cross_binding"
    only = ["--only", "cpp", "ref_python_scikit_learn", "ref_python_ikpls"]
    command = [scripts / "run_overnight.sh", "--results-dir", "results", *only]
    subprocess.run(command, cwd=tmp_path, env=os.environ | variables, check=True)
    verdicts = Counter(row["reference_verdict"] for row in read_rows(tmp_path / "night.csv"))
    assert (verdicts["comparator"], verdicts["not_available"], verdicts.total()) == (2, 2, 6)
    render = [sys.executable, scripts / "combine_and_render.py", "--csvs", "night.csv", "--out", "page.md"]
    subprocess.run(render, cwd=tmp_path, check=True)
    assert "70" in (tmp_path / "page.md").read_text()


def test_a_wheel_works_outside_the_checkout(tmp_path):
    uv = Path(sys.executable).with_name("uv")
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, tmp_path / "venv"], check=True)
    subprocess.run(
        [uv, "pip", "install", "--quiet", "-p", tmp_path / "venv", *tmp_path.glob("*.whl")], check=True
    )
    smoke = ["run", "--algorithms", "sparse_simpls", "--only-pls4all", "--only", "cpp", "python_tier2"]
    subprocess.run([tmp_path / "venv" / "bin" / "paritybench", *smoke], cwd=tmp_path, check=True)
    rows = read_rows(tmp_path / "results" / "latest.csv")
    assert [(row["status"], bool(row["review_verdict"])) for row in rows] == [
        ("passed", False),
        ("failed", True),
    ]
