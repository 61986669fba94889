"""Start a worker: `python -m paritybench_worker python|r|octave`."""

import importlib
import sys

from .loop import serve

serve(importlib.import_module(f".{sys.argv[1]}_host", __package__).start)
