import json
from pathlib import Path

import pytest

from paritybench.errors import UsageError

SCORE = "score --ledger L --input layer.tsv --exposure exposure.tsv --out S"


@pytest.fixture
def layer(run, rows, declare):
    """A faultless layer for the global schedule, as a table that a test can spoil."""
    run("ledger --schedule global --out L")
    declare(primitive="exposed")
    keys = {row["branch_id"]: row["split_key"] for row in rows("L/axis.tsv")}
    cells = [[r["gene"], r["branch_id"], keys[r["branch_id"]], r["value"]] for r in rows("L/primitive.tsv")]
    return [["gene", "branch_id", "split_key", "value"], *cells]


def text(table, separator="\t"):
    return "".join(separator.join(row) + "\n" for row in table)


def score(run, table, options=""):
    Path("layer.tsv").write_text(table if isinstance(table, str) else text(table))
    return run(SCORE, options)


def found(rows, index=0):
    summary = rows("S/summary.tsv")[index]
    counts = list(summary.items())[5:-3]
    return summary["disposition"], {name: int(count) for name, count in counts if count != "0"}


@pytest.mark.parametrize(
    ("table", "exposure", "status", "due"),
    [
        ("global_method_a", "exposed", 1, ("FAIL", {"dropout": 13, "misfiled_composite": 5})),
        ("local_method_a", "exposed", 0, ("PASS", {})),
        ("global_method_a", "unknown", 0, ("UNRESOLVED", {"dropout": 13, "misfiled_composite": 5})),
        (
            "global_method_b",
            "not_exposed",
            0,
            ("NOT-EXPOSED", {"half_composite": 13, "misfiled_composite": 1, "wrong_value": 1}),
        ),
        (
            "local_method_b",
            "NOT-EXPOSED",
            0,
            ("NOT-EXPOSED", {"misfiled_composite": 10, "dropout": 4, "wrong_value": 8}),
        ),
    ],
)
def test_published_methods(run, rows, declare, published, table, exposure, status, due):
    run(f"ledger --out L --schedule {table.partition('_')[0]}")
    matrix = published / "published" / f"{table}.tsv"
    first = Path(rows(matrix)[0]["step"])
    run(
        "convert --ledger L --out layer.tsv --input",
        matrix,
        "--rename",
        first,
        rows("L/genes.tsv")[0]["gene"],
    )
    declare(primitive=exposure)
    assert run(SCORE) == status
    assert found(rows) == due


@pytest.mark.parametrize("matrix", ["benchmark.matrix_no_fuse.txt", "benchmark_fix.fix.na_classified.txt"])
def test_splitaligner_passes(run, rows, layer, published, matrix):
    run("convert --ledger L --out layer.tsv --input", published / "global" / matrix)
    assert run(SCORE, "--tolerance 1e-8") == 0
    assert found(rows) == ("PASS", {})


# In main_step1, B1 is absent, B2 is observed, and B14 fuses with B17.
@pytest.mark.parametrize(
    ("branch", "value", "finding"),
    [
        (2, "NA", "dropout"),
        (2, "0", "wrong_value"),
        (2, "0.988894", "wrong_value"),
        (14, "0.8763057855", "misfiled_composite"),
        (14, "0.1387101677", "number_in_fused"),
        (1, "0", "number_in_absent"),
        (14, "NA_struct", "wrong_state"),
    ],
)
def test_one_bad_cell_fails(run, rows, layer, branch, value, finding):
    layer[17 + branch][3] = value
    assert score(run, layer) == 1
    assert found(rows) == ("FAIL", {finding: 1})
    marked = [(r["gene"], r["branch_id"]) for r in rows("S/cells.tsv") if r["finding"] != "ok"]
    assert marked == [("main_step1", f"B{branch}")]


def test_the_four_dispositions(run, rows, layer, declare):
    assert (score(run, layer), found(rows)[0]) == (0, "PASS")
    layer[1][3] = "NA"
    assert (score(run, layer), found(rows)[0]) == (1, "FAIL")
    declare(primitive="not_exposed")
    assert (score(run, layer, "--strict"), found(rows)[0]) == (0, "NOT-EXPOSED")
    declare()
    assert (score(run, layer), found(rows)[0]) == (0, "UNRESOLVED")
    assert score(run, layer, "--strict") == 1


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t[:-1], "1 of 136 rows are missing, the first for gene 'main_step7', B17"),
        (lambda t: [*t, t[1]], "line 138: duplicate row"),
        (lambda t: [*t, ["other", *t[1][1:]]], "unknown gene 'other'"),
        (lambda t: [*t, ["main_step0", "B18", "", "1"]], "unknown branch_id 'B18'"),
        (lambda t: [*t, ["main_step0", "", "t1||t2", "1"]], "unknown split_key"),
        (lambda t: [t[0], ["main_step0", "B1", t[2][2], "1"], *t[2:]], "inconsistent keys"),
        (lambda t: [t[0], ["main_step0", "", "", "1"], *t[2:]], "missing key"),
        (lambda t: [t[0], [*t[1][:3], "1,5"], *t[2:]], "mixes decimal points and commas"),
        (lambda t: [t[0], [*t[1][:3], "inf"], *t[2:]], "neither a finite number nor NA"),
        (lambda t: [[*t[0], "state"], [*t[1], "NA_fuse"], *t[2:]], "does not fit its state"),
        (lambda t: t[1:], "no header"),
    ],
)
def test_a_broken_table_is_an_error_even_where_not_exposed(run, layer, declare, spoil, message):
    declare(primitive="not_exposed")
    with pytest.raises(UsageError, match=message):
        score(run, spoil(layer))
    assert not Path("S").exists()


