import csv
import math
import random
import shutil

import pytest
from shim import build_shim
from support import paritybench, read_rows
from tiny_library import Tiny, sections

from paritybench.analysis.compare.speed import LOOKS, THRESHOLD, sample_until_decided


@pytest.fixture
def tiny(tmp_path):
    return Tiny(tmp_path)


def compare(tiny, old, new, *flags):
    return tiny("compare", tiny.build("old", *old), tiny.build("new", *new), "--no-speed", *flags)


def test_a_failure_on_both_sides_is_no_regression(tiny):
    ran = compare(tiny, [], [], "--out", "report.md")
    assert ran.status == 0
    assert "**No regression.** Rows: 8 compared, 0 changed, 2 failing alike" in ran.out
    assert (tiny.folder / "report.md").read_text() == ran.out


def test_each_kind_of_changed_number(tiny):
    ran = compare(tiny, [], ["FACTOR=1.001"])
    parts = sections(ran.out)
    assert ran.status == 1
    assert "| judged 5x2 | core, binding | Gate 2 exact → drift" in parts["Regressions"]
    assert "Gate 1" not in ran.out  # the new binding agrees with the new core
    for name, observation in ("unjudged", "values"), ("extra", "extra"):
        (line,) = [line for line in parts["Regressions"].splitlines() if line.startswith(f"| {name} ")]
        assert f"{observation} changed" in line and "no strict oracle" in line
    assert "wrong 5x2" in parts["Changed numbers"] and "wrong 5x2" not in parts["Regressions"]


def test_a_mended_row_is_shown_and_passes(tiny):
    ran = compare(tiny, ["FACTOR=1.001"], [], "--algorithms", "judged")
    assert ran.status == 0
    assert "Gate 2 drift → exact" in sections(ran.out)["Changed verdicts"]


@pytest.mark.parametrize(("fault", "state"), [("WITHOUT", "not_available"), ("CRASH", "failed")])
def test_a_row_that_stops_running_is_a_regression(tiny, fault, state):
    ran = compare(tiny, [], [fault], "--algorithms", "judged")
    assert ran.status == 1
    assert f"passed → {state}" in sections(ran.out)["Regressions"]


def test_a_backends_words_stay_text(tiny):
    lines = sections(compare(tiny, [], ["WITHOUT"], "--algorithms", "judged").out)["Regressions"].splitlines()
    (line,) = [line for line in lines if "no twice" in line]
    assert line.count("|") == 4 and "<b>" not in line and "[x]" not in line


def test_a_binding_that_refuses_a_build_is_not_compared(tiny):
    ran = compare(tiny, [], ["REFUSED"], "--algorithms", "judged")
    assert ran.status == 0
    assert "| binding | the binding refused the new build" in sections(ran.out)["Not compared"]
    alone = compare(tiny, [], ["REFUSED"], "--algorithms", "judged", "--only", "binding")
    assert alone.status == 2 and "nothing was compared" in alone.err and "No regression" not in alone.out


def test_a_spent_budget_is_no_pass(tiny):
    ran = compare(tiny, [], [], "--budget", "0.001s")
    assert ran.status == 2 and "**Incomplete.**" in ran.out


def test_speed_is_measured_afresh_in_both_directions(tiny):
    old, new = (build.partition("=")[2] for build in (tiny.build("old"), tiny.build("new", "SLOW")))
    flags = ["--algorithms", "judged", "--only", "core"]
    slower, faster = tiny("compare", old, new, *flags), tiny("compare", new, old, *flags)
    assert (slower.status, faster.status) == (1, 0)
    assert "slower: " in sections(slower.out)["Regressions"]
    assert "faster: " in sections(faster.out)["Faster"] and "Timing round 8" in faster.err


def test_real_libn4m_with_skewed_predictions(tmp_path):
    flags = ["--algorithms", "pls", "--only", "python_tier1", "--no-speed"]
    ran = paritybench(tmp_path, "compare", "wheel", build_shim(tmp_path / "build"), *flags)
    assert ran.status == 1
    assert "Gate 2 exact → drift" in sections(ran.out)["Regressions"]


def test_a_real_release_without_n4m_is_no_regression(tmp_path):
    flags = ["--algorithms", "pls", "--only", "python_tier1", "registry_pls4all", "--no-speed"]
    ran = paritybench(tmp_path, "compare", "wheel", "pypi:1.3.1", *flags)
    assert ran.status == 0
    assert "| registry_pls4all | the binding refused" in sections(ran.out)["Not compared"]


