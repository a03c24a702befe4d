"""Distributions that GeNIe lacks, and that our export writes with several draws of others.

Trials cannot show that such a compound is the same distribution, so the export itself is asked for it.
"""

from functools import cache

from bayesgui import formats
from bayesgui.errors import BayesError
from bayesgui.formulas.tree import Draw, Expression, Input, Number, renumbered, rewritten
from bayesgui.model import Network, Node, Nodes, Quantity
from bayesgui.model.definitions.quantity import EVERYTHING, UNCUT, UNCUT_STATES


def as_exported(expression: Expression) -> Expression:
    """Return a formula with each draw as it comes back from a GeNIe file."""

    def respelled(part: Expression) -> Expression:
        if not isinstance(part, Draw):
            return part
        pattern = _pattern(part.name, len(part.arguments), part.is_truncated)
        return rewritten(pattern, lambda slot: part.arguments[slot.axis] if isinstance(slot, Input) else slot)

    return rewritten(expression, respelled)


@cache
def _pattern(law: str, count: int, is_truncated: bool) -> Expression:
    """Return what becomes of a draw whose arguments are the inputs 0, 1 and so on."""
    draw = Draw(law, tuple(map(Input, range(count))), is_truncated)
    inputs = [_quantity(f"x{axis}", Number(axis + 1.0), ()) for axis in range(count)]
    network = Network(Nodes([*inputs, _quantity("result", draw, tuple(node.id for node in inputs))]))
    try:
        if not formats.xdsl.holds_formulas(network):
            return draw
        nodes = formats.read_text(formats.written(network, ".xdsl")[0]).network.nodes
        result = nodes.named("result")
        axes = [int(nodes[key].name.removeprefix("x")) for key in result.parents]
        return renumbered(result.formula.as_one, dict(enumerate(axes)))
    except BayesError:
        return draw


def _quantity(name: str, expression: Expression, parents: tuple[int, ...]) -> Node:
    definition = Quantity((UNCUT,) * (len(parents) + 1), (expression,))
    return Node(name, UNCUT_STATES, parents, definition, spans=(EVERYTHING,))
