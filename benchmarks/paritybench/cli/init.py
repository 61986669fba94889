"""Write a small working suite for your own library: a core, a binding in each language, and a reference."""

import argparse
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from jinja2 import StrictUndefined, Template

from ..errors import UsageError
from ..files import check_writable

_TEMPLATES = Path(__file__).with_name("templates")
_ADAPTERS = {"python": "binding.py", "r": "binding.R", "octave": "binding.m", "cpp": "binding.cpp"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the suite takes its name from it")
    parser.add_argument(
        "--languages",
        nargs="+",
        action="extend",
        type=str.lower,
        choices=_ADAPTERS,
        help="default: python; each of the others installs its tools from conda-forge on the first run",
    )


def _files(name: str, chosen: Sequence[str]) -> dict[str, str]:
    """The suite's paths, and their text."""
    languages = {language: adapter for language, adapter in _ADAPTERS.items() if language in chosen}

    def read(template: str) -> str:
        return (_TEMPLATES / template).read_text(encoding="utf-8")

    def filled(path: str) -> str:
        source = read(f"{path}.j2")
        template = Template(source, trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined)
        return template.render(name=name, languages=languages)

    copied = [
        *(f"backends/{file}" for file in ("core.py", *languages.values())),
        "references/scikit_learn.py",
    ]
    return {
        **{path: filled(path) for path in ("registry.py", "README.md")},
        **{path: read(path) for path in copied},
        ".gitignore": read("gitignore"),
    }


def execute(args: argparse.Namespace) -> int:
    folder: Path = args.folder
    name = re.sub(r"[^A-Za-z0-9]+", "_", folder.resolve().name).strip("_") or "suite"
    files = {folder / path: text for path, text in _files(name, args.languages or ["python"]).items()}
    if existing := [str(path) for path in files if os.path.lexists(path)]:
        raise UsageError(
            f"init would overwrite {', '.join(existing)}, so it wrote nothing; name a new folder"
        )
    for parent in sorted({path.parent for path in files}):
        check_writable(parent, folder=True)
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as stream:
            stream.write(text)
    print(f"Wrote the suite {name}: {len(files)} files in {folder}. This runs it and renders its dashboards:")
    print(f"  paritybench run --registry {shlex.quote(str(folder / 'registry.py'))}")
    return 0
