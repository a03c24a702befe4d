"""The edits that the canvas, the panels and the menus share, each with its undo label and its message."""

from collections.abc import Collection, Hashable, Iterable
from functools import partial

from bayesgui.document.document import Document
from bayesgui.document.editing import formula_news, losses, time_news
from bayesgui.document.editing.cutting import with_formula_for_table, with_needed_cuts
from bayesgui.document.editing.priors import Priors
from bayesgui.document.selection import Item
from bayesgui.errors import BayesError
from bayesgui.graph.geometry import Point
from bayesgui.model import Arc, FindingKind, Id, Kind, Look, Network
from bayesgui.model.edits import (
    appearance,
    findings,
    graphs,
    grouping,
    kinds,
    quantities,
    reversal,
    scenarios,
    structure,
)
from bayesgui.model.timeline import drawn_id, lag_of, step_of
from bayesgui.wording import counted, listed, unused_name


def tell_losses(document: Document, lost: Iterable[str] = (), opening: str = "") -> None:
    """Say what the last step took away: `opening`, then `lost`, then what became of counts and findings."""
    step = document.history.done[-1]
    sentences = [*lost, *losses.of_tables(step), *losses.of_counts(step), *losses.of_findings(step)]
    sentences += formula_news.of_changed_states(step)
    if sentences:
        sentences.append(losses.UNDO)
    parts = [*time_news.of_timings(step), opening, *formula_news.of_cuts(step), *sentences]
    message = " ".join(filter(None, parts))
    if message:
        document.tell(message)


def show_stage(document: Document, key: Id, is_asked: bool = False) -> None:
    """Go to the first step of a node's stage, unless one of its steps is in view already.

    If the stage `is_asked` for by the user and the model stops before it, say so.
    """
    nodes = document.network.nodes
    start = step_of(key)
    if start < nodes.timeline.steps:
        if nodes.stage_at(drawn_id(key), document.in_view.step).id != key:
            document.show_step(start)
    elif is_asked:
        steps = counted(nodes.timeline.steps, "step")
        document.refuse(
            BayesError(f"With only {steps}, the model never gets so far. Give it more steps first.")
        )


def tell_of_arc(
    document: Document, arc: Arc, lost: Iterable[str] = (), opening: str = "", advice: str = ""
) -> None:
    """Say what the last step did in making this arc, and show the table that a delayed one is part of."""
    parent, child = arc
    sentences = [opening]
    if lag_of(parent):
        nodes = document.network.nodes
        if parent not in nodes.stage_at(child, document.in_view.step).parents:
            show_stage(document, structure.stages_with(nodes, arc)[0].id)
        step = document.history.done[-1]
        sentences += time_news.of_new_stage(step, child)
        sentences += time_news.of_unreached_stages(nodes, child)
    tell_losses(document, lost, " ".join(filter(None, [*sentences, advice])))


def add_node(
    document: Document,
    position: Point,
    parents: Collection[Id] = (),
    kind: Kind = Kind.CHANCE,
    group: Id | None = None,
    is_quantity: bool = False,
) -> Id:
    """Add and select a node under a free name, and return its id. A utility's child is a utility.

    The id is also the step's gesture, so that naming the node joins the same undo step.
    """
    nodes = document.network.nodes
    if any(nodes[key].kind is Kind.UTILITY for key in parents):
        kind = Kind.UTILITY
    stem = "Node" if kind is Kind.CHANCE else kind.value.title()
    node = kinds.blank_node(unused_name(stem, nodes.by_name), kind)
    if is_quantity:
        node = quantities.blank_quantity(unused_name("Quantity", nodes.by_name))

    def edit(network: Network) -> Network:
        network = structure.add_node(network, node, Look(position))
        for parent in parents:
            network = structure.add_arc(network, (parent, node.id))
        return grouping.arrive(with_needed_cuts(network), [node.id], group)

    if document.apply("Add node", edit, gesture=node.id, select=[node.id]) and nodes.quantities:
        tell_losses(document)
    return node.id


def set_kind(document: Document, kind: Kind) -> None:
    """Make the selected node a chance, decision or utility node."""
    node = document.node
    assert node
    if kind is node.kind:
        return
    stages = document.network.nodes.stages(node.id)
    if document.apply(
        "Change the kind of node", lambda network: with_needed_cuts(kinds.set_kind(network, node.id, kind))
    ):
        lost = losses.of_kind(stages, document.network.nodes[node.id])
        tell_losses(document, lost, f"{document.names.of(node)} is now a {kind.value} node.")


def add_arc(document: Document, arc: Arc) -> None:
    """Add an arc and select its child, whose table now has more rows."""
    _, child = arc
    if document.apply(
        "Add arc", lambda network: with_needed_cuts(structure.add_arc(network, arc)), select=[child]
    ):
        tell_of_arc(document, arc, advice=formula_news.of_new_arc(document.named.nodes, arc))
        _offer_formula(document, child)


def _offer_formula(document: Document, key: Id) -> None:
    """Offer a formula in place of a node's table, if the last step cut a quantity for that table's sake."""
    if document.network.nodes[key].kind is not Kind.DECISION and any(
        formula_news.of_cuts(document.history.done[-1])
    ):
        document.offer("Use a formula instead", partial(_use_formula, document, key))


