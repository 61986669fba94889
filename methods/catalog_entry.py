"""What the catalog's tables say of a method, beyond what libn4m's manifest says."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from paritybench import Array, Cell, ComponentSign, Reference, Sample

from . import libraries

Input = str | Callable[[Sample], Array]

SPECTRA = Cell(40, 64, "spectra")
#: For methods that regress on every column, and so need more rows than columns.
TALL = Cell(80, 12)


@dataclass(frozen=True)
class Entry:
    summary: str
    #: The canonical oracle. Its function is by default named after the last part of the manifest id.
    oracle: Reference | None = None
    #: Laid over the manifest's defaults.
    params: Mapping[str, Any] = field(default_factory=dict)
    #: Laid over the inputs that the manifest requires.
    inputs: Mapping[str, Input] = field(default_factory=dict)
    cell: Cell = SPECTRA
    #: The result entries that the oracle gives, where the method's role does not name them.
    outputs: tuple[str, ...] = ()
    #: Result entries that the oracle lacks, for Gate 1 alone.
    further_outputs: tuple[str, ...] = ()
    normalize: tuple[ComponentSign, ...] = ()
    variants: Mapping[str, Reference] = field(default_factory=dict)


# Each takes the reference's kind and convention.
astartes = partial(Reference, libraries.ASTARTES, "astartes_catalog.py")
chemotools = partial(Reference, libraries.CHEMOTOOLS, "chemotools_catalog.py")
numpy = partial(Reference, libraries.NUMPY, "numpy_catalog.py")
pybaselines = partial(Reference, libraries.PYBASELINES, "pybaselines_catalog.py")
pywavelets = partial(Reference, libraries.PYWAVELETS, "pywavelets_catalog.py")
scikit_learn = partial(Reference, libraries.SCIKIT_LEARN, "scikit_learn_catalog.py")
scipy = partial(Reference, libraries.SCIPY, "scipy_catalog.py")
