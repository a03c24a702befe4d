"""What lies under the pointer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from bayesgui.canvas.camera import Camera, Detail
from bayesgui.canvas.geometry import curves
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.group_labels import GroupLabel
from bayesgui.canvas.painting.badges import badge_box
from bayesgui.canvas.painting.card import Card
from bayesgui.canvas.painting.columns import name_end
from bayesgui.canvas.painting.course import course_box
from bayesgui.canvas.painting.quantity import plot_box
from bayesgui.model import Arc, Finding, Id
from bayesgui.model.groups import FRAME_HEADER
from bayesgui.model.looks import CARD_HEADER, CARD_ROW
from bayesgui.model.ranges import Range
from bayesgui.widgets.charts.curve_painting import x_of
from bayesgui.widgets.charts.steps_plot import step_at

# These are in the viewport's pixels, so that they stay the same under the hand at any zoom.
HANDLE_RADIUS = 8.0
_HANDLE_REACH = HANDLE_RADIUS + 2
_BLOCK_REACH = 3
_ARC_REACH = 6
_LINE_REACH = 4
# A press on this share of an arc, about its middle, bends it. A press nearer an end moves that end.
_MIDDLE_SHARE = 0.4
# Inside a card, a handle reaches only this far in the scene, which leaves the rest to the states' rows.
_INNER_HANDLE_REACH = 7
# These lead out of a card from its handles on the right, bottom, left and top.
_OUTWARDS = (QPointF(1, 0), QPointF(0, 1), QPointF(-1, 0), QPointF(0, -1))


@dataclass(frozen=True)
class Target:
    """The node, note, group or arc under the pointer, and which part of it. `Target()` is empty canvas."""

    key: Id | None = None
    state: int | None = None
    on_state_name: bool = False
    side: int = 0  # the nearest of the node's handles
    on_handle: bool = False
    arc: Arc | None = None
    at_head: bool = False  # whether the arc's head is nearer than its tail
    on_middle: bool = False  # whether a drag would bend the arc
    guessed_state: int | None = None  # the state whose guess a press would move, on a hidden node
    on_guess_button: bool = False
    on_close_button: bool = False  # of the open group `key`
    value: float | None = None  # the round number under the pointer, on a quantity's curve
    on_finding: bool = False  # of a quantity: its badge, its line or its band
    on_guess_box: bool = False  # where a hidden quantity's curve would be
    step: int | None = None  # the step under the pointer, on a card's beliefs over the steps


def handle_unit(camera: Camera) -> float:
    """Return a handle's pixel in scene units. Handles keep their size until they would dwarf the cards."""
    return min(1 / camera.scale, 2.5)


def handle_centres(scene: Scene, camera: Camera, key: Id) -> list[QPointF]:
    """Return the centres of a node's handles. From afar they move outwards, so as to cover no text."""
    shift = _handle_shift(camera)
    return [point + outwards * shift for point, outwards in zip(scene.handles(key), _OUTWARDS, strict=True)]


def _handle_shift(camera: Camera) -> float:
    return HANDLE_RADIUS * max(handle_unit(camera) - 1, 0)


def with_guessing(
    target: Target, scene: Scene, camera: Camera, point: QPointF, cards: Mapping[Id, Card]
) -> Target:
    """Return what is at a point, given the `cards` that have a guess. Hidden rows observe nothing."""
    for key, card in cards.items():
        if key not in scene.places:
            continue
        if badge_box(card, camera.detail).translated(scene.rect(key).topLeft()).contains(point):
            return Target(key, side=target.side, on_guess_button=True)
    if target.key is None or target.key not in cards or not cards[target.key].hidden:
        return target
    # In large print the name stands on the bar.
    is_on_bar = not target.on_state_name or camera.detail is Detail.LARGE_PRINT
    return replace(target, state=None, on_state_name=False, guessed_state=target.state if is_on_bar else None)


def on_course(target: Target, card: Card, point: QPointF) -> Target:
    """Return the target with the step that a point is on, if any. It is measured from the card's corner."""
    if card.course is None or target.on_handle:
        return target
    box = course_box(card)
    if not box.adjusted(-_LINE_REACH, -_LINE_REACH, _LINE_REACH, 2 * _LINE_REACH).contains(point):
        return target
    return replace(target, step=step_at(box, card.course.steps, point.x()))


def on_quantity(target: Target, card: Card, point: QPointF, camera: Camera) -> Target:
    """Return the part of a quantity's card that is at a point, which is measured from the card's corner."""
    assert card.quantity is not None
    if card.finding and not card.guess and badge_box(card, camera.detail).contains(point):
        return Target(target.key, side=target.side, on_finding=True)
    box = plot_box(card)
    plot = card.quantity.plot
    is_on_plot = box.adjusted(-_LINE_REACH, 0, _LINE_REACH, _LINE_REACH).contains(point)
    if target.on_handle or card.compact or card.quantity.is_constant or not is_on_plot:
        return target
    if card.hidden or plot is None:
        return replace(target, on_guess_box=card.hidden)
    value = plot.round_value_at((point.x() - box.left()) / box.width())
    match card.finding:
        case Finding(value=float(known)):
            if value == known or abs(x_of(box, plot, known) - point.x()) * camera.scale <= _LINE_REACH:
                return replace(target, value=known, on_finding=True)
        case Finding(between=Range(low, high)) if low <= value <= high:
            return replace(target, value=value, on_finding=True)
    return replace(target, value=value)


