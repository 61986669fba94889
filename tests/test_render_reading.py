"""The reader of result CSVs."""

import csv

import pandas as pd
import pytest
from rendered import DRIFT, row, saved
from support import ROOT

from paritybench.errors import UsageError
from paritybench.report.table import as_results, read_results

UPSTREAM = ROOT.parent / "shared" / "data" / "upstream_results.csv"
ROWS = [row("core", 0.125, reason="=1+1", note="'quoted"), row("binding", 1234.5, **DRIFT)]


def resaved(source, cell=lambda text: text, above="", below="", encoding="utf-8", **dialect):
    with source.open(newline="") as stream:
        lines = [[cell(text) for text in line] for line in csv.reader(stream)]
    target = source.with_name("resaved.csv")
    with target.open("w", newline="", encoding=encoding) as stream:
        stream.write(above)
        csv.writer(stream, **dialect).writerows(lines)
        stream.write(below)
    return target


def with_comma(text):
    return text.replace(".", ",") if text[:1].isdigit() else text


def test_rows_come_back_as_they_were_written(tmp_path):
    read = as_results(read_results([saved(tmp_path / "a.csv", ROWS)]))
    for each in read:
        each.seed_base, each.batch = int(each.seed_base), each.batch or None
    assert read == ROWS


@pytest.mark.parametrize(
    "how",
    [
        {"delimiter": ";", "cell": with_comma, "above": "sep=;\n"},
        {"cell": with_comma},
        {"cell": lambda text: "0,125" if text == "0.125" else text},
        {"delimiter": "\t", "encoding": "utf-8-sig"},
        {"delimiter": "\t", "encoding": "utf-16"},
        {"above": "Nightly run,,\n\n", "below": ",,,\n\n"},
        {"cell": lambda text: text.upper() if text in ("True", "False", "algorithm", "drift") else text},
    ],
)
def test_a_spreadsheets_copy_reads_the_same(tmp_path, how):
    source = saved(tmp_path / "a.csv", ROWS)
    pd.testing.assert_frame_equal(read_results([resaved(source, **how)]), read_results([source]))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1234.5", "1,234", "row 3: median_ms is '1,234', in a file with both points and commas"),
        ("100", "2.500", "row 2: n is '2.500', not a whole number"),
        ("drift", "fine", "row 3: reference_verdict is 'fine', not one of exact"),
        ("backend", "library", "is not a result CSV .it has no column backend"),
        ("status", "state", "it has no column status"),
        ("1", "2", "is in result format 2"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(tmp_path, old, new, message):
    changed = resaved(saved(tmp_path / "a.csv", ROWS), lambda text: new if text == old else text)
    with pytest.raises(UsageError, match=message):
        read_results([changed])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-5], "row 3: format_version is ''"),
        (lambda text: b"", "it is empty"),
        (lambda text: text.splitlines()[0], "holds no result rows"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, spoil, message):
    source = saved(tmp_path / "a.csv", ROWS)
    source.write_bytes(spoil(source.read_bytes()))
    with pytest.raises(UsageError, match=message):
        read_results([source])


def test_a_later_row_replaces_an_earlier_one_and_keeps_the_description(tmp_path):
    first = saved(tmp_path / "a.csv", [row("core", 1, method_json='{"summary":"Means."}'), row("binding", 2)])
    table = read_results([first, saved(tmp_path / "b.csv", [row("core", 3)])])
    assert dict(zip(table.backend, table.median_ms, strict=True)) == {"binding": 2, "core": 3}
    assert set(table.method_json) == {'{"summary":"Means."}'}


def upstream_file(path, **changes):
    values = {
        "algorithm": "pls",
        "backend": "tier1",
        "kind": "pls4all_binding",
        "n": 9,
        "p": 3,
        "threads": 1,
        "ok": True,
        "median_ms": 1,
        "parity_ok": True,
        "reason": "",
        "binding_parity_ref": "cpp",
        "binding_parity_ok": True,
        "binding_parity_max_diff": 0,
        "reference_parity_ok": True,
        "reference_parity_rmse_rel": 1e-15,
        "reference_parity_note": "",
        "reference_parity_tolerance": 1e-8,
    }
    pd.DataFrame([values | changes]).to_csv(path, index=False)
    return path


NO_ORACLE = {"reference_parity_rmse_rel": "", "reference_parity_note": "reference oracle missing; run it"}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "passed exact exact strict"),
        ({"backend": "cpp"}, "passed comparator exact strict"),
        ({"reference_parity_tolerance": 1.4}, "passed exact exact qualitative"),
        ({"reference_parity_tolerance": ""}, "passed exact exact qualitative"),
        ({"reference_parity_ok": ""}, "skipped exact not_run strict"),
        ({"reference_parity_ok": False, **NO_ORACLE}, "skipped exact not_run strict"),
        ({"reference_parity_ok": False, "reference_parity_rmse_rel": ""}, "failed exact divergent strict"),
        ({"reference_parity_ok": False, "reference_parity_rmse_rel": 0.01}, "failed exact drift strict"),
        ({"kind": "external", "reference_parity_note": "self"}, "skipped not_applicable comparator strict"),
        ({"binding_parity_ok": False, "binding_parity_max_diff": 3}, "failed divergent exact strict"),
        ({"binding_parity_max_diff": 0.01}, "skipped not_run exact strict"),
        ({"ok": False, "reason": "NOT_IMPLEMENTED"}, "skipped not_available not_available strict"),
        ({"ok": False, "reason": "timeout"}, "failed not_run not_run strict"),
        ({"ok": False, "reason": "OSError"}, "failed error error strict"),
    ],
)
def test_pls4alls_flags_become_verdicts(tmp_path, changes, expected):
    (read,) = as_results(read_results([upstream_file(tmp_path / "up.csv", **changes)]))
    assert [
        read.status,
        read.binding_verdict,
        read.reference_verdict,
        read.evidence_strength,
    ] == expected.split()


def test_two_files_without_a_host_are_not_one_host(tmp_path):
    files = [upstream_file(tmp_path / f"{name}.csv", backend=name) for name in ("one", "two")]
    assert read_results(files).host.nunique() == 2


@pytest.mark.skipif(not UPSTREAM.exists(), reason="../shared/data/upstream_results.csv is absent")
def test_pls4alls_own_file_has_nine_passes_of_gate_2():
    table = read_results([UPSTREAM])
    assert (len(table), (table.status == "failed").sum()) == (303, 78)
    assert table.algorithm[table.reference_verdict == "exact"].tolist() == ["pls"] * 9
