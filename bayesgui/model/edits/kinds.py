"""Turning one kind of node or table into another."""

from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.model import (
    Blank,
    Decision,
    Definition,
    Id,
    Kind,
    Network,
    Node,
    Table,
    Utility,
)
from bayesgui.model.edits import handing, quantities, watching
from bayesgui.model.edits.findings import carried_over
from bayesgui.model.limits import check_table_shape
from bayesgui.model.node import DEFAULT_STATES, UTILITY_STATES


def blank_node(name: str, kind: Kind) -> Node:
    """Return a new node, whose numbers are placeholders until the user gives some."""
    return _as_kind(Node(name), kind)


def set_kind(network: Network, key: Id, kind: Kind) -> Network:
    """Make a node a chance, decision or utility. Its numbers and findings go, having lost their meaning."""
    node = network.nodes[key]
    if kind is node.kind:
        return network
    if Kind.UTILITY in (kind, node.kind) and network.nodes.readers(key):
        raise BayesError(f"Remove the arcs out of “{node.label}” first: a utility causes nothing.")
    if node.is_quantity:
        has_intervals = len(node.states) > 1
        network = (quantities.as_intervals if has_intervals else quantities.as_yes_or_no)(network, key)
    stages = [_as_kind(stage, kind, network.is_graph) for stage in network.nodes.stages(key)]
    network = watching.after_kind_changed(network.with_nodes(*stages), key)
    network = handing.after_nodes_changed(network)
    return carried_over(network, [key], lambda _: None)


def set_utility_unit(network: Network, key: Id, unit: str) -> Network:
    """Give a utility a unit, or with "" none."""
    node = network.nodes[key]
    if node.kind is not Kind.UTILITY:
        raise BayesError(f"“{node.label}” is not a utility.")
    return network.with_nodes(replace(node, utility_unit=" ".join(unit.split())))


def _as_kind(node: Node, kind: Kind, in_graph: bool = False) -> Node:
    node = replace(node, faulty=frozenset(), cost=None)  # Only a chance node is a fault or a check.
    node = replace(node, utility_unit="")
    sizes = node.definition.shape[:-1]
    if kind is Kind.UTILITY:
        check_table_shape((*sizes, 1))
        zeros = Utility(np.zeros((*sizes, 1)), review=True)
        return replace(node, states=UTILITY_STATES, definition=zeros, spans=())
    states = DEFAULT_STATES if node.kind is Kind.UTILITY else node.states
    shape = (*sizes, len(states))
    definition: Definition
    if kind is Kind.DECISION:
        definition = Decision(shape)
    elif in_graph:
        definition = Blank(shape)
    else:
        definition = Table.uniform(shape, review=True)
    return replace(node, states=states, definition=definition)


def convert(network: Network, key: Id, kind: type[Definition]) -> Network:
    """Give a node another kind of definition. A full table loses nothing; the others come near."""
    node = network.nodes[key]
    if type(node.definition) is kind:
        return network
    domains = (*(network.nodes[parent].domain for parent in node.parents), node.domain)
    return network.with_nodes(replace(node, definition=kind.converted_from(node.definition, domains)))
