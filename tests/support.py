"""Run the command line as a user would, and read what it wrote."""

import csv
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "paritybench"]
PLS4ALL = [
    *("cpp", "python_tier1", "python_tier2", "registry_pls4all"),
    *("r_tier1", "r_tier2", "matlab_tier1", "matlab_tier2"),
]


def read_rows(path):
    with Path(path).open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


@dataclass
class Ran:
    status: int
    out: str
    err: str
    folder: Path

    @property
    def rows(self):
        (path,) = (self.folder / "results").glob("latest*.csv")
        return read_rows(path)

    def row(self, backend, algorithm=None, **columns):
        columns |= {"backend": backend} | ({"algorithm": algorithm} if algorithm else {})
        (row,) = [row for row in self.rows if columns.items() <= row.items()]
        return row


def paritybench(folder, *arguments, **variables):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=500,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return Ran(done.returncode, done.stdout, done.stderr, Path(folder))


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def processes_in(folder):
    """Live processes whose working folder is under this one, as every worker's is."""
    everyone = psutil.process_iter(["cwd", "status"])
    return [
        p for p in everyone if (p.info["cwd"] or "").startswith(str(folder)) and p.info["status"] != "zombie"
    ]
