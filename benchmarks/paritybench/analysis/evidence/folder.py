"""The evidence folder: bundles, their arrays, an index to read, and a manifest of them all."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import msgspec

from ...errors import UsageError
from ...files import check_writable, untracked, write_text
from ...records.arrays import ArrayStore, Values
from ...report.markup import escape
from .format import FORMAT_VERSION, Bundle, Manifest

MANIFEST, INDEX = "manifest.json", "index.md"

#: The only files that a manifest may name, since they are deleted when it is replaced.
_OURS = re.compile(r"index\.md|claims/[^/]+\.json|arrays/\w\w/\w+\.npy")

Stored = TypeVar("Stored", Bundle, Manifest)


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _write(path: Path, value: Bundle | Manifest) -> None:
    write_text(path, msgspec.json.format(msgspec.json.encode(value), indent=1).decode() + "\n")


def _read(path: Path, kind: type[Stored]) -> Stored:
    try:
        data = path.read_bytes()
        if (version := msgspec.json.decode(data, type=dict).get("format_version")) != FORMAT_VERSION:
            raise UsageError(f"{path} has format {version}, and this paritybench reads {FORMAT_VERSION}")
        return msgspec.json.decode(data, type=kind)
    except msgspec.DecodeError as error:
        raise Altered(f"{path} is not as `evidence` wrote it ({error})") from error


class Altered(UsageError):
    """A file of the folder cannot be what `evidence` wrote."""


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise UsageError(f"there is no evidence in {folder}; write it with `paritybench evidence`")
    manifest = _read(folder / MANIFEST, Manifest)
    if foreign := [name for name in manifest.files if not _OURS.fullmatch(name)]:
        raise Altered(f"{folder / MANIFEST} names the file {foreign[0]!r}, which is none of its own")
    return manifest


def altered(folder: Path, manifest: Manifest) -> dict[str, str]:
    """Each file that is not as the manifest has it, and how."""
    present = (str(path.relative_to(folder)) for path in sorted(folder.glob("claims/*.json")))
    found = {name: "is not in the manifest" for name in present if name not in manifest.files}
    for name, expected in manifest.files.items():
        if not (folder / name).is_file():
            found[name] = "is missing"
        elif _sha256(folder / name) != expected:
            found[name] = "was changed"
    return found


def read_bundles(folder: Path, names: Sequence[str]) -> list[Bundle]:
    return [_read(folder / name, Bundle) for name in names if name.startswith("claims/")]


def _file(bundle: Bundle) -> str:
    parts = (
        quote(part, safe="").replace(".", "%2E")
        for part in (bundle.method, bundle.backend, bundle.comparator)
    )
    return "claims/{}.{}.{gate}.{}.json".format(*parts, gate=bundle.gate)


def totals(bundles: Sequence[Bundle], counts: Mapping[str, int]) -> Iterator[str]:
    verdicts = Counter(
        (bundle.verdict or "without a verdict") + " (qualitative)" * (bundle.strength == "qualitative")
        for bundle in bundles
    )
    stale = sum(bundle.freshness.state == "stale" for bundle in bundles)
    listed = ", ".join(f"{number} {verdict}" for verdict, number in sorted(verdicts.items()))
    yield f"Claims: {len(bundles)}: {listed}. {len(bundles) - stale} current, {stale} stale."
    yield (
        "Methods: registered {registered_methods}, selected {selected_methods}. Rows: selected {selected}, "
        "executed {executed}, passed {passed}, failed {failed}, skipped {skipped}."
    ).format(**counts)


def _index(suite: str, bundles: Sequence[Bundle], counts: Mapping[str, int]) -> Iterator[str]:
    yield f"# Evidence for {escape(suite)}\n"
    yield from (f"{line}\n" for line in totals(bundles, counts))
    yield "Freshness is as of writing; `paritybench evidence --check` tests it again.\n"
    yield "| Claim | Verdict | Strength | Resolution | Passed / failed / skipped | Freshness | Missing |"
    yield "| --- " * 7 + "|"
    for bundle in bundles:
        changed = ", ".join(bundle.freshness.changed)
        cells = [
            f"[{escape(bundle.claim)}]({quote(_file(bundle))})",
            f"`{bundle.verdict}`" if bundle.verdict else "none",
            bundle.strength,
            bundle.resolution or "",
            "{passed} / {failed} / {skipped}".format(**bundle.denominators),
            f"**stale**: {escape(changed)}" if changed else "current",
            escape("; ".join(bundle.missing[:3])) + "; ..." * (len(bundle.missing) > 3),
        ]
        yield f"| {' | '.join(cells)} |"


class Writer:
    """Replaces an earlier selection's evidence, and touches no other file."""

    def __init__(self, folder: Path, suite: str, *, private: bool) -> None:
        check_writable(folder, folder=True)
        self.folder, self.suite, self._arrays = folder, suite, ArrayStore(folder / "arrays")
        self._kept: set[str] = set()
        if not (folder / MANIFEST).exists():
            if folder.exists() and any(path.name != ".gitignore" for path in folder.iterdir()):
                raise UsageError(f"{folder} holds other files; give --out a new or empty folder")
            _write(folder / MANIFEST, Manifest(suite=suite))  # so that an interrupted start is known as ours
        self._before = read_manifest(folder).files
        if private:
            untracked(folder)

    def keep(self, values: Values) -> str:
        name = f"arrays/{ArrayStore.relative(self._arrays.put(values))}"
        self._kept.add(name)
        return name

    def finish(self, bundles: Sequence[Bundle], counts: dict[str, int]) -> int:
        """Returns how many earlier bundles are not in this selection, and so were removed."""
        for bundle in bundles:
            _write(self.folder / _file(bundle), bundle)
        write_text(self.folder / INDEX, "\n".join(_index(self.suite, bundles, counts)) + "\n")
        files = {
            name: _sha256(self.folder / name) for name in sorted({INDEX, *map(_file, bundles), *self._kept})
        }
        outdated = self._before.keys() - files.keys()
        for name in outdated:
            (self.folder / name).unlink(missing_ok=True)
        _write(self.folder / MANIFEST, Manifest(suite=self.suite, denominators=counts, files=files))
        return sum(name.startswith("claims/") for name in outdated)
