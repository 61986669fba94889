"""Stored rows: what puts them out of date, and that nothing which stops a run loses one."""

import os
import random
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from support import COMMAND, edit, processes_in, read_rows, wait_for


def test_a_second_run_runs_nothing_and_writes_the_same_csv(toy):
    first = toy("run --algorithms mean skewed raises").rows
    for data in toy.folder.glob("results/cache/data/*.csv"):
        data.unlink()
    again = toy("run --algorithms mean skewed raises")
    assert "0 ran now" in again.out
    assert again.rows == first
    assert not list(toy.folder.glob("results/cache/data/*.csv"))
    assert "2 ran now" in toy("run --algorithms mean skewed raises --rerun-failed").out
    assert "9 ran now" in toy("run --algorithms mean skewed raises --force").out


def test_a_dry_run_says_why_a_row_is_out_of_date(toy):
    assert "never run: core t1, binding t1" in toy("run --algorithms mean --dry-run").out
    assert not (toy.folder / "results" / "latest-toy.csv").exists()
    toy("run --algorithms mean")
    assert "3 rows, 0 to run" in toy("run --algorithms mean --dry-run").out
    assert "changed: timing" in toy("run --algorithms mean --dry-run --n-runs 4").out
    assert "changed: parameters" in toy("run --algorithms mean --dry-run --param factor=3").out
    edit(toy.binding, "1.01", "1.02")
    assert "changed: code: binding t1\n" in toy("run --algorithms mean --dry-run").out


def test_gates_are_recomputed_without_running(toy):
    assert toy("run --algorithms both_skewed").status == 1
    edit(toy.registry, "1e-8", "0.5")
    ran = toy("run --algorithms both_skewed")
    assert (ran.status, ran.row("core")["evidence_strength"]) == (0, "qualitative")
    assert "0 ran now" in ran.out


def test_a_longer_timeout_tries_again(toy):
    assert toy("run --algorithms nap --timeout 0.01").row("binding")["status"] == "failed"
    assert toy("run --algorithms nap --timeout 20").status == 0


def test_a_damaged_array_or_data_file_is_made_again(toy):
    row = toy("run --algorithms skewed").row("binding")
    array = toy.folder / "results" / row["predictions_path"]
    whole = array.read_bytes()
    array.write_bytes(whole[:-8] + bytes(8))
    next(toy.folder.glob("results/cache/data/*.csv")).write_text("x\n1\n")
    ran = toy("run --algorithms skewed")
    assert "1 ran now" in ran.out
    assert (array.read_bytes(), ran.row("binding")["reason"]) == (whole, row["reason"])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_loses_no_row_and_leaves_no_process(toy, number):
    run = toy.start("run --algorithms mean escaping_hang")
    assert wait_for(lambda: list(toy.folder.rglob("hanging")))
    run.send_signal(number)
    run.communicate(timeout=20)
    assert run.returncode == (-9 if number == signal.SIGKILL else 130)
    assert wait_for(lambda: not processes_in(toy.folder), 2)
    if number != signal.SIGKILL:
        assert [row["algorithm"] for row in read_rows(toy.folder / "results" / "latest-toy.csv")] == [
            "mean"
        ] * 3
    assert "0 ran now" in toy("run --algorithms mean").out
    assert "never run: core t1, binding t1" in toy("run --algorithms escaping_hang --dry-run").out


def test_a_disk_that_takes_no_more_loses_no_row(toy):
    before = toy("run --algorithms mean").rows

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    command = [
        *COMMAND,
        "run",
        "--registry",
        toy.registry,
        "--algorithms",
        "mean",
        "--sizes",
        "20x6",
        "30x6",
        "900x90",
    ]
    full = subprocess.run(command, cwd=toy.folder, preexec_fn=limit, capture_output=True, text=True)
    assert full.returncode == 2
    assert "File too large" in full.stderr.splitlines()[-1]
    assert before == [row for row in read_rows(toy.folder / "results" / "latest-toy.csv") if row["n"] == "20"]
    assert not list(toy.folder.rglob("*.part"))
    assert wait_for(lambda: not processes_in(toy.folder), 2)
    ran = toy("run --algorithms mean --sizes 20x6 30x6 900x90")
    assert (ran.status, "3 ran now" in ran.out) == (0, True)


