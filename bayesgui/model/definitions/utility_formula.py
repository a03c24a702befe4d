"""A utility that is a formula of quantities, states and other utilities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formulas.evaluation import evaluate
from bayesgui.formulas.linear import weights_of
from bayesgui.formulas.tree import (
    Call,
    Expression,
    Input,
    InState,
    Number,
    OwnState,
    Reference,
    call,
    is_random,
    parts,
    rewritten,
)
from bayesgui.model.definitions import changes
from bayesgui.model.definitions.base import Floats, Kind
from bayesgui.model.definitions.formula import Formula
from bayesgui.model.limits import MAX_CELL_VALUE
from bayesgui.model.tables import AnyTable, Utility, WeightedSum
from bayesgui.model.tables.utility import CombinedUtility

# A formula whose table would have more rows is worked out in small steps, as quantities are.
_MOST_ROWS = 20_000


@dataclass(frozen=True)
class UtilityFormula(Formula):
    """Its result is what the outcome is worth. Where that is left to chance, its mean counts.

    If it only weighs other utilities, its table is a `WeightedSum`.
    """

    name: ClassVar[str] = "Utility formula"
    kind: ClassVar[Kind] = Kind.UTILITY
    takes_utilities: ClassVar[bool] = True

    @cached_property
    def weights(self) -> list[float] | None:
        """The weight of each parent, if all are utilities and the formula is a sum of their multiples."""
        parents = self.domains[:-1]
        if not parents or not all(parent.is_utility for parent in parents):
            return None
        weights = weights_of(self.expressions[0])
        if weights is None or not all(abs(weight) <= MAX_CELL_VALUE for weight in weights.values()):
            return None
        return [weights.get(axis, 0.0) for axis in range(len(parents))]

    @property
    def sums_utilities(self) -> bool:
        return self.weights is not None

    @cached_property
    def combines_utilities(self) -> bool:
        return not self.sums_utilities and any(self.domains[axis].is_utility for axis in self.named_axes)

    @cached_property
    def weighs_utilities(self) -> bool:
        """Whether it is a sum of multiples of utilities, once its other parents are taken for constants."""

        def with_number(part: Expression) -> Expression:
            # Any number will do that hides no term, as 0 or 1 might.
            is_other = isinstance(part, Input) and not self.domains[part.axis].is_utility
            return Number(math.e) if is_other else part

        return bool(weights_of(rewritten(self.as_one, with_number)))

    def needs_prior(self, axis: int) -> bool:
        return not self.domains[axis].is_utility and super().needs_prior(axis)

    def _with_parent(self, domain: changes.Domain) -> Self:
        """Add a new parent to each formula if it is a utility, since it would otherwise stop counting."""
        if not domain.is_utility:
            return super()._with_parent(domain)
        term = Input(len(self.domains) - 1)
        expressions = tuple(_with_term(expression, term) for expression in self.expressions)
        return replace(self, expressions=expressions, is_placeholder=False)

    @cached_property
    def has_table(self) -> bool:
        """Whether its parents' states settle its value."""
        if self.is_written_out or self.has_totals or self.combines_utilities:
            return False
        if math.prod(self.shape) > _MOST_ROWS or any(map(is_random, self.expressions)):
            return False
        everything = (part for expression in self.expressions for part in parts(expression))
        read = [self.domains[part.axis] for part in everything if isinstance(part, Input)]
        return all(low == high for domain in read for low, high in domain.spans)

    def given(self, parent_states: Sequence[int]) -> Floats:
        return np.ones(1)

    def compute_table(self) -> AnyTable:
        if not self.has_table:
            raise BayesError("Its parents' states do not settle its formula, and this needs a table.")
        if self.weights is not None:
            return WeightedSum(self.weights)
        states = np.indices(self.shape, sparse=True)

        def lookup(part: Reference | OwnState) -> Floats:
            assert not isinstance(part, OwnState)
            if isinstance(part, Input):
                return np.asarray(np.array(self.domains[part.axis].spans)[states[part.axis], 0])
            if isinstance(part, InState):
                return np.asarray(states[part.axis] == part.state, dtype=float)
            return np.asarray(states[part.axis], dtype=float)

        values = np.broadcast_to(evaluate(self.as_one, lookup), self.shape)
        if not (abs(values) <= MAX_CELL_VALUE).all():
            raise BayesError("Its formula has no value for some states of its parents.")
        if any(parent.is_utility for parent in self.domains[:-1]):
            return CombinedUtility(values)
        return Utility(values)


def _with_term(expression: Expression, term: Expression) -> Expression:
    if expression == Number(0.0):
        return term
    if isinstance(expression, Call) and expression.name == "+":
        return call("+", *expression.arguments, term)
    return call("+", expression, term)
