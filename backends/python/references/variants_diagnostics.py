"""The distances on libn4m's NIPALS model, which stops where scikit-learn's does by default."""

from functools import partial

from sklearn.cross_decomposition import PLSRegression

from . import chemotools_diagnostics as converged
from .chemotools_diagnostics import describe

__all__ = ["describe"]

_EARLY = partial(PLSRegression, scale=False, tol=1e-6)

pls_diagnostic_t2 = partial(converged.pls_diagnostic_t2, pls=_EARLY)
pls_diagnostic_q = partial(converged.pls_diagnostic_q, pls=_EARLY)
pls_diagnostic_dmodx = partial(converged.pls_diagnostic_dmodx, pls=_EARLY)
pls_monitoring = partial(converged.pls_monitoring, pls=_EARLY)
