"""Adding, removing and moving nodes and arcs. The definitions follow."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.model import Arc, Floats, Id, Kind, Look, Network, Node, Nodes, Table, WeightedSum
from bayesgui.model.blanks import without_placeholders, without_table
from bayesgui.model.definitions import changes
from bayesgui.model.edits import bending, carrying, grouping, handing, watching
from bayesgui.model.edits.findings import carried_over
from bayesgui.model.edits.parents import can_replace, with_parent_replaced
from bayesgui.model.edits.stages import check_can_look_back, with_room_for
from bayesgui.model.node_checks import check_arc
from bayesgui.model.nodes import check_no_cycle
from bayesgui.model.rough_draws import typical_value
from bayesgui.model.staging import with_stage
from bayesgui.model.timeline import Timing, at_step, drawn_id, lag_of, step_of

# Removing a parent needs its prior, which takes inference, so the caller supplies it.
Priors = Callable[[Id], Floats]


def add_node(network: Network, node: Node, look: Look) -> Network:
    if network.is_graph:
        node = without_placeholders(node)
    return replace(network.with_nodes(node), looks={**network.looks, node.id: look})


def describe(network: Network, key: Id, **texts: str) -> Network:
    """Set a node's name, title or notes."""
    node = network.nodes[key]
    name = texts.get("name", node.name)
    title = texts.get("title", node.title)
    notes = texts.get("notes", node.notes)
    return network.with_nodes(replace(node, name=name, title=title, notes=notes))


def add_arc(network: Network, arc: Arc) -> Network:
    """Give the child a new last parent. An arc between two utilities makes the child a weighted sum.

    If the tail is an `earlier` id, both ends come into time, and the steps that can look so far back get
    the parent. In a graph, a chance node gives up its kept numbers if they cannot take another parent.
    """
    parent, child = (network.nodes[key] for key in arc)
    if arc in network:
        raise BayesError(f"The arc {network.nodes.path_text(arc)} is already there.")
    check_no_cycle(network.nodes, arc)
    lag = lag_of(parent.id)
    if lag:
        copies_start = network.nodes.stage_at(child.id, lag).id == child.id
        network = with_stage_from(network, child.id, lag)
        if copies_start and drawn_id(parent.id) == child.id:
            network = _with_rows_to_review(network, at_step(child.id, lag))
    stages = [stage for stage in network.nodes.stages(child.id) if step_of(stage.id) >= lag]
    return network.with_nodes(*(with_arc_from(parent, stage, network.is_graph) for stage in stages))


def _with_rows_to_review(network: Network, key: Id) -> Network:
    """Mark the rows of a stage's full table as placeholders.

    A copy of the start says nothing of how a node moves: if all start well, it has the dead get well too.
    """
    stage = network.nodes[key]
    table = stage.definition
    if network.is_graph or not (isinstance(table, Table) and table.is_plain_table):
        return network
    return network.with_nodes(replace(stage, definition=Table(table.values, review=True)))


def add_to_stage(network: Network, key: Id, parent: Id) -> Network:
    """Give just one stage of a node a new last parent."""
    check_no_cycle(network.nodes, (parent, drawn_id(key)))
    return network.with_nodes(with_arc_from(network.nodes[parent], network.nodes[key], network.is_graph))


def remove_from_stage(network: Network, key: Id, parent: Id, prior: Priors) -> Network:
    """Take a parent from just one stage of a node. Its arc goes if no other stage has it."""
    nodes = network.nodes
    if any(parent in stage.parents for stage in nodes.stages(drawn_id(key)) if stage.id != key):
        return network.with_nodes(without_parent(nodes[key], parent, prior, nodes))
    return remove(network, {(parent, drawn_id(key))}, prior)


def with_stage_from(network: Network, key: Id, start: int) -> Network:
    """Have a stage of a node start at this step. A new one is a copy of the stage that served there."""
    check_can_look_back(network.nodes[key])
    network = with_room_for(network, start)
    stage = network.nodes.stage_at(key, start)
    return network.with_nodes(replace(stage, id=at_step(key, start), timing=Timing.EACH_STEP, later=()))


def with_arc_from(parent: Node, child: Node, in_graph: bool) -> Node:
    """Return one stage of a node with a new last parent."""
    is_constant_utility = (
        child.kind is Kind.UTILITY and not child.parents and not child.definition.is_computed
    )
    if parent.kind is Kind.UTILITY and is_constant_utility:
        return replace(child, parents=(parent.id,), definition=WeightedSum([1]))
    check_arc(parent, child)
    try:
        return _with_parent(child, parent)
    except BayesError:
        if not in_graph or child.kind is not Kind.CHANCE:
            raise
    return _with_parent(without_table(child), parent)


def _with_parent(child: Node, parent: Node) -> Node:
    definition = child.definition.edited(changes.ParentAdded(parent.domain))
    return replace(child, parents=(*child.parents, parent.id), definition=definition)


