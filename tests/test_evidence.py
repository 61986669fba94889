import json
import shutil

import numpy as np
import pytest
from support import ROOT, edit, paritybench

from paritybench.environments.builds import resolve_builds
from paritybench.registry.loader import load_suite

REVIEW = "review skewed --name known --labelled-by model --explanation Known. --verdict"


def claims(folder):
    bundles = (json.loads(path.read_text()) for path in folder.glob("**/evidence/claims/*.json"))
    return {(each["method"], each["backend"], each["gate"]): each for each in bundles}


def latest(toy):
    (path,) = (toy.folder / "results").glob("latest*.csv")
    return path


def test_only_a_pass_or_a_review_earns_a_verdict(toy):
    toy("run --algorithms mean skewed declines raises --n-runs 2 --sizes 20x6 9x4")
    edit(toy.registry, 'Suite(\n    "toy"', 'Suite(  # no row depends on this\n    "toy"')
    ran = toy("evidence")
    found = claims(toy.folder)
    assert ran.status == 0 and len(found) == 12 and "12 current, 0 stale" in ran.out
    assert found["mean", "binding", "binding"]["verdict"] == "matched"
    assert found["skewed", "core", "reference"]["verdict"] == "matched"
    for method, lacks in (
        ("skewed", "a review"),
        ("raises", "a review"),
        ("declines", "no such method here"),
    ):
        bundle = found[method, "binding", "reference"]
        assert bundle["verdict"] is None and lacks in bundle["missing"][0] and lacks in ran.out
    assert found["declines", "binding", "reference"]["denominators"] == {
        "registered": 1,
        "registered_and_selected": 1,
        "selected": 2,
        "executed": 0,
        "passed": 0,
        "failed": 0,
        "skipped": 2,
    }

    # A review of one cell leaves the claim on both without a verdict.
    toy(f"{REVIEW} mismatch_unexplained --resolution blocked --n-runs 2")
    toy("run --algorithms skewed --n-runs 2 --sizes 20x6 9x4")
    toy("evidence")
    bundle = claims(toy.folder)["skewed", "binding", "reference"]
    assert [bundle["verdict"], *(case["verdict"] for case in bundle["cases"])] == [
        None,
        None,
        "mismatch_unexplained",
    ]
    assert "Removed 9" in toy("evidence --algorithms skewed --sizes 20x6").out
    bundle = claims(toy.folder)["skewed", "binding", "reference"]
    assert (bundle["verdict"], bundle["resolution"]) == ("mismatch_unexplained", "blocked")
    assert bundle["cases"][0]["status"] == "failed"


CHANGES = {
    "parameters": ("registry.py", '"factor": 2.0', '"factor": 3.0'),
    "data": ("registry.py", '{"X": "X"}', '{"X": "target_domain"}'),
    "code": ("adapters/binding.py", "means * 1.01", "means * 1.02"),
    "comparator code": ("references/oracle.py", "factor * sum(column)", "sum(column) * factor"),
    "versions": (
        "registry.py",
        "python_runtime()",
        "__import__('dataclasses').replace(r := python_runtime(), variables=r.variables | {'A': ''})",
    ),
    "rule": ("registry.py", "RelativeRMSE(1e-8)", "RelativeRMSE(0.5)"),
    "review": ("reviews/skewed.toml", "mismatch_explained", "not_comparable"),
}


def test_each_change_makes_a_claim_stale(toy):
    toy(f"{REVIEW} mismatch_explained --n-runs 1")
    toy("run --algorithms skewed --n-runs 1")
    toy("evidence --out kept")
    for what, (name, old, new) in CHANGES.items():
        file = toy.folder / "toy" / name
        text = file.read_text()
        edit(file, old, new)
        checked = toy("evidence --check --out kept", PYTHONDONTWRITEBYTECODE="1")
        assert checked.status == 1 and what in checked.out, what
        toy("evidence")
        bundle = claims(toy.folder)["skewed", "binding", "reference"]
        assert bundle["freshness"]["state"] == "stale" and what in bundle["freshness"]["changed"], what
        # A later rule or review never rewrites what a run found.
        assert bundle["verdict"] in ([None] if what in ("rule", "review") else [None, "mismatch_explained"])
        file.write_text(text)
    assert toy("evidence --check --out kept").status == 0


def test_altered_files_and_an_edited_csv_are_caught(toy):
    toy("run --algorithms skewed --n-runs 1")
    toy("evidence")
    folder = toy.folder / "results/evidence"
    assert (folder / ".gitignore").read_text() == "*\n"
    edit(next(folder.glob("claims/*binding.reference*")), '"verdict": null', '"verdict": "matched"')
    next(folder.glob("arrays/*/*.npy")).unlink()
    (folder / "claims/extra.json").write_text("{}")
    ran = toy("evidence --check")
    assert ran.status == 1 and all(
        word in ran.out for word in ("was changed", "is missing", "not in the manifest")
    )
    (folder / "claims/extra.json").unlink()
    edit(latest(toy), "drift,False", "exact,True")
    toy("evidence")
    bundle = claims(toy.folder)["skewed", "binding", "reference"]
    assert bundle["verdict"] is None and bundle["freshness"]["changed"] == ["ruling"]
    shutil.rmtree(toy.folder / "results/cache")
    assert "its stored row" in toy("evidence").out
    assert not any(bundle["verdict"] for bundle in claims(toy.folder).values())


