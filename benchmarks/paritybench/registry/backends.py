"""Who computes: environments, the workers that start in them, and the backends that workers host.

Commands and variables are templates. `{prefix}` is the environment's folder, `{python}` its interpreter and
`{glue}` the folder of compiled glue.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..files import BUNDLED

Role = Literal["core", "binding", "external"]


@dataclass(frozen=True, eq=False)
class Environment:
    """Pinned packages that install on first need. With none, it is the engine's own interpreter."""

    name: str
    conda: tuple[str, ...] = ()
    pip: tuple[str, ...] = ()
    #: Roughly what `pip` downloads; the index does not say in advance.
    pip_download_mb: int = 0
    variables: Mapping[str, str] = field(default_factory=dict)
    #: The variable through which a user offers an existing prefix in place of `conda`.
    prefix_variable: str = ""
    #: The program that such a prefix must hold, as in "bin/R".
    prefix_program: str = ""
    #: What is installed in place of `pip`, in a virtual environment beside such a prefix.
    prefix_pip: tuple[str, ...] = ()
    #: What is set in place of `variables` for such a prefix.
    prefix_variables: Mapping[str, str] = field(default_factory=dict)


CURRENT = Environment("current")


@dataclass(frozen=True)
class Glue:
    """Code compiled once per environment. The command runs in `{glue}`, beside copies of the sources."""

    sources: tuple[Path, ...]
    command: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Runtime:
    """A program that speaks the worker protocol."""

    language: str
    environment: Environment
    command: tuple[str, ...]
    glue: Glue | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    #: The worker's own files: an edit to them puts stored rows out of date.
    sources: tuple[Path, ...] = ()


def _hosted(language: str, environment: Environment, glue: Glue | None) -> Runtime:
    folder = BUNDLED / "backends" / "python"
    return Runtime(
        language,
        environment,
        ("{python}", "-m", "paritybench_worker", language.lower()),
        glue,
        {"PYTHONPATH": str(folder)},
        (folder / "paritybench_worker",),
    )


def python_runtime(environment: Environment = CURRENT) -> Runtime:
    """The stock worker for Python adapters. The environment needs numpy and threadpoolctl."""
    return _hosted("Python", environment, None)


def r_runtime(environment: Environment, glue: Glue | None = None) -> Runtime:
    """The stock worker for R adapters. The environment needs R, rpy2, numpy and threadpoolctl."""
    return _hosted("R", environment, glue)


def octave_runtime(environment: Environment, glue: Glue | None = None) -> Runtime:
    """The stock worker for Octave adapters. The environment needs Octave and oct2py."""
    return _hosted("Octave", environment, glue)


@dataclass(frozen=True, eq=False)
class Backend:
    """One column of the matrix. Backends that share a `Runtime` object and a side share a worker."""

    name: str
    role: Role
    runtime: Runtime
    #: The adapter file; for an external backend, the folder that its references name files in.
    adapter: Path
    #: Further files or folders that the adapter runs. A Python adapter's `from .x import` need not be listed.
    sources: tuple[Path, ...] = ()
    #: Installed code under test (folders, or names of importable packages). A change to it reruns the rows.
    watch: tuple[Path | str, ...] = ()
    #: True: the suite's authors wrote this binding, not the library's. Reports count such rows apart.
    stand_in: bool = False
    #: Shown wherever the backend is, and stored in `versions_json`.
    note: str = ""
    #: True: `--reference-backends fixed` runs this external backend against every method.
    general: bool = False
    #: True: the binding may hold a copy of the library. It runs once, off the build axis, labelled `own`.
    own_build: bool = False


@dataclass(frozen=True)
class Library:
    """The native file that the build axis swaps."""

    name: str
    #: The variable that tells every binding which file to load.
    variable: str
    #: A glob for the file's name.
    pattern: str
    #: The import name of the package that holds the `wheel` build.
    package: str
    #: What `pypi:VERSION` installs. The first holds the file; the others come where they have that version.
    distributions: tuple[str, ...] = ()
    presets: tuple[str, ...] = ()
    #: Where a preset lies under the root that the user gives.
    preset_folder: str = "build/{name}"
    #: The preset that gives Gate 1 its baseline when it ran.
    preferred: str = ""
