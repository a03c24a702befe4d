"""A node with states, whose formula says which of them it is in."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bayesgui.errors import BayesError
from bayesgui.formulas.functions import Floats
from bayesgui.formulas.tabulation import chances, has_exact_chances, lattice
from bayesgui.formulas.tree import Input, InState, OwnState, Position, Reference, parts, results
from bayesgui.model.definitions import changes
from bayesgui.model.definitions.base import Definition
from bayesgui.model.definitions.formula import Formula
from bayesgui.model.numeric import bands_of, bounded, has_intervals, positions_of
from bayesgui.model.tables import AnyTable, Table

# A parent's interval is tried at this many points, or at fewer if all the rows would pass the budget.
_MOST_POINTS = 3600
_FEWEST_POINTS = 60
_BUDGET = 20_000_000
_CELLS_AT_ONCE = 1_000_000
# A row may lack a value in this share of its cases, which are then left out.
_MOST_UNDEFINED = 1e-3


@dataclass(frozen=True)
class StateFormula(Formula):
    """Its result is one of the node's states. If those stand for numbers, it may be a number too.

    A number goes to the state that holds it, or else to the nearest. A parent's interval stands for any value
    in it, evenly. `stored` is a table that came with the formula from another program, and is used instead.
    """

    stored: Table | None = field(default=None, kw_only=True)

    @cached_property
    def has_table(self) -> bool:
        """Whether its parents' states settle its chances. If not, it is worked out as quantities are."""
        if self.stored is not None:
            return True
        if self.is_written_out or self.has_totals:
            return False
        domains = self.domains
        reads_quantity = any(domains[axis].is_quantity for axis in self._read_axes)
        return not reads_quantity and all(map(has_exact_chances, self.expressions))

    @cached_property
    def _read_axes(self) -> list[int]:
        """The parents whose values it uses."""
        everything = (part for expression in self.expressions for part in parts(expression))
        return sorted({part.axis for part in everything if isinstance(part, Input)})

    def check_limits(self) -> None:
        super().check_limits()
        if self.stored is not None and self.stored.shape != self.shape:
            raise BayesError("The table that is kept with its formula does not fit its states and parents.")

    def edited(self, change: changes.Change) -> Definition:
        followed = super().edited(change)
        if self.stored is None:
            return followed
        assert isinstance(followed, StateFormula)
        table = self.stored.edited(change).table
        return replace(followed, stored=Table(table.probabilities, table.full_review))

    @property
    def has_stored_table(self) -> bool:
        return self.stored is not None

    def needs_prior(self, axis: int) -> bool:
        return super().needs_prior(axis) or (self.stored is not None and self.stored.needs_prior(axis))

    def _with_own_states(self, change: changes.StatesChange) -> Self:
        outcomes = (result for expression in self.expressions for result in results(expression))
        if not change.domain.spans and not all(isinstance(result, OwnState) for result in outcomes):
            raise BayesError("This node's formula gives a number, so its states must stand for numbers.")
        return super()._with_own_states(change)

    def given(self, parent_states: Sequence[int]) -> Floats:
        if self.stored is not None:
            return self.stored.given(parent_states)
        return np.asarray(self._rows_for(np.array(parent_states, dtype=np.intp).reshape(-1, 1))[0])

    def compute_table(self) -> AnyTable:
        if self.stored is not None:
            return self.stored
        row_count = math.prod(self.shape[:-1])
        step = max(_CELLS_AT_ONCE // (self._points.shape[1] * self.shape[-1]), 1)
        rows = []
        for start in range(0, row_count, step):
            numbers = np.arange(start, min(start + step, row_count))
            # The added axis lets a node without parents have a row.
            rows.append(self._rows_for(np.array(np.unravel_index(numbers, (*self.shape[:-1], 1)))[:-1]))
        return Table(np.concatenate(rows).reshape(self.shape))

    @cached_property
    def _spread_axes(self) -> list[int]:
        return [axis for axis in self._read_axes if has_intervals(self.domains[axis].spans)]

    @cached_property
    def _points(self) -> Floats:
        """The places at which the parents' intervals are tried, with a row for each such parent."""
        count = min(max(_BUDGET // self.size // 60 * 60, _FEWEST_POINTS), _MOST_POINTS)
        return lattice(count if self._spread_axes else 1, len(self._spread_axes))

    def _rows_for(self, states: NDArray[np.intp]) -> Floats:
        """Return a row of chances for each column of `states`, which has a state of every parent."""
        if not self.has_table:
            raise BayesError("Its formula depends on a quantity, and this needs a table of probabilities.")

        def lookup(part: Reference | OwnState) -> Floats:
            assert not isinstance(part, OwnState)
            column = states[part.axis][:, None]
            if isinstance(part, Position):
                return np.asarray(column, dtype=float)
            if isinstance(part, InState):
                return np.asarray(column == part.state, dtype=float)
            lows, highs = np.array(bounded(self.domains[part.axis].spans)).T[:, column]
            if part.axis not in self._spread_axes:
                return np.asarray(lows)
            return np.asarray(lows + (highs - lows) * self._points[self._spread_axes.index(part.axis)])

        shape = states.shape[1], self._points.shape[1], self.shape[-1]
        own = self.domains[-1]
        bands = bands_of(own.spans or positions_of(own.size), own.held_below)
        rows = np.broadcast_to(chances(self.as_one, lookup, bands), shape).mean(axis=1)
        totals = rows.sum(axis=1, keepdims=True)
        if not (totals > 1 - _MOST_UNDEFINED).all():
            raise BayesError("Its formula has no value for some states of its parents.")
        return np.asarray(rows / totals)
