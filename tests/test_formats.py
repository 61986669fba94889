"""Files that a release stored must open whole. tests/format_1 holds one of each, and is never regenerated."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from support import ROOT, edit, read_rows

from paritybench.errors import UsageError
from paritybench.records.results import export
from paritybench.records.reviews import read_reviews
from paritybench.records.snapshots import read_snapshot
from paritybench.records.store import Store
from paritybench.report.table import as_results, read_results


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests" / "format_1", tmp_path / "stored")


def test_results(stored):
    path = stored / "results.csv"
    results = as_results(read_results([path]))
    assert [(each.backend, each.status, each.n_runs) for each in results] == [
        ("core", "passed", 2),
        ("binding", "failed", 2),
        ("ref_python_oracle", "skipped", 2),
    ]
    before = read_rows(path)
    export(path, [], stored)
    assert all(old.items() <= new.items() for old, new in zip(before, read_rows(path), strict=True))


def test_a_snapshot_and_a_review(stored):
    snapshot = read_snapshot(stored / "snapshot.npz")
    assert (snapshot.reference, snapshot.outputs["means"].shape) == ("ref_python_oracle", (6, 1))
    (review,) = read_reviews(stored / "review.toml")
    assert (review.explanation, review.backends) == ("The binding is 1 % high.", ["binding"])
    assert [len(seen.signatures["means"]) for seen in review.seen] == [8, 8]


def test_stored_rows(stored):
    with closing(Store(stored / "rows.sqlite")) as store:
        history, settled = store.history("toy skewed 20x6 1234567890")
    assert (sorted(history), settled) == (["binding t1", "core t1", "ref_python_oracle t1"], True)
    assert all(len(record.samples) == 2 and record.arrays["means"] for (record,) in history.values())


def test_a_newer_format_is_refused(stored):
    edit(stored / "review.toml", "format_version = 1", "format_version = 99")
    edit(stored / "results.csv", ",1\n", ",99\n")
    with closing(sqlite3.connect(stored / "rows.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = (stored / "results.csv").read_bytes()
    for attempt in (
        lambda: read_reviews(stored / "review.toml"),
        lambda: export(stored / "results.csv", [], stored),
        lambda: Store(stored / "rows.sqlite"),
    ):
        with pytest.raises(UsageError, match="format"):
            attempt()
    assert (stored / "results.csv").read_bytes() == before
