"""The verdict rules, on arrays alone."""

import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from paritybench import Cell, ComponentSign, Invariant, Method, Observation, RelativeRMSE, SameSet
from paritybench.dataset.regimes import GENERATORS, generate
from paritybench.gates.compare import compare, compare_distributions
from paritybench.gates.rulings import gate_1, gate_2
from paritybench.records.arrays import standard
from paritybench.records.statistics import median_interval

NAN, INF = np.nan, np.inf


def column(values):
    return standard(np.array(values, dtype=float))


def keyed(*pairs):
    return standard(np.array(list(pairs), dtype=[("key", "U8"), ("value", "f8")]))


@pytest.mark.parametrize(
    ("got", "want", "rule", "verdict"),
    [
        ([1, 2 + 9e-7], [1, 2], None, "exact"),
        ([1, 2 + 2e-6], [1, 2], None, "drift"),
        ([1e6 + 1e-5], [1e6], None, "drift"),
        ([2e-9], [1e-9], None, "divergent"),
        ([1e-12], [0], None, "divergent"),
        ([0], [0], None, "exact"),
        ([1.09], [1], RelativeRMSE(), "drift"),
        ([1.11], [1], RelativeRMSE(), "divergent"),
        ([2e-200], [1e-200], RelativeRMSE(), "divergent"),
        ([2e200], [1e200], RelativeRMSE(), "divergent"),
        ([1.7e308], [-1.7e308], RelativeRMSE(), "divergent"),
        ([1, NAN], [1, 2], RelativeRMSE(), "divergent"),
        ([1, 2], [1, NAN], RelativeRMSE(), "divergent"),
        ([1, INF], [1, -INF], RelativeRMSE(), "divergent"),
        ([1, NAN], [1, NAN], RelativeRMSE(), "exact"),
        ([NAN, NAN], [NAN, NAN], RelativeRMSE(), "divergent"),
        ([], [], RelativeRMSE(), "divergent"),
        ([[1, 2]], [1, 2], RelativeRMSE(), "divergent"),
        ([1], [1, 1], RelativeRMSE(), "divergent"),
        ([1, 1, 0], [1, 1, 0], SameSet(), "exact"),
        ([1, 0, 0], [1, 1, 0], SameSet(), "drift"),
        ([0, 1, 1], [1, 1, 0], SameSet(), "divergent"),
        ([0, 0, 0], [1, 0, 0], SameSet(), "divergent"),
    ],
)
def test_verdicts(got, want, rule, verdict):
    assert compare(column(got), column(want), rule, primary=True).verdict == verdict


@given(arrays(float, (5, 2), elements=st.floats(1, 100)), st.integers(-250, 250))
def test_a_tenth_of_a_percent_is_caught_at_every_scale(values, exponent):
    want = values * 10.0**exponent
    comparison = compare(want * 1.001, want, RelativeRMSE(), primary=True)
    assert (comparison.verdict, comparison.rmse_rel) == ("drift", pytest.approx(1e-3))
    assert compare(want * 1.001, want, None, primary=True).verdict == "drift"


@pytest.mark.parametrize(
    ("got", "note"),
    [
        (keyed(("b", 2), ("a", 1)), "relative RMSE 0"),
        (keyed(("a", 1)), "missing keys: b"),
        (keyed(("a", 1), ("b", 2), ("c", 3)), "unexpected keys: c"),
        (keyed(("a", 1), ("b", 2), ("b", 2)), "ambiguous keys: b"),
        (column([1, 2]), "one side is keyed and the other is not"),
    ],
)
def test_keyed_observations_join_by_key(got, note):
    comparison = compare(got, keyed(("a", 1), ("b", 2)), RelativeRMSE(), primary=True)
    assert (comparison.note, comparison.verdict == "exact") == (note, note == "relative RMSE 0")


def test_distributions():
    ours, theirs = np.random.default_rng(0).normal(5, 1, (2, 20, 30))
    assert compare_distributions(ours, theirs, 20).verdict == "exact"
    invalid = np.vstack([ours[1:], np.full(30, NAN)])
    for wrong in (ours + 1.5, 5 + 3 * (ours - 5), np.full_like(ours, 5), ours[1:], invalid):
        assert compare_distributions(wrong, theirs, 20).verdict != "exact"
    assert "20 requested, 20 produced, 1 invalid" in compare_distributions(invalid, theirs, 20).note


def test_the_worst_shared_observation_decides():
    method = Method("m", "", Cell(2, 1))
    want = {"predictions": column([1, 2]), "heldout": column([3])}
    ruling = gate_1(method, {**want, "heldout": column([4]), "extra": column([0])}, want)
    assert (ruling.verdict, ruling.failed) == ("divergent", ["heldout"])
    assert (
        gate_1(Method("m", "", Cell(2, 1), observations=()), {"a": column([1])}, want).verdict == "divergent"
    )


def test_a_normalization_keeps_the_raw_difference_and_an_invariant_can_fail_a_match():
    total = Invariant("total", lambda inputs, params, outputs: (outputs["scores"].sum(), params["total"]))
    scores = Observation("scores", normalize=(ComponentSign(),))
    method = Method("m", "", Cell(2, 1), observations=(scores,), invariants=(total,))
    got, want = {"scores": column([-1, -2])}, {"scores": column([1, 2])}
    ruling = gate_2(method, got, want, 2, {"total": -3}, dict)
    assert (ruling.verdict, "scores before sign conversion: relative RMSE 2" in ruling.note) == (
        "exact",
        True,
    )
    assert gate_2(method, got, want, 2, {"total": 7}, dict).failed == ["invariant total"]


@pytest.mark.parametrize("count", [6, 10, 31, 200])
def test_the_median_interval_is_scipys(count):
    samples = sorted(np.random.default_rng(count).exponential(size=count))
    low, high, coverage = median_interval(samples)
    assert (low, high) == tuple(stats.quantile_test(samples).confidence_interval())
    assert coverage >= 0.95


def test_generated_data_is_the_same_on_every_machine():
    samples = [generate(regime, 30, 12, 7) for regime in GENERATORS]
    data = b"".join(part.tobytes() for each in samples for part in (each.X, each.y, each.X_heldout))
    assert hashlib.sha256(data).hexdigest()[:16] == "c6fcca330551220c"
