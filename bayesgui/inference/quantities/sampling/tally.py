"""Adding up a quantity's weighted cases into a curve, with an error from how the lattices differ."""

import math

import numpy as np
from numpy.typing import NDArray

from bayesgui.formulas.bands import just_above, just_below
from bayesgui.formulas.functions import are_equal
from bayesgui.formulas.special import special
from bayesgui.inference.quantities.curve import TOLERANCE, Curve, Histogram, certain
from bayesgui.inference.quantities.spikes import are_whole, starts_of_runs
from bayesgui.model import Floats

LATTICES = 16
# The true value is within this many standard errors 99 times in 100, going by Student's t.
STANDARD_ERRORS = 2.95

_EDGE_SCORES = np.concatenate(
    [np.arange(-6, -3.5, 0.25), np.arange(-3.5, 3.5, 0.125), np.arange(3.5, 6.1, 0.25)]
)
_EVEN_EDGES = 48
_MOST_SPIKES = 1500
# A rarer value is a spike only by rounding. Among very many whole numbers, it must be far likelier to be one.
_LEAST_SPIKE = 1e-10
_LEAST_WHOLE_SPIKE = 5e-3
_BODY = np.array([0.16, 0.5, 0.84])
# Tail chances down to the first should be right to within the second, as a share of themselves.
_TAIL = 1e-3
_TAIL_TOLERANCE = 0.05
# A mean or a variance is not known if more than this share of it is from the far tails, or from a few cases.
_MOST_FROM_FAR = (0.015, 0.12)
_MOST_FROM_FEW = (0.04, 0.4)


def margin(by_lattice: Floats) -> Floats:
    """Return the margin of the mean of some estimates, which are along the first axis."""
    return np.asarray(STANDARD_ERRORS * by_lattice.std(axis=0, ddof=1) / math.sqrt(LATTICES))


