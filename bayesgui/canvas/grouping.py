"""Opening and closing groups so that the view keeps them in sight."""

from collections.abc import Collection

from bayesgui.canvas.stage import READABLE_SCALE, Stage
from bayesgui.document import group_commands
from bayesgui.model import Id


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
