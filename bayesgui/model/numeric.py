"""States that stand for numbers or intervals. A span is (low, high), and a number has low == high."""

import math
from collections.abc import Sequence
from itertools import chain, pairwise

from bayesgui.errors import BayesError

Span = tuple[float, float]
Spans = tuple[Span, ...]


def spans_from(numbers: Sequence[float], states: int) -> Spans:
    """One number for each state, or one more than that for the edges of intervals."""
    numbers = list(map(float, numbers))
    if len(numbers) == states and all(map(math.isfinite, numbers)):
        return tuple((each, each) for each in numbers)
    if len(numbers) != states + 1 or any(map(math.isnan, numbers)):
        raise BayesError(
            f"Give {states} numbers, one for each state, or the {states + 1} edges of their intervals."
        )
    if list(numbers) not in (sorted(numbers), sorted(numbers, reverse=True)):
        raise BayesError("The edges of the intervals must be in order.")
    return tuple((min(pair), max(pair)) for pair in pairwise(numbers))


def numbers_of(spans: Spans) -> list[float]:
    """The reverse of `spans_from`; empty where the intervals do not follow one another."""
    if all(low == high for low, high in spans):
        return [low for low, _ in spans]
    if all(a[1] == b[0] for a, b in pairwise(spans)):
        return [spans[0][0], *(high for _, high in spans)]
    return [spans[0][1], *(low for low, _ in spans)] if all(a[0] == b[1] for a, b in pairwise(spans)) else []


def span_name(span: Span) -> str:
    low, high = span
    if low == high:
        return f"{low:.12g}"
    return (
        f"below {high:.12g}"
        if low == -math.inf
        else f"{low:.12g} or more"
        if high == math.inf
        else f"{low:.12g} to {high:.12g}"
    )


def state_holding(spans: Spans, value: float) -> int | None:
    """An interval holds its lower edge, and its upper one only if no other does."""
    exact = (i for i, (low, high) in enumerate(spans) if low == value == high)
    inside = (i for i, (low, high) in enumerate(spans) if low <= value < high)
    at_end = (i for i, (_, high) in enumerate(spans) if value == high)
    return next(chain(exact, inside, at_end), None)


def has_mean(spans: Spans) -> bool:
    """Whatever the beliefs."""
    return bool(spans) and all(abs(edge) < 1e149 for span in spans for edge in span)


def mean_and_sd(spans: Spans, beliefs: Sequence[float]) -> tuple[float, float] | None:
    """Values are spread evenly within an interval, so there is no answer if an endless one is possible."""
    possible = [
        (p, (low + high) / 2, high - low) for p, (low, high) in zip(beliefs, spans, strict=True) if p > 0
    ]
    if not all(abs(middle) < 1e150 and width < 1e150 for _, middle, width in possible):
        return None
    mean = math.fsum(p * middle for p, middle, _ in possible)
    return mean, math.sqrt(
        math.fsum(p * ((middle - mean) ** 2 + width**2 / 12) for p, middle, width in possible)
    )
