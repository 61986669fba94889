"""The randomised subset searches, written from their papers."""

from typing import Any

import numpy as np

from .selector_parts import Outputs, decaying_counts, largest, mask_of, ratio, row, target
from .selector_subsets import Fitness, SubsetModels, informative, iriv_rows

Random = np.random.Generator


def describe() -> dict[str, str]:
    return {"numpy": np.__version__}


def _frog(
    data: Any,
    units: Any,
    n_components: int,
    n_iterations: int,
    start: int,
    limits: tuple[int, int],
    seed: int,
) -> tuple[Any, Outputs]:
    """Random frog (Li, Xu and Liang, 2012) over the column masks in `units`: each one's share of steps."""
    random, fitness = np.random.default_rng(seed), Fitness(data, n_components)
    models = SubsetModels(data.X, target(data), n_components)
    state = random.choice(len(units), start, replace=False)
    error = fitness.of(units[state].any(axis=0))
    best_error, best_state, visits = error, state, np.zeros(len(units))
    for _ in range(n_iterations):
        size = int(np.clip(round(random.normal(len(state), 0.3 * len(state))), *limits))
        outside = random.permutation(np.setdiff1d(np.arange(len(units)), state))
        pool = np.r_[state, outside[: 3 * max(0, size - len(state))]]
        candidate = pool[largest(units[pool] @ models.sizes(units[pool].any(axis=0)), size)]
        proposed = fitness.of(units[candidate].any(axis=0))
        if proposed <= error or random.random() < 0.1 * error / proposed:
            state, error = candidate, proposed
        if error < best_error:
            best_error, best_state = error, state
        visits[state] += 1
    best_columns = np.flatnonzero(units[best_state].any(axis=0))
    return visits / n_iterations, {"best_rmse": best_error, "best_indices": best_columns}


def random_frog_select(
    data: Any,
    n_components: int,
    top_k: int,
    n_iterations: int,
    initial_size: int,
    min_size: int,
    max_size: int,
    seed: int,
) -> Outputs:
    columns = np.eye(data.X.shape[1], dtype=bool)
    shares, best = _frog(data, columns, n_components, n_iterations, initial_size, (min_size, max_size), seed)
    return {"mask": mask_of(data, largest(shares, top_k)), "inclusion_frequencies": row(shares), **best}


def irf_select(
    data: Any,
    n_components: int,
    top_k: int,
    n_iterations: int,
    window_size: int,
    initial_intervals: int,
    seed: int,
) -> Outputs:
    """Yun et al. (2013): random frog over every window of one width."""
    starts = range(data.X.shape[1] - window_size + 1)
    windows = np.array([mask_of(data, range(start, start + window_size)) for start in starts])
    shares, best = _frog(
        data, windows, n_components, n_iterations, initial_intervals, (2, len(windows)), seed
    )
    mask = windows[largest(shares, top_k)].any(axis=0)
    return {"mask": mask, "probability": row(shares), "best_rmse": best["best_rmse"]}


def _resized(mask: Any, fewest: int, most: int, random: Random) -> Any:
    """The mask, with columns added or dropped at random until their count is within the limits."""
    order = largest(mask + random.random(len(mask)), int(np.clip(mask.sum(), fewest, most)))
    return np.isin(np.arange(len(mask)), order)


def ga_select(
    data: Any,
    n_components: int,
    n_generations: int,
    population_size: int,
    min_features: int,
    max_features: int,
    mutation_rate: float,
    seed: int,
) -> Outputs:
    """Leardi, Boggia and Terrile (1992): a random start, uniform crossover, and survival of the fittest."""
    random, fitness = np.random.default_rng(seed), Fitness(data, n_components)
    shape = population_size, data.X.shape[1]

    def admissible(masks: Any) -> Any:
        return np.array([_resized(mask, min_features, max_features, random) for mask in masks])

    population = admissible(random.random(shape) < (min_features + max_features) / 2 / shape[1])
    errors = fitness(population)
    for _ in range(n_generations - 1):
        parents = random.choice(population, (2, population_size), p=(1 / errors) / np.sum(1 / errors))
        crossed = np.where(random.random(shape) < 0.5, *parents)
        children = admissible(crossed ^ (random.random(shape) < mutation_rate))
        population, errors = np.vstack([population, children]), np.r_[errors, fitness(children)]
        survivors = largest(-errors, population_size)
        population, errors = population[survivors], errors[survivors]
    return {"mask": population[errors.argmin()], "best_rmse": errors.min()}


