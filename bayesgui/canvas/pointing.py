"""Which part of the canvas the pointer is on, given what the cards show now."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QSizeF, Qt

from bayesgui.canvas.camera import Detail
from bayesgui.canvas.cards.contents import CardContents
from bayesgui.canvas.frames import Frames
from bayesgui.canvas.gestures.bend import BendArc
from bayesgui.canvas.gestures.guess import DragGuess
from bayesgui.canvas.stage import Stage
from bayesgui.canvas.targets import Target, on_course, on_group_label, on_quantity, target_at, with_guessing

_BADGE_OVERHANG = 22


def pointed_at(stage: Stage, frames: Frames, at: QPointF) -> Target:
    """Return what is at a point of the viewport."""
    scene = stage.scene
    camera = stage.camera
    labels = frames.group_labels(scene, camera, QSizeF(stage.viewport().size()))
    if on_label := on_group_label(labels, at):
        return on_label
    if frames.overview and (labelled := frames.overview.key_at(at, scene, camera)):
        return Target(labelled)
    point = camera.to_scene(at)
    target = target_at(scene, camera, point, stage.document.selection.arc)
    if camera.detail < Detail.LARGE_PRINT:
        return target
    contents = frames.card_contents()
    nodes = scene.network.nodes
    if stage.document.network.nodes.is_hybrid:
        target = _with_quantities(stage, contents, target, point)
    if nodes.has_time and target.key is not None and target.key in nodes:
        target = on_course(target, contents.card(target.key), point - scene.rect(target.key).topLeft())
    if not stage.document.view_state.guesses:
        return target
    cards = {key: contents.card(key) for key in contents.shown.with_guesses()}
    return with_guessing(target, scene, camera, point, cards)


def _with_quantities(stage: Stage, contents: CardContents, target: Target, point: QPointF) -> Target:
    """Return the target with the part of a quantity's card that the point is on, if there is one."""
    scene = stage.scene
    nodes = scene.network.nodes
    # A finding's badge may stand on the rim, outside its card.
    key = scene.key_at(point, _BADGE_OVERHANG) if target.key is None else target.key
    if key is None or key not in nodes or not nodes[key].is_quantity:
        return target
    corner = scene.rect(key).topLeft()
    part = on_quantity(replace(target, key=key), contents.card(key), point - corner, stage.camera)
    return part if part.on_finding or key == target.key else target


def cursor_over(target: Target) -> Qt.CursorShape:
    """Return the cursor that says what a press on the target would do."""
    if target.guessed_state is not None:
        return DragGuess.cursor
    if target.on_middle:
        return BendArc.cursor
    is_on_button = target.on_guess_button or target.on_close_button or target.on_finding
    is_on_plot = target.on_guess_box or target.value is not None or target.step is not None
    if is_on_button or is_on_plot or target.state is not None:
        return Qt.CursorShape.PointingHandCursor
    return Qt.CursorShape.CrossCursor if target.on_handle else Qt.CursorShape.ArrowCursor
