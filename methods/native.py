"""The pls4all rows outside Python. All five reach libn4m through one C++ layer, compiled into each."""

from paritybench import Backend, Environment, Glue, Runtime

from .libraries import BACKENDS

_CPP = BACKENDS / "cpp"
_LAYER = _CPP / "layer"

# The compiler is the one in the R and Octave environments, so it is downloaded once for the three.
_COMPILER = Environment("cpp", conda=("gxx=16.2.0", "nlohmann_json=3.12.0", "zlib=1.3.2"))

# libn4m does the computing. A higher level would only lengthen the first run.
_COMPILE = ("g++", "-std=c++17", "-O1")

_WORKER = Runtime(
    "C++",
    _COMPILER,
    ("{glue}/worker",),
    Glue(
        (_LAYER, _CPP / "slot.hpp", _CPP / "tables.hpp", _CPP / "worker.cpp"),
        (*_COMPILE, "worker.cpp", "-o", "worker", "-lz", "-ldl"),
    ),
)

CPP = [Backend("cpp", "core", _WORKER, _CPP / "worker.cpp")]
OTHERS: list[Backend] = []
