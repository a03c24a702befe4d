"""The canvas widget: it turns events into gestures, and paints frames."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QPointF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip

from bayesgui.canvas.camera import Detail
from bayesgui.canvas.editing.adding import add_node
from bayesgui.canvas.editing.grouping import open_groups
from bayesgui.canvas.editing.renaming import rename, rename_state
from bayesgui.canvas.editing.values import type_value
from bayesgui.canvas.frames import Frames
from bayesgui.canvas.gestures.choosing import EXTEND, gesture_on
from bayesgui.canvas.gestures.gesture import Gesture, PressButton
from bayesgui.canvas.gestures.pan import Pan
from bayesgui.canvas.keys import handle_key
from bayesgui.canvas.overlays import Overlays
from bayesgui.canvas.painting.frame import Frame
from bayesgui.canvas.pointing import cursor_over, pointed_at
from bayesgui.canvas.preview import HoverPreview
from bayesgui.canvas.ripple import Ripple
from bayesgui.canvas.stage import Stage
from bayesgui.canvas.targets import Target
from bayesgui.canvas.tips import group_tip, tip_for
from bayesgui.document import Document
from bayesgui.document.editing import commands, drawing
from bayesgui.document.selection import Item
from bayesgui.document.view_state import Aid
from bayesgui.model import Id
from bayesgui.model.evidence import is_observed
from bayesgui.model.timeline import drawn_id
from bayesgui.widgets.basics import tooltip

# While a drag is past the edge, the view moves on each tick by half of the overshoot, up to a limit.
_EDGE_TICK_MS = 16
_MOST_PIXELS_PER_TICK = 14


class Canvas(Stage):
    """The network's drawing. A press begins a `gesture`, which lasts until the release or Escape."""

    menu_requested = Signal(QPoint)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.setAccessibleName("Network canvas")
        self.setAccessibleDescription("The outline, in the View menu, lists the same network as text.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.overlays = Overlays(self)
        self.gesture: Gesture | None = None
        self._dragging = False
        self._space_held = False
        self._pressed_at = QPointF()
        self._pressed_layout = self.scene.only
        self._pressed_button = False
        self._hover = Target()
        self._followed = document.network
        self._highlight = document.highlight
        self._frames = Frames(document, self.viewport(), self.shown)
        self.ripple = Ripple(self)
        self.ripple.valueChanged.connect(self._repaint)
        self._preview = HoverPreview(document, self)
        self._edge_timer = QTimer(self, interval=_EDGE_TICK_MS)
        self._edge_timer.timeout.connect(self._scroll_at_edge)
        document.changed.connect(self._follow)
        document.findings_answered.connect(self._paint_ahead)
        document.reshaped.connect(self.fit)
        document.marked.connect(self._repaint)
        self.camera_moved.connect(self._track_pointer)

    def frame(self) -> Frame:
        """Return the frame that the canvas shows now."""
        gesture = self.gesture if self._dragging else None
        size = QSizeF(self.viewport().size())
        return self._frames.frame(self.scene, self.camera, size, self._hover, gesture, self.version_marks)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self.frame().paint(painter)
            self.ripple.paint(painter, self.scene, self.camera.scale)
            if self.gesture and self._dragging:
                self.gesture.paint(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.gesture:  # A second button cancels what the first began.
            self._end_gesture(cancel=True)
            return
        self.editor.finish()
        self.pointer = self._pressed_at = event.position()
        self.click_series = object()
        self._preview.suspend()
        self.gesture = self._gesture_begun_by(event)
        self._pressed_layout = self.scene.only
        self._pressed_button = isinstance(self.gesture, PressButton)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        if self.gesture is None:
            self._track_pointer(has_moved=True)
            return
        if not self._dragging:
            if (self.pointer - self._pressed_at).manhattanLength() < QApplication.startDragDistance():
                return
            self._dragging = True
            self._hover = Target()
            self.viewport().setCursor(self.gesture.cursor)
            self._edge_timer.start()
        self.gesture.drag(self.camera.to_scene(self.pointer), event.modifiers())
        self._repaint()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end_gesture(cancel=False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        target = self._target_at(self.pointer)
        held = event.modifiers()
        is_left = event.button() == Qt.MouseButton.LeftButton
        is_plain = is_left and not self._space_held and not held & Qt.KeyboardModifier.ControlModifier
        if not is_plain or target.guessed_state is not None or target.step is not None:
            self.mousePressEvent(event)
        elif self.scene.is_unrolled:
            return  # Nothing is added or renamed there.
        elif self._pressed_button or self.scene.only is not self._pressed_layout:
            return  # The first click has changed what is under the pointer.
        elif target.key is None:
            if target.arc is None:
                add_node(self, self.spot())
            else:
                drawing.straighten(self.document, [target.arc])
        elif target.key in self.scene.network.groups and target.key in self.scene.places:
            open_groups(self, [target.key])
        elif target.value is not None or target.on_guess_box:
            # The first click has entered a round value, which makes way for a typed one.
            self.document.abandon(self.click_series)
            type_value(self, target.key)
        elif target.state is not None:
            if not held & (EXTEND | Qt.KeyboardModifier.AltModifier):
                self._double_click_state(target.key, target.state, target.on_state_name)
        elif self.camera.detail < Detail.LARGE_PRINT:
            self.go_to([target.key])
        else:
            rename(self, target.key)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            target = self._target_at(QPointF(event.pos()))
            item = target.arc or target.key
            if self.scene.is_unrolled and target.key is not None:
                self.document.show_step_of(target.key)
                item = drawn_id(target.key)
            if item not in self.document.selection.items:
                self.document.select([] if item is None else self._items_at(item))
        self.menu_requested.emit(event.globalPos())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._renames_state(event):
            event.accept()  # Otherwise the menu's F2 would rename the selected node.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.gesture:
            self._end_gesture(cancel=True)
        elif not self.hasFocus() or self.gesture:
            event.ignore()
        elif event.key() == Qt.Key.Key_Space:
            self._hold_space(True)
        elif self._renames_state(event) and self._hover.key is not None and self._hover.state is not None:
            rename_state(self, self._hover.key, self._hover.state)
        elif not handle_key(self, event):
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._hold_space(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hold_space(False)
        self._end_gesture(cancel=True)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            # A context menu takes the pointer, but its commands still need the place that was clicked.
            if self.gesture is None and QApplication.activePopupWidget() is None:
                self.pointer = None
                self._track_pointer()
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self._tip()), self)
            return True
        return super().viewportEvent(event)

    def cancel_gesture(self) -> None:
        self._end_gesture(cancel=True)

    def _gesture_begun_by(self, press: QMouseEvent) -> Gesture | None:
        point = self.camera.to_scene(press.position())
        is_left = press.button() == Qt.MouseButton.LeftButton
        if press.button() == Qt.MouseButton.MiddleButton or (is_left and self._space_held):
            return Pan(self, point)
        if not is_left:
            return None
        target = self._target_at(press.position())
        return gesture_on(target, self, point, press.modifiers(), self.frame)

    def _items_at(self, item: Item) -> Sequence[Item]:
        return self.scene.bundle_of(item) if isinstance(item, tuple) else [item]

    def _tip(self) -> str:
        if self.version_marks and (tip := self.version_marks.tip_at(self.spot())):
            return tip
        tip = group_tip(self.scene, self._frames.groups(self.scene), self._hover)
        return tip or tip_for(self.document, self.shown(), self._hover)

    def _double_click_state(self, key: Id, state: int, on_name: bool) -> None:
        """Rename the state if its name was clicked, and otherwise leave it observed."""
        copy = self.copy_on(key)
        if on_name:
            # The first click could not wait to see whether a second would come, so it is taken back.
            self.document.abandon(self.click_series)
            rename_state(self, key, state)
        elif not is_observed(self.document.network.evidence, copy, state):
            commands.toggle_state(self.document, copy.id, state, gesture=self.click_series)

    def _renames_state(self, event: QEvent) -> bool:
        return isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_F2 and self._hover.on_state_name

    def _target_at(self, at: QPointF | None) -> Target:
        """Return what is at a point of the viewport."""
        return Target() if at is None else pointed_at(self, self._frames, at)

    def _track_pointer(self, has_moved: bool = False) -> None:
        """Bring the cursor, the hover and its preview up to date with what is under the pointer."""
        if self._dragging:
            return
        target = self._target_at(self.pointer)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if self._space_held else cursor_over(target))
        if target != self._hover:
            self._hover = target
            self._preview.point_at(Target() if self.scene.is_unrolled else target)
            if not has_moved:  # A card that comes to the pointer, as a new one does, was not pointed at.
                self._preview.suspend()
            self._repaint()

    def _hold_space(self, held: bool) -> None:
        self._space_held = held
        self._track_pointer()

    def _end_gesture(self, cancel: bool) -> None:
        gesture = self.gesture
        has_dragged = self._dragging
        # These are cleared first, since ending a gesture can change the document and so come back here.
        self.gesture = None
        self._dragging = False
        self._edge_timer.stop()
        if gesture is None:
            return
        if cancel:
            gesture.cancel()
        elif has_dragged:
            gesture.drop()
        else:
            gesture.click()
        self._track_pointer()
        self._repaint()

    def _scroll_at_edge(self) -> None:
        """Pan towards a pointer that has been dragged past the viewport's edge."""
        at = self.pointer
        if at is None or self.gesture is None or not self.gesture.scrolls_at_edges:
            return
        view = self.viewport()
        nearest_inside = QPointF(
            min(max(at.x(), 1), view.width() - 2), min(max(at.y(), 1), view.height() - 2)
        )
        push = nearest_inside - at
        if not push.isNull():
            share = min(0.5, _MOST_PIXELS_PER_TICK / push.manhattanLength())
            self.look_through(self.camera.panned(push * share))
            self.gesture.drag(self.camera.to_scene(at), QApplication.keyboardModifiers())

    def _follow(self) -> None:
        before = self._followed
        network = self._followed = self.document.network
        self.ripple.follow(
            self.document.answer, self.shown().in_view, Aid.RIPPLE in self.document.view_state.aids
        )
        # What a gesture holds may be gone, after an undo or a deletion in the middle of it.
        has_same_keys = (
            network.notes.keys() == before.notes.keys() and network.groups.keys() == before.groups.keys()
        )
        if network.nodes is not before.nodes or not has_same_keys:
            self._end_gesture(cancel=True)
        self._track_pointer()
        earlier_highlight, self._highlight = self._highlight, self.document.highlight
        if network is before and self._highlight is not earlier_highlight:
            self._paint_ahead()

    def _paint_ahead(self) -> None:
        """Paint now, before the panels catch up. In a drag that would only take time from the next step."""
        is_dragging = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        if not is_dragging and self.focus.current is None and self.scene.draws(self.document.network):
            self.viewport().repaint()

    def _repaint(self) -> None:
        self.viewport().update()
