"""The R and Octave environments, and the general PLS libraries in them."""

from paritybench import Backend, Runtime, octave_environment, octave_runtime, r_environment, r_runtime

from .libraries import BACKENDS

R = r_environment(
    "r",
    "r-pls=2.9_0",
    "r-plsvarsel=0.9.13",
    "r-mass=7.3_66",
    "r-survival=3.8_9",
    "r-kernlab=0.9_33",
    "r-ape=5.8_1",
)
OCTAVE = octave_environment("octave")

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
