"""Putting new nodes, notes and pasted things where the user is looking."""

from collections.abc import Collection

from PySide6.QtCore import QPointF, QRectF, QSizeF

from bayesgui.canvas.editing.renaming import edit_note, rename
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.painting.notes import NOTE_WIDTH
from bayesgui.canvas.stage import Stage
from bayesgui.document.editing import clipboard, commands
from bayesgui.graph.geometry import Point
from bayesgui.model import Id, Kind, Look, Node, Note
from bayesgui.model.looks import card_size

_NEW_CARD = QSizeF(*card_size(Node("Node"), Look()))
# A formula in its name will turn a new card into a quantity's, which is larger.
_ROOM_FOR_A_CURVE = QSizeF(240, 120)
_GAP_BELOW_PARENTS = 90
# A new box keeps at least this far from the others.
_CLEARANCE = 16


def add_node(
    stage: Stage,
    centre: QPointF | None = None,
    parents: Collection[Id] = (),
    kind: Kind = Kind.CHANCE,
    is_quantity: bool = False,
) -> None:
    """Add a node and ask for its name. Without a `centre` it goes on a free spot, below any parents.

    It joins the group whose frame it is put in, or without a `centre` that of its parents.
    """
    if stage.focus.current:  # A place in the focus view is no place in the drawing.
        stage.focus.leave()
        centre = None
    box = QRectF(QPointF(), _NEW_CARD)
    box.moveCenter(stage.spot() if centre is None else centre)
    group = stage.scene.frame_at(box.center())
    if centre is None and parents:
        stage.open_way_to(parents)
        group = stage.document.network.nesting.shared_owner(parents)
        above = stage.scene.bounds(parents)
        box.moveTo(above.center().x() - box.width() / 2, above.bottom() + _GAP_BELOW_PARENTS)
    # Children stay in a row below their parents, and other nodes fill the view like lines of text.
    within = None if parents else stage.visible_area()
    if centre is None and not parents:
        box.setSize(_ROOM_FOR_A_CURVE)
    corner = _free_spot(stage.scene, box, within) if centre is None else box.topLeft()
    key = commands.add_node(stage.document, _rounded(corner), parents, kind, group, is_quantity)
    if key not in stage.document.network:
        return
    if centre is None:  # The user has not chosen the place, which may be partly out of sight.
        stage.reveal(stage.scene.rect(key))
    rename(stage, key, gesture=key)


def add_note(stage: Stage) -> None:
    """Open the editor on a new note, on a free spot."""
    stage.focus.leave()
    corner = _free_spot(stage.scene, QRectF(stage.spot(), QSizeF(NOTE_WIDTH, 60)))
    edit_note(stage, Note("", _rounded(corner), group=stage.scene.frame_at(stage.spot())))


def paste(stage: Stage) -> None:
    stage.focus.leave()
    before = stage.document.network
    clipboard.paste(stage.document, (stage.spot().x(), stage.spot().y()), stage.scene.frame_at(stage.spot()))
    if stage.document.network is not before:
        stage.reveal(stage.scene.bounds(stage.document.selection.boxes))


def _rounded(point: QPointF) -> Point:
    whole = point.toPoint()
    return float(whole.x()), float(whole.y())


def _free_spot(scene: Scene, wish: QRectF, within: QRectF | None = None) -> QPointF:
    """Return the nearest top left corner, going right from the wish, at which it covers nothing.

    At the right edge of `within`, the search goes on from its left edge, one row further down.
    """
    spot = QRectF(wish)
    while taken := scene.keys_in(spot.adjusted(-_CLEARANCE, -_CLEARANCE, _CLEARANCE, _CLEARANCE)):
        spot.moveLeft(scene.bounds(taken).right() + 2 * _CLEARANCE)
        if within and spot.right() > within.right():
            spot.moveTo(within.left() + 4 * _CLEARANCE, spot.bottom() + _GAP_BELOW_PARENTS)
    return spot.topLeft()
