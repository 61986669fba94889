import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys

import numpy as np
import pytest
from support import ROOT, edit, paritybench

from paritybench import RelativeRMSE, SameLabels
from paritybench.analysis.explain.differences import classify
from paritybench.environments import locate
from paritybench.registry.loader import load_suite

#: A backend's name -> what it does to the right answer, and what `explain` must say.
PLANTED = {
    "sign": ("-right", "Kind: sign, in"),
    "column_sign": ("right * [1, -1, 1]", "Kind: sign per column, in sums: the sign is opposite in column 2"),
    "scale": ("right * 1.001", "Kind: constant scale, in sums: it is the comparator's times 1.001"),
    "offset": ("right + 0.25", "Kind: offset, in sums: it is the comparator's plus 0.25"),
    "order": ("np.roll(right, 1, axis=0)", "Kind: order, in sums: the same rows in another order"),
    "transposed": ("right.T", "Kind: transposition"),
    "rows": (
        "right + (np.arange(len(right)) == 11)[:, None]",
        "Kind: a few rows, in sums: all agree but row 12",
    ),
    "single": ("right.astype(np.float32)", "Kind: precision, in sums: its values are single-precision"),
    "fewer": ("sums(data, terms - 1, scaled)['sums']", "ref is given terms=2 in place of terms=3"),
    "unscaled": ("sums(data, terms, False)['sums']", "ref is given scaled=false in place of scaled=true"),
    "mystery": ("right + np.sin(7 * right)", "No cause found"),
    "broken": ("right if len(right) < 17 else 1 / 0", "execution: ZeroDivisionError"),
}

ORACLE = """
import numpy as np

def sums(data, terms, scaled):
    X = data.X / data.X.std(axis=0) if scaled else data.X
    columns = [X[:, :terms].sum(axis=1), X[:, 0], X[:, -1]]
    return {"sums": np.column_stack(columns), "mask": data.X[:, 0] > data.X[:, 0].mean()}
"""

BINDING = """
import numpy as np
from . import oracle
from .oracle import sums

def bind(call):
    data, terms, scaled = call.data, call.params["terms"], call.params["scaled"]
    right, mask = oracle.sums(data, terms, scaled).values()
    return lambda: {{"sums": {sums}, "mask": {mask}}}
"""

REGISTRY = """
from pathlib import Path
from paritybench import *

HERE, PYTHON = Path(__file__).parent, python_runtime()
METHOD = Method(
    "sums", "Sums of columns.", Cell(40, 12), {"terms": 3, "scaled": True}, {"X": "X"},
    (Observation("sums", RelativeRMSE(1e-10)), Observation("mask", SameSet())),
    (Reference(Backend("ref", "external", PYTHON, HERE / "code"), "oracle.py", "paper", "The same."),),
)
ROWS = [Backend(f.stem[3:], "binding", PYTHON, f) for f in sorted(HERE.glob("code/is_*.py"))]
SUITE = Suite("planted", [METHOD], [Backend("core", "core", PYTHON, HERE / "code/oracle.py"), *ROWS], HERE)
"""


@pytest.fixture(scope="module")
def reproduce(tmp_path_factory):
    """Runs a copy of a script's folder, in an interpreter that cannot import paritybench."""
    site = tmp_path_factory.mktemp("site")
    (site / "sitecustomize.py").write_text("import sys\nsys.modules['paritybench'] = None\n")
    variables = {"PYTHONPATH": str(site), "PATH": str(site), "HOME": os.environ["HOME"]}
    assert subprocess.run(
        [sys.executable, "-c", "import paritybench"], env=variables, capture_output=True
    ).returncode

    def run(folder, *arguments, **more):
        copy = shutil.copytree(folder, tmp_path_factory.mktemp("report") / "with space")
        command = [sys.executable, copy / "reproduce.py", *arguments]
        return subprocess.run(command, env=variables | more, cwd=site, capture_output=True, text=True)

    return run