def test_two_runs_share_one_folder_and_one_csv(toy):
    sizes = " ".join(f"{n}x6" for n in range(20, 30))
    runs = [toy.start(f"run --algorithms mean {own} --sizes {sizes}") for own in ("declines", "poison")]
    for run in runs:
        assert "paritybench:" not in run.communicate()[1]
        assert run.returncode == 0
    assert len(read_rows(toy.folder / "results" / "latest-toy.csv")) == 3 * 10 * 3


def test_a_budget_runs_canonical_cells_first_and_leaves_the_rest_for_later(toy):
    ran = toy("run --algorithms slow_when_large --registry-cells --sizes 40x2 50x2 --budget 5s")
    assert (ran.status, ran.rows[0]["n"], ran.row("binding", n="20")["status"]) == (0, "20", "passed")
    assert {ran.row("binding", n=n)["reason"] for n in ("40", "50")} == {"skipped: the --budget ran out"}
    assert "never run" in toy("run --algorithms slow_when_large --sizes 40x2 --dry-run").out


def test_the_data_cache_is_bounded(toy):
    assert toy("run --algorithms mean --sizes 300x20 301x20 302x20 303x20 --max-data-cache 300K").status == 0
    kept = sorted(path.name for path in toy.folder.glob("results/cache/data/*.csv"))
    assert kept == ["data_302x20_seed1234567890.csv", "data_303x20_seed1234567890.csv"]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_lanes_have_disjoint_cores_and_an_environment_of_our_making(toy):
    ran = toy(
        "run --algorithms cores --sizes 20x6 21x6 22x6 23x6 --workers 2 --only binding",
        SECRET="x",
        OMP_NUM_THREADS="9",
    )
    cores = sorted(os.sched_getaffinity(0))
    share = len(cores) // 2
    expected = {f"execution: ValueError: {own} 1 None" for own in (cores[:share], cores[share : 2 * share])}
    assert {row["reason"] for row in ran.rows} == expected


def test_a_new_worker_keeps_the_memory_that_a_call_frees(toy):
    reason = toy("run --algorithms refaults --only binding").row("binding")["reason"]
    assert int(reason.split()[-1]) < 50  # 18 MB that were handed back would fault 4,600 pages in again


def test_more_threads_than_cores_are_not_run(toy):
    ran = toy("run --algorithms mean --threads 1 2 4096")
    assert ran.status == 0
    assert ran.row("core", threads="4096")["reason"].startswith("skipped: 4096 threads, but this machine has")
    if len(os.sched_getaffinity(0)) > 1:
        assert ran.row("core", threads="2")["binding_verdict"] == "exact"


def test_fifty_kills_at_random_moments(toy):
    sizes = " ".join(f"{n}x6" for n in range(20, 26))
    command = (
        f"run --algorithms mean skewed raises poison poisoned nap --sizes {sizes} --n-runs 1 --results-dir"
    )
    columns = ("algorithm", "backend", "n", "status", "reason", "binding_verdict", "reference_verdict")

    def verdicts(name):
        assert toy(f"{command} {name}").status == 1
        return [
            [row[column] for column in columns] for row in read_rows(toy.folder / name / "latest-toy.csv")
        ]

    def stored(name):
        with closing(sqlite3.connect(toy.folder / name / "cache" / "rows.sqlite")) as database:
            return database.execute("SELECT cell, row FROM records").fetchall()

    uninterrupted, moments = verdicts("whole"), random.Random(0)
    for chain in "abcde":
        toy(f"{command} {chain} --dry-run")
        for _ in range(10):
            before, run = stored(chain), toy.start(f"{command} {chain}")
            # Start-up takes most of a short run, so count from a random amount of progress instead.
            goal = len(before) + moments.randrange(12)
            wait_for(lambda: len(stored(chain)) >= goal or run.poll() is not None)  # noqa: B023
            time.sleep(moments.random() * (0.3 if goal == len(before) else 0.02))
            run.kill()
            run.communicate()
            after = stored(chain)
            assert set(before) <= set(after)
            assert len(after) == len(set(after))
        assert verdicts(chain) == uninterrupted
    assert wait_for(lambda: not processes_in(toy.folder), 2)
