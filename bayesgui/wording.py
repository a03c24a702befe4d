"""Numbers and lists as people read them."""

import math
import re
from collections.abc import Callable, Container, Iterable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import NamedTuple

_WIDE_RANGE = Context(prec=12, Emin=MIN_EMIN, Emax=MAX_EMAX)
# From here on, a number is too long to write out.
_DIGITS_NEAR_ONE = 8
_HUGE = 1e16
# A probability with a lower power of ten than this has too many zeros for a percentage.
_LEAST_PERCENT_POWER = -5
_AMOUNT_DIGITS = 4
_NAMED_POWERS = {6: "a million", 9: "a billion", 12: "a trillion"}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Notation(NamedTuple):
    """How numbers are written: the decimal mark, and what groups the thousands."""

    point: str = "."
    group: str = ","
    in_lakhs: bool = False  # India groups digits like this: 12,34,567.


_notation_source: Callable[[], Notation] = Notation


def take_notation_from(source: Callable[[], Notation]) -> None:
    """Set the function that gives the local notation.

    The window passes one that follows the system's locale. Until then, numbers are English.
    """
    global _notation_source
    _notation_source = source


def local_notation() -> Notation:
    return _notation_source()


def localised(number: str) -> str:
    """Rewrite a number that Python has formatted in the local notation."""
    point, group, in_lakhs = local_notation()
    if in_lakhs and "," in number:
        lakhs, _, rest = number.rpartition(",")
        number = re.sub(r"(?<=\d)(?=(\d\d)+$)", ",", lakhs.replace(",", "")) + "," + rest
    return number.translate({ord("."): point, ord(","): group})


def figure(number: float, digits: int = 6) -> str:
    """Write a number to this many significant digits, but keep all that stand before the decimal mark."""
    if 10 ** (digits - 1) <= abs(number) < _HUGE:
        return localised(f"{number:,.0f}")
    return localised(f"{number + 0.0:,.{digits}g}")  # Adding 0.0 turns -0.0 into 0.0.


def exact(number: float) -> str:
    """Write a number with every digit, so that it reads back as the same number."""
    return localised(f"{float(number) + 0.0:,}".removesuffix(".0"))


def probability_figure(p: float, digits: int, out_of: int = 1) -> str:
    """Write a probability to this many digits. One that would pass for certain gets more, or else a ≈."""
    for text in (figure(p * out_of, digits), figure(p * out_of, max(digits, _DIGITS_NEAR_ONE))):
        if p == 1 or text != str(out_of):
            return text
    return f"≈ {out_of}"


def arguments(numbers: Iterable[float], digits: int) -> str:
    """Write a list of numbers, such as the 990, 3010 of Beta(990, 3010).

    Thousands are not grouped, since a grouping comma would look like one number more.
    """
    point, group, _ = local_notation()
    texts = (figure(number, digits).replace(group, "") for number in numbers)
    return ("; " if point == "," else ", ").join(texts)


def whole(number: float) -> str:
    """Write a number rounded to a whole one, with its thousands grouped."""
    return localised(f"{number:,.0f}")


def percent(p: float, rest: float, digits: int = 2) -> str:
    """Write a probability as in 32.2%, 0.0041%, 99.67%, "3.2 in a million" or "all but 3.2 in a million".

    `rest` is 1 − p, which a float next to 1 has lost. The smaller of the two keeps `digits` significant
    figures, so only an impossible state reads 0%, and only a certain one 100%.
    """
    if p <= 0:
        return "0%"
    if rest <= 0:
        return "100%"
    if digits == 2 and min(p, rest) >= 0.01:  # Every card on every click comes here, so it avoids Decimal.
        return f"{round(round(p * 1000, 9)) / 10:.1f}%".replace(".", local_notation().point)
    least = _rounded_share(min(p, rest), digits)
    if least.adjusted() < _LEAST_PERCENT_POWER:
        return _frequency(least) if p < rest else f"all but {_frequency(least)}"
    shown = least if p < rest else 1 - least
    return localised(f"{shown.scaleb(2):f}%")


def _rounded_share(share: float, digits: int) -> Decimal:
    """Round a share to this many significant figures, but keep at least the tenths of a per cent."""
    # A tie goes to the even figure, whatever its last bits, so that two states add up to 100.
    number = Decimal(f"{share:.{max(digits, 11)}e}")
    power = Context(prec=digits).plus(number).adjusted()
    last_place = min(power - digits + 1, -3)
    return number.quantize(Decimal(1).scaleb(last_place))


def _frequency(share: Decimal) -> str:
    """Write a very small share as in "3.2 in a million", or past a trillion as in "3.2 in 10¹⁵"."""
    for power, name in _NAMED_POWERS.items():
        if share.adjusted() >= -power:
            return f"{localised(f'{share.scaleb(power):f}')} in {name}"
    power = -share.adjusted()
    return f"{localised(f'{share.scaleb(power):f}')} in {_power_of_ten(power)}"


