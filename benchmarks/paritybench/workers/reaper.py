"""Ends every process that carries a run's mark, once the engine is gone for whatever reason.

The engine runs this file as a script and holds its standard input open. It imports nothing of the
engine's, so that it starts at once and costs the timed cores nothing.
"""

import os
import shutil
import sys
from contextlib import suppress

MARK = "PARITYBENCH_WORKER"


def end_marked(prefix: str) -> None:
    """A mark in the environment survives `setsid` and the parent's death, which a process tree does not."""
    import psutil

    for _ in range(20):  # a process may fork between the scan and the signal
        found = False
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.pid != os.getpid() and process.environ().get(MARK, "").startswith(prefix):
                    process.kill()
                    found = True
        if not found:
            return


if __name__ == "__main__":
    sys.stdin.buffer.read()
    end_marked(sys.argv[1])
    shutil.rmtree(sys.argv[2], ignore_errors=True)
