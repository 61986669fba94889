"""Start a worker: `python -m paritybench_worker python|r|octave`."""

import importlib
import sys

# The host is imported first, since it decides the order in which native libraries load.
host = importlib.import_module(f".{sys.argv[1]}_host", __package__)
importlib.import_module(".loop", __package__).serve(host.start)
