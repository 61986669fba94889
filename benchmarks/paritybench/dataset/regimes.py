"""Generated data. Only +, -, * and / on whole arrays: a matrix product or libm would round by machine."""

from collections.abc import Callable

import numpy as np

from ..registry.sample import Array, Draws, Sample

_FACTORS = 6
_INFORMATIVE = 8


def combine(weights: Array, parts: Array) -> Array:
    """`weights @ parts`, summed in a fixed order."""
    total = np.zeros((weights.shape[0], parts.shape[1]))
    for index in range(parts.shape[0]):
        total += weights[:, index, None] * parts[index]
    return total


def respond(draws: Draws, stream: str, features: Array, targets: int) -> Array:
    """Targets that depend on a few evenly spaced columns, with noise and an intercept."""
    columns = np.unique(np.arange(_INFORMATIVE) * features.shape[1] // _INFORMATIVE)
    sizes = 0.5 + draws.uniform(f"{stream} sizes", targets, len(columns)).T
    signs = np.where(draws.uniform(f"{stream} signs", targets, len(columns)).T < 0.5, -1.0, 1.0)
    noise = draws.noise(f"{stream} noise", targets, len(features)).T
    return 5.0 + combine(features[:, columns], sizes * signs) + 0.3 * noise


def _correlated(draws: Draws, rows: int, p: int, targets: int = 1) -> tuple[Array, Array]:
    """Latent factors plus noise. Columns differ in mean and spread, so centring and scaling both matter."""
    loadings = draws.noise("loadings", _FACTORS, p) / np.arange(1.0, _FACTORS + 1)[:, None]
    signal = combine(draws.noise("scores", rows, _FACTORS), loadings) + 0.7 * draws.noise("noise", rows, p)
    X = signal * (0.5 + 1.5 * draws.uniform("spread", p)) + 2.0 * draws.noise("means", p)
    return X, respond(draws, "y", signal, targets)


def _spectra(draws: Draws, rows: int, p: int) -> tuple[Array, Array]:
    """Mixtures of overlapping Lorentzian bands with scatter and a sloping baseline, all within (0, 1)."""
    position, bands = np.arange(p) / p, 12
    centre, width = draws.uniform("centres", bands, 1), 0.015 + 0.05 * draws.uniform("widths", bands, 1)
    distance = (position - centre) / width
    amounts = 0.2 + 0.8 * draws.uniform("amounts", rows, bands)
    absorbed = combine(amounts, 1.0 / (1.0 + distance * distance))
    gain, offset, slope = draws.uniform("scatter", 3, rows, 1)
    raw = 0.2 + (0.3 + 0.1 * gain) * absorbed + 0.1 * offset + 0.15 * slope * position
    raw += 0.003 * draws.noise("noise", rows, p)
    return raw / (1.0 + raw), respond(draws, "y", 4.0 * amounts, 1)


def _degenerate_columns(draws: Draws, rows: int, p: int) -> tuple[Array, Array]:
    X, y = _correlated(draws, rows, p)
    X[:, p // 3] = 3.0
    X[:, -1] = X[:, 0]
    return X, y


def _offset(draws: Draws, rows: int, p: int) -> tuple[Array, Array]:
    X, y = _correlated(draws, rows, p)
    return X + 1e6, y + 1e3


def _tiny(draws: Draws, rows: int, p: int) -> tuple[Array, Array]:
    X, y = _correlated(draws, rows, p)
    return X * 1e-8, y * 1e-8


#: `wide` is the default data at another shape, which the plan chooses.
GENERATORS: dict[str, Callable[[Draws, int, int], tuple[Array, Array]]] = {
    "default": _correlated,
    "spectra": _spectra,
    "wide": _correlated,
    "multi_target": lambda draws, rows, p: _correlated(draws, rows, p, targets=3),
    "degenerate_columns": _degenerate_columns,
    "offset": _offset,
    "tiny": _tiny,
}


def generate(regime: str, n: int, p: int, seed: int) -> Sample:
    """n training rows, and 10 to 50 held-out rows from the same population."""
    X, y = GENERATORS[regime](Draws(seed), n + min(50, max(10, n // 5)), p)
    return Sample(seed, X[:n], y[:n], X[n:])
