"""Predict, then reveal: the commands that hide a node's belief and show it again."""

from collections.abc import Set

from bayesgui.document.document import Document
from bayesgui.model import Id, Kind
from bayesgui.wording import listed


def hideable(document: Document) -> frozenset[Id]:
    """Return the selected chance nodes whose beliefs are not hidden yet."""
    nodes = document.network.nodes
    if nodes.is_graph:
        return frozenset()
    shown = document.selection.nodes - document.view_state.hidden
    return frozenset(key for key in shown if nodes[key].kind is Kind.CHANCE)


def hide_selected(document: Document) -> None:
    document.view_state.hide(document.network.nodes[key] for key in hideable(document))


def reveal_selected(document: Document) -> None:
    """Reveal the selected nodes that are hidden, or all hidden nodes if none of them is selected."""
    hidden = document.view_state.hidden
    reveal(document, (hidden & document.selection.nodes) or hidden)


def reveal(document: Document, keys: Set[Id]) -> None:
    """Show these hidden beliefs beside their guesses, and select the nodes so that they are explained."""
    document.select(keys)
    document.view_state.unhide(keys)
    document.view_state.revealed.emit()


def press_button(document: Document, key: Id) -> None:
    """Do what a card's button says: reveal its belief, or afterwards put its guess away."""
    if key in document.view_state.hidden:
        reveal(document, {key})
    else:
        document.view_state.drop_guesses({key})


def reason_to_wait(document: Document) -> str:
    """Return the sentence that stands in for a result which could give a hidden belief away."""
    names = sorted(document.named.nodes[key].label for key in document.view_state.hidden)
    return f"This could give the answer away. Reveal {listed(names, 3)} first."
