"""Writes a formula as Hugin's expressions, which keep truths and numbers apart."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from bayesgui.formats.equations import building
from bayesgui.formats.equations.beside_tables import Written, mark_for, weights_of_states, with_sum_in_draw
from bayesgui.formats.equations.dialect import Untranslatable
from bayesgui.formats.equations.writing import write_equation
from bayesgui.formats.export import rises
from bayesgui.formats.net.language import COUNTS, HUGIN
from bayesgui.formats.net.syntax import string
from bayesgui.formulas.functions import COMPARISONS
from bayesgui.formulas.syntax import Syntax
from bayesgui.formulas.tree import (
    Call,
    Draw,
    Expression,
    Input,
    InState,
    Number,
    OwnState,
    Position,
    Reference,
    branches,
    call,
)
from bayesgui.model import Kind, Node
from bayesgui.model.numeric import has_intervals, positions_of

_LOGIC = ("and", "or", "not")
_WITHOUT_UPPER_END = ("Normal", "LogNormal", "Gamma", "Exponential", "Weibull", "HalfNormal", "ChiSquared")


class ExpressionWriter:
    """Writes one node's formulas. `node` and its `parents` have the states in the file.

    `by_position` says of each parent whether its states cannot be told by their names as labels.
    """

    def __init__(
        self,
        node: Node,
        source: Node,
        parents: Sequence[Node],
        names: Sequence[str],
        by_position: Sequence[bool],
        is_boolean: bool,
    ) -> None:
        self._node = node
        self._source = source
        self._parents = parents
        self._names = names
        self._by_position = by_position
        self._is_boolean = is_boolean

    def written(self) -> Written:
        """Return an expression for each row. Raise Untranslatable if Hugin cannot say one of them."""
        if self._node.spans and not rises(self._node.spans):
            raise Untranslatable("Hugin needs the numbers of a formula's states to rise.")
        rows = self._source.formula.expressions
        return Written(
            [write_equation(self._result(row), HUGIN, self._spelled) for row in rows], mark_for(self._source)
        )

    def _result(self, expression: Expression) -> Expression:
        expression = with_sum_in_draw(expression)
        if isinstance(expression, OwnState):
            return expression
        if weights := weights_of_states(expression, len(self._node.states)):
            return Draw("Categorical", tuple(map(self._amount, weights)))
        if isinstance(expression, Call) and branches(expression):
            return self._chosen(expression, self._result)
        if isinstance(expression, Draw) and self._node.kind is not Kind.UTILITY:
            return self._draw(replace(expression, arguments=tuple(map(self._amount, expression.arguments))))
        return self._amount(expression)

    def _draw(self, draw: Draw) -> Draw:
        spans = self._node.spans
        if draw.name == "Bernoulli" and not draw.is_truncated:
            return Draw("Binomial", (Number(1), *draw.arguments))
        is_numbered = all(low == high for low, high in spans)
        if draw.name == "Categorical" and spans == positions_of(len(draw.arguments)):
            return draw
        if draw.name == "Categorical" or (is_numbered and draw.name not in COUNTS):
            raise Untranslatable("Hugin does not round a draw to the nearest state.")
        is_bounded = draw.is_truncated or draw.name not in _WITHOUT_UPPER_END or self._source.is_quantity
        if not is_bounded and (
            spans[-1][1] < math.inf or (draw.name == "Normal" and spans[0][0] > -math.inf)
        ):
            raise Untranslatable("Hugin allows no draw beyond the outermost intervals.")
        return draw

    def _chosen(self, expression: Call, rewrite: Callable[[Expression], Expression]) -> Expression:
        picker, *options = expression.arguments
        picker = self._truth(picker) if expression.name == "if" else self._amount(picker)
        return call(expression.name, picker, *map(rewrite, options))

    def _amount(self, expression: Expression) -> Expression:
        if isinstance(expression, Draw):
            raise Untranslatable("Hugin allows a distribution only as the whole result.")
        if _is_test(expression):
            return call("if", self._truth(expression), Number(1), Number(0))
        if isinstance(expression, Input):
            return self._value_of(expression)
        if not isinstance(expression, Call):
            return expression
        if branches(expression):
            return self._chosen(expression, self._amount)
        return call(expression.name, *map(self._amount, expression.arguments))

    def _truth(self, expression: Expression) -> Expression:
        if isinstance(expression, Draw) or not _is_test(expression):
            return call("!=", self._amount(expression), Number(0))
        if not isinstance(expression, Call):
            return expression
        return call(
            expression.name,
            *map(self._truth if expression.name in _LOGIC else self._amount, expression.arguments),
        )

    def _value_of(self, parent: Input) -> Expression:
        """Return a parent's value. Numbers that do not rise are not in the file, so they are listed."""
        spans = self._parents[parent.axis].spans
        if rises(spans):
            return parent
        if has_intervals(spans):
            raise Untranslatable("Hugin needs the intervals of a formula's parents to rise.")
        return call("choose", Position(parent.axis), *(Number(low) for low, _ in spans))

    def _spelled(self, part: Reference | OwnState) -> Syntax:
        if isinstance(part, OwnState):
            if self._node.spans:
                return building.number(self._node.number_in(part.state))
            if self._is_boolean:
                return building.name("true" if part.state else "false")
            return building.name(string(self._node.states[part.state]))
        name = building.name(self._names[part.axis])
        parent = self._parents[part.axis]
        if isinstance(part, Input):
            return name
        if isinstance(part, Position):
            return building.call("#", name)
        if self._by_position[part.axis] or (parent.spans and rises(parent.spans)):
            return building.call("=", building.call("#", name), building.number(part.state))
        return building.call("=", name, building.name(string(parent.states[part.state])))


def _is_test(expression: Expression) -> bool:
    if isinstance(expression, Call):
        return expression.name in (*COMPARISONS, *_LOGIC)
    return isinstance(expression, InState)
