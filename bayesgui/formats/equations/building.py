"""Making and rewriting syntax that has no text of its own."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from bayesgui.formulas.syntax import MAX_LENGTH, FormulaError, Syntax
from bayesgui.formulas.writing import written_number

# Applied to one argument, each of these is that argument.
_OF_SEVERAL = ("+", "*", "min", "max", "mean", "sum")


def number(value: float) -> Syntax:
    if value < 0:
        return call("-", number(-value))
    if math.isinf(value):
        return call("/", number(1), number(0))  # The word "infinity" could be a node's name.
    return Syntax("number", written_number(abs(value)))


def name(text: str) -> Syntax:
    return Syntax("name", text)


def quoted(text: str) -> Syntax:
    return Syntax("quoted", text)


def call(function: str, *arguments: Syntax) -> Syntax:
    """Return a function or an operator applied. Raise FormulaError for an operator without operands."""
    if not arguments and function in (*_OF_SEVERAL, "and", "or"):
        raise FormulaError("A function is given no arguments.")
    if len(arguments) == 1 and function in _OF_SEVERAL:
        return arguments[0]
    if len(arguments) == 1 and function in ("and", "or"):
        return call("!=", arguments[0], number(0))
    return Syntax("applied", function, arguments)


def mean_as_sum(*terms: Syntax) -> Syntax:
    return call("/", call("+", *terms), number(len(terms)))


def number_in(syntax: Syntax) -> float | None:
    """Return the number that this is, with its sign, or None if it is anything else."""
    if syntax.kind == "number":
        return float(syntax.text)
    if is_call(syntax, "-") and syntax.arguments[0].kind == "number":
        return -float(syntax.arguments[0].text)
    return None


def is_call(syntax: Syntax, *functions: str) -> bool:
    return syntax.kind == "applied" and syntax.text in functions


def pieces(syntax: Syntax) -> Iterator[Syntax]:
    """Yield a piece of syntax and all within it. Raise FormulaError once there are too many."""
    waiting = [syntax]
    count = 0
    while waiting:
        count += 1
        if count > MAX_LENGTH:
            raise FormulaError("The formula is too long, once it is written in other functions.")
        piece = waiting.pop()
        yield piece
        waiting.extend(reversed(piece.arguments))


def names_in(syntax: Syntax) -> list[str]:
    """Return each name once, in the order in which they are written."""
    return list(dict.fromkeys(piece.text for piece in pieces(syntax) if piece.kind == "name"))


def rewritten(syntax: Syntax, rewrite: Callable[[Syntax], Syntax]) -> Syntax:
    """Return the syntax with `rewrite` applied to each piece, from the innermost outwards."""
    if syntax.arguments:
        arguments = tuple([rewritten(argument, rewrite) for argument in syntax.arguments])
        syntax = replace(syntax, arguments=arguments)
    return rewrite(syntax)


def substituted(syntax: Syntax, meanings: Mapping[str, Syntax]) -> Syntax:
    """Return the syntax with these names replaced by what they mean."""
    return rewritten(syntax, lambda piece: meanings.get(piece.text, piece) if piece.kind == "name" else piece)
