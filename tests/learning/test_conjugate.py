import math
from statistics import NormalDist

import numpy as np
import pytest

from bayesgui.learning.beta import Beta
from bayesgui.learning.conjugate import Mean, Proportion, credible_interval

DOG = (13.9, 17.5, 14.1)


def test_cilantro():
    estimate = Proportion(Beta(1, 1), 55, 100)
    assert (estimate.mle, math.exp(estimate.log_likelihood(0.55))) == pytest.approx(
        (0.55, 0.079988), abs=1e-6
    )


def test_claps():
    estimate = Proportion(Beta(400, 1600), 590, 2000)
    after = estimate.posterior
    assert after == Beta(990, 3010)
    assert math.exp(estimate.log_likelihood(0.2)) == pytest.approx(1.3009e-24, rel=1e-4, abs=0)
    figures = estimate.mle, after.mode, after.mean, *credible_interval(after)
    assert figures == pytest.approx((0.295, 0.247374, 0.2475, 0.234248, 0.260991), abs=1e-6)


@pytest.mark.parametrize(
    ("prior", "mean", "sd"),
    [
        (None, 15.166667, 2.023199 / 3**0.5),
        (NormalDist(14.2, 2.023199), 14.925, 1.011599),
        (NormalDist(14.2, 0.5), 14.349690, 0.459660),
    ],
)
def test_the_dog(prior, mean, sd):
    estimate = Mean(prior, DOG)
    assert (estimate.noise, estimate.posterior.mean, estimate.posterior.stdev) == pytest.approx(
        (2.023199, mean, sd), abs=1e-6
    )


def test_batches_give_the_same_as_all_at_once():
    assert (
        Proportion(Proportion(Beta(2, 3), 4, 9).posterior, 1, 6).posterior
        == Proportion(Beta(2, 3), 5, 15).posterior
    )
    prior = NormalDist(14.2, 0.5)
    stepwise = Mean(Mean(prior, DOG[:1], 2).posterior, DOG[1:], 2).posterior
    whole = Mean(prior, DOG, 2).posterior
    assert (stepwise.mean, stepwise.stdev) == pytest.approx((whole.mean, whole.stdev))


@pytest.mark.parametrize("x", [1e-6, 0.1, 0.5, 0.77, 0.999])
def test_the_beta_distribution_against_closed_forms(x):
    assert Beta(0.5, 0.5).cdf(x) == pytest.approx(2 / math.pi * math.asin(x**0.5))
    assert Beta(0.01, 1).cdf(x) == pytest.approx(x**0.01)
    tail = sum(math.comb(40, k) * x**k * (1 - x) ** (40 - k) for k in range(13, 41))
    assert Beta(13, 28).cdf(x) == pytest.approx(tail)


def test_huge_counts():
    huge = Beta(3e7, 7e7)
    assert credible_interval(huge) == pytest.approx(
        credible_interval(NormalDist(huge.mean, huge.stdev)), abs=1e-7
    )
    curves = Proportion(Beta(1, 1), 3 * 10**7, 10**8).curves()
    assert (
        curves.x[curves.posterior.argmax()] == pytest.approx(0.3, abs=1e-5)
        and np.isfinite(curves.prior).all()
    )
