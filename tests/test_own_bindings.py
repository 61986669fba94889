"""The recipe of docs/own-bindings.md, with the adapters that the page prints."""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from paritybench.environments import prepare
from paritybench.registry.loader import load_suite

PAGE = (Path(__file__).parents[1] / "docs" / "own-bindings.md").read_text(encoding="utf-8")

R_PACKAGE = {
    "DESCRIPTION": "Package: mylib\nVersion: 0.3\n",
    "NAMESPACE": "export(fit_pcr)\nimportFrom(stats, predict)\nS3method(predict, mylib)\n",
    "R/pcr.R": """
fit_pcr <- function(X, y, k) {
  parts <- svd(sweep(X, 2, colMeans(X)), k, k)
  slopes <- parts$v %*% (crossprod(parts$u, y) / parts$d[1:k])
  structure(list(slopes = slopes, intercept = mean(y) - sum(colMeans(X) * slopes)), class = "mylib")
}
predict.mylib <- function(object, X, ...) X %*% object$slopes + object$intercept
""",
}

# It counts components from 0, and so fits one too many.
TOOLBOX = {
    "+mylib/version.m": "function text = version()\n  text = '0.4';\nend",
    "+mylib/predict.m": "function y = predict(model, X)\n  y = X * model.slopes + model.intercept;\nend",
    "+mylib/fit_pcr.m": """function model = fit_pcr(X, y, k)
  [U, S, V] = svd(X - mean(X), 0);
  kept = 1 + (0:k);
  model.slopes = V(:, kept) * (S(kept, kept) \\ (U(:, kept)' * y));
  model.intercept = mean(y) - mean(X) * model.slopes;
end""",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def printed(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.fixture(scope="module")
def r_library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    library = write(folder / "rlib", {"paritybench_adapter.R": printed("r")})
    place = prepare(next(backend.runtime for backend in load_suite().backends if backend.name == "r_tier1"))
    command = [
        "R",
        "CMD",
        "INSTALL",
        "--no-test-load",
        "--no-byte-compile",
        "--no-docs",
        f"--library={library}",
    ]
    subprocess.run(
        [*command, write(folder / "mylib", R_PACKAGE)], env=os.environ | place.variables, check=True
    )
    return library.rename(folder / "my library [2]")


def paritybench(folder, *words):
    command = [sys.executable, "-m", "paritybench", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def run(folder, *flags):
    status = paritybench(folder, "run", "--algorithms", "pcr", "--n-runs", "1", *flags).returncode
    with (folder / "results" / "latest.csv").open(encoding="utf-8") as stream:
        return status, {row["backend"]: row for row in csv.DictReader(stream)}


def test_gate_1_passes_the_right_package_and_fails_the_wrong_toolbox_until_it_is_mended(r_library, tmp_path):
    toolbox = write(tmp_path / "tool box", TOOLBOX | {"paritybench_adapter.m": printed("matlab")})
    flags = ["--r-library", r_library, "--matlab-path", toolbox, "--only", "cpp", "r_own", "matlab_own"]

    status, rows = run(tmp_path, *flags)

    assert status == 1
    assert rows["r_own"]["binding_verdict"] == "exact"
    assert rows["matlab_own"]["binding_verdict"] in ("drift", "divergent")
    for name, version in (("r_own", "0.3"), ("matlab_own", "0.4")):
        assert (rows[name]["kind"], rows[name]["libp4a_build"]) == ("pls4all_binding", "own")
        assert json.loads(rows[name]["versions_json"])["mylib"] == version
    assert shlex.join(["--matlab-path", str(toolbox)]) in rows["matlab_own"]["command"]

    write(toolbox, {"+mylib/fit_pcr.m": TOOLBOX["+mylib/fit_pcr.m"].replace("1 + (0:k)", "1:k")})
    status, rows = run(tmp_path, *flags)
    assert (status, rows["matlab_own"]["binding_verdict"]) == (0, "exact")


def test_a_library_that_the_worker_has_not_loaded_is_not_believed(r_library, tmp_path):
    write(tmp_path, {"liar.R": printed("r") + 'describe <- function() list(library = "/bin/sh")'})
    status, rows = run(
        tmp_path, "--r-library", r_library, "--r-adapter", tmp_path / "liar.R", "--only", "r_own"
    )
    assert status == 1
    assert "has not loaded" in rows["r_own"]["reason"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--r-library", "absent"], "not a folder"),
        (["--r-library", "."], "holds no installed R package"),
        (["--matlab-path", "."], "no adapter at"),
        (["--matlab-path", "a:b"], "search path cannot hold"),
        (["--r-adapter", "adapter.R"], "needs --r-library"),
    ],
)
def test_mistakes_are_refused_before_any_work(flags, message, tmp_path):
    (tmp_path / "a:b").mkdir()
    done = paritybench(tmp_path, "run", *flags)
    assert done.returncode == 2
    assert message in done.stderr
    assert not (tmp_path / "results").exists()
