import math
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from branches import genes, ledger, newick
from branches.axis import Axis
from paritybench.errors import UsageError

REFERENCE = "((a:1,b:2):3,c:4,(d:5,e:6):7);"


def build(run, trees, options="", reference=REFERENCE):
    Path("ref.nwk").write_text(reference)
    Path("genes.nwk").write_text(trees)
    return run("ledger --reference ref.nwk --genes genes.nwk --out L", options)


@pytest.mark.parametrize("schedule", ["global", "local"])
@pytest.mark.parametrize("from_trees", [False, True])
def test_truth_tables(run, rows, published, schedule, from_trees):
    source = published / schedule
    if from_trees:
        reference = published / "benchmark.species_tree.nwk"
        run("ledger --out L --reference", reference, "--genes", source / "benchmark.gene_trees.nwk")
    else:
        run(f"ledger --out L --schedule {schedule}")
    label = {row["branch_id"]: row["label"] for row in rows("L/axis.tsv")}
    assert label == {
        row["splitaligner_branch"]: row["benchmark_unrooted_branch"]
        for row in rows(published / "branch_label_map.tsv")[:17]
    }
    ours = {(r["gene"][-1], label[r["branch_id"]]): r for r in rows("L/primitive.tsv")}
    theirs = rows(source / "oracle_cell_status_long.tsv")
    assert len(ours) == len(theirs) == 136
    for row in theirs:
        cell = ours[row["step_id"], row["branch_id"]]
        assert cell["state"] == row["status"]
        assert cell["value"] == (row["value"] if row["status"] == "observed" else "NA")
    groups = {
        (r["gene"][-1], "|".join(sorted(label[m] for m in r["members"].split("|")))): float(r["value"])
        for r in rows("L/composite.tsv")
    }
    due = {
        (r["step_id"], r["benchmark_unrooted_members"]): float(r["expected_fused_length"])
        for r in rows(source / "oracle_fusion_groups.tsv")
    }
    assert groups == pytest.approx(due, abs=1e-8)


@pytest.mark.parametrize("schedule", ["global", "local"])
def test_pruned_trees_are_the_published_inputs(run, published, schedule):
    run(f"ledger --out L --schedule {schedule}")
    theirs = (published / schedule / "benchmark.gene_trees.nwk").read_text().splitlines()
    for line, other in zip(Path("L/pruned.nwk").read_text().splitlines(), theirs, strict=True):
        tree, due = newick.parse(line)[1], newick.parse(other)[1]
        assert (tree.parents, tree.labels) == (due.parents, due.labels)
        assert tree.lengths[1:] == pytest.approx(due.lengths[1:], abs=1e-8)


def test_all_968_subsets(run, rows, published):
    run("ledger --all-subsets --out L")
    letters, groups = defaultdict(str), defaultdict(set)
    for row in rows("L/primitive.tsv"):
        letters[row["gene"]] += {"observed": "O", "NA_fuse": "F", "NA_struct": "S"}[row["state"]]
    for row in rows("L/composite.tsv"):
        groups[row["gene"]].add(row["members"])
    ours = {
        frozenset(row["deleted_tips"].split("..")): (letters[row["gene"]], groups[row["gene"]] or {""})
        for row in rows("L/genes.tsv")
    }
    theirs = {
        frozenset(row["deleted_tips"].split(",")): (
            row["states_B1_to_B17"],
            set(row["fusion_groups"].split(";")),
        )
        for row in rows(published / "published" / "all_subsets.tsv")
    }
    assert len(ours) == 968
    assert ours == theirs


def test_the_601_states_of_a1bg(rows, published):
    axis = Axis(newick.read_tree(published / "mammals" / "speciesTree302.nwk"))
    (row,) = rows(published / "mammals" / "final.fix.na_classified.A1BG.tsv")
    due = [{"NA_fuse": 1, "NA_struct": 2}.get(row[name], 0) for name in axis.ids]
    retained = sum(1 << tip for tip in range(302) if due[tip] != 2)
    assert len(due) == 601
    assert ledger.build(axis, [genes.Gene("A1BG", retained)]).states[0].tolist() == due


@st.composite
def trees(draw):
    """Newick, each written edge's tips and length, and a subset. Nodes have from one to four children."""
    tips = [f"t{number}" for number in range(draw(st.integers(3, 14)))]
    parts, edges = [(tip, frozenset([tip])) for tip in tips], []
    while len(parts) > 1:
        count = draw(st.sampled_from([2, 2, 2, 3, 4, 1]))
        joined = [parts.pop(draw(st.integers(0, len(parts) - 1))) for _ in range(min(count, len(parts)))]
        lengths = [draw(st.integers(0, 99)) for _ in joined]
        edges += [(below, length) for (_, below), length in zip(joined, lengths, strict=True)]
        text = ",".join(f"{text}:{length}" for (text, _), length in zip(joined, lengths, strict=True))
        parts.append((f"({text})", frozenset().union(*(below for _, below in joined))))
    return parts[0][0], edges, frozenset(draw(st.sets(st.sampled_from(tips), min_size=3)))


