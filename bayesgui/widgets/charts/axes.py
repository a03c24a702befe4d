"""Axes with round ticks, which fit some probabilities or some values of a quantity."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bayesgui.inference.quantities.wording import known_value
from bayesgui.wording import figure, share

# On a plain axis, values that are all below this share of the largest would be squashed together.
_SQUASHED = 0.02
_MOST_TICKS = 4
# A number this close to a round one, in proportion, is that one with a rounding error.
_ROUNDING = 1e-9


class FittedAxis(NamedTuple):
    """`height` gives the place of a value from 0 to 1, and each tick has a place and a text."""

    height: Callable[[float], float]
    ticks: list[tuple[float, str]]


def round_step(least: float, with_quarters: bool = False) -> float:
    """Round a number up to 1, 2 or 5 times a power of ten, or `with_quarters` also to 2.5 times one."""
    power = 10.0 ** math.floor(math.log10(max(least, 1e-300)))
    factors = (1, 2, 2.5, 5, 10) if with_quarters else (1, 2, 5, 10)
    return next(factor * power for factor in factors if factor * power >= least * (1 - _ROUNDING))


def axis_between(low: float, high: float) -> FittedAxis:
    """Return an axis that holds both of these values of a quantity."""
    if high - low <= 1e-7 * abs(high):
        margin = abs(high) / 10 or 1.0
        low, high = low - margin, high + margin
    return _evenly_ticked(low, high, 3, known_value)


def axis_for(values: Sequence[float]) -> FittedAxis:
    """Return an axis that holds these probabilities, in logarithms if they differ by orders of magnitude."""
    possible = {value for value in values if value > 0}
    squashed = [value for value in possible if value < _SQUASHED * max(possible)]
    if len(squashed) > 1 and max(squashed) > 2 * min(squashed) and min(values) > 0:
        return _logarithmic(min(values), max(values))
    return _linear(min(values), max(values))


def _logarithmic(low: float, high: float) -> FittedAxis:
    top = math.ceil(math.log10(high))
    stride = math.ceil((top - math.log10(low)) / (_MOST_TICKS - 1))
    strides = math.ceil((top - math.log10(low)) / stride)

    def height(value: float) -> float:
        return 1 - (top - math.log10(value)) / (stride * strides)

    powers = [top - stride * step for step in range(strides + 1)]
    return FittedAxis(height, [(1 - step / strides, _text(10.0**power)) for step, power in enumerate(powers)])


def _linear(low: float, high: float) -> FittedAxis:
    """Return an axis with round ticks. It begins at 0, unless that would flatten the line."""
    if high - low < 1e-9 * high or not high:
        low, high = 0.0, high or 1.0
    elif low < high * 0.75:
        low = 0.0
    return _evenly_ticked(low, high, 2, _text)


def _evenly_ticked(low: float, high: float, strides: int, text: Callable[[float], str]) -> FittedAxis:
    """Return an axis that reaches from low to high in about so many round strides."""
    stride = round_step((high - low) / strides, with_quarters=True)
    first, last = math.floor(low / stride), math.ceil(high / stride - _ROUNDING)

    def height(value: float) -> float:
        return (value / stride - first) / (last - first)

    return FittedAxis(height, [(height(n * stride), text(n * stride)) for n in range(first, last + 1)])


def _text(probability: float) -> str:
    return share(probability) if 0 < probability < 1e-6 else f"{figure(100 * probability, 12)}%"
