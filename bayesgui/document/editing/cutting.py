"""Cutting quantities into intervals for the tables and decisions that depend on them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from bayesgui.document.stage_draws import MOST_STEPS, sampled_steps, stage_draws
from bayesgui.errors import BayesError
from bayesgui.formulas.functions import COMPARISONS
from bayesgui.formulas.tree import Call, Input, Number, parts
from bayesgui.model import Id, Kind, Network, Node, Nodes, Table, Timing, Utility
from bayesgui.model.criteria import criteria_of
from bayesgui.model.definitions import changes
from bayesgui.model.edits import formulas, quantities
from bayesgui.model.edits.following import following
from bayesgui.model.limits import check_table_shape
from bayesgui.model.rough_draws import round_cuts
from bayesgui.model.timeline import drawn_id
from bayesgui.progress import Progress

_CASES_FOR_CUTS = 4000
# Cuts are chosen while the window waits, so a node at the end is sampled after so many steps at most.
_MOST_STEPS_FOR_CUTS = 4 * MOST_STEPS
CASES_FOR_A_TABLE = 200_000
# A row that fewer cases fall in is marked for review.
_ENOUGH_CASES = 100


def automatic_cuts(nodes: Nodes, key: Id) -> list[float]:
    """Return round numbers near a quantity's prior quartiles. In time, those are over its first steps."""
    if nodes[key].timing is Timing.END and nodes.timeline.steps > _MOST_STEPS_FOR_CUTS:
        nodes = nodes.with_rules(timeline=replace(nodes.timeline, steps=_MOST_STEPS_FOR_CUTS))
    lengths = {stage.id: len(sampled_steps(nodes, stage.id)) for stage in nodes.stages(drawn_id(key))}
    values = []
    for stage, length in lengths.items():
        draws = stage_draws(nodes, stage, math.ceil(_CASES_FOR_CUTS * length / sum(lengths.values())))
        values.append(draws.values[stage][draws.usable])
    return round_cuts(np.concatenate(values))


def with_needed_cuts(network: Network) -> Network:
    """Cut each quantity that a table or a decision would otherwise see as having just one state."""
    if network.is_graph:
        return network
    for key in network.nodes.quantities:
        if len(network.nodes[key].states) == 1 and quantities.readers_of_intervals(network.nodes, key):
            network = _cut_keeping_rows(network, key)
    return network


def _cut_keeping_rows(network: Network, key: Id) -> Network:
    """Cut a quantity for the first time. Each of its intervals gets the rows that its one state had."""
    cut = quantities.set_cuts(network, key, automatic_cuts(network.nodes, key))
    domain = cut.nodes[key].domain
    readers = []
    for reader in quantities.readers_of_intervals(network.nodes, key):
        same_rows = dict.fromkeys(range(domain.size), 0)
        for axis, parent in enumerate(reader.parents):
            if drawn_id(parent) == key:
                reader = following(reader, changes.ParentReplaced(axis, domain, same_rows, []))
        readers.append(replace(cut.nodes[reader.id], definition=reader.definition))
    return cut.with_nodes(*readers)


def without_idle_cuts(network: Network, keys: Iterable[Id]) -> Network:
    """Take the automatic cuts off those of these nodes whose intervals nothing needs any more."""
    for key in map(drawn_id, keys):
        nodes = network.nodes
        if (
            not nodes[key].is_quantity
            or len(nodes[key].states) == 1
            or quantities.readers_of_intervals(nodes, key)
        ):
            continue
        if quantities.cuts_of(nodes[key]) == automatic_cuts(nodes, key):
            network = quantities.set_cuts(network, key, [])
    return network


def with_formula_for_table(network: Network, key: Id) -> Network:
    """Give a node a placeholder for a formula, and take off the cuts that were made for its table."""
    return without_idle_cuts(formulas.as_formula(network, key), network.nodes[key].parents)


def has_typed_rows(node: Node) -> bool:
    """Return True if a node has numbers, other than placeholders, for the states of its parents."""
    if node.kind is Kind.DECISION:
        return False
    return node.definition.has_stored_table or not node.definition.is_untouched


