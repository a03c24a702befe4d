"""What every spread can do, and how a case is tried at places within its inputs' cells."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from bayesgui.formulas.evaluation import evaluate
from bayesgui.formulas.laws import Values
from bayesgui.formulas.tree import Expression, Input
from bayesgui.inference.quantities.grid import Grid
from bayesgui.model import Floats
from bayesgui.model.numeric import Span

Inputs = Sequence[tuple[int, Grid]]  # Each is a variable and its grid.

_NO_ATOMS: Floats = np.empty(0)
# A corner is tried this far into its cell, so that a pole on an edge still gives a number.
INSET = 1e-13
CORNERS = np.array([INSET, 1 - INSET])


class Spread(ABC):
    """Its arrays have an axis for each input, which has length 1 if the case does not use that input.

    Within a cell, an input is taken to be spread evenly. Callers silence NumPy's warnings.
    """

    # The values that it gives with certainty in some cells, and whether it gives no others.
    atoms: Floats = _NO_ATOMS
    is_only_atoms = False
    may_lack_values = True

    @abstractmethod
    def reach(self, score: float) -> Span:
        """Return its least and greatest value.

        A draw goes as far as this normal score, which may be infinite.
        """

    @abstractmethod
    def chances(self, edges: Floats) -> Floats:
        """Return the chance between each two edges, which run from −∞ to ∞.

        It is all 0 where there is no value.
        """

    @abstractmethod
    def log_density(self, value: float) -> Floats:
        """Return the logarithm of the density at a value, apart from any chance of that very value."""

    @abstractmethod
    def log_chance(self, value: float, is_whole: bool) -> Floats:
        """Return the logarithm of the chance of this very value."""


def at_places(expression: Expression, inputs: Inputs, places: Floats) -> Floats:
    """Evaluate at these shares of the way across each cell. The last axis has all their combinations."""
    count = len(inputs)
    columns = {}
    for axis, (variable, grid) in enumerate(inputs):
        shape = [1] * (2 * count)
        shape[axis], shape[count + axis] = len(grid), len(places)
        columns[variable] = (grid.lows[:, None] + (grid.highs - grid.lows)[:, None] * places).reshape(shape)
    values = np.asarray(
        evaluate(expression, lambda part: columns[part.axis] if isinstance(part, Input) else 0)
    )
    return values.reshape(values.shape or (1,) * (2 * count))


def with_places_joined(values: Floats, count: int) -> Floats:
    """Join the axes of the places, which come after those of the cells, into one."""
    return values.reshape(*values.shape[:count], -1)


def extremes(lows: Values, highs: Values) -> Span:
    """Return the least and the greatest that are numbers, or an empty range if there are none."""
    least = np.fmin.reduce(np.ravel(lows), initial=np.inf)
    return float(least), float(np.fmax.reduce(np.ravel(highs), initial=-np.inf))