def script_of(text, folder):
    (path,) = re.findall(r"Script: (.*)", text)
    return (folder / path).parent


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    (folder / "code").mkdir()
    (folder / "registry.py").write_text(REGISTRY)
    (folder / "code/oracle.py").write_text(ORACLE)
    faults = {name: (code, "mask") for name, (code, _) in PLANTED.items()}
    faults |= {
        "scale_too": faults["scale"],
        "mask": ("right", "np.roll(mask, 1)"),
        "right": ("right", "mask"),
    }
    for name, (sums, mask) in faults.items():
        (folder / f"code/is_{name}.py").write_text(BINDING.format(sums=sums, mask=mask))
    ran = paritybench(folder, "explain", "sums", "--registry", "registry.py")
    assert ran.status == 0, ran.err
    blocks = re.findall(r"(?m)^(sums 40x12: (\w+).*\n(?:  .*\n)*)", ran.out)
    return folder, {name: text for text, name in blocks}


@pytest.mark.parametrize("name", [*PLANTED, "mask"])
def test_each_planted_kind_is_named_and_reproduced(planted, reproduce, name):
    folder, said = planted
    assert (PLANTED[name][1] if name in PLANTED else "Kind: mask members") in said[name]
    assert "It was run here, and reproduced the failure" in said[name]
    done = reproduce(script_of(said[name], folder))
    assert done.returncode == 0 and done.stdout.endswith("Reproduced.\n"), done.stdout + done.stderr
    assert "pip install numpy==" in done.stdout


def test_rows_that_fail_alike_are_explained_once_and_passing_ones_plainly(planted):
    _, said = planted
    assert said["scale"].startswith("sums 40x12: scale, scale_too: Gate 2") and "scale_too" not in said
    assert said["core"] == "sums 40x12: core, right: no difference\n"


def test_the_cell_shrinks_to_the_edge_of_the_failure(planted):
    _, said = planted
    size = {name: re.search(r"fails alike: (\d+)x(\d+)", said[name]).groups() for name in PLANTED}
    assert size["broken"] == ("17", "1")
    assert size["rows"][0] == "12"
    assert size["fewer"][1] == "3"  # with fewer columns, two terms and three are the same


def test_a_search_that_runs_out_of_time_says_so_and_keeps_its_cause(toy):
    ran = toy("explain both_skewed --budget 0.000001")
    assert ran.status == 0 and "computes one_percent" in ran.out
    assert "the search stopped after 1e-06 s" in ran.out and "reproduced the failure" in ran.out


def test_the_script_runs_the_library_and_not_stored_numbers(planted, reproduce, tmp_path):
    folder = shutil.copytree(script_of(planted[1]["scale"], planted[0]), tmp_path / "mended")
    edit(folder / "library/is_scale.py", "1.001", "1")
    done = reproduce(folder)
    assert done.returncode == 1 and done.stdout.endswith("Not reproduced.\n")


def real_places(method):
    oracle = next(each for each in load_suite().methods if each.name == method).oracle
    return locate(oracle.backend.runtime)


@pytest.mark.parametrize(
    ("method", "backend", "causes"),
    [
        ("sparse_simpls", "python_tier2", ["Cause: scaling", "sparse_simpls_unscaled"]),
        (
            "weighted_pls",
            "cpp",
            ["computes weighted_recentred", "through python_tier1", "Review weighted-rows"],
        ),
    ],
)
def test_real_findings(tmp_path, reproduce, method, backend, causes):
    ran = paritybench(tmp_path, "explain", method, backend)
    assert ran.status == 0 and all(cause in ran.out for cause in causes), ran.out + ran.err
    folder = script_of(ran.out, tmp_path)
    case = json.loads((folder / "case.json").read_text())
    n, p = np.loadtxt(folder / "data/X.csv", delimiter=",").shape
    assert case["sides"]["library"]["requests"][0]["params"]["n_components"] <= min(n - 1, p) and n * p < 100
    done = reproduce(folder, "--comparator-python", real_places(method).python)
    assert done.stdout.endswith("Reproduced.\n"), done.stdout + done.stderr
    assert "pls4all==" in (folder / "requirements.txt").read_text()


def test_an_r_reference_runs_through_rscript_or_is_said_to_be_stored(tmp_path, reproduce):
    ran = paritybench(tmp_path, "explain", "cppls", "python_tier1")
    assert "gamma=0.5 in place of gamma=0.7; python_tier1 gives the same output under both" in ran.out
    folder = script_of(ran.out, tmp_path)
    live = reproduce(folder, "--rscript", real_places("cppls").prefix / "bin/Rscript", PATH=os.defpath)
    assert live.stdout.endswith("Reproduced.\n") and "r-pls" in live.stdout, live.stdout + live.stderr
    assert reproduce(folder).stdout.endswith("Reproduced, with stored output for the comparator.\n")


