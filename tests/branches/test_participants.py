from pathlib import Path

import pytest

from paritybench.errors import UsageError
from trees.libraries import APE

LIBRARIES = ["ape", "bijux", "biopython", "dendropy", "ete3", "scikit_bio"]


def test_real_libraries(run, rows):
    assert run("participants --out P") == 1
    summary = {(row["layer"], row["contract"]): row for row in rows("P/summary.tsv")}

    def disposition(layer, contract):
        return summary[layer, contract]["disposition"]

    for name in LIBRARIES:
        for schedule, misfiled in [("global", 15), ("local", 11)]:
            assert disposition(f"{name}/split/{schedule}", "primitive") == "PASS"
            assert disposition(f"{name}/split/{schedule}", "composite") == "PASS"
            by_label = summary[f"{name}/label/{schedule}", "primitive"]
            fused = int(by_label["misfiled_composite"]) + int(by_label["number_in_fused"])
            assert (by_label["disposition"], fused, by_label["dropout"]) == ("FAIL", misfiled, "0")
        assert disposition(f"{name}/split/controls", "representation") == "PASS"
        assert disposition(f"{name}/label/controls", "representation") == "FAIL"

    # ete3's default loses length only in fused edges, which the primitive contract cannot see.
    assert disposition("ete3_default/split/local", "primitive") == "PASS"
    assert disposition("ete3_default/split/local", "composite") == "FAIL"
    assert disposition("ape_root/label/controls", "representation") == "FAIL"
    assert disposition("ape_root_edgelabel/label/controls", "representation") == "PASS"

    saved = "--input P/ape/label/global/layer.tsv --exposure P/ape/label/global/exposure.tsv"
    assert run("score --ledger P/ledgers/global --out S", saved) == 1
    assert rows("S/cells.tsv") == rows("P/ape/label/global/cells.tsv")


def test_a_users_ledger(run, rows):
    Path("ref.nwk").write_text("(('a b':1,'c''d':2)90:3,(e:4,f:5,(g:6,h:0)90:7):8);")
    run("ledger --reference ref.nwk --all-subsets --out L")
    assert run("participants --ledger L --libraries dendropy --filings split --out P") == 0
    assert [row["disposition"] for row in rows("P/summary.tsv")] == ["PASS"] * 3
    Path("ref.nwk").write_text("((a,b),c,d);")
    run("ledger --reference ref.nwk --all-subsets --out L")
    with pytest.raises(UsageError, match="must hold its lengths"):
        run("participants --ledger L --out P")


def test_a_library_that_cannot_run_is_unresolved_and_the_others_are_scored(run, rows, monkeypatch, tmp_path):
    monkeypatch.setenv(APE.environment.prefix_variable, str(tmp_path / "no R here"))
    with pytest.raises(UsageError, match="ape did not run"):
        run("participants --libraries ape dendropy --filings split --out P")
    found = {(row["layer"].partition("/")[0], row["disposition"]) for row in rows("P/summary.tsv")}
    assert found == {("ape", "UNRESOLVED"), ("dendropy", "PASS")}