def with_fresh_cuts(before: Network, after: Network, key: Id) -> Network:
    """Bring the cuts up to date after a node got a new formula.

    Its automatic cuts follow it for as long as no numbers have been typed for them.
    """
    key = drawn_id(key)
    old = before.nodes[key]
    for stage in before.nodes.stages(key):
        if not stage.definition.is_computed or stage.definition.has_stored_table:
            after = without_idle_cuts(after, [parent for parent in stage.parents if parent in after.nodes])
    if old.is_quantity and after.nodes[key].is_quantity and len(old.states) > 1:
        readers = quantities.readers_of_intervals(after.nodes, key)
        are_blank = not any(map(has_typed_rows, readers))
        if readers and are_blank and quantities.cuts_of(old) == automatic_cuts(before.nodes, key):
            after = quantities.set_cuts(after, key, automatic_cuts(after.nodes, key))
    return with_needed_cuts(after)


def as_table(network: Network, key: Id, progress: Progress) -> Network:
    """Give a full table to a quantity, or to a formula of quantities. This is slow, and is for a worker.

    The node and its parents are cut if they have no intervals, and the rows are counted in simulated cases.
    `key` may be that of a stage. A quantity gets a table in all of them.
    """
    node = network.nodes[key]
    stages = _changing_together(network.nodes, key)
    if all(stage.formula.is_placeholder for stage in stages):
        return with_placeholder_table(network, key)
    if criteria_of(network.nodes, node) and not node.definition.sums_utilities:
        raise BayesError(f"“{node.label}” combines other utilities, which no table can stand for.")
    if node.kind is Kind.UTILITY and node.definition.has_table:
        return with_needed_cuts(network.with_nodes(replace(node, definition=node.table)))
    if node.definition.has_totals:
        raise BayesError(f"“{node.label}” has a total over the steps, which no table can stand for.")
    for stage in stages:
        for member in (stage.id, *stage.parents):
            if network.nodes[member].is_quantity and len(network.nodes[member].states) == 1:
                cuts = {*automatic_cuts(network.nodes, member), *_thresholds(stage, member)}
                network = quantities.set_cuts(network, member, sorted(cuts))
    tables = {stage.id: _counted_table(network.nodes, network.nodes[stage.id], progress) for stage in stages}
    if node.is_quantity:
        network = quantities.as_intervals(network, key)
    return network.with_nodes(*(replace(network.nodes[key], definition=tables[key]) for key in tables))


def _changing_together(nodes: Nodes, key: Id) -> list[Node]:
    """Return the stages that get a table with this one. A node is a quantity at every step or at none."""
    return nodes.stages(drawn_id(key)) if nodes[key].is_quantity else [nodes[key]]


def _thresholds(node: Node, parent: Id) -> Iterator[float]:
    """Yield the numbers that a node's formula compares a parent with. Cuts there keep its table sharp."""
    if parent not in node.parents:
        return
    value = Input(node.parents.index(parent))
    for part in parts(node.formula.as_one):
        if isinstance(part, Call) and part.name in COMPARISONS and value in part.arguments:
            numbers = (side.value for side in part.arguments if isinstance(side, Number))
            yield from filter(math.isfinite, numbers)


def with_placeholder_table(network: Network, key: Id) -> Network:
    """Give a node a table of placeholders in place of its formula. A quantity gets the states yes and no."""
    keys = [stage.id for stage in _changing_together(network.nodes, key)]
    network = quantities.as_yes_or_no(network, key)
    stages = [network.nodes[stage] for stage in keys]
    blanks = [replace(stage, definition=_placeholder_table(stage)) for stage in stages]
    return with_needed_cuts(network.with_nodes(*blanks))


def _placeholder_table(node: Node) -> Table | Utility:
    shape = node.definition.shape
    check_table_shape(shape)
    return Utility(np.zeros(shape), review=True) if node.kind is Kind.UTILITY else Table.uniform(shape, True)


def _counted_table(nodes: Nodes, node: Node, progress: Progress) -> Table | Utility:
    if node.definition.is_untouched:
        return _placeholder_table(node)
    shape = node.definition.shape
    check_table_shape(shape)
    draws = stage_draws(nodes, node.id, CASES_FOR_A_TABLE, progress)
    if not draws.usable.any():
        raise BayesError(f"The formula of “{node.label}” has no value, so it gives no table.")
    cells = np.ravel_multi_index([draws.states[key][draws.usable] for key in (*node.parents, node.id)], shape)
    counts = np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
    totals = counts.sum(axis=-1, keepdims=True)
    if node.kind is Kind.UTILITY:
        sums = np.bincount(cells, draws.values[node.id][draws.usable], counts.size).reshape(shape)
        return Utility(sums / np.maximum(totals, 1), totals[..., 0] < _ENOUGH_CASES)
    rows = np.where(totals > 0, counts / np.maximum(totals, 1), 1 / shape[-1])
    return Table(rows, totals[..., 0] < _ENOUGH_CASES)