@pytest.mark.parametrize(
    "save",
    [
        lambda t: "\ufeffMy results\r\n\r\n" + text(t, ",").replace("\n", "\r\n") + ",,,\r\n",
        lambda t: text(
            [["Gene", "Branch ID", "Value"]] + [[g, b, v.replace(".", ",")] for g, b, _, v in t[1:]], ";"
        ),
        lambda t: text([[f'"{cell}"' for cell in row] for row in [t[0], *t[:0:-1]]], " "),
        lambda t: text([[v, "||".join(key.split("||")[::-1]), g] for g, _, key, v in t]),
        lambda t: text(t).replace("\tNA\n", "\t\n"),
        lambda t: Path("L/primitive.tsv").read_text(),
    ],
)
def test_tables_as_people_save_them(run, rows, layer, save):
    assert score(run, save(layer)) == 0
    assert found(rows) == ("PASS", {})


def test_composites(run, rows, layer, declare):
    truth = Path("L/composite.tsv").read_text().splitlines(keepends=True)

    def with_composites(lines):
        Path("composites.tsv").write_text("".join(lines))
        return score(run, layer, "--composites composites.tsv"), found(rows, 1)

    assert with_composites(truth) == (0, ("UNRESOLVED", {}))
    declare(primitive="exposed", composite="exposed")
    assert (score(run, layer), found(rows, 1)) == (0, ("UNRESOLVED", {}))
    assert with_composites(truth) == (0, ("PASS", {}))
    wrong = [truth[0], "main_step1\tB17|B14\t0.7375956178\n", *truth[2:]]
    assert with_composites(wrong) == (1, ("FAIL", {"wrong_value": 1}))
    assert found(rows) == ("PASS", {})
    for lines, message in [
        (truth[:-1], "missing"),
        ([*truth, truth[1]], "duplicate"),
        ([*truth, "main_step1\tB1|B2\t1\n"], "unknown"),
    ]:
        with pytest.raises(UsageError, match=message):
            with_composites(lines)


def test_rates_are_judged_on_eligibility_alone(run, rows, layer):
    Path("exposure.tsv").write_text("contract\texposure\tvalues\nprimitive\texposed\tother\n")
    layer[1][3] = "-42"
    assert (score(run, layer), found(rows)) == (0, ("PASS", {}))
    layer[17 + 14][3] = "-42"
    assert (score(run, layer), found(rows)) == (1, ("FAIL", {"number_in_fused": 1}))


def test_a_branch_hidden_in_a_polytomy_gets_no_ruling(run, rows, declare):
    Path("ref.nwk").write_text("((a:1,b:1):1,c:1,d:1);")
    Path("genes.nwk").write_text("g(a,b,c,d);")
    run("ledger --reference ref.nwk --genes genes.nwk --out L")
    declare(primitive="exposed")
    table = [["gene", "branch_id", "value"], *(["g", f"B{n}", "1"] for n in range(1, 5)), ["g", "B5", "NA"]]
    assert (score(run, table), found(rows)) == (0, ("UNRESOLVED", {"no_ruling": 1}))


def test_converter(run, rows):
    Path("ref.nwk").write_text("(B2:1,B1:2,B3:3);")
    run("ledger --reference ref.nwk --all-subsets --out L")

    def convert(matrix, options=""):
        Path("wide.txt").write_text(matrix)
        run("convert --ledger L --input wide.txt --out long.tsv", options)
        return [row["value"] for row in rows("long.tsv")]

    from_r = '"B3" "B1" "B2"\n"g" 3 0 NA\n'
    assert convert(from_r, "--columns label") == ["NA", "0.0", "3.0"]
    assert convert(from_r, "--columns branch_id") == ["0.0", "NA", "3.0"]
    annotated = "B3;B2;B1;Gene;Remarks\n3;2,5;1;g;fine\n"
    assert convert(annotated, "--columns branch_id --ignore Remarks") == ["1.0", "2.5", "3.0"]
    for matrix, options, message in [
        (from_r, "", "could be branch_id or label"),
        ("gene,B1,B2\ng,1,2", "--columns label", "missing column for B3"),
        ("gene,B1,B2,B3,B3\ng,1,2,3,3", "--columns label", "duplicate column"),
        ("gene,B1,B2,B3,B4\ng,1,2,3,3", "--columns label", "unknown column 'B4'"),
        ("gene,B1,B2,B3\ng,1,2", "--columns label", "3 cells under 4 headers"),
        ("gene,B1,B2,B3\ng,1,2,3\ng,1,2,3", "--columns label", "duplicate gene"),
    ]:
        with pytest.raises(UsageError, match=message):
            convert(matrix, options)


def test_the_schema_describes_the_written_tables(run, rows, layer, capsys):
    score(run, layer)
    capsys.readouterr()
    run("schema")
    tables = json.loads(capsys.readouterr().out)["tables"]
    for path in ["L/axis", "L/genes", "L/primitive", "L/composite", "S/cells", "S/summary"]:
        assert list(rows(f"{path}.tsv")[0]) == [field["name"] for field in tables[path[2:]]["fields"]]
