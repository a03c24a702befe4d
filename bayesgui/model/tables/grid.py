"""What full tables of probabilities and of utilities have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bayesgui.model.definitions.base import Floats
from bayesgui.model.limits import check_table_shape
from bayesgui.model.tables.base import AnyTable


class Grid(AnyTable):
    """A table with a row for each combination of parent states, the last parent changing fastest."""

    def __init__(self, values: ArrayLike, review: ArrayLike = False) -> None:
        super().__init__(values, review)
        self.shape = self.values.shape

    @property
    @abstractmethod
    def _used(self) -> Floats:
        """The numbers as inference takes them."""

    @property
    @abstractmethod
    def _filler(self) -> float:
        """The number in each cell of a row that nobody has typed."""

    @property
    def full_review(self) -> ArrayLike:
        return self.review

    @cached_property
    def idle_axes(self) -> frozenset[int]:
        return frozenset(axis for axis in range(len(self.shape) - 1) if self._is_idle(axis))

    def _is_idle(self, axis: int) -> bool:
        # The first and the last row along the axis mostly differ, which spares a pass over a large table.
        used = self._used
        first = used[(0,) * (used.ndim - 1)]
        last = used[tuple(-1 if other == axis else 0 for other in range(used.ndim - 1))]
        return first.tolist() == last.tolist() and bool((used == used.take([0], axis)).all())

    def with_parent(self, states: int) -> AnyTable:
        shape = (*self.shape[:-1], states, self.shape[-1])
        check_table_shape(shape)
        return self.with_numbers(np.broadcast_to(self.values[..., None, :], shape), self.review[..., None])

    def without_parent(self, axis: int, prior: Floats) -> AnyTable:
        if axis in self.idle_axes:
            values = np.asarray(self.values.take(0, axis))
        else:
            values = np.tensordot(prior, self._used, (0, axis))
        return self.with_numbers(values, np.asarray(self.review.any(axis=axis)))

    def with_parents_in(self, order: Sequence[int]) -> AnyTable:
        return self.with_numbers(self.values.transpose(*order, len(order)), self.review.transpose(order))

    def with_added_parent_state(self, axis: int) -> AnyTable:
        values = np.insert(self.values, self.shape[axis], self._filler, axis)
        return self.with_numbers(values, np.insert(self.review, self.shape[axis], True, axis))

    def with_parent_states(self, axis: int, kept: Sequence[int]) -> AnyTable:
        return self.with_numbers(self.values.take(kept, axis), self.review.take(kept, axis))

    def with_parent_states_marked(self, axis: int, states: Sequence[int]) -> AnyTable:
        review = self.review.copy()
        np.moveaxis(review, axis, 0)[list(states)] = True
        return self.with_numbers(self.values, review)

    def with_recut_parent(self, axis: int, old_given_new: Floats) -> AnyTable:
        """Return a copy in which the rows for each new state are averaged over the old states."""
        check_table_shape((*self.shape[:axis], len(old_given_new), *self.shape[axis + 1 :]))

        def averaged(rows: Floats) -> Floats:
            return np.moveaxis(np.tensordot(old_given_new, rows, (1, axis)), 0, axis)

        return self.with_numbers(averaged(self._used), averaged(self.review.astype(float)) > 0.5)

    def with_added_state(self) -> AnyTable:
        return self.with_numbers(np.insert(self.values, self.shape[-1], 0, axis=-1), self.review)

    def with_states(self, kept: Sequence[int]) -> AnyTable:
        return self.with_numbers(*self._kept_columns(kept))
