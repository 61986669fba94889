"""Tracked oracle snapshots: an `.npz` for each reference and cell, bound to what produced it."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import msgspec
import numpy as np

from ..errors import UsageError
from ..files import digest, replacing
from ..plan.keys import differences, parameter_hash, reference_code
from ..plan.model import Job
from ..plan.selection import DEFAULT_SEED
from ..registry.methods import Reference
from .arrays import Damaged, Outputs, parse

FORMAT_VERSION = 1
FOLDER = ".reference_oracles"


class Binding(msgspec.Struct, frozen=True):
    data: str
    parameters: str
    code: str

    @classmethod
    def of(cls, job: Job, reference: Reference, data: str) -> "Binding":
        return cls(data, parameter_hash(job, reference), reference_code(reference))

    @property
    def name(self) -> str:
        return digest(self)


class _Header(msgspec.Struct):
    format_version: int
    binding: Binding
    reference: str
    versions: str
    observations: list[str]


@dataclass(frozen=True)
class Snapshot:
    binding: Binding
    reference: str
    versions: str
    outputs: Outputs


def snapshot_path(tracked: Path, job: Job, variant: str = "") -> Path:
    """Other parameters get another file, so that refreshing them never replaces the registered ones."""
    parts = [job.label, f"{job.dataset.n}x{job.dataset.p}"]
    parts += [f"seed{job.dataset.seed}"] * (job.dataset.seed != DEFAULT_SEED)
    parts += [digest(dict(job.params))[:8]] * ("--param" in job.flags)
    name = "_".join(parts) + (f".{variant}" if variant else "")
    return tracked / FOLDER / quote(job.method.name, safe="") / f"{quote(name, safe='+')}.npz"


def read_snapshot(path: Path) -> Snapshot:
    try:
        with zipfile.ZipFile(path) as archive:
            text = archive.read("snapshot.json")
            if (version := msgspec.json.decode(text)["format_version"]) != FORMAT_VERSION:
                raise UsageError(f"{path} has format {version}, which needs a newer paritybench")
            header = msgspec.json.decode(text, type=_Header)
            outputs = {name: parse(archive.read(f"{i}.npy")) for i, name in enumerate(header.observations)}
    except FileNotFoundError as error:
        raise Damaged("missing") from error
    except (zipfile.BadZipFile, KeyError, msgspec.DecodeError, Damaged, OSError) as error:
        raise Damaged(f"unreadable ({error})") from error
    return Snapshot(header.binding, header.reference, header.versions, outputs)


def current_snapshot(path: Path, binding: Binding) -> Snapshot:
    """The snapshot, or `Damaged` with why it cannot serve."""
    snapshot = read_snapshot(path)
    if snapshot.binding != binding:
        raise Damaged(f"stale ({differences(snapshot.binding, binding)})")
    return snapshot


def write_snapshot(path: Path, snapshot: Snapshot) -> None:
    """The same content gives the same bytes: members carry no time."""
    names = sorted(snapshot.outputs)
    header = _Header(FORMAT_VERSION, snapshot.binding, snapshot.reference, snapshot.versions, names)
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(zipfile.ZipInfo("snapshot.json"), msgspec.json.encode(header))
        for index, name in enumerate(names):
            buffer = io.BytesIO()
            np.save(buffer, snapshot.outputs[name], allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{index}.npy"), buffer.getvalue())