def ratio(totals: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return weighted means and their margins, given each lattice's row of totals and its weight."""
    means = totals.sum(axis=0) / weights.sum()
    return means, margin(totals - np.multiply.outer(weights, means)) / weights.mean()


class Tally:
    """One quantity's totals for each lattice. Its cells are laid out to suit the cases of a trial."""

    def __init__(self, values: Floats, weights: Floats) -> None:
        order = np.argsort(values)
        values = values[order]
        shares = weights[order].cumsum() / weights.sum()
        last = len(values) - 1
        cuts = values[np.searchsorted(shares, special().ndtr(_EDGE_SCORES)).clip(0, last)]
        low, self._origin, high = values[np.searchsorted(shares, _BODY).clip(0, last)]
        # Even cells keep a gap between two humps empty, and growing ones reach past the trial's tails.
        far = np.ptp(cuts) * 2.0 ** np.arange(-4, 12)
        even = np.linspace(np.quantile(cuts, 0.08), np.quantile(cuts, 0.92), _EVEN_EDGES)
        cuts = np.concatenate([cuts, even, cuts[0] - far, cuts[-1] + far])
        self._is_whole = are_whole(values)
        spikes = _repeated(values, weights[order], _LEAST_WHOLE_SPIKE if self._is_whole else _LEAST_SPIKE)
        if self._is_whole and np.ptp(values) < _MOST_SPIKES / 2:
            reach = np.ptp(values) // 2 + 3
            spikes = np.arange(values[0] - reach, values[-1] + reach + 1)
        self._spikes = spikes
        if self._is_whole:
            cuts = np.floor(cuts) + 0.5
            starts = spikes - 0.5
            stops = spikes + 0.5
        else:
            starts = np.array(list(map(just_below, spikes)))
            stops = np.array(list(map(just_above, spikes)))
        is_clear = np.searchsorted(starts, cuts, "right") == np.searchsorted(stops, cuts)
        self._edges = np.unique(np.concatenate([cuts[is_clear], starts, stops]))
        self._unit = float(high - low or np.ptp(values) or abs(self._origin) or 1.0)
        self._cells = np.zeros((LATTICES, len(self._edges) + 1))
        # These have the first and the second moment: in all, and the most that one case gave.
        self._moments = np.zeros((LATTICES, 2))
        self._greatest = np.zeros((LATTICES, 2))
        # These are of distances, which do not cancel: in all, and from the far tails.
        self._distances = np.zeros(2)
        self._far = np.zeros(2)
        self._least = math.inf
        self._most = -math.inf

    def add(self, lattice: int, values: Floats, weights: Floats, far: NDArray[np.intp]) -> None:
        """Add cases, which all have weight. Those at the places in `far` are from the far tails."""
        self._cells[lattice] += np.bincount(
            np.searchsorted(self._edges, values), weights, len(self._edges) + 1
        )
        offsets = (values - self._origin) / self._unit
        first = weights * offsets
        second = first * offsets
        distances = abs(first)
        self._moments[lattice] += first.sum(), second.sum()
        self._greatest[lattice] = np.maximum(self._greatest[lattice], (distances.max(), second.max()))
        self._distances += distances.sum(), second.sum()
        self._far += distances[far].sum(), second[far].sum()
        self._least = min(self._least, values.min())
        self._most = max(self._most, values.max())
        self._is_whole = self._is_whole and bool((values == np.round(values)).all())

    def curve(self, unseen: float) -> Curve:
        """Return the curve. `unseen` is the most chance that values which no case had may have."""
        if are_equal(self._least, self._most):
            return certain(float(f"{self._origin:.12g}"))
        weights = self._cells.sum(axis=1)
        (first, second), (mean_margin, _) = ratio(self._moments, weights)
        sd = math.sqrt(max(second - first * first, 0))
        _, variance_margin = ratio(self._moments[:, 1] - 2 * first * self._moments[:, 0], weights)
        from_far = self._far / self._distances
        from_few = self._greatest.sum(axis=0) / self._distances
        has_mean, has_sd = (from_far < _MOST_FROM_FAR) & (from_few < _MOST_FROM_FEW)
        if len(self._spikes) and from_far[1] < _MOST_FROM_FAR[1] and self._is_rare_spike(unseen):
            has_mean = has_sd = True
        mean = self._origin + first * self._unit if has_mean or has_sd else math.nan
        curve = self._histogram(mean, sd * self._unit if has_sd else math.nan, 0.0)
        # Rough tails make a curve rough, but need not make its mean look much less sure than it is.
        errors = [TOLERANCE * curve.spread * min(self._tail_shortfall(weights), 1.5)]
        if math.isfinite(mean):
            errors.append(mean_margin * self._unit)
        if has_sd and sd:
            # The scatter of a skewed sum is most often too small, by about what its few greatest terms hold.
            errors.append((variance_margin / (2 * sd) + sd * max(from_few[1], from_far[1]) / 4) * self._unit)
        elif from_far[1] < _MOST_FROM_FAR[1]:
            errors.append(2 * TOLERANCE * curve.spread)  # More cases may yet tell the sd.
        return self._histogram(curve.mean, curve.sd, float(max(errors)))

    def _is_rare_spike(self, unseen: float) -> bool:
        """Return True if few cases hold the moments only because nearly all the rest have one value."""
        chances = self._cells.sum(axis=0)
        return bool(1 - chances.max() / chances.sum() < 100 * unseen)

    def _tail_shortfall(self, weights: Floats) -> float:
        """Return two standard errors of the tails' chances, as a multiple of what is tolerated."""
        below, margins = ratio(self._cells.cumsum(axis=1), weights)
        tails = np.minimum(below, 1 - below)
        is_held = (tails > _TAIL) & (tails < 3 * _TAIL)
        if not is_held.any():
            return 0.0
        share = math.sqrt(np.mean((margins[is_held] / tails[is_held]) ** 2))
        return share * 2 / STANDARD_ERRORS / _TAIL_TOLERANCE

    def _histogram(self, mean: float, sd: float, error: float) -> Histogram:
        chances = self._cells.sum(axis=0)
        reach = 0.5 if self._is_whole else 0.0
        bounds = np.concatenate([[-np.inf], self._edges, [np.inf]]).clip(
            self._least - reach, self._most + reach
        )
        lows = bounds[:-1].copy()
        highs = bounds[1:].copy()
        places = np.searchsorted(self._edges, self._spikes)
        lows[places] = highs[places] = self._spikes
        kept = chances > 0
        shares = chances[kept] / chances.sum()
        return Histogram(lows[kept], highs[kept], shares, float(mean), sd, error, is_whole=self._is_whole)


def _repeated(values: Floats, weights: Floats, least_chance: float) -> Floats:
    """Return the values that several cases have, or the likeliest of them. The values are in order."""
    starts = starts_of_runs(values)
    chances = np.add.reduceat(weights, starts) / weights.sum()
    is_repeated = (np.diff(starts, append=len(values)) > 1) & (chances > least_chance)
    likeliest = np.sort(np.argsort(chances[is_repeated])[-_MOST_SPIKES:])
    return np.array([float(f"{value:.14g}") for value in values[starts][is_repeated][likeliest]])
