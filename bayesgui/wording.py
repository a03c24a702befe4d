"""Numbers and lists as people read them."""

import math
from collections.abc import Container, Iterable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from itertools import count

_WIDE_RANGE = Context(prec=12, Emin=MIN_EMIN, Emax=MAX_EMAX)


def percentages(distribution: Sequence[float], approximate: bool = False) -> list[str]:
    """Only an impossible state reads 0%, and only a certain one 100%."""
    certain = sum(p > 0 for p in distribution) == 1

    def percent(p: float) -> str:
        if p == 0:
            return "0%"
        if certain:
            return "100%"
        if approximate:
            return "<1%" if p < 0.005 else ">99%" if p > 0.995 else f"≈{p:.0%}"
        # A tie goes to the even figure, whatever its last bits, so that two states add up to 100.
        return "<0.1%" if p < 0.001 else ">99.9%" if p > 0.999 else f"{round(round(p * 1000, 9)) / 10:.1f}%"

    return [percent(p) for p in distribution]


def percent_of(distribution: Iterable[float], state: int) -> str:
    return percentages(list(distribution))[state]


def share(p: float) -> str:
    return percentages([p, 1 - p])[0]


def distinct_shares(first: float, second: float) -> tuple[str, str]:
    """With as many figures as it takes to tell them apart."""
    if share(first) != share(second) and not {"<0.1%", ">99.9%"} & {share(first), share(second)}:
        return share(first), share(second)
    pairs = [(f"{first * 100:.{n}g}%", f"{second * 100:.{n}g}%") for n in range(3, 13)]
    exact = "100%" if max(first, second) < 1 else ""
    return next((pair for pair in pairs if pair[0] != pair[1] and exact not in pair), pairs[0])


def amount(number: float) -> str:
    """A utility, to about five figures."""
    text = f"{number:,.0f}" if 1e5 <= abs(number) < 1e12 else f"{number:,.{5 + (abs(number) >= 1000)}g}"
    return text.replace("-", "−", 1) if number < 0 else text.removeprefix("-")


def from_logarithm(logarithm: float, figures: int = 4) -> str:
    """e to this power, also where a float would underflow."""
    if abs(logarithm) < 9 or logarithm == -math.inf:
        return f"{math.exp(logarithm):.{figures}g}"
    return f"{_WIDE_RANGE.exp(Decimal(logarithm)):.{figures - 2}e}"


def large_number(number: int) -> str:
    return f"{number:,}" if number < 10**9 else f"{_WIDE_RANGE.create_decimal(number):.1e}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}" if number else f"no {noun}s"


def listed(items: Iterable[str], most: int = 6) -> str:
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def unused_name(wish: str, taken: Container[str]) -> str:
    """The wish itself, or else "wish 2", "wish 3"…"""
    if wish not in taken:
        return wish
    stem, _, number = wish.rpartition(" ")
    stem = stem if stem and number.isdigit() else wish
    return next(name for n in count(2) if (name := f"{stem} {n}") not in taken)
