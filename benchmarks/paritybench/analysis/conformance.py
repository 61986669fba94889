"""Hold a backend to the worker protocol, on real cells and on the corners that a run meets only rarely."""

import zlib
from collections.abc import Sequence

import msgspec
import numpy as np

from ..gates.rulings import missing_output
from ..plan.model import Job, Row
from ..records.store import Record
from ..runner.sampling import Bench
from ..workers.pool import Hosted
from ..workers.process import Fault, Refused

_SECONDS = 60.0

#: Doubles that a parser gets wrong unless it rounds correctly, in a table that is not square.
_HARD_DOUBLES = np.array([[0.1, -1 / 3, 1e-300], [2.0**53 + 2, np.nan, 6.02214076e23]])


def _check_parsing(hosted: Hosted) -> None:
    path = hosted.worker.folder / "conformance.csv"
    lines = [",".join(f"{value:.17g}" for value in row).replace("nan", "NaN") for row in _HARD_DOUBLES]
    path.write_text("\n".join(["a,b,c", *lines, ""]))
    reply = hosted.worker.ask({"op": "load", "path": str(path), "format": "csv"}, _SECONDS)
    if reply.digest != zlib.crc32(_HARD_DOUBLES.data):
        raise Fault(
            "load does not parse 17-digit numbers and NaN exactly, or its digest is not the protocol's"
        )


def _check_recovery(hosted: Hosted) -> None:
    for request in ({"op": "no such operation"}, {"op": "call", "slot": "never bound", "batch": 1}):
        try:
            hosted.worker.ask(request, _SECONDS)
        except Refused:
            continue
        raise Fault(f"the request {request} got no error")
    if not hosted.tick > 0:
        raise Fault("hello gives no positive tick")


def _first_result(bench: Bench, cases: Sequence[tuple[Job, Row]]) -> tuple[Job, Record]:
    """Run cells until the backend gives a result; if none does, the first failure."""
    tried: list[tuple[Job, Record]] = []
    for job, row in cases:
        tried.append((job, bench.once(job, row, timed=True)))
        if tried[-1][1].outcome == "ok":
            return tried[-1]
        if sum(record.outcome != "not_available" for _, record in tried) >= 3:
            break
    return next((each for each in tried if each[1].outcome != "not_available"), tried[0])


def examine(bench: Bench, cases: Sequence[tuple[Job, Row]]) -> tuple[bool, str]:
    """Whether the rows' backend works, with its versions or else the first thing that is wrong."""
    try:
        for row in {row.adapter: row for _, row in cases}.values():
            hosted = bench.pool.get(row, alone=False)
        _check_parsing(hosted)
        _check_recovery(hosted)
    except Fault as fault:
        return False, str(fault)
    job, record = _first_result(bench, cases)
    if record.outcome != "ok":
        return False, f"{job.name}: {record.reason}"
    if lacking := missing_output(job.method, record.arrays):
        return False, f"{job.name}: observe gives no {lacking}"
    versions = msgspec.json.decode(record.versions)
    shown = {
        name: value
        for name, value in versions.items()
        if name not in ("note", "library_sha256", "thread_pools")
    }
    return True, ", ".join(f"{name} {' '.join(value.split())}" for name, value in shown.items())