def test_it_changes_no_row_review_or_file(toy):
    toy("review both_skewed --name known --verdict mismatch_explained --labelled-by model --explanation So.")

    def state():
        with sqlite3.connect(toy.folder / "results/cache/rows.sqlite") as store:
            rows = store.execute("SELECT * FROM records").fetchall()
        return rows, (toy.folder / "toy/reviews/both_skewed.toml").read_bytes()

    before, taken = state(), toy.folder / "out/both_skewed-core-3x3"
    taken.mkdir(parents=True)
    (taken / "reproduce.py").write_text("mine")
    ran = toy("explain both_skewed --out out --force")
    assert "computes one_percent" in ran.out and "Review known (mismatch_explained, open" in ran.out
    assert state() == before and (taken / "reproduce.py").read_text() == "mine"
    assert script_of(ran.out, toy.folder).name == "both_skewed-core-3x3-2"
    subprocess.run(["git", "init", "-q"], cwd=toy.folder, check=True)
    status = subprocess.check_output(["git", "status", "-s", "-uall", "out"], cwd=toy.folder, text=True)
    assert status == "?? out/both_skewed-core-3x3/reproduce.py\n"


@pytest.mark.parametrize("method", ["segfault", "no_output"])
def test_a_crash_and_a_missing_output_are_reproduced(toy, method):
    assert "It was run here, and reproduced the failure" in toy(f"explain {method} binding").out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("explain maen", "did you mean 'mean'"),
        ("explain mean bindng", "did you mean 'binding'"),
        ("explain all", "one method"),
        ("explain declines binding", "nothing to explain"),
    ],
)
def test_bad_input(toy, command, message):
    ran = toy(command)
    assert ran.status == 2 and message in ran.err and "no difference" not in ran.out


RIGHT = np.random.default_rng(0).normal(size=(30, 4))


@pytest.mark.parametrize(
    ("got", "kind"),
    [
        (RIGHT * [1, 2, 3, 4], "scale per column"),
        (RIGHT + np.arange(4), "offset per column"),
        (2 * RIGHT + 1, "scale and offset"),
        (RIGHT[:, [1, 0, 2, 3]], "order"),
        (RIGHT.T.reshape(30, 4), "transposition"),
        (RIGHT.reshape(-1, 1), "shape"),
        (RIGHT[1:], "shape"),
        (RIGHT.round(4), "precision"),
        (np.char.mod("%.5g", RIGHT).astype(float), "precision"),
        (RIGHT + 1e-7 * RIGHT[::-1], "precision (likely)"),
        (np.where(RIGHT > 1, np.nan, RIGHT), "non-finite values"),
        (RIGHT + 0.1 * RIGHT[::-1], None),
        (np.zeros((30, 4)), None),
    ],
)
def test_further_kinds(got, kind):
    finding = classify(got, RIGHT, RelativeRMSE())
    assert (finding and finding.kind) == kind


def test_one_number_fits_any_scale_so_none_is_claimed():
    assert classify(np.array([[3.0]]), np.array([[2.0]]), RelativeRMSE()) is None


def test_renamed_labels():
    labels = np.arange(12.0)[:, None] % 3
    assert classify((labels + 1) % 3, labels, SameLabels()).kind == "renamed labels"


def test_a_fixture_of_another_suite_needs_nothing_from_the_checkout(tmp_path, reproduce):
    registry = ROOT / "benchmarks/trees/registry.py"
    ran = paritybench(tmp_path, "explain", "read-bad_quote", "biopython", "--registry", registry)
    assert "only one of the two sides refuses it" in ran.out and str(ROOT) not in ran.out
    python = locate(load_suite(registry).backends[0].runtime).python
    done = reproduce(script_of(ran.out, tmp_path), "--library-python", python)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_native_error_is_reproduced_through_python(tmp_path, reproduce):
    ran = paritybench(tmp_path, "explain", "wvc_select", "cpp", "--regimes", "tiny")
    done = reproduce(script_of(ran.out, tmp_path))
    assert done.returncode == 0 and "denominator collapsed" in done.stdout, ran.out + done.stdout
