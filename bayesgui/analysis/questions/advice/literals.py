"""The numbers that are typed inside a formula. Each is known by its place among the formula's parts."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from bayesgui.formulas.tree import Call, Draw, Expression, Number
from bayesgui.formulas.writing import written_number
from bayesgui.model import Formula, Node, Nodes

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


class Literal(NamedTuple):
    """A number as it is written. In `Price - 5` that is 5, although the formula adds -5."""

    place: int
    value: float
    is_subtracted: bool
    is_chance: bool  # It is the whole argument of a Bernoulli draw.


def literals_of(expression: Expression) -> list[Literal]:
    """Return an expression's numbers in the order in which they are written, without pi and infinity."""
    literals = []
    for place, (part, parent, is_first) in enumerate(_with_parents(expression, None, True)):
        if isinstance(part, Number) and math.isfinite(part.value) and part.value != math.pi:
            is_subtracted = part.value < 0 and not is_first and parent == "+"
            value = -part.value if is_subtracted else part.value
            literals.append(Literal(place, value, is_subtracted, parent == "Bernoulli"))
    return literals


def with_literals(expression: Expression, values: dict[int, float]) -> Expression:
    """Return the expression with the numbers at these places written anew."""
    subtracted = {literal.place for literal in literals_of(expression) if literal.is_subtracted}
    places = count()

    def rewrite(part: Expression) -> Expression:
        place = next(places)
        if isinstance(part, Call | Draw):
            return replace(part, arguments=tuple(map(rewrite, part.arguments)))
        if place not in values:
            return part
        return Number(-values[place] if place in subtracted else values[place])

    return rewrite(expression)


def has_literals(formula: Formula) -> bool:
    """Return True if a formula has numbers in it, and no table that is used in its stead."""
    is_used = not formula.is_placeholder and getattr(formula, "stored", None) is None
    return is_used and any(map(literals_of, formula.expressions))


def literal_name(drawn: Nodes, stage: Node, row: int, place: int) -> str:
    """Return words such as "The 20000 in Value", or "The second 0.5 in Yield when Soil = clay"."""
    formula = stage.formula
    values = {literal.place: literal.value for literal in literals_of(formula.expressions[row])}
    alike = [other for other, value in values.items() if value == values[place]]
    number = written_number(values[place])
    turn = alike.index(place)
    if len(alike) == 1:
        name = f"The {number} in {stage.label}"
    elif turn < len(_ORDINALS):
        name = f"The {_ORDINALS[turn]} {number} in {stage.label}"
    else:
        name = f"The {number} (no. {turn + 1}) in {stage.label}"
    states = np.unravel_index(row, formula.selector_sizes)
    selectors = (drawn[stage.parents[axis]] for axis in formula.selectors)
    pairs = zip(selectors, states, strict=True)
    condition = ", ".join(f"{parent.label} = {parent.states[state]}" for parent, state in pairs)
    return f"{name} when {condition}" if condition else name


def _with_parents(
    part: Expression, parent: str | None, is_first: bool
) -> Iterator[tuple[Expression, str | None, bool]]:
    """Yield each part with the name of the call that it is an argument of, and whether it is the first."""
    yield part, parent, is_first
    if isinstance(part, Call | Draw):
        for turn, argument in enumerate(part.arguments):
            yield from _with_parents(argument, part.name, not turn)
