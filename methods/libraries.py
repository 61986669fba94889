"""The Python libraries that references use. None of these environments holds libn4m."""

from pathlib import Path

from paritybench import Backend, Environment, Runtime, python_runtime

BACKENDS = Path(__file__).resolve().parents[1] / "backends"

SCIENTIFIC = ("numpy==2.4.6", "scipy==1.17.1", "scikit-learn==1.9.1", "threadpoolctl==3.8.0")

_GENERAL = python_runtime(
    Environment("python-references", pip=(*SCIENTIFIC, "ikpls==6.1.2"), pip_download_mb=65)
)
_SPECIALIZED = python_runtime(
    Environment(
        "python-chemometrics",
        pip=(
            *SCIENTIFIC,
            "astartes==1.3.3",
            "chemotools==0.5.0",
            "diPLSlib==2.5.0",
            "multiblock-pls==1.1.0",
            "nirs4all-aom==0.10.4",
            "pybaselines==1.2.1",
            "pycaltransfer==0.1.8",
            "pyopls==20.3.post1",
            "PyWavelets==1.9.0",
            "statsmodels==0.15.0",
            "tensorly==0.10.0",
        ),
        pip_download_mb=130,
    )
)


def python_library(name: str, runtime: Runtime = _SPECIALIZED, *, general: bool = False) -> Backend:
    return Backend(
        f"ref_python_{name}", "external", runtime, BACKENDS / "python" / "references", general=general
    )


SCIKIT_LEARN = python_library("scikit_learn", _GENERAL, general=True)
IKPLS = python_library("ikpls", _GENERAL, general=True)
SCIPY = python_library("scipy", _GENERAL)
#: Oracles written from the paper, and the variants that reviews name.
NUMPY = python_library("numpy", _GENERAL)
ASTARTES = python_library("astartes")
CHEMOTOOLS = python_library("chemotools")
DIPLSLIB = python_library("diplslib")
MULTIBLOCK_PLS = python_library("multiblock_pls")
NIRS4ALL_AOM = python_library("nirs4all_aom")
PYBASELINES = python_library("pybaselines")
PYCALTRANSFER = python_library("pycaltransfer")
PYOPLS = python_library("pyopls")
PYWAVELETS = python_library("pywavelets")
STATSMODELS = python_library("statsmodels")
TENSORLY = python_library("tensorly")
