from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesgui.errors import BayesError
from bayesgui.model.limits import check_table_shape
from bayesgui.model.tables.base import AnyTable, Flags, Floats, rescaled


class Table(AnyTable):
    """A row for each combination of parent states, the last parent changing fastest."""

    def __init__(self, values: ArrayLike, review: ArrayLike = False) -> None:
        super().__init__(values, review)
        self.shape = self.values.shape

    @staticmethod
    def uniform(shape: Sequence[int], review: bool = False) -> "Table":
        check_table_shape(shape)
        return Table(np.full(shape, 1 / shape[-1]), review)

    @cached_property
    def probabilities(self) -> Floats:
        probabilities = rescaled(self.values)
        probabilities.flags.writeable = False
        return probabilities

    @property
    def parameter_count(self) -> int:
        return self.review.size * (self.shape[-1] - 1)

    @cached_property
    def idle_axes(self) -> frozenset[int]:
        p = self.probabilities
        return frozenset(axis for axis in range(p.ndim - 1) if (p == p.take([0], axis)).all())

    def given(self, parent_states: Sequence[int]) -> Floats:
        return np.asarray(self.probabilities[tuple(parent_states)])

    def with_numbers(self, values: Floats, review: Flags) -> "Table":
        return Table(values, review)

    def with_parent(self, states: int) -> "Table":
        check_table_shape(shape := (*self.shape[:-1], states, self.shape[-1]))
        return self.with_numbers(np.broadcast_to(self.values[..., None, :], shape), self.review[..., None])

    def without_parent(self, axis: int, prior: Floats) -> "Table":
        idle = axis in self.idle_axes
        values = (
            np.asarray(self.values.take(0, axis))
            if idle
            else np.tensordot(prior, self.probabilities, (0, axis))
        )
        return self.with_numbers(values, np.asarray(self.review.any(axis=axis)))

    def with_parents_in(self, order: Sequence[int]) -> "Table":
        return self.with_numbers(self.values.transpose(*order, len(order)), self.review.transpose(order))

    def with_parent_state(self, axis: int) -> "Table":
        values = np.insert(self.values, self.shape[axis], 1 / self.shape[-1], axis)
        return self.with_numbers(values, np.insert(self.review, self.shape[axis], True, axis))

    def with_parent_states(self, axis: int, kept: Sequence[int]) -> "Table":
        return self.with_numbers(self.values.take(kept, axis), self.review.take(kept, axis))

    def with_state(self) -> "Table":
        return self.with_numbers(np.insert(self.values, self.shape[-1], 0, axis=-1), self.review)

    def with_states(self, kept: Sequence[int]) -> "Table":
        return self.with_numbers(*self._columns(kept))


class Deterministic(Table):
    """Each combination of parent states gives one state for certain."""

    @staticmethod
    def of(results: ArrayLike, states: int, review: ArrayLike = False) -> "Deterministic":
        chosen = np.asarray(results)
        check_table_shape((*chosen.shape, states))
        if not ((chosen >= 0) & (chosen < states)).all():
            raise BayesError("A result is not one of the node's states.")
        return Deterministic(chosen[..., None] == np.arange(states), review)

    @property
    def results(self) -> NDArray[np.intp]:
        return np.asarray(self.rows.argmax(axis=1))

    @property
    def parameter_count(self) -> int:
        return 0

    def with_numbers(self, values: Floats, review: Flags) -> Table:
        """Invented rows take the first state. Any other uncertain row makes it a full table."""
        settled = (np.count_nonzero(values, axis=-1) == 1) | review
        return (
            Deterministic.of(values.argmax(axis=-1), values.shape[-1], review)
            if settled.all()
            else Table(values, review)
        )
