"""Estimating one number: a probability from counts, or a mean from measurements."""

import math
import statistics
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.learning.beta import Beta
from bayesgui.model import Floats

MAX_COUNT = 10**8
MAX_MEASUREMENT = 1e100
_POINTS = 300


@dataclass(frozen=True)
class Curves:
    """Each is scaled to a peak of 1, since their heights can differ a thousandfold."""

    x: Floats
    prior: Floats
    likelihood: Floats
    posterior: Floats


@dataclass(frozen=True)
class Proportion:
    """A beta prior, and binomial data."""

    prior: Beta
    successes: int = 0
    trials: int = 0

    def __post_init__(self) -> None:
        if not all(0.001 <= each <= MAX_COUNT for each in (self.prior.alpha, self.prior.beta)):
            raise BayesError(f"The prior's α and β must be from 0.001 to {MAX_COUNT:,}.")
        if not 0 <= self.successes <= self.trials <= MAX_COUNT:
            raise BayesError(
                f"Successes must be from 0 to the number of trials, and trials at most {MAX_COUNT:,}."
            )

    @property
    def posterior(self) -> Beta:
        return Beta(self.prior.alpha + self.successes, self.prior.beta + self.trials - self.successes)

    @property
    def mle(self) -> float | None:
        return self.successes / self.trials if self.trials else None

    def log_likelihood(self, p: float) -> float:
        k, n = self.successes, self.trials
        if (k and p == 0) or (n - k and p == 1):
            return -math.inf
        ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
        return ways + (k * math.log(p) if k else 0) + ((n - k) * math.log1p(-p) if n - k else 0)

    def curves(self) -> Curves:
        shapes = self.prior, Beta(self.successes + 1, self.trials - self.successes + 1), self.posterior
        x = _grid([(each.mean, each.stdev) for each in shapes])
        margin = min(self.posterior.stdev / 50, 1e-3)
        x = np.unique(x.clip(margin, 1 - margin))
        return Curves(x, *(_peaked(each.log_density(x)) for each in shapes))


@dataclass(frozen=True)
class Mean:
    """A normal prior, or with None a flat one, and measurements with normal noise."""

    prior: NormalDist | None
    measurements: tuple[float, ...] = ()
    stated_noise: float | None = None

    def __post_init__(self) -> None:
        for spread in (self.prior.stdev if self.prior else None, self.stated_noise):
            if spread is not None and not 1 / MAX_MEASUREMENT <= spread <= MAX_MEASUREMENT:
                raise BayesError("A standard deviation must be above 0.")
        if self.measurements and self.noise is None:
            raise BayesError("Give the noise sd, or two different measurements to estimate it from.")

    @property
    def noise(self) -> float | None:
        """The stated one, or else the sample's."""
        return (
            self.stated_noise or (len(self.measurements) > 1 and statistics.stdev(self.measurements)) or None
        )

    @property
    def likelihood(self) -> NormalDist | None:
        if not (self.measurements and self.noise):
            return None
        return NormalDist(statistics.fmean(self.measurements), self.noise / math.sqrt(len(self.measurements)))

    @property
    def posterior(self) -> NormalDist | None:
        prior, data = self.prior, self.likelihood
        if prior is None or data is None:
            return prior or data
        trust = prior.variance / (prior.variance + data.variance)
        return NormalDist(prior.mean + trust * (data.mean - prior.mean), data.stdev * math.sqrt(trust))

    def curves(self) -> Curves:
        shapes = self.prior, self.likelihood, self.posterior
        x = _grid([(each.mean, each.stdev) for each in shapes if each] or [(0.0, 1.0)])
        return Curves(
            x, *(_peaked(-(((x - d.mean) / d.stdev) ** 2) / 2) if d else np.ones_like(x) for d in shapes)
        )


def credible_interval(distribution: Beta | NormalDist, mass: float = 0.95) -> tuple[float, float]:
    return distribution.inv_cdf((1 - mass) / 2), distribution.inv_cdf((1 + mass) / 2)


def _grid(bumps: list[tuple[float, float]]) -> Floats:
    """Dense around each (centre, width), so that a narrow curve is not missed beside a wide one."""
    return np.unique(
        [np.linspace(centre - 4.5 * width, centre + 4.5 * width, _POINTS) for centre, width in bumps]
    )


def _peaked(logarithms: Floats) -> Floats:
    scaled: Floats = np.exp(logarithms - logarithms.max())
    return scaled
