"""Users' own tables: as they are really saved, and through the real backends."""

import csv
import io
import shlex
import subprocess
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PLS4ALL, edit, paritybench

from paritybench.dataset import user_table, user_table_rows
from paritybench.dataset.user_table import Reading, dataset_of, read_table
from paritybench.environments import prepare
from paritybench.errors import UsageError
from paritybench.registry.loader import all_backends, load_suite

SMALL = """\
sample,protein,moisture,1100,1102.5,1105
A,12.5,9.1,0.1,0.2,0.3
B,11.25,8.7,0.4,0.5,-0.6
C,13,9.9,0.7,0.8,9e-1
D,10.75,10.2,1.5,1.25,1.75
"""
SMALL_X = [[0.1, 0.2, 0.3], [0.4, 0.5, -0.6], [0.7, 0.8, 0.9], [1.5, 1.25, 1.75]]
PROTEIN = Reading(("protein",))


def saved(folder, text, name="table.csv"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / name


def read(folder, text, **flags):
    return read_table(saved(folder, text), replace(PROTEIN, **flags))


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def installed(name):
    suite = load_suite()
    return prepare(next(each for each in all_backends(suite, suite.methods) if each.name == name).runtime)


@pytest.fixture(scope="module")
def fermentation():
    """chemotools' 21 infrared spectra of fermentation broth, and their glucose."""
    (folder,) = installed("ref_python_chemotools").prefix.glob("lib/*/site-packages/chemotools/datasets/data")
    glucose, spectra = ((folder / f"train_{part}.csv").read_text().split() for part in ("hplc", "spectra"))
    return [f"{first},{rest}".split(",") for first, rest in zip(glucose, spectra, strict=True)]


def text(rows, separator=",", mark=".", end="\n", **options):
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator, lineterminator=end, **options)
    writer.writerows([cell.replace(".", mark) for cell in row] for row in rows)
    return buffer.getvalue()


def with_column(rows, name, value):
    return [[value(index) if index else name, *row] for index, row in enumerate(rows)]


def typed(rows):
    return [[cell if cell == "glucose" else float(cell) for cell in row] for row in rows]


COPIES = {
    "tabs": lambda rows: text(rows, "\t"),
    "semicolons and decimal commas": lambda rows: text(rows, ";", ","),
    "quoted decimal commas": lambda rows: text(rows, ",", ",", quoting=csv.QUOTE_ALL),
    "BOM and CRLF": lambda rows: text(rows, end="\r\n").encode("utf-8-sig"),
    "CR": lambda rows: text(rows, end="\r"),
    "Unicode text": lambda rows: text(rows, "\t", ",", "\r\n").encode("utf-16"),
    "cp1252": lambda rows: text(with_column(rows, "Échantillon", "Blé {}".format), ";", ",").encode("cp1252"),
    "sep line": lambda rows: "sep=;\n" + text(rows, ";"),
    "title": lambda rows: "Fermentation, May\nTarget,glucose\n\n" + text(rows),
    "empty rows and columns": lambda rows: text(
        line for row in rows for line in (["", *row[:9], "", *row[9:], ""], [], ["", ""])
    ),
    "numeric ids": lambda rows: text(with_column(rows, "Sample No. 1", lambda index: str(7 * index))),
    "index": lambda rows: text(with_column(rows, "", str)),
    "second response": lambda rows: text(with_column(rows, "xylose", lambda index: str(index / 7))),
    "target last, in capitals": lambda rows: text([*row[1:], row[0].upper()] for row in rows),
    "xlsx": lambda rows: workbook(notes=[["Run 4"]], data=[["Glucose"], [], *typed(rows)]),
    "xlsx of text": lambda rows: workbook(data=[[None, *row] for row in rows]),
}


@pytest.mark.parametrize("form", COPIES)
def test_copies_of_real_spectra_give_the_same_arrays(tmp_path, fermentation, form):
    table = read(tmp_path, COPIES[form](fermentation), target=("Glucose",), holdout=4)
    values = np.array(typed(fermentation[1:]))
    assert table.X.shape == (17, 1047)
    assert np.vstack([table.X, table.X_heldout]).tobytes() == values[:, 1:].tobytes()
    assert table.y.tobytes() == values[:17, :1].tobytes()


