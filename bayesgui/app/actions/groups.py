"""The part of the Layout menu that is about groups."""

from functools import partial

from bayesgui.app.action import Action, ActionWindow, Menu, boxes_selected
from bayesgui.canvas.editing.grouping import add_to_group, close_groups, group, open_groups, take_out_of_group
from bayesgui.document.editing import group_commands
from bayesgui.widgets.lists import ListEntry


def _possible_owners(window: ActionWindow) -> list[ListEntry]:
    document = window.document
    entries = [
        ListEntry(document.network.place_in_words(key), partial(add_to_group, window.canvas, key))
        for key in group_commands.possible_owners(document)
    ]
    return sorted(entries, key=lambda entry: entry.text.casefold())


def _is_in_a_group(window: ActionWindow) -> bool:
    nesting = window.document.network.nesting
    return any(nesting.around(key) for key in window.document.selection.boxes)


def _set_all_closed(text: str, closed: bool) -> Action:
    def run(window: ActionWindow) -> None:
        window.canvas.focus.leave()
        group_commands.set_all_closed(window.document, closed)

    return Action(
        text,
        run,
        enabled=lambda w: any(group.closed != closed for group in w.document.network.groups.values()),
    )


GROUP = Action("Group", lambda w: group(w.canvas), keys=("Ctrl+G",), enabled=boxes_selected(1))
UNGROUP = Action(
    "Ungroup",
    lambda w: group_commands.ungroup(w.document),
    keys=("Ctrl+Shift+G",),
    enabled=lambda w: w.document.selection.groups,
)
OPEN_GROUP = Action(
    "Open group",
    lambda w: open_groups(w.canvas, group_commands.groups_to_open(w.document)),
    keys=("O",),
    enabled=lambda w: group_commands.groups_to_open(w.document),
    on_canvas=True,
)
CLOSE_GROUP = Action(
    "Close group",
    lambda w: close_groups(w.canvas, group_commands.groups_to_close(w.document)),
    keys=("Shift+O",),
    enabled=lambda w: group_commands.groups_to_close(w.document),
    on_canvas=True,
)
ADD_TO_GROUP = Menu("Add to group", listing=_possible_owners)
TAKE_OUT = Action("Take out of group", lambda w: take_out_of_group(w.canvas), enabled=_is_in_a_group)
OPEN_ALL = _set_all_closed("Open all groups", False)
CLOSE_ALL = _set_all_closed("Close all groups", True)

ON_GROUPS = (OPEN_GROUP, CLOSE_GROUP, UNGROUP, ADD_TO_GROUP, TAKE_OUT)
GROUPS = Menu(
    "Groups",
    (UNGROUP, ADD_TO_GROUP, TAKE_OUT, None, OPEN_GROUP, CLOSE_GROUP, OPEN_ALL, CLOSE_ALL),
    shown=lambda w: w.document.network.groups,
)
