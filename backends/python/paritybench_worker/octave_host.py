"""Octave adapters, in a session that oct2py starts. The work is done in paritybench_serve.m.

A call through oct2py costs two MAT files and two prompts, more than most fits. So there is one such call,
which lasts as long as the worker, and requests reach it through a pair of named pipes.
"""

from __future__ import annotations

import atexit
import json
import math
import os
import struct
import sys
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import psutil

from .loop import LanguageError, NotAvailable


def _exact(value: Any) -> Any:
    """Spell fractions by their bits: Octave's JSON reader can miss a number's last digits."""
    if isinstance(value, dict):
        return {name: _exact(each) for name, each in value.items()}
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, float) for item in items):
        return {"paritybench_doubles": [struct.pack(">d", item).hex() for item in items]}
    return value


def _stop(why: object) -> NoReturn:
    """Die with Octave, and at once: oct2py would start another, which holds none of our tables."""
    print(why, file=sys.stderr, flush=True)
    os._exit(1)


def _serve(octave: Any, *files: str) -> None:
    try:
        octave.feval(str(Path(__file__).with_name("paritybench_serve.m")), *files, nout=0)
    except Exception as error:
        _stop(error)


class OctaveHost:
    def __init__(self) -> None:
        # With readline 8.3, line editing spins for ever on the first command.
        os.environ["OCTAVE_CLI_OPTIONS"] = "--no-line-editing --no-history"
        from oct2py import octave  # importing it starts the session

        with tempfile.TemporaryDirectory() as folder:
            pipes = f"{folder}/requests", f"{folder}/replies"
            for pipe in pipes:
                os.mkfifo(pipe)
            log = f"/proc/{os.getpid()}/fd/2"
            session = threading.Thread(target=_serve, args=(octave, *pipes, log), daemon=True)
            session.start()
            self.requests = Path(pipes[0]).open("wb")  # noqa: SIM115 (open for the worker's life)
            self.replies = Path(pipes[1]).open("rb")  # noqa: SIM115
        # Handlers run last to first, so the call ends before oct2py's own close the session under it.
        atexit.register(session.join)
        atexit.register(self.requests.close)
        self.identity = self._ask({"op": "hello"})
        # Octave cannot ask its BLAS for the pool's size, but OpenBLAS starts its threads as it loads, so they
        # can be counted. One further thread only waits for signals.
        self.threads = psutil.Process(self.identity["pid"]).num_threads() - 1

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        text = json.dumps(request, ensure_ascii=False).encode()
        self.requests.write(struct.pack("=I", len(text)) + text)
        self.requests.flush()
        header = self.replies.readline()
        if not header:
            _stop("Octave has ended")
        reply = json.loads(header.decode(errors="replace"))
        if "error" in reply:
            declined = reply["identifier"] == "paritybench:not_available"
            raise (NotAvailable if declined else LanguageError)(reply["error"])
        reply["arrays"] = [
            np.frombuffer(self.replies.read(8 * math.prod(shape))).reshape(shape, order="F")
            for shape in reply["shapes"]
        ]
        return reply

    def hello(self) -> dict[str, Any]:
        return {"pid": self.identity["pid"], "tick": 1e-6, "versions": {"Octave": self.identity["version"]}}

    def describe(self, adapter: str) -> dict[str, Any]:
        facts = self._ask({"op": "describe", "adapter": adapter}).get("facts", {})
        library = facts.pop("library", None) or None
        return {
            "versions": {name: str(fact) for name, fact in facts.items()},
            "library": library,
            "threads": {"threads at start": self.threads},
        }

    def load(self, path: str) -> Any:
        return self._ask({"op": "load", "path": path})["arrays"][0]

    def unload(self) -> None:
        self._ask({"op": "unload"})

    def bind(self, call: dict[str, Any]) -> None:
        self._ask({**call, "params": _exact(call["params"]), "options": _exact(call["options"])})

    def call(self, slot: str, batch: int) -> tuple[float, float]:
        reply = self._ask({"op": "call", "slot": slot, "batch": batch})
        return reply["seconds"], reply["cpu"]

    def observe(self, slot: str, names: list[str]) -> Mapping[str, Any]:
        reply = self._ask({"op": "observe", "slot": slot, "names": names})
        observations = dict(zip(reply["names"], reply["arrays"]))  # noqa: B905 (`strict` needs Python 3.10)
        for name, keys in reply["keys"].items():
            observations[name] = list(zip(keys, observations[name].ravel()))  # noqa: B905
        return observations


start = OctaveHost
