"""What the reader of a definition can know of the rest of its node's record."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.native.records import NodeRecord
from bayesgui.formulas.scope import Scope, Variable
from bayesgui.model import Floats
from bayesgui.model.definitions.changes import Domain

# Other threads have to wait while so many rows are checked.
_ROWS_AT_A_TIME = 5_000


@dataclass(frozen=True)
class NodeContext:
    """`records`, `domains` and `names` have each parent's, and last the node's own."""

    records: Sequence[NodeRecord]
    domains: tuple[Domain, ...]
    names: Sequence[tuple[str, int]]  # Each is a drawn node's name and a lag.

    @property
    def record(self) -> NodeRecord:
        return self.records[-1]

    @property
    def shape(self) -> list[int]:
        return [domain.size for domain in self.domains]

    @cached_property
    def scope(self) -> Scope:
        """The names that the node's formulas can use."""
        variables = []
        for axis, (name, lag) in enumerate(self.names):
            domain = self.domains[axis]
            states = () if domain.is_quantity else tuple(self.records[axis].states)
            variables.append(Variable(axis, name, states, bool(domain.spans) or domain.is_utility, lag=lag))
        return Scope(variables[:-1], variables[-1])

    def state_numbers(self, names: Sequence[str]) -> list[int]:
        """Return the place of each of these states, or -1 for a name that is no state."""
        places = {state: place for place, state in enumerate(self.record.states)}
        return [places.get(name, -1) for name in names]

    def numbers(self, rows: Sequence[object], row_count: int) -> Floats:
        """Return the rows as an array. Raise BayesError unless there are so many, each for all states."""
        state_count = self.shape[-1]
        misfit = BayesError(f"Its table must have {row_count} × {state_count} numbers.")
        if len(rows) != row_count:
            raise misfit
        numbers = np.empty((row_count, state_count))
        for start in range(0, row_count, _ROWS_AT_A_TIME):
            try:
                some = msgspec.convert(rows[start : start + _ROWS_AT_A_TIME], list[list[float]])
            except (msgspec.ValidationError, UnicodeEncodeError):
                raise misfit from None
            if set(map(len, some)) != {state_count}:
                raise misfit
            numbers[start : start + len(some)] = some
        return numbers
