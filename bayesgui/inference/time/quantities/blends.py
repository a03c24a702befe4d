"""A quantity's belief at every step, as a mixture with a component for each combination of some states."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesgui.formulas.bands import Bands
from bayesgui.formulas.functions import ROUNDING
from bayesgui.formulas.special import special
from bayesgui.inference.quantities.course import RANGE_SHARES, Course
from bayesgui.inference.quantities.curve import Curve, Histogram, certain
from bayesgui.inference.quantities.gaussian.mixture import Mixture, normal_scores
from bayesgui.inference.quantities.spikes import are_whole, joined_spikes
from bayesgui.model import Floats

NORMAL = -1
_HALVINGS = 56


@dataclass(frozen=True, eq=False)
class Blends:
    """The arrays have a row for each step and a column for each component.

    A component is a normal, which is a single value if its sd is 0, unless its `kind` is the place of one of
    the `curves`. It has that curve's mean and sd then.
    """

    weights: Floats
    means: Floats
    sds: Floats
    kinds: NDArray[np.intp]
    curves: Sequence[Curve] = ()

    @staticmethod
    def of_normals(weights: Floats, means: Floats, sds: Floats) -> "Blends":
        return Blends(weights, means, sds, np.full(means.shape, NORMAL))

    @staticmethod
    def of_curve(curve: Curve) -> "Blends":
        mean, sd = np.array([curve.mean, curve.sd])[:, None, None]
        return Blends(np.ones((1, 1)), mean, sd, np.zeros((1, 1), np.intp), [curve])

    def at(self, steps: ArrayLike) -> "Blends":
        """Return the rows of these steps."""
        rows = np.asarray(steps)
        return replace(
            self,
            weights=self.weights[rows],
            means=self.means[rows],
            sds=self.sds[rows],
            kinds=self.kinds[rows],
        )

    def _expected(self, numbers: Floats) -> Floats:
        """Return the weighted mean of each row. A component without weight need not have a number."""
        return np.asarray((self.weights * np.where(self.weights > 0, numbers, 0.0)).sum(axis=1))

    @cached_property
    def mean(self) -> Floats:
        # Measuring from one of the means keeps a value exact if every component has it.
        origin = np.take_along_axis(self.means, self.weights.argmax(axis=1)[:, None], axis=1)
        return origin[:, 0] + self._expected(self.means - origin)

    @cached_property
    def sd(self) -> Floats:
        return np.sqrt(self._expected(self.sds**2 + (self.means - self.mean[:, None]) ** 2))

    @cached_property
    def error(self) -> Floats:
        return self._expected(np.array([*(curve.error for curve in self.curves), 0.0])[self.kinds])

    def tails(self, values: Floats, sign: float) -> Floats:
        """Return each step's chance of at most its value if the sign is 1, and of more if it is -1."""
        numbers = np.broadcast_to(values[:, None], self.means.shape)
        chances = special().ndtr(sign * normal_scores(numbers, self.means, self.sds))
        for kind, curve in enumerate(self.curves):
            has_it = self.kinds == kind
            if has_it.any():
                chances[has_it] = (curve.at_most if sign > 0 else curve.above)(numbers[has_it])
        return np.minimum(self._expected(chances), 1)

    def in_bands(self, bands: Bands) -> tuple[Floats, Floats]:
        """Return the chance of each state at each step, and how far it may be off."""
        # The doubt at a limit is the chance within a curve's error of it, apart from single values.
        doubts = np.zeros((len(self.curves) + 1, len(bands.limits) + 2))
        for kind, curve in enumerate(self.curves):
            for place, limit in enumerate(bands.limits if curve.error else (), 1):
                edges = np.array([limit - curve.error, limit + curve.error])
                doubts[kind, place] = curve.densities(edges)[0] * curve.error
        margins = bands.by_state(doubts[:, :-1] + doubts[:, 1:])
        return self._between_limits(bands), np.einsum("sc,sck->sk", self.weights, margins[self.kinds])

    def _between_limits(self, bands: Bands) -> Floats:
        """Return each state's chance, from the tail that keeps its digits."""
        none = np.zeros(len(self.weights))
        # A limit allows for rounding already, and `tails` would allow for it again.
        limits = [none + (limit - ROUNDING / 2 * abs(limit)) for limit in bands.limits]
        below = np.array([none, *(self.tails(limit, 1) for limit in limits), none + 1])
        above = np.array([none + 1, *(self.tails(limit, -1) for limit in limits), none])
        between = np.where(below[:-1] > 0.5, above[:-1] - above[1:], below[1:] - below[:-1])
        return bands.by_state(np.maximum(between, 0).T)

    def quantiles(self, shares: Floats) -> Floats:
        """Return, for each step, the least value that has its share of the chance at or below it."""
        own = self.means + self.sds * special().ndtri(shares).clip(-38, 38)[:, None]
        for kind, curve in enumerate(self.curves):
            own = np.where(self.kinds == kind, curve.quantiles(shares)[:, None], own)
        low = own.min(axis=1, where=self.weights > 0, initial=np.inf)
        high = own.max(axis=1, where=self.weights > 0, initial=-np.inf)
        for sign, is_in_tail in ((1.0, shares <= 0.5), (-1.0, shares > 0.5)):
            rows = np.flatnonzero(is_in_tail & (low < high))
            if len(rows):
                high[rows] = self.at(rows)._bisected(shares[rows], sign, low[rows], high[rows])
        return np.asarray(high)

    def _bisected(self, shares: Floats, sign: float, low: Floats, high: Floats) -> Floats:
        tails = np.minimum(shares, 1 - shares)
        precision = 1e-15 * (high - low)
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            is_enough = sign * (self.tails(middle, sign) - tails) >= -1e-15 * tails
            low = np.where(is_enough, low, middle)
            high = np.where(is_enough, middle, high)
        spikes = np.where((self.sds == 0) & (self.weights > 0), self.means, np.nan)
        candidates = [*spikes.T, *(_nearest(curve.spikes[0], high) for curve in self.curves)]
        for spike in candidates:
            high = np.where(abs(spike - high) <= precision + 4 * ROUNDING * abs(spike), spike, high)
        return high

    def course(self) -> Course:
        count = len(self.weights)
        lows, highs = (self.quantiles(np.full(count, share)) for share in RANGE_SHARES)
        centres = self.mean
        if np.isnan(centres).any():
            centres = np.where(np.isnan(centres), self.quantiles(np.full(count, 0.5)), centres)
        return Course(centres, lows, highs, self.mean, self.sd, self.error)

    def curve(self, step: int) -> Curve:
        is_possible = self.weights[step] > 0
        kinds = self.kinds[step, is_possible]
        if (kinds == NORMAL).all():
            means, sds = self.means[step, is_possible], self.sds[step, is_possible]
            if not sds.any() and not np.ptp(means):
                return certain(float(means[0]))
            return Mixture(self.weights[step, is_possible], means, sds)
        if (kinds == kinds[0]).all():
            return self.curves[int(kinds[0])]
        blend = Blend(self.at([step]))
        values, chances = blend.spikes
        if chances.sum() > 1 - 1e-12:
            return of_spikes(values, chances, blend.error)
        return blend


