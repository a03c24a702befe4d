"""The Edit menu."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from bayesgui.app import exports
from bayesgui.app.action import (
    Action,
    ActionWindow,
    Menu,
    Standard,
    has_nodes,
)
from bayesgui.canvas.editing.adding import paste
from bayesgui.document.editing import clipboard, commands
from bayesgui.model.timeline import drawn_id


def _in_field_or(
    method: str, otherwise: Callable[[ActionWindow], object]
) -> Callable[[ActionWindow], object]:
    """Return a function that calls `method` on the field or table that has the focus, or else `otherwise`.

    This is how cut, copy, paste and select all act on text while the user is typing.
    """

    def run(window: ActionWindow) -> None:
        field = QApplication.focusWidget()
        if field is None or field in (window.canvas, window.outline) or not hasattr(field, "selectAll"):
            otherwise(window)
        elif hasattr(field, method):
            getattr(field, method)()

    return run


def _shows_drawing(window: ActionWindow) -> bool:
    """Return False in the unrolled view, which is for reading only."""
    return not window.document.view_state.is_unrolled


def _cut(window: ActionWindow) -> None:
    if _shows_drawing(window):
        clipboard.cut(window.document)


def _select_all(window: ActionWindow) -> None:
    scene = window.canvas.scene
    window.document.select(map(drawn_id, [*scene.keys, *scene.frames]))


UNDO = Action(
    "Undo", lambda w: w.document.undo(), keys=(Standard.Undo,), enabled=lambda w: w.document.history.done
)
REDO = Action(
    "Redo",
    lambda w: w.document.redo(),
    keys=(Standard.Redo, "Ctrl+Y"),
    enabled=lambda w: w.document.history.undone,
)
CUT = Action("Cut", _in_field_or("cut", _cut), keys=(Standard.Cut,))
COPY = Action("Copy", _in_field_or("copy", lambda w: clipboard.copy(w.document)), keys=(Standard.Copy,))
PASTE = Action("Paste", _in_field_or("paste", lambda w: paste(w.canvas)), keys=(Standard.Paste,))
DUPLICATE = Action(
    "Duplicate",
    lambda w: clipboard.duplicate(w.document),
    keys=("Ctrl+D",),
    enabled=lambda w: w.document.selection.boxes and _shows_drawing(w),
    on_canvas=True,
)
DELETE = Action(
    "Delete",
    lambda w: commands.remove(w.document, w.document.selection.items),
    keys=("Del", "Backspace"),
    enabled=lambda w: w.document.selection and _shows_drawing(w),
    on_canvas=True,
)
SELECT_ALL = Action(
    "Select all",
    _in_field_or("selectAll", _select_all),
    keys=(Standard.SelectAll,),
)
EDIT = Menu(
    "&Edit",
    (
        UNDO,
        REDO,
        None,
        CUT,
        COPY,
        PASTE,
        DUPLICATE,
        DELETE,
        None,
        SELECT_ALL,
        Action(
            "Copy as picture",
            lambda w: exports.copy_picture(w.document),
            keys=("Ctrl+Shift+C",),
            enabled=has_nodes,
        ),
        Action("Find a node or command", lambda w: w.finder.begin(), keys=(Standard.Find, "Ctrl+K")),
    ),
)
