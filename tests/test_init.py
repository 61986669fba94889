"""A new user's path: `init`, then the commands and examples of docs/suites.md, word for word."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, edit, paritybench, read_rows

import paritybench as api

PAGE = (ROOT / "docs" / "suites.md").read_text(encoding="utf-8")
REGISTRY = ("--registry", "mylib/registry.py")


def blocks(heading, language):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(rf"```{language}\n(.*?)```", section, re.DOTALL)


def follow(folder, commands):
    for line in commands.splitlines():
        ran = paritybench(folder, *shlex.split(line)[1:])
        assert ran.status == 0, (line, ran.out, ran.err)
    return ran


def verdicts(ran):
    return {row["backend"]: (row["binding_verdict"], row["reference_verdict"]) for row in ran.rows}


@pytest.fixture
def suite(tmp_path):
    assert paritybench(tmp_path, "init", "mylib").status == 0
    return tmp_path / "mylib"


def run(suite, *flags):
    return paritybench(suite.parent, "run", *REGISTRY, "--n-runs", 1, "--algorithms", "all", *flags)


def test_the_manual_leads_from_init_to_dashboards_and_snapshots(tmp_path):
    start, snapshots = blocks("Start a suite", "sh")

    assert verdicts(follow(tmp_path, start)) == {
        "core": ("comparator", "exact"),
        "python": ("exact", "exact"),
        "ref_python_scikit_learn": ("not_applicable", "comparator"),
    }
    assert "ridge" in (tmp_path / "results" / "latest-mylib.md").read_text()
    assert (tmp_path / "results" / "latest-mylib_html" / "index.html").exists()
    assert not (tmp_path / "results" / "latest.csv").exists()

    assert "Snapshots: 1 of 1 are current" in follow(tmp_path, snapshots).out
    assert list((tmp_path / "mylib" / ".reference_oracles" / "ridge").glob("*.npz"))


def test_the_suites_own_readme_works_in_a_folder_with_an_awkward_name(tmp_path):
    folder = tmp_path / 'my "lib" {2}'
    assert paritybench(tmp_path, "init", folder).status == 0
    readme = (folder / "README.md").read_text()
    follow(folder, re.search(r"```sh\n(.*?)```", readme, re.DOTALL)[1])
    assert (folder / re.search(r"`(results/\S+\.md)`", readme)[1]).exists()


def test_every_language_passes_both_gates_with_one_target_and_with_three(tmp_path):
    languages = ["python", "r", "octave", "cpp"]
    paritybench(tmp_path, "init", "mylib", "--languages", *languages)
    ran = run(tmp_path / "mylib", "--regimes", "default", "multi_target")
    bindings = [row for row in ran.rows if row["kind"] == "binding"]
    assert sorted(row["backend"] for row in bindings) == sorted(languages * 2)
    assert {(row["binding_verdict"], row["reference_verdict"]) for row in bindings} == {("exact", "exact")}


def test_a_wrong_binding_fails_gate_1_and_a_wrong_core_only_gate_2(suite):
    edit(suite / "backends/core.py", "alpha * np.eye", "2 * alpha * np.eye")
    assert verdicts(run(suite))["python"] == ("exact", "drift")
    edit(suite / "backends/binding.py", "+ self.intercept", "+ self.intercept + 0.001")
    ran = run(suite)
    assert (ran.status, verdicts(ran)["python"][0]) == (1, "drift")


def test_init_overwrites_nothing_and_then_writes_nothing(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    ran = paritybench(tmp_path, "init", ".")
    assert (ran.status, "README.md" in ran.err) == (2, True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("README.md", "mine")]
    assert "is not a folder" in paritybench(tmp_path, "init", "README.md").err


def test_the_manuals_new_reference_takes_15_lines_and_agrees(suite):
    adapter, entry = blocks("Add a reference", "python")
    assert len((adapter + entry).splitlines()) <= 15
    (suite / "references" / "least_squares.py").write_text(adapter)
    edit(suite / "registry.py", 'by SVD."),\n', f'by SVD."),\n{entry}')
    assert verdicts(run(suite))["ref_python_scipy"] == ("not_applicable", "exact")


def test_the_manuals_new_method_is_judged_where_an_adapter_has_it(suite):
    entry, reference = blocks("Add a method", "python")
    edit(suite / "registry.py", "METHODS = [\n", f"METHODS = [\n{entry}")
    own = 'def center(data):\n    return {"transformed": data.X - data.X.mean(axis=0)}\n'
    for file, text in (("references/scikit_learn.py", reference), ("backends/core.py", own)):
        (suite / file).write_text((suite / file).read_text() + text)
    ran = run(suite)
    found = [ran.row(backend, "center")["reference_verdict"] for backend in ("core", "python")]
    assert found == ["exact", "not_available"]


def test_the_manual_names_the_whole_public_api():
    assert [name for name in api.__all__ if not re.search(rf"`{name}[(`]", PAGE)] == []


def test_doctor_names_what_is_wrong_with_each_broken_worker(suite):
    faults = {
        "version": ('"protocol": PROTOCOL', '"protocol": 7', "speaks protocol 7"),
        "floats": ("host.load(path))", 'host.load(path).astype("f4"))', "does not parse 17-digit numbers"),
        "lenient": ('raise ValueError(f"unknown operation {operation!r}")', "pass", "got no error"),
        "garbled": ("json.dumps(reply)", "repr(reply)", "reply to hello breaks the protocol"),
        "mute": ('{"files": files}', '{"files": {}}', "observe gives no predictions"),
        "dies": ("    host = start()", '    raise SystemExit("no licence")', "no licence"),
    }
    entries = ""
    for name, (old, new, _) in faults.items():
        shutil.copytree(ROOT / "backends/python/paritybench_worker", suite / name / "paritybench_worker")
        edit(suite / name / "paritybench_worker" / "loop.py", old, new)
        path = {"PYTHONPATH": str(suite / name)}
        runtime = f'pb.Runtime("Python", pb.CURRENT, PYTHON.command, variables={path})'
        entries += f'pb.Backend("{name}", "binding", {runtime}, ADAPTERS / "binding.py"),\n'
    edit(suite / "registry.py", "BACKENDS = [\n", f"BACKENDS = [\n{entries}")

    ran = paritybench(suite.parent, "doctor", *REGISTRY)

    assert ran.status == 2
    assert re.search(r"^ok +core ", ran.out, re.MULTILINE)
    for name, (_, _, message) in faults.items():
        assert re.search(rf"^BROKEN +{name} .*{message}", ran.out, re.MULTILINE), ran.out


def test_init_works_from_a_wheel(tmp_path):
    uv, site = Path(sys.executable).with_name("uv"), tmp_path / "site"
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site, "zip")
    for command in ("init mylib --languages python cpp", "run --registry mylib/registry.py --n-runs 1"):
        assert paritybench(tmp_path, *command.split(), PYTHONPATH=str(site)).status == 0
    assert [row["status"] for row in read_rows(tmp_path / "results/latest-mylib.csv")][:3] == ["passed"] * 3
    shutil.rmtree(site / "paritybench" / "cli" / "templates")  # shows that it was the wheel that ran
    assert paritybench(tmp_path, "init", "other", PYTHONPATH=str(site)).status == 2