def _nearest(spikes: Floats, values: Floats) -> Floats:
    if not len(spikes):
        return np.full(len(values), np.nan)
    return spikes[np.searchsorted((spikes[1:] + spikes[:-1]) / 2, values)]


class Blend(Curve):
    """The curve of one step, whose components are not all normal."""

    def __init__(self, one_step: Blends) -> None:
        self._step = one_step
        self.mean = float(one_step.mean[0])
        self.sd = float(one_step.sd[0])
        self.error = float(one_step.error[0])

    def _for_each(self, numbers: ArrayLike) -> tuple[Blends, Floats]:
        flat = np.ravel(numbers).astype(float)
        return self._step.at(np.zeros(len(flat), np.intp)), flat

    def at_most(self, values: ArrayLike) -> Floats:
        blends, flat = self._for_each(values)
        return blends.tails(flat, 1).reshape(np.shape(values))

    def above(self, values: ArrayLike) -> Floats:
        blends, flat = self._for_each(values)
        return blends.tails(flat, -1).reshape(np.shape(values))

    def quantiles(self, shares: ArrayLike) -> Floats:
        blends, flat = self._for_each(shares)
        return blends.quantiles(flat).reshape(np.shape(shares))

    @cached_property
    def spikes(self) -> tuple[Floats, Floats]:
        step = self._step
        is_spike = (step.kinds == NORMAL) & (step.sds == 0)
        values = [step.means[is_spike]]
        chances = [step.weights[is_spike]]
        for kind, curve in enumerate(step.curves):
            values.append(curve.spikes[0])
            chances.append(curve.spikes[1] * step.weights[step.kinds == kind].sum())
        return _joined(np.concatenate(values), np.concatenate(chances))


def _joined(values: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """Return the possible values in order, with those that differ only by rounding as one."""
    order = np.flatnonzero(chances > 0)
    order = order[np.argsort(values[order])]
    return joined_spikes(values[order], chances[order])


def of_spikes(values: Floats, chances: Floats, error: float = 0.0) -> Histogram:
    """Return the curve of a quantity that takes only these values."""
    values, chances = _joined(values, chances / chances.sum())
    origin = values[chances.argmax()]
    mean = float(origin + chances @ (values - origin))
    sd = float(np.sqrt(chances @ (values - mean) ** 2))
    is_whole = are_whole(values)
    return Histogram(values, values, chances, mean, sd, error, is_smooth=False, is_whole=is_whole)
