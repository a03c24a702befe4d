"""Numbers and tables as other programs' files spell them."""

from collections.abc import Sequence

import numpy as np

from bayesgui.model import (
    Floats,
)


def digits(numbers: Floats | Sequence[float]) -> list[str]:
    """Return the shortest exact form of each number. An exponent gets no +, which SamIam does not read."""
    return [repr(number).replace("e+", "e") for number in np.asarray(numbers, dtype=float).ravel().tolist()]


def bracketed(parts: list[str], sizes: Sequence[int], comma: str) -> str:
    """Return the parts with one on each line, and a level of brackets for each of these sizes."""
    separator = comma + "\n        "
    for size in reversed(sizes):
        parts = [f"({separator.join(parts[start : start + size])})" for start in range(0, len(parts), size)]
    return parts[0]
