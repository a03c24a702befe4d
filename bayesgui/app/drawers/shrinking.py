"""How the canvas's view moves when the drawer takes some of its height."""

from PySide6.QtCore import QPointF, QRectF

from bayesgui.canvas import Canvas

# This many pixels stay clear around the selected card.
_MARGIN = 16


def would_move(canvas: Canvas, height: int) -> bool:
    """Return True if the selected card might not stay where it is, once the canvas is this tall."""
    lost = canvas.height() - height
    view = QRectF(canvas.viewport().rect()).adjusted(0, 0, 0, -lost)
    minimap = QRectF(canvas.overlays.minimap.geometry()).translated(0, -lost)
    return not _shift(_selected_card(canvas), view, minimap).isNull()


def keep_selection_in_view(canvas: Canvas) -> None:
    """Pan as little as shows the selected card, or its top if it is too tall. This never zooms."""
    if canvas.document.node is None or canvas.is_fitted:
        return
    minimap = QRectF(canvas.overlays.minimap.geometry())
    shift = _shift(_selected_card(canvas), QRectF(canvas.viewport().rect()), minimap)
    if not shift.isNull():
        canvas.look_through(canvas.camera.panned(shift))


def _selected_card(canvas: Canvas) -> QRectF:
    cards = map(canvas.shown().card_of, canvas.document.selection.boxes)
    return canvas.camera.transform.mapRect(canvas.scene.bounds(cards))


def _shift(card: QRectF, view: QRectF, minimap: QRectF) -> QPointF:
    """Return the least move that puts a card in the view, and not under the minimap if there is room."""
    if card.isEmpty():
        return QPointF()  # The node has no card of its own, as in a closed group.
    card = card.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
    dx = max(min(view.right() - card.right(), 0), view.left() - card.left())
    dy = max(min(view.bottom() - card.bottom(), 0), view.top() - card.top())
    moved = card.translated(dx, dy)
    if moved.intersects(minimap):
        if card.height() <= minimap.top():
            dy += minimap.top() - moved.bottom()
        elif card.width() <= minimap.left():
            dx += minimap.left() - moved.right()
    return QPointF(dx, dy)
