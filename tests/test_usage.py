"""Bad input gets one line and exit 2, before any work, and harms no file."""

import csv
import json

import pytest
from support import ROOT, paritybench, read_rows

from paritybench.cli import execute


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("runn", "did you mean 'run'"),
        ("run --algorithms plss", "unknown method 'plss'; did you mean 'pls'"),
        ("run --only pyton_tier1", "did you mean 'python_tier1'"),
        ("run --libn4m-build blas-opm", "did you mean 'blas-omp'"),
        ("run --libn4m-build mine=nowhere.so", "does not exist"),
        ("run --libn4m-build blas-omp --libn4m-root .", "build/blas-omp/cpp/src"),
        ("run --libn4m-build pypi:--help", "not a release"),
        ("run --sizes 100by50", "'100by50' is not a size"),
        ("run --sizes 0x50", "is not a size"),
        ("run --algorithms pls --sizes 10x5 --n-components 6", "allows 1 to 5 components"),
        ("run --algorithms pls --sizes 9000000x9000000", "GB of memory"),
        ("run --algorithms pls --param scale=true", "did you mean 'scale_"),
        ("run --algorithms pls --param scale_x=maybe", "takes a value like false"),
        ("run --regimes spectrum", "did you mean 'spectra'"),
        ("run --threads 0", "at least 1"),
        ("run --budget soon", "such as 90s"),
        ("run --timeout nan", "positive amount"),
        ("run --workers 99999", "needs a core each"),
        ("run --only-pls4all --only ref_r_pls", "leaves out every external row"),
        ("run --out-csv theirs.csv", "not a paritybench result CSV"),
        ("run --out-csv theirs.csv/out.csv", "cannot write"),
        ("run --out-csv /proc/out.csv", "cannot write"),
        ("run --out-csv .", "it is a folder"),
        ("run --results-dir theirs.csv", "cannot write"),
        ("run --registry theirs.csv", "cannot load"),
    ],
)
def test_bad_input(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "theirs.csv").write_text("name;value\na;1 2\n")
    assert execute(arguments.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert [path.read_text() for path in tmp_path.rglob("*.csv")] == ["name;value\na;1 2\n"]


def test_pls4alls_own_csv_is_never_written_to(tmp_path):
    upstream = ROOT.parent / "shared" / "data" / "upstream_results.csv"
    if not upstream.exists():
        pytest.skip("../shared is absent")
    (tmp_path / "old.csv").write_bytes(upstream.read_bytes())
    assert paritybench(tmp_path, "run", "--out-csv", "old.csv").status == 2
    assert (tmp_path / "old.csv").read_bytes() == upstream.read_bytes()


def test_a_selection_that_compares_nothing_is_no_success(toy):
    ran = toy("run --algorithms mean --only ref_python_oracle")
    assert (ran.status, "nothing was compared" in ran.err) == (2, True)


def test_the_csv_keeps_its_other_rows_and_a_users_own_column(toy):
    out = toy.folder / "out.csv"
    toy("run --algorithms mean formula --out-csv out.csv")
    rows = [row | {"mine": "kept"} for row in read_rows(out)]
    with out.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    toy("run --algorithms mean skewed --force --out-csv out.csv")
    merged = read_rows(out)
    assert [row["algorithm"] for row in merged] == ["mean"] * 3 + ["skewed"] * 3 + ["formula"] * 3
    assert merged[6:] == rows[3:]
    assert merged[7]["reason"] == "'=1+1 <script>|"
    assert all((toy.folder / row["predictions_path"]).is_file() for row in merged if row["ok"] == "True")


def test_short_calls_are_batched_and_raw_samples_kept(toy):
    quick = toy("run --algorithms mean --n-runs 4").row("core")
    assert len(json.loads(quick["samples_ms"])) == int(quick["n_runs"]) == 4
    assert float(quick["min_ms"]) * int(quick["batch"]) >= 0.02  # a hundred ticks of the worker's clock


def test_a_noisy_row_is_sampled_again(toy):
    """Its warm-up, first and third calls sleep six times as long as the others."""
    samples = json.loads(toy("run --algorithms noisy_once --n-runs 5").row("binding")["samples_ms"])
    assert len(samples) == 5
    assert sum(sample >= 300 for sample in samples) < 2
