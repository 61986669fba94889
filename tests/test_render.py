"""The markdown pages, as a markdown renderer reads them."""

import json
import subprocess
import sys
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from rendered import DRIFT, REVIEWED, no_output, render, row, saved, table_rows, tokens
from support import edit, paritybench

from paritybench.cli import execute

HOSTILE = "=<script>alert(1)</script> | `a` *b* [c](d) ~~e~~ \\ $f$ _g_ &lt;"


def line(folder, *rows):
    (found,) = table_rows(render(folder, rows), "Reference")
    return found


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_fastest_passing_row_is_marked_and_the_oracle_is_raced(tmp_path):
    wrong = row("rival", 0.1, **DRIFT)
    assert line(tmp_path, row("core", 2), row("binding", 3), row("oracle", 8), wrong) == {
        "Cell": "100x5",
        "Reference": "oracle",
        "core": "✅ exact 2 ms ★",
        "binding": "✅ exact 3 ms",
        "oracle": "🎯 oracle 8 ms",
        "rival": "❌ drift 0.1 ms",
        "Own vs external": "4× faster",
    }


def test_a_binding_that_matches_a_failing_core_is_no_clean_pass(tmp_path):
    rows = row("core", 2, **DRIFT), row("same", 1, **DRIFT), row("partial", 0.5), row("oracle", 9)
    found = line(tmp_path, *rows)
    assert found["same"] == "❌ exact, but Gate 2 drift 1 ms"
    assert found["partial"] == "🔶 exact, but the core fails Gate 2 0.5 ms"
    assert "★" not in "".join(found.values())
    assert "Own vs external" not in found


NO_GATE_2 = {"reference_verdict": "not_run", "reference_parity_ok": None}


@pytest.mark.parametrize(
    ("backend", "columns", "shown"),
    [
        ("binding", {"evidence_strength": "qualitative"}, "🟡 exact (qualitative)"),
        ("core", {"reference_parity_tolerance": 0.5}, "🟡 exact (qualitative)"),
        ("core", DRIFT | {"evidence_strength": "qualitative"}, "❌ drift (qualitative)"),
        ("core", DRIFT | REVIEWED, "🔻 drift, reviewed"),
        ("core", DRIFT | {"status": "passed"}, "❌ drift"),
        ("core", {"status": "failed", "binding_verdict": "drift"}, "❌ exact, Gate 1 drift"),
        ("core", NO_GATE_2 | {"status": "skipped", "reference_id": ""}, "🎯 baseline, no oracle"),
        ("binding", {"status": "failed", "binding_verdict": "divergent"}, "❌ divergent"),
        ("binding", DRIFT | {"binding_verdict": "not_run"}, "❌ drift"),
        ("binding", NO_GATE_2, "🔷 exact, Gate 1 only"),
        ("binding", NO_GATE_2 | {"status": "skipped"}, "❔ exact, but Gate 2 not run"),
    ],
)
def test_a_cell_says_what_was_established(tmp_path, backend, columns, shown):
    assert line(tmp_path, row(backend, **columns))[backend] == f"{shown} 1 ms"


def test_each_empty_cell_has_its_mark_and_reason_and_no_column_is_empty(tmp_path):
    rows = [
        *(row(name, n=200) for name in ("lacks", "skips", "hangs", "raises", "unplanned")),
        no_output("lacks", "not_available", "no such method"),
        no_output("skips", "not_run", "install R"),
        no_output("hangs", "not_run", "execution: over 9 s", "failed"),
        no_output("raises", "error", "execution: boom", "failed"),
        no_output("never", "not_available", "never had it"),
    ]
    page = render(tmp_path, rows)
    assert table_rows(page, "Reference")[0] == {
        "Cell": "100x5",
        "Reference": "oracle",
        "unplanned": "·",
        "lacks": "🚫 not available",
        "skips": "💤 not run",
        "hangs": "⌛ timeout",
        "raises": "💥 error",
    }
    assert "may hide a failure: 1." in page.read_text()
    for each in rows[5:]:
        assert f"{each.backend}: {each.reason}" in page.read_text()


@pytest.mark.parametrize("apart", [{"host": "b"}, {"params_json": '{"k":2}'}, {"threads": 2}])
def test_only_the_same_work_on_the_same_host_is_ranked(tmp_path, apart):
    lines = table_rows(render(tmp_path, [row("core", 5), row("rival", 1, **apart)]), "Reference")
    assert len(lines) == 2
    assert not any("Own vs external" in each for each in lines)


