"""Working out a formula, for many cases at once."""

from collections.abc import Callable, Mapping

import numpy as np

from bayesgui.formulas.distributions import law_of, parameters_of
from bayesgui.formulas.functions import FUNCTIONS
from bayesgui.formulas.laws import Values
from bayesgui.formulas.totals import TOTALS
from bayesgui.formulas.tree import (
    Call,
    Draw,
    Expression,
    InState,
    Number,
    OwnState,
    Position,
    Reference,
    branches,
    rewritten,
)

Lookup = Callable[[Reference | OwnState], Values]


def evaluate(expression: Expression, lookup: Lookup, scores: Callable[[], Values] = lambda: 0.0) -> Values:
    """Return an expression's value, which is NaN where it has none. `lookup` gives the parents' values.

    `scores` is called once for each draw, always in the same order. It returns standard normal scores, which
    say how far into its distribution the draw is. By default each draw is its median.
    """

    def value_of(part: Expression) -> Values:
        if isinstance(part, Number):
            return np.float64(part.value)
        if isinstance(part, Call):
            return FUNCTIONS[part.name].compute(*map(value_of, part.arguments))
        if isinstance(part, Draw):
            parameters = parameters_of(part, [value_of(argument) for argument in part.arguments])
            law = law_of(part)
            return np.where(law.allowed(*parameters), law.at_score(scores(), *parameters), np.nan)
        return np.asarray(lookup(part), dtype=float)

    with np.errstate(all="ignore"):
        return value_of(expression)


def folded(part: Expression) -> Expression:
    """Work out a call as far as its arguments are numbers. `rewritten` applies this to a whole expression."""
    if isinstance(part, Draw):
        return _number_if_certain(part)
    if not isinstance(part, Call) or part.name in TOTALS:
        return part
    numbers = [argument.value for argument in part.arguments if isinstance(argument, Number)]
    if len(numbers) == len(part.arguments):
        with np.errstate(all="ignore"):
            return Number(float(FUNCTIONS[part.name].compute(*map(np.float64, numbers))))
    first, *options = part.arguments
    if part.name == "if" and isinstance(first, Number) and not np.isnan(first.value):
        return options[0] if first.value else options[1]
    if part.name == "choose" and isinstance(first, Number):
        return options[int(first.value)] if first.value in range(len(options)) else Number(np.nan)
    if part.name == "*" and 1 in numbers:
        factors = [argument for argument in part.arguments if argument != Number(1.0)]
        return folded(Call("*", tuple(factors))) if len(factors) > 1 else factors[0]
    if part.name in ("*", "and") and 0 in numbers:
        return Number(0.0)
    if part.name == "or" and any(numbers):
        return Number(1.0)
    return part


def _number_if_certain(draw: Draw) -> Expression:
    """Return a draw that has no spread as its one value. That has a chance of its own, and not a density."""
    numbers = [np.float64(argument.value) for argument in draw.arguments if isinstance(argument, Number)]
    if len(numbers) < len(draw.arguments):
        return draw
    law = law_of(draw)
    with np.errstate(all="ignore"):
        parameters = parameters_of(draw, numbers)
        if np.all(law.is_certain(*parameters)) and np.all(law.allowed(*parameters)):
            return Number(float(law.at_score(np.float64(0), *parameters)))
    return draw


def given(expression: Expression, states: Mapping[int, int]) -> Expression:
    """Return what is left of an expression when some discrete variables are in these states."""

    def specialise(part: Expression) -> Expression:
        if isinstance(part, Position) and part.axis in states:
            return Number(float(states[part.axis]))
        if isinstance(part, InState) and part.axis in states:
            return Number(float(states[part.axis] == part.state))
        return folded(part)

    # The branch is picked first, so that a large table of formulas is not gone through for each row.
    while isinstance(expression, Call) and branches(expression):
        picker = rewritten(expression.arguments[0], specialise)
        if not isinstance(picker, Number):
            break
        expression = folded(Call(expression.name, (picker, *branches(expression))))
    return rewritten(expression, specialise)
