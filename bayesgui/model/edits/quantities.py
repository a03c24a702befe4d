"""Making a node a quantity and back, and setting a quantity's intervals, unit and limits."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from bayesgui.errors import BayesError
from bayesgui.formulas.scope import yes_state
from bayesgui.formulas.tree import Draw, Expression, Input, InState, Number, OwnState, rewritten
from bayesgui.model import Formula, Id, Kind, Network, Node, Nodes, Quantity, StateFormula
from bayesgui.model.definitions import changes
from bayesgui.model.definitions.quantity import EVERYTHING, UNCUT, UNCUT_STATES
from bayesgui.model.edits import watching
from bayesgui.model.edits.findings import carried_over
from bayesgui.model.edits.following import following, with_states_changed
from bayesgui.model.node import DEFAULT_STATES
from bayesgui.model.numeric import span_name
from bayesgui.model.timeline import drawn_id


def blank_quantity(name: str) -> Node:
    """Return a new quantity, whose formula is a placeholder until the user gives one."""
    definition = Quantity((UNCUT,), (Draw("Normal", (Number(0.0), Number(1.0))),), is_placeholder=True)
    return Node(name, UNCUT_STATES, definition=definition, spans=UNCUT.spans)


def as_yes_or_no(network: Network, key: Id) -> Network:
    """Give a quantity the states yes and no, and a placeholder for a formula. Others stay as they are."""
    node = network.nodes[drawn_id(key)]
    if not node.is_quantity:
        return network
    return _with_states(network, node, DEFAULT_STATES, changes.Domain(len(DEFAULT_STATES)))


def as_intervals(network: Network, key: Id) -> Network:
    """Make a quantity's intervals its states, with a placeholder for a formula."""
    node = network.nodes[drawn_id(key)]
    return _with_states(network, node, node.states, replace(node.domain, is_quantity=False))


def as_quantity(network: Network, key: Id) -> Network:
    """Make a chance node a quantity, with a placeholder for a formula. Its numbers and findings go."""
    node = network.nodes[drawn_id(key)]
    if node.is_quantity:
        return network
    check_takes_formula(node)
    if node.spans and readers_of_intervals(network.nodes, key):
        return _with_states(network, node, node.states, replace(node.domain, is_quantity=True))
    return _with_states(network, node, UNCUT_STATES, UNCUT)


def _with_states(network: Network, old: Node, states: tuple[str, ...], own: changes.Domain) -> Network:
    """Make a node a quantity, or have it stop being one. Children that can keep their rows do."""
    nodes = network.nodes
    blanks = {stage.id: _as_placeholder(nodes, stage, states, own) for stage in nodes.stages(old.id)}
    node = blanks[old.id]
    change = changes.SpansSet(own) if node.states == old.states else changes.StatesReplaced(own)
    network = watching.after_states_changed(network, old, node, change)
    children: dict[Id, Node] = {}
    for reader, axis in nodes.readers(old.id):
        if reader.id not in blanks:
            children[reader.id] = _following(children.get(reader.id, reader), axis, old, node, change)
    return carried_over(network.with_nodes(*blanks.values(), *children.values()), [node.id], lambda _: None)


def _as_placeholder(nodes: Nodes, stage: Node, states: tuple[str, ...], own: changes.Domain) -> Node:
    """Return a stage with other states, and a placeholder for a formula."""
    domains = [own if drawn_id(key) == drawn_id(stage.id) else nodes[key].domain for key in stage.parents]
    expressions = blank_quantity(stage.name).formula.expressions if own.is_quantity else (OwnState(0),)
    kind = Quantity if own.is_quantity else StateFormula
    return replace(
        stage,
        states=states,
        definition=kind((*domains, own), expressions, is_placeholder=True),
        spans=own.spans,
        held_below=own.held_below,
        faulty=frozenset(),
    )


def _following(child: Node, axis: int, old: Node, new: Node, change: changes.StatesChange) -> Node:
    """Return a child after its parent became a quantity or stopped being one.

    In a formula, the bare name of a yes-or-no node means "is yes". That name goes on meaning the node.
    """
    yes = yes_state(old.states if new.is_quantity else new.states)
    if not isinstance(child.definition, Formula) or yes is None or (old.spans and new.spans):
        return following(child, changes.ParentChanged(axis, change))
    if new.is_quantity:
        child = _with_part_replaced(child, InState(axis, yes), Input(axis))
        return following(child, changes.ParentChanged(axis, change))
    child = _with_part_replaced(child, Input(axis), InState(axis, 0))
    return following(child, changes.ParentReplaced(axis, new.domain, {yes: 0}, []))


def _with_part_replaced(node: Node, old: Expression, new: Expression) -> Node:
    expressions = tuple(
        rewritten(expression, lambda part: new if part == old else part)
        for expression in node.formula.expressions
    )
    return replace(node, definition=replace(node.formula, expressions=expressions))


def set_cuts(network: Network, key: Id, cuts: Sequence[float]) -> Network:
    """Cut a quantity into intervals at these numbers, for the tables and decisions that depend on it.

    A child's rows stay if there are as many intervals as before. The quantity itself is as precise as ever.
    """
    key = drawn_id(key)
    old = network.nodes[key]
    if not old.is_quantity:
        raise BayesError(f"“{old.label}” is not a quantity.")
    if not all(low < high for low, high in pairwise([EVERYTHING[0], *cuts, EVERYTHING[1]])):
        raise BayesError("Give the numbers to cut at in rising order, each once.")
    spans = tuple(pairwise([EVERYTHING[0], *map(float, cuts), EVERYTHING[1]]))
    states = tuple(map(span_name, spans)) if cuts else UNCUT_STATES
    node = replace(old, states=states, spans=spans, held_below=frozenset())
    moved = [state for state, span in enumerate(spans) if span not in old.spans]
    is_as_many = len(spans) == len(old.spans)
    change = changes.SpansSet(node.domain, moved) if is_as_many else changes.StatesReplaced(node.domain)
    network = with_states_changed(network, node, change)
    return carried_over(network, [key], lambda finding: finding.for_quantity(node))


def quantity_of(node: Node) -> Quantity:
    """Return a quantity's definition. Raise BayesError for any other node."""
    if not isinstance(node.definition, Quantity):
        raise BayesError(f"“{node.label}” is not a quantity.")
    return node.definition


def with_settings(network: Network, key: Id, **fields: Any) -> Network:
    """Set fields of a quantity's definition, such as its `unit` or its `slider`.

    A unit or limits hold at every step, and the other fields just for the stage `key`.
    """
    node = network.nodes[key]
    shared = {name: fields[name] for name in ("unit", "kept_within") if name in fields}
    every_stage = network.nodes.stages(drawn_id(key))
    changed = [replace(stage, definition=replace(quantity_of(stage), **shared)) for stage in every_stage]
    return network.with_nodes(*changed, replace(node, definition=replace(quantity_of(node), **fields)))


def cuts_of(node: Node) -> list[float]:
    """Return the numbers at which a quantity's intervals meet."""
    return [low for low, _ in sorted(node.spans)[1:]]


def readers_of_intervals(nodes: Nodes, key: Id) -> list[Node]:
    """Return the children that see a quantity only by its intervals: all but those that go by a formula."""
    children = {reader.id: reader for reader, _ in nodes.readers(drawn_id(key))}.values()
    return [
        child
        for child in children
        if not isinstance(child.definition, Formula) or child.definition.has_stored_table
    ]


def check_takes_formula(node: Node) -> None:
    if node.kind is not Kind.CHANCE:
        raise BayesError(f"“{node.label}” is a {node.kind.value}, which takes no formula.")