def test_flags_add_stored_rows_and_nothing_is_run(toy):
    toy("run --algorithms nap --n-runs 1 --out-csv other.csv")
    toy("run --algorithms mean --only binding --n-runs 3 --param factor=5 --seed-base 7")
    assert "1 current, 0 stale" in toy("evidence").out
    (case,) = claims(toy.folder)["mean", "binding", "reference"]["cases"]
    assert case["parameters"] == {"factor": 5} and case["verdict"] and not case["registered"]
    toy("evidence --algorithms nap skewed --only binding")
    found = claims(toy.folder)
    assert found["nap", "binding", "binding"]["verdict"] == "matched"
    assert "never run" in found["skewed", "binding", "reference"]["missing"][0]


def test_not_comparable_must_be_declared(toy):
    edit(toy.registry, 'count.", function)', 'count.", function, not_comparable="Another estimand.")')
    toy("run --algorithms mean --n-runs 1")
    toy("evidence")
    bundle = claims(toy.folder)["mean", "core", "reference"]
    assert bundle["verdict"] == "not_comparable" and "Another estimand" in bundle["cases"][0]["reason"]


def test_real_rows_keep_raw_values_provenance_and_the_librarys_bytes(tmp_path):
    (build,), _ = resolve_builds(load_suite().library, ["wheel"], None)
    library = shutil.copy(build.file, tmp_path)
    selection = ["--algorithms", "opls", "--only", "registry_pls4all", "python_tier1", "--n-runs", "1"]
    paritybench(tmp_path, "run", *selection, "--only-pls4all", "--libn4m-build", f"mine={library}")
    assert paritybench(tmp_path, "evidence", PARITYBENCH_HOME=str(tmp_path / "home")).status == 0
    assert not (tmp_path / "home/envs").exists()
    bundle = claims(tmp_path)["opls", "python_tier1", "reference"]
    (case,) = bundle["cases"]
    assert (bundle["verdict"], bundle["strength"]) == ("matched_with_tolerance", "strict")
    assert {"population", "estimand", "parameterization", "observation_key", "execution_owner"} < {
        *bundle["proposal"]
    }
    assert case["provenance"]["backend"]["library_sha256"] == build.sha256
    assert case["provenance"]["comparator"]["source"] == "snapshot"
    assert [each["name"] for each in case["inputs"]] == ["X", "y", "X_heldout"]
    check = next(each for each in case["checks"] if each["normalization"] == ["sign conversion"])
    raw, normalized = (
        np.load(tmp_path / "results/evidence" / check[k]["backend"]["file"]) for k in ("raw", "normalized")
    )
    assert (
        np.array_equal(abs(raw), abs(normalized)) and (normalized.max(axis=0) == abs(raw).max(axis=0)).all()
    )
    assert paritybench(tmp_path, "evidence", "--check").status == 0
    with open(library, "ab") as stream:  # noqa: PTH123
        stream.write(b"\0")
    ran = paritybench(tmp_path, "evidence", "--check")
    assert ran.status == 1 and "opls: library" in ran.out


def test_a_users_table_stays_untracked_and_is_watched(toy):
    table = toy.folder / "mine.csv"
    np.savetxt(
        table, np.random.default_rng(0).normal(size=(12, 3)), delimiter=",", header="a,b,y", comments=""
    )
    toy("run --algorithms mean --n-runs 1 --data mine.csv --target y")
    assert "3 current, 0 stale" in toy("evidence --out shared").out
    assert (toy.folder / "shared/.gitignore").read_text() == "*\n"
    table.write_text(table.read_text().replace("1", "2"))
    assert toy("evidence --check --out shared").status == 1


def test_tree_parity(tmp_path):
    registry = ROOT / "benchmarks/trees/registry.py"
    method = next(each for each in load_suite(registry).methods if each.replicates)
    paritybench(tmp_path, "parity", "--ape-case", method.name)
    assert paritybench(tmp_path, "evidence", "--registry", registry).status == 0
    bundle = next(each for each in claims(tmp_path).values() if each["denominators"]["passed"])
    assert (bundle["verdict"], bundle["strength"]) == ("matched_with_tolerance", "qualitative")
    counts = next(check["replicates"] for check in bundle["cases"][0]["checks"] if check["replicates"])
    assert counts["backend"] == {
        "requested": method.replicates.count,
        "produced": method.replicates.count,
        "invalid": 0,
    }
    assert paritybench(tmp_path, "evidence", "--check", "--registry", registry).status == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [("evidence", "`paritybench run` first"), ("evidence --check", "there is no evidence")],
)
def test_before_any_run(toy, command, message):
    ran = toy(command)
    assert ran.status == 2 and message in ran.err


def test_another_suites_rows_and_a_foreign_folder_are_refused(toy):
    toy("run --algorithms mean --n-runs 1")
    ran = paritybench(toy.folder, "evidence", "--csvs", latest(toy))
    assert ran.status == 2 and f"pass --registry {toy.registry}" in ran.err
    ran = toy("evidence --out toy")
    assert ran.status == 2 and "holds other files" in ran.err
