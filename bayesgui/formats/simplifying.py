"""Turns the groups and the kinds of node that a format lacks into what it has, with remarks."""

from collections.abc import Sequence
from dataclasses import replace

from bayesgui.errors import BayesError
from bayesgui.formats.intervals import with_intervals, with_long_formulas_split
from bayesgui.formats.remarks import Remarks
from bayesgui.formats.utilities import with_criteria_merged
from bayesgui.model import (
    Formula,
    Interpolated,
    Network,
    Node,
    Quantity,
)
from bayesgui.model.edits.appearance import place
from bayesgui.model.edits.arrangement import arranged_positions
from bayesgui.model.edits.graphs import with_numbers


def without_groups(network: Network, remarks: Remarks) -> Network:
    """Return the network with no groups, for a format that has none.

    The members of a closed group may lie on top of other nodes, so then all is laid out anew.
    """
    if not network.groups:
        return network
    remarks.add("Groups are left out", *(group.title for group in network.groups.values()))
    plain = replace(
        network,
        groups={},
        looks={key: replace(look, group=None) for key, look in network.looks.items()},
        notes={key: replace(note, group=None) for key, note in network.notes.items()},
    )
    if not any(group.closed for group in network.groups.values()):
        return plain
    remarks.add("The nodes are laid out anew, to make room for those in closed groups")
    return place(plain, arranged_positions(plain))


def with_plain_tables(network: Network, remarks: Remarks) -> Network:
    """Return the network with a table of numbers for every node, as most other programs' formats need."""
    network = with_formulas_and_tables(network, remarks)
    for node in network.nodes.all_stages():
        if constant_value(node) is not None:
            remarks.add("Constants become nodes with one state", node.name)
        if node.unit:
            remarks.add("Units are left out", node.name)
        if isinstance(node.definition, Quantity) and node.definition.slider:
            remarks.add("The ranges of sliders are left out", node.name)
        if isinstance(node.definition, Formula) and not node.is_quantity:
            remarks.add(f"{node.definition.name} nodes become tables of numbers", node.name)
    return with_formulas_tabulated(with_long_formulas_split(network, remarks), remarks)


def with_formulas_and_tables(network: Network, remarks: Remarks) -> Network:
    """Return the network with a formula or a table for every node."""
    if network.is_graph:
        blank = [node.name for node in network.nodes.values() if node.definition.is_blank]
        if len(blank) < len(network.nodes):
            remarks.add("This format needs tables, so the numbers that the graph has kept are written")
        if blank:
            remarks.add("This format needs tables, so nodes without numbers get even probabilities", *blank)
        try:
            network = with_numbers(network)
        except BayesError as error:
            raise BayesError(f"This format needs tables; .dag and .bayesgui do not. {error}") from None
    network = with_criteria_merged(network, remarks)
    for node in network.nodes.values():
        if node.is_quantity and len(node.states) > 1 and node.states != node.span_names:
            remarks.add("The names of quantities' intervals are left out", node.name)
    rules = [
        node
        for node in network.nodes.all_stages()
        if is_rule(node) and not isinstance(node.definition, Formula)
    ]
    for node in rules:
        remarks.add(f"{node.definition.name} nodes become tables of numbers", node.name)
    return _with_tables_of(network, rules)


def is_rule(node: Node) -> bool:
    """Return True if some of a node's numbers follow from a rule, which other formats cannot hold."""
    return node.definition.is_computed or isinstance(node.definition, Interpolated)


def with_formulas_tabulated(network: Network, remarks: Remarks) -> Network:
    if network.nodes.is_hybrid:
        network = with_intervals(network, remarks)
    return _with_tables_of(
        network, [node for node in network.nodes.all_stages() if node.definition.is_computed]
    )


def _with_tables_of(network: Network, computed: Sequence[Node]) -> Network:
    """Put its table in the place of each of these nodes' definitions."""
    if not computed:
        return network
    return network.with_nodes(*(replace(node, definition=node.table) for node in computed))


def constant_value(node: Node) -> float | None:
    """Return the number of a constant that has no parents, and None for any other node."""
    return node.definition.constant if isinstance(node.definition, Quantity) and not node.parents else None
