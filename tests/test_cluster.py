"""`run --scheduler`, against a real scheduler and real worker processes on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from distributed import Client
from shim import build_shim
from support import ROOT, edit, paritybench, processes_in, read_rows, wait_for

VERDICT = ("status", "binding_verdict", "reference_verdict", "reason", "predictions_path")

# The workers share this machine, so each is given a host name of its own.
RENAME = "import os, platform\nplatform.node = lambda: os.environ['NODE']\n"


class Cluster:
    def __init__(self, folder):
        self.folder, self.workers, file = folder, {}, folder / "scheduler.json"
        self.scheduler = self._start(folder, "scheduler", "--port", "0", "--scheduler-file", file)
        self.client = Client(scheduler_file=str(file), timeout=120, set_as_default=False)
        self.address = json.loads(file.read_text())["address"]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.client.close()
        for process in (*self.workers.values(), self.scheduler):
            process.kill()
            process.wait()

    @staticmethod
    def _start(folder, program, *flags, **variables):
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *loopback, *flags]
        return subprocess.Popen(command, cwd=folder, env=os.environ | variables, stderr=subprocess.DEVNULL)

    def staff(self, *names, shadow=None):
        """Have just these workers. A new one finds the packages in `shadow` ahead of the installed ones."""
        for name in self.workers.keys() - set(names):
            self.kill(name)
        for name in set(names) - self.workers.keys():
            (folder := self.folder / name).mkdir(exist_ok=True)
            (folder / "sitecustomize.py").write_text(RENAME)
            flags = [
                self.address,
                "--name",
                name,
                "--nthreads",
                "1",
                "--no-nanny",
                "--local-directory",
                folder,
            ]
            path = os.pathsep.join(map(str, filter(None, [folder, shadow])))
            self.workers[name] = self._start(folder, "worker", *flags, NODE=name, PYTHONPATH=path)
        assert wait_for(lambda: self.names() == set(names), 60)

    def names(self):
        return {worker["name"] for worker in self.client.scheduler_info()["workers"].values()}

    def kill(self, name):
        worker = self.workers.pop(name)
        worker.kill()
        worker.wait()
        assert wait_for(lambda: name not in self.names())

    def leftovers(self):
        own = {self.scheduler.pid, *(worker.pid for worker in self.workers.values())}
        return [process for process in processes_in(self.folder) if process.pid not in own]

    def hanging(self):
        return any(self.folder.glob("*/dask-scratch-space/*/paritybench-*/cache/scratch/*/*/hanging"))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


def verdicts(rows):
    return {
        (row["algorithm"], row["n"], row["backend"], row["libp4a_build"]): [row[name] for name in VERDICT]
        for row in rows
    }


def hosts_by_cell(rows):
    cells = {}
    for row in rows:
        cells.setdefault((row["algorithm"], row["n"]), set()).add(row["host"].split()[0])
    return cells


two_cores = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="two lanes need two cores")


@two_cores
def test_a_worker_killed_midway_leaves_the_verdicts_of_a_local_run(cluster, toy):
    cluster.staff("ash", "birch")
    # Each nap waits until the test has killed a worker, and says where it ran.
    gate = toy.folder / "gate"
    gate.mkdir()
    wait = (
        f"(Path({str(gate)!r}) / f'{{os.getpid()}} {{os.sched_getaffinity(0)}}').touch()\n"
        f"    while not Path({str(gate)!r}, 'open').exists(): time.sleep(0.01)"
    )
    edit(toy.binding, "time.sleep(0.02)", wait)
    command = "run --algorithms mean skewed raises declines nap --sizes 20x6 30x6 40x6 --n-runs 1"
    run = toy.start(f"{command} --scheduler {cluster.address}")
    assert wait_for(lambda: len(list(gate.iterdir())) == 2, 60)
    first, second = (file.name.split(" ", 1)[1] for file in gate.iterdir())
    assert first != second and "," not in first + second  # one core each, and not the same

    cluster.kill("ash")
    (gate / "open").touch()
    _, errors = run.communicate(timeout=120)
    assert (run.returncode, errors.count("Lost the worker")) == (1, 1), errors
    rows = read_rows(toy.folder / "results" / "latest-toy.csv")
    assert len(rows) == 5 * 3 * 3
    toy(f"{command} --results-dir local")
    assert verdicts(rows) == verdicts(read_rows(toy.folder / "local" / "latest-toy.csv"))
    cells = hosts_by_cell(rows)
    assert all(len(hosts) == 1 for hosts in cells.values())
    assert set.union(*cells.values()) == {"ash", "birch"}
    assert {host for (name, _), hosts in cells.items() if name == "nap" for host in hosts} == {"birch"}
    assert wait_for(lambda: not cluster.leftovers())

    # What the lost host finished stays finished, and an edit reaches the worker that is still up.
    again = toy(f"{command} --scheduler {cluster.address}")
    assert " 0 ran now" in again.out and again.rows == rows
    edit(toy.binding, "return means * 1.01", "return means")
    mended = toy(f"run --algorithms skewed --sizes 20x6 --n-runs 1 --scheduler {cluster.address}")
    assert (mended.status, mended.row("binding", "skewed", n="20")["status"]) == (0, "passed")


def test_workers_stay_warm_and_a_spoilt_one_is_replaced(cluster, toy):
    cluster.staff("birch")
    ran = toy(f"run --algorithms poison poisoned --n-runs 1 --threads 1 4096 --scheduler {cluster.address}")
    assert ran.status == 0
    assert "fresh worker" in ran.row("binding", "poisoned", threads="1")["note"]
    too_many = ran.row("core", "poison", threads="4096")
    assert f"has {len(os.sched_getaffinity(0))} cores" in too_many["reason"]
    assert too_many["host"].startswith("birch")


def test_a_named_build_and_own_data_are_sent_to_the_host(cluster, tmp_path):
    cluster.staff("birch")
    lines = (",".join(str((i * j * j + i * i) % 17) for j in range(1, 10)) for i in range(30))
    (tmp_path / "mine.csv").write_text("\n".join(["y,a,b,c,d,e,f,g,h", *lines]))
    flags = ["run", "--algorithms", "pls", "--only", "python_tier1", "--n-runs", "1", "--data", "mine.csv"]
    flags += ["--target", "y", "--libn4m-build", "wheel", f"skewed={build_shim(tmp_path / 'build')}"]
    ran = paritybench(tmp_path, *flags, "--scheduler", cluster.address)
    assert ran.status == 1, ran.err
    assert ran.row("python_tier1", libp4a_build="wheel")["status"] == "passed"
    skewed = ran.row("python_tier1", libp4a_build="skewed")
    assert skewed["reference_verdict"] == "drift"
    assert json.loads(skewed["versions_json"])["library_file"].startswith(str(cluster.folder / "birch"))
    assert (tmp_path / "results" / skewed["predictions_path"]).is_file()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_client_keeps_its_cells_and_leaves_no_process(cluster, toy, number):
    cluster.staff("birch")
    run = toy.start(f"run --algorithms mean hang --n-runs 1 --scheduler {cluster.address}")
    assert wait_for(cluster.hanging, 60)
    run.send_signal(number)
    run.communicate(timeout=30)
    assert run.returncode == (130 if number == signal.SIGINT else -number)
    assert wait_for(lambda: not cluster.leftovers() and not cluster.hanging())
    assert "0 to run" in toy(f"run --algorithms mean --n-runs 1 --dry-run --scheduler {cluster.address}").out


@pytest.mark.parametrize("workers", [["birch"], []])
def test_the_budget_ends_a_run_with_or_without_workers(cluster, toy, workers):
    cluster.staff(*workers)
    ran = toy(f"run --algorithms hang mean --budget 2s --scheduler {cluster.address}")
    assert all("--budget" in ran.row("binding", name)["reason"] for name in ("hang", "mean"))
    assert ("Waiting for Dask workers" in ran.err) == (not workers)


def test_a_host_with_another_wheel_or_engine_is_refused(cluster, tmp_path):
    shadow = tmp_path / "shadow"
    build_shim(shadow / "pls4all" / "lib")
    (shadow / "pls4all" / "__init__.py").touch()
    cluster.staff("cedar", shadow=shadow)
    flags = ["run", "--algorithms", "pls", "--only", "python_tier1", "--scheduler", cluster.address]
    ran = paritybench(tmp_path, *flags)
    assert (ran.status, ran.rows) == (2, [])
    assert "its build wheel differs" in ran.err

    shutil.copytree(ROOT / "benchmarks" / "paritybench", shadow / "paritybench")
    edit(shadow / "paritybench" / "gates" / "compare.py", "= 1e-6", "= 1e-5")
    cluster.staff("damson", shadow=shadow)
    ran = paritybench(tmp_path, *flags)
    assert (ran.status, ran.rows) == (2, [])
    assert "its paritybench differs" in ran.err


def test_a_run_opens_no_port(cluster, toy):
    cluster.staff("birch")
    run = toy.start(f"run --algorithms hang --scheduler {cluster.address}")
    try:
        assert wait_for(cluster.hanging, 60)
        ours = [psutil.Process(run.pid), *cluster.leftovers()]
        assert not [c for process in ours for c in process.net_connections() if c.status == "LISTEN"]
    finally:
        run.kill()
        run.communicate()


def test_a_lost_scheduler_ends_the_run_with_its_finished_cells(toy):
    (folder := toy.folder / "cluster").mkdir()
    with Cluster(folder) as cluster:
        cluster.staff("elm")
        run = toy.start(f"run --algorithms mean hang --n-runs 1 --scheduler {cluster.address}")
        assert wait_for(cluster.hanging, 60)
        cluster.client.close()
        cluster.scheduler.kill()
        _, errors = run.communicate(timeout=60)
        assert run.returncode == 2 and "scheduler was lost" in errors and "ERROR" not in errors
        assert {row["algorithm"] for row in read_rows(toy.folder / "results" / "latest-toy.csv")} == {"mean"}
        assert wait_for(lambda: not cluster.leftovers())


def test_an_unreachable_scheduler_is_one_line(toy):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        ran = toy(f"run --algorithms mean --scheduler tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert ran.status == 2
    assert ran.err.startswith("paritybench: no Dask scheduler answers") and ran.err.count("\n") == 1


def test_a_local_run_imports_no_dask(toy):
    ran = toy("run --algorithms mean --n-runs 1", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in ran.err.splitlines()}
    assert ran.status == 0 and "numpy" in imported and not {"dask", "distributed"} & imported
