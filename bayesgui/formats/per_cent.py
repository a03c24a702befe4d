"""Probabilities written in per cent, for tables."""

from decimal import Decimal

from bayesgui.wording import localised, probability_figure


def exact_per_cent(p: float) -> str:
    """Write a probability in per cent with every digit, so that it reads back as the same number."""
    hundredfold = Decimal(repr(float(p))).scaleb(2).normalize()
    if 0 < hundredfold < Decimal("1e-6"):
        return localised(f"{hundredfold:e}%")
    return localised(f"{hundredfold:f}%")


def per_cent_figure(p: float, digits: int) -> str:
    """Write a probability in per cent, as `probability_figure` does."""
    return f"{probability_figure(p, digits, out_of=100)}%"
