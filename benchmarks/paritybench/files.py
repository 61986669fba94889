"""Where things live, and how they are written and fingerprinted."""

import hashlib
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import msgspec
import platformdirs

from .errors import UsageError

_PACKAGE = Path(__file__).resolve().parent

#: The folder with the shipped suites and workers: inside a wheel, or else the checkout.
BUNDLED = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parents[1]


def home() -> Path:
    """The folder of installed environments and compiled glue."""
    return Path(os.environ.get("PARITYBENCH_HOME") or platformdirs.user_cache_dir("paritybench")).resolve()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    path = path.resolve()  # write through a link, not over it
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_native_id()}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Replace a file in one step, so that a crash or a full disk leaves the old one."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def untracked(folder: Path) -> Path:
    """Make a folder that git ignores, so that users' data and arrays stay out of any repository."""
    if not (ignore := folder / ".gitignore").exists():
        write_text(ignore, "*\n")
    return folder


def check_writable(path: Path, *, folder: bool = False) -> None:
    """Refuse an output that could not be written, without touching it."""
    path = path.resolve()
    if path.exists() and path.is_dir() != folder:
        raise UsageError(f"cannot write {path}: it is {'not ' if folder else ''}a folder")
    if path.exists() and not (os.access(path, os.W_OK) and (folder or path.is_file())):
        raise UsageError(f"cannot write {path}: it is read-only or not a regular file")
    existing = next(place for place in (path, *path.parents) if place.exists() and (folder or place != path))
    probe = existing / f".paritybench-{os.getpid()}.part"
    try:
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror} ({existing})") from error


def digest(value: object) -> str:
    """A short hash of bytes, or of any JSON-like value whatever the order of its keys."""
    data = value if isinstance(value, bytes) else msgspec.json.encode(value, order="sorted", enc_hook=str)
    return hashlib.sha256(data).hexdigest()[:20]


@cache
def file_hash(path: Path) -> str:
    """The SHA-256 of a file, read once per process."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def files_under(paths: Iterable[Path]) -> list[Path]:
    """The given files and those in the given folders, in a stable order, without bytecode."""
    found = (file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path]))
    return [file for file in found if "__pycache__" not in file.parts and file.is_file()]
