"""Which of their states each of a node's states is."""

from collections.abc import Callable, Hashable

from bayesgui.analysis.versions.fingerprints import fingerprint
from bayesgui.analysis.versions.node_pairs import unique_pairs
from bayesgui.analysis.versions.spelling import STATE_PREFIX, folded, respelled
from bayesgui.model import AnyTable, Id, Kind, Nodes
from bayesgui.model.tables.grid import Grid

# Returns what a node's state can be known by, or None.
Mark = Callable[[Nodes, Id, int], Hashable]


def paired_states(yours: Nodes, key: Id, theirs: Nodes, their_key: Id) -> dict[int, int]:
    """Return their state for each of your node's that has one: by name, by value, or by its numbers."""
    node, other = yours[key], theirs[their_key]
    if (node.kind is Kind.UTILITY) != (other.kind is Kind.UTILITY):
        return {}
    pairs = respelled(node.states, other.states, STATE_PREFIX)

    def unpaired(mark: Mark) -> tuple[dict[int, Hashable], dict[int, Hashable]]:
        taken = set(pairs.values())
        left = [state for state in range(len(node.states)) if state not in pairs]
        right = [state for state in range(len(other.states)) if state not in taken]
        if not left or not right:
            return {}, {}
        return (
            {state: mark(yours, key, state) for state in left},
            {state: mark(theirs, their_key, state) for state in right},
        )

    # Intervals with other edges are other intervals, however like their numbers are.
    is_cut = node.is_quantity or other.is_quantity
    for mark in (_name, _span) if is_cut else (_name, _span, _column, _rows, _place_and_column):
        pairs |= unique_pairs(*unpaired(mark))
    left, right = unpaired(_name)
    if len(left) == 1 and left.keys() == right.keys() and not is_cut:
        pairs |= {state: state for state in left}
    return dict(sorted(pairs.items()))


def _name(nodes: Nodes, key: Id, state: int) -> Hashable:
    return folded(nodes[key].states[state])


def _span(nodes: Nodes, key: Id, state: int) -> Hashable:
    spans = nodes[key].spans
    return tuple(f"{edge:.6g}" for edge in spans[state]) if spans else None


def _column(nodes: Nodes, key: Id, state: int) -> Hashable:
    """Return what the state's own probabilities look like. Without any, all states look the same."""
    definition = nodes[key].definition
    if nodes.is_graph or not isinstance(definition, AnyTable):
        return ()
    return fingerprint(definition.rows[:, state])


def _rows(nodes: Nodes, key: Id, state: int) -> Hashable:
    """Return what the rows for this state look like in the children's tables."""
    prints = [
        fingerprint(child.definition.values.take([state], axis))
        for child, axis in nodes.readers(key)
        if isinstance(child.definition, Grid) and child.definition.has_row_per_combination
    ]
    return None if nodes.is_graph else tuple(sorted(prints)) or None


def _place_and_column(nodes: Nodes, key: Id, state: int) -> Hashable:
    return state, len(nodes[key].states), _column(nodes, key, state)
