"""A formula's text, parsed but with no meaning given to its names yet."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Literal

from bayesgui.errors import BayesError
from bayesgui.formulas.slips import slip_at

if TYPE_CHECKING:
    from lark import Lark, Token

MAX_LENGTH = 50_000
MAX_DEPTH = 100


class FormulaError(BayesError):
    """A fault in a formula, from one place in its text up to another."""

    def __init__(self, message: str, start: int = 0, end: int = 0) -> None:
        super().__init__(message)
        self.start = start
        self.end = end


@dataclass(frozen=True)
class Syntax:
    """A piece of a formula, and where it is in the text. One that is nested too deeply raises FormulaError.

    `text` is a number's digits, a name, what stood in quotes, or the name of the operator or the function
    that is applied to the `arguments`. A name that is followed by [t-2] has a `lag` of 2.
    """

    kind: Literal["number", "name", "quoted", "applied"]
    text: str
    arguments: tuple["Syntax", ...] = ()
    start: int = 0
    end: int = 0
    lag: int = 0
    depth: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        depth = 1 + max((argument.depth for argument in self.arguments), default=0)
        if depth > MAX_DEPTH:
            raise self.error(f"A formula can be nested {MAX_DEPTH} deep at most. Give a part its own node.")
        object.__setattr__(self, "depth", depth)

    def error(self, message: str) -> FormulaError:
        return FormulaError(message, self.start, self.end)


def longest_lag_in(syntax: Syntax) -> int:
    """Return how many steps back a formula looks."""
    return max([syntax.lag, *map(longest_lag_in, syntax.arguments)])


def applied(name: str, *arguments: Syntax) -> Syntax:
    """Return an operator applied to its operands."""
    return Syntax("applied", name, arguments, arguments[0].start, arguments[-1].end)


_GRAMMAR = r"""
?start: either
?either: both (_OR both)*
?both: denial (_AND denial)*
?denial: _NOT denial -> denied | comparison
?comparison: sum (COMPARISON sum)*
?sum: product ((PLUS | MINUS) product)*
?product: signed ((TIMES | DIVIDED) signed)*
?signed: MINUS signed -> negated | PLUS signed -> kept | power
?power: atom (_POWER signed)?
?atom: NUMBER -> number
     | NUMBER PER_CENT -> per_cent
     | name
     | name BRACKETED -> at_step
     | QUOTED -> quoted
     | WORD "(" (either ("," either)*)? CLOSE -> call
     | "(" either CLOSE -> grouped
name: WORD (WORD | NUMBER)* -> words
    | BRACKETED -> bracketed

