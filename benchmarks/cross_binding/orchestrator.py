#!/usr/bin/env python3
"""`paritybench run`, from any Python."""

import os
import sys
from pathlib import Path

script = Path(__file__).resolve().parents[2] / "scripts" / "paritybench"
os.execv(script, [str(script), "run", *sys.argv[1:]])
