"""`python_tier1`: pls4all's function API. Its methods are in the `tier1_*.py` files."""

from functools import partial

from .dispatch import bind_in, describe

__all__ = ["bind", "describe"]

bind = partial(bind_in, "tier1", "pls4all's function API")
