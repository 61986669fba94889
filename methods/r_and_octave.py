"""The R and Octave environments, and the general PLS libraries in them."""

from paritybench import Backend, Environment, Runtime, octave_runtime, r_runtime

from .libraries import BACKENDS


def r_environment(name: str, *packages: str) -> Environment:
    """An R of the version among `packages`, with what the worker needs."""
    return Environment(name, conda=(*packages, "rpy2", "numpy", "threadpoolctl"))


R = r_environment("r", "r-base=4.4.3", "r-pls", "r-plsvarsel", "r-mass", "r-survival", "r-kernlab")
OCTAVE = Environment("octave", conda=("octave=10.3.0",))

_R_REFERENCES = r_runtime(R)


def r_library(name: str, runtime: Runtime = _R_REFERENCES, *, general: bool = False) -> Backend:
    return Backend(f"ref_r_{name}", "external", runtime, BACKENDS / "r" / "references", general=general)


R_PLS = r_library("pls", general=True)
R_PLSVARSEL = r_library("plsvarsel")
PLSREGRESS = Backend(
    "ref_matlab_plsregress",
    "external",
    octave_runtime(OCTAVE),
    BACKENDS / "octave" / "references",
    general=True,
)
