#!/usr/bin/env python3
"""`paritybench render`, from any Python."""

import os
import sys
from pathlib import Path

script = Path(__file__).resolve().parents[2] / "scripts" / "paritybench"
os.execv(script, [str(script), "render", *sys.argv[1:]])
