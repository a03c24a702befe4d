"""Where a quantity is cut into intervals."""

import math
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from bayesgui.formulas.special import special
from bayesgui.inference.quantities.curve import Curve
from bayesgui.model import Floats
from bayesgui.model.limits import MAX_QUANTITY_VALUE
from bayesgui.model.numeric import Span, Spans

# What lies beyond this share of a curve, on either side, needs no intervals of its own.
_TAIL = 1e-6
# A single value that is at least this likely gets a state of its own.
_SPIKE = 0.05


def can_be_cut(curve: Curve) -> bool:
    """Return False if a curve's values are so large or so small that arithmetic on its edges would fail."""
    size = float(abs(curve.quantiles([_TAIL, 1 - _TAIL])).max())
    return size == 0 or 1 / MAX_QUANTITY_VALUE < size < MAX_QUANTITY_VALUE


def single_values(curves: Sequence[Curve]) -> list[float]:
    """Return the values that a quantity can take, or none if it has more than separate values."""
    if any(curve.spikes[1].sum() < 1 - _TAIL for curve in curves):
        return []
    values: set[float] = set()
    for curve in curves:
        points, chances = curve.spikes
        values.update(map(_tidy, points[chances > 1e-12].tolist()))
    return sorted(values)


def intervals_for(curves: Sequence[Curve], count: int, pins: Collection[float], reach: Span) -> Spans:
    """Return at most `count` adjoining intervals, or more if they must be, to have an edge at each pin.

    They are narrow where the curves are high. They cover `reach`, and are endless where that is far out.
    """
    points, chances = curves[0].spikes
    is_whole = getattr(curves[0], "is_whole", False)
    likeliest = [place for place in np.argsort(-chances)[: (count + 1) // 4] if chances[place] >= _SPIKE]
    atoms = [] if is_whole else [_tidy(points[place]) for place in likeliest]
    fixed = sorted({*pins, *atoms})
    free_count = max(count - 1 - len(fixed) - len(atoms), 0)
    shares = [len(part) for part in np.array_split(np.arange(free_count), len(curves))]
    free = np.concatenate([_cuts_of(curve, share) for curve, share in zip(curves, shares, strict=True)])
    if is_whole:
        free = np.floor(free) + 0.5
        reach = (reach[0] - 0.5, reach[1] + 0.5)
    else:
        free = _rounded(free, fixed, curves[0].spread)
    low, high = _ends(curves, reach, [*fixed, *free])
    edges = sorted({low, high, *fixed, *free.tolist()})
    # A value on the last edge belongs to the interval below, so a pin there needs one above it.
    if edges[-1] in pins and edges[-1] not in atoms:
        edges.append(math.inf)
    if len(edges) == 1:
        return ((low, high),)
    return tuple(pairwise(sorted(edges + atoms)))


def _cuts_of(curve: Curve, count: int) -> Floats:
    """Return cuts that suit a curve: quantiles of a wider one, so that the tails get their share."""
    evenly = special().ndtri(np.arange(1, count + 1) / (count + 1))
    shares = special().ndtr(math.sqrt(3) * evenly)
    # The likely single values have states of their own, so the cuts share out what is left.
    points, chances = (numbers[curve.spikes[1] >= _SPIKE] for numbers in curve.spikes)
    if chances.sum() < 1 - _TAIL and not getattr(curve, "is_whole", False):
        shares = shares * (1 - chances.sum())
        for start, chance in zip(curve.at_most(points) - chances, chances, strict=True):
            shares = np.where(shares >= start, shares + chance, shares)
    return curve.quantiles(shares)


def _rounded(cuts: Floats, fixed: Sequence[float], spread: float) -> Floats:
    """Return the cuts with no more digits than tell them from their neighbours, and none on a fixed edge."""
    cuts = np.array(sorted(set(map(_tidy, cuts.tolist())).difference(fixed)))
    everything = np.union1d(cuts, fixed)
    gaps = np.diff(everything, prepend=-np.inf, append=np.inf)
    rooms = np.minimum(gaps[:-1], gaps[1:])[np.searchsorted(everything, cuts)]
    rounded = []
    for cut, room in zip(cuts.tolist(), np.minimum(rooms, spread or 1.0).tolist(), strict=True):
        if room > 1e-9 * spread:
            rounded.append(_tidy(round(cut, -math.floor(math.log10(room / 2)))))
    return np.array(rounded)


def _ends(curves: Sequence[Curve], reach: Span, cuts: Sequence[float]) -> Span:
    """Return the outermost edges: round numbers just past the reach, or infinity if that is far out."""
    bulk = np.concatenate([curve.quantiles([_TAIL, 1 - _TAIL]) for curve in curves])
    least = float(bulk.min())
    most = float(bulk.max())
    width = most - least
    step = 10.0 ** math.floor(math.log10(width / 20)) if width else 1.0
    low = -math.inf
    high = math.inf
    if reach[0] >= least - width:
        low = min([_tidy(math.floor(reach[0] / step + 1e-9) * step), *cuts])
    if reach[1] <= most + width:
        high = max([_tidy(math.ceil(reach[1] / step - 1e-9) * step), *cuts])
    return low, high


def _tidy(number: float) -> float:
    """Return a number without the last digits, which are only rounding."""
    return float(f"{number:.13g}") + 0.0
