"""Writes a formula as a Netica equation: a value, or else a density or a probability."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bayesgui.formats.dne.distributions import COUNTS, OWN
from bayesgui.formats.dne.language import NETICA
from bayesgui.formats.equations.beside_tables import (
    Written,
    mark_for,
    weighted_options,
    weights_of_states,
    with_sum_in_draw,
)
from bayesgui.formats.equations.building import call, name, number, substituted
from bayesgui.formats.equations.dialect import Untranslatable
from bayesgui.formats.equations.writing import in_dialect, text_of
from bayesgui.formats.export import Export
from bayesgui.formulas.syntax import Syntax
from bayesgui.formulas.tree import (
    Call,
    Draw,
    Expression,
    Input,
    Number,
    OwnState,
    Position,
    Reference,
    branches,
    is_random,
)
from bayesgui.model import Id, Kind, Node
from bayesgui.model.numeric import has_intervals, numbers_of

_TRUE_AND_FALSE = (("true", "false"), ("yes", "no"), ("present", "absent"))
_NO_DENSITY = "Netica allows a distribution only as the whole result, with no plain number beside it."


class EquationWriter:
    """Writes one node's equation. `node` has the states in the file, and `source` the formula.

    `names` says what the equation calls each node and note, and `links` are the parents that it lists.
    """

    def __init__(
        self, node: Node, source: Node, export: Export, names: Mapping[Id, str], links: Sequence[Id]
    ) -> None:
        self._names = names
        self._links = links
        self._node = node
        self._source = source
        self._export = export
        self._own = name(export.names[node.id])
        self._has_intervals = has_intervals(node.spans)
        self._mark = mark_for(source)

    def written(self) -> Written:
        """Return the equation. Raise Untranslatable if Netica cannot say it."""
        node = self._node
        export = self._export
        for member in (node, *(export.network.nodes[key] for key in node.parents)):
            if member.spans and not numbers_of(member.spans):
                raise Untranslatable("Netica needs the intervals in a formula to be in order.")
        expression = self._source.formula.as_one
        links = ", ".join(self._names[key] for key in self._links)
        if not is_random(expression):
            text = f"{self._own.text} ({links}) = {text_of(self._value(expression), NETICA)}"
            return Written([text], self._mark)
        if node.kind is Kind.UTILITY:
            raise Untranslatable("Netica allows no distribution in a utility.")
        density = text_of(self._density(expression), NETICA)
        return Written([f"p ({self._own.text} | {links}) = {density}"], self._mark)

    def _value(self, expression: Expression) -> Syntax:
        if is_random(expression):
            raise Untranslatable(_NO_DENSITY)
        return in_dialect(expression, NETICA, self._spelled)

    def _density(self, expression: Expression) -> Syntax:
        expression = with_sum_in_draw(expression)
        if isinstance(expression, Draw):
            return self._distribution(expression)
        if isinstance(expression, OwnState) and not self._has_intervals:
            return call("if", call("=", self._own, self._spelled(expression)), number(1), number(0))
        if not (isinstance(expression, Call) and branches(expression)):
            raise Untranslatable(_NO_DENSITY)
        picker, *options = expression.arguments
        if is_random(picker):
            return self._drawn_choice(expression)
        function = "if" if expression.name == "if" else "select0"
        return call(function, self._value(picker), *map(self._density, options))

    def _drawn_choice(self, expression: Call) -> Syntax:
        weights = weights_of_states(expression, len(self._node.states))
        if weights and not self._has_intervals:
            picker, *options = expression.arguments
            states = [self._export.states[self._node.id][getattr(option, "state", 0)] for option in options]
            is_boolean = tuple(state.lower() for state in states) in _TRUE_AND_FALSE
            if expression.name == "if" and is_boolean and len(weights) == 2 and not self._node.spans:
                assert isinstance(picker, Draw)
                return call("BernoulliDist", self._own, self._value(picker.arguments[0]))
            return call("select0", call("#", self._own), *map(self._value, weights))
        mixed = weighted_options(expression)
        terms = []
        for weight, option in mixed:
            if isinstance(option, Draw) and not option.is_truncated and self._source.is_quantity:
                terms.append(call("*", self._value(weight), self._distribution(option)))
        if not mixed or len(terms) < len(mixed):
            raise Untranslatable(_NO_DENSITY)
        return call("+", *terms)

    def _distribution(self, draw: Draw) -> Syntax:
        if draw.is_truncated:
            draw = self._untruncated(draw)
        if any(map(is_random, draw.arguments)):
            raise Untranslatable(_NO_DENSITY)
        density = substituted(in_dialect(draw, NETICA, self._spelled), {OWN: self._own})
        if (draw.name in COUNTS) == self._has_intervals:
            raise Untranslatable("Netica needs a state for each count, and intervals for any other draw.")
        return density

    def _untruncated(self, draw: Draw) -> Draw:
        """Return the draw without limits that are the outermost levels, which Netica keeps to anyway."""
        levels = numbers_of(self._node.spans)
        margin = 0 if self._has_intervals else 0.5
        limits = (Number(min(levels) - margin), Number(max(levels) + margin))
        if draw.arguments[-2:] != limits:
            raise Untranslatable("Netica truncates a distribution only at the outermost levels.")
        self._mark = ""  # A reader then keeps to the levels too.
        return replace(draw, arguments=draw.arguments[:-2], is_truncated=False)

    def _spelled(self, part: Reference | OwnState) -> Syntax:
        if isinstance(part, OwnState):
            return self._state(self._node.id, part.state)
        key = self._node.parents[part.axis]
        parent = name(self._names[key])
        if isinstance(part, Input):
            return parent
        if isinstance(part, Position):
            return call("#", parent)
        return call("=", parent, self._state(key, part.state))

    def _state(self, key: int, state: int) -> Syntax:
        """Return a state's name, or its index if it has none or a node has that name too."""
        word = self._export.states[key][state]
        is_taken = word in self._names.values() or word in self._export.names.values()
        return name(word) if word.isidentifier() and not is_taken else call("#", number(state))
