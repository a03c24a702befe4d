"""What a formula that the user has typed does to a node: its kind, its rows, and the nodes that it lacks."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formulas.reading import UnknownName, read_formula
from bayesgui.formulas.scope import state_named
from bayesgui.formulas.syntax import FormulaError, longest_lag_in, parse_syntax
from bayesgui.formulas.tree import renumbered
from bayesgui.graph.geometry import Point, Size
from bayesgui.model import Formula, Id, Kind, Look, Network, Node
from bayesgui.model.edits import formulas, grouping, quantities, structure, units
from bayesgui.model.edits.appearance import position_of
from bayesgui.model.edits.arrangement import box_sizes
from bayesgui.model.formula_text import scope_for
from bayesgui.model.groups import GROUP_CARD
from bayesgui.model.looks import card_size
from bayesgui.model.node import DEFAULT_STATES
from bayesgui.model.timeline import drawn_id, step_of

Edit = Callable[[Network], Network]

_MOST_NEW_NODES = 60
_GAP = (30.0, 60.0)
# New nodes look for room this many cards away from the node that names them.
_REACH = 10


def could_take_formula(network: Network, node: Node) -> bool:
    """Return True if the node can have a formula, and its name does not look like one already."""
    if network.is_graph or node.kind is Kind.DECISION:
        return False
    return formulas.name_and_formula(node.name) is None


def takes_formula(network: Network, node: Node) -> bool:
    """Return True if "Name = formula", typed as this node's name, is taken for a formula at once.

    It is not where that would replace typed numbers.
    """
    definitions = [stage.definition for stage in network.nodes.stages(drawn_id(node.id))]
    has_no_numbers = all(each.is_untouched or isinstance(each, Formula) for each in definitions)
    return has_no_numbers and could_take_formula(network, node)


def with_any_formula(network: Network, key: Id, text: str) -> Network:
    """Give a node one formula. It keeps its states if that gives one, and otherwise becomes a quantity.

    Each parent with states that the formula does not name comes to choose among copies of it.
    The text may end in a unit, and a first formula without one takes that of what it adds up.
    """
    node = network.nodes[key]
    is_first = node.definition.is_untouched
    text, unit = units.formula_and_unit(network, text)
    if node.kind is Kind.UTILITY or _has_other_typed_stages(network, key, text):
        network = formulas.set_formula(network, key, text)
    elif node.is_quantity or node.states == DEFAULT_STATES:
        network = _of_its_own_kind(network, node, text)
    else:
        network = _keeping_states(network, node, text)
    node = stage_for(network, key, text)
    for axis, parent in enumerate(node.parents):
        if axis not in node.formula.named_axes and network.nodes[parent].has_states:
            network = choose_by(network, node.id, parent)
    if is_first and not unit:
        unit = units.inherited_unit(network, node)
    return units.with_unit(network, drawn_id(key), unit)


def stage_for(network: Network, key: Id, text: str) -> Node:
    """Return the stage that serves where a formula belongs if it is typed for the stage `key`."""
    step = max(step_of(key), longest_lag_in(parse_syntax(text)))
    return network.nodes.stage_at(drawn_id(key), step)


def _has_other_typed_stages(network: Network, key: Id, text: str) -> bool:
    """Return True if a change of the node's kind would wipe out a stage that this formula is not for."""
    stages = network.nodes.stages(drawn_id(key))
    if len(stages) == 1:
        return False
    replaced = stage_for(network, key, text)
    return any(stage.id != replaced.id and not stage.definition.is_untouched for stage in stages)


def _of_its_own_kind(network: Network, node: Node, text: str) -> Network:
    try:
        return formulas.define(network, node.id, text)
    except UnknownName as error:
        if state_named(DEFAULT_STATES, error.name) is None:
            raise
    return formulas.set_formula(quantities.as_yes_or_no(network, node.id), node.id, text)


def _keeping_states(network: Network, node: Node, text: str) -> Network:
    try:
        return formulas.set_formula(network, node.id, text)
    except FormulaError as fault:
        try:
            return formulas.define(network, node.id, text)
        except FormulaError:
            raise fault from None


def with_typed_formula(network: Network, key: Id, text: str, rows: Sequence[int]) -> Network:
    """Put a text from the formula editor in these rows of a node's table of formulas.

    A node's first formula goes in every row, and so does one that names all that choose among equal rows.
    """
    node = network.nodes[key]
    formula = node.formula
    text = _without_own_name(text, node)
    if formula.is_placeholder and node.is_quantity:
        return with_any_formula(network, key, text)
    text, unit = units.formula_and_unit(network, text)
    network = units.with_unit(network, drawn_id(key), unit)
    if not formula.selectors:
        return formulas.set_formula(network, key, text)
    if len(set(formula.expressions)) == 1:
        whole = formulas.set_formula(network, key, text)
        changed = stage_for(whole, key, text)
        named = {changed.parents[axis] for axis in changed.formula.named_axes}
        if named.issuperset(selectors_of(node)):
            return whole
    if formula.is_placeholder:
        rows = range(len(formula.expressions))
    return formulas.set_formula(network, key, text, rows)


