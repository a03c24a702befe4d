"""The edits of formulas and quantities that the canvas, the panels and the menus share."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from bayesgui.document.document import Document
from bayesgui.document.editing import cutting, time_news
from bayesgui.document.editing.commands import show_stage, tell_losses
from bayesgui.document.stage_draws import MOST_STEPS
from bayesgui.errors import BayesError
from bayesgui.formulas.reading import UnknownName
from bayesgui.formulas.tree import InState, parts
from bayesgui.model import Formula, Id, Kind, Network, Node, Timing
from bayesgui.model.edits import kinds, quantities, typed_formulas
from bayesgui.model.edits.typed_formulas import Edit
from bayesgui.model.node import DEFAULT_STATES
from bayesgui.model.problems import is_untouched
from bayesgui.model.stage_words import stage_label, when
from bayesgui.model.timeline import drawn_id, step_of
from bayesgui.wording import listed, whole


@dataclass(frozen=True)
class Fault:
    """Why a formula cannot be entered. If it is only that some nodes do not exist, `missing` names them."""

    error: BayesError
    missing: Sequence[str] = ()


def fault_in(network: Network, edit: Edit) -> Fault | None:
    """Try the edit of a formula, and return what is wrong with it, if anything."""
    try:
        edit(network)
    except UnknownName as unknown:
        try:
            return Fault(unknown, typed_formulas.missing_names(network, edit))
        except BayesError as error:
            return Fault(error)
    except BayesError as error:
        return Fault(error)
    return None


def enter(document: Document, key: Id, edit: Edit, gesture: Hashable = None) -> bool:
    """Make an edit of a node's formula, with any nodes that it lacks, and say what else that changed.

    `key` is that of a stage. The stage that gets the formula comes into view, or the start if that lacks one.
    """
    before = document.network

    def whole_edit(network: Network) -> Network:
        edited = typed_formulas.with_missing_nodes(network, key, edit)
        return cutting.with_fresh_cuts(network, edited, key)

    if not document.apply("Edit formula", whole_edit, gesture):
        return False
    if document.network is not before and document.history.done:
        new = edited_stage(before, document.network, key)
        old = before.nodes.stage_at(drawn_id(key), step_of(new.id))
        added = listed(node.name for node in document.network.nodes.values() if node.id not in before)
        opening = f"Added {added}, with a placeholder until you give a formula." if added else ""
        opening = f"{opening} {_about_yes_or_no(document, old, new)}".strip()
        lost = list(_lost_tables(before, old, new))
        if new.id not in before.nodes and old.id in document.network.nodes:
            lost = list(_lost_rows(before, old, new))  # The old stage goes on serving the steps before.
        show_stage(document, new.id)
        if new.id != key:
            opening = f"{opening} {' '.join(_about_stages(document, new))}".strip()
        if opening or old.definition != new.definition:
            tell_losses(document, lost, opening)
        if new.id != key:
            _ask_for_start(document, new)
    return True


def edited_stage(before: Network, after: Network, key: Id) -> Node:
    """Return the stage that got a formula which was typed for the stage `key`."""
    node = drawn_id(key)
    for stage in reversed(after.nodes.stages(node)):
        old = before.nodes.get(stage.id)
        is_same = old is not None and (old.parents, old.definition) == (stage.parents, stage.definition)
        if not (is_same or stage.definition.is_untouched):
            return stage
    return after.nodes.stage_at(node, step_of(key))


def _about_stages(document: Document, new: Node) -> Iterator[str]:
    """Yield sentences on the steps that a formula serves, and on what serves before them."""
    nodes = document.named.nodes
    start = nodes[drawn_id(new.id)]
    if not start.later:
        return
    yield f"The formula holds {when(nodes, new.id)}."
    yield from time_news.of_unreached_stages(nodes, start.id)
    if start.definition.is_untouched:
        yield f"{start.label} still needs a start, and has a placeholder for it."
    elif new.id != start.id:
        previous = nodes.stage_at(start.id, step_of(new.id) - 1)
        yield f"Before that, {start.label} keeps the {time_news.noun_for(previous)} that it had."


def _ask_for_start(document: Document, new: Node) -> None:
    """Lead to a node's start if it is a placeholder. A table of formulas stays in view, to be filled."""
    start = document.network.nodes[drawn_id(new.id)]
    if not (start.later and start.definition.is_untouched):
        return
    if not new.formula.selectors:
        show_stage(document, start.id)
    document.offer("Give the start", partial(edit_formula, document, start.id))


def _lost_tables(before: Network, old: Node, new: Node) -> Iterator[str]:
    if old.definition.has_stored_table:
        yield "The formula is now used in place of the table."
    elif not isinstance(old.definition, Formula) and not old.definition.is_untouched:
        yield f"The numbers of {new.label} went."
    yield from _lost_rows(before, old, new)


