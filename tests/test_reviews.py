"""Snapshots and reviews hold only for what they saw."""

from xml.etree import ElementTree

from support import edit

REVIEW = "--name known --verdict mismatch_explained --labelled-by model --explanation Known."


def test_a_missing_or_stale_snapshot_is_a_set_up_failure(toy):
    smoke = "run --algorithms mean --only-pls4all --results-dir"
    missing = toy(smoke, "a")
    assert missing.status == toy("oracles status --algorithms mean").status == 2
    assert "is missing; run: paritybench oracles refresh --algorithms mean --sizes 20x6" in missing.err
    assert "mean 20x6: new" in toy("oracles refresh --algorithms mean").out
    assert "2 unchanged" in toy("oracles refresh --algorithms mean").out
    assert toy(smoke, "b").status == toy("oracles status --algorithms mean").status == 0

    edit(toy.reference, "factor * sum", "1.5 * factor * sum")
    stale = toy(smoke, "c")
    assert (stale.status, "is stale (changed: code)" in stale.err) == (2, True)
    assert "moved: means relative RMSE 0.5" in toy("oracles refresh --algorithms mean").out
    assert toy(smoke, "c").status == 1

    edit(toy.registry, '"factor": 2.0', '"factor": 3.0')
    assert "stale (changed: parameters)" in toy(smoke, "d").err
    next(toy.folder.rglob("default_20x6.npz")).write_bytes(b"PK")
    assert "is unreadable" in toy(smoke, "e").err


def test_a_run_fills_the_cache_but_never_the_tracked_snapshots(toy):
    ran = toy("run --algorithms mean --only core")
    assert [(row["backend"], row["reference_verdict"]) for row in ran.rows] == [("core", "exact")]
    assert not list(toy.folder.rglob("*.npz"))
    assert toy("run --algorithms mean --only-pls4all").row("binding")["reference_source"] == "cache"


def test_reviewing_another_cell_keeps_the_cells_already_reviewed(toy):
    assert toy(f"review skewed {REVIEW} --sizes 20x6").status == 0
    assert toy(f"review skewed {REVIEW} --sizes 30x6").status == 0
    once = (toy.folder / "toy/reviews/skewed.toml").read_text()
    assert toy("run --algorithms skewed --sizes 20x6 30x6").status == 0
    assert toy("run --algorithms skewed --sizes 40x6").status == 1
    assert toy(f"review skewed {REVIEW} --sizes 30x6").status == 0
    assert (toy.folder / "toy/reviews/skewed.toml").read_text() == once


def test_a_review_keeps_the_row_red_and_lapses_when_the_numbers_move(toy):
    assert toy(f"review skewed {REVIEW}").status == 0
    ran = toy("run --algorithms skewed --junit junit.xml")
    row = ran.row("binding")
    assert (ran.status, row["status"], row["binding_verdict"]) == (0, "failed", "drift")
    assert row["review_verdict"] == "mismatch_explained"
    junit = ElementTree.parse(toy.folder / "junit.xml").find("testsuite")
    assert (junit.get("tests"), junit.get("failures"), junit.get("skipped")) == ("3", "0", "2")
    assert toy("run --algorithms skewed --strict").status == 1
    assert toy("run --algorithms skewed --sizes 30x6").status == 1

    edit(toy.binding, "means * 1.01", "means * 1.010001")
    moved = toy("run --algorithms skewed --junit junit.xml")
    assert (moved.status, "The review known no longer applies" in moved.out) == (1, True)
    assert ElementTree.parse(toy.folder / "junit.xml").find("*/*/failure") is not None
    edit(toy.binding, "means * 1.010001", "means")
    mended = toy("run --algorithms skewed")
    assert (mended.status, "The review known no longer applies" in mended.out) == (0, True)


def test_a_variant_covers_any_cell_but_no_other_numbers(toy):
    assert toy(f"review skewed {REVIEW} --variant one_percent").status == 0
    assert toy("run --algorithms skewed --sizes 30x6 31x7").status == 0
    edit(toy.binding, "means * 1.01", "means * 1.010001")
    assert toy("run --algorithms skewed --sizes 30x6").status == 1
    assert "NOT covered" in toy(f"review skewed {REVIEW} --variant one_percent").out


def test_a_review_of_one_gate_or_backend_leaves_the_other_failing(toy):
    toy(f"review skewed {REVIEW} --gates binding")
    toy(f"review both_skewed {REVIEW} --backends core")
    ran = toy("run --algorithms skewed both_skewed")
    unreviewed = [row for row in ran.rows if row["status"] == "failed" and not row["review_verdict"]]
    assert [(row["algorithm"], row["backend"]) for row in unreviewed] == [
        ("skewed", "binding"),
        ("both_skewed", "binding"),
    ]


def test_a_reviewed_error_is_bound_to_its_message(toy):
    toy(f"review raises {REVIEW}")
    assert toy("run --algorithms raises").status == 0
    edit(toy.binding, "is singular", "is on fire")
    assert toy("run --algorithms raises").status == 1


def test_a_malformed_review_is_named(toy):
    (toy.folder / "toy" / "reviews").mkdir()
    (toy.folder / "toy" / "reviews" / "mean.toml").write_text("format_version = 1\n[[review]]\nname = 'x'\n")
    ran = toy("run --algorithms mean")
    assert (ran.status, "mean.toml" in ran.err, "verdict" in ran.err) == (2, True, True)


def test_selftest_fails_a_strict_rule_that_misses_a_fault(toy):
    good = toy("selftest --algorithms mean both_skewed")
    assert (good.status, "caught 10 of 10" in good.out, "planted on the oracle's output" in good.out) == (
        0,
        True,
        True,
    )
    edit(toy.registry, "RelativeRMSE(1e-8)", "MaxAbs(1e-4)")
    edit(toy.registry, "RelativeRMSE", "MaxAbs")
    blind = toy("selftest --algorithms mean --param factor=0.001")
    assert (blind.status, "missed 0.1 % scale (means)" in blind.out) == (1, True)


def test_selftest_names_a_parameter_that_the_library_ignores(toy):
    edit(toy.folder / "toy" / "adapters" / "core.py", 'call.params["factor"]', "2.0")
    assert (
        "changes the oracle's output but not the library's: factor" in toy("selftest --algorithms mean").out
    )
