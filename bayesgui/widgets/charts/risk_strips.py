"""A risk profile laid out for drawing: the range of its axis, its spikes and its bars."""

from typing import NamedTuple

import numpy as np

from bayesgui.inference.decisions.profiles.profile import RiskProfile
from bayesgui.model import Floats

# A profile with more totals than this is drawn as a histogram, with spikes only for the likely ones.
MOST_SPIKES = 60
_LEAST_SPIKE = 0.05
# The axis leaves out so much of each tail of a profile that has many totals.
_TAIL = 0.001


class Strip(NamedTuple):
    """A profile as single totals with their chances, and the rest of its chance in equal bars."""

    spikes: Floats
    chances: Floats
    bars: Floats


def strip_of(profile: RiskProfile, edges: Floats) -> Strip:
    if len(profile.totals) <= MOST_SPIKES:
        return Strip(profile.totals, profile.chances, np.zeros(len(edges) - 1))
    is_spike = profile.spike_chances > _LEAST_SPIKE
    rest = np.where(is_spike, 0.0, profile.chances)
    if profile.is_binned:
        # Bins would fill equal bars unevenly, so the bars are read off the line through them.
        bars = np.diff(np.interp(edges, profile.totals, rest.cumsum() - rest / 2))
    else:
        bars, _ = np.histogram(profile.totals, edges, weights=rest)
    return Strip(profile.totals[is_spike], profile.chances[is_spike], bars)


def range_of(profile: RiskProfile) -> tuple[float, float]:
    """Return the totals that the axis must hold: all of a few, or all but the tails of many."""
    if len(profile.totals) <= MOST_SPIKES:
        return float(profile.totals[0]), float(profile.totals[-1])
    return profile.quantile(_TAIL), profile.quantile(1 - _TAIL)