def _without_own_name(text: str, node: Node) -> str:
    """Blank out a leading "Cost =", "Cost[t] =" or "=". The spaces keep each fault at its place."""
    name = re.escape(node.name)
    head = re.match(rf"\s*(?:(?:{name}|\[{name}\])(?:\[[t0]\])?)?\s*[=~](?!=)", text, re.IGNORECASE)
    return text[head.end() :].rjust(len(text)) if head else text


def with_pasted_formulas(network: Network, key: Id, texts: Sequence[str], first_row: int) -> Network:
    """Put these formulas in a node's rows, from one row on. Raise BayesError if any is at fault."""
    room = len(network.nodes[key].formula.expressions) - first_row
    if len(texts) > room:
        raise BayesError(f"{len(texts):,} formulas were copied, and there are only {room:,} rows from here.")
    scope = scope_for(network.nodes, key)
    by_row = {}
    for line, text in enumerate(texts):
        try:
            by_row[first_row + line] = read_formula(text, scope)
        except BayesError as error:
            raise BayesError(f"Nothing was pasted. In line {line + 1}: {error}") from None
    try:
        return formulas.set_rows(network, key, by_row)
    except BayesError as error:
        raise BayesError(f"Nothing was pasted. {error}") from None


def selectors_of(node: Node) -> list[Id]:
    """Return the parents that choose among a node's formulas."""
    return [node.parents[axis] for axis in node.formula.selectors]


def choose_by(network: Network, key: Id, parent: Id) -> Network:
    """Let a node with states choose among copies of the formulas. It becomes a parent if it is not one."""
    node = network.nodes[key]
    if parent not in node.parents:
        return structure.add_to_stage(network, key, parent)
    formula = node.formula
    size = len(network.nodes[parent].states)
    repeated = tuple(expression for expression in formula.expressions for _ in range(size))
    selectors = (*formula.selectors, node.parents.index(parent))
    definition = replace(formula, expressions=repeated, selectors=selectors)
    return network.with_nodes(replace(node, definition=definition))


def stop_choosing(network: Network, key: Id, parent: Id, state: int) -> Network:
    """Keep only the formulas for one state of a parent. Its arc goes too, unless a formula names it."""
    node = network.nodes[key]
    formula = node.formula
    selectors = selectors_of(node)
    rows = np.arange(len(formula.expressions)).reshape(formula.selector_sizes)
    ids = dict(enumerate(node.parents))
    kept = [
        renumbered(formula.expressions[row], ids) for row in rows.take([state], selectors.index(parent)).flat
    ]
    selectors.remove(parent)
    network = formulas.set_expressions(network, key, kept, selectors)
    node = network.nodes.stage_at(drawn_id(key), step_of(key))
    if formula.is_placeholder:
        network = network.with_nodes(replace(node, definition=replace(node.formula, is_placeholder=True)))
    if parent in node.parents and node.parents.index(parent) in node.formula.idle_axes:
        first_state = np.eye(1, len(network.nodes[parent].states))[0]
        network = structure.remove_from_stage(network, node.id, parent, lambda _: first_state)
    return network


def with_missing_nodes(network: Network, key: Id, edit: Edit) -> Network:
    """Make an edit of a node's formula, with a placeholder quantity nearby for each name that it lacks."""
    key = drawn_id(key)
    for _ in range(_MOST_NEW_NODES):
        try:
            return edit(network)
        except UnknownName as error:
            node = quantities.blank_quantity(error.name)
        network = with_node_beside(network, node, key)
    raise BayesError(f"The formula names more than {_MOST_NEW_NODES} nodes that do not exist.")


def with_node_beside(network: Network, node: Node, key: Id) -> Network:
    """Add a node in the free place nearest to another, and in its group."""
    spot = _free_spot(network, key, card_size(node, Look()))
    network = structure.add_node(network, node, Look(spot))
    return grouping.arrive(network, [node.id], network.nesting.owner(key))


def missing_names(network: Network, edit: Edit) -> list[str]:
    """Return the names for which `with_missing_nodes` makes nodes. Raise BayesError for any other fault."""
    names: list[str] = []
    while len(names) < _MOST_NEW_NODES:
        try:
            edit(network)
        except UnknownName as error:
            names.append(error.name)
            network = network.with_nodes(quantities.blank_quantity(error.name))
        else:
            return names
    raise BayesError(f"The formula names more than {_MOST_NEW_NODES} nodes that do not exist.")


def _free_spot(network: Network, key: Id, size: Size) -> Point:
    """Return the nearest place for a card that covers nothing, if possible above this node."""
    sizes = box_sizes(network) | {group.id: GROUP_CARD for group in network.groups.values() if group.closed}
    corners = np.array([position_of(network, box) for box in sizes])
    far_corners = corners + np.array(list(sizes.values()))
    steps = range(-_REACH, _REACH + 1)
    offsets = sorted(((across, down) for across in steps for down in steps), key=_remoteness)
    clearance = np.array(_GAP) / 2
    for offset in offsets:
        spot = position_of(network, key) + np.array(offset) * np.add(size, _GAP)
        meets = (corners < spot + size + clearance) & (far_corners > spot - clearance)
        if not meets.all(axis=1).any():
            break
    return float(spot[0]), float(spot[1])


def _remoteness(offset: tuple[int, int]) -> float:
    across, down = offset
    beside_or_below = 2 if down >= 0 else 0
    return abs(across - 0.1) + 1.2 * abs(down + 1) + beside_or_below