def assert_all_pass(ran):
    assert ran.status == 0, ran.out + ran.err
    for backend in (*PLS4ALL, "ref_python_ikpls", "ref_r_pls"):
        assert (ran.row(backend)["status"], ran.row(backend)["reference_verdict"]) == ("passed", "exact")
        assert ran.row(backend)["heldout_path"]


def test_chemotools_spectra_pass_on_every_backend_and_are_reproducible(tmp_path, fermentation):
    saved(tmp_path, text(fermentation, ";", ","), "my broth.csv")
    flags = ("--data", "my broth.csv", "--target", "GLUCOSE", "--holdout", 4, "--n-runs", 1)
    ran = paritybench(tmp_path, "run", "--algorithms", "pls", *flags)
    assert_all_pass(ran)
    assert "Features (1047): '428,0' to " in ran.err
    again = paritybench(tmp_path, *shlex.split(ran.row("cpp")["command"])[1:])
    assert (again.status, len(again.rows)) == (0, len(ran.rows))


def test_near_infrared_spectra_as_r_writes_them_pass_without_a_holdout(tmp_path):
    script = "write.csv(pls::gasoline, 'gasoline.csv')"
    subprocess.run(
        [installed("ref_r_pls").prefix / "bin" / "Rscript", "-e", script], cwd=tmp_path, check=True
    )
    ran = paritybench(
        tmp_path,
        *["run", "--algorithms", "pls", "--data", "gasoline.csv", "--target", "octane", "--n-runs", "1"],
    )
    assert_all_pass(ran)
    assert (ran.row("cpp")["n"], ran.row("cpp")["p"]) == ("60", "401")


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=9, max_size=9), st.booleans())
def test_every_double_is_read_exactly(tmp_path_factory, values, commas):
    X = np.reshape(values, (3, 3))
    rows = [["protein", "x1", "x2", "x3"], *(["0.5", *map(repr, row)] for row in X.tolist())]
    table = read(tmp_path_factory.getbasetemp(), text(rows, ";", "," if commas else "."))
    assert table.X.tobytes() == X.tobytes()


def test_the_account_names_what_was_left_out_and_the_flags_change_it(tmp_path):
    table = read(tmp_path, SMALL)
    assert table.X.tolist() == SMALL_X
    assert "Features (3): '1100' to '1105'. Left out: 'sample', 'moisture'." in table.account
    assert read(tmp_path, SMALL, features=("Moisture..1102,5",)).X[0].tolist() == [9.1, 0.1, 0.2]
    assert read(tmp_path, SMALL, features=("1100..1105",), ignore=("1102.50",)).X[0].tolist() == [0.1, 0.3]
    assert read(tmp_path, SMALL, target=("moisture", "protein")).y[0].tolist() == [9.1, 12.5]


def test_among_named_columns_ids_counts_and_text_are_left_out(tmp_path):
    content = "Sample_ID,lot,origin,width,protein,depth\n17,4,a,1.5,1,2\n5,5,b,2.5,2,7\n9,6,c,0.5,3,1\n"
    assert read(tmp_path, content).X.tolist() == [[1.5, 2], [2.5, 7], [0.5, 1]]
    with pytest.raises(UsageError, match="row 2, column 'width' is 'n/a'"):
        read(tmp_path, content.replace("1.5", "n/a"))


def test_held_out_rows_need_no_target_and_midpoints_stand_in_for_none(tmp_path):
    assert read(tmp_path, SMALL.replace("10.75", ""), holdout=1).X_heldout.tolist() == SMALL_X[3:]
    np.testing.assert_allclose(read(tmp_path, SMALL).X_heldout[0], [0.25, 0.35, -0.15])


AMBIGUOUS = "protein;a\n1;1,234\n2;7\n3;2,500\n"


