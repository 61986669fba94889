"""The plan: cells, each with the rows that are compared and timed together."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..environments.builds import Build
from ..registry.backends import Backend
from ..registry.methods import Method, Params, Reference, Suite


@dataclass(frozen=True)
class Dataset:
    """Generated data of one regime, or the user's own table."""

    name: str
    n: int
    p: int
    seed: int
    #: The user's table, converted: an `.npz` of X, y and X_heldout that is named by its content.
    source: Path | None = None

    @property
    def stem(self) -> str:
        return f"data_{self.n}x{self.p}_seed{self.seed}"


@dataclass(frozen=True, eq=False)
class Row:
    """One backend at one thread count on one build."""

    backend: Backend
    threads: int
    build: Build
    #: What an external backend runs; None where it has nothing for the method.
    reference: Reference | None = None
    #: True: its backend is one of those that the suite tests, as an external one may be.
    under_test: bool = False

    @cached_property
    def name(self) -> str:
        """Tells the rows of a cell apart."""
        return f"{self.backend.name} t{self.threads} {self.build.label}".rstrip()

    @property
    def external(self) -> bool:
        return self.backend.role == "external"

    @property
    def adapter(self) -> Path | None:
        if self.external:
            return self.reference.adapter if self.reference else None
        return self.backend.adapter


@dataclass(frozen=True, eq=False)
class Job:
    """A cell: one method with one set of parameters on one data set."""

    method: Method
    dataset: Dataset
    #: The CSV's `dataset`: the data's name, and that of any parameter setting.
    label: str
    params: Params
    rows: tuple[Row, ...]
    #: The flags of `run` that select this cell.
    flags: tuple[str, ...]

    @cached_property
    def name(self) -> str:
        label = "" if self.label == "default" else f" {self.label}"
        return f"{self.method.name} {self.dataset.n}x{self.dataset.p}{label}"

    @property
    def canonical(self) -> bool:
        cell = self.method.cell
        return (cell.n, cell.p, cell.regime) == (self.dataset.n, self.dataset.p, self.label)

    @property
    def as_registered(self) -> bool:
        """False if the user chose its data, seed or parameters."""
        return not {"--param", "--seed-base", "--data"}.intersection(self.flags)

    def essential(self, row: Row) -> bool:
        """The rows under test and the oracle's. Without a secondary reference a run is still whole."""
        return row.under_test or row.reference is self.method.oracle

    def request(self, reference: Reference | None) -> dict[str, Any]:
        """What is asked of an adapter, besides its inputs. References never see the library's hints."""
        method = self.method
        return {
            "function": (reference.function if reference else "") or method.function or method.name,
            "method": method.name,
            "target": "" if reference else method.target,
            "options": {} if reference else dict(method.options),
            "params": dict(self.params),
        }

    @property
    def wanted(self) -> list[str]:
        """The observations to ask for; empty for all that a row has, which invariants may draw on."""
        return [] if self.method.invariants else [each.name for each in self.method.observations]


@dataclass(frozen=True)
class Plan:
    suite: Suite
    jobs: tuple[Job, ...]
    builds: tuple[Build, ...]
    #: How many methods there were to select from.
    registered: int
    #: True: no reference may start, so every oracle must come from a snapshot.
    snapshots_only: bool = False
    notes: tuple[str, ...] = ()
