"""The beta distribution. SciPy has this too, but would double the size of the download."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui.model import Floats


@dataclass(frozen=True)
class Beta:
    alpha: float
    beta: float

    @property
    def mean(self) -> float:
        return self.alpha / (self.alpha + self.beta)

    @property
    def stdev(self) -> float:
        return math.sqrt(self.mean * (1 - self.mean) / (self.alpha + self.beta + 1))

    @property
    def mode(self) -> float | None:
        """None where the density is flat, or peaks at both ends."""
        a, b = self.alpha, self.beta
        if a > 1 and b > 1:
            return (a - 1) / (a + b - 2)
        return None if a == b or max(a, b) < 1 else float(a > b)

    def log_density(self, x: Floats) -> Floats:
        """For x strictly between 0 and 1."""
        return (self.alpha - 1) * np.log(x) + (self.beta - 1) * np.log1p(-x) - self._log_normaliser

    def cdf(self, x: float) -> float:
        """The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22)."""
        a, b = self.alpha, self.beta
        if not 0 < x < 1:
            return float(x >= 1)
        if x > (a + 1) / (a + b + 2) + 1e-12:  # the fraction converges quickly only below here
            return 1 - Beta(b, a).cdf(1 - x)
        fraction, c, d = 1.0, 1.0, 0.0
        for term in range(1, 200_000):
            m = term // 2
            top = -(a + m) * (a + b + m) if term % 2 else m * (b - m)
            coefficient = top * x / ((a + term - 1) * (a + term))
            c, d = (1 + coefficient / c) or 1e-300, 1 / ((1 + coefficient * d) or 1e-300)
            fraction *= c * d
            if term % 2 and abs(c * d - 1) < 1e-14:
                break
        return math.exp(a * math.log(x) + b * math.log1p(-x) - self._log_normaliser) / (a * fraction)

    def inv_cdf(self, p: float) -> float:
        low, high = 0.0, 1.0
        for _ in range(1000):
            middle = (low + high) / 2
            low, high = (middle, high) if self.cdf(middle) < p else (low, middle)
            if high - low <= 1e-11 * high:
                break
        return (low + high) / 2

    @property
    def _log_normaliser(self) -> float:
        return math.lgamma(self.alpha) + math.lgamma(self.beta) - math.lgamma(self.alpha + self.beta)
