"""Probabilities that stay precise next to 1, as floats do next to 0."""

from decimal import Decimal

import numpy as np

from bayesgui.model import Floats
from bayesgui.wording import figure, percent

# This close to 0 or 1, a number needs more than its usual digits.
_FINE = 1e-3
# This close to 0 or 1, a number is written with an exponent.
RARE = 1e-6


class Chance(float):
    """A probability that also knows its `rest`, 1 − p, which subtracting would lose."""

    rest: float

    def __new__(cls, value: float, rest: float | None = None) -> "Chance":
        """A plain number is taken as it would be written, so the rest of 0.9999999999999 is just 1e-13."""
        chance = super().__new__(cls, value)
        if rest is None:
            rest = value.rest if isinstance(value, Chance) else float(1 - Decimal(repr(float(value))))
        chance.rest = float(rest)
        return chance

    def as_number(self, digits: int = 4) -> str:
        """Return it as text such as 0.25, 3e-12, 0.99997 or 1 − 3e-12."""
        if 0 < self.rest < RARE:
            return f"1 − {figure(self.rest, digits)}"
        if 0 < self.rest < _FINE:
            return figure(self, digits - 1 - Decimal(self.rest).adjusted())
        return figure(self, digits)

    def as_share(self, digits: int = 2) -> str:
        """Return it as the cards would show it, or with more significant figures."""
        return percent(self, self.rest, digits)


def difference(first: Chance, second: Chance) -> float:
    """Return the first less the second. Next to 1, that is more precise between their rests."""
    return second.rest - first.rest if second > 0.5 else first - second


def told_apart(first: Chance, second: Chance) -> tuple[str, str]:
    """Return both as shares, with as many figures as it takes to make them differ, if any number does."""
    for digits in range(2, 13):
        if first.as_share(digits) != second.as_share(digits):
            return first.as_share(digits), second.as_share(digits)
    return first.as_share(), second.as_share()


def sum_of_others(values: Floats) -> Floats:
    """Return, for each entry, the sum of the others along the last axis.

    Subtracting the entry from the total would lose a small sum beside a large entry.
    """
    sums = np.zeros(values.shape)
    sums[..., 1:] = values[..., :-1].cumsum(axis=-1)
    sums[..., :-1] += values[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return sums