def _power_of_ten(power: int) -> str:
    return "10" + str(power).translate(_SUPERSCRIPTS)


def _approximate_percent(p: float, rest: float) -> str:
    """Write a sampled probability in whole per cent, since its further digits are noise."""
    if p <= 0 or rest <= 0:
        return percent(p, rest)
    if p < 0.005:
        return "<1%"
    if p > 0.995:
        return ">99%"
    return f"≈{p:.0%}"


def _rest(distribution: Sequence[float], state: int) -> float:
    """Return 1 − p for a state. Next to 1 it is the sum of the other states, which keeps every digit."""
    if distribution[state] <= 0.5:
        return 1 - distribution[state]
    return math.fsum(p for other, p in enumerate(distribution) if other != state)


def percentages(distribution: Sequence[float], approximate: bool = False) -> list[str]:
    """Write each probability of a whole distribution as `percent` does, or more roughly if it is sampled."""
    write = _approximate_percent if approximate else percent
    return [write(p, _rest(distribution, state)) for state, p in enumerate(distribution)]


def signed_points(change: float) -> str:
    """Write a change of belief with an arrow, such as "▼ 25.7 points"."""
    if not change:
        return "no change"
    return f"{'▲' if change > 0 else '▼'} {points(change)} points"


def margin_in_words(margin: float) -> str:
    """Write the margin of error of approximate percentages, widened to cover their rounding."""
    return localised(f"±{margin + 0.005:.1%}")


def percent_of(distribution: Iterable[float], state: int) -> str:
    """Write one state's percentage, as `percentages` does for the whole distribution."""
    probabilities = list(distribution)
    return percent(probabilities[state], _rest(probabilities, state))


def share(p: float) -> str:
    """Write one probability as `percent` does. One that misses 1 only by a float's rounding reads 100%."""
    return percent(p, round(1 - p, 14))


def points(change: float) -> str:
    """Write the size of a change of probability in percentage points: 25.7, 0.33, 0.0041 or 3.2×10⁻⁷.

    It has no sign and no unit, and reads 0 only if there is no change at all.
    """
    if change == 0:
        return "0"
    size = _rounded_share(abs(change), 2).scaleb(2)
    power = size.adjusted()
    if power >= -4:
        return localised(f"{size:f}")
    return f"{localised(f'{size.scaleb(-power):f}')}×{_power_of_ten(power)}"


def amount(number: float, digits: int = _AMOUNT_DIGITS) -> str:
    """Write a utility to four digits, or all that stand before the decimal mark, with a true minus sign."""
    text = figure(number, digits)
    return text.replace("-", "−", 1) if number < 0 else text


def full_amount(number: float) -> str:
    """Write an amount that is round already, such as an axis's tick, with all its digits."""
    return amount(number, 12)


def amounts(numbers: Sequence[float]) -> list[str]:
    """Write utilities to compare, with up to two more digits to tell them apart. NaN is a dash."""
    versions = [
        ["–" if math.isnan(number) else amount(number, _AMOUNT_DIGITS + more) for number in numbers]
        for more in range(3)
    ]
    return max(versions, key=lambda texts: len(set(texts)))


def from_logarithm(logarithm: float, figures: int = 4) -> str:
    """Write e to this power, also where a float would underflow."""
    if -9 < logarithm < math.log(1e12) or logarithm == -math.inf:
        return figure(math.exp(logarithm), figures)
    return localised(f"{_WIDE_RANGE.exp(Decimal(logarithm)):.{figures - 2}e}")


def large_number(number: int) -> str:
    """Write a whole number in full, or from a million million on with a power of ten."""
    if number < 10**12:
        return whole(number)
    digits, power = f"{_WIDE_RANGE.create_decimal(number):.1e}".split("e")
    return f"{localised(digits)}×{_power_of_ten(int(power))}"


def counted(number: int, noun: str, plural: str = "") -> str:
    """Write a count with its noun, such as "no arcs", "1 arc" or "2 arcs"."""
    plural = plural or f"{noun}s"
    if number == 0:
        return f"no {plural}"
    if number == 1:
        return f"1 {noun}"
    return f"{whole(number)} {plural}"


def listed(items: Iterable[str], most: int = 6) -> str:
    """Write items as "a, b and c". If there are more than `most`, the list ends as in "and 3 more"."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{whole(len(words) - most + 1)} more"]
    halves = [", ".join(words[:-1]), *words[-1:]]
    return " and ".join(half for half in halves if half)


def capitalised(text: str) -> str:
    """Return the text with a capital first letter, and the other letters as they are."""
    return text[:1].upper() + text[1:]


def unused_name(wish: str, taken: Container[str]) -> str:
    """Return the wish if it is free, or else the first free one of "wish 2", "wish 3" and so on."""
    if wish not in taken:
        return wish
    stem, _, last_word = wish.rpartition(" ")
    if not (stem and last_word.isdigit()):
        stem = wish
    number = 2
    while f"{stem} {number}" in taken:
        number += 1
    return f"{stem} {number}"
