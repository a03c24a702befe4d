"""The edits of the watch list that the menus and the panels share."""

from functools import partial

from bayesgui.document.document import Document
from bayesgui.model import Watch
from bayesgui.model.edits import watching
from bayesgui.wording import listed


def toggle(document: Document, watch: Watch) -> None:
    """Put a node or a state on the watch list, or take it off."""
    label = "Stop watching" if watch in document.network.watched else "Watch"
    document.apply(label, partial(watching.toggle, line=watch))


def selection_is_watched(document: Document) -> bool:
    selected = document.selection.nodes
    return bool(selected) and selected <= watching.watched_nodes(document.network)


def toggle_selected(document: Document) -> None:
    """Watch the selected nodes, or stop if they all are watched. Say so, as the list may be out of sight."""
    selected = document.selection.nodes
    names = listed((document.names.of(document.network.nodes[key]) for key in sorted(selected)), 3)
    edit = partial(watching.toggle_nodes, keys=selected)
    if selection_is_watched(document):
        document.apply("Stop watching", edit)
        document.tell(f"Stopped watching {names}.")
    else:
        document.apply("Watch", edit)
        document.tell(f"Watching {names}, in the Results tab.")
