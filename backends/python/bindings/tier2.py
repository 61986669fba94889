"""`python_tier2`: pls4all's scikit-learn classes. Its methods are in the `tier2_*.py` files."""

from functools import partial

from .dispatch import bind_in, describe

__all__ = ["bind", "describe"]

bind = partial(bind_in, "tier2", "pls4all.sklearn")