_OR.2: /or\b/i | "||"
_AND.2: /and\b/i | "&&"
_NOT.2: /not\b/i | /!(?!=)/
_POWER.2: "^" | "**"
COMPARISON: /<=|>=|==|!=|<>|[<>=≤≥≠]/
PLUS: "+"
MINUS: /[-−–]/
TIMES: /[*×·]/
DIVIDED: /[\/÷]/
PER_CENT: "%"
CLOSE: ")"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
WORD: /[^\W\d](\w|\.\w)*/
BRACKETED: /\[([^\]\n]|\]\])+\]/
QUOTED: /"[^"\n]*"|“[^”\n]*”|'[^'\n]*'/
%ignore /\s+/
"""
_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_STEP = re.compile(r"t(?:(?P<sign>[-−–+])(?P<count>[0-9]{1,9}))?", re.IGNORECASE)
_MEANT_AS_STEP = re.compile(r"t[-−–+*/].*|[a-z]?[-−–+]?[0-9.]+", re.IGNORECASE)


def parse_syntax(text: str) -> Syntax:
    """Return the syntax of a formula. Raise FormulaError, with the place, if it has none."""
    from lark import UnexpectedCharacters, UnexpectedToken

    if len(text) > MAX_LENGTH:
        raise FormulaError(f"A formula can have {MAX_LENGTH:,} characters at most.", MAX_LENGTH, len(text))
    if not text.strip():
        raise FormulaError("The formula is empty.")
    try:
        syntax: Syntax = _parser().parse(text)  # type: ignore[assignment]
    except UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        fault = FormulaError(_about_character(text[at]), at, at + 1)
    except UnexpectedToken as error:
        fault = _about_token(text, error.token, error.expected)
    else:
        return syntax
    slip = slip_at(text, fault.start)
    raise FormulaError(*slip) if slip else fault


def _about_character(character: str) -> str:
    if character in "[\"“'":
        return f"This {character} is never closed."
    if character == ";":
        return "Put commas between arguments, and write decimals with a point."
    shown = f"“{character}”" if character.isprintable() else "This invisible character"
    return f"{shown} has no meaning in a formula. A name that has it goes in square brackets."


def _about_token(text: str, token: "Token", expected: set[str]) -> FormulaError:
    if token.type == "$END":
        end = len(text.rstrip())
        message = "A closing bracket is missing." if "CLOSE" in expected else "The formula is not finished."
        return FormulaError(message, end - 1, end)
    if token.type == "COMMA" and "NUMBER" not in expected:
        message = "A comma belongs only between arguments. Write decimals with a point, as in 1.5."
    elif "LPAR" in expected and "TIMES" not in expected:
        message = f"A number or a name is missing before “{token[:40]}”."
    elif token.type == "CLOSE":
        message = "This bracket closes nothing."
    else:
        message = f"An operator, such as * or +, is missing before “{token[:40]}”."
    return FormulaError(message, token.start_pos or 0, token.end_pos or 0)


@cache
def _parser() -> "Lark":
    """Make the parser when it is first needed, so that a network without formulas pays nothing."""
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


def _leaf(kind: Literal["number", "name", "quoted"], text: str, first: "Token", last: "Token") -> Syntax:
    return Syntax(kind, text, (), first.start_pos or 0, last.end_pos or 0)


def _lag_in(subscript: "Token") -> int:
    """Return the lag that a text such as [t-2] gives. Raise FormulaError for any other text."""
    text = "".join(subscript[1:-1].split())
    step = _STEP.fullmatch(text)
    if step and (step["sign"] != "+" or not int(step["count"])):
        return int(step["count"] or 0)
    if step:
        message = "A formula cannot refer to a later step. Write it in terms of earlier ones, such as [t-1]."
    elif _MEANT_AS_STEP.fullmatch(text):
        message = "Write [t-1] for the previous step, [t-2] for the one before it, and so on."
    else:
        message = f"An operator, such as * or +, is missing before “{subscript[:40]}”."
    raise FormulaError(message, subscript.start_pos or 0, subscript.end_pos or 0)


class _Builder:
    """Makes the syntax for each rule of the grammar, from the pieces that the rule matched."""

    def either(self, operands: list[Syntax]) -> Syntax:
        return applied("or", *operands)

    def both(self, operands: list[Syntax]) -> Syntax:
        return applied("and", *operands)

    def denied(self, operands: list[Syntax]) -> Syntax:
        return applied("not", *operands)

    def comparison(self, pieces: list[Syntax]) -> Syntax:
        """Read "1 < x < 5" as two comparisons."""
        signs = [_SPELLINGS.get(str(sign), str(sign)) for sign in pieces[1::2]]
        operands = pieces[::2]
        if len(signs) == 1:
            return applied(signs[0], *operands)
        for middle in operands[1:-1]:
            if middle.arguments:
                raise middle.error("Only a name can stand between two comparisons. Join them with “and”.")
        return applied("and", *map(applied, signs, operands, operands[1:]))

    def sum(self, pieces: list[Syntax]) -> Syntax:
        terms = [pieces[0]]
        for sign, term in zip(pieces[1::2], pieces[2::2], strict=True):
            terms.append(term if str(sign) == "+" else applied("-", term))
        return applied("+", *terms)

    def product(self, pieces: list[Syntax]) -> Syntax:
        factors = [pieces[0]]
        for sign, operand in zip(pieces[1::2], pieces[2::2], strict=True):
            if str(sign) in "/÷":
                dividend = applied("*", *factors) if len(factors) > 1 else factors[0]
                factors = [applied("/", dividend, operand)]
            else:
                factors.append(operand)
        return applied("*", *factors) if len(factors) > 1 else factors[0]

    def negated(self, pieces: list[Syntax]) -> Syntax:
        return applied("-", pieces[1])

    def kept(self, pieces: list[Syntax]) -> Syntax:
        return pieces[1]

    def power(self, operands: list[Syntax]) -> Syntax:
        return applied("^", *operands)

    def grouped(self, pieces: list[Syntax]) -> Syntax:
        return pieces[0]

    def number(self, tokens: list["Token"]) -> Syntax:
        return _leaf("number", str(tokens[0]), tokens[0], tokens[0])

    def per_cent(self, tokens: list["Token"]) -> Syntax:
        return _leaf("number", f"{float(tokens[0]) / 100:.15g}", tokens[0], tokens[1])

    def words(self, tokens: list["Token"]) -> Syntax:
        return _leaf("name", " ".join(tokens), tokens[0], tokens[-1])

    def bracketed(self, tokens: list["Token"]) -> Syntax:
        return _leaf("name", tokens[0][1:-1].replace("]]", "]"), tokens[0], tokens[0])

    def at_step(self, pieces: tuple[Syntax, "Token"]) -> Syntax:
        name, subscript = pieces
        return replace(name, lag=_lag_in(subscript), end=subscript.end_pos or 0)

    def quoted(self, tokens: list["Token"]) -> Syntax:
        return _leaf("quoted", tokens[0][1:-1], tokens[0], tokens[0])

    def call(self, pieces: list["Token"]) -> Syntax:
        name, *arguments, close = pieces
        operands = tuple(argument for argument in arguments if isinstance(argument, Syntax))
        return Syntax("applied", str(name), operands, name.start_pos or 0, close.end_pos or 0)
