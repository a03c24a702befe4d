"""Splitting an expression into steps, each with few enough inputs for a table."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count, product
from typing import NamedTuple

import numpy as np

from bayesgui.formulas.bands import Bands
from bayesgui.formulas.distributions import law_of
from bayesgui.formulas.evaluation import given
from bayesgui.formulas.functions import is_condition
from bayesgui.formulas.tree import (
    Call,
    Draw,
    Expression,
    Input,
    InState,
    Number,
    Position,
    branches,
    is_random,
    parts,
)
from bayesgui.inference.quantities.program import Step
from bayesgui.inference.triangulation import Scope
from bayesgui.model import Id

# Discrete variables within a calculation are enumerated up to this many cases. Past it, the parts get steps.
_FEW_CASES = 12
_MOST_CASES_OF_A_PICKER = 64
_MOST_CASES = 6_000
_ASSOCIATIVE = ("+", "*", "min", "max", "and", "or")
_KEEPING_WHOLE = ("+", "-", "*", "min", "max")
_UNUSED = Number(0.0)


class Cases(NamedTuple):
    """An expression for each combination of some discrete variables, the last of which changes fastest."""

    selectors: Scope
    expressions: tuple[Expression, ...]


class _Split(NamedTuple):
    """An expression as some pieces, and a function that joins them, or whatever stands for them, again."""

    pieces: Sequence[Expression]
    joined: Callable[[Sequence[Expression]], Expression]


def continuous_in(expression: Expression) -> list[int]:
    return list(dict.fromkeys(part.axis for part in parts(expression) if isinstance(part, Input)))


def discrete_in(expression: Expression) -> list[int]:
    return list(
        dict.fromkeys(part.axis for part in parts(expression) if isinstance(part, Position | InState))
    )


def is_discrete(expression: Expression) -> bool:
    """Return True if the states of discrete variables settle the expression's value."""
    return not any(isinstance(part, Input | Draw) for part in parts(expression))


def positions(count: int) -> Bands:
    """Return the bands in which the numbers 0, 1, 2 and so on each have a state."""
    return Bands(tuple(state + 0.5 for state in range(count - 1)), tuple(range(count)), count)


