"""An evidence bundle as it is stored (docs/evidence.md). A non-finite number is written as null."""

from typing import Any, Literal

from msgspec import Struct

FORMAT_VERSION = 1

Verdict = Literal[
    "matched", "matched_with_tolerance", "not_comparable", "mismatch_explained", "mismatch_unexplained"
]
ClaimGate = Literal["binding", "reference"]


class Place(Struct, frozen=True):
    """Enough to find a case's rows again."""

    #: The `paritybench run` command of the row.
    command: str
    cell: str
    row: str
    #: Gate 1's baseline, for a row that has one.
    baseline: str
    gate: ClaimGate
    #: Where Gate 2's comparator came from: live, cache or snapshot.
    source: str
    failed: bool


class Array(Struct):
    #: Relative to the evidence folder, and named by its content.
    file: str
    shape: list[int]
    first_values: list[float | None]


class Sides(Struct):
    backend: Array
    comparator: Array


class Check(Struct, kw_only=True):
    observation: str
    rule: str
    verdict: str
    measure: str
    tolerance: float | None
    max_abs: float | None
    relative_rmse: float | None
    normalization: list[str] = []
    #: None for an invariant, which has no comparator.
    raw: Sides | None = None
    normalized: Sides | None = None
    #: For each side: requested, produced and invalid.
    replicates: dict[str, dict[str, int]] | None = None


class Input(Struct):
    name: str
    origin: str
    hash: str


class Execution(Struct):
    backend: str
    #: live, cache or snapshot.
    source: str
    versions: dict[str, Any]
    library_sha256: str
    host: str


class Opinion(Struct):
    name: str
    verdict: str
    resolution: str
    explanation: str
    labelled_by: str
    variant: str


class Case(Struct, kw_only=True):
    """One row on one cell, under one gate."""

    place: Place
    #: True: a cell that the suite tracks, with its registered parameters.
    registered: bool = False
    executed: bool
    status: Literal["passed", "failed", "skipped"]
    reason: str
    verdict: Verdict | None = None
    #: What stands between this case and a verdict.
    missing: str = ""
    review: Opinion | None = None
    parameters: dict[str, Any]
    inputs: list[Input] = []
    checks: list[Check] = []
    provenance: dict[str, Execution] = {}
    #: Hashes of what the result rests on, as they were when it was made.
    dependencies: dict[str, str] = {}
    changed: list[str] = []


class Freshness(Struct):
    state: Literal["current", "stale"]
    changed: list[str]


class Bundle(Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    claim: str
    suite: str
    method: str
    backend: str
    comparator: str
    gate: ClaimGate
    verdict: Verdict | None
    missing: list[str]
    resolution: str | None
    strength: Literal["strict", "qualitative"]
    freshness: Freshness
    proposal: dict[str, Any]
    denominators: dict[str, int]
    cases: list[Case]


class Manifest(Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    suite: str
    #: Of the whole selection, in methods and rows.
    denominators: dict[str, int] = {}
    #: Every file of the folder that `evidence` wrote, with its SHA-256.
    files: dict[str, str] = {}
