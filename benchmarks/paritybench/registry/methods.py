"""What is computed and what judges it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from .backends import Backend, Library, Role
from .rules import LOOSEST_STRICT_TOLERANCE, Distribution, Observation
from .sample import Array, Sample

Params = Mapping[str, Any]

#: A built-in table's name, a top-level function that derives a table, or a fixture file.
Input = str | Callable[[Sample], Array] | Path

#: From the most independent to the least.
ReferenceKind = Literal["third_party", "composed", "same_author", "paper"]


@dataclass(frozen=True)
class Cell:
    """A size and a kind of data. For a method that reads only fixtures, `regime` is the fixture's label."""

    n: int
    p: int
    regime: str = "default"


@dataclass(frozen=True, eq=False)
class Reference:
    """An external backend's implementation of one method."""

    backend: Backend
    #: The adapter, in the backend's folder.
    file: str
    kind: ReferenceKind
    #: Why its parameters and outputs mean what the library's do.
    convention: str
    #: The function in `file`; by default the method's.
    function: str = ""
    #: Why it is not the same quantity, if it is not. It then runs and is timed, but is not judged.
    not_comparable: str = ""

    @property
    def adapter(self) -> Path:
        return self.backend.adapter / self.file


@dataclass(frozen=True)
class Replicates:
    """Further untimed calls, with `parameter` raised by 1, 2, ..., for a `Distribution` rule."""

    parameter: str = "seed"
    count: int = 20


@dataclass(frozen=True)
class Invariant:
    """An exact relation that a row's own outputs must satisfy, whatever its random stream.

    `check(inputs, params, outputs)` returns what the row claims and what the inputs imply, or None if the
    row does not give what it needs. It runs in the engine, so it may use NumPy and nothing under test.
    """

    name: str
    check: Callable[[Mapping[str, Array], Params, Mapping[str, Array]], tuple[Any, Any] | None]
    tolerance: float = 1e-8


@dataclass(frozen=True, eq=False)
class Method:
    """One row of the contract."""

    name: str
    #: What it computes: the estimand of every comparison.
    summary: str
    cell: Cell
    #: Every setting that changes the result. A value may be a function of (n, p).
    params: Params = field(default_factory=dict)
    #: Adapter's name for an input -> where it comes from.
    inputs: Mapping[str, Input] = field(default_factory=lambda: {"X": "X", "y": "y", "X_heldout": "heldout"})
    #: With none, Gate 1 judges whatever the rows give.
    observations: tuple[Observation, ...] = (Observation("predictions"), Observation("heldout"))
    #: The first is the canonical oracle.
    references: tuple[Reference, ...] = ()
    #: Executable descriptions of what the library does where it departs from the oracle; reviews name them.
    variants: Mapping[str, Reference] = field(default_factory=dict)
    #: The library's own identifier, for adapters that dispatch on it.
    target: str = ""
    #: The adapter function to call; by default `name`.
    function: str = ""
    #: Hints for the library's adapters. Unlike `params`, references never see them.
    options: Params = field(default_factory=dict)
    replicates: Replicates | None = None
    invariants: tuple[Invariant, ...] = ()
    #: Why a pass is only qualitative evidence, if it is.
    qualitative: str = ""
    #: True: the input is malformed, and a row passes by refusing it.
    expect_error: bool = False
    family: str = ""
    population: str = "every row and column of the shared input files"

    @property
    def oracle(self) -> Reference | None:
        return self.references[0] if self.references else None

    @property
    def strict(self) -> bool:
        """Whether a Gate 2 pass tells a right answer from a wrong one."""
        rules = [observation.rule for observation in self.observations if observation.rule]
        loose = any(isinstance(r, Distribution) or r.tolerance > LOOSEST_STRICT_TOLERANCE for r in rules)
        return bool(self.references) and not (loose or self.qualitative)


@dataclass(frozen=True, eq=False)
class Suite:
    """What a registry file exports as `SUITE`."""

    name: str
    methods: Sequence[Method]
    #: The library's own rows. The first core, then the first binding, is Gate 1's baseline. An external
    #: backend here is an independent implementation under test: it runs each method's reference for it,
    #: even where no other reference may start, and Gate 2 alone judges it.
    backends: Sequence[Backend]
    #: The folder that holds `.reference_oracles/` and `reviews/`.
    tracked: Path
    library: Library | None = None
    #: Further methods, for `--algorithms catalog`, given the file of the first build.
    catalog: Callable[[Path | None], Sequence[Method]] | None = None
    #: The only row under `--canonical-pls4all-only`.
    canonical_binding: str = ""
    #: The sizes, besides each method's own cell, at which snapshots are tracked.
    snapshot_sizes: tuple[tuple[int, int], ...] = ()
    #: Parameter sets that `--regimes` runs each kind of data under, where a method has those parameters.
    regime_settings: Mapping[str, Params] = field(default_factory=dict)
    #: Given (params, n, p), why the cell cannot hold them, or None.
    check: Callable[[Params, int, int], str | None] | None = None
    #: The CSV's `kind` for each role, where it is not the role's name. It must end with that name.
    kinds: Mapping[Role, str] = field(default_factory=dict)
