"""What libn4m's randomised selectors compute where they depart from the published methods.

Unlike the oracles, these follow libn4m's random stream, so that it must match them seed for seed.
"""

from math import ceil
from typing import Any

import numpy as np

from .selector_parts import (
    Outputs,
    decaying_counts,
    describe,
    largest,
    mask_of,
    row,
    target,
    uve_outputs,
    vote,
)
from .selector_subsets import Fitness, SubsetModels, informative, iriv_rows

__all__ = ["describe"]


class _Stream:
    """SplitMix64 (Steele, Lea and Flood, 2014), libn4m's generator."""

    def __init__(self, seed: int, skipped: int = 0) -> None:
        self.seed, self.drawn = seed, skipped

    def bits(self, *shape: int) -> Any:
        first, self.drawn = self.drawn + 1, self.drawn + int(np.prod(shape))
        steps = np.arange(first, self.drawn + 1, dtype=np.uint64)
        bits = np.uint64(self.seed) + steps * np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
            bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
        return bits.reshape(shape)

    def uniform(self, *shape: int) -> Any:
        return (self.bits(*shape) >> np.uint64(11)) * 2.0**-53

    def below(self, bound: int) -> int:
        return int(self.bits()) % bound

    def permutation(self, size: int) -> Any:
        order = np.arange(size)
        for last in range(size - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order

    def favourite(self, scores: Any, among: Any, window: int = 1) -> Any:
        """The mask of one column from the better half of `among`, or its best `window` if that is more."""
        ranked = np.flatnonzero(among)[largest(scores[among], among.sum())]
        return np.arange(len(among)) == ranked[self.below(max(window, (len(ranked) + 1) // 2))]


def _unit_noise(data: Any, columns: int, stream: _Stream) -> Any:
    noise = stream.uniform(len(data.X), columns)
    return (noise - noise.mean(axis=0)) / noise.std(axis=0, ddof=1)


def uve_select(
    data: Any, n_components: int, noise_features: int, noise_seed: int, min_features: int
) -> Outputs:
    return uve_outputs(
        data, _unit_noise(data, noise_features, _Stream(noise_seed)), n_components, min_features
    )


def emcuve_select(
    data: Any,
    n_components: int,
    noise_features: int,
    noise_seed: int,
    n_ensembles: int,
    vote_threshold: float,
) -> Outputs:
    noises = (_unit_noise(data, noise_features, _Stream(noise_seed, member)) for member in range(n_ensembles))
    return vote([uve_outputs(data, noise, n_components, 0) for noise in noises], vote_threshold)


def scars_select(
    data: Any, n_components: int, n_iterations: int, min_features: int, sample_fraction: float, seed: int
) -> Outputs:
    stream, (n, p) = _Stream(seed), data.X.shape
    mask, totals, masks = np.ones(p, dtype=bool), np.zeros(p), []
    for kept in decaying_counts(p, min_features, n_iterations):
        rows = np.argsort(stream.bits(n))[: ceil(sample_fraction * n)]
        sizes = SubsetModels(data.X[rows], target(data)[rows], n_components).sizes(mask)
        totals += sizes / sizes.sum()
        mask = mask_of(data, largest(totals * mask, kept))
        masks.append(mask)
    errors = Fitness(data, n_components)(np.array(masks))
    return {"mask": masks[errors.argmin()], "rmse_by_iteration": row(errors), "best_rmse": errors.min()}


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
    stream, fitness = _Stream(seed), Fitness(data, n_components)
    weights, best_error = np.full(data.X.shape[1], 0.5), np.inf
    for _ in range(n_iterations):
        masks = stream.uniform(n_submodels, len(weights)) < weights
        masks = masks[masks.sum(axis=1) >= n_components]
        errors = fitness(masks)
        kept = masks[largest(-errors, max(1, int(ratio_kept * n_submodels + 0.5)))]
        weights = np.clip(kept.mean(axis=0), floor_probability, 1 - floor_probability)
        best_error = min(best_error, errors.min())
    return {"mask": weights > threshold, "final_probabilities": row(weights), "best_rmse": best_error}


def iriv_select(data: Any, n_components: int, max_rounds: int, seed: int) -> Outputs:
    stream, fitness = _Stream(seed), Fitness(data, n_components)
    mask = np.ones(data.X.shape[1], dtype=bool)
    for _ in range(max_rounds):
        rows = iriv_rows(mask)
        submodels = np.zeros((rows, len(mask)), dtype=bool)
        # A matrix with a submodel of fewer than two columns is drawn again, up to eight times in all.
        for _ in range(8):
            submodels[:, mask] = (
                np.transpose([stream.permutation(rows) for _ in range(mask.sum())]) >= rows // 2
            )
            if submodels.sum(axis=1).min() >= 2:
                break
        else:
            submodels[:, np.flatnonzero(mask)[:2]] = True
        before, mask = mask, informative(mask, submodels, fitness)
        if np.array_equal(before, mask):
            break
    return {"mask": mask}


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
    stream, fitness = _Stream(seed), Fitness(data, n_components)
    models = SubsetModels(data.X, target(data), n_components)
    overall = models.sizes(np.ones(data.X.shape[1], dtype=bool))
    state = mask_of(data, largest(overall, initial_size))
    best_error = error = fitness.of(state)
    visits = np.zeros(len(state))
    for _ in range(n_iterations):
        change = np.clip(state.sum() + stream.below(3) - 1, min_size, max_size) - state.sum()
        swap = change == 0 and not state.all()
        candidate = state.copy()
        if change < 0 or swap:
            candidate ^= stream.favourite(-models.sizes(state), state)
        if change > 0 or swap:
            candidate ^= stream.favourite(overall, ~state)
        proposed = fitness.of(candidate)
        if proposed <= error or stream.uniform() < np.exp((error - proposed) / (0.05 * error)):
            state, error = candidate, proposed
        best_error = min(best_error, error)
        visits += state
    return {
        "mask": mask_of(data, np.lexsort((-overall, -visits))[:top_k]),
        "inclusion_frequencies": row(visits / n_iterations),
        "best_rmse": best_error,
    }


class _RankedOperators:
    """The genetic operators. Each adds columns that are large in the full model and drops small ones."""

    def __init__(self, scores: Any, fewest: int, most: int, stream: _Stream) -> None:
        self.scores, self.fewest, self.most, self.stream = scores, fewest, most, stream

    def founder(self, index: int) -> Any:
        if index == 0:
            return np.isin(np.arange(len(self.scores)), largest(self.scores, self.most))
        mask = np.zeros(len(self.scores), dtype=bool)
        for remaining in range(self.fewest + index % (self.most - self.fewest + 1), 0, -1):
            mask |= self.stream.favourite(self.scores, ~mask, remaining)
        return mask

    def cross(self, first: Any, second: Any) -> Any:
        size = np.clip((first.sum() + second.sum()) // 2 + self.stream.below(3) - 1, self.fewest, self.most)
        child = first & second
        child[largest(self.scores * child, len(child))[size:]] = False
        while child.sum() < size:
            inherited = (first | second) & ~child
            child |= self.stream.favourite(self.scores, inherited if inherited.any() else ~child)
        return child

    def mutate(self, mask: Any) -> Any:
        move = self.stream.below(3)
        if move == 1 and mask.sum() < self.most:
            return mask | self.stream.favourite(self.scores, ~mask)
        if mask.sum() <= self.fewest or (move != 0 and mask.all()):
            return mask
        mask = mask ^ self.stream.favourite(-self.scores, mask)
        return mask if move == 0 else mask | self.stream.favourite(self.scores, ~mask)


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
    stream, fitness = _Stream(seed), Fitness(data, n_components)
    overall = SubsetModels(data.X, target(data), n_components).sizes(np.ones(data.X.shape[1], dtype=bool))
    operators = _RankedOperators(overall, min_features, max_features, stream)
    population = sorted(map(operators.founder, range(population_size)), key=fitness.of)
    for _ in range(n_generations - 1):
        parents, population = population[: max(2, population_size // 2)], population[:2]
        while len(population) < population_size:
            child = operators.cross(parents[stream.below(len(parents))], parents[stream.below(len(parents))])
            population.append(operators.mutate(child) if stream.uniform() < mutation_rate else child)
        population.sort(key=fitness.of)
    return {"mask": population[0], "best_rmse": fitness.of(population[0])}
