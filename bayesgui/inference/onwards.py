"""Drawing the nodes that nothing observed depends on, each from its parents, at a cost that adds up."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui.formulas.evaluation import Lookup, evaluate
from bayesgui.formulas.laws import Values
from bayesgui.formulas.tree import Input, InState, OwnState, Reference
from bayesgui.inference.contraction.run import drawn
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Id, Node, Nodes
from bayesgui.model.numeric import bounded
from bayesgui.progress import Progress

Columns = dict[Id, NDArray[Any]]  # These have a quantity's values, and any other node's states.


def drawn_onwards(
    nodes: Nodes,
    variables: Variables,
    evidence: Evidence,
    given: Columns,
    count: int,
    rng: "np.random.Generator",
    progress: Progress,
) -> Columns | None:
    """Return the `given` columns with one for each other node, or None if a formula lacks a value in a case.

    The other nodes must have no findings but interventions, and no limits.
    """
    columns = dict(given)
    for turn, key in enumerate(nodes.dag.order):
        if key in columns:
            continue
        progress(turn / len(nodes))
        node = nodes[key]
        if key in evidence and node.is_quantity:
            columns[key] = np.full(count, evidence[key].value)
        elif key in evidence:
            columns[key] = drawn(np.tile(evidence[key].weights, (count, 1)), rng)
        elif node.definition.has_table:
            columns[key] = _from_table(nodes, variables, node, columns, count, rng)
        else:
            values = np.broadcast_to(_from_formula(nodes, node, columns, count, rng), count)
            if not np.isfinite(values).all():
                return None
            columns[key] = values if node.is_quantity else node.bands.state_of(values)
    return columns


def states_in(node: Node, columns: Columns) -> NDArray[Any]:
    return node.bands.state_of(columns[node.id]) if node.is_quantity else columns[node.id]


def _from_table(
    nodes: Nodes, variables: Variables, node: Node, columns: Columns, count: int, rng: "np.random.Generator"
) -> NDArray[Any]:
    states = {variables.numbers[key]: states_in(nodes[key], columns) for key in node.parents}
    for part, table in variables.tables_of(node.id).items():
        rows = table[tuple(states[parent] for parent in variables.families[part][:-1])]
        states[part] = drawn(np.broadcast_to(rows, (count, len(node.states))), rng)
    return states[variables.numbers[node.id]]


def _from_formula(
    nodes: Nodes, node: Node, columns: Columns, count: int, rng: "np.random.Generator"
) -> Values:
    lookup = lookup_in(nodes, node, columns, lambda: rng.random(count))
    return evaluate(node.formula.as_one, lookup, lambda: rng.standard_normal(count))


def lookup_in(nodes: Nodes, node: Node, columns: Columns, shares: Callable[[], Values]) -> Lookup:
    """Return how a node's formula reads its parents. `shares` says how far into its interval each case is."""

    @cache
    def lookup(part: Reference | OwnState) -> Values:
        if isinstance(part, OwnState):
            return node.number_in(part.state)
        parent = nodes[node.parents[part.axis]]
        if isinstance(part, InState):
            return np.asarray(states_in(parent, columns) == part.state, float)
        if not isinstance(part, Input):
            return states_in(parent, columns)
        if parent.is_quantity:
            return columns[parent.id]
        # An interval stands for any value in it, evenly.
        lows, highs = np.array(bounded(parent.spans))[columns[parent.id]].T
        return np.asarray(lows + (highs - lows) * shares())

    return lookup
