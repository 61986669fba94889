"""Write generated files, and never replace or delete one that render did not write."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ...errors import UsageError
from ...files import check_writable, digest, write_text

_SIGNED = "Written by paritybench render"
_FORMAT = 1


def _signature(path: Path) -> str:
    """It holds a hash of the file's name, so that a user's copy of a page is the user's."""
    return f"{_SIGNED} [{digest(path.name)[:8]}]"


def _signed(path: Path, text: str) -> str:
    words = f"{_signature(path)}, format {_FORMAT}. The next render replaces this file."
    return f"/* {words} */\n{text}" if path.suffix in (".js", ".css") else f"<!-- {words} -->\n{text}"


def _ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return _signature(path).encode() in stream.readline(200)


def check_replaceable(path: Path) -> None:
    check_writable(path)
    if path.exists() and path.stat().st_size and not _ours(path):
        raise UsageError(
            f"render did not write {path}, and will not replace it; move it, or choose another output"
        )


def publish(files: Sequence[tuple[Path, str]], swept: Sequence[Path]) -> None:
    """Check every file before writing any, then remove what earlier renders left in the `swept` folders."""
    places = Counter(path.resolve() for path, _ in files)
    folders = {folder for path in places for folder in path.parents}
    for path, _ in files:
        if places[path.resolve()] > 1 or path.resolve() in folders:
            raise UsageError(f"two outputs would both be {path}; choose another name")
        check_replaceable(path)
    for path, text in files:
        write_text(path, _signed(path, text))
    for folder in swept:
        for path in sorted(folder.glob("*")):
            if path.resolve() not in places and _ours(path):
                path.unlink(missing_ok=True)
