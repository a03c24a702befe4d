from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesgui.errors import BayesError
from bayesgui.model.limits import MAX_CELL_VALUE

Floats = NDArray[np.float64]

# Rows rounded to four places, such as three times 0.3333, count as summing to 1.
SUM_TOLERANCE = 5e-4


class Table:
    """P(node | parents) as it was typed: an axis for each parent, then one for the node's states.

    `review` marks the rows whose numbers the program had to invent.
    """

    def __init__(self, values: ArrayLike, review: ArrayLike = False) -> None:
        self.values: Floats = np.array(values, dtype=float, order="C")
        if not ((self.values >= 0) & (self.values <= MAX_CELL_VALUE)).all():
            raise BayesError(f"A table holds only numbers from 0 to {MAX_CELL_VALUE:g}.")
        self.review: NDArray[np.bool_] = np.empty(self.shape[:-1], dtype=bool)
        self.review[...] = review
        self.values.flags.writeable = self.review.flags.writeable = False

    @classmethod
    def uniform(cls, shape: Sequence[int], review: bool = False) -> "Table":
        return cls(np.full(shape, 1 / shape[-1]), review)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Table)
            and np.array_equal(self.values, other.values)
            and np.array_equal(self.review, other.review)
        )

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def rows(self) -> Floats:
        """One row a combination of parent states, the last parent changing fastest."""
        return self.values.reshape(-1, self.shape[-1])

    @property
    def parameter_count(self) -> int:
        return self.review.size * (self.shape[-1] - 1)

    @cached_property
    def probabilities(self) -> Floats:
        """The numbers that inference uses."""
        probabilities = rescaled(self.values)
        probabilities.flags.writeable = False
        return probabilities

    @cached_property
    def unbalanced_rows(self) -> NDArray[np.intp]:
        return np.flatnonzero(abs(self.rows.sum(axis=1) - 1) > SUM_TOLERANCE)

    @cached_property
    def review_rows(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.review)

    @cached_property
    def idle_axes(self) -> frozenset[int]:
        """The parents whose state makes no difference."""
        p = self.probabilities
        return frozenset(axis for axis in range(p.ndim - 1) if (p == p.take([0], axis)).all())


def rescaled(values: Floats) -> Floats:
    """Rows that sum to 1. A row of zeros becomes uniform."""
    sums = values.sum(axis=-1, keepdims=True)
    result = np.full(values.shape, 1 / values.shape[-1])
    np.divide(values, sums, out=result, where=sums > 0)
    return result
