"""From a formula's tree to text that reads back as the same formula."""

import math
import re

from bayesgui.formulas.functions import COMPARISONS, CONSTANTS, is_condition
from bayesgui.formulas.scope import Scope, Variable, yes_state
from bayesgui.formulas.tree import Call, Draw, Expression, Input, InState, Number, OwnState, Position

# How tightly each kind of expression binds, from the loosest.
_OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)
_PLAIN_NAME = re.compile(r"(?!(and|or|not)\b)[^\W\d](\w|\.\w)*", re.IGNORECASE)


def written_name(name: str) -> str:
    """Return a node's or a state's name as a formula has it: in square brackets, unless it is one word."""
    return name if _PLAIN_NAME.fullmatch(name) else f"[{name.replace(']', ']]')}]"


def written_variable(variable: Variable) -> str:
    """Return a node as a formula has it, such as Stock or [Water level][t-1]."""
    name = written_name(variable.name)
    return f"{name}[t-{variable.lag}]" if variable.lag else name


def written_number(value: float) -> str:
    return repr(float(value)).removesuffix(".0").replace("e+", "e").replace("e-0", "e-")


def write_formula(expression: Expression, scope: Scope) -> str:
    """Return a formula's text. The scope's keys are the expression's axes."""
    writer = _Writer(scope)
    return writer.text(writer.without_own_states(expression))


class _Writer:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._variables = scope.by_key

    def without_own_states(self, expression: Expression) -> Expression:
        """Return just the condition or the weights, where reading those would supply the node's states."""
        own = self._scope.own
        if own.has_values or not isinstance(expression, Call):
            return expression
        first, *options = expression.arguments
        yes = yes_state(own.states)
        if expression.name == "if" and yes is not None and options == [OwnState(yes), OwnState(1 - yes)]:
            return first if is_condition(first) else expression
        is_in_order = options == [OwnState(state) for state in range(len(own.states))]
        if expression.name == "choose" and is_in_order and isinstance(first, Draw):
            return (
                first if first.name == "Categorical" and len(first.arguments) == len(options) else expression
            )
        return expression

    def text(self, expression: Expression, tightest_needed: int = _OR) -> str:
        """Return the text, in brackets if it binds less tightly than its place needs."""
        text, binding = self._bound(expression)
        return text if binding >= tightest_needed else f"({text})"

    def _bound(self, expression: Expression) -> tuple[str, int]:
        match expression:
            case Number(value):
                return self._number(value)
            case Input(axis):
                return written_variable(self._variables[axis]), _ATOM
            case Position(axis):
                return f"position({written_variable(self._variables[axis])})", _ATOM
            case InState():
                return self._test(expression, "="), _COMPARISON
            case OwnState(state):
                return written_name(self._scope.own.states[state]), _ATOM
            case Draw():
                return self._draw(expression), _ATOM
            case Call():
                return self._call(expression)

    def _number(self, value: float) -> tuple[str, int]:
        if value < 0:
            return f"-{self._number(-value)[0]}", _SIGN
        for name in ("pi", "infinity"):
            if value == CONSTANTS[name] and self._scope.find(name) is None:
                return name, _ATOM
        return ("1 / 0", _PRODUCT) if math.isinf(value) else (written_number(value), _ATOM)

    def _test(self, test: InState, sign: str) -> str:
        variable = self._variables[test.axis]
        return f"{written_variable(variable)} {sign} {written_name(variable.states[test.state])}"

    def _listed(self, name: str, arguments: tuple[Expression, ...]) -> str:
        return f"{name}({', '.join(map(self.text, arguments))})"

    def _draw(self, draw: Draw) -> str:
        if not draw.is_truncated:
            return self._listed(draw.name, draw.arguments)
        if draw.name == "Normal":
            return self._listed("TruncNormal", draw.arguments)
        return self._listed("truncate", (Draw(draw.name, draw.arguments[:-2]), *draw.arguments[-2:]))

    def _call(self, call: Call) -> tuple[str, int]:
        name = call.name
        first, *others = call.arguments
        if name in ("or", "and"):
            binding = _OR if name == "or" else _AND
            return f" {name} ".join(self.text(operand, binding + 1) for operand in call.arguments), binding
        if name == "not" and isinstance(first, InState):
            return self._test(first, "!="), _COMPARISON
        if name == "not":
            return f"not {self.text(first, _SUM)}", _NOT
        if name in COMPARISONS:
            return f"{self.text(first, _SUM)} {name} {self.text(others[0], _SUM)}", _COMPARISON
        if name == "+":
            return " ".join([self.text(first, _PRODUCT), *map(self._term, others)]), _SUM
        if name in ("*", "/"):
            # A product within a product keeps its brackets, so that it reads back as the same tree.
            is_nested = name == "*" and isinstance(first, Call) and first.name == "*"
            left = self.text(first, _SIGN if is_nested else _PRODUCT)
            return f" {name} ".join([left, *(self.text(operand, _SIGN) for operand in others)]), _PRODUCT
        if name == "-":
            return f"-{self.text(first, _POWER)}", _SIGN
        if name == "^":
            return f"{self.text(first, _ATOM)}^{self.text(others[0], _ATOM)}", _POWER
        return self._listed(name, call.arguments), _ATOM

    def _term(self, term: Expression) -> str:
        """Return a later term of a sum, with its sign."""
        if isinstance(term, Call) and term.name == "-" and isinstance(term.arguments[0], Number):
            # A deleted parent leaves a number under its sign, and reading would join the two.
            term = Number(0.0 - term.arguments[0].value)
        if isinstance(term, Number) and term.value < 0:
            return f"- {self.text(Number(-term.value), _PRODUCT)}"
        if isinstance(term, Call) and term.name == "-":
            return f"- {self.text(term.arguments[0], _PRODUCT)}"
        return f"+ {self.text(term, _PRODUCT)}"
