"""Turn a declared `Runtime` into a command that can start."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..files import digest, file_hash, files_under, home
from ..registry.backends import Environment, Runtime
from .installers import (
    Unavailable,
    conda_install,
    fill_once,
    is_complete,
    make_venv,
    pip_install,
    run_tool,
    say,
)

#: One entry for each installed package, whichever manager put it there.
_PACKAGE_RECORDS = (
    "conda-meta/*.json",
    "lib/python*/site-packages/*.dist-info",
    "lib/R/*library/*/DESCRIPTION",
    "share/octave/packages/*",
)


@dataclass(frozen=True)
class Prepared:
    """Where a runtime is, or will be once installed."""

    prefix: Path
    #: What we install; None for the engine's own interpreter.
    folder: Path | None
    python: Path
    glue: Path | None
    command: tuple[str, ...]
    variables: Mapping[str, str]


def _offered(environment: Environment) -> str:
    return os.environ.get(environment.prefix_variable, "")


def offered_prefix_problem(environment: Environment) -> str:
    offered, program = _offered(environment), environment.prefix_program
    if not offered or Path(offered, program).exists():
        return ""
    return (
        f"{environment.prefix_variable} names {offered}, which has no {program}; "
        f"correct it, or unset it to have {environment.name} installed"
    )


def _fill_in(template: str, places: Mapping[str, object]) -> str:
    """Not `str.format`: commands and paths may hold braces of their own."""
    for name, place in places.items():
        template = template.replace(f"{{{name}}}", str(place))
    return template


def locate(runtime: Runtime) -> Prepared:
    """Resolve a runtime's templates. Installs nothing."""
    environment, offered = runtime.environment, _offered(runtime.environment)
    pins: list[object] = (
        [offered, environment.prefix_pip] if offered else [environment.conda, environment.pip]
    )
    if offered or not environment.conda:
        pins.append(sys.version)  # a virtual environment borrows this interpreter
    own = offered or environment.conda or environment.pip
    folder = home() / "envs" / f"{environment.name}-{digest(pins)[:8]}" if own else None
    prefix = Path(offered).resolve() if offered else folder or Path(sys.prefix)
    python = folder / "bin" / "python" if folder else Path(sys.executable)
    glue = None
    if runtime.glue:
        sources = [(file.name, file_hash(file)) for file in files_under(runtime.glue.sources)]
        recipe = [prefix, runtime.glue.command, dict(environment.variables), sources]
        glue = home() / "glue" / f"{environment.name}-{digest(recipe)[:12]}"
    places = {"prefix": prefix, "python": python, "glue": glue}
    declared = {**(environment.prefix_variables if offered else environment.variables), **runtime.variables}
    variables = {"PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"}
    variables |= {name: _fill_in(value, places) for name, value in declared.items()}
    if glue:
        variables["PARITYBENCH_GLUE"] = str(glue)
    command = tuple(_fill_in(word, places) for word in runtime.command)
    return Prepared(prefix, folder, python, glue, command, variables)


def is_ready(runtime: Runtime) -> bool:
    place = locate(runtime)
    return all(is_complete(folder) for folder in (place.folder, place.glue) if folder)


def identity(runtime: Runtime) -> str:
    """A hash of what is installed for a runtime, read from the disk without starting it."""
    place = locate(runtime)
    prefixes = {place.prefix, place.folder or place.prefix}
    records = [path for prefix in prefixes for pattern in _PACKAGE_RECORDS for path in prefix.glob(pattern)]
    if _offered(runtime.environment):
        records += place.prefix.glob(runtime.environment.prefix_program or "bin")
    # Most records carry their version in their name. R's, and a program, do not.
    stamps = [(path.name, 0 if path.suffix else path.stat().st_mtime_ns) for path in records]
    return digest([sorted(stamps), sys.version, place.command, dict(runtime.variables)])


def _install(environment: Environment, place: Prepared, folder: Path, variables: Mapping[str, str]) -> None:
    offered = _offered(environment)
    if environment.conda and not offered:
        conda_install(environment.name, environment.conda, folder)
    else:
        make_venv(folder)
    if packages := environment.prefix_pip if offered else environment.pip:
        size = f"about {environment.pip_download_mb} MB" if environment.pip_download_mb else "a few packages"
        say(f"Installing {environment.name} from PyPI: {size} to download, into {folder}")
        pip_install(place.python, *packages, variables=variables)


def _compile(runtime: Runtime, place: Prepared, folder: Path, variables: Mapping[str, str]) -> None:
    assert runtime.glue
    say(f"Compiling the {runtime.language} glue, into {folder}")
    for file in files_under(runtime.glue.sources):
        shutil.copy(file, folder)
    places = {"prefix": place.prefix, "python": place.python, "glue": folder}
    command = [_fill_in(word, places) for word in runtime.glue.command]
    run_tool(command, folder, variables)


def prepare(runtime: Runtime, marks: Callable[[], Mapping[str, str]] = dict) -> Prepared:
    """Install and compile what a runtime lacks, or raise `Unavailable` with the remedy.

    `marks` gives further variables for the installer and the compiler, and is called only if one starts.
    """
    environment, place = runtime.environment, locate(runtime)

    def variables() -> Mapping[str, str]:
        return {**os.environ, **place.variables, **marks()}

    if problem := offered_prefix_problem(environment):
        raise Unavailable(problem)
    try:
        if folder := place.folder:
            fill_once(folder, lambda: _install(environment, place, folder, variables()))
        if glue := place.glue:
            fill_once(glue, lambda: _compile(runtime, place, glue, variables()))
    except Unavailable as error:
        instead = f", or set {environment.prefix_variable}" if environment.prefix_variable else ""
        raise Unavailable(
            f"{environment.name} could not be set up: {error}. Mend that and run `paritybench setup`{instead}"
        ) from error
    return place
