"""A table's rows and cells in words."""

from bisect import bisect_right

from bayesgui.model.node import Kind, Node
from bayesgui.model.nodes import Nodes
from bayesgui.model.tables import NoisyMax, WeightedSum


def row_headings(nodes: Nodes, node: Node) -> list[str]:
    if isinstance(node.table, NoisyMax):
        return ["Cause", "State"]
    return ["Utility"] if isinstance(node.table, WeightedSum) else [nodes[key].label for key in node.parents]


def column_headings(node: Node) -> tuple[str, ...]:
    return ("weight",) if isinstance(node.table, WeightedSum) else node.states


def row_labels(nodes: Nodes, node: Node, row: int) -> list[str]:
    """One under each of the row headings."""
    if isinstance(node.table, WeightedSum):
        return [nodes[node.parents[row]].label]
    if isinstance(node.table, NoisyMax):
        axis = bisect_right(node.table.starts, row) - 1
        if axis == len(node.parents):
            return ["Leak", ""]
        cause = nodes[node.parents[axis]]
        return [cause.label, cause.states[row - node.table.starts[axis]]]
    labels = []
    for key in reversed(node.parents):
        row, state = divmod(row, len(nodes[key].states))
        labels.append(nodes[key].states[state])
    return labels[::-1]


def cell_formula(nodes: Nodes, node: Node, row: int, state: int) -> str:
    labels = row_labels(nodes, node, row)
    if isinstance(node.table, WeightedSum):
        return f"The weight of {labels[0]}"
    if isinstance(node.table, NoisyMax):
        cause = " = ".join(labels) if labels[1] else "the leak"
        return f"P({cause} alone brings about {node.statement(state)})"
    given = ", ".join(map(" = ".join, zip(row_headings(nodes, node), labels, strict=True)))
    if node.kind is Kind.UTILITY:
        return f"{node.label}{' when ' if given else ''}{given}"
    return f"P({node.statement(state)}{' | ' if given else ''}{given})"
