"""Ready-made environments for R, Octave and C++: the language, a compiler, and what its worker needs."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..files import BUNDLED
from .backends import Environment, Glue, Runtime

#: One compiler for the three languages, so that it is downloaded once.
_COMPILER = "gxx=16.2.0"
_SHARED = ("python=3.14.8", "numpy=2.5.5", "threadpoolctl=3.7.0", _COMPILER)
_SHARED_PIP = ("numpy==2.4.6", "threadpoolctl==3.8.0")


def _pins(*specifications: str) -> tuple[str, ...]:
    """One specification per package, the last one given, so that a suite can replace a default pin."""
    return tuple({re.split(r"[\s=<>!~\[]", each)[0]: each for each in specifications}.values())


def r_environment(name: str, *packages: str) -> Environment:
    """R 4.4 with these conda-forge packages. PARITYBENCH_R_PREFIX offers an installed R in its place."""
    worker = ("r-base=4.4.3", "rpy2=3.6.6", "r-data.table=1.18.6.1", "r-microbenchmark=1.5.0")
    return Environment(
        name,
        conda=_pins(*_SHARED, *worker, *packages),
        # A personal library comes first on R's path, and would hide the pinned packages.
        variables={"R_HOME": "{prefix}/lib/R", "R_LIBS_USER": "{prefix}/lib/R/library"},
        prefix_variable="PARITYBENCH_R_PREFIX",
        prefix_program="bin/R",
        prefix_pip=(*_SHARED_PIP, "rpy2==3.5.17"),
    )


def octave_environment(name: str, *packages: str) -> Environment:
    """Octave 10 with these conda-forge packages. PARITYBENCH_OCTAVE_PREFIX offers an installed one."""
    worker = ("octave=10.3.0", "oct2py=5.8.0", "octave_kernel=0.39.0", "metakernel=1.0.0")
    executable = {"OCTAVE_EXECUTABLE": "octave-cli"}
    return Environment(
        name,
        conda=_pins(*_SHARED, *worker, *packages),
        variables={
            **executable,
            "OCTAVE_HOME": "{prefix}",
            # mkoctfile remembers the compilers of the machine that built it.
            "CC": "gcc",
            "CXX": "g++",
            "CXXLD": "g++",
        },
        prefix_variable="PARITYBENCH_OCTAVE_PREFIX",
        prefix_program="bin/octave-cli",
        prefix_pip=(*_SHARED_PIP, "oct2py==5.8.0", "octave-kernel==0.39.0", "metakernel==1.0.0"),
        prefix_variables=executable,
    )


def cpp_runtime(*sources: Path, packages: Sequence[str] = (), flags: Sequence[str] = ("-O2",)) -> Runtime:
    """A C++ worker, compiled from these files beside the stock headers, with these conda-forge packages."""
    environment = Environment("cpp", conda=_pins(_COMPILER, "nlohmann_json=3.12.0", "zlib=1.3.2", *packages))
    units = [source.name for source in sources if source.suffix in (".cpp", ".cc", ".cxx")]
    glue = Glue(
        (BUNDLED / "backends" / "cpp" / "stock", *sources),
        ("g++", "-std=c++17", *units, "-o", "worker", *flags, "-lz"),
    )
    return Runtime("C++", environment, ("{glue}/worker",), glue)
