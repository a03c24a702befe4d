"""The totals over the steps that the selected node can be given, each as a new node."""

from typing import NamedTuple

from bayesgui.document.document import Document
from bayesgui.document.editing import commands, cutting
from bayesgui.formulas.tree import Call, Input, InState, call
from bayesgui.model import Kind, Network
from bayesgui.model.edits import formulas, quantities, typed_formulas
from bayesgui.wording import unused_name

_MOST_STATES = 20


class Total(NamedTuple):
    """A total to offer: its words in a menu, the name of its node, and its formula, which goes by ids."""

    text: str
    name: str
    formula: Call


def totals_of_selection(document: Document) -> list[Total]:
    """Return the totals of the selected node, if it is at every step. A utility is added up already."""
    node = document.node
    if node is None or not node.is_in_time or node.kind is Kind.UTILITY or document.network.is_graph:
        return []
    totals = []
    if node.is_quantity or node.spans:
        amount = Input(node.id)
        totals.append(Total(f"Plain sum of {node.label}", f"Total {node.name}", call("total", amount)))
        if document.network.nodes.timeline.discount:
            text = f"Discounted sum of {node.label}"
            totals.append(Total(text, f"Discounted {node.name}", call("discounted", amount)))
    if not node.is_quantity:
        for state, name in enumerate(node.states[:_MOST_STATES]):
            text = f"Count of the steps with {node.statement(state)}"
            totals.append(Total(text, f"Time {node.name} is {name}", call("steps", InState(node.id, state))))
    return totals


def add_total(document: Document, total: Total) -> None:
    """Add a quantity for a total beside the selected node, and select it."""
    assert document.node
    source = document.node.id
    node = quantities.blank_quantity(unused_name(total.name, document.network.nodes.by_name))

    def edit(network: Network) -> Network:
        added = typed_formulas.with_node_beside(network, node, source)
        added = formulas.set_expressions(added, node.id, [total.formula], [])
        return cutting.with_needed_cuts(added)

    if document.apply("Add a total", edit, select=[node.id]):
        commands.tell_losses(document, opening=f"Added {node.name}, which comes after the last step.")
        document.selection_wanted.emit()
