"""The Layout menu."""

from bayesgui.app.action import (
    Action,
    Menu,
    boxes_selected,
    has_nodes,
    with_numbers,
)
from bayesgui.app.actions.groups import GROUP, GROUPS
from bayesgui.canvas.editing.arranging import align, arrange, distribute
from bayesgui.document.editing import commands, drawing
from bayesgui.model.edits.arrangement import X, Y
from bayesgui.widgets.theme import NODE_COLOURS


def _align(text: str, axis: int, share: float) -> Action:
    """Return an action that lines boxes up, at this share of their width or height."""
    return Action(text, lambda w: align(w.canvas, axis, share), enabled=boxes_selected(2))


def _set_colour(name: str, colour: str | None) -> Action:
    return Action(
        name,
        lambda w: commands.set_colour(w.document, colour),
        enabled=lambda w: w.document.selection.nodes or w.document.selection.groups,
    )


ARRANGE = Action("Arrange", lambda w: arrange(w.canvas), keys=("Ctrl+L",), enabled=has_nodes)
STRAIGHTEN = Action(
    "Straighten arcs",
    lambda w: drawing.straighten(w.document, drawing.bent_selection(w.document)),
    keys=("Ctrl+Shift+L",),
    enabled=lambda w: drawing.bent_selection(w.document),
    shown=lambda w: w.document.network.bends,
)
AS_NAMES = Action(
    "Show names only",
    lambda w: commands.toggle_compact(w.document),
    enabled=with_numbers(has_nodes),
    checked=lambda w: commands.is_compact(w.document),
)
COLOUR = Menu(
    "Colour",
    (_set_colour("None", None), *(_set_colour(name, colour) for name, colour in NODE_COLOURS.items())),
)
ALIGN = Menu(
    "Align",
    (
        _align("Left edges", X, 0),
        _align("Centres", X, 0.5),
        _align("Right edges", X, 1),
        None,
        _align("Top edges", Y, 0),
        _align("Middles", Y, 0.5),
        _align("Bottom edges", Y, 1),
    ),
)
DISTRIBUTE = Menu(
    "Distribute",
    (
        Action("Horizontally", lambda w: distribute(w.canvas, X), enabled=boxes_selected(3)),
        Action("Vertically", lambda w: distribute(w.canvas, Y), enabled=boxes_selected(3)),
    ),
)
LAYOUT = Menu(
    "&Layout", (ARRANGE, ALIGN, DISTRIBUTE, STRAIGHTEN, None, GROUP, GROUPS, None, AS_NAMES, COLOUR)
)