def pso_select(
    data: Any,
    n_components: int,
    n_swarm: int,
    n_iterations: int,
    w: float,
    c1: float,
    c2: float,
    v_max: float,
    seed: int,
) -> Outputs:
    """Kennedy and Eberhart (1997): a bit is drawn with the logistic of its velocity."""
    random, fitness, p = np.random.default_rng(seed), Fitness(data, n_components), data.X.shape[1]

    def draw(velocity: Any) -> Any:
        return _resized(random.random(p) < 1 / (1 + np.exp(-velocity)), n_components, p, random)

    velocities = np.zeros((n_swarm, p))
    positions = np.array([draw(velocity) for velocity in velocities], dtype=float)
    bests, errors, visits = positions.copy(), fitness(positions), np.zeros(p)
    for _ in range(n_iterations):
        for index, position in enumerate(positions):
            own = c1 * random.random(p) * (bests[index] - position)
            social = c2 * random.random(p) * (bests[errors.argmin()] - position)
            velocities[index] = np.clip(w * velocities[index] + own + social, -v_max, v_max)
            positions[index] = draw(velocities[index])
            if (error := fitness.of(positions[index])) < errors[index]:
                bests[index], errors[index] = positions[index], error
        visits += positions.mean(axis=0)
    return {
        "mask": bests[errors.argmin()],
        "inclusion_frequencies": row(visits / n_iterations),
        "best_rmse": errors.min(),
    }


def _binary_matrix(rows: int, shares: Any, random: Random) -> Any:
    """Binary matrix sampling: each column has its share of ones, in rows drawn at random."""
    return random.permuted(np.arange(rows)[:, None] < np.round(rows * shares), axis=0)


def vissa_select(
    data: Any,
    n_components: int,
    n_iterations: int,
    n_submodels: int,
    ratio_kept: float,
    threshold: float,
    floor_probability: float,
    seed: int,
) -> Outputs:
    """Deng et al. (2014): a column's next weight is its frequency among the best submodels."""
    random, fitness = np.random.default_rng(seed), Fitness(data, n_components)
    weights, best_error = np.full(data.X.shape[1], 0.5), np.inf
    for _ in range(n_iterations):
        masks = _binary_matrix(n_submodels, weights, random)
        errors = fitness(masks)
        kept = masks[largest(-errors, max(1, round(ratio_kept * n_submodels)))]
        weights = np.clip(kept.mean(axis=0), floor_probability, 1 - floor_probability)
        best_error = min(best_error, errors.min())
    return {"mask": weights > threshold, "final_probabilities": row(weights), "best_rmse": best_error}


#: SCARS fits this many resamples in each iteration. libn4m has no such parameter.
_SCARS_RESAMPLES = 20


def scars_select(
    data: Any, n_components: int, n_iterations: int, min_features: int, sample_fraction: float, seed: int
) -> Outputs:
    """Zheng et al. (2012): CARS, with a coefficient's stability over resamples in place of its size."""
    random, y, (n, p) = np.random.default_rng(seed), target(data), data.X.shape
    mask, masks = np.ones(p, dtype=bool), []
    for count in decaying_counts(p, min_features, n_iterations):
        samples = (random.permutation(n)[: round(sample_fraction * n)] for _ in range(_SCARS_RESAMPLES))
        models = (SubsetModels(data.X[rows], y[rows], n_components) for rows in samples)
        fits = np.vstack([model.coefficients(mask[None]) for model in models])[:, mask]
        stability = ratio(np.abs(fits.mean(axis=0)), fits.std(axis=0, ddof=1))
        kept = largest(stability, count)
        drawn = np.unique(random.choice(kept, p, p=stability[kept] / stability[kept].sum()))
        mask = mask_of(
            data, np.flatnonzero(mask)[drawn if len(drawn) >= min_features else kept[:min_features]]
        )
        masks.append(mask)
    errors = Fitness(data, n_components)(np.array(masks))
    return {"mask": masks[errors.argmin()], "rmse_by_iteration": row(errors), "best_rmse": errors.min()}


def _pruned(mask: Any, fitness: Fitness) -> Any:
    """Backward elimination, for as long as dropping a column lowers the error."""
    while mask.sum() > 1:
        trials = mask & ~np.eye(len(mask), dtype=bool)[mask]
        errors = fitness(trials)
        if errors.min() >= fitness.of(mask):
            break
        mask = trials[errors.argmin()]
    return mask


def iriv_select(data: Any, n_components: int, max_rounds: int, seed: int) -> Outputs:
    """Yun et al. (2014): rounds until every column is informative, and then backward elimination."""
    random, fitness = np.random.default_rng(seed), Fitness(data, n_components)
    mask = np.ones(data.X.shape[1], dtype=bool)
    for _ in range(max_rounds):
        kept = informative(mask, _binary_matrix(iriv_rows(mask), 0.5 * mask, random), fitness)
        if np.array_equal(kept, mask):
            return {"mask": _pruned(mask, fitness)}
        mask = kept
    return {"mask": mask}