def simulated(seed, rows, slowed):
    """Each process is off by 3 % for its lifetime, and each call by 2 % more."""
    draw, sampled = random.Random(seed), []

    def side(ms):
        bias = draw.gauss(0, 0.03)
        return [ms * math.exp(bias + draw.gauss(0, 0.02)) for _ in range(2)]

    def one_round(number, names):
        sampled.extend(names)
        return {name: (side(5), side(5.5 if name in slowed else 5)) for name in names}

    return sample_until_decided(range(rows), one_round, THRESHOLD), len(sampled) / rows


def test_the_rule_meets_its_targets_among_the_rows_of_a_default_selection():
    runs = [simulated(seed, 73 * 8, {0}) for seed in range(20)]
    alarms = sum(any(r.verdict == "slower" for name, r in ratios.items() if name) for ratios, _ in runs)
    assert alarms <= 1
    assert sum(ratios[0].verdict == "slower" for ratios, _ in runs) >= 18
    assert sum(all(r.low < 1 < r.high for name, r in ratios.items() if name) for ratios, _ in runs) >= 18
    assert max(rounds for _, rounds in runs) < LOOKS[1]  # most rows stop at the first look


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    tiny = Tiny(tmp_path_factory.mktemp("csvs"))
    for name, defines in {"old": [], "new": ["FACTOR=1.001"]}.items():
        tiny("run", "--libn4m-build", tiny.build(name, *defines), "--out-csv", f"{name}.csv")
    return tiny


def edited(exported, change):
    """old.csv as a spreadsheet would save it, after `change` has edited or dropped each row."""
    rows = [new for row in read_rows(exported.folder / "old.csv") if (new := change(row))]
    with (exported.folder / "edited.csv").open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return exported("compare", "old.csv", "edited.csv")


def test_two_csvs_with_and_without_their_arrays(exported, tmp_path):
    ran = exported("compare", "old.csv", "new.csv", "--no-speed")
    assert ran.status == 1
    assert "Gate 2 exact → drift" in ran.out and "primary output changed (max-abs" in ran.out
    for name in ("old.csv", "new.csv"):
        shutil.copy(exported.folder / name, tmp_path)
    moved = paritybench(tmp_path, "compare", "old.csv", "new.csv", "--algorithms", "unjudged")
    assert moved.status == 1 and "by an unknown amount" in sections(moved.out)["Regressions"]


def test_a_row_that_vanished_from_a_csv(exported):
    ran = edited(exported, lambda row: row["algorithm"] != "judged" and row)
    assert ran.status == 1 and "passed → absent" in sections(ran.out)["Regressions"]


def test_csv_times_count_only_on_one_host_and_by_a_wide_margin(exported):
    def slowed(factor, **columns):
        def change(row):
            times = dict.fromkeys(("min_ms", "median_ms", "max_ms"), float(row["max_ms"]) * factor)
            return row | times | columns

        return edited(exported, change)

    assert slowed(1.3).status == 0
    ran = slowed(2)
    assert ran.status == 1 and "slower: " in ran.out and "unpaired" in ran.out
    elsewhere = slowed(2, host="another")
    assert elsewhere.status == 0 and "Speed was compared for 0 of" in elsewhere.out


def test_csvs_of_other_data_compare_nothing(exported):
    ran = edited(exported, lambda row: row | {"seed_base": "7"})
    assert ran.status == 2 and "another seed" in ran.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("old.csv wheel", "not one of each"),
        ("old.csv missing.csv", "missing.csv"),
        ("old.csv new.csv --out new.csv", "would overwrite"),
        ("old.csv new.csv --algorithms judgd", "did you mean 'judged'"),
        ("old.csv new.csv --seed-base 3", "select rows from CSVs"),
        ("libtiny-old.so no/such.so", "does not exist"),
        ("libtiny-old.so libtiny-new.so --only ref_python_oracle", "nothing to compare"),
        ("libtiny-old.so libtiny-new.so --libn4m-build wheel", "as arguments"),
    ],
)
def test_bad_input_is_one_line(exported, arguments, message):
    ran = exported("compare", *arguments.split())
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1) and message in ran.err
