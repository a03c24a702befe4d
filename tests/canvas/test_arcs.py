"""The shapes of arcs and links: routed, bent by hand, and after Arrange."""

import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

import bayesgui
from bayesgui.canvas.geometry import curves, routes
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.painting.arcs import Stroke, paint_arcs
from bayesgui.canvas.painting.links import link_shapes
from bayesgui.canvas.picture import Picture
from bayesgui.document.jobs import at_once
from bayesgui.errors import BayesError
from bayesgui.model import Group
from bayesgui.model.bends import Bend
from bayesgui.model.edits import appearance, bending, grouping, structure
from tests.support.networks import drawn, ids
from tests.support.user import RIGHT


def placed(arcs, **positions):
    network = drawn(arcs)
    return appearance.place(network, {network.nodes.named(name).id: at for name, at in positions.items()})


def cards_over(scene, shapes):
    """Return how many of the shapes pass under a card."""
    points = curves.points_along(shapes, 400)[:, :, None]
    is_under = ((points > scene.boxes[:, :2]) & (points < scene.boxes[:, 2:])).all(axis=3)
    return int(is_under.any(axis=(1, 2)).sum())


def distance(user, tail, head, point):
    scene = user.canvas.scene
    place = scene.arc_places[ids(user.network, tail, head)]
    return curves.distances(scene.curves[[place]], np.array(point, dtype=float))[0]


def is_inked(image, x, y):
    ground = image.pixelColor(2, 2).lightness()
    around = itertools.product(range(round(x) - 3, round(x) + 4), range(round(y) - 3, round(y) + 4))
    return any(abs(image.pixelColor(*at).lightness() - ground) > 80 for at in around)


@pytest.fixture
def pair(user):
    user.open(placed("A>B", A=(0.0, 0.0), B=(500.0, 0.0)))
    return user


@pytest.fixture
def bent(pair):
    pair.drag(pair.arc("A", "B"), pair.on_scene(QPointF(360, 180)))
    return pair


def test_dragging_the_middle_bends_an_arc_as_one_undo_step(bent):
    assert distance(bent, "A", "B", (360, 180)) < 2
    image = bent.canvas.viewport().grab().toImage()
    to_view = bent.canvas.camera.transform.map
    assert is_inked(image, *to_view(340.0, 178.0)) and not is_inked(image, *to_view(360.0, 48.0))
    bent.press("Ctrl+Z")
    assert not bent.network.bends and not bent.document.history.done


def test_a_bent_arc_is_hit_where_it_is_drawn(bent):
    bent.click(bent.on_scene(QPointF(360, 48)))
    assert not bent.document.selection.items
    bent.click(bent.on_scene(QPointF(360, 180)), button=RIGHT)
    assert bent.document.selection.arc == ids(bent.network, "A", "B")
    bent.choose("Straighten arcs")
    assert not bent.network.bends


@pytest.mark.parametrize("way", ["drag back", "double-click", "shortcut", "link"])
def test_straightening(bent, way):
    middle = bent.on_scene(QPointF(360, 180))
    if way == "drag back":
        bent.drag(middle, bent.on_scene(QPointF(380, 45)))
    elif way == "double-click":
        bent.double_click(middle)
    elif way == "shortcut":
        bent.press("Ctrl+Shift+L")
    else:
        bent.push("Straighten")
    assert not bent.network.bends and len(bent.network.nodes) == 2
    assert curves.is_straight(bent.canvas.scene.curves).all()


def test_escape_gives_up_a_bend(pair):
    end = pair.on_scene(QPointF(360, 180))
    pair.hold(pair.arc("A", "B"), end)
    assert pair.network.bends
    pair.press("Escape")
    pair.release(end)
    assert not pair.network.bends and not pair.document.history.done


def test_arrow_keys_bend_the_selected_arc_and_take_it_back(pair):
    pair.click(pair.arc("A", "B"))
    middle = pair.canvas.scene.arc_middle(ids(pair.network, "A", "B"))
    pair.press("Up", "Up", "Up")
    assert distance(pair, "A", "B", (middle.x(), middle.y() - 36)) < 1
    pair.press("Down", "Down", "Down")
    assert not pair.network.bends


def test_a_bend_keeps_its_side_and_depth_as_an_end_moves():
    bend = Bend.through((250, 100), (0, 0), (500, 0))
    assert bend.point((0, 0), (1000, 0)) == pytest.approx((500, 100))
    assert bend.point((0, 0), (0, 500)) == pytest.approx((-100, 250))
    assert np.isfinite(bend.point((7, 7), (7, 7))).all()


def test_a_reversed_arc_keeps_its_curve_and_a_deleted_one_loses_it(bent):
    bent.command("Reverse arc")
    assert distance(bent, "B", "A", (360, 180)) < 2 and len(bent.network.bends) == 1
    bent.canvas.setFocus()
    bent.press("Del")
    assert not bent.network.bends


def test_bends_are_copied(bent):
    bent.press("Ctrl+A", "Ctrl+C", "Ctrl+V")
    first, second = bent.network.bends.values()
    assert first == second and set(bent.network.bends) == set(bent.network.nodes.dag.arcs())


def test_bends_are_saved_and_checked(bent, tmp_path):
    path = tmp_path / "bent.bayesgui"
    bayesgui.save(bent.network, path)
    loaded = bayesgui.load(path)
    assert loaded.bends == {ids(loaded, "A", "B"): bent.network.bends[ids(bent.network, "A", "B")]}
    content = json.loads(path.read_text())
    for change, message in [({"parent": "B"}, "there is none"), ({"aside": 1e300}, "too far")]:
        path.write_text(json.dumps(content | {"bends": [content["bends"][0] | change]}))
        with pytest.raises(BayesError, match=message):
            bayesgui.load(path)