def remove(network: Network, items: Collection[Id | Arc], prior: Priors) -> Network:
    """Remove nodes, notes, arcs, and groups with all that is in them. A group that is left empty goes too.

    A table that loses a parent is averaged over that parent's prior.
    """
    if not network.groups:
        return carrying.without_orphans(_remove(network, items, prior))
    everything = {*items, *network.nesting.with_contents(key for key in items if isinstance(key, Id))}
    return carrying.without_orphans(grouping.without_emptied(_remove(network, everything, prior), network))


def _remove(network: Network, items: Collection[Id | Arc], prior: Priors) -> Network:
    network = grouping.without_groups(network, items)
    network = watching.unwatch_nodes(network, items)
    network = bending.straighten(network, bending.bent_arcs(network, items))
    nodes = network.nodes
    remaining = [_without_items(nodes, node, items, prior) for node in nodes.values() if node.id not in items]
    network = replace(
        carried_over(network, {key for key in items if isinstance(key, Id)}, lambda _: None),
        nodes=nodes.rebuilt(remaining),
        looks={key: look for key, look in network.looks.items() if key not in items},
        notes={key: note for key, note in network.notes.items() if key not in items},
        undirected=frozenset(
            arc for arc in network.undirected if not any(item in items for item in (arc, *arc))
        ),
        given=frozenset(key for key in network.given if drawn_id(key) not in items),
    )
    return handing.after_nodes_changed(network)


def _without_items(nodes: Nodes, node: Node, items: Collection[Id | Arc], prior: Priors) -> Node:
    """Return a node without the parents that go. A stage that was only there for those goes too."""
    lost = [parent for parent in node.all_parents if drawn_id(parent) in items or (parent, node.id) in items]
    if not lost:
        return node
    kept: list[Node] = []
    parents_before: set[Id] = set()
    for stage in nodes.stages(node.id):
        had_other_parents = set(stage.parents) != parents_before
        parents_before = set(stage.parents)
        for parent in stage.parents:
            if parent in lost:
                stage = without_parent(stage, parent, prior, nodes)
        if not (kept and had_other_parents and set(stage.parents) == set(kept[-1].parents)):
            kept.append(stage)
        elif kept[-1].definition.is_untouched:
            kept[-1] = replace(stage, id=kept[-1].id)
    start, *later = kept
    return reduce(with_stage, later, replace(start, later=()))


def move_arc(network: Network, old: Arc, new: Arc, prior: Priors) -> Network:
    """Put one arc in place of another. A child that stays keeps its numbers, if the new parent allows it."""
    if not keeps_numbers(network, old, new):
        return bending.after_arc_moved(network, add_arc(remove(network, {old}, prior), new), old, new)
    check_no_cycle(network.nodes, new)
    former = network.nodes[old[0]]
    parent = network.nodes[new[0]]
    changed = [with_parent_replaced(stage, former, parent) for stage in stages_with(network.nodes, old)]
    return bending.after_arc_moved(network, accept_directions(network, [old]).with_nodes(*changed), old, new)


def keeps_numbers(network: Network, old: Arc, new: Arc) -> bool:
    """Return True if moving an arc so only gives its child another parent, which its numbers can go by."""
    if old[1] != new[1] or new in network or lag_of(old[0]) != lag_of(new[0]):
        return False
    nodes = network.nodes
    return all(can_replace(nodes[old[0]], nodes[new[0]], stage) for stage in stages_with(nodes, old))


def stages_with(nodes: Nodes, arc: Arc) -> list[Node]:
    """Return the stages of an arc's head that have its tail as a parent."""
    parent, child = arc
    return [stage for stage in nodes.stages(child) if parent in stage.parents]


def reorder_parents(network: Network, key: Id, order: Sequence[int]) -> Network:
    """List a node's parents in this order of their old places."""
    node = network.nodes[key]
    definition = node.definition.edited(changes.ParentsReordered(order))
    parents = tuple(node.parents[axis] for axis in order)
    return network.with_nodes(replace(node, parents=parents, definition=definition))


def accept_directions(network: Network, arcs: Iterable[Arc]) -> Network:
    """Remove from these arcs the mark that says that the cases could not tell their direction."""
    return replace(network, undirected=network.undirected.difference(arcs))


def without_parent(node: Node, parent: Id, prior: Priors, nodes: Nodes) -> Node:
    """Return one stage without a parent. For a delayed parent, the prior is that of the first step."""
    axis = node.parents.index(parent)
    if node.definition.needs_prior(axis):
        weights = prior(drawn_id(parent))
    else:
        # Any distribution will do, and this one costs no inference.
        weights = np.eye(1, node.definition.shape[axis])[0]
    parents = tuple(key for key in node.parents if key != parent)
    typical = typical_value(nodes, drawn_id(parent)) if nodes[parent].is_quantity else 0.0
    change = changes.ParentRemoved(axis, weights, typical)
    return replace(node, parents=parents, definition=node.definition.edited(change))
