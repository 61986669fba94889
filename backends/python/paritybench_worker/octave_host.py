"""Octave adapters, in a session that oct2py starts. The work is done in paritybench_serve.m.

A call through oct2py costs two MAT files and two prompts, more than most fits. So there is one such call, which
lasts as long as the worker, and requests reach it through a pair of named pipes.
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
from typing import Any

import numpy as np

from .loop import LanguageError, NotAvailable


def _exact(value: Any) -> Any:
    """Spell fractions by their bits: Octave's JSON reader can miss a number's last digits."""
    if isinstance(value, dict):
        return {name: _exact(each) for name, each in value.items()}
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, float) for item in items):
        return {"paritybench_doubles": [struct.pack(">d", item).hex() for item in items]}
    return value


def _echo(line: str) -> None:
    print(line, file=sys.stderr)


class OctaveHost:
    def __init__(self) -> None:
        # With readline 8.3, line editing spins for ever on the first command.
        os.environ["OCTAVE_CLI_OPTIONS"] = "--no-line-editing --no-history"
        from oct2py import octave  # importing it starts the session

        with tempfile.TemporaryDirectory() as folder:
            pipes = f"{folder}/requests", f"{folder}/replies"
            for pipe in pipes:
                os.mkfifo(pipe)
            self.session = threading.Thread(target=self._serve, args=(octave, pipes), daemon=True)
            self.session.start()
            self.requests = Path(pipes[0]).open("wb")  # noqa: SIM115 (open for the worker's life)
            self.replies = Path(pipes[1]).open("rb")  # noqa: SIM115
        # Handlers run last to first, so the call ends before oct2py's own handlers close the session under it.
        atexit.register(self.session.join)
        atexit.register(self.requests.close)

    @staticmethod
    def _serve(octave: Any, pipes: tuple[str, str]) -> None:
        try:
            octave.feval(
                str(Path(__file__).with_name("paritybench_serve.m")), *pipes, nout=0, stream_handler=_echo
            )
        except Exception as error:
            _echo(f"Octave stopped: {error}")
            os._exit(1)

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        text = json.dumps(request, ensure_ascii=False).encode()
        self.requests.write(struct.pack("=I", len(text)) + text)
        self.requests.flush()
        header = self.replies.readline()
        if not header:
            self.session.join()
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
        reply = self._ask({"op": "hello"})
        return {"pid": reply["pid"], "tick": 1e-6, "versions": {"Octave": reply["version"]}}

    def describe(self, adapter: str) -> dict[str, Any]:
        facts = self._ask({"op": "describe", "adapter": adapter}).get("facts", {})
        library = facts.pop("library", None) or None
        return {
            "versions": {name: str(fact) for name, fact in facts.items()},
            "library": library,
            "threads": {},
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
