"""Cutting numbers into intervals."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.values import number_in
from bayesgui.model import Floats
from bayesgui.model.numeric import Spans, span_name, state_holding

_NINES = [99, 999, 9999, 99999, 999999]


def even_cuts(numbers: Floats, counts: NDArray[np.intp], parts: int) -> list[float]:
    """Round numbers that leave about as many rows in each part."""
    known = ~np.isnan(numbers)
    order = np.argsort(numbers[known])
    values, shares = numbers[known][order], counts[known][order].cumsum() / counts[known].sum()
    cuts = set()
    for part in range(1, parts):
        low, high = np.searchsorted(shares, [(part + side * 0.1) / parts for side in (-1, 1)])
        above = min(int(np.searchsorted(values, values[high], "right")), len(values) - 1)
        cuts.add(roundest(float(values[low]), float(values[above])))
    return sorted(cut for cut in cuts if values[0] < cut <= values[-1])


def codes_for_blank(numbers: Floats) -> NDArray[np.intp]:
    """The places of numbers such as 999 and -99, if they lie far from all the others."""
    suspects = np.isin(abs(numbers), _NINES)
    others = numbers[~suspects & ~np.isnan(numbers)]
    if len(others) < 5:
        return np.empty(0, np.intp)
    reach = np.ptp(others) * 0.9
    return np.flatnonzero(
        suspects & ((numbers > others.max() + reach) | (numbers < min(others.min() - reach, 0)))
    )


def measurements(numbers: Floats) -> Floats:
    """With NaN for those codes."""
    kept = numbers.copy()
    kept[codes_for_blank(numbers)] = math.nan
    return kept


def spans_named(states: Sequence[str]) -> Spans:
    """Where a format has kept only the intervals' names."""
    cuts = [number_in(state.partition(" ")[0], ".") for state in states[1:]]
    spans = spans_between(cuts) if cuts and not any(map(math.isnan, cuts)) else ()
    return spans if list(map(span_name, spans)) == list(states) else ()


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits above `low`, and at most `high`."""
    if low >= high:
        return high
    middle, coarsest = (low + high) / 2, -math.ceil(math.log10(max(abs(low), abs(high))))
    tries = (
        each
        for digits in range(coarsest, coarsest + 17)
        for each in (round(middle, digits), round(middle * 2, digits) / 2)
    )
    return next((each + 0.0 for each in tries if low < each <= high), high)


def spans_between(cuts: Sequence[float]) -> Spans:
    """Endless at both ends, so that any later value has its state."""
    return tuple(pairwise([-math.inf, *sorted(set(cuts)), math.inf]))


def states_holding(spans: Spans, numbers: Floats) -> list[int | None]:
    """Only the edges and one number between each two are looked up, however many numbers there are."""
    edges = np.unique(spans)
    edges = edges[np.isfinite(edges)]
    probes = [*np.stack([np.nextafter(edges, -np.inf), edges], axis=1).ravel().tolist(), np.finfo(float).max]
    states = [state_holding(spans, each) for each in probes]
    places = np.searchsorted(edges, numbers, "left") + np.searchsorted(edges, numbers, "right")
    return [
        None if math.isnan(number) else states[place]
        for number, place in zip(numbers.tolist(), places.tolist(), strict=True)
    ]
