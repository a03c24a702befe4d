"""Puts a network with formulas in the terms that GeNIe has: equation nodes, and tables."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bayesgui.formats.carrying.digests import holds
from bayesgui.formats.equations.dialect import Untranslatable
from bayesgui.formats.remarks import Remarks
from bayesgui.formats.simplifying import is_rule, with_plain_tables
from bayesgui.formats.unrolling import MustUnroll
from bayesgui.formats.utilities import with_criteria_merged
from bayesgui.formats.xdsl import plates
from bayesgui.formats.xdsl.equation_writer import definition_text, read_by_value
from bayesgui.formats.xdsl.names import interval_names
from bayesgui.formats.xdsl.utility_expressions import is_expression
from bayesgui.formulas.syntax import FormulaError
from bayesgui.formulas.tree import Expression, Number, OwnState, rewritten
from bayesgui.model import (
    Arc,
    Deterministic,
    Id,
    Kind,
    Look,
    Network,
    Node,
    Nodes,
    Quantity,
    StateFormula,
)
from bayesgui.model.definitions.changes import Domain
from bayesgui.model.definitions.quantity import UNCUT
from bayesgui.model.edits import bending, structure
from bayesgui.model.numeric import Spans
from bayesgui.wording import unused_name


def converted(network: Network, remarks: Remarks) -> Network:
    """Return the network with only quantities and tables. If GeNIe lacks a function, it has only tables.

    A utility that is an expression of others stays one.
    """
    network = with_criteria_merged(network, remarks, is_kept=is_expression)
    if network.is_graph or not network.nodes.is_hybrid:
        return with_plain_tables(network, remarks)
    if network.nodes.has_time:
        plates.check_formulas(network.nodes)
    if _remark_on_untranslatable(network, remarks):
        if network.nodes.has_time:
            raise MustUnroll("GeNIe's plate cannot hold all these formulas.")
        return with_plain_tables(network, remarks)
    rules = [node for node in network.nodes.all_stages() if is_rule(node) and node.definition.has_table]
    for node in rules:
        remarks.add(f"{node.definition.name} nodes become tables of numbers", node.name)
    network = network.with_nodes(*(replace(node, definition=node.table) for node in rules))
    for node in list(network.nodes.values()):
        if isinstance(node.definition, StateFormula):
            remarks.add(
                "GeNIe's equations give only numbers, so each of these gets its state from an added node",
                node.name,
            )
            network = _with_equation_parent(network, node)
    return _without_unusable_arcs(network, remarks)


def holds_formulas(network: Network) -> bool:
    """Return True if GeNIe's language can say every formula that has no table."""
    return not _remark_on_untranslatable(network, Remarks())


def _remark_on_untranslatable(network: Network, remarks: Remarks) -> bool:
    """Remark on each formula that GeNIe's language cannot say, and return True if there is one."""
    nodes = network.nodes
    valued = read_by_value(nodes)
    is_found = False
    for node in nodes.values():
        if node.definition.has_table or is_expression(node):
            continue
        try:
            _check_translatable(node, nodes, valued)
        except (Untranslatable, FormulaError) as error:
            remarks.add(f"{error} So the whole network is written with tables, and no equations", node.name)
            is_found = True
    return is_found


def _check_translatable(node: Node, nodes: Nodes, valued: set[Id]) -> None:
    if node.kind is Kind.UTILITY:
        raise Untranslatable("GeNIe's utilities cannot be equations of quantities.")
    if node.is_quantity and not _rise(node.spans):
        raise Untranslatable("GeNIe needs a quantity's intervals to rise, without gaps.")
    names = {key: nodes[key].name for key in node.parents}
    states = {key: nodes[key].states for key in node.parents}
    definition_text(_with_numbers_for_states(node), node.parents, nodes, names, states, valued)


def _rise(spans: Spans) -> bool:
    return all(below[1] == above[0] for below, above in pairwise(spans))


def _with_numbers_for_states(node: Node) -> Quantity:
    """Return a node's formulas as a quantity, with a number from each state in place of that state."""

    def as_number(part: Expression) -> Expression:
        return Number(node.number_in(part.state)) if isinstance(part, OwnState) else part

    formula = node.formula
    expressions = tuple(rewritten(expression, as_number) for expression in formula.expressions)
    return Quantity((*formula.domains[:-1], UNCUT), expressions, formula.selectors)


def _with_equation_parent(network: Network, node: Node) -> Network:
    """Move a node's formula to a new quantity, whose intervals then decide the node's state."""
    bands = node.bands
    spans = tuple(pairwise([-math.inf, *map(_cut_at, bands.limits), math.inf]))
    quantity = _with_numbers_for_states(node)
    quantity = replace(
        quantity, domains=(*quantity.domains[:-1], Domain(len(spans), spans, is_quantity=True))
    )
    name = unused_name(f"{node.name}_value", set(network.names))
    helper = Node(name, interval_names(len(spans)), node.parents, quantity, spans=spans)
    results = Deterministic.of(np.array(bands.states), len(node.states))
    old_arcs = {(parent, node.id) for parent in node.parents}
    network = bending.straighten(network, bending.bent_arcs(network, old_arcs))
    network = replace(network, undirected=network.undirected - old_arcs)
    network = structure.add_node(network, helper, Look(group=network.look(node.id).group))
    return network.with_nodes(replace(node, parents=(helper.id,), definition=results))


def _cut_at(limit: float) -> float:
    """Return the edge for a band's limit. An edge belongs to the interval above, unlike some limits."""
    edge = float(f"{limit:.11g}") if abs(limit) > 1e-300 else 0.0
    if limit < edge:
        return edge
    return float(f"{edge + 1e-9 * max(abs(edge), 1):.12g}")


def _without_unusable_arcs(network: Network, remarks: Remarks) -> Network:
    """Remove the arcs that have no effect, where GeNIe could not hold them."""
    nodes = network.nodes
    arcs: list[Arc] = []
    for node in nodes.values():
        if _is_as_in_its_file(network, node):
            continue
        for axis, key in enumerate(node.parents):
            if node.is_quantity:
                is_unusable = axis not in node.formula.named_axes and axis not in node.formula.selectors
            else:
                is_unusable = nodes[key].is_quantity and len(nodes[key].states) == 1
            if is_unusable:
                arcs.append((key, node.id))
                remarks.add("Arcs that have no effect are left out", f"{nodes[key].name} → {node.name}")
    if not arcs:
        return network
    return structure.remove(network, arcs, lambda key: np.eye(1, len(nodes[key].states))[0])


def _is_as_in_its_file(network: Network, node: Node) -> bool:
    """Return True if a node has the equation, and so the arcs, that a GeNIe file gave it."""
    pieces = network.carried[node.id].pieces if node.id in network.carried else ()
    return any(piece.place == "node says equation" and holds(network, node.id, piece) for piece in pieces)
