"""Curves as people read them, with no more digits than their accuracy supports."""

import math
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal

from bayesgui.inference.quantities.curve import TOLERANCE, Curve, Histogram
from bayesgui.model.ranges import Range
from bayesgui.wording import figure, localised, percent

QUANTILES = {"5% quantile": 0.05, "median": 0.5, "95% quantile": 0.95}
# A value that is known is written to this many digits.
_KNOWN_DIGITS = 8
# Outside these powers of ten, a number is written with an exponent.
_LEAST_PLAIN_POWER = -6
_MOST_PLAIN_POWER = 12
_ENOUGH_DIGITS = Context(prec=700)


def summary(curve: Curve, unit: str = "", with_error: bool = True) -> str:
    """Write a curve as in "5.9 ± 1.2 M€", which is its mean and sd.

    A known value reads "910 €/t". Where the tails are too heavy for an sd it reads "mean 3.2", and where
    they are too heavy for a mean, "median 3.1". A rough curve reads "≈5.9 ± 1.2 M€ (may be off by 0.3)".
    Pass `with_error=False` only if the error is shown nearby.
    """
    middle = centre_in_words(curve)
    if math.isnan(curve.mean):
        text = middle
    elif not math.isfinite(curve.sd):
        text = f"mean {middle}"
    elif curve.sd == 0:
        text = middle
    else:
        text = f"{middle} ± {rounded_value(curve, curve.sd)}"
    text = _with_unit(text, unit)
    return f"{text} ({error_in_words(curve)})" if with_error and curve.is_rough else text


def summary_in_words(curve: Curve, unit: str = "") -> str:
    """Write a curve's summary as sentences that name each figure, and say why any is missing."""
    middle = _with_unit(rounded_value(curve, centre(curve)), unit)
    if math.isnan(curve.mean):
        text = f"The median is {middle}. The tails are too heavy to give a mean."
    elif not math.isfinite(curve.sd):
        text = f"The mean is {middle}. The tails are too heavy to give a standard deviation."
    else:
        text = f"The mean is {middle}, and the standard deviation {rounded_value(curve, curve.sd)}."
    return f"{text} The figures {error_in_words(curve, unit)}." if curve.is_rough else text


def centre(curve: Curve) -> float:
    """Return the mean, or the median where the mean is declined."""
    return _median(curve) if math.isnan(curve.mean) else curve.mean


def centre_in_words(curve: Curve, unit: str = "") -> str:
    """Write the mean alone, as in "5.9 M€", "≈5.9 M€" if it is rough, or "median 3.1 M€"."""
    text = _with_unit(rounded_value(curve, centre(curve)), unit)
    if curve.is_rough:
        text = f"≈{text}"
    return f"median {text}" if math.isnan(curve.mean) else text


def error_in_words(curve: Curve, unit: str = "") -> str:
    """Write how far the mean or the sd may be off, as in "may be off by 0.3 M€"."""
    if not math.isfinite(curve.error):
        return "may be far off"
    size = _to_place(curve.error, _power(curve.error) - 1) if curve.error else "0"
    return f"may be off by {_with_unit(size, unit)}"


def accuracy_in_a_sentence(curves: Iterable[Curve]) -> str:
    """Write how exact the least exact of these curves is, for a reader who has never seen the program."""
    error = _worst_error(curves)
    if not error:
        return "Some quantities may be far off."
    return f"A quantity’s mean or spread (the figure after ±) may be off by up to {error} of that spread."


def _worst_error(curves: Iterable[Curve]) -> str:
    """Write the greatest error as a percentage of its curve's spread, or "" if it exceeds the spread."""
    shares = [curve.error / curve.spread if curve.spread else math.inf for curve in curves if curve.error]
    worst = max([TOLERANCE, *shares])
    return "" if worst > 1 else f"{math.ceil(round(100 * worst, 9))}%"


def movement(before: Curve, after: Curve, unit: str = "", has_shifted: bool = True) -> str:
    """Write a change as in "4.0 → 4.6 M€", with enough digits to tell the two means apart.

    If either mean is declined, it is the medians that are compared. If only the spread moved, both
    summaries are written. A caller that knows the means to differ only by noise says so in `has_shifted`.
    """
    has_means = not (math.isnan(before.mean) or math.isnan(after.mean))
    start, end = (before.mean, after.mean) if has_means else (_median(before), _median(after))
    places = [_place(curve) for curve in (before, after) if curve.spread > 0]
    place = min(places, default=None)
    shift = abs(end - start)
    if has_shifted and shift > max(before.error + after.error, 1e-6 * max(before.spread, after.spread)):
        if place is not None:
            place = min(place, _power(shift))
    elif summary(before) != summary(after):
        return f"{summary(before, with_error=False)} → {summary(after, unit, with_error=False)}"
    texts = []
    for curve, value in ((before, start), (after, end)):
        text = known_value(value) if place is None or curve.spread == 0 else _to_place(value, place)
        texts.append(f"≈{text}" if curve.is_rough else text)
    change = _with_unit(" → ".join(texts), unit)
    return change if has_means else f"median {change}"


def shift_in_words(before: Curve, after: Curve, shift: float) -> str:
    """Write the size of a shift between two curves, to their digits but never as 0."""
    places = [_place(curve) for curve in (before, after) if curve.spread > 0]
    return _to_place(abs(shift), min(*places, _power(shift))) if places else figure(abs(shift), 6)


def on_one_scale(curves: Sequence[Curve], values: Sequence[float], gap: float = 0.0) -> list[str]:
    """Write a value of each curve to the same last digit, which is fine enough to show a `gap`."""
    places = [_place(curve) for curve in curves if curve.spread > 0]
    if gap:
        places.append(_power(gap))
    texts = []
    for curve, value in zip(curves, values, strict=True):
        text = known_value(value) if curve.spread == 0 else _to_place(value, min(places))
        texts.append(f"≈{text}" if curve.is_rough else text)
    return texts


