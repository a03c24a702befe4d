"""The base of every kind of node that is defined by rows of typed numbers."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import assert_never

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesgui.errors import BayesError
from bayesgui.model.definitions import changes
from bayesgui.model.definitions.base import Definition, Floats, RowNumbers
from bayesgui.model.limits import MAX_CELL_VALUE, check_table_shape

Flags = NDArray[np.bool_]

# Rows rounded to four places, such as three times 0.3333, count as summing to 1.
SUM_TOLERANCE = 5e-4


class AnyTable(Definition):
    """Rows of numbers as they were typed, with a column for each of the node's states. It is its own table.

    `review` marks the rows whose numbers the program had to invent. `edited` calls one of the methods whose
    names begin with "with" for each change. Those return a new table, which may be of another kind.
    """

    # The least number that a cell may hold.
    lowest = 0.0

    def __init__(self, values: ArrayLike, review: ArrayLike = False) -> None:
        as_array = np.asarray if _is_frozen(values) else np.array
        self.values: Floats = as_array(values, dtype=float, order="C")
        if not (self.values.min(initial=0) >= self.lowest and self.values.max(initial=0) <= MAX_CELL_VALUE):
            raise BayesError(f"A table holds only numbers from {self.lowest:g} to {MAX_CELL_VALUE:g}.")
        self.size = self.values.size
        self.review: Flags = np.empty(self.values.shape[:-1], dtype=bool)
        self.review[...] = review
        self.values.flags.writeable = False
        self.review.flags.writeable = False

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, AnyTable)
            and (type(self), self.shape) == (type(other), other.shape)
            and np.array_equal(self.values, other.values)
            and np.array_equal(self.review, other.review)
        )

    @property
    def table(self) -> "AnyTable":
        return self

    @property
    def rows(self) -> Floats:
        """The typed numbers, with one axis for the rows and one for the states."""
        return self.values.reshape(-1, self.shape[-1])

    @property
    @abstractmethod
    def probabilities(self) -> Floats:
        """The full table, with rows that sum to 1. It raises BayesError if that would be too large."""

    @property
    def full_review(self) -> ArrayLike:
        """The marks for review of the rows of `probabilities`. By default one mark spreads to all rows."""
        return self.review.any()

    @property
    def cases(self) -> Floats:
        """How many cases stand behind each row. That is none, unless the table `has_counts`."""
        return np.zeros(len(self.rows))

    @property
    def priors(self) -> Floats:
        """How many cases the prior of each row was worth. That is none, unless the table `has_counts`."""
        return np.zeros(len(self.rows))

    @property
    def group_starts(self) -> Sequence[int]:
        """The rows at which a further group begins, where every case goes through one row of each group.

        By default all the rows are one group.
        """
        return ()

    @cached_property
    def unbalanced_rows(self) -> RowNumbers:
        # On many short rows, this is several times as fast as `sum`.
        gaps = np.einsum("ij->i", self.rows)
        gaps -= 1
        return np.flatnonzero(np.abs(gaps, out=gaps) > SUM_TOLERANCE)

    @cached_property
    def review_rows(self) -> RowNumbers:
        return np.flatnonzero(self.review)

    @property
    def is_untouched(self) -> bool:
        """Whether every row is a placeholder, and the same one."""
        return len(self.review_rows) == len(self.rows) and len(self.idle_axes) == len(self.shape) - 1

    def needs_prior(self, axis: int) -> bool:
        return self.shape[axis] > 1 and axis not in self.idle_axes

    def effects_alone(self, beliefs: Sequence[Floats]) -> list[Floats]:
        """Return, for each parent, the node's distribution in each of its states.

        The other parents are taken to be independent, and distributed as in `beliefs`.
        """
        effects = []
        remaining = self.probabilities  # The earlier parents have been averaged out of this.
        for axis, belief in enumerate(beliefs):
            remaining = remaining.reshape(len(belief), -1)
            rows = remaining
            for later in beliefs[axis + 1 :]:
                rows = later @ rows.reshape(len(belief), len(later), -1)
            effects.append(rows)
            remaining = belief @ remaining
        return effects

    def edited(self, change: changes.Change) -> "AnyTable":
        match change:
            case changes.StateAdded():
                return self.with_added_state()
            case changes.StatesKept():
                return self.with_states(change.kept)
            case changes.StatesRecut():
                return self.with_recut_states(rescaled(change.overlap))
            case changes.StatesReplaced():
                return self.with_new_states(change.domain.size)
            case changes.SpansSet():
                return self
            case changes.ParentChanged():
                return self._after_parent_change(change.axis, change.change)
            case changes.ParentAdded():
                return self.with_parent(change.domain.size)
            case changes.ParentRemoved():
                return self.without_parent(change.axis, change.prior)
            case changes.ParentReplaced():
                return self.with_other_parent(
                    change.axis, change.domain.size, change.counterparts, change.guessed
                )
            case changes.ParentsReordered():
                return self.with_parents_in(change.order)
        assert_never(change)

    def _after_parent_change(self, axis: int, change: changes.StatesChange) -> "AnyTable":
        match change:
            case changes.StateAdded():
                return self.with_added_parent_state(axis)
            case changes.StatesKept():
                return self.with_parent_states(axis, change.kept)
            case changes.StatesRecut():
                return self.with_recut_parent(axis, rescaled(change.overlap.T))
            case changes.StatesReplaced():
                return self.with_other_parent(axis, change.domain.size, {}, [])
            case changes.SpansSet():
                return self
        assert_never(change)

    @abstractmethod
    def with_numbers(self, values: Floats, review: Flags) -> "AnyTable":
        """Return a table of the same kind with other numbers."""

    def with_rows(self, values: Floats, review: Flags) -> "AnyTable":
        """Return a copy with other numbers, in which every row keeps its meaning."""
        return self.with_numbers(values, review)

    def with_entered(self, rows: RowNumbers, values: ArrayLike) -> "AnyTable":
        """Return a copy with the user's numbers in these rows, which then need no review."""
        numbers = self.values.copy()
        review = self.review.flatten()
        numbers.reshape(self.rows.shape)[rows] = values
        numbers.flags.writeable = False
        review[rows] = False
        return self.with_rows(numbers, review.reshape(self.review.shape))

    @abstractmethod
    def with_parent(self, states: int) -> "AnyTable":
        """Return a copy with a new last parent, which has this many states and no effect."""

    @abstractmethod
    def without_parent(self, axis: int, prior: Floats) -> "AnyTable":
        """Return a copy in which this parent is averaged out over its prior."""

    @abstractmethod
    def with_parents_in(self, order: Sequence[int]) -> "AnyTable":
        """Return a copy with the parents in this order of their axes."""

    @abstractmethod
    def with_added_parent_state(self, axis: int) -> "AnyTable":
        """Return a copy with rows for a parent's new last state, which are marked for review."""

    @abstractmethod
    def with_parent_states(self, axis: int, kept: Sequence[int]) -> "AnyTable":
        """Return a copy with the rows for these states of a parent, in this order. A state may repeat."""

    @abstractmethod
    def with_parent_states_marked(self, axis: int, states: Sequence[int]) -> "AnyTable":
        """Return a copy in which the rows for these states of a parent are marked for review."""

    def with_recut_parent(self, axis: int, old_given_new: Floats) -> "AnyTable":
        """Return a copy for a parent's new states. By default each takes the nearest old state's rows."""
        return self.with_parent_states(axis, old_given_new.argmax(axis=1).tolist())

    def with_other_parent(
        self, axis: int, size: int, counterparts: Mapping[int, int], guessed: Sequence[int]
    ) -> "AnyTable":
        """Return a copy in which each state of a new parent has the rows of its counterpart in the old.

        States without a counterpart get placeholders. Those, and the `guessed` ones, are marked for review.
        """
        old_size = self.shape[axis]
        sources = [counterparts.get(state, old_size) for state in range(size)]
        if sources == list(range(old_size)) and not guessed:
            return self
        if axis in self.idle_axes:
            return self.with_parent_states(axis, [0] * size)
        table = self
        if len(counterparts) < size:
            table = table.with_added_parent_state(axis)
        return table.with_parent_states(axis, sources).with_parent_states_marked(axis, guessed)

    @abstractmethod
    def with_added_state(self) -> "AnyTable":
        """Return a copy with a new last state of probability 0."""

    @abstractmethod
    def with_states(self, kept: Sequence[int]) -> "AnyTable":
        """Return a copy with just these states, in this order."""

    def with_recut_states(self, new_given_old: Floats) -> "AnyTable":
        """Return a full table in which each old state's probability is shared among the new states."""
        from bayesgui.model.tables.full import Table  # That module builds on this one.

        check_table_shape((*self.shape[:-1], new_given_old.shape[1]))
        return Table(self.probabilities @ new_given_old, self.full_review)

    def with_new_states(self, count: int) -> "AnyTable":
        """Return a full table of placeholders for this many states."""
        from bayesgui.model.tables.full import Table  # That module builds on this one.

        return Table.uniform((*self.shape[:-1], count), review=True)

    def _kept_columns(self, kept: Sequence[int]) -> tuple[Floats, Flags]:
        """Return these columns and their marks. Rows that lose weight are rescaled, or marked if empty."""
        columns = self.values.take(kept, axis=-1)
        lost_weight = np.delete(self.values, kept, axis=-1).sum(axis=-1, keepdims=True) > 0
        emptied = lost_weight[..., 0] & ~columns.any(axis=-1)
        return np.where(lost_weight, rescaled(columns), columns), self.review | emptied


def _is_frozen(values: ArrayLike) -> bool:
    """Return True for an array that nothing can write to, so that a table needs no copy of it."""
    return isinstance(values, np.ndarray) and values.flags.owndata and not values.flags.writeable


def rescaled(values: Floats) -> Floats:
    """Return the rows scaled to sum to 1. A row of zeros becomes uniform."""
    sums = values.sum(axis=-1, keepdims=True)
    result = np.full(values.shape, 1 / values.shape[-1])
    np.divide(values, sums, out=result, where=sums > 0)
    return result
