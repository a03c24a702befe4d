"""A formula as a tree. It refers to parents and states by position, so a rename leaves it as it is.

A condition is a number too: 1 if it holds, and 0 if not.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Number:
    value: float


@dataclass(frozen=True, slots=True)
class Input:
    """The value of a parent that is a quantity, or whose states stand for numbers."""

    axis: int


@dataclass(frozen=True, slots=True)
class Position:
    """The place of a parent's state among its states, counted from 0."""

    axis: int


@dataclass(frozen=True, slots=True)
class InState:
    """The condition that a parent is in this state."""

    axis: int
    state: int


@dataclass(frozen=True, slots=True)
class OwnState:
    """One of the node's own states, as the formula's result."""

    state: int


@dataclass(frozen=True, slots=True)
class Call:
    """An operator or a function, by its name in `FUNCTIONS`."""

    name: str
    arguments: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Draw:
    """A random value, by its name in `DISTRIBUTIONS`. Each is drawn anew, even where two are equal.

    If it `is_truncated`, its last two arguments are the least and the greatest value that it may take.
    """

    name: str
    arguments: tuple["Expression", ...]
    is_truncated: bool = False


Reference = Input | Position | InState
Expression = Number | Reference | OwnState | Call | Draw


def call(name: str, *arguments: Expression) -> Call:
    return Call(name, arguments)


def sum_of(terms: Sequence[Expression]) -> Expression:
    """Return the sum of one or more terms."""
    return call("+", *terms) if len(terms) > 1 else terms[0]


def parts(expression: Expression) -> Iterator[Expression]:
    """Yield an expression and everything within it, in the order in which they are written."""
    waiting = [expression]
    while waiting:
        part = waiting.pop()
        yield part
        if isinstance(part, Call | Draw):
            waiting.extend(reversed(part.arguments))


def axes_of(expression: Expression) -> list[int]:
    """Return the parents that an expression refers to, each once, in the order in which they are written."""
    return list(dict.fromkeys(part.axis for part in parts(expression) if isinstance(part, Reference)))


def is_random(expression: Expression) -> bool:
    return any(isinstance(part, Draw) for part in parts(expression))


def rewritten(expression: Expression, rewrite: Callable[[Expression], Expression]) -> Expression:
    """Return the expression with `rewrite` applied to each part, from the innermost outwards."""
    if isinstance(expression, Call | Draw):
        arguments = tuple([rewritten(argument, rewrite) for argument in expression.arguments])
        if arguments != expression.arguments:
            expression = replace(expression, arguments=arguments)
    return rewrite(expression)


def renumbered(expression: Expression, axes: Mapping[int, int]) -> Expression:
    """Return the expression with a new axis for each parent that it refers to."""

    def renumber(part: Expression) -> Expression:
        return replace(part, axis=axes[part.axis]) if isinstance(part, Reference) else part

    return rewritten(expression, renumber)


def branches(expression: Expression) -> tuple[Expression, ...]:
    """Return what an `if` or a `choose` picks from, and nothing for any other expression."""
    if isinstance(expression, Call) and expression.name in ("if", "choose"):
        return expression.arguments[1:]
    return ()


def results(expression: Expression) -> Iterator[Expression]:
    """Yield each expression that can be the result, once every `if` and `choose` has picked."""
    if not branches(expression):
        yield expression
    for branch in branches(expression):
        yield from results(branch)
