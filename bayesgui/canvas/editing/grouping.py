"""Making, filling, opening and closing groups, so that the view keeps them in sight."""

from collections.abc import Collection

from bayesgui.canvas.editing.renaming import rename
from bayesgui.canvas.stage import READABLE_SCALE, Stage
from bayesgui.document.editing import group_commands
from bayesgui.model import Id


def group(stage: Stage) -> None:
    """Put the selection in a new group, and ask for its title."""
    stage.focus.leave()
    stage.open_way_to(stage.document.selection.boxes)
    key = group_commands.group(stage.document)
    if key in stage.document.network:
        rename(stage, key, gesture=key)


def add_to_group(stage: Stage, owner: Id) -> None:
    stage.focus.leave()
    group_commands.add_to(stage.document, owner)
    stage.reveal_selection()


def take_out_of_group(stage: Stage) -> None:
    stage.focus.leave()
    group_commands.take_out(stage.document)
    stage.reveal_selection()


def open_groups(stage: Stage, keys: Collection[Id]) -> None:
    """Open groups, and bring their frames into view, as near as they fit."""
    stage.focus.leave()
    group_commands.open_way_to(stage.document, keys)
    stage.remember_view(keys)
    group_commands.set_closed(stage.document, keys, False)
    stage.reveal(stage.scene.bounds(keys), READABLE_SCALE)


def close_groups(stage: Stage, keys: Collection[Id]) -> None:
    """Close groups, and go back to the view from before they were opened."""
    stage.focus.leave()
    was_fitted = stage.is_fitted
    group_commands.set_closed(stage.document, keys, True)
    views = [stage.views_before_opening.pop(key) for key in keys if key in stage.views_before_opening]
    if views:
        stage.look_through(views[0])
    elif was_fitted:
        stage.fit()
    stage.reveal(stage.scene.bounds(keys))


def toggle_group(stage: Stage, key: Id) -> None:
    if stage.document.network.groups[key].closed:
        open_groups(stage, [key])
    else:
        close_groups(stage, [key])
