"""What outcomes are worth. A utility node has a single state, so that it bears on no probability."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesgui.model.limits import MAX_CELL_VALUE
from bayesgui.model.tables.base import Flags, Floats
from bayesgui.model.tables.grid import Grid


class Utility(Grid):
    """One number, of either sign, for each combination of parent states."""

    lowest = -MAX_CELL_VALUE
    _filler = 0.0

    @cached_property
    def unbalanced_rows(self) -> NDArray[np.intp]:
        return np.empty(0, dtype=np.intp)

    @property
    def probabilities(self) -> Floats:
        return np.ones(1)

    @property
    def parameter_count(self) -> int:
        return 0

    @property
    def _used(self) -> Floats:
        return self.values

    def given(self, parent_states: Sequence[int]) -> Floats:
        return np.ones(1)

    def with_numbers(self, values: Floats, review: Flags) -> "Utility":
        return Utility(values, review)


class WeightedSum(Utility):
    """Of other utility nodes, with a row for each one's weight."""

    def __init__(self, weights: ArrayLike) -> None:
        super().__init__(np.reshape(weights, (-1, 1)))
        self.shape = (1,) * (len(self.values) + 1)

    @cached_property
    def idle_axes(self) -> frozenset[int]:
        return frozenset(np.flatnonzero(self.values == 0).tolist())

    def with_numbers(self, values: Floats, review: Flags) -> "WeightedSum":
        return WeightedSum(values)

    def with_parent(self, states: int) -> "WeightedSum":
        return WeightedSum(np.append(self.values, 1))

    def without_parent(self, axis: int, prior: Floats) -> Utility:
        return WeightedSum(np.delete(self.values, axis)) if len(self.values) > 1 else Utility([0])

    def with_parents_in(self, order: Sequence[int]) -> "WeightedSum":
        return WeightedSum(self.values[list(order)])
