import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from support import ROOT, edit, paritybench, read_rows

from trees.cases import CASES

LIBRARIES = ["bijux", "dendropy", "biopython", "scikit_bio", "ete3"]
SHARDS = {
    *("read", "write", "root", "unroot", "drop_tips", "keep_tips", "extract_clade", "mrca", "monophyly"),
    *("ultrametricity", "consensus", "clade_support", "cophenetic", "covariance", "topological_distance"),
    *("node_depths", "contrasts", "ancestral_states", "neighbour_joining", "dna_distances", "coalescent"),
}


def tsv(path):
    with Path(path).open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def by_pair(records):
    return {(record["case"], record["library"]): record for record in records}


def without_r(folder):
    """Offered in place of the installed R, this prefix makes any attempt to start R a set-up failure."""
    return {"PARITYBENCH_R_PREFIX": str(folder / "no-r")}


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    flags = "--reference-source ape-live --summary-out s.tsv --observations-out o.tsv"
    ran = paritybench(folder, "parity", *flags.split())
    assert ran.status == 0, ran.out + ran.err
    return ran


def test_cases_are_distinct_and_cover_every_operation():
    contents = {
        (case.operation.estimand, str(case.params), *(path.read_bytes() for path in case.inputs.values()))
        for case in CASES
    }
    assert len(contents) == len(CASES) >= 180
    assert {case.operation.shard for case in CASES} == SHARDS
    used = {path for case in CASES for path in case.inputs.values()}
    assert used == set((ROOT / "benchmarks" / "trees" / "fixtures").glob("[!.]*"))


def test_both_lanes(live, tmp_path):
    records = tsv(live.folder / "o.tsv")
    found = by_pair(records)
    assert len(records) == len(found) == len(CASES) * len(LIBRARIES)
    assert {r["case"] for r in records if r["status"] != "skipped"} == {case.name for case in CASES}
    assert "no longer applies" not in live.out
    for record in records:
        assert record["reference_source"] == "ape-live"
        assert all(record[name] for name in ("normalization", "observations", "tolerance", "artifacts"))
        assert "ape" in json.loads(record["reference_versions"])
        assert bool(record["mismatch_reason"]) == (record["status"] != "passed")
        assert (record["status"] == "skipped") == record["mismatch_reason"].startswith("unsupported: ")
        assert (record["status"] == "failed") == record["review_note"].endswith("(model-labelled)")

    for case, review in [("keep_tips-chain", "ete3-default-prune"), ("unroot-triple", "ete3-default-unroot")]:
        assert (found[case, "ete3"]["status"], found[case, "ete3"]["review_name"]) == ("failed", review)
        assert found[case, "dendropy"]["status"] == "passed"
    kept = Path(found["unroot-triple", "ete3"]["artifacts"])
    assert (kept / "inputs" / "triple.nwk").read_text() == "((a:0.15,b:0.35):0.45,c:0.95);\n"
    joined = [e for e in tsv(kept / "outputs.tsv") if (e["observation"], e["key"]) == ("lengths", "a|b / c")]
    assert {e["source"]: float(e["value"]) for e in joined} == pytest.approx({"ete3": 0.95, "ape": 1.4})
    assert "refused: NewickError" in found["read-bad_unclosed", "ete3"]["measured"]
    stochastic = found["coalescent-eight_tips", "dendropy"]
    counts = [stochastic[f"replicates_{n}"] for n in ("requested", "produced", "invalid", "consumed")]
    assert (counts, stochastic["evidence_strength"]) == (["200", "200", "0", "200"], "qualitative")

    total, statuses = tsv(live.folder / "s.tsv")[0], Counter(r["status"] for r in records)
    assert {status: int(total[status]) for status in statuses} == statuses
    assert int(total["registered"]) == int(total["executed"]) + statuses["skipped"] == len(records)
    results = read_rows(live.folder / "results" / "trees" / "ape-live" / "results.csv")
    assert {(r["reference_source"], r["binding_verdict"]) for r in results} == {("live", "not_applicable")}

    checked = paritybench(tmp_path, "parity", "--json", **without_r(tmp_path))
    report = json.loads(checked.out)
    assert (checked.status, report["reference_source"], report["problems"]) == (0, "checked-fixture", [])
    assert {pair: r["status"] for pair, r in by_pair(report["observations"]).items()} == {
        pair: r["status"] for pair, r in found.items()
    }
    sources = {r["reference_source"] for r in read_rows(tmp_path / report["files"]["results"])}
    assert sources - {""} == {"snapshot"}


def test_a_selection_has_its_own_denominators(tmp_path):
    ran = paritybench(
        tmp_path, "parity", "--ape-shard", "unroot", "--ape-case", "read-pair", "--json", "--strict"
    )
    report = json.loads(ran.out)
    assert (ran.status, report["cases_registered"], report["cases_selected"]) == (1, len(CASES), 10)
    assert {record["shard"] for record in report["observations"]} == {"read", "unroot"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--ape-shard unrot", "did you mean 'unroot'"),
        ("--ape-case read-par", "did you mean 'read-pair'"),
        ("--summary-out same.tsv --observations-out same.tsv", "different files"),
        ("--summary-out .", "it is a folder"),
    ],
)
def test_bad_flags(tmp_path, flags, message):
    ran = paritybench(tmp_path, "parity", *flags.split())
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])
    assert message in ran.err


