"""The base of the kinds of node that are written as formulas."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formulas.evaluation import folded
from bayesgui.formulas.totals import totals_in, with_totals_replaced
from bayesgui.formulas.tree import (
    Call,
    Expression,
    Input,
    InState,
    Number,
    OwnState,
    Position,
    Reference,
    axes_of,
    branches,
    parts,
    renumbered,
    rewritten,
)
from bayesgui.model.definitions import changes
from bayesgui.model.definitions.base import Definition, Floats
from bayesgui.model.definitions.changes import Change, domains_after
from bayesgui.model.definitions.computed import Computed
from bayesgui.model.limits import MAX_FORMULA_PARENTS, MAX_FORMULA_ROWS, check_state_count
from bayesgui.model.numeric import bounded


@dataclass(frozen=True)
class Formula(Computed):
    """A formula for each combination of the states of the `selectors`, the last of which changes fastest.

    The selectors are parents, by axis. Without any, there is one formula. With `needs_review`, an edit had
    to put a number or a state in place of something that has gone. A `is_placeholder` one was never typed.
    One that `is_written_out` had totals, which unrolling turned into sums with a parent for each step.
    """

    expressions: tuple[Expression, ...]
    selectors: tuple[int, ...] = ()
    needs_review: bool = field(default=False, kw_only=True)
    is_placeholder: bool = field(default=False, kw_only=True)
    is_written_out: bool = field(default=False, kw_only=True)

    name: ClassVar[str] = "Formula"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.has_table:
            object.__setattr__(self, "size", len(self.expressions))

    @property
    def selector_sizes(self) -> tuple[int, ...]:
        return tuple(self.domains[axis].size for axis in self.selectors)

    @cached_property
    def named_axes(self) -> frozenset[int]:
        """The parents that one of the formulas names."""
        return frozenset(axis for expression in self.expressions for axis in axes_of(expression))

    @cached_property
    def has_totals(self) -> bool:
        return not self.is_written_out and any(map(totals_in, self.expressions))

    def for_one_step(self) -> Self:
        """Return the formula with the term of each total in its place, marked for review."""
        expressions = (
            with_totals_replaced(each, lambda total: total.arguments[0]) for each in self.expressions
        )
        return replace(self, expressions=tuple(expressions), needs_review=True)

    @cached_property
    def as_one(self) -> Expression:
        """All the formulas as one, in which the selectors choose."""
        expressions = self.expressions
        for axis in reversed(self.selectors):
            size = self.domains[axis].size
            if size == 1:
                continue  # There is nothing to choose, and other programs want at least two options.
            groups = (expressions[start : start + size] for start in range(0, len(expressions), size))
            expressions = tuple(Call("choose", (Position(axis), *group)) for group in groups)
        return expressions[0]

    def check_limits(self) -> None:
        check_state_count(self.shape[-1])
        parent_count = len(self.domains) - 1
        if parent_count > MAX_FORMULA_PARENTS and not self.is_written_out:
            raise BayesError(f"A formula can have {MAX_FORMULA_PARENTS:,} parents at most.")
        if math.prod(self.selector_sizes) > MAX_FORMULA_ROWS:
            raise BayesError(f"A table of formulas can have {MAX_FORMULA_ROWS:,} rows at most.")
        if len(self.expressions) != math.prod(self.selector_sizes):
            raise BayesError(f"It needs {math.prod(self.selector_sizes):,} formulas, one for each row.")
        if self.has_table:
            super().check_limits()

    @property
    def parameter_count(self) -> int:
        return sum(isinstance(part, Number) for expression in self.expressions for part in parts(expression))

    @property
    def is_untouched(self) -> bool:
        return self.is_placeholder

    @cached_property
    def idle_axes(self) -> frozenset[int]:
        rows = self._rows()
        choosing = {
            axis for place, axis in enumerate(self.selectors) if (rows != rows.take([0], place)).any()
        }
        return frozenset(range(len(self.domains) - 1)) - self.named_axes - choosing

    @property
    def warnings(self) -> Sequence[str]:
        if self.needs_review and not self.is_placeholder:
            return ["its formula has a stand-in for something that was changed or removed, so check it"]
        return []

    def needs_prior(self, axis: int) -> bool:
        return not self.domains[axis].is_quantity and axis not in self.idle_axes

    def edited(self, change: Change) -> Definition:
        match change:
            case changes.ParentAdded():
                followed = self._with_parent(change.domain)
            case changes.ParentRemoved():
                followed = self._without_parent(change)
            case changes.ParentsReordered():
                followed = self._with_axes({old: new for new, old in enumerate(change.order)})
            case changes.ParentReplaced():
                followed = self._with_parent_states(change.axis, change.domain, dict(change.counterparts))
            case changes.ParentChanged():
                counterparts = _counterparts(self.domains[change.axis], change.change)
                followed = self._with_parent_states(change.axis, change.change.domain, counterparts)
            case _:
                followed = self._with_own_states(change)
        return replace(followed, domains=domains_after(self.domains, change))

    def _rows(self) -> "np.ndarray[tuple[int, ...], np.dtype[np.object_]]":
        """Return the formulas with an axis for each selector."""
        return np.array(self.expressions, dtype=object).reshape(self.selector_sizes)

    def _rewritten(self, rewrite: Callable[[Expression], Expression]) -> Self:
        return replace(self, expressions=tuple(rewritten(each, rewrite) for each in self.expressions))

    def _with_parent(self, domain: changes.Domain) -> Self:
        """A parent with states comes to choose among copies of the formulas. A quantity waits to be named."""
        if domain.is_quantity or len(self.expressions) * domain.size > MAX_FORMULA_ROWS:
            return self
        repeated = tuple(expression for expression in self.expressions for _ in range(domain.size))
        return replace(self, expressions=repeated, selectors=(*self.selectors, len(self.domains) - 1))

    def _with_axes(self, axes: dict[int, int]) -> Self:
        return replace(
            self,
            expressions=tuple(renumbered(expression, axes) for expression in self.expressions),
            selectors=tuple(axes[axis] for axis in self.selectors),
        )

    def _with_rows_of(self, axis: int, old_states: list[int] | int) -> Self:
        """Keep the rows for these states of a parent. Given just one number, the parent stops choosing."""
        if axis not in self.selectors:
            return self
        kept = np.array(self._rows().take(old_states, self.selectors.index(axis)), dtype=object)
        selectors = [each for each in self.selectors if each != axis or isinstance(old_states, list)]
        return replace(self, expressions=tuple(kept.flat), selectors=tuple(selectors))

    def _without_parent(self, change: changes.ParentRemoved) -> Self:
        """Put the parent's likeliest state, or a typical value, in its place."""
        axis = change.axis
        likeliest = int(change.prior.argmax())

        def stand_in(part: Expression) -> Expression:
            if not isinstance(part, Reference) or part.axis != axis:
                return folded(part) if branches(part) else part
            if isinstance(part, Input):
                return Number(_typical(self.domains[axis], change.prior, change.typical))
            return Number(float(likeliest if isinstance(part, Position) else part.state == likeliest))

        kept = self._with_rows_of(axis, likeliest)._rewritten(stand_in)
        kept = kept._with_axes({old: old - (old > axis) for old in range(len(self.domains))})
        return replace(kept, needs_review=self.needs_review or axis not in self.idle_axes)

    def _with_parent_states(self, axis: int, domain: changes.Domain, old_of: dict[int, int]) -> Self:
        """Follow a parent to new states. `old_of` has the old state for each new one that has any."""
        new_of = {old: new for new, old in old_of.items()}
        is_reordered = any(old != new for old, new in new_of.items())
        lost: list[Expression] = []

        def follow(part: Expression) -> Expression:
            if not isinstance(part, Reference) or part.axis != axis:
                return part
            if isinstance(part, Input):
                if not domain.spans and not domain.is_utility:
                    raise BayesError("A formula uses this node's values, so its states must stay numbers.")
                return part
            if isinstance(part, InState) and part.state in new_of and domain.is_quantity:
                return _within(axis, domain, new_of[part.state])
            if isinstance(part, InState) and part.state in new_of:
                return InState(axis, new_of[part.state])
            if isinstance(part, InState) or domain.is_quantity:
                lost.append(part)
                return Number(0.0)
            if len(old_of) < domain.size:
                lost.append(part)
            if not is_reordered:
                return part
            # Each state goes on standing for the position that it had.
            return Call("choose", (part, *(Number(old_of.get(state, 0)) for state in range(domain.size))))

        rows = 0 if domain.is_quantity else [old_of.get(state, 0) for state in range(domain.size)]
        followed = self._with_rows_of(axis, rows)._rewritten(follow)
        has_guessed_rows = axis in self.selectors and axis not in self.idle_axes and len(old_of) < domain.size
        return replace(followed, needs_review=self.needs_review or bool(lost) or has_guessed_rows)

    def _with_own_states(self, change: changes.StatesChange) -> Self:
        """Follow a change of the node's own states. A result that named a lost one names the first."""
        new_of = {old: new for new, old in _counterparts(self.domains[-1], change).items()}
        named = {part for each in self.expressions for part in parts(each) if isinstance(part, OwnState)}
        followed = self._rewritten(
            lambda part: OwnState(new_of.get(part.state, 0)) if isinstance(part, OwnState) else part
        )
        is_lost = any(part.state not in new_of for part in named)
        return replace(followed, needs_review=self.needs_review or is_lost)


def _within(axis: int, domain: changes.Domain, state: int) -> Expression:
    """Return the condition that a parent which has become a quantity lies in one of its old states."""
    low, high = domain.spans[state]
    if low == high:
        return Call("=", (Input(axis), Number(low)))
    above = Call(">" if low in domain.held_below else ">=", (Input(axis), Number(low)))
    below = Call("<=" if high in domain.held_below else "<", (Input(axis), Number(high)))
    return Call("and", (above, below))


def _counterparts(old: changes.Domain, change: changes.StatesChange) -> dict[int, int]:
    """Return the old state for each new state that has one."""
    if isinstance(change, changes.StatesKept):
        return dict(enumerate(change.kept))
    if isinstance(change, changes.StateAdded | changes.SpansSet):
        return {state: state for state in range(old.size)}
    return {}


def _typical(domain: changes.Domain, prior: Floats, typical: float) -> float:
    """Return a quantity's typical value, or the mean of a parent with numeric states, to three digits.

    A utility that has gone counts for nothing.
    """
    if domain.is_utility:
        return 0.0
    if not domain.is_quantity:
        typical = float(prior @ np.mean(bounded(domain.spans), axis=1))
    return float(f"{typical:.3g}")
