"""The 73 canonical methods."""

from . import aom, diagnostics, heads, linear, multiblock, regression, selectors, transfer

METHODS = [
    method
    for family in (linear, regression, heads, multiblock, diagnostics, transfer, aom, selectors)
    for method in family.METHODS
]