def _use_formula(document: Document, key: Id) -> None:
    stage = document.network.nodes.stage_at(key, document.in_view.step)
    if document.apply("Use a formula", partial(with_formula_for_table, key=stage.id), select=[key]):
        tell_losses(document)
        document.formula_wanted.emit()


def move_arc(document: Document, old: Arc, new: Arc) -> None:
    """Replace one arc by another, and say what became of the old child's rows."""
    priors = Priors(document)

    def edit(network: Network) -> Network:
        return with_needed_cuts(structure.move_arc(network, old, new, priors))

    if not document.apply("Move arc", edit, select=[new]):
        return
    step = document.history.done[-1]
    if structure.keeps_numbers(step.before, old, new):
        tell_of_arc(document, new, losses.of_replaced_parent(step, old, new))
    else:
        tell_of_arc(
            document, new, priors.averaging(step), advice=formula_news.of_new_arc(document.named.nodes, new)
        )


def reverse_arc(document: Document) -> None:
    """Reverse the selected arc without changing the joint distribution, and name any arcs that this adds."""
    arc = document.selection.arc
    assert arc
    parent, child = arc
    reversed_arc = (child, parent)
    if document.network.is_graph:
        priors = Priors(document)
        edit = partial(graphs.reverse_arc, arc=arc, prior=priors)
        if document.apply("Reverse arc", edit, select=[reversed_arc]):
            tell_losses(document, priors.averaging(document.history.done[-1]))
        return
    before = document.network
    if not document.apply("Reverse arc", partial(reversal.reverse_arc, arc=arc), select=[reversed_arc]):
        return
    nodes = document.named.nodes
    arcs = [*nodes.dag.arcs(), *nodes.delayed_arcs]
    added = [nodes.path_text(other) for other in arcs if other not in before and other != reversed_arc]
    opening = "The joint distribution is unchanged."
    if added:
        opening += f" That took adding {listed(added)}."
    tell_losses(document, losses.of_table_kinds(document.history.done[-1], arc), opening)


def remove(document: Document, items: Collection[Item], label: str = "Delete") -> None:
    """Remove nodes, notes, groups and arcs, and say what that did to the tables and findings."""
    lost = _lost_with_groups(document.network, items)
    priors = Priors(document)
    if document.apply(label, lambda network: structure.remove(network, items, priors)):
        tell_losses(document, [*lost, *priors.averaging(document.history.done[-1])])


def _lost_with_groups(network: Network, items: Collection[Item]) -> list[str]:
    """Return a sentence on the nodes that go only because they are in a group that goes, if any do."""
    groups = [key for key in network.groups if key in items]
    inside = (network.nesting.with_contents(groups) & network.nodes.keys()).difference(items)
    if not inside:
        return []
    titles = listed(network.groups[key].title for key in groups)
    return [f"{counted(len(inside), 'node')} went with {titles}."]


def toggle_state(
    document: Document,
    key: Id,
    state: int,
    kind: FindingKind = FindingKind.OBSERVED,
    gesture: Hashable = None,
) -> None:
    """Enter a finding of this kind on a state, or take it back if it is there already."""
    if document.network.is_graph:
        document.refuse(BayesError("A graph has no states to observe. G marks a node as given."))
        return
    document.apply(
        "Change evidence", lambda network: findings.toggle_state(network, key, state, kind), gesture
    )


def enter_scenario(document: Document, name: str, gesture: Hashable = None) -> None:
    document.apply("Switch scenario", partial(scenarios.enter, name=name), gesture)


def retract(document: Document, keys: Collection[Id]) -> None:
    document.apply("Retract evidence", partial(findings.retract, keys=set(keys)))


def set_given(document: Document, keys: Collection[Id]) -> None:
    document.apply("Mark as given", partial(findings.set_given, keys=keys))


def toggle_given(document: Document) -> None:
    """Mark the selected nodes as given, or take the marks off if they all have one."""
    given = document.network.given
    selected = document.selected_copies
    if selected <= given:
        set_given(document, given - selected)
    else:
        set_given(document, given | selected)


def clear_evidence(document: Document) -> None:
    """Retract every finding, and take off every mark as given."""

    def edit(network: Network) -> Network:
        network = findings.retract(network, network.evidence)
        return findings.set_given(network, ())

    document.apply("Clear evidence", edit)


def set_colour(document: Document, colour: str | None) -> None:
    """Colour the selected nodes and groups, or with None take their colour off."""
    document.apply(
        "Change colour", lambda network: appearance.set_colour(network, document.selection.boxes, colour)
    )


def is_compact(document: Document) -> bool:
    """Return whether the selected nodes show only their names. With none selected, ask it of all nodes."""
    keys = document.selection.nodes or document.network.nodes
    return bool(keys) and all(document.network.look(key).compact for key in keys)


def toggle_compact(document: Document) -> None:
    """Switch the selected nodes, or with none selected all nodes, between names only and bars."""
    keys = document.selection.nodes or document.network.nodes
    compact = not is_compact(document)
    label = "Show names" if compact else "Show bars"
    document.apply(label, lambda network: appearance.set_compact(network, keys, compact))
