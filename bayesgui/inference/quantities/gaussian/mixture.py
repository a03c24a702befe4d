"""The curve of a mixture of normal distributions."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bayesgui.formulas.bands import Bands
from bayesgui.formulas.distributions import NORMAL
from bayesgui.formulas.functions import ROUNDING
from bayesgui.formulas.special import special
from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.spikes import joined_spikes
from bayesgui.model import Floats

_HALVINGS = 64


class Mixture(Curve):
    """Normal components, each with a weight. One whose sd is 0 is a spike."""

    error = 0.0

    def __init__(self, weights: Floats, means: Floats, sds: Floats) -> None:
        is_possible = weights > 0
        self._weights = weights[is_possible] / weights.sum()
        self._means = means[is_possible]
        self._sds = sds[is_possible]
        # Measuring from one of the means keeps a value exact if every component has it.
        origin = self._means[self._weights.argmax()]
        self.mean = float(origin + self._weights @ (self._means - origin))
        self.sd = float(np.sqrt(self._weights @ (self._sds**2 + (self._means - self.mean) ** 2)))

    @cached_property
    def _components(self) -> tuple[Floats, Floats, Floats]:
        """The weights, means and sds, with equal components as one. Often only a few of many differ."""
        pairs, places = np.unique(self._means + 1j * self._sds, return_inverse=True)
        return np.bincount(places, self._weights).astype(float), pairs.real, pairs.imag

    def _scores(self, values: ArrayLike) -> Floats:
        _, means, sds = self._components
        return normal_scores(np.asarray(values, dtype=float)[..., None], means, sds)

    def at_most(self, values: ArrayLike) -> Floats:
        return np.asarray(np.minimum(special().ndtr(self._scores(values)) @ self._components[0], 1))

    def above(self, values: ArrayLike) -> Floats:
        return np.asarray(np.minimum(special().ndtr(-self._scores(values)) @ self._components[0], 1))

    def quantiles(self, shares: ArrayLike) -> Floats:
        weights, means, sds = self._components
        wanted = np.asarray(shares, dtype=float)
        # The ends of an endless curve are given as far out as a float can tell, so that they can be drawn.
        of_components = means + sds * special().ndtri(wanted).clip(-38, 38)[..., None]
        low = of_components.min(axis=-1)
        high = of_components.max(axis=-1)
        if len(weights) == 1:
            return np.asarray(high)
        # Each share is compared in its smaller tail, which has the digits.
        signs = np.where(wanted > 0.5, -1.0, 1.0)
        tails = np.minimum(wanted, 1 - wanted)
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            found = special().ndtr(signs[..., None] * self._scores(middle)) @ weights
            is_enough = signs * (found - tails) >= -1e-15 * tails
            low = np.where(is_enough, low, middle)
            high = np.where(is_enough, middle, high)
        return self._onto_spikes(high, 1e-18 * np.ptp(of_components, axis=-1))

    def _onto_spikes(self, values: Floats, precision: Floats) -> Floats:
        spikes, _ = self.spikes
        if not len(spikes):
            return np.asarray(values)
        nearest = spikes[abs(values[..., None] - spikes).argmin(axis=-1)]
        return np.where(abs(nearest - values) <= precision + 4 * ROUNDING * abs(nearest), nearest, values)

    @cached_property
    def spikes(self) -> tuple[Floats, Floats]:
        weights, means, sds = self._components
        return joined_spikes(means[sds == 0], weights[sds == 0])


def normal_scores(values: Floats, means: Floats, sds: Floats) -> Floats:
    """Return how many sds each value lies above its mean. A spike gives infinity, negative only below it."""
    with np.errstate(all="ignore"):
        of_spikes = np.where(values >= means - ROUNDING * abs(means), np.inf, -np.inf)
        return np.where(sds > 0, (values - means) / sds, of_spikes)


def in_bands(means: Floats, sds: Floats, bands: Bands) -> Floats:
    """Return the chance of each state, with a row for each normal distribution."""
    edges = bands.edges
    with np.errstate(all="ignore"):
        return bands.by_state(NORMAL.between(edges[:-1], edges[1:], means[:, None], sds[:, None]))
