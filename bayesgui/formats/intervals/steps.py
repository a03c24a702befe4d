"""Splits a long sum or product into nodes of two terms, since one table cannot have so many parents."""

from dataclasses import replace

from bayesgui.formats.remarks import Remarks
from bayesgui.formulas.tree import Call, Draw, Expression, Input, axes_of, branches, renumbered
from bayesgui.model import Id, Network, Node, Nodes, Quantity
from bayesgui.model.edits.formulas import with_expressions
from bayesgui.model.edits.quantities import blank_quantity
from bayesgui.wording import unused_name

# With more varying quantities than this as its parents, a table leaves each too few intervals.
_MOST_PARENTS = 4
_ASSOCIATIVE = ("+", "*", "min", "max")


def with_long_formulas_split(network: Network, remarks: Remarks) -> Network:
    """Return the network with a new quantity for each step of a formula that is too long for a table."""
    nodes = network.nodes
    if not nodes.is_hybrid:
        return network
    for node in network.nodes.values():
        if node.definition.has_table or node.formula.selectors:
            continue
        is_total = node.formula.is_written_out
        if sum(_varies(nodes[key], is_total) for key in node.parents) <= _MOST_PARENTS:
            continue
        splitter = _Splitter(nodes, node.name, is_total)
        expression = splitter.split(renumbered(node.formula.as_one, dict(enumerate(node.parents))))
        if splitter.nodes is not nodes:
            shorter = replace(node, parents=tuple(axes_of(expression)))
            nodes = splitter.nodes.updated(with_expressions(splitter.nodes, shorter, [expression], ()))
            remarks.add(
                "Long formulas get further nodes for their parts, to keep the tables small", node.name
            )
    return replace(network, nodes=nodes)


def _varies(node: Node, in_total: bool) -> bool:
    """Return True for a quantity that is no constant. In a total, a node with states counts too."""
    if in_total and not node.is_quantity:
        return True
    return isinstance(node.definition, Quantity) and node.definition.constant is None


class _Splitter:
    """Adds the parts of one formula to `nodes`. Expressions here refer to nodes by id."""

    def __init__(self, nodes: Nodes, name: str, is_total: bool) -> None:
        self.nodes = nodes
        self._name = name
        self._is_total = is_total
        self._parts: list[Id] = []

    def split(self, expression: Expression) -> Expression:
        # A branch stays whole, since it need not have a value where it is not taken.
        if not isinstance(expression, Call | Draw):
            return expression
        if branches(expression):
            picker, *options = expression.arguments
            return replace(expression, arguments=(self.split(picker), *options))
        arguments = [self.split(argument) for argument in expression.arguments]
        if expression.name not in _ASSOCIATIVE:
            return replace(expression, arguments=tuple(arguments))
        steady = [argument for argument in arguments if not self._is_varying(argument)]
        varying = [argument for argument in arguments if self._is_varying(argument)]
        while len(varying) > 2:
            varying = [*varying[2:], self._part(Call(expression.name, tuple(varying[:2])))]
        return Call(expression.name, (*steady, *varying))

    def _is_varying(self, expression: Expression) -> bool:
        return any(_varies(self.nodes[key], self._is_total) for key in axes_of(expression))

    def _part(self, expression: Expression) -> Input:
        names = {node.name for node in self.nodes.values()}
        blank = blank_quantity(unused_name(f"{self._name}_part{len(self._parts) + 1}", names))
        part = with_expressions(
            self.nodes, replace(blank, parents=tuple(axes_of(expression))), [expression], ()
        )
        self.nodes = self.nodes.updated(part)
        self._parts.append(part.id)
        return Input(part.id)
