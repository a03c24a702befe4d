"""The keys that act on the selection. Those with a menu entry are in app/actions/."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from bayesgui.canvas.editing.grouping import toggle_group
from bayesgui.canvas.editing.renaming import rename
from bayesgui.canvas.editing.values import type_value
from bayesgui.canvas.geometry import curves
from bayesgui.canvas.gestures.bend import nudge_bend
from bayesgui.canvas.stage import Stage
from bayesgui.document import Document
from bayesgui.document.editing import commands, guessing
from bayesgui.model.edits import appearance
from bayesgui.model.timeline import drawn_id
from bayesgui.widgets.lists import ENTER_KEYS

_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_NUDGE, _FINE_NUDGE = 12, 1
_PAN_PIXELS = 60
_DIGIT_KEYS = 9
_VALUE_LETTERS = frozenset("0123456789<>=-.,")
_GUESS_STEP, _FINE_GUESS_STEP = 0.05, 0.01
_TO_NEIGHBOUR = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


def handle_key(stage: Stage, event: QKeyEvent) -> bool:
    """Act on a key that was pressed, and return whether it meant anything."""
    document = stage.document
    if _handle_value_key(stage, event) or _handle_guess_key(document, event):
        return True
    key = event.key()
    boxes = document.selection.boxes
    state = key - Qt.Key.Key_1  # The key 1 stands for the first state.
    if key in _ARROWS:
        _handle_arrow(stage, _ARROWS[key], event.modifiers())
    elif key in ENTER_KEYS and document.selection.group is not None:
        toggle_group(stage, document.selection.group)
    elif key in ENTER_KEYS and len(boxes) == 1:
        [selected] = boxes
        rename(stage, selected)
    elif (
        document.node
        and not document.node.is_quantity
        and 0 <= state < min(len(document.node.states), _DIGIT_KEYS)
    ):
        commands.toggle_state(document, document.in_view.copy(document.node.id), state)
    elif key == Qt.Key.Key_Escape and stage.focus.current:
        stage.focus.leave()
    elif key == Qt.Key.Key_Escape:
        document.select([])
    else:
        return False
    return True


def _handle_value_key(stage: Stage, event: QKeyEvent) -> bool:
    """On a quantity, let a key that can begin a value or a range open its field. Return whether it did."""
    node = stage.document.node
    if node is None or not node.is_quantity or stage.document.network.is_graph:
        return False
    if event.text() not in _VALUE_LETTERS or event.modifiers() & _TO_NEIGHBOUR:
        return False
    type_value(stage, node.id, event.text())
    return True


def _handle_guess_key(document: Document, event: QKeyEvent) -> bool:
    """On a hidden node, let arrows and digits guess, and Enter reveal. Return whether the key did."""
    node = document.node
    view_state = document.view_state
    if node is None or node.id not in view_state.hidden or event.modifiers() & _TO_NEIGHBOUR:
        return False
    guess = view_state.guesses[node.id]
    key = event.key()
    if node.is_quantity and key not in ENTER_KEYS:
        return False
    across, down = _ARROWS.get(key, (0, 0))
    if across:
        step = _FINE_GUESS_STEP if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else _GUESS_STEP
        view_state.set_guess(node.id, guess.nudged(across * step))
    elif down:
        view_state.set_guess(node.id, guess.at_state(guess.current + down))
    elif 0 <= key - Qt.Key.Key_1 < _DIGIT_KEYS:
        view_state.set_guess(node.id, guess.at_state(key - Qt.Key.Key_1))
    elif key in ENTER_KEYS:
        guessing.reveal(document, {node.id})
    else:
        return False
    return True


def _handle_arrow(stage: Stage, direction: tuple[int, int], held: Qt.KeyboardModifier) -> None:
    """With Control or Alt or in the focus view, select a neighbour. Else nudge, bend an arc, or pan."""
    boxes = stage.document.selection.boxes
    shift = bool(held & Qt.KeyboardModifier.ShiftModifier)
    step = _FINE_NUDGE if shift else _NUDGE
    arc = stage.document.selection.arc
    if stage.focus.current or held & _TO_NEIGHBOUR:
        _select_towards(stage, direction, extend=shift)
    elif boxes:
        dx, dy = direction[0] * step, direction[1] * step
        stage.document.apply(
            "Move",
            lambda network: appearance.shift(network, stage.movable(), dx, dy),
            gesture=("nudge", boxes),
        )
    elif arc and stage.scene.can_bend(arc):
        nudge_bend(stage, arc, QPointF(*direction) * step)
    else:
        stage.look_through(stage.camera.panned(QPointF(*direction) * -_PAN_PIXELS))


def _select_towards(stage: Stage, direction: tuple[int, int], extend: bool) -> None:
    """Select the nearest box or frame in this direction, or with no selection the one nearest the middle."""
    scene = stage.scene
    selected = set(map(stage.shown().card_of, stage.document.selection.boxes))
    keys = [*scene.keys, *scene.frames]
    # A frame counts as being where its title is.
    titles = [(left, top) for left, top, _, _ in scene.frames.values()]
    origin = scene.bounds(selected).center() if selected else stage.visible_area().center()
    if stage.document.selection.group in scene.frames:
        origin = scene.bounds(selected).topLeft()
    offsets = np.vstack([curves.centres(scene.boxes), *titles]) - (origin.x(), origin.y())
    ahead = offsets @ direction
    aside = abs(offsets @ direction[::-1])
    # A box straight ahead is preferred to a nearer one off to the side.
    cost = abs(ahead) + 2 * aside
    if selected:
        cost[ahead <= 1] = np.inf
    cost[[row for row, key in enumerate(keys) if key in selected]] = np.inf
    if np.isfinite(cost).any():
        key = keys[cost.argmin()]
        if scene.is_unrolled:
            stage.document.show_step_of(key)
            key = drawn_id(key)
        stage.document.select(stage.document.selection.boxes | {key} if extend else [key])
        stage.reveal_items([key])
