"""Single values that have a chance of their own."""

import numpy as np
from numpy.typing import NDArray

from bayesgui.formulas.functions import are_equal
from bayesgui.model import Floats

# Past this, rounding could make any value look whole.
_LARGEST_WHOLE = 1e11


def are_whole(values: Floats) -> bool:
    return bool((values == np.round(values)).all()) and abs(values).max() < _LARGEST_WHOLE


def starts_of_runs(values: Floats) -> NDArray[np.intp]:
    """Return where each new value starts, among sorted values. Those that differ only by rounding are one."""
    return np.flatnonzero(np.append(True, ~are_equal(values[1:], values[:-1])))


def joined_spikes(values: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """Return values that are in order and their chances, with those that differ only by rounding as one."""
    if not len(values):
        return values, values
    starts = starts_of_runs(values)
    return values[starts], np.add.reduceat(chances, starts)