def test_stand_ins_are_counted_apart_and_uncovered_methods_are_named(tmp_path):
    ours = row("octave", 0.1, stand_in=True, versions_json='{"note":"Octave stands in for MATLAB"}')
    new = row("core", algorithm="added", method_json='{"family":"uncovered"}')
    page = render(tmp_path, [row("core", 4), ours, row("oracle", 2), new])
    counts = {each.pop("Rows"): list(each.values()) for each in table_rows(page, "All")}
    assert (counts["Selected"], counts["Passed"]) == (["2", "1", "1", "4"], ["2", "1", "0", "3"])
    assert table_rows(page, "Own vs external")[1]["Own vs external"] == "2× slower"
    assert "octave: Octave stands in for MATLAB" in page.read_text()
    assert "has no entry for: added." in (tmp_path / "page_pages" / "coverage.md").read_text()


def test_a_disagreement_is_one_finding(tmp_path):
    both = {"review_name": "scales off-by-one", "binding_verdict": "drift", "binding_parity_ok": False}
    both["review_note"] = f"It scales. (model-labelled) {REVIEWED['review_note']}"
    rows = [row(name, n=n, **DRIFT, **REVIEWED) for name in ("binding", "core") for n in (200, 100)]
    rows += [row("other", **DRIFT | REVIEWED | both), row("core", algorithm="sum", **DRIFT)]
    page = render(tmp_path, rows, "--findings", tmp_path / "findings.md")
    text = (tmp_path / "findings.md").read_text()
    assert [text.count(part) for part in ("\n### ", "It divides by n - 1.", "It scales.")] == [3, 1, 1]
    assert "Gate 2 drift: means: relative RMSE 0.02" in text
    assert [
        token.content.split()[3::2] for token in tokens(tmp_path / "findings.md") if token.type == "fence"
    ] == [
        ["sum", "100x5", "core"],
        ["mean", "100x5", "core"],
        ["mean", "100x5", "other"],
    ]
    assert [each["Finding"] for each in table_rows(page, "Finding")] == [
        "❌ sum: the library differs from the oracle (Gate 2)"
    ]


def test_users_text_stays_text_and_every_link_leads_somewhere(tmp_path):
    about = json.dumps({"summary": HOSTILE})
    names = [HOSTILE, "../../up", "Mean", "mean"]
    rows = [
        row("core", algorithm=name, n=n, method_json=about, host="<b>") for name in names for n in (9, 99)
    ]
    rows += [no_output(HOSTILE, "error", f"{HOSTILE}\n# x", "failed", command="run '\n```\n<i>'", host="<b>")]
    page = render(tmp_path, rows)
    assert len({path.name.lower() for path in (tmp_path / "page_pages" / "methods").glob("*.md")}) == 4
    assert {each["Method"] for each in table_rows(page, "Oracle")} == set(names)
    assert table_rows(page, "Finding")[0]["First case"].endswith(f": {HOSTILE} # x")
    for each in tmp_path.rglob("*.md"):
        found = [child for token in tokens(each)[1:] for child in token.children or [token]]
        assert not {token.type for token in found} & {"html_inline", "html_block", "em_open", "s_open"}
        for target in filter(None, (token.attrs.get("href") or token.attrs.get("src") for token in found)):
            assert (each.parent / unquote(target)).is_file()
    for picture in tmp_path.rglob("*.svg"):
        assert "host <b>" in "".join(ElementTree.parse(picture).getroot().itertext())


def test_thread_scaling_compares_a_backend_with_itself(tmp_path):
    wrong = row("binding", 1, threads=4, **DRIFT)
    render(tmp_path, [row("core", 8), row("core", 2, threads=4), row("binding", 9), wrong])
    found = table_rows(tmp_path / "page_pages" / "threads.md", "Backend")
    assert [each["4 threads"] for each in found] == ["✅ 2 ms (4× faster)", "❌ exact, but Gate 2 drift 1 ms"]


def test_a_fixture_shows_its_label_and_no_size(tmp_path):
    assert (
        line(tmp_path, row("core", dataset="ladder", command="paritybench run --only core"))["Cell"]
        == "ladder"
    )


