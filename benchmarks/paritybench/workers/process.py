"""One worker process: a request, a reply, and a deadline that the worker cannot postpone."""

import math
import os
import re
import select
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec

from .reaper import MARK, end_marked

_KEPT_OUTPUT = 2000
_LONGEST_REPLY = 2**24
#: Seconds between looks at a busy worker's health. Short calls end before the first.
_PATIENCE = 0.2

_Seconds = Annotated[float, msgspec.Meta(ge=0)]


class Reply(msgspec.Struct):
    error: str | None = None
    not_available: str | None = None
    protocol: int = 0
    pid: int = 0
    tick: _Seconds = 0.0
    versions: dict[str, str] = {}
    library: str | None = None
    threads: dict[str, int] = {}
    digest: int | None = None
    seconds: _Seconds | None = None
    cpu: _Seconds = 0.0
    files: dict[str, str] = {}


_decode = msgspec.json.Decoder(Reply).decode


class Fault(Exception):
    """A row has no result. `outcome` is what its record says."""

    outcome = "error"


class Refused(Fault):
    """The backend raised an error of its own, and the worker lives on."""


class Declined(Fault):
    outcome = "not_available"


class TimedOut(Fault):
    outcome = "timeout"


class OutOfMemory(Fault):
    outcome = "memory"


class Worker:
    def __init__(
        self, command: Sequence[str], variables: Mapping[str, str], folder: Path, memory: int
    ) -> None:
        self.folder, self._memory, self._mark = folder, memory, variables[MARK]
        self.alive, self._output = True, b""
        # Idle thread pools spin for a while, on cores that the next row is timed on.
        self._sleeps_when_idle = variables["PARITYBENCH_THREADS"] != "1"
        folder.mkdir(parents=True)
        their_in, self._requests = os.pipe()
        self._replies, their_out = os.pipe()
        self._printed, their_print = os.pipe()
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env={**variables, "PARITYBENCH_CHANNEL": f"{their_in},{their_out}"},
                stdin=subprocess.DEVNULL,
                stdout=their_print,
                stderr=their_print,
                pass_fds=(their_in, their_out),
                start_new_session=True,
            )
        except OSError as error:
            self._close_pipes()
            raise Fault(f"cannot start {command[0]}: {error.strerror}") from error
        finally:
            for descriptor in (their_in, their_out, their_print):
                os.close(descriptor)
        #: The process that computes; `hello` may name another.
        self.pid = self._process.pid
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._printed, select.POLLIN)

    def ask(self, message: Mapping[str, Any], seconds: float) -> Reply:
        started = time.monotonic()
        if self._sleeps_when_idle:
            self._signal(signal.SIGCONT)
        try:
            with suppress(BrokenPipeError), open(self._requests, "wb", closefd=False) as stream:
                stream.write(msgspec.json.encode(message) + b"\n")
            reply = _decode(self._read_line(started + seconds))
            if (reply.seconds or 0) > (time.monotonic() - started) * 1.05 + 0.05:
                raise Fault(f"the worker reported {reply.seconds:g} s for a request that took less")
        except msgspec.DecodeError as error:
            self.end()
            raise Fault(f"the worker's reply to {message['op']} breaks the protocol: {error}") from error
        except Fault:
            self.end()
            raise
        if self._sleeps_when_idle:
            self._signal(signal.SIGSTOP)
        if reply.error is not None:
            raise Refused(reply.error.strip()[:_KEPT_OUTPUT] or "an error without a message")
        if reply.not_available is not None:
            raise Declined(reply.not_available)
        return reply

    def _read_line(self, deadline: float) -> bytearray:
        line, look = bytearray(), time.monotonic() + _PATIENCE
        while not line.endswith(b"\n"):
            now = time.monotonic()
            if now >= deadline:
                raise TimedOut("no answer in time")
            if now >= look:
                look = now + _PATIENCE
                self._check_health()
            for descriptor, _ in self._poll.poll(math.ceil((min(deadline, look) - now) * 1000)):
                if descriptor == self._printed:
                    self._drain()
                elif chunk := os.read(descriptor, 2**16):
                    line += chunk
                else:
                    raise self._death()
            if len(line) > _LONGEST_REPLY:
                raise Fault("the worker's reply is longer than 16 MB")
        return line

    def _drain(self) -> None:
        if chunk := os.read(self._printed, 2**16):
            self._output = (self._output + chunk)[-_KEPT_OUTPUT:]
        else:
            self._poll.unregister(self._printed)

    def _death(self) -> Fault:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        if dict(self._poll.poll(0)).get(self._printed):
            self._drain()
        code = self._process.returncode
        how = "closed its channel" if code is None else f"exited with status {code}"
        if code and code < 0:
            how = f"died of signal {-code} ({signal.strsignal(-code)})"
        last = " ".join(self._output.decode(errors="replace").split())[-500:]
        return Fault(f"the worker {how}" + (f": {last}" if last else ""))

    def _check_health(self) -> None:
        import psutil

        if self._process.poll() is not None:
            raise self._death()
        with suppress(psutil.Error):
            root = psutil.Process(self._process.pid)
            self._check_memory(sum(each.memory_info().rss for each in [root, *root.children(recursive=True)]))

    def _check_memory(self, used: int) -> None:
        if used > self._memory:
            self.end()
            raise OutOfMemory(f"the worker went past --max-memory ({self._memory / 2**20:.0f} MB)")

    def _proc(self, name: str) -> Path:
        return Path(f"/proc/{self.pid}/{name}")

    def reset_peak(self) -> None:
        with suppress(OSError):  # a dead worker is reported by the next request
            self._proc("clear_refs").write_bytes(b"5")

    def peak_mb(self) -> float | None:
        """The most resident memory since `reset_peak`."""
        with suppress(OSError):
            if found := re.search(rb"VmHWM:\s*(\d+)", self._proc("status").read_bytes()):
                self._check_memory(int(found[1]) * 1024)
                return round(int(found[1]) / 1024, 1)
        return None

    def mapped(self) -> set[str]:
        """The files whose code is in the process, whatever the worker claims."""
        try:
            maps = os.fsdecode(self._proc("maps").read_bytes())
        except OSError as error:
            raise Fault(f"cannot see what process {self.pid} loaded: {error.strerror}") from error
        return set(re.findall(r" r-xp [^/\n]*(/.*)", maps))

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, number)

    def end(self, *, sweep: bool = True) -> None:
        """Kill the process group; with `sweep`, also descendants that left it."""
        if self.alive:
            self.alive = False
            self._signal(signal.SIGKILL)
            if sweep:
                end_marked(self._mark)
            self._process.wait()
            self._close_pipes()

    def _close_pipes(self) -> None:
        for descriptor in (self._requests, self._replies, self._printed):
            os.close(descriptor)
