"""pls4all's own Python bindings. They run in the engine's interpreter, where the wheels are installed."""

from paritybench import Backend, python_runtime

from .libraries import BACKENDS

_FOLDER, _PYTHON = BACKENDS / "python" / "bindings", python_runtime()


def _tier(tier: str) -> Backend:
    methods = tuple(sorted(_FOLDER.glob(f"{tier}_*.py")))
    return Backend(f"python_{tier}", "binding", _PYTHON, _FOLDER / f"{tier}.py", methods, watch=("pls4all",))


PYTHON = [
    _tier("tier1"),
    _tier("tier2"),
    Backend("registry_pls4all", "binding", _PYTHON, _FOLDER / "n4m_roles.py", watch=("n4m",)),
]