def target_at(scene: Scene, camera: Camera, point: QPointF, selected_arc: Arc | None) -> Target:
    """Return what is at a point of the scene.

    The selected arc's ends come first, then boxes, arcs and frames. The unrolled view has only its cards.
    """
    if scene.is_unrolled:
        key = scene.key_at(point)
        if key is None or camera.detail < Detail.LARGE_PRINT:
            return Target(key)
        return Target(key, _state_at(scene, key, point))
    if selected_arc and scene.is_alone(selected_arc):
        distance = min(_pixels_between(point, end, camera) for end in scene.arc_ends(selected_arc))
        if distance <= _HANDLE_REACH:
            return _on_arc(scene, camera, point, selected_arc)
    is_far_away = camera.detail is Detail.BLOCKS
    if is_far_away:
        key = scene.key_at(point, _BLOCK_REACH / camera.scale)
    else:
        key = scene.key_at(point, _HANDLE_REACH / camera.scale + _handle_shift(camera))
    target = None
    if key is not None and key in scene.network.nodes:
        target = _on_node(scene, camera, point, key)
    elif key in scene.network.notes or (key is not None and scene.rect(key).contains(point)):
        target = Target(key)
    if target:
        return target
    arc = None if is_far_away else scene.arc_at(point, _ARC_REACH / camera.scale)
    return _on_arc(scene, camera, point, arc) if arc else _on_frame(scene, camera, point)


def on_group_label(labels: Sequence[GroupLabel], at: QPointF) -> Target | None:
    """Return the group whose label is at a point of the viewport."""
    for label in labels:
        if label.box.contains(at):
            return Target(label.key, on_close_button=label.is_tab and label.button.contains(at))
    return None


def _on_frame(scene: Scene, camera: Camera, point: QPointF) -> Target:
    """Return the open group whose top bar or rim the point is on. The rest of a frame is empty canvas."""
    key = scene.frame_at(point)
    if key is None:
        return Target()
    reach = _ARC_REACH / camera.scale
    inside = scene.rect(key).adjusted(reach, max(FRAME_HEADER, reach), -reach, -reach)
    return Target() if inside.isValid() and inside.contains(point) else Target(key)


def _on_node(scene: Scene, camera: Camera, point: QPointF, key: Id) -> Target | None:
    """Return the part of a nearby node that the point is on, or None if it just misses."""
    distances = [_pixels_between(point, handle, camera) for handle in handle_centres(scene, camera, key)]
    side = distances.index(min(distances))
    if camera.detail is Detail.BLOCKS:
        return Target(key, side=side)
    card = scene.rect(key)
    is_inside = card.contains(point)
    inner_reach = (_INNER_HANDLE_REACH + _handle_shift(camera)) * camera.scale
    reach = min(_HANDLE_REACH, inner_reach) if is_inside else _HANDLE_REACH
    if distances[side] <= reach:
        return Target(key, side=side, on_handle=True)
    if not is_inside:
        return None
    state = _state_at(scene, key, point) if camera.detail >= Detail.LARGE_PRINT else None
    if state is None:
        return Target(key, side=side)
    names = scene.network.nodes[key].states
    on_name = point.x() - card.left() <= name_end(names, state, camera.detail)
    return Target(key, state, on_name, side)


def _on_arc(scene: Scene, camera: Camera, point: QPointF, arc: Arc) -> Target:
    share = curves.share_along(scene.curves[scene.arc_places[arc]], np.array([point.x(), point.y()]))
    is_on_dot = _pixels_between(point, scene.arc_middle(arc), camera) <= _ARC_REACH
    is_middle = is_on_dot or abs(share - 0.5) <= _MIDDLE_SHARE / 2
    return Target(arc=arc, at_head=share >= 0.5, on_middle=is_middle and scene.can_bend(arc))


def _pixels_between(first: QPointF, second: QPointF, camera: Camera) -> float:
    return QLineF(first, second).length() * camera.scale


def _state_at(scene: Scene, key: Id, point: QPointF) -> int | None:
    """Return the state whose row is level with the point, if the box is a card that shows states."""
    nodes = scene.network.nodes
    if key not in nodes or key in nodes.utilities or scene.network.shown_look(key).compact:
        return None
    if nodes[key].is_quantity:
        return None
    state = int((point.y() - scene.rect(key).top() - CARD_HEADER) // CARD_ROW)
    return state if 0 <= state < len(nodes[key].states) else None
