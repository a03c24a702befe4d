"""Laying the drawing out, and lining boxes up."""

from collections.abc import Callable

from bayesgui.canvas.stage import Stage
from bayesgui.document.editing import drawing
from bayesgui.graph.geometry import Size
from bayesgui.model import Id, Network
from bayesgui.model.edits import appearance, arrangement, room

# A view that is smaller than this is arranged for as though it were not.
_LEAST_FRAME = 300.0


def arrange(stage: Stage) -> None:
    """Lay the network out to fill the view."""
    frame = stage.fitting_area()
    drawing.arrange(stage.document, (max(frame.width(), _LEAST_FRAME), max(frame.height(), _LEAST_FRAME)))


def align(stage: Stage, axis: int, share: float) -> None:
    """Line up the selection along an axis, 0 for x or 1 for y, at this share of each box's size."""
    _line_up(stage, "Align", lambda network, sizes: arrangement.align(network, sizes, axis, share))


def distribute(stage: Stage, axis: int) -> None:
    """Space the selection evenly along an axis, 0 for x or 1 for y."""
    _line_up(stage, "Distribute", lambda network, sizes: arrangement.distribute(network, sizes, axis))


def _line_up(stage: Stage, label: str, move: Callable[[Network, dict[Id, Size]], Network]) -> None:
    """Move the selection as `move` would move boxes of the same sizes. A group takes its members."""
    stage.focus.leave()
    nesting = stage.document.network.nesting
    keys = nesting.outermost(map(stage.scene.shown_as, stage.document.selection.boxes))
    if len(keys) < 2:
        return
    boxes = {key: stage.scene.rect(key) for key in keys}
    corners = {key: (box.x(), box.y()) for key, box in boxes.items()}
    sizes = {key: (box.width(), box.height()) for key, box in boxes.items()}

    def edit(network: Network) -> Network:
        arranged = move(appearance.moved_to(network, corners), sizes)
        offsets = {}
        for key, (left, top) in corners.items():
            x, y = appearance.position_of(arranged, key)
            offsets[key] = x - left, y - top
        return room.with_more_room(appearance.shift_each(network, offsets))

    stage.document.apply(label, edit)