def rounded_value(curve: Curve, value: float) -> str:
    """Write a value on a curve's scale, such as its mean, to the digits that the curve supports."""
    return known_value(value) if curve.spread == 0 else _to_place(value, _place(curve))


def known_value(value: float, digits: int = _KNOWN_DIGITS) -> str:
    """Write a number that is known or was typed, with a true minus sign."""
    return _with_minus(figure(value, digits))


def quantile(curve: Curve, share: float) -> str:
    """Write the value that has this share of the chance at or below it."""
    lowest, value, highest = curve.quantiles([0.001, share, 0.999]).tolist()
    if curve.spread == 0 or is_whole(curve) or (value in curve.spikes[0] and _is_round(value)):
        return known_value(value)
    place = _place(curve)
    if value and not lowest < 0 < highest and not curve.is_rough:
        # A skewed curve has quantiles far smaller than its spread, which must not read as 0.
        place = min(place, _power(value) - 1)
    return _to_place(value, place)


def _is_round(value: float) -> bool:
    """Return True for a number that is short in full, as a price is and a discounted sum is not."""
    return math.isclose(value, round(value, 2)) or math.isclose(value, float(f"{value:.5g}"))


def middle_range(curve: Curve, unit: str = "") -> str:
    """Write where most of the chance lies, as in "90% between 4.2 and 8.1 M€"."""
    low, high = quantile(curve, 0.05), quantile(curve, 0.95)
    # Single values at the two ends add their whole chance.
    share = "90% or more" if len(curve.spikes[0]) else "90%"
    if low == high:
        return f"{share} at {_with_unit(low, unit)}"
    return f"{share} between {low} and {_with_unit(high, unit)}"


def chance_within(curve: Curve, between: Range) -> tuple[float, float]:
    """Return the chance of a value in the range, and that of one outside. Each keeps its digits if small."""
    low, high = between.limits
    below = float(curve.at_most([low])[0]) if math.isfinite(low) else 0.0
    above = float(curve.above([high])[0]) if math.isfinite(high) else 0.0
    if math.isinf(high) or below > 0.5:
        inside = float(curve.above([low])[0]) - above
    else:
        inside = float(curve.at_most([high])[0]) - below
    return max(inside, 0.0), below + above


def chance_in_words(curve: Curve, between: Range) -> str:
    """Write the chance of a value in the range, as in "16.2%", and more roughly where it is less sure."""
    inside, outside = chance_within(curve, between)
    least = min(inside, outside)
    if curve.is_rough:
        return _bounded(inside, outside, 0.01) if least < 0.01 else f"≈{inside:.0%}"
    if curve.error == 0 or least >= 0.001:
        return percent(inside, outside)
    # Intervals cover the far tails only coarsely, and end before the curve does.
    if least < 1e-5:
        return _bounded(inside, outside, 1e-4)
    return f"≈{percent(inside, outside, 1)}"


def tail_in_words(curve: Curve, threshold: Range) -> str:
    """Write the chance beyond a threshold, as in "above 7: 16.2%"."""
    return f"{range_in_words(threshold)}: {chance_in_words(curve, threshold)}"


def range_in_words(between: Range) -> str:
    """Write a range as in "above 7", "7 or less" or "180 to 200"."""
    low, high = between.low, between.high
    if math.isinf(high):
        return f"above {known_value(low)}" if between.is_strict else f"{known_value(low)} or more"
    if math.isinf(low):
        return f"below {known_value(high)}" if between.is_strict else f"{known_value(high)} or less"
    return f"{known_value(low)} to {known_value(high)}"


def is_whole(curve: Curve) -> bool:
    """Return whether the curve has only whole numbers, as a count does."""
    return isinstance(curve, Histogram) and curve.is_whole


def _bounded(inside: float, outside: float, bound: float) -> str:
    """Write that a chance is within `bound` of none, or of certainty."""
    if inside < outside:
        return localised(f"<{100 * bound:g}%")
    return localised(f">{100 - 100 * bound:g}%")


def _median(curve: Curve) -> float:
    return float(curve.quantiles([0.5])[0])


def _place(curve: Curve) -> int:
    """Return the power of ten of the last digit to write: the spread's second, unless the error is larger."""
    first = _power(float(f"{curve.spread:.1e}"))
    # Before the decimal mark a third digit costs no room, and a zero there would look like one.
    place = first - 1 if first < 2 else first - 2
    if curve.error:
        place = max(place, _power(min(curve.error, curve.spread)))
    return place


def _power(number: float) -> int:
    """Return the power of ten of a number's first digit."""
    return Decimal(repr(float(number))).adjusted()


def _to_place(number: float, place: int) -> str:
    """Write a number rounded to this power of ten."""
    if not math.isfinite(number):
        return "–"
    rounded = Decimal(number).quantize(Decimal(1).scaleb(place), context=_ENOUGH_DIGITS)
    if rounded.is_zero():
        rounded = abs(rounded) if _LEAST_PLAIN_POWER <= place < 0 else Decimal(0)
    is_plain = _LEAST_PLAIN_POWER <= rounded.adjusted() <= _MOST_PLAIN_POWER
    return _with_minus(localised(f"{rounded:,f}" if is_plain else f"{rounded:e}"))


def _with_minus(text: str) -> str:
    return f"−{text[1:]}" if text.startswith("-") else text


def _with_unit(text: str, unit: str) -> str:
    return f"{text} {unit}" if unit else text