class Splitter:
    """Makes the steps. Whatever is abrupt in an expression must depend on discrete variables alone."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.sizes = dict(enumerate(sizes))
        self.steps: list[Step] = []
        self.whole: set[int] = set()
        self.pins = defaultdict[int, list[float]](list)
        self.node: Id = 0  # New steps belong to this node.
        self._numbers = count(len(sizes))

    def continuous(self, expression: Expression, observed: float | None = None) -> int:
        """Return a variable that has the expression's value, and that is new unless it is just a variable."""
        if isinstance(expression, Input) and observed is None:
            return expression.axis
        return self._add(self._simple(Cases((), (expression,))), observed=observed)

    def own(self, expression: Expression) -> int:
        """Return a new variable that has the expression's value."""
        return self._add(self._simple(Cases((), (expression,))))

    def rounded(self, expression: Expression) -> int:
        """Return a new variable that is the nearest whole number."""
        return self._add(self._simple(Cases((), (expression,))), is_whole=True)

    def discrete(self, expression: Expression, bands: Bands, variable: int | None = None) -> int:
        """Define a variable, by default a new one, as the state that the expression's value belongs to."""
        cases = self._simple(Cases((), (expression,)))
        is_one_value = len(bands.limits) == 2 and math.isclose(*bands.limits, rel_tol=1e-11, abs_tol=1e-300)
        for case in cases.expressions:
            if isinstance(case, Input) and not is_one_value:
                self.pins[case.axis] += bands.limits
        return self._add(cases, variable, bands)

    def is_whole(self, expression: Expression) -> bool:
        """Return True if the expression gives a whole number, and is not a multiple that skips some."""
        match expression:
            case Call("*", factors) if any(
                isinstance(each, Number) and abs(each.value) != 1 for each in factors
            ):
                return False
            case Number(value):
                return float(value).is_integer()
            case Input(axis):
                return axis in self.whole
            case Draw():
                return law_of(expression).is_whole
            case Call(name, arguments) if not is_condition(expression):
                operands = arguments if name in _KEEPING_WHOLE else branches(expression)
                return bool(operands) and all(map(self.is_whole, operands))
        return True

    def _add(
        self,
        cases: Cases,
        variable: int | None = None,
        bands: Bands | None = None,
        observed: float | None = None,
        is_whole: bool = False,
    ) -> int:
        variable = next(self._numbers) if variable is None else variable
        selectors, expressions = self._without_idle(cases)
        is_whole = is_whole or all(map(self.is_whole, expressions))
        if bands:
            self.sizes[variable] = bands.state_count
        elif observed is not None:
            self.sizes[variable] = 1
        elif is_whole:
            self.whole.add(variable)
        inputs = tuple(_union(map(continuous_in, expressions)))
        self.steps.append(
            Step(variable, self.node, selectors, inputs, expressions, is_whole, bands, observed)
        )
        return variable

    def _without_idle(self, cases: Cases) -> Cases:
        """Return the cases without the selectors that make no difference."""
        rows = np.array(cases.expressions, dtype=object).reshape([self.sizes[v] for v in cases.selectors])
        selectors = list(cases.selectors)
        for place in reversed(range(len(selectors))):
            first = rows.take([0], place)
            if (rows == first).all():
                rows = first.squeeze(place)
                del selectors[place]
        return Cases(tuple(selectors), tuple(rows.flat))

    def _simple(self, cases: Cases) -> Cases:
        """Return the cases as one step can have them, having made steps for whatever it cannot."""
        cases = self._enumerated(cases)
        expressions = cases.expressions
        if not all(map(_is_simple, expressions)):
            return self._joined(cases, [_split(expression) for expression in expressions])
        groups = list(dict.fromkeys(frozenset(continuous_in(expression)) for expression in expressions))
        if len(frozenset().union(*groups)) <= 2:
            return cases
        # The cases are simple, but use different inputs. Half of them get one step, and half another.
        groups = [group for group in groups if group]
        later = groups[len(groups) // 2 :]
        splits = [_as_piece(each, int(frozenset(continuous_in(each)) in later)) for each in expressions]
        return self._joined(cases, splits)

    def _joined(self, cases: Cases, splits: list[_Split]) -> Cases:
        """Make one step for the first pieces of all the cases, one for the second, and so on."""
        columns = []
        for place in range(max(len(split.pieces) for split in splits)):
            pieces = tuple(split.pieces[place] if place < len(split.pieces) else _UNUSED for split in splits)
            is_plain = not any(is_random(piece) or discrete_in(piece) for piece in pieces)
            if not is_plain or len(_union(map(continuous_in, pieces))) > 1:
                variable = self._add(self._simple(Cases(cases.selectors, pieces)))
                pieces = (Input(variable),) * len(splits)
            columns.append(pieces)
        rows = zip(*columns, strict=True)
        return Cases(
            cases.selectors, tuple(split.joined(row) for split, row in zip(splits, rows, strict=True))
        )

    def _enumerated(self, cases: Cases) -> Cases:
        """Make selectors of the variables that pick a case's result, and of any others if they are few."""
        while True:
            cases = Cases(cases.selectors, tuple(map(self._with_small_picker, cases.expressions)))
            pickers = [
                case.arguments[0] for case in cases.expressions if isinstance(case, Call) and branches(case)
            ]
            wanted = _union(map(discrete_in, pickers))
            if len(cases.expressions) * self._combinations(wanted) > _MOST_CASES:
                return cases
            if not wanted:
                wanted = _union(map(discrete_in, cases.expressions))
                is_few = len(cases.expressions) * self._combinations(wanted) <= _FEW_CASES
                # Cases that had to be split afterwards would be split in different ways, and tangle.
                is_narrow = len(_union(map(continuous_in, cases.expressions))) <= 2
                if not (wanted and is_few and is_narrow):
                    return self._with_last_selector(cases)
            cases = self._specialised(cases, wanted)

    def _with_last_selector(self, cases: Cases) -> Cases:
        """Enumerate a discrete variable that is a case's only one, since splitting could not remove it."""
        for expression in cases.expressions:
            variables = discrete_in(expression)
            if len(variables) == 1 and is_discrete(expression):
                return self._enumerated(self._specialised(cases, variables))
        return cases

    def _with_small_picker(self, expression: Expression) -> Expression:
        """Give a condition on many discrete variables a variable of its own."""
        if not (isinstance(expression, Call) and expression.name == "if"):
            return expression
        picker, *options = expression.arguments
        variables = discrete_in(picker)
        if len(variables) < 2 or self._combinations(variables) <= _MOST_CASES_OF_A_PICKER:
            return expression
        holds = self.discrete(Call("!=", (picker, _UNUSED)), positions(2))
        return Call("if", (InState(holds, 1), *options))

    def _combinations(self, variables: Iterable[int]) -> int:
        return math.prod(self.sizes[variable] for variable in variables)

    def _specialised(self, cases: Cases, variables: list[int]) -> Cases:
        combinations = product(*(range(self.sizes[variable]) for variable in variables))
        settings = [dict(zip(variables, states, strict=True)) for states in combinations]
        expressions = tuple(given(case, states) for case in cases.expressions for states in settings)
        return Cases((*cases.selectors, *variables), expressions)


def _union(lists: Iterable[list[int]]) -> list[int]:
    return list(dict.fromkeys(member for members in lists for member in members))


def _is_simple(expression: Expression) -> bool:
    if discrete_in(expression) or len(continuous_in(expression)) > 2:
        return False
    if isinstance(expression, Draw):
        # With narrow noise, an argument of two inputs would be far coarser than a step of its own.
        return all(not is_random(each) and len(continuous_in(each)) < 2 for each in expression.arguments)
    return not is_random(expression)


def _as_piece(expression: Expression, place: int) -> _Split:
    """Return the split that has the whole expression as its piece at this place."""
    if isinstance(expression, Number):
        return _Split([], lambda _: expression)
    return _Split([*[_UNUSED] * place, expression], lambda pieces: pieces[place])


def _split(expression: Expression) -> _Split:
    """Return the pieces that the expression's outermost operation joins. A long sum is cut in the middle."""
    if _is_simple(expression) or not isinstance(expression, Call | Draw):
        return _as_piece(expression, 0)
    arguments = expression.arguments
    places = [place for place, argument in enumerate(arguments) if not isinstance(argument, Number)]
    if isinstance(expression, Call) and expression.name in _ASSOCIATIVE and len(places) > 2:
        name = expression.name
        # Terms with the same inputs come together.
        terms = sorted((arguments[place] for place in places), key=continuous_in)
        halves = terms[: len(terms) // 2], terms[len(terms) // 2 :]
        numbers = [argument for argument in arguments if isinstance(argument, Number)]
        pieces = [Call(name, tuple(half)) if len(half) > 1 else half[0] for half in halves]
        return _Split(pieces, lambda new: Call(name, (*new[:2], *numbers)))

    def with_arguments(new: Sequence[Expression]) -> Expression:
        by_place = dict(zip(places, new, strict=False))
        return replace(expression, arguments=tuple(by_place.get(*pair) for pair in enumerate(arguments)))

    only = arguments[places[0]]
    if len(places) == 1 and isinstance(expression, Call) and isinstance(only, Call) and not branches(only):
        inner = _split(only)
        return _Split(inner.pieces, lambda new: with_arguments([inner.joined(new)]))
    return _Split([arguments[place] for place in places], with_arguments)
