"""What every call of pls4all's function API starts with."""

import os
from functools import cache
from typing import Any

import pls4all


@cache
def context() -> Any:
    """The worker's one context, at the row's thread count."""
    ctx = pls4all.Context()
    ctx.num_threads = int(os.environ["PARITYBENCH_THREADS"])
    return ctx


def config(
    n_components: int,
    solver: str = "simpls",
    *,
    algorithm: str = "pls_regression",
    scale_x: bool = False,
    scale_y: bool = False,
    **settings: Any,
) -> Any:
    """A `Config`. Unlike a bare one, it scales nothing unless asked."""
    cfg = pls4all.Config()
    cfg.algorithm = pls4all.Algorithm[algorithm.upper()]
    cfg.solver = pls4all.Solver[solver.upper()]
    cfg.n_components, cfg.scale_x, cfg.scale_y = n_components, scale_x, scale_y
    for name, value in settings.items():
        if not hasattr(cfg, name):
            raise TypeError(f"pls4all.Config has no setting {name!r}")
        setattr(cfg, name, value)
    return cfg


def fitted_model(data: Any, cfg: Any) -> dict[str, Any]:
    """The observations of a method that `Model.fit` serves."""
    ctx = context()
    model = pls4all.Model.fit(ctx, cfg, data.X, data.y)
    return {
        "predictions": model.predict(ctx, data.X),
        "heldout": lambda: model.predict(ctx, data.X_heldout),
        "coefficients": lambda: model.coefficients,
    }
