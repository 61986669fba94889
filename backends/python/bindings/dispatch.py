"""Find a tier's function for a method among the files named after the tier."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import pls4all


@cache
def _functions(tier: str) -> dict[str, Callable[..., Any]]:
    files = sorted(Path(__file__).parent.glob(f"{tier}_*.py"))
    modules = [import_module(f".{file.stem}", __package__) for file in files]
    return {
        name: value
        for module in modules
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__
    }


def bind_in(tier: str, api: str, call: Any) -> Callable[[], Any]:
    function = _functions(tier).get(call.function)
    if function is None:
        raise NotImplementedError(f"{api} has no {call.method}")
    return partial(function, call.data, **call.params)


def describe() -> dict[str, str]:
    return {
        "library": pls4all._ffi.lib._name,
        "pls4all": pls4all.__version__,
        "libn4m": pls4all.version(),
        "build_info": pls4all.build_info(),
    }
