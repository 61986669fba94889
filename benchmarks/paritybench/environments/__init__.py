"""Environments, glue and library builds, installed on first need under `PARITYBENCH_HOME`."""

from .installers import Unavailable
from .runtimes import Prepared, identity, is_ready, locate, offered_prefix_problem, prepare

__all__ = ["Prepared", "Unavailable", "identity", "is_ready", "locate", "offered_prefix_problem", "prepare"]
