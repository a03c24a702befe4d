"""What every method for quantities returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference.quantities.curve import TOLERANCE, Curve
from bayesgui.labelled import Labelled
from bayesgui.model import Floats, Id

# A state's probability is good enough if it is within the first, and within the second as a share of itself.
_STATE_TOLERANCE = 0.002
_SHARE_TOLERANCE = 0.05
# Below this, a probability is held only to the margin that this one has.
_SMALLEST_HELD = 1e-3


class Method(Labelled):
    GAUSSIAN = "gaussian", "exact"
    GRIDS = "grids", "on intervals"
    SAMPLING = "sampling", "sampled"


class Impossible(Exception):
    """A method found that the evidence cannot happen. The engine then works out which findings clash."""


class OutOfReach(BayesError):
    """A method cannot answer, and the next should be tried."""


class BeyondIntervals(OutOfReach):
    """The findings are possible, but on grids they seem not to be."""

    def __init__(self) -> None:
        super().__init__("This question needs intervals, and those cannot hold these findings.")


@dataclass(frozen=True)
class Solution:
    """`beliefs` and their `margins` are for each node in order. `curves` has every quantity's.

    Where values are observed, `log_evidence` is the logarithm of a density.
    """

    method: Method
    beliefs: Sequence[Floats]
    margins: Sequence[Floats]
    curves: Mapping[Id, Curve]
    log_evidence: float
    log_margin: float = 0.0

    @cached_property
    def shortfall(self) -> float:
        """Its worst error, as a multiple of what is tolerated. Up to 1, it needs no further work."""
        of_states = shortfall_of_states(np.concatenate(self.beliefs), np.concatenate(self.margins))
        return max([of_states, *map(_shortfall_of_curve, self.curves.values())])

    def shortfall_of(self, variable: int, key: Id) -> float:
        """Return the shortfall of one node, given its place in the order and its id."""
        of_states = shortfall_of_states(self.beliefs[variable], self.margins[variable])
        return max(of_states, _shortfall_of_curve(self.curves[key])) if key in self.curves else of_states


def shortfall_of_states(beliefs: Floats, margins: Floats) -> float:
    """Return the worst margin of some states, as a multiple of what is tolerated."""
    smaller_side = np.maximum(np.minimum(beliefs, 1 - beliefs), _SMALLEST_HELD)
    return float((margins / np.minimum(_STATE_TOLERANCE, _SHARE_TOLERANCE * smaller_side)).max())


def _shortfall_of_curve(curve: Curve) -> float:
    return curve.error / (TOLERANCE * curve.spread or 1e-300) if curve.error else 0.0
