"""Giving a node a formula. Its arcs follow the names in it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bayesgui.errors import BayesError
from bayesgui.formulas.functions import is_condition
from bayesgui.formulas.reading import about_previous_step, read_formula
from bayesgui.formulas.tree import Expression, Number, OwnState, axes_of, renumbered
from bayesgui.model import Formula, Id, Kind, Network, Node, Nodes, StateFormula, Table, UtilityFormula
from bayesgui.model.criteria import as_sum, criteria_of
from bayesgui.model.edits import stages
from bayesgui.model.edits.findings import on_remaining_steps
from bayesgui.model.edits.quantities import as_quantity, as_yes_or_no, check_takes_formula
from bayesgui.model.formula_text import scope_for
from bayesgui.model.limits import MAX_LAG, check_table_shape
from bayesgui.model.nodes import Cycle, check_no_cycle
from bayesgui.model.staging import at_the_end
from bayesgui.model.timeline import drawn_id, lag_of, step_of

_NAME_AND_FORMULA = re.compile(r"\s*(?:\[(.+?)\]|([^=~<>!]+?))\s*[=~](?!=)\s*(\S.*)", re.DOTALL)


def name_and_formula(text: str) -> tuple[str, str] | None:
    """Split "Cost = Price * Volume" or "Load ~ Normal(5, 1)" in two. Return None for any other text."""
    match = _NAME_AND_FORMULA.fullmatch(text)
    return (match[1] or match[2], match[3]) if match else None


def define(network: Network, key: Id, text: str) -> Network:
    """Give a node one formula, and the kind that it calls for: yes or no, or else a quantity.

    A utility stays one.
    """
    nodes = network.nodes
    if nodes[key].kind is Kind.UTILITY:
        return set_formula(network, key, text)
    scope = scope_for(nodes, key)
    scope = replace(scope, own=replace(scope.own, states=(), has_values=True))
    if not is_condition(read_formula(text, scope)):
        return set_formula(as_quantity(network, key), key, text)
    return set_formula(as_yes_or_no(network, key), key, text)


def as_formula(network: Network, key: Id) -> Network:
    """Give a utility, or a node with states, a placeholder for a formula. Typed chances serve meanwhile."""
    node = network.nodes[key]
    domains = (*(network.nodes[parent].domain for parent in node.parents), node.domain)
    if node.definition.sums_utilities:
        weighed = UtilityFormula(domains, (as_sum(node.table.values[:, 0].tolist()),))
        return network.with_nodes(replace(node, definition=weighed))
    if node.kind is Kind.UTILITY:
        zero = UtilityFormula(domains, (Number(0.0),), is_placeholder=True)
        return network.with_nodes(replace(node, definition=zero))
    definition = StateFormula(domains, (OwnState(0),), is_placeholder=True)
    if not (node.definition.is_computed or node.definition.is_untouched):
        check_table_shape(node.definition.shape)
        definition = replace(definition, stored=Table(node.table.probabilities, node.table.full_review))
    return network.with_nodes(replace(node, definition=definition))


def set_formula(network: Network, key: Id, text: str, rows: Sequence[int] | None = None) -> Network:
    """Set the formula in these rows of a node's table of formulas, or else one formula in place of them all.

    A node with states keeps them. Raises FormulaError for a fault in the text, and BayesError for a cycle.
    """
    expression = read_formula(text, scope_for(network.nodes, key))
    if rows is None:
        return set_expressions(network, key, [expression])
    return set_rows(network, key, dict.fromkeys(rows, expression))


def set_rows(network: Network, key: Id, by_row: Mapping[int, Expression]) -> Network:
    """Put formulas, which refer to nodes by id, in some rows of a node's table of formulas."""
    node = network.nodes[key]
    lag = max((lag_of(parent) for new in by_row.values() for parent in axes_of(new)), default=0)
    if lag > step_of(key) and len(by_row) < len(node.formula.expressions):
        _check_has_no_stage_from(network, key, lag)
    ids = dict(enumerate(node.parents))
    expressions = [renumbered(old, ids) for old in node.formula.expressions]
    for row, expression in by_row.items():
        expressions[row] = expression
    return set_expressions(network, key, expressions, [ids[axis] for axis in node.formula.selectors])