@settings(max_examples=200, deadline=None)
@given(trees())
def test_contraction_agrees_with_split_projection(case):
    text, edges, kept = case
    axis = Axis(newick.parse(text)[1])
    truth = ledger.build(axis, [genes.Gene("g", sum(axis.bits[tip] for tip in kept))])

    def project(side):
        return frozenset([kept & side, kept - side])

    projected = [project(set(key.split("||")[0].split(".."))) for key in axis.keys]
    groups = set()
    for branch, split in enumerate(projected):
        members = tuple(other for other in range(len(axis)) if projected[other] == split)
        state = 2 if frozenset() in split else int(len(members) > 1)
        assert truth.states[0, branch] == state
        if state != 2:
            assert truth.lengths[0, branch] == sum(length for side, length in edges if project(side) == split)
        if state == 1:
            groups.add(members)
    assert {composite.members for composite in truth.composites} == groups


def test_split_keys_are_spelled_as_splitaligner_does():
    assert genes.catnip10().keys[10] == "t1..t10..t2..t3..t5..t6..t8..t9||t4..t7"


def test_a_deep_ladder_does_not_overflow_the_stack():
    text = "(" * 1999 + "t0:1" + "".join(f",t{number}:1):1" for number in range(1, 2000))
    axis = Axis(newick.parse(text)[1])
    lines = [(1, newick.write(axis.written)), (2, "(t0,t1,t1999);")]
    truth = ledger.build(axis, genes.parse_genes(axis, lines))
    assert not truth.states[0].any()
    assert [(len(members), length) for _, members, length in truth.composites] == [(1998, 1999)]


@pytest.mark.parametrize(
    ("tree", "why"),
    [
        ("((a,c),b,d);", "contradicts the reference at B6"),
        ("(a,b,E);", "unknown tip 'E'; did you mean 'e'"),
        ("(a,b);", "fewer than three"),
        ("(a,b,a);", "more than once"),
        ("((a,b),c;", "brackets"),
        ("(a,b)(c,d);", "not valid Newick"),
        ("(a:x,b,c);", "no number"),
        ("(a:0,1,b:0,2,c:0,3);", "decimal commas"),
        ("(a,b,c);(a,b,d);", "one tree a line"),
    ],
)
def test_a_bad_gene_is_named_and_never_scored(run, rows, capsys, tree, why):
    with pytest.raises(UsageError, match=f"bad \\(line 2: .*{why}"):
        build(run, f"good(a,b,c);\nbad {tree}\n")
    assert not Path("L").exists()
    assert build(run, f"good(a,b,c);\nbad {tree}\n", "--skip-bad-genes") == 0
    assert "excluded bad" in capsys.readouterr().err
    assert {row["gene"] for row in rows("L/primitive.tsv")} == {"good"}
    assert [row["status"] for row in rows("L/genes.tsv")] == ["included", "excluded"]


@pytest.mark.parametrize(
    "line",
    [
        "g\t((a,b),(d,e));",
        "\ufeffg [&R] ( ( 'a' : 1 , b[&x={1,2}]:2 )95:10, (d,e) ) ;\r\n\r\n",
        "# genes\ng,(e,(d,(b,a)))",
    ],
)
def test_gene_trees_as_people_write_them(run, rows, line):
    build(run, line)
    assert rows("L/composite.tsv") == [{"gene": "g", "members": "B6|B7", "value": "10.0"}]


def test_odd_names_survive_a_round_trip():
    tree = newick.parse("('O''Brien (x), y':1,Homo sapiens:2,'50%25':3,a%41:4);")[1]
    assert tree.tip_names == ["O'Brien (x), y", "Homo sapiens", "50%25", "a%41"]
    assert newick.parse(newick.write(tree))[1].labels == tree.labels


def test_lengths_are_optional_and_may_be_the_genes_own(run, rows, capsys):
    build(run, "((a:1,b:0):2,(d:1,e:1):0.5);", reference="((a,b),c,(d,e));")
    assert {row["value"] for row in rows("L/primitive.tsv")} == {"NA"}
    assert "--lengths genes" in capsys.readouterr().err
    build(run, "((a:1,b:0):2,(d:1,e:1):0.5);", "--lengths genes")
    assert [row["value"] for row in rows("L/primitive.tsv")[:3]] == ["1.0", "0.0", "NA"]
    assert rows("L/composite.tsv") == [{"gene": "gene1", "members": "B6|B7", "value": "2.5"}]


def test_a_formula_stays_text_and_reads_back(run, rows):
    build(run, "=1+1(a,b,c);")
    assert rows("L/primitive.tsv")[0]["gene"] == "'=1+1"
    truth = ledger.load(Path("L"))
    assert truth.genes == ["=1+1"]
    assert math.isnan(truth.values[0, 2])


def test_refusals(run):
    Path("big.nwk").write_text("(" + ",".join(f"t{number}" for number in range(17)) + ");")
    with pytest.raises(UsageError, match="up to 16 tips"):
        run("ledger --reference big.nwk --all-subsets --out L")
    with pytest.raises(UsageError, match="both line 1 and line 2"):
        build(run, "g(a,b,c);\ng(a,b,d);")
    run("ledger --schedule local --out L")
    with pytest.raises(UsageError, match="would replace an input"):
        run("ledger --reference L/axis.nwk --all-subsets --out L")
    Path("L/primitive.tsv").write_text(Path("L/primitive.tsv").read_text().replace("NA_fuse", "observed"))
    with pytest.raises(UsageError, match="has changed since the oracle wrote it"):
        ledger.load(Path("L"))


def test_without_the_extra_the_command_says_how_to_get_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "treeswift", None)
    with pytest.raises(UsageError, match=r"pip install 'paritybench\[trees\]'"):
        run("ledger --schedule local --out L")
