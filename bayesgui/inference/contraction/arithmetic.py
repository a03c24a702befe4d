"""Ways to hold and combine probabilities. The contraction is written once, against any of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bayesgui.model import Floats

TINY = float(np.finfo(float).tiny)


@dataclass(frozen=True)
class Arithmetic:
    """The operations on probabilities in one representation.

    `encode` and `decode` convert from and to plain probabilities, and `logarithm` converts to their natural
    logarithms. `guard` gives the NumPy error state in which to compute.
    """

    encode: Callable[[Floats], Floats]
    decode: Callable[[Floats], Floats]
    logarithm: Callable[[Floats], Floats]
    reciprocal: Callable[[Floats], Floats]
    add: np.ufunc
    multiply: np.ufunc
    matmul: Callable[[Floats, Floats], Floats]
    guard: Callable[[], np.errstate]


def _unchanged(values: Floats) -> Floats:
    return values


def _exp(values: Floats) -> Floats:
    """Return exp(values) within the range of a float, so that what is possible never comes out as 0."""
    return np.where(values > -np.inf, np.maximum(np.exp(np.minimum(values, 700)), TINY), 0.0)


def _log_matmul(add: np.ufunc, a: Floats, b: Floats) -> Floats:
    """Multiply two stacks of matrices that hold logarithms, combining the terms with `add`.

    It works in slices of the summed axis, so that it needs little more memory than its result.
    """
    step = max(1_000_000 // (a.shape[0] * a.shape[1] * b.shape[2]), 1)
    total = np.array(-np.inf)
    for start in range(0, a.shape[2], step):
        terms = a[:, :, start : start + step, None] + b[:, None, start : start + step]
        total = add(total, add.reduce(terms, axis=2))
    return total


# Plain floats are fast, but raise FloatingPointError as soon as any number leaves the range of a float.
PLAIN = Arithmetic(
    encode=_unchanged,
    decode=_unchanged,
    logarithm=np.log,
    reciprocal=np.reciprocal,
    add=np.add,
    multiply=np.multiply,
    matmul=np.matmul,
    guard=partial(np.errstate, under="raise", over="raise", divide="ignore"),
)
# Plain floats without that trap are for callers that check their results themselves.
UNGUARDED = replace(PLAIN, guard=partial(np.errstate, all="ignore"))
# Logarithms are slower, and right for any number of findings.
LOGARITHMIC = Arithmetic(
    encode=np.log,
    decode=_exp,
    logarithm=_unchanged,
    reciprocal=np.negative,
    add=np.logaddexp,
    multiply=np.add,
    matmul=partial(_log_matmul, np.logaddexp),
    guard=partial(np.errstate, under="ignore", divide="ignore"),
)

# Max-product keeps the likeliest term where the other two sum over all.
MAXIMAL = replace(LOGARITHMIC, add=np.maximum, matmul=partial(_log_matmul, np.maximum))
