"""The contract for pls4all. Each family of methods has a file in `methods/`."""

from pathlib import Path

from methods.canonical import METHODS
from methods.catalog import catalog
from methods.native import CPP, OTHERS
from methods.python_rows import PYTHON
from paritybench import Library, Params, Suite


def too_many_components(params: Params, n: int, p: int) -> str | None:
    """Centred data has rank n - 1 at most, and past its rank no reference is a usable oracle."""
    for name in ("n_components", "max_components"):
        if isinstance(params.get(name), int) and not 1 <= params[name] <= min(n - 1, p):
            return f"{name} is {params[name]}, but this cell allows 1 to {min(n - 1, p)} components"
    return None


SUITE = Suite(
    "pls4all",
    METHODS,
    backends=[*CPP, *PYTHON, *OTHERS],
    tracked=Path(__file__).parent / "results",
    library=Library(
        "libn4m",
        variable="N4M_LIB_PATH",
        pattern="libn4m*.so*",
        package="pls4all",
        distributions=("pls4all", "nirs4all-methods"),
        presets=("dev-release", "blas-on", "omp-on", "blas-omp"),
        preset_folder="build/{name}/cpp/src",
        preferred="blas-omp",
    ),
    catalog=catalog,
    canonical_binding="registry_pls4all",
    snapshot_sizes=((100, 50),),
    regime_settings={"scaled": {"scale_x": True}, "unscaled": {"scale_x": False}},
    check=too_many_components,
    kinds={"core": "n4m_core", "binding": "pls4all_binding"},
)