def _check_has_no_stage_from(network: Network, key: Id, start: int) -> None:
    """Refuse a single row that belongs in a later stage, whose other rows it would write over."""
    if start in stages.by_start(network, key):
        step = network.nodes.timeline.step_in_words(start)
        raise BayesError(f"These rows cannot look so far back. Type it in the formulas from {step} on.")


def set_expressions(
    network: Network, key: Id, expressions: Sequence[Expression], selectors: Sequence[Id] = ()
) -> Network:
    """Give a node a formula for each combination of the selectors' states. Here they refer to nodes by id.

    Each node that is named becomes a parent, and one that was named and no longer is stops being one.
    `key` may be that of a stage. Formulas that look further back than it can go into a later stage.
    """
    nodes = network.nodes
    node = nodes[key]
    if node.kind is not Kind.UTILITY:
        check_takes_formula(node)
    needed = [*selectors, *(parent for expression in expressions for parent in axes_of(expression))]
    old = node.definition
    once_named = {node.parents[axis] for axis in old.named_axes} if isinstance(old, Formula) else set()
    dropped = {*once_named, *_named_at_other_steps(nodes, node), *criteria_of(nodes, node)}.difference(needed)
    parents = tuple(dict.fromkeys(parent for parent in (*node.parents, *needed) if parent not in dropped))
    for parent in parents:
        if parent not in node.parents:
            _check_can_name(nodes, parent, drawn_id(key))
    edited = with_expressions(nodes, replace(node, parents=parents), expressions, selectors)
    if edited.definition.has_totals:
        placed = on_remaining_steps(network.with_nodes(at_the_end(nodes, edited)))
    else:
        placed = stages.with_stage_placed(network, edited)
    return stages.without_traces_of_arcs(network, placed, drawn_id(key))


def _named_at_other_steps(nodes: Nodes, stage: Node) -> set[Id]:
    """Return the quantities that a node's other stages name. Their arcs stay if this one lets go of them."""
    return {
        other.parents[axis]
        for other in nodes.stages(drawn_id(stage.id))
        if other.id != stage.id and isinstance(other.definition, Formula)
        for axis in other.formula.named_axes
        if other.formula.domains[axis].is_quantity
    }


def _check_can_name(nodes: Nodes, parent: Id, key: Id) -> None:
    if lag_of(parent) > MAX_LAG:
        raise BayesError(f"A formula can look back {MAX_LAG} steps at most.")
    if nodes[parent].kind is Kind.UTILITY and lag_of(parent):
        label = nodes[drawn_id(parent)].label
        raise BayesError(f"“{label}” is a utility, so no formula can name it at an earlier step.")
    try:
        check_no_cycle(nodes, (parent, key))
    except Cycle as cycle:
        raise Cycle(f"{cycle}. {about_previous_step(nodes[parent].name)}", cycle.arc) from None


def with_expressions(
    nodes: Nodes, node: Node, expressions: Sequence[Expression], selectors: Sequence[Id]
) -> Node:
    """Return the node with these formulas, which refer to its parents by id. A quantity keeps its unit."""
    axes = {parent: axis for axis, parent in enumerate(node.parents)}
    domains = (*(nodes[parent].domain for parent in node.parents), node.domain)
    by_axis = tuple(renumbered(expression, axes) for expression in expressions)
    choosing = tuple(axes[parent] for parent in selectors)
    if node.kind is Kind.UTILITY:
        return replace(node, definition=UtilityFormula(domains, by_axis, choosing))
    if not node.is_quantity:
        return replace(node, definition=StateFormula(domains, by_axis, choosing))
    definition = replace(node.formula, domains=domains, expressions=by_axis, selectors=choosing)
    return replace(node, definition=replace(definition, needs_review=False, is_placeholder=False))
