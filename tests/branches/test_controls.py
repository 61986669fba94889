import shutil
from pathlib import Path

import pytest

from branches import newick
from branches.axis import Axis

CERTIFY = "certify --controls C/controls.tsv --out certified.tsv"
SCORE = (
    "score-controls --controls C/controls.tsv --certification certified.tsv --input layer.tsv "
    "--exposure exposure.tsv --out S"
)


@pytest.fixture
def outcome(run, rows, declare):
    """Score a pipeline that files by split key, or by the branch numbers of whatever tree it is given."""
    run("controls --out C")
    declare(representation="exposed")

    def outcome(key):
        lines = [f"representation\t{key}\tvalue"]
        for row in rows("C/controls.tsv"):
            axis = Axis(newick.read_tree(Path("C", row["file"])))
            keys = axis.keys if key == "split_key" else axis.ids
            lines += [f"{row['representation']}\t{k}\t{v}" for k, v in zip(keys, axis.lengths, strict=True)]
        Path("layer.tsv").write_text("\n".join(lines))
        status = run(SCORE)
        (summary,) = rows("S/summary.tsv")
        assert status == (summary["disposition"] == "FAIL")
        return summary["disposition"], summary["note"]

    return outcome


def keep(*names):
    lines = Path("C/controls.tsv").read_text().splitlines(keepends=True)
    Path("C/controls.tsv").write_text("".join([lines[0], *(x for x in lines if x.split("\t")[0] in names)]))


def test_generated_controls_are_certified_and_distinct(run, rows, outcome):
    assert run(CERTIFY) == 0
    records = rows("certified.tsv")
    assert [r["root_moved"] for r in records] == ["False"] * 3 + ["True"] * 7
    assert len({path.read_text() for path in Path("C").glob("*.nwk")}) == 10


def test_true_root_shifts_tell_splits_from_positions(run, outcome, declare):
    run(CERTIFY)
    assert outcome("split_key") == ("PASS", "certified root shifts: 7")
    assert outcome("branch_id")[0] == "FAIL"
    declare(representation="not_exposed")
    assert outcome("branch_id")[0] == "NOT-EXPOSED"


def test_a_no_op_does_not_count_as_a_shift(run, rows, outcome):
    keep("baseline", "no_op", "root_shift1")
    shutil.copy("C/no_op.nwk", "C/root_shift1.nwk")
    assert run(CERTIFY) == 1
    assert [r["certified"] for r in rows("certified.tsv")] == ["True", "True", "False"]
    disposition, note = outcome("split_key")
    assert disposition == "UNRESOLVED"
    assert "the shift is a no-op" in note
    keep("baseline", "no_op")
    assert outcome("split_key") == ("UNRESOLVED", "there is no certified root shift")


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [("0.0824375581", "0.0824375582", "a length"), ("t10", "t11", "tips"), ("t7", "t1", "splits")],
)
def test_another_tree_is_not_certified(run, rows, outcome, old, new, why):
    path = Path("C/root_shift1.nwk")
    swapped = path.read_text().replace(f"{new}:", "SPARE").replace(old, new).replace("SPARE", f"{old}:")
    path.write_text(swapped)
    assert run(CERTIFY) == 1
    assert why in rows("certified.tsv")[3]["reason"]


def test_a_stale_or_absent_record_gives_no_pass(run, outcome):
    run(CERTIFY)
    shutil.copy("C/root_shift2.nwk", "C/root_shift1.nwk")
    assert outcome("split_key")[0] == "UNRESOLVED"
    Path("certified.tsv").write_text(Path("certified.tsv").read_text().splitlines()[0])
    assert outcome("branch_id")[0] == "UNRESOLVED"


def test_a_two_way_root_is_a_control_too(run, rows):
    Path("ref.nwk").write_text("((a:1,b:2):0.1,(c:3,(d:4,e:5):6):0.2);")
    run("controls --reference ref.nwk --out C")
    assert run(CERTIFY) == 0
    assert {r["representation"]: r["root_moved"] for r in rows("certified.tsv")}["two_way_root"] == "True"