def test_a_picture_takes_in_a_bend(bent):
    image = at_once(Picture(bent.document).image())
    # The picture has two pixels to one of the scene, and a margin of 36.
    assert is_inked(image, 2 * (36 + 360), 2 * (36 + 180))


@pytest.mark.parametrize("is_large", [False, True])
def test_arcs_go_round_a_card_that_is_dropped_on_them_and_return(user, qtbot, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr(routes, "_MOST_PAIRS_IN_A_DRAG", 0)
    user.open(placed("A>B C", A=(0.0, 0.0), B=(700.0, 0.0), C=(350.0, 300.0)))
    user.drag(user.title("C"), user.on_scene(QPointF(440, 30)))
    scene = user.canvas.scene
    qtbot.waitUntil(lambda: not scene.routes.pending.any())
    assert cards_over(scene, scene.curves) == 0 and not curves.is_straight(scene.curves).any()
    user.press("Ctrl+Z")
    qtbot.waitUntil(lambda: curves.is_straight(user.canvas.scene.curves).all())


def tangle(count):
    rng = np.random.default_rng(count)
    return drawn(" ".join(f"n{parent}>n{i}" for i in range(1, count) for parent in {*rng.integers(0, i, 2)}))


def test_a_large_drawing_opens_at_once_and_is_routed_in_steps(user, qtbot, monkeypatch):
    monkeypatch.setattr(routes, "_PAIRS_PER_PAUSE", 0)
    user.window.edit(placed("A>B C", A=(0.0, 0.0), B=(700.0, 0.0), C=(350.0, 0.0)))
    scene = user.canvas.scene
    assert cards_over(scene, scene.curves) == 1
    qtbot.waitUntil(lambda: cards_over(scene, scene.curves) == 0)


def test_arrowheads_that_overlap_are_all_filled(qapp):
    # There are more arcs than one path takes, and each has a twin whose head covers its own.
    rows = np.arange(10, 410, 10).repeat(2)
    shapes = np.array([[(5, y), (50, y)] for y in rows], dtype=float)
    image = QImage(60, 420, QImage.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        paint_arcs(painter, shapes, Stroke("red"), 1.0)
    assert all(image.pixelColor(40, y + 2) == QColor("red") for y in rows)
    assert image.pixelColor(30, 12) == QColor("white")


def test_routes_kept_through_moves_are_those_found_afresh(user):
    user.open(tangle(20))
    scene = user.canvas.scene
    rng = np.random.default_rng(0)
    for _ in range(20):
        moved = rng.choice(scene.keys, rng.integers(1, 6)).tolist()
        scene = Scene(appearance.shift(scene.network, moved, *rng.integers(-200, 200, 2).tolist()), scene)
        assert np.allclose(
            curves.points_along(scene.curves), curves.points_along(Scene(scene.network).curves)
        )


def test_a_scene_with_other_arcs_has_the_boxes_of_one_made_afresh():
    earlier = Scene(placed("A>B C D", A=(0.0, 0.0), B=(300.0, 10.0), C=(20.0, 200.0), D=(330.0, 250.0)))
    a, b, c, d = ids(earlier.network, "A", "B", "C", "D")
    network = appearance.shift(structure.add_arc(earlier.network, (c, b)), [a], 40, 70)
    network = network.with_nodes(replace(network.nodes[c], title="A title that needs a far wider card"))
    network = replace(network, looks={key: look for key, look in network.looks.items() if key != d})
    scene, fresh = Scene(network, earlier), Scene(network)
    assert scene.boxes.tolist() == fresh.boxes.tolist() != earlier.boxes.tolist()
    assert scene.sizes == fresh.sizes


def test_arrange_keeps_groups_together_and_arcs_clear(user):
    network = tangle(18)
    keys = list(network.nodes)
    outer, inner, closed = Group("Outer"), Group("Inner"), Group("Closed")
    network = appearance.place(network, {key: (30.0 * i, 0.0) for i, key in enumerate(keys)})
    for members, group in [(keys[0:16:2], outer), (keys[0:6:2], inner), (keys[1:9:2], closed)]:
        network = grouping.group(network, members, group)
    network = grouping.set_closed(network, [closed.id], True)
    user.open(bending.bend(network, next(network.nodes.dag.arcs()), Bend(0.5, 300)))
    user.press("Ctrl+L")
    user.settle()
    scene = user.canvas.scene
    assert not user.network.bends and cards_over(scene, scene.curves) == 0
    for group in (outer, inner):
        inside = user.network.nesting.with_contents([group.id]) & scene.places.keys()
        assert set(scene.keys_in(scene.rect(group.id))) == inside
    opened = Scene(grouping.set_closed(user.network, [closed.id], False))
    assert all(opened.keys_in(opened.rect(key)) == [key] for key in opened.keys)


def test_a_link_and_its_name_keep_clear_of_a_crowd_of_cards(computer):
    computer.observe("Computer", "fails")
    computer.observe("Light", "fails")
    [link] = computer.canvas.frame().emphasis.links
    names = [f"n{i}" for i in range(35)]
    grid = {name: (i % 7 * 270.0, i // 7 * 130.0) for i, name in enumerate(names)}
    scene = Scene(placed(" ".join(names), **grid))
    cause, rival, effect = ids(scene.network, "n14", "n20", "n31")
    link = replace(link, cause=link.cause._replace(node=cause), rival=link.rival._replace(node=rival))
    [shape] = link_shapes(scene, [replace(link, effect=effect)], QRectF(scene.bounds()))
    assert cards_over(scene, shape.line) == 0 and not scene.keys_in(shape.name)
    assert curves.distances(shape.line, np.array(shape.name.center().toTuple()))[0] < 1
