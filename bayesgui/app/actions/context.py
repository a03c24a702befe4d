"""The canvas's context menus. They hold what is often wanted; the menu bar has the rest."""

from bayesgui.app.action import Action, ActionWindow, Menu
from bayesgui.app.actions import edit, evidence, groups, layout, network, questions, roles, time, view

Entries = tuple[Action | Menu | None, ...]

# A network with fewer nodes is read at a glance, and needs neither groups of one nor the focus view.
_MANY_NODES = 10


def entries(window: ActionWindow) -> Entries:
    """Return the entries for what was clicked. The menu leaves out those that cannot be used now."""
    selection = window.document.selection
    if selection.arc:
        return _on_arc()
    return _on_selection(window) if selection else _on_canvas()


def _on_canvas() -> Entries:
    return (
        network.ADD_NODE,
        network.ADD_QUANTITY,
        network.ADD_DECISION,
        network.ADD_UTILITY,
        network.ADD_NOTE,
        edit.PASTE,
        None,
        edit.SELECT_ALL,
        layout.ARRANGE,
        view.FIT,
        groups.OPEN_ALL,
        groups.CLOSE_ALL,
        None,
        time.TIME_OF_MODEL,
        layout.AS_NAMES,
    )


def _on_arc() -> Entries:
    return network.REVERSE, time.TIME_OF_ARC, layout.STRAIGHTEN, edit.DELETE


def _on_selection(window: ActionWindow) -> Entries:
    document = window.document
    is_large = len(document.network.nodes) >= _MANY_NODES
    return (
        *evidence.FINDINGS,
        None,
        evidence.WATCH,
        questions.HIDE,
        questions.REVEAL,
        *_only_if(is_large or window.canvas.focus.is_on_selection, view.FOCUS),
        None,
        network.RENAME,
        *_only_if(network.has_formula(window), network.EDIT_TABLE),
        network.ADD_CHILD,
        network.ADD_ARC,
        network.KIND,
        *_only_if(roles.has_roles(window), roles.MARK_AS),
        time.TIME_OF_NODES,
        None,
        *_only_if(is_large or len(document.selection.boxes) > 1, groups.GROUP),
        *groups.ON_GROUPS,
        layout.ALIGN,
        layout.DISTRIBUTE,
        layout.COLOUR,
        layout.AS_NAMES,
        None,
        edit.CUT,
        edit.COPY,
        edit.DUPLICATE,
        edit.DELETE,
    )


def _only_if(condition: bool, entry: Action | Menu) -> Entries:
    return (entry,) if condition else ()
