"""Fill a folder once, from conda-forge, from PyPI or by a command, whoever else is trying to."""

import asyncio
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ..files import home

_COMPLETE = ".paritybench-complete"


class Unavailable(Exception):
    """Something could not be installed. The message gives the cause and the remedy."""


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def is_complete(folder: Path) -> bool:
    return (folder / _COMPLETE).exists()


def fill_once(folder: Path, fill: Callable[[], None]) -> None:
    """Prefixes hold their own path, so they are filled in place, and a mark tells whole from interrupted."""
    if is_complete(folder):
        return
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not is_complete(folder):
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill()
                (folder / _COMPLETE).touch()
    except OSError as error:
        raise Unavailable(f"cannot fill {folder}: {error}; check the disk and PARITYBENCH_HOME") from error


def run_tool(
    command: Sequence[str | Path], folder: Path | None = None, variables: Mapping[str, str] | None = None
) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
    except FileNotFoundError as error:
        raise Unavailable(f"the program {command[0]} is not installed") from error
    if done.returncode:
        raise Unavailable(f"{Path(command[0]).name} failed: {' '.join(done.stdout.split())[-1500:]}")
    return done.stdout


def _uv(*arguments: str | Path, variables: Mapping[str, str] | None = None) -> str:
    from uv import find_uv_bin

    return run_tool([find_uv_bin(), "--quiet", *arguments], variables=variables)


def make_venv(folder: Path) -> None:
    _uv("venv", "--no-project", "--python", sys.executable, folder)


def pip_install(python: Path, *arguments: str | Path, variables: Mapping[str, str] | None = None) -> None:
    _uv("pip", "install", "--compile-bytecode", "--python", python, *arguments, variables=variables)


def lowest_release(requirement: str) -> str | None:
    """The lowest version that meets a requirement and has a wheel for this Python, on the user's index."""
    only_it = ("--no-deps", "--only-binary", ":all:", "--resolution", "lowest", "--no-header")
    with tempfile.NamedTemporaryFile("w", suffix=".in") as file:
        print(requirement, file=file, flush=True)
        try:
            answer = _uv("pip", "compile", "--python", sys.executable, *only_it, file.name)
        except Unavailable as error:
            if "No solution found" not in str(error):
                raise
            return None
    return str(re.findall(r"==(\S+)", answer)[0])


def conda_install(name: str, specs: Sequence[str], prefix: Path) -> None:
    import rattler

    cache = home() / "packages"

    async def install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            specs,
            gateway=rattler.Gateway(cache_dir=cache / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        megabytes = sum(record.size or 0 for record in records) / 1e6
        say(f"Installing {name} from conda-forge: up to {megabytes:.0f} MB to download, into {prefix}")
        await rattler.install(
            records, prefix, cache_dir=cache, execute_link_scripts=True, show_progress=False
        )

    try:
        asyncio.run(install())
    except Exception as error:  # rattler's errors share no base class
        raise Unavailable(f"conda-forge: {' '.join(str(error).split())[:1500]}") from error
