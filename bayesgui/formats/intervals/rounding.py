"""Tables that were worked out on intervals, without the digits that would only make a file longer."""

import numpy as np

from bayesgui.model import Floats


def rounded_chances(chances: Floats, digits: int, least: float) -> Floats:
    """Return the chances to this many significant digits, with 0 for those below the `least`."""
    is_kept = chances >= least
    rounded = np.zeros(chances.shape)
    rounded[is_kept] = [float(f"{chance:.{digits}g}") for chance in chances[is_kept].tolist()]
    return rounded
