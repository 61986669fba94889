"""A suite over a tiny C library, so that a test can compile any build that it needs."""

import subprocess

from support import paritybench

_LIBRARY = """
#include <stdlib.h>
#include <unistd.h>

#ifndef FACTOR
#define FACTOR 1
#endif

#ifndef WITHOUT
double twice(double x) {
#ifdef CRASH
    abort();
#endif
#ifdef SLOW
    usleep(2000);
#endif
    return 2 * x * FACTOR;
}
#endif

#ifdef REFUSED
int refused;
#endif
"""

_REGISTRY = """
from pathlib import Path

from paritybench import Backend, Cell, Library, Method, Observation, Reference, Suite, python_runtime

HERE, PYTHON = Path(__file__).parent, python_runtime()
ORACLE = Backend("ref_python_oracle", "external", PYTHON, HERE)


def method(name, *functions, rule=Observation("values").rule):
    references = tuple(Reference(ORACLE, "oracle.py", "paper", "By definition.", f) for f in functions)
    observations = (Observation("values"), Observation("extra", rule))
    return Method(name, name, Cell(5, 2), {}, {"X": "X"}, observations, references)


SUITE = Suite(
    "tiny",
    [
        method("judged", "twice"),
        method("unjudged"),
        method("wrong", "thrice"),
        method("extra", "one", rule=None),
    ],
    [Backend(role, role, PYTHON, HERE / f"{role}.py") for role in ("core", "binding")],
    HERE,
    Library("libtiny", "TINY", "libtiny*.so", "tiny", distributions=("tiny",)),
)
"""

_ORACLE = """
def twice(data): return {"values": 2 * data.X[:, 0]}
def thrice(data): return {"values": 3 * data.X[:, 0]}
def one(data): return {"values": data.X[:, 0]}
"""

_CORE = """
import ctypes, os

library = ctypes.CDLL(os.environ["TINY"])

def describe():
    return {"library": library._name}

def bind(call):
    if not hasattr(library, "twice"):
        raise NotImplementedError("no twice | <b>here</b> [x](y)")
    library.twice.restype, library.twice.argtypes = ctypes.c_double, [ctypes.c_double]
    column, name = call.data.X[:, 0], "extra" if call.method == "extra" else "values"
    return lambda: {"values": column, name: [library.twice(x) for x in column]}
"""

# As n4m does, it answers with another file where it does not like the build.
_BINDING = """
from .core import bind, library

def describe():
    return {"library": __file__ if hasattr(library, "refused") else library._name}
"""


class Tiny:
    def __init__(self, folder):
        self.folder = folder
        for name, text in {
            "registry": _REGISTRY,
            "oracle": _ORACLE,
            "core": _CORE,
            "binding": _BINDING,
        }.items():
            (folder / f"{name}.py").write_text(text)

    def build(self, name, *defines):
        """Gives NAME=PATH."""
        file = self.folder / f"libtiny-{name}.so"
        command = ["cc", "-shared", "-fPIC", *(f"-D{each}" for each in defines), "-o", file, "-xc", "-"]
        subprocess.run(command, input=_LIBRARY, text=True, check=True)
        return f"{name}={file}"

    def __call__(self, *arguments, **variables):
        return paritybench(self.folder, *arguments, "--registry", "registry.py", **variables)


def sections(markdown):
    """Each heading's text."""
    return {part.partition("\n")[0]: part.partition("\n")[2] for part in markdown.split("\n### ")[1:]}
