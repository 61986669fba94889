import csv
from pathlib import Path

import pytest

from branches.cli import main

OUTSIDE = Path(__file__).resolve().parents[3] / "shared" / "data" / "catnip10"


@pytest.fixture
def published():
    if not OUTSIDE.is_dir():
        pytest.skip("Catnip10's published tables are not in ../shared/data")
    return OUTSIDE


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in a scratch folder. A string is split into words; a path is one."""
    monkeypatch.chdir(tmp_path)

    def run(*parts):
        return main(
            [word for part in parts for word in (part.split() if isinstance(part, str) else [str(part)])]
        )

    return run


@pytest.fixture
def rows():
    def rows(path):
        with Path(path).open(newline="") as stream:
            return list(csv.DictReader(stream, delimiter="\t"))

    return rows


@pytest.fixture
def declare():
    def declare(**contracts):
        lines = (f"{contract}\t{exposure}\n" for contract, exposure in contracts.items())
        Path("exposure.tsv").write_text("contract\texposure\n" + "".join(lines))

    return declare
