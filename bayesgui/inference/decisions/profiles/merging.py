"""Distributions of totals, and how equal totals are merged and too many are binned."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesgui.model import Floats

MOST_TOTALS = 1000
# Totals are equal if they differ by less than this share of the gains and losses that went into them.
ROUNDING = 2e-12


class Totals(NamedTuple):
    """A distribution of totals for each cell of a table.

    The first three arrays have a last axis for the totals, in which a chance of 0 marks an unused place.
    """

    values: Floats
    chances: Floats
    stakes: Floats  # The sum of the absolute values of a total's terms, which bounds its rounding.
    worst: Floats  # This and `best` stay exact through binning.
    best: Floats
    lost_variance: Floats  # The mean square of how far binning has moved the totals; 0 if they are exact.

    @property
    def width(self) -> int:
        """The number of places for totals in each cell."""
        return int(self.values.shape[-1])


def merged(totals: Totals, most: int) -> Totals:
    """Return each cell's distinct totals, ascending. A cell with more than `most` has them binned.

    A bin stands at the mean of the totals in it, so the mean of the whole stays as it was.
    """
    if totals.width == 1:
        return totals
    values, chances, stakes = _in_order(totals)
    is_used = chances > 0
    is_new = (np.diff(values) > ROUNDING * np.maximum(stakes[:, 1:], stakes[:, :-1])) & is_used[:, 1:]
    places = np.zeros(values.shape, np.intp)
    np.cumsum(is_new, axis=1, out=places[:, 1:])
    is_binned = places[:, -1] >= most
    if is_binned.any():
        places[is_binned] = _bins(values[is_binned], chances[is_binned], most)
    width = int(places.max()) + 1
    places += width * np.arange(len(places))[:, None]

    def gathered(weights: Floats) -> Floats:
        return np.asarray(np.bincount(places.ravel(), weights.ravel(), len(places) * width), dtype=float)

    new_chances = gathered(chances)
    # Shares are taken first, so that a total with a tiny chance keeps its digits.
    shares = chances / np.where(new_chances > 0, new_chances, 1.0)[places]
    new_values = gathered(shares * values)
    lost = np.zeros(len(places))
    if is_binned.any():
        moves = (values - new_values[places])[is_binned]
        # It is never 0, since that would pass for exact.
        lost[is_binned] = np.maximum((chances[is_binned] * moves**2).sum(axis=1), 1e-200)
    shape = (*totals.values.shape[:-1], width)
    return totals._replace(
        values=new_values.reshape(shape),
        chances=new_chances.reshape(shape),
        stakes=gathered(shares * stakes).reshape(shape),
        lost_variance=totals.lost_variance + lost.reshape(shape[:-1]),
    )


def _in_order(totals: Totals) -> tuple[Floats, Floats, Floats]:
    """Return the values, chances and stakes with a row for each cell, ascending, and unused places last."""
    keys = np.where(totals.chances > 0, totals.values, np.inf).reshape(-1, totals.width)
    # The rows of a mixture are made of runs that are in order already, which a stable sort is quickest on.
    order = keys.argsort(axis=1, stable=len(keys) > 1) + totals.width * np.arange(len(keys))[:, None]
    return totals.values.take(order), totals.chances.take(order), totals.stakes.take(order)


def _bins(values: Floats, chances: Floats, count: int) -> NDArray[np.intp]:
    """Return the bin of each total, in rows that are ascending.

    A bin is narrow both in chance and in value, so that neither a rare disaster nor the common totals beside
    it are blurred. The arcsine gives the tails finer bins than the middle.
    """
    middles = chances.cumsum(axis=1) - chances / 2
    by_chance = np.arcsin((2 * middles - 1).clip(-1, 1)) / np.pi + 0.5
    lowest = values[:, :1]
    highest = np.where(chances > 0, values, lowest).max(axis=1, keepdims=True)
    by_value = ((values - lowest) / (highest - lowest)).clip(0, 1)
    return np.asarray(((0.75 * by_chance + 0.25 * by_value) * count).astype(np.intp).clip(max=count - 1))
