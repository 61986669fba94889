"""The pls4all rows outside Python. All five reach libn4m through one C++ layer, compiled into each."""

from pathlib import Path

from paritybench import Backend, Glue, Runtime, cpp_runtime, octave_runtime, r_runtime

from .libraries import BACKENDS
from .r_and_octave import OCTAVE, R

_CPP, _R, _OCTAVE = BACKENDS / "cpp", BACKENDS / "r", BACKENDS / "octave"
_LAYER = _CPP / "layer"

# libn4m does the computing: more than -O1 would only lengthen the first run.
_CPP_RUNTIME = cpp_runtime(_LAYER, _CPP / "slot.hpp", _CPP / "worker.cpp", flags=("-O1", "-ldl"))
_R_RUNTIME = r_runtime(R, Glue((_LAYER, _R / "n4m_r.cpp"), ("R", "CMD", "SHLIB", "n4m_r.cpp")))
_OCTAVE_RUNTIME = octave_runtime(
    OCTAVE, Glue((_LAYER, _OCTAVE / "n4m_mex.cpp"), ("mkoctfile", "--mex", "-std=c++17", "-s", "n4m_mex.cpp"))
)

_R_NOTE = "paritybench's own binding onto libn4m, not pls4all's R package"
_OCTAVE_NOTE = "paritybench's own binding onto libn4m, not pls4all's toolbox; Octave stands in for MATLAB"


def _stand_in(name: str, runtime: Runtime, note: str, adapter: Path, *helpers: str) -> Backend:
    sources = tuple(adapter.with_name(helper) for helper in helpers)
    return Backend(name, "binding", runtime, adapter, sources, stand_in=True, note=note)


_R_SHARED = ("n4m_matrix.R", "observations.R")
_OCTAVE_SHARED = ("n4m_observer.m", "n4m_own.m", "N4mBox.m")

CPP = [Backend("cpp", "core", _CPP_RUNTIME, _CPP / "worker.cpp")]
OTHERS = [
    _stand_in("r_tier1", _R_RUNTIME, _R_NOTE, _R / "tier1.R", *_R_SHARED),
    _stand_in("r_tier2", _R_RUNTIME, _R_NOTE, _R / "tier2.R", *_R_SHARED, "n4m_formula.R"),
    _stand_in("matlab_tier1", _OCTAVE_RUNTIME, _OCTAVE_NOTE, _OCTAVE / "n4m_tier1.m", *_OCTAVE_SHARED),
    _stand_in(
        "matlab_tier2",
        _OCTAVE_RUNTIME,
        _OCTAVE_NOTE,
        _OCTAVE / "n4m_tier2.m",
        *_OCTAVE_SHARED,
        "N4mEstimator.m",
    ),
]
