"""The edits of groups that the canvas, the outline and the menus share."""

from collections.abc import Collection, Hashable, Iterable
from functools import partial

from bayesgui.document.document import Document, Reshaping
from bayesgui.model import Group, Id
from bayesgui.model.edits import grouping
from bayesgui.wording import unused_name


def group(document: Document) -> Id:
    """Put the selection in a new group, select that, and return its id.

    The id is also the step's gesture, so that naming the group joins the same undo step.
    """
    new = Group(unused_name("Group", {group.title for group in document.network.groups.values()}))
    edit = partial(grouping.group, keys=document.selection.boxes, new=new)
    document.apply("Group", edit, gesture=new.id, select=[new.id])
    return new.id


def ungroup(document: Document) -> None:
    """Remove the selected groups, and select what was in them."""
    groups = document.selection.groups
    members = [member for key in groups for member in document.network.nesting.members(key)]
    document.apply("Ungroup", partial(grouping.ungroup, keys=groups), select=members)


def add_to(document: Document, owner: Id) -> None:
    edit = partial(grouping.add_to, keys=document.selection.boxes, owner=owner)
    if document.apply("Add to group", edit):
        _select_what_is_shown(document)


def take_out(document: Document) -> None:
    document.apply("Take out of group", partial(grouping.take_out, keys=document.selection.boxes))


def possible_owners(document: Document) -> list[Id]:
    """Return the groups that the selection could be added to."""
    network = document.network
    boxes = document.selection.boxes
    owners = {network.nesting.owner(key) for key in boxes}
    barred = network.nesting.with_contents(boxes)
    return [key for key in network.groups if boxes and key not in barred and owners != {key}]


def groups_to_open(document: Document) -> list[Id]:
    return [key for key in document.selection.groups if document.network.groups[key].closed]


def groups_to_close(document: Document) -> list[Id]:
    """Return the selected groups that are open, or if there is none the group around the selection."""
    network = document.network
    selected = [key for key in document.selection.groups if not network.groups[key].closed]
    around = network.nesting.shared_owner(document.selection.boxes)
    if selected or around is None or network.groups[around].closed:
        return selected
    return [around]


def set_closed(document: Document, keys: Collection[Id], closed: bool, gesture: Hashable = None) -> None:
    """Close or open groups. Whatever is selected in one that closes hands its selection to the card."""
    label = "Close group" if closed else "Open group"
    document.apply(label, partial(grouping.set_closed, keys=keys, closed=closed), gesture)
    _select_what_is_shown(document)


def set_all_closed(document: Document, closed: bool) -> None:
    set_closed(document, list(document.network.groups), closed, Reshaping())


def open_way_to(document: Document, keys: Iterable[Id]) -> None:
    """Open every group that hides one of these items."""
    if document.network.groups:
        document.apply("Open group", partial(grouping.open_way_to, keys=keys))


def _select_what_is_shown(document: Document) -> None:
    hidden = document.network.nesting.hidden()
    document.select(
        hidden.get(item, item) if isinstance(item, Id) else item for item in document.selection.items
    )
