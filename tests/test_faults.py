"""A fault in a real subprocess costs its own row and no other."""

import pytest
from support import processes_in, wait_for


@pytest.mark.parametrize(
    ("fault", "verdict", "reason"),
    [
        ("raises", "error", "execution: ValueError: the matrix is singular"),
        ("segfault", "error", "execution: the worker died of signal 11"),
        ("hang", "not_run", "execution: timeout after 1 s"),
        ("escaping_hang", "not_run", "execution: timeout after 1 s"),
        ("truncated", "error", "execution: the observation means cannot be read"),
        ("unwritten", "error", "execution: the observation means cannot be read"),
        ("wrong_shape", "divergent", "observation: Gate 1 divergent (means: shape 2x3 against 6x1)"),
        ("no_output", "error", "missing output: means"),
        ("hungry", "error", "execution: the worker went past --max-memory (300 MB)"),
        ("lying_clock", "error", "execution: the worker reported 3600 s"),
        ("garbled", "error", "execution: the worker's reply to call breaks the protocol"),
    ],
)
def test_a_fault_costs_one_row(toy, fault, verdict, reason):
    ran = toy(f"run --algorithms {fault} mean --timeout 1 --max-memory 300M --n-runs 3")
    row = ran.row("binding", fault)
    assert (ran.status, row["status"], row["binding_verdict"]) == (1, "failed", verdict)
    assert row["reason"].startswith(reason)
    assert reason in ran.out
    assert [r for r in ran.rows if r["status"] == "failed"] == [row]
    assert ran.row("core", fault)["status"] == ran.row("binding", "mean")["status"] == "passed"
    assert wait_for(lambda: not processes_in(toy.folder), 2)


@pytest.mark.parametrize("nuisance", ["flood", "grandchild"])
def test_a_nuisance_costs_nothing(toy, nuisance):
    ran = toy(f"run --algorithms {nuisance} --n-runs 2")
    assert (ran.status, ran.row("binding")["status"]) == (0, "passed")
    assert len(ran.out + ran.err) < 2000
    assert wait_for(lambda: not processes_in(toy.folder), 2)


def test_a_row_spoilt_by_an_earlier_one_is_judged_in_a_fresh_worker(toy):
    ran = toy("run --algorithms poison poisoned")
    row = ran.row("binding", "poisoned")
    assert (ran.status, row["status"]) == (0, "passed")
    assert "Gate 1 divergent" in row["note"]
    assert "Unstable:" in ran.out


def test_isolated_rows_share_no_process(toy):
    ran = toy("run --algorithms poison poisoned --isolate")
    row = ran.row("binding", "poisoned")
    assert (row["status"], row["note"]) == ("passed", "")


def test_a_worker_that_parses_other_numbers_is_caught(toy):
    ran = toy("run --algorithms bad_digest --sizes 20x6 30x6 --only binding")
    assert "parsed other numbers than data_30x6_seed1234567890.csv" in ran.row("binding", n="30")["reason"]


def test_a_timeout_spares_larger_cells_of_that_backend_only(toy):
    ran = toy("run --algorithms slow_when_large --sizes 80x6 20x6 40x6 --timeout 0.5")
    assert [ran.row("binding", n=n)["status"] for n in ("20", "40", "80")] == ["passed", "failed", "skipped"]
    assert ran.row("binding", n="80")["reason"] == "skipped: it timed out at the smaller cell 40x6"
    assert ran.row("core", n="80")["status"] == "passed"


def test_a_declined_method_fails_nothing(toy):
    ran = toy("run --algorithms declines")
    row = ran.row("binding")
    assert (ran.status, row["status"], row["binding_verdict"], row["ok"]) == (
        0,
        "skipped",
        "not_available",
        "False",
    )


def test_a_backend_that_does_not_load_is_a_set_up_failure_and_the_others_run(toy):
    toy.binding.write_text("import no_such_package")
    ran = toy("run --algorithms mean")
    assert (ran.status, ran.row("binding")["binding_verdict"], ran.row("core")["status"]) == (
        2,
        "not_run",
        "passed",
    )
    assert "no_such_package" in ran.err
    assert "BROKEN   binding" in toy("doctor --algorithms mean").out


def test_agreeing_with_the_core_is_no_pass_without_the_oracle(toy):
    toy.reference.write_text("import no_such_package")
    ran = toy("run --algorithms mean")
    assert ran.status == 2
    assert {row["status"] for row in ran.rows} == {"skipped"}
    assert ran.row("binding")["binding_verdict"] == "exact"
