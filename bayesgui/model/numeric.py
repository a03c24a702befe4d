"""States that stand for numbers or intervals. A span is (low, high), and a number has low == high."""

import math
from collections.abc import Sequence, Set
from functools import lru_cache
from itertools import chain, pairwise

from bayesgui.errors import BayesError
from bayesgui.formulas.bands import Bands, just_above, just_below

Span = tuple[float, float]
Spans = tuple[Span, ...]


def spans_from(numbers: Sequence[float], states: int) -> Spans:
    """Read one number for each state, or one more as the edges of intervals. Raise BayesError otherwise."""
    numbers = list(map(float, numbers))
    if len(numbers) == states and all(map(math.isfinite, numbers)):
        return tuple((number, number) for number in numbers)
    if len(numbers) != states + 1 or any(map(math.isnan, numbers)):
        raise BayesError(
            f"Give {states} numbers, one for each state, or the {states + 1} edges of their intervals."
        )
    if numbers not in (sorted(numbers), sorted(numbers, reverse=True)):
        raise BayesError("The edges of the intervals must be in order.")
    return tuple((min(pair), max(pair)) for pair in pairwise(numbers))


def numbers_of(spans: Spans) -> list[float]:
    """Return the numbers or edges that give these spans, or none if the intervals do not adjoin in order."""
    if all(low == high for low, high in spans):
        return [low for low, _ in spans]
    if all(high == next_low for (_, high), (next_low, _) in pairwise(spans)):
        return [spans[0][0], *(high for _, high in spans)]
    if all(low == next_high for (low, _), (_, next_high) in pairwise(spans)):
        return [spans[0][1], *(low for low, _ in spans)]
    return []


def span_name(span: Span, held_below: Set[float] = frozenset()) -> str:
    """Return a span in words. `held_below` has the edges that belong to the interval below them."""
    low, high = span
    if low == high:
        return f"{low:.12g}"
    if low == -math.inf:
        return f"{high:.12g} or less" if high in held_below else f"below {high:.12g}"
    if high == math.inf:
        return f"above {low:.12g}" if low in held_below else f"{low:.12g} or more"
    return f"above {low:.12g} to {high:.12g}" if low in held_below else f"{low:.12g} to {high:.12g}"


def state_holding(spans: Spans, value: float, held_below: Set[float] = frozenset()) -> int | None:
    """Return the state whose span holds this value, or None if there is none.

    A state for that very number comes first. An edge between two intervals belongs to the one above it,
    unless it is among `held_below`.
    """
    exact = (state for state, (low, high) in enumerate(spans) if low == value == high)
    above = (state for state, (low, high) in enumerate(spans) if low <= value < high)
    below = (state for state, (_, high) in enumerate(spans) if value == high)
    candidates = chain(exact, below, above) if value in held_below else chain(exact, above, below)
    return next(candidates, None)


@lru_cache(maxsize=256)
def bands_of(spans: Spans, held_below: frozenset[float] = frozenset()) -> Bands:
    """Return which state each number belongs to: the one that holds it, or else the nearest."""

    def nearest(value: float) -> int:
        holding = state_holding(spans, value, held_below)
        if holding is not None:
            return holding
        # A value halfway between two states goes to the upper one.
        distances = [(max(low - value, value - high), -low) for low, high in spans]
        return distances.index(min(distances))

    ends = sorted({end for span in spans for end in span if math.isfinite(end)})
    marks = sorted({*ends, *((low + high) / 2 for low, high in pairwise(ends))})
    limits = []
    states = [nearest(just_below(marks[0]) if marks else 0.0)]
    for mark in marks:
        past = math.nextafter(just_above(mark), math.inf) if mark else 1e-300
        for limit, state in ((just_below(mark), nearest(mark)), (just_above(mark), nearest(past))):
            if state != states[-1]:
                limits.append(limit)
                states.append(state)
    return Bands(tuple(limits), tuple(states), len(spans))


def positions_of(state_count: int) -> Spans:
    """Return the spans by which each state stands for its position."""
    return tuple((state, state) for state in range(state_count))


def bounded(spans: Spans) -> Spans:
    """Return the spans with each endless one made as wide as its neighbour, so that a formula can use it."""
    finite = sorted((low, high) for low, high in spans if -math.inf < low < high < math.inf) or [(0.0, 1.0)]
    first_width = finite[0][1] - finite[0][0]
    last_width = finite[-1][1] - finite[-1][0]
    closed = []
    for low, high in spans:
        if low == -math.inf:
            low = high - first_width if high < math.inf else 0.0
        closed.append((low, high if high < math.inf else low + last_width))
    return tuple(closed)


def shared_edges(spans: Spans) -> set[float]:
    """Return the numbers where one interval ends and another begins, unless they have their own state."""
    lows = {low for low, _ in spans}
    highs = {high for _, high in spans}
    return (lows & highs) - {low for low, high in spans if low == high}


def has_intervals(spans: Spans) -> bool:
    """Return True if some state stands for an interval, and not for one number."""
    return any(low < high for low, high in spans)


def has_mean(spans: Spans) -> bool:
    """Return True if the states are numeric and bounded, so that a mean always exists."""
    return bool(spans) and all(abs(edge) < 1e149 for span in spans for edge in span)


def mean_and_sd(spans: Spans, beliefs: Sequence[float]) -> tuple[float, float] | None:
    """Return the mean and the standard deviation, with values spread evenly within each interval.

    It returns None if an endless interval is possible.
    """
    possible = [
        (p, (low + high) / 2, high - low) for p, (low, high) in zip(beliefs, spans, strict=True) if p > 0
    ]
    if not all(abs(middle) < 1e150 and width < 1e150 for _, middle, width in possible):
        return None
    mean = math.fsum(p * middle for p, middle, _ in possible)
    variance = math.fsum(p * ((middle - mean) ** 2 + width**2 / 12) for p, middle, width in possible)
    return mean, math.sqrt(variance)
