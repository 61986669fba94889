"""The build axis: from a name that the user typed to the native file that it means."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from ..errors import UsageError, unknown
from ..files import file_hash, home
from ..registry.backends import Library
from .installers import Unavailable, fill_once, is_complete, lowest_release, pip_install, say

WHEEL, ALL_PRESETS = "wheel", "all-cpu"


@dataclass(frozen=True)
class Build:
    """A labelled native file. External rows, and suites without a library, have the empty build."""

    label: str = ""
    file: Path | None = None
    #: A release's own Python bindings, which go ahead of the installed ones.
    bindings: Path | None = None
    #: What to type to get it again.
    spelling: str = field(default=WHEEL, compare=False)

    @property
    def sha256(self) -> str:
        return file_hash(self.file) if self.file else ""


NO_BUILD = Build()


def package_folder(name: str) -> Path:
    """Where an importable package is, without importing it."""
    spec = find_spec(name)
    if not (spec and spec.origin):
        raise UsageError(f"the package {name} is not installed beside paritybench")
    return Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)


def _find(library: Library, folder: Path, pattern: str) -> Path:
    files = [file.resolve() for file in sorted(folder.glob(pattern)) if file.is_file()]
    if not files:
        raise UsageError(f"no {library.pattern} in {folder}")
    if len(files) > 1 and len({file_hash(file) for file in files}) > 1:
        raise UsageError(f"{folder} holds several different {library.pattern}; choose one with NAME=PATH")
    return files[0]


def _release_folder(library: Library, version: str) -> Path:
    return home() / "releases" / f"{library.distributions[0]}-{version}-{sys.implementation.cache_tag}"


def needs_download(library: Library | None, name: str) -> bool:
    """Whether resolving this build would install a release."""
    if not (library and library.distributions and name.startswith("pypi:")):
        return False
    return not is_complete(_release_folder(library, name.removeprefix("pypi:")))


def _release(library: Library, version: str) -> Build:
    if not (library.distributions and re.fullmatch(r"\d[\w.!+]*", version)):
        raise UsageError(f"pypi:{version} is not a release of {library.name}; write it as in pypi:1.3.8")
    first, *others = library.distributions
    folder = _release_folder(library, version)

    def fetch(distribution: str) -> None:
        wheels_only = ("--no-deps", "--only-binary", ":all:", "--target", folder)
        pip_install(Path(sys.executable), *wheels_only, f"{distribution}=={version}")

    def install() -> None:
        say(f"Installing {first} {version} from PyPI: one wheel for each binding, into {folder}")
        fetch(first)
        for distribution in others:
            try:
                fetch(distribution)
            except Unavailable as error:
                if "No solution found" not in str(error):
                    raise
                say(f"{distribution} has no release {version}; the installed one will load this build")

    try:
        fill_once(folder, install)
    except Unavailable as error:
        raise UsageError(f"cannot install {first} {version}: {error}") from error
    file = _find(library, folder / library.package, f"**/{library.pattern}")
    return Build(f"pypi:{version}", file, folder, f"pypi:{version}")


def releases_between(library: Library, first: str, last: str) -> list[str]:
    """The versions after `first` and before `last`, oldest first."""
    versions, name = [first], library.distributions[0]
    try:
        while following := lowest_release(f"{name}>{versions[-1]},<{last}"):
            versions.append(following)
    except Unavailable as error:
        raise UsageError(f"cannot list the releases of {name}: {error}") from error
    return versions[1:]


def _named(library: Library, name: str) -> Build:
    label, _, place = name.partition("=")
    if not re.fullmatch(r"\w[\w.+-]*", label) or label == WHEEL:
        raise UsageError(f"in the build {name!r}, the name must be a plain word other than {WHEEL!r}")
    path = Path(place).expanduser().resolve()
    if not (place and path.exists()):
        raise UsageError(f"the build {label!r} names {place!r}, which does not exist")
    return Build(label, _find(library, path, library.pattern) if path.is_dir() else path, spelling=name)


def _resolve(library: Library, name: str, root: Path | None) -> Build:
    if "=" in name:
        return _named(library, name)
    if name.startswith("pypi:"):
        return _release(library, name.removeprefix("pypi:"))
    if name in library.presets and root:
        return _named(library, f"{name}={root / library.preset_folder.format(name=name)}")
    if name == WHEEL or name in library.presets:
        return Build(WHEEL, _find(library, package_folder(library.package), f"**/{library.pattern}"))
    raise unknown("build", name, [WHEEL, ALL_PRESETS, *library.presets])


def resolve_builds(
    library: Library | None, names: Sequence[str], root: Path | None
) -> tuple[list[Build], list[str]]:
    """The distinct builds that the names mean, and a note for each name that was not taken at its word."""
    if library is None:
        if set(names) - {WHEEL}:
            raise UsageError("this suite declares no Library, so it has no builds to choose from")
        return [NO_BUILD], []
    names = [each for name in names for each in (library.presets if name == ALL_PRESETS else [name])]
    builds: dict[str, Build] = {}
    for name in names:
        build = _resolve(library, name, root)
        if builds.setdefault(build.label, build) != build:
            raise UsageError(f"two different builds are called {build.label!r}")
    presets = " ".join(name for name in names if name in library.presets and not root)
    note = f"No --libn4m-root was given, so {presets} ran the installed wheel, labelled {WHEEL}."
    return list(builds.values()), [note] if presets else []