def _lost_rows(before: Network, old: Node, new: Node) -> Iterator[str]:
    readers = [
        reader
        for reader in quantities.readers_of_intervals(before.nodes, old.id)
        if drawn_id(reader.id) != drawn_id(old.id)
    ]
    typed = list(dict.fromkeys(node.label for node in readers if cutting.has_typed_rows(node)))
    if typed and old.states != new.states:
        yield f"The rows of {listed(typed)} were for its old states, and are now placeholders."


def _about_yes_or_no(document: Document, old: Node, new: Node) -> str:
    """Point out new parents that may have been meant as quantities: untouched ones that count as 1 or 0."""
    if not new.is_quantity:
        return ""
    nodes = document.named.nodes
    tested = {new.parents[part.axis] for part in parts(new.formula.as_one) if isinstance(part, InState)}
    plain = [
        nodes[key].label
        for key in new.parents
        if key in tested and key not in old.parents
        if nodes[key].states == DEFAULT_STATES and nodes[key].definition.is_untouched
    ]
    if not plain:
        return ""
    return f"For {listed(plain)}, yes counts as 1 and no as 0. If it is a number, use Change to → Quantity."


def tell_unfinished(document: Document, key: Id, fault: Fault) -> None:
    """Say that a typed formula was not entered, and offer the way back to it."""
    name = document.named.nodes[key].label
    document.refuse(BayesError(f"{fault.error} The formula of {name} is kept in the Edit tab, but not used."))
    document.offer("Finish it", partial(edit_formula, document, key))


def edit_formula(document: Document, key: Id) -> None:
    """Select a node, and put the keyboard on the formula of its stage `key`."""
    show_stage(document, key)
    document.select([drawn_id(key)])
    document.formula_wanted.emit()


def make_quantity(document: Document) -> None:
    """Make the selected node a quantity, and go to its formula."""
    node = document.node
    assert node
    if node.is_quantity:
        return
    before = document.network

    def edit(network: Network) -> Network:
        if node.kind is not Kind.CHANCE:
            network = kinds.set_kind(network, node.id, Kind.CHANCE)
        return cutting.with_fresh_cuts(before, quantities.as_quantity(network, node.id), node.id)

    if document.apply("Make a quantity", edit):
        lost = list(_lost_rows(before, node, document.network.nodes[node.id]))
        if node.kind is not Kind.DECISION and not is_untouched(node):
            lost.insert(0, f"The old definition of {node.label} went.")
        tell_losses(document, lost)
        document.formula_wanted.emit()


def make_formula(document: Document) -> None:
    """Give the selected node a placeholder for a formula, and go to that. A quantity becomes yes or no."""
    node = _changing_kind(document)
    before = document.network

    def edit(network: Network) -> Network:
        if node.is_quantity:
            return quantities.as_yes_or_no(network, node.id)
        return cutting.with_formula_for_table(network, node.id)

    if document.apply("Use a formula", edit):
        new = document.network.nodes[node.id]
        lost = list(_lost_rows(before, node, new))
        if not (_is_blank(node) or new.definition.has_stored_table or node.definition.sums_utilities):
            label = node.label if node.is_quantity else stage_label(before.nodes, node.id)
            lost.insert(0, f"The old definition of {label} went.")
        tell_losses(document, lost)
        document.formula_wanted.emit()


def make_table(document: Document) -> None:
    """Give a full table to the selected node, which is a quantity or a formula that has no table."""
    node = _changing_kind(document)
    before = document.network

    def finish(converted: Network) -> None:
        if document.network is not before:
            document.tell("The network changed meanwhile, so the node stays as it was.")
        elif document.apply("Change the kind of table", lambda _: converted):
            tell_losses(document, _about_counting(before, node))

    work = partial(cutting.as_table, before, node.id)
    document.jobs.submit("conversion", work, finish, document.refuse, "Computing the table")


def _changing_kind(document: Document) -> Node:
    """Return the selected node if it is a quantity, which changes at all steps, or else its stage in view."""
    assert document.node and document.stage
    return document.node if document.node.is_quantity else document.stage


def _is_blank(node: Node) -> bool:
    """Return True if a change of kind replaces only placeholders in what `_changing_kind` gave."""
    return is_untouched(node) if node.is_quantity else node.definition.is_untouched


def _about_counting(before: Network, node: Node) -> Iterator[str]:
    if _is_blank(node):
        return
    if node.definition.has_table:
        yield "The formula went."
        return
    cases = whole(cutting.CASES_FOR_A_TABLE)
    if node.timing is Timing.OUTSIDE:
        yield f"The formula went. The table is approximate: it counts {cases} simulated cases."
    elif node.is_in_time:
        yield f"The formula went. The table is approximate: it counts cases over {MOST_STEPS} steps at most."
    else:
        yield "The formula went. The table is approximate: it counts simulated cases."
    children = (reader for reader, _ in before.nodes.readers(node.id) if drawn_id(reader.id) != node.id)
    users = listed(dict.fromkeys(child.label for child in children if isinstance(child.definition, Formula)))
    if users and node.is_quantity:
        yield f"The formula of {users} now knows only which interval {node.label} is in."