def test_the_decimal_flag_settles_what_the_file_leaves_open(tmp_path):
    assert read(tmp_path, AMBIGUOUS, decimal="point").X[:, 0].tolist() == [1234, 7, 2500]
    assert read(tmp_path, AMBIGUOUS, decimal="comma").X[:, 0].tolist() == [1.234, 7, 2.5]
    assert read(tmp_path, AMBIGUOUS + "4;0,5\n").X[:, 0].tolist() == [1.234, 7, 2.5, 0.5]


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("Title\n\n" + SMALL.replace("0.5,", ","), {}, "row 5, column '1102.5' is empty"),
        *(
            (SMALL.replace("0.1,", f"{cell},"), {}, f"row 2, column '1100' is '{cell}', not a number")
            for cell in ("NaN", "inf", "1e999", "1_0", "#N/A", "<0.1")
        ),
        (SMALL.replace("11.25", "high"), {}, "row 3, column 'protein' is 'high'"),
        (SMALL.replace(",-0.6", ""), {}, "row 3, column '1105' is empty"),
        (SMALL.replace("11.25", "11,25"), {}, "row 3 has cells past the header's 6 columns"),
        (SMALL.replace("B,", '"B,'), {}, "row 3: check its quotation marks"),
        (SMALL + "Mean,1,1,1,1,1\n", {}, "row 6 is labelled 'Mean'"),
        (SMALL.replace("moisture,1100", "1098,11OO"), {}, "column '11OO' stands among the features"),
        (SMALL.replace("moisture,1100", "1098,"), {}, "row 2, column 4 has a value but no name"),
        (SMALL.replace("moisture", "PROTEIN"), {"target": ("Protein",)}, "both column 2 and 3"),
        (SMALL, {"target": ("protien",)}, "did you mean 'protein'"),
        (SMALL, {"ignore": ("moist",)}, "did you mean 'moisture'"),
        (SMALL, {"holdout": 2}, "4 rows of data, of which --holdout takes 2"),
        (SMALL, {"ignore": ("moisture..1105",)}, "no column is left"),
        (SMALL, {"decimal": "comma"}, "'0.1', but --decimal makes ','"),
        (AMBIGUOUS, {}, "row 2, column 'a' is '1,234', which may mean 1234 or 1.234"),
        (AMBIGUOUS.replace(",", "."), {}, "'1.234', which may mean 1234 or 1.234"),
        (AMBIGUOUS + "4;0.5\n", {}, "row 5, column 'a' is '0.5', but row 2, column 'a' is '1,234'"),
        ("protein;a;b\n" + "1;1,204.5;3\n" * 3, {}, "'1,204.5', which seems to have thousands separators"),
        (b"\xd0\xcf\x11\xe0 and so on", {}, "old or password-protected"),
        (b"PK\x03\x04 cut short", {}, "not a readable xlsx"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, flags, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, content, **flags)


def test_a_workbooks_sheets_and_rows_are_named(tmp_path):
    rows = list(csv.reader(SMALL.splitlines()))
    book = workbook(raw=rows, edited=[["Wheat"], [], *rows, ["E", 1, 1, 1, True, 1]])
    with pytest.raises(UsageError, match="'raw', 'edited'; choose one with --sheet"):
        read(tmp_path, book)
    assert read(tmp_path, book, sheet="RAW").X.tolist() == SMALL_X
    with pytest.raises(UsageError, match=r"row 8, column '1102\.5' is 'True'"):
        read(tmp_path, book, sheet="edited")


def test_input_past_a_limit_is_refused_unread(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(user_table_rows.MOST_BYTES + 1)
    with pytest.raises(UsageError, match="more than 1,073,741,824 bytes"):
        dataset_of(tmp_path / "huge.csv", PROTEIN, 0, tmp_path)
    with pytest.raises(UsageError, match="more than 1,048,576 rows"):
        read(tmp_path, "protein,a\n" + "bad,1\n" * 2**20)
    monkeypatch.setattr(user_table_rows, "MOST_UNPACKED_BYTES", 10**5)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 10**6)
    with pytest.raises(UsageError, match="bytes when unpacked"):
        read_table(tmp_path / "packed.xlsx", PROTEIN)