def test_a_large_overview_links_to_the_tables(tmp_path):
    page = render(tmp_path, [row("core", n=n) for n in range(3, 600)])
    assert not table_rows(page, "Reference")
    assert len(table_rows(tmp_path / "page_pages" / "methods" / "mean.md", "Reference")) == 597


def test_changes_against_a_baseline(tmp_path):
    old = [row(name) for name in ("breaks", "slows", "moves", "goes", "stays")]
    old += [row("mends", **DRIFT), row("hides", **DRIFT)]
    new = [row("breaks", **DRIFT), row("slows", 2), row("moves", 9, host="b"), row("stays", 1.05)]
    new += [row("mends"), no_output("hides", "not_run", "skipped"), row("comes")]
    page = render(tmp_path, new, "--baseline", saved(tmp_path / "old.csv", old))
    assert {each["Backend"]: each["Change"] for each in table_rows(page, "Change")} == {
        "breaks": "newly failing",
        "hides": "verdict changed",
        "slows": "slower",
        "goes": "removed",
        "mends": "now passing",
        "comes": "added",
    }


def test_the_same_rows_give_the_same_bytes_in_any_order(tmp_path):
    rows = [
        row(name, algorithm=method, n=n, threads=threads, **(DRIFT if method == "sum" else {}))
        for name in ("core", "one", "two", "rival")
        for method in ("mean", "sum")
        for n in (10, 20)
        for threads in (1, 2)
    ]
    for seed, ordered in (("1", rows), ("2", rows[::-1])):
        source = saved(tmp_path / f"{seed}.csv", ordered)
        flags = "--csvs", source, "--out", f"{seed}/page.md", "--html", f"{seed}/html"
        assert paritybench(tmp_path, "render", *flags, PYTHONHASHSEED=seed).status == 0
    assert files_in(tmp_path / "1") == files_in(tmp_path / "2")


def test_render_removes_its_own_stale_pages_and_nothing_else(tmp_path):
    render(tmp_path, [row("core", algorithm="gone")])
    methods = tmp_path / "page_pages" / "methods"
    (methods / "copy.md").write_bytes((methods / "gone.md").read_bytes())
    other = ["render", "--csvs", str(tmp_path / "rows.csv"), "--out", str(tmp_path / "other.md")]
    assert execute(other) == 0
    (tmp_path / "rows.csv").unlink()
    render(tmp_path, [row("core")])
    assert {path.name for path in methods.iterdir()} == {"copy.md", "mean.md"}
    assert (tmp_path / "other_pages" / "methods" / "gone.md").exists()


@pytest.mark.parametrize("theirs", ["page.md", "page_pages/methods/mean.md", "page_pages", "html/index.html"])
def test_a_file_of_the_users_stops_render_before_it_writes(tmp_path, capsys, theirs):
    source = saved(tmp_path / "rows.csv", [row("core")])
    (tmp_path / theirs).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / theirs).write_text("mine")
    before = files_in(tmp_path)
    flags = "--csvs", source, "--out", tmp_path / "page.md", "--html", tmp_path / "html"
    assert execute(["render", *map(str, flags)]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert theirs in message
    assert files_in(tmp_path) == before


def test_a_bare_run_renders_and_its_findings_reproduce(toy):
    edit(toy.registry, "for name in NAMES", 'for name in ("mean", "skewed")')
    ran = toy("run --n-runs 1")
    results = toy.folder / "results"
    assert (ran.status, ran.out.splitlines()[-1].split()[1]) == (1, "results/latest-toy.md")
    assert {path.name for path in results.glob("latest*")} == {
        "latest-toy.csv",
        "latest-toy.md",
        "latest-toy_pages",
        "latest-toy_html",
    }
    assert [each["binding"][0] for each in table_rows(results / "latest-toy.md", "binding")] == ["✅", "❌"]
    (command,) = (
        token.content
        for token in tokens(results / "latest-toy_pages" / "findings.md")
        if token.type == "fence"
    )
    again = paritybench(toy.folder, *command.split()[1:])
    assert (again.status, "Dashboard" in again.out) == (1, False)


def test_a_run_refuses_a_page_of_the_users_before_any_work(toy):
    (toy.folder / "night.md").write_text("mine")
    ran = toy("run --algorithms mean --out-csv night.csv --dashboard")
    assert (ran.status, "night.md" in ran.err, (toy.folder / "night.csv").exists()) == (2, True, False)


def test_a_run_without_a_dashboard_does_not_import_pandas():
    code = "import sys, paritybench.cli.run; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
