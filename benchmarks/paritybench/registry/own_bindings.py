"""Add a maintainer's installed R package or MATLAB folder to a suite, as one more binding."""

import glob
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..errors import UsageError
from .backends import Backend, Environment, Runtime, octave_runtime, r_runtime
from .languages import octave_environment, r_environment
from .methods import Suite

ADAPTER = "paritybench_adapter"


def _environment(suite: Suite, language: str, default: Environment) -> Environment:
    """The one that the suite's rows in this language use, so that nothing more is installed."""
    runtimes = (backend.runtime for backend in suite.backends)
    return next((runtime.environment for runtime in runtimes if runtime.language == language), default)


def _folder(given: Path, flag: str) -> Path:
    folder = given.resolve()
    if not folder.is_dir():
        raise UsageError(f"{flag} names {given}, which is not a folder")
    if os.pathsep in str(folder):
        raise UsageError(
            f"{flag} names {folder}, but a search path cannot hold {os.pathsep!r}; move the folder"
        )
    return folder


def _adapter(given: Path | None, default: Path, flag: str) -> Path:
    if not (given or default).is_file():
        raise UsageError(
            f"no adapter at {given or default}; write one (docs/own-bindings.md), or name it with {flag}"
        )
    return (given or default).resolve()


def _with_binding(
    suite: Suite,
    name: str,
    runtime: Runtime,
    variables: Mapping[str, str],
    adapter: Path,
    folder: Path,
    note: str,
) -> Suite:
    # A runtime of its own gives it a worker of its own, where no bundled code can answer in its place.
    runtime = replace(runtime, variables={**runtime.variables, **variables})
    backend = Backend(name, "binding", runtime, adapter, watch=(folder,), note=note, own_build=True)
    return replace(suite, backends=[*suite.backends, backend])


def with_r_library(suite: Suite, library: Path, adapter: Path | None) -> Suite:
    folder = _folder(library, "--r-library")
    if not any(folder.glob("*/Meta/package.rds")):
        raise UsageError(
            f"--r-library names {library}, which holds no installed R package; "
            "give the folder that `R CMD INSTALL --library=DIR PACKAGE` filled"
        )
    return _with_binding(
        suite,
        "r_own",
        r_runtime(_environment(suite, "R", r_environment("r"))),
        {"R_LIBS": glob.escape(str(folder))},  # R reads it as a pattern
        _adapter(adapter, folder / f"{ADAPTER}.R", "--r-adapter"),
        folder,
        "the R package given with --r-library",
    )


def with_matlab_path(suite: Suite, path: Path, adapter: Path | None) -> Suite:
    folder = _folder(path, "--matlab-path")
    return _with_binding(
        suite,
        "matlab_own",
        octave_runtime(_environment(suite, "Octave", octave_environment("octave"))),
        {"OCTAVE_PATH": str(folder)},
        _adapter(adapter, folder / f"{ADAPTER}.m", "--matlab-adapter"),
        folder,
        "the folder given with --matlab-path; Octave stands in for MATLAB",
    )
