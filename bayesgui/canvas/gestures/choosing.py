"""Which gesture a press of the left button begins."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt

from bayesgui.canvas.editing.grouping import close_groups
from bayesgui.canvas.gestures.band import RubberBand
from bayesgui.canvas.gestures.bend import BendArc
from bayesgui.canvas.gestures.connect import Connect, MoveEnd
from bayesgui.canvas.gestures.curve import PressCurve, PressGuessBox
from bayesgui.canvas.gestures.gesture import Gesture, PressButton
from bayesgui.canvas.gestures.groups import PressBundle
from bayesgui.canvas.gestures.guess import DragGuess
from bayesgui.canvas.gestures.move import Move
from bayesgui.canvas.gestures.pan import Walk
from bayesgui.canvas.gestures.steps import PickStep, PressCopy
from bayesgui.canvas.painting.columns import track_box
from bayesgui.canvas.painting.course import course_box
from bayesgui.canvas.painting.frame import Frame
from bayesgui.canvas.painting.quantity import plot_box
from bayesgui.canvas.stage import Stage
from bayesgui.canvas.targets import Target
from bayesgui.document.editing import guessing, value_commands
from bayesgui.model import Id
from bayesgui.model.timeline import drawn_id

# With either of these keys held, a click adds to the selection.
EXTEND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


def gesture_on(
    target: Target, stage: Stage, point: QPointF, held: Qt.KeyboardModifier, frame: Callable[[], Frame]
) -> Gesture:
    """Return the gesture for a press on a target, at a point of the scene. `frame` gives what is shown."""
    extend = bool(held & EXTEND)
    if target.arc and not stage.scene.is_alone(target.arc):
        return PressBundle(stage, point, stage.scene.bundle_of(target.arc), extend)
    if target.arc and target.on_middle:
        return BendArc(stage, point, target.arc, extend)
    if target.arc:
        return MoveEnd(stage, point, target.arc, target.at_head, extend)
    if target.key is None:
        return RubberBand(stage, point, extend)
    if target.on_close_button:
        return PressButton(stage, point, partial(close_groups, stage, [target.key]))
    if target.on_guess_button:
        return PressButton(stage, point, partial(guessing.press_button, stage.document, drawn_id(target.key)))
    if stage.scene.is_unrolled and (target.guessed_state is not None or target.on_guess_box):
        return PressCopy(stage, point, target.key, None, held)
    if target.step is not None and not extend:
        corner = stage.scene.rect(target.key).topLeft()
        return PickStep(stage, point, course_box(frame().card(target.key)).translated(corner))
    if target.guessed_state is not None and not extend:
        track = track_box(frame().card(target.key), target.guessed_state, stage.camera.detail)
        corner = stage.scene.rect(target.key).topLeft()
        return DragGuess(stage, point, target.key, target.guessed_state, track.translated(corner))
    if not extend and (on_quantity := _gesture_on_quantity(target, stage, point, held, frame)):
        return on_quantity
    if target.on_handle and not extend:
        return Connect(stage, point, target.key)
    if stage.scene.is_unrolled:
        return PressCopy(stage, point, target.key, target.state, held)
    gesture = Walk if stage.focus.current else Move
    return gesture(stage, point, target.key, target.state, held)


def _gesture_on_quantity(
    target: Target, stage: Stage, point: QPointF, held: Qt.KeyboardModifier, frame: Callable[[], Frame]
) -> Gesture | None:
    """Return the gesture for a press on a curve or on its finding, or None for any other target."""
    assert target.key is not None
    if target.on_guess_box:
        return PressGuessBox(stage, point, target.key)
    if target.value is None:
        return PressButton(stage, point, partial(_retract, stage, target.key)) if target.on_finding else None
    card = frame().card(target.key)
    assert card.quantity is not None and card.quantity.plot is not None
    box = plot_box(card).translated(stage.scene.rect(target.key).topLeft())
    forces = bool(held & Qt.KeyboardModifier.AltModifier)
    return PressCurve(stage, point, target, card.quantity.plot, box, forces)


def _retract(stage: Stage, key: Id) -> None:
    value_commands.enter_finding(stage.document, stage.copy_on(key).id, None, stage.click_series)