def test_a_table_is_parsed_once_and_named_by_its_numbers(tmp_path, monkeypatch):
    path, cache = saved(tmp_path, SMALL, "default.csv"), tmp_path / "cache"
    other = saved(tmp_path, SMALL.replace("0.7", "0.71"), "default.tsv")
    readings = [
        (path, PROTEIN),
        (other, PROTEIN),
        (path, Reading(("moisture",))),
        (path, Reading(("protein",), 1)),
    ]
    datasets = [dataset_of(file, reading, 0, cache)[0] for file, reading in readings]
    assert len({each.name for each in datasets} - {"default"}) == len({each.source for each in datasets}) == 4

    datasets[0].source.write_bytes(b"damaged")
    assert np.load(dataset_of(path, PROTEIN, 0, cache)[0].source)["X"].tolist() == SMALL_X
    monkeypatch.delattr(user_table, "read_table")
    assert dataset_of(path, PROTEIN, 0, cache)[0] == datasets[0]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--data table.csv --target protein --sizes 10x5", "which --data replaces"),
        ("--data table.csv --target protein --regimes", "which --data replaces"),
        ("--data table.csv", "needs --target"),
        ("--holdout 3", "--holdout needs --data"),
        ("--data absent.csv --target protein", "not a file"),
        ("--data table.csv --target protein --algorithms pls", "pls at 4x3: n_components is 4"),
    ],
)
def test_bad_flags_are_refused(tmp_path, flags, message):
    saved(tmp_path, SMALL)
    ran = paritybench(tmp_path, "run", *flags.split())
    assert (ran.status, message in ran.err) == (2, True)


def test_methods_that_the_table_cannot_hold_are_left_out_by_name(tmp_path):
    saved(tmp_path, SMALL)
    paritybench(tmp_path, "init", "mylib")
    extra = 'pb.Method("wide", "", pb.Cell(9, 9), inputs={"X": ninth}), '
    extra += 'pb.Method("big", "", pb.Cell(9, 9), {"k": 8}),'
    registry = tmp_path / "mylib" / "registry.py"
    edit(registry, "METHODS = [", f"def ninth(sample):\n    return sample.X[:, 8]\nMETHODS = [{extra}")
    edit(
        registry,
        "tracked=HERE",
        'tracked=HERE, check=lambda params, n, p: "k" in params and "k is too large"',
    )
    ran = paritybench(
        tmp_path, "run", "--registry", registry, *["--data", "table.csv", "--target", "protein"]
    )
    assert (ran.status, {row["algorithm"] for row in ran.rows}) == (0, {"ridge"})
    assert "(k is too large): big" in ran.out
    assert "ninth at 4x3" in ran.out


def test_nothing_of_the_users_data_reaches_a_tracked_folder_unless_asked(toy):
    saved(toy.folder, SMALL)
    flags = ("--data", "table.csv", "--target", "protein", "--n-runs", 1)
    review = "review skewed --name off --explanation known --verdict mismatch_explained --labelled-by model"

    def visible():
        listing = ["git", "ls-files", "--others", "--exclude-standard", "--", "*.npz", "*.toml", "*data_*"]
        return subprocess.run(listing, cwd=toy.folder, capture_output=True, text=True, check=True).stdout

    subprocess.run(["git", "init", "--quiet"], cwd=toy.folder, check=True)
    assert toy("oracles refresh --algorithms skewed", *flags).status == 0
    assert toy("run --algorithms skewed --only-pls4all", *flags).status == 1
    assert toy(review, *flags).status == 0
    assert toy("run --algorithms skewed --only-pls4all", *flags).status == 0
    assert visible() == ""

    assert toy("oracles refresh --algorithms skewed --track-data", *flags).status == 0
    assert visible().startswith("toy/.reference_oracles/skewed/table-")
