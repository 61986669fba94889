"""Ready-made R and Octave environments: the language, a C++ compiler, and what the stock worker needs."""

import re

from .backends import Environment

_SHARED = ("python=3.14.8", "numpy=2.5.5", "threadpoolctl=3.7.0", "gxx=16.2.0")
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
