"""What runs inside a Dask worker: it starts an agent (agent.py) and passes it messages.

The agent is a process of its own, since a Dask worker outlives runs: it would remember a suite's modules and
files' hashes after an edit, and its cores are not ours to choose.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import weakref
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

from distributed import Status, get_worker

from ...files import digest, files_under

_agents: dict[str, Connection] = {}


def engine_code() -> str:
    package = Path(__file__).parents[2]
    files = [file for file in files_under([package]) if file.suffix == ".py"]
    named = {file.relative_to(package): file for file in files}
    return digest(
        {str(n): digest(file.read_bytes()) for n, file in named.items() if n.parts[0] != "_bundled"}
    )


def greet() -> dict[str, Any]:
    """Plain values, which any version of the client can read."""
    # Containers have host names of their own, but share the kernel's cores.
    kernel = Path("/proc/sys/kernel/random/boot_id").read_text()
    return {"engine": engine_code(), "kernel": kernel, "cores": sorted(os.sched_getaffinity(0))}


class Lease:
    """Dask holds this for the client, and drops it when the client leaves or dies. The agent then ends."""


def _end(token: str, agent: "subprocess.Popen[bytes]", folder: str) -> None:
    del _agents[token]
    agent.communicate()  # closes its standard input, which it watches
    shutil.rmtree(folder, ignore_errors=True)


def start(token: str) -> Lease:
    folder = tempfile.mkdtemp(prefix="paritybench-", dir=get_worker().local_directory)
    _agents[token], theirs = Pipe()
    with theirs:
        agent = subprocess.Popen(
            [sys.executable, "-m", f"{__package__}.agent", str(theirs.fileno())],
            cwd=folder,
            stdin=subprocess.PIPE,
            pass_fds=[theirs.fileno()],
        )
    lease = Lease()
    weakref.finalize(lease, _end, token, agent, folder)
    return lease


def ask(token: str, message: bytes) -> bytes | None:
    """The agent's answer, or None if it is gone."""
    with suppress(KeyError, EOFError, OSError):
        channel = _agents[token]
        channel.send_bytes(message)
        while not channel.poll(0.5):
            if get_worker().status is Status.closing:  # it waits for its tasks, and a row may take hours
                return None
        return channel.recv_bytes()
    return None
