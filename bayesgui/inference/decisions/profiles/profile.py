"""A risk profile, which is the distribution of the total utility, and dominance between two."""

import math
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from bayesgui.inference.decisions.profiles.merging import ROUNDING
from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.extrapolation import Estimate
from bayesgui.model import Floats
from bayesgui.wording import figure

# Two chances are equal if they differ by less than this share of themselves.
_SAME_CHANCE = 1e-10


@dataclass(frozen=True, eq=False)
class RiskProfile:
    """The possible `totals`, ascending, with their `chances`.

    `worst` and `best` are the exact extremes, even if the totals are binned, or None where they are unknown.
    `error` is about how far a total may be off. A profile that rests on quantities has a `curve`, for which
    the totals stand.
    """

    totals: Floats
    chances: Floats
    worst: float | None
    best: float | None
    is_binned: bool = False
    error: float = 0.0
    curve: Curve | None = None

    @property
    def is_exact(self) -> bool:
        return not self.is_binned and self.curve is None

    @property
    def mean(self) -> float:
        """The expected total, with 0 for one that cancels."""
        terms = self.totals * self.chances
        mean = math.fsum(terms)
        return float(f"{mean:.13g}") if abs(mean) > ROUNDING * abs(terms).sum() else 0.0

    @property
    def shown_mean(self) -> float:
        """The mean, without the digits that a curve's error leaves open."""
        return self.mean if self.curve is None else Estimate(self.curve.mean, self.error).rounded()

    @property
    def pairs(self) -> list[tuple[float, float]]:
        """Each total with its probability."""
        return list(zip(self.totals.tolist(), self.chances.tolist(), strict=True))

    def chance_below(self, value: float) -> float:
        """Return the probability that the total is less than this value."""
        return self.split_at(value)[0]

    def split_at(self, value: float) -> tuple[float, float]:
        """Return the chance of less than this value, and that of the rest. A small one keeps its digits."""
        limit = value - ROUNDING * abs(value) if math.isfinite(value) else value
        if self.curve is not None:
            limit = math.nextafter(limit, -math.inf)
            return float(self.curve.at_most(limit)), float(self.curve.above(limit))
        count = int(np.searchsorted(self.totals, limit))
        below = min(float(self.chances[:count].sum()), 1.0)
        rest = min(float(self.chances[count:].sum()), 1.0)
        return (below, rest) if rest else (1.0, 0.0)

    def quantile(self, share: float) -> float:
        """Return the least total that has this share of the chance at or below it."""
        place = np.searchsorted(self.chances.cumsum(), share * (1 - _SAME_CHANCE))
        return float(self.totals[min(int(place), len(self.totals) - 1)])

    @cached_property
    def spike_chances(self) -> Floats:
        """How much of each total's chance is its own, and does not stand for a slice of a curve."""
        if self.curve is None or not self.is_binned:
            return self.chances
        spikes, chances = self.curve.spikes
        nearest = np.searchsorted((self.totals[1:] + self.totals[:-1]) / 2, spikes)
        return np.minimum(np.bincount(nearest, chances, len(self.totals)), self.chances)

    def outline(self) -> tuple[Floats, Floats]:
        """Return the corners of the cumulative line. It steps up at a spike, and slopes through a slice."""
        steps = self.spike_chances
        after = self.chances.cumsum() - (self.chances - steps) / 2
        return np.repeat(self.totals, 2), np.column_stack([after - steps, after]).ravel()

    @property
    def note(self) -> str:
        """A sentence on how far from exact it is, or nothing if it is exact."""
        error = figure(float(f"{self.error:.1g}"))
        if self.curve is not None and self.error:
            return f"The profile is approximate. Its mean and its spread may be off by about {error}."
        if self.curve is not None and self.is_binned:
            return "The total is worked out as a curve, which is listed in bins."
        if self.curve is not None:
            return "Totals whose chance is next to nothing may be left out, so the worst is not known."
        if self.is_binned:
            return (
                "There are too many totals to keep apart, so close ones are binned. "
                f"The mean, the worst and the best are exact, and other totals are off by about {error}."
            )
        return ""


class Dominance(Enum):
    """How one profile is better than another, whatever one's attitude to risk."""

    OUTRIGHT = "outright"  # Its worst total is no less than the other's best.
    STOCHASTIC = "stochastic"  # It is at least as likely to reach any total, and likelier to reach some.


def dominance(first: RiskProfile, second: RiskProfile) -> Dominance | None:
    """Return how the first dominates the second, or None if it does not or if that is not certain."""
    if first.worst is None or first.best is None or second.worst is None or second.best is None:
        return None
    if first.worst < second.worst or first.best < second.best:
        return None
    if first.worst >= second.best and first.best > second.worst:
        return Dominance.OUTRIGHT
    if not (first.is_exact and second.is_exact):
        return None
    if _is_never_riskier(first, second) and not _is_never_riskier(second, first):
        return Dominance.STOCHASTIC
    return None


def _is_never_riskier(first: RiskProfile, second: RiskProfile) -> bool:
    """Return True if at no value is the first likelier than the second to fall below it."""
    totals = np.union1d(first.totals, second.totals)
    limits = totals + ROUNDING * abs(totals)
    first_below, first_above = _tails(first, limits)
    second_below, second_above = _tails(second, limits)
    # Both tails are compared, since a chance next to 1 has lost the digits that could tell them apart.
    slack = 1 + _SAME_CHANCE
    return bool((first_below <= second_below * slack).all() and (second_above <= first_above * slack).all())


def _tails(profile: RiskProfile, limits: Floats) -> tuple[Floats, Floats]:
    """Return the chance of each limit or less, and the chance of more."""
    counts = np.searchsorted(profile.totals, limits, "right")
    below = np.concatenate([[0.0], profile.chances.cumsum()])
    above = np.concatenate([profile.chances[::-1].cumsum()[::-1], [0.0]])
    return below[counts], above[counts]
