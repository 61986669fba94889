"""The public API: everything that a registry file needs to declare a suite."""

from .registry.backends import (
    CURRENT,
    Backend,
    Environment,
    Glue,
    Library,
    Runtime,
    octave_runtime,
    python_runtime,
    r_runtime,
)
from .registry.languages import cpp_runtime, octave_environment, r_environment
from .registry.methods import Cell, Invariant, Method, Params, Reference, Replicates, Suite
from .registry.rules import (
    ComponentSign,
    Distribution,
    MaxAbs,
    Observation,
    RelativeRMSE,
    SameLabels,
    SameSet,
    Scale,
    SortedRows,
)
from .registry.sample import Array, Sample

__all__ = [
    "CURRENT",
    "Array",
    "Backend",
    "Cell",
    "ComponentSign",
    "Distribution",
    "Environment",
    "Glue",
    "Invariant",
    "Library",
    "MaxAbs",
    "Method",
    "Observation",
    "Params",
    "Reference",
    "RelativeRMSE",
    "Replicates",
    "Runtime",
    "SameLabels",
    "SameSet",
    "Sample",
    "Scale",
    "SortedRows",
    "Suite",
    "cpp_runtime",
    "octave_environment",
    "octave_runtime",
    "python_runtime",
    "r_environment",
    "r_runtime",
]