def test_the_live_lane_without_r_passes_nothing(tmp_path):
    flags = "--reference-source ape-live --ape-case read-pair --json"
    ran = paritybench(tmp_path, "parity", *flags.split(), **without_r(tmp_path))
    report = json.loads(ran.out)
    assert (ran.status, report["passed"], report["skipped"]) == (2, 0, 5)


REGISTRY = """
from dataclasses import replace
from pathlib import Path

from trees import shards
from trees.cases import Case, case
from trees.registry import SUITE, method

HERE = Path(__file__).parent
# The adapters beside this file, which a test may have spoilt.
BACKENDS = {{r.backend: replace(r.backend, adapter=HERE / "adapters") for r in SUITE.methods[0].references}}

def moved(each):
    chosen = [r for r in each.references if r.backend.name in ("ape", "ete3")]
    return replace(each, references=tuple(replace(r, backend=BACKENDS[r.backend]) for r in chosen))

METHODS = [moved(method(each)) for each in [{cases}]]
SUITE = replace(SUITE, methods=METHODS, backends=[METHODS[0].references[1].backend], tracked=HERE)
"""


@pytest.fixture
def suite(tmp_path):
    """Runs cases of the test's own on ape and ete3, through a copy of the adapters."""
    shutil.copytree(ROOT / "benchmarks" / "trees" / "adapters", tmp_path / "adapters")

    def run(cases, source="ape-live"):
        (tmp_path / "own.py").write_text(REGISTRY.format(cases=", ".join(cases)))
        flags = ["--registry", "own.py", "--observations-out", "o.tsv", "--reference-source", source]
        return paritybench(tmp_path, "parity", *flags)

    return run


def reading(folder, name, text):
    (folder / "own.nwk").write_text(text)
    return f"Case(shards.READ, {name!r}, {{'tree': HERE / 'own.nwk'}}, {{}})"


def test_ambiguous_keys_refuse_the_comparison_and_text_stays_text(suite, tmp_path):
    ran = suite([reading(tmp_path, "=twice", "((@a:1,@a:1):1,b:2);")])
    (record,) = tsv(tmp_path / "o.tsv")
    assert (ran.status, record["case"], record["status"]) == (1, "'=twice", "failed")
    assert "ambiguous keys: @a" in record["mismatch_reason"]
    assert "'@a" in {entry["key"] for entry in tsv(Path(record["artifacts"]) / "outputs.tsv")}


def test_incomplete_keys_refuse_the_comparison(suite, tmp_path):
    edit(tmp_path / "adapters" / "keys.py", "combinations(tips, 2)", "list(combinations(tips, 2))[1:]")
    ran = suite(["case(shards.COPHENETIC, 'x', tree='triple')"])
    (record,) = tsv(tmp_path / "o.tsv")
    assert (ran.status, record["verdict"]) == (1, "divergent")
    assert "missing keys: a|b" in record["mismatch_reason"]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        # The library raises, but it would on any input.
        ("with_ete3.py", "format=1, quoted_node_names=True)\n", "format=77)\n", "execution: "),
        # Only the malformed input raises, but in the adapter.
        (
            "with_ete3.py",
            "    return Tree(",
            "    assert text.count(')') == 2\n    return Tree(",
            "AssertionError",
        ),
        (
            "with_ape.R",
            "read = function(tree) {",
            "read = function(tree) {stopifnot(!grepl('bad_', tree))",
            "reference: ",
        ),
    ],
)
def test_an_adapters_bug_is_no_refusal(suite, tmp_path, file, old, new, message):
    edit(tmp_path / "adapters" / file, old, new)
    ran = suite(["case(shards.READ, 'x', tree='bad_unclosed', control_tree='triple')"])
    (record,) = tsv(tmp_path / "o.tsv")
    assert (ran.status, record["status"], record["verdict"]) == (1, "failed", "error")
    assert message in record["mismatch_reason"]


def test_a_library_that_does_not_load_is_a_set_up_failure(suite, tmp_path):
    edit(tmp_path / "adapters" / "with_ete3.py", "from ete3 import", "from absent import")
    ran = suite(["case(shards.READ, 'x', tree='triple')"])
    assert ran.status == 2
    assert "ete3 does not load" in ran.err


def test_what_a_live_run_cached_is_no_checked_fixture(suite):
    cases = ["case(shards.READ, 'x', tree='triple')"]
    assert suite(cases).status == 0
    ran = suite(cases, "checked-fixture")
    assert ran.status == 2
    assert "read-x is missing; run: paritybench oracles refresh --registry own.py" in ran.err
