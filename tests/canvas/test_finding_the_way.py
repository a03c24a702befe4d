"""The far view, the minimap and the focus view."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF

from bayesgui.canvas.camera import Camera, Detail
from bayesgui.canvas.overview.tints import LEVELS
from bayesgui.model.edits import structure
from bayesgui.wording import percent_of
from tests.support.enumeration import posterior
from tests.support.networks import build, drawn, example, ids, names
from tests.support.painted import CanvasReader, garden


def crowd(count):
    rng = np.random.default_rng(0)
    titles = [f"Pressure at station {number}" for number in range(count)]
    parents = {title: [titles[(number - 1) // 3]][:number] for number, title in enumerate(titles)}
    return build(parents, dict.fromkeys(titles, 2), rng)


def from_afar(user, scale):
    user.canvas.zoom(scale / user.canvas.camera.scale)
    user.qtbot.wait(150)
    return user.canvas.frame().overview


def test_from_afar_a_label_has_the_finding_or_the_belief_and_a_tint(user):
    user.open(garden())
    user.observe("Shoes", "muddy")
    overview = from_afar(user, 0.4)
    labels = {user.network.nodes[key].name: placed.label for key, placed in overview.placed.items()}
    lawn = posterior(user.network, user.network.evidence, ids(user.network, "Lawn"))
    assert labels["Shoes"].figure == "= muddy" and labels["Lawn"].figure == f"wet {percent_of(lawn, 0)}▲"
    assert overview.tints[ids(user.network, "Lawn")] == LEVELS > overview.tints[ids(user.network, "Hose")]


@pytest.mark.parametrize(("count", "scale"), [(60, 0.2), (400, 0.04)])
def test_labels_cover_no_other_and_stay_distinct(user, count, scale):
    user.open(crowd(count))
    user.command("Pressure at station 17")
    user.press("1", "Escape", "Ctrl+0")
    overview, transform = from_afar(user, scale), user.canvas.camera.transform
    boxes = [
        QRectF(*placed.box(transform.mapRect(user.canvas.scene.rect(key)).getCoords()))
        for key, placed in overview.placed.items()
    ]
    assert len(boxes) > 3 and not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert len({placed.label.name for placed in overview.placed.values()}) == len(boxes)
    assert overview.placed[ids(user.network, "Pressure at station 17")].label.figure == "= s0"


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_label_of_a_card_at_the_side_of_the_view_is_whole(user, side):
    user.open(example("burglary"))
    user.observe("Earthquake", "yes")
    canvas, key = user.canvas, ids(user.network, "Earthquake")
    width = canvas.viewport().width()
    at = QPointF(12 if side == "left" else width - 12, 200)
    camera = Camera.showing(canvas.scene.rect(key).center(), at, 0.05)
    canvas.look_through(camera)
    placed = from_afar(user, 0.05).placed[key]
    label = QRectF(*placed.box(camera.transform.mapRect(canvas.scene.rect(key)).getCoords()))
    assert label.width() > 24 and label.left() > -0.01 and label.right() < width + 0.01


def test_a_click_on_a_label_beyond_its_card_selects_the_node(user):
    user.open(example("burglary"))
    user.observe("Earthquake", "yes")
    from_afar(user, 0.1)
    user.click(user.on_scene(user.box("Earthquake").center()) + QPoint(24, 0))
    assert user.selected == {"Earthquake"}


def test_a_hidden_belief_has_no_figure_and_no_tint_from_afar(computer):
    computer.select("Malfunction")
    computer.press("H")
    computer.observe("Computer", "fails")
    overview, key = from_afar(computer, 0.3), ids(computer.network, "Malfunction")
    assert overview.placed[key].label.figure == "?" and key not in overview.tints


def test_a_long_title_is_painted_whole_on_two_lines(computer, monkeypatch):
    title = "Presence of antibodies to the hepatitis B surface antigen in blood"
    computer.document.apply(
        "", lambda network: structure.describe(network, ids(network, "Light"), title=title)
    )
    reader = CanvasReader(computer, monkeypatch)
    reader.look()
    assert " ".join(each.text for each in reader.texts_in(reader.card("Light"))).startswith(title)


def test_the_minimap_comes_when_the_drawing_does_not_fit_and_moves_the_view(computer):
    minimap = computer.canvas.overlays.minimap
    assert not minimap.isVisible()
    computer.canvas.zoom(3)
    assert minimap.isVisible() and not computer.canvas.visible_area().intersects(computer.box("Light"))
    computer.click(computer.within(minimap, QPoint(30, 70)))
    assert computer.canvas.visible_area().intersects(computer.box("Light")) and not computer.selected
    computer.press("Ctrl+0")
    assert not minimap.isVisible()


def shown(user):
    return names(user.network, user.canvas.scene.keys)


def test_the_focus_view_walks_and_leaves_the_layout_alone(user):
    user.open(drawn("A>B>C>D>E X>C"))
    network, camera = user.network, user.canvas.camera
    user.select("C")
    user.press("F")
    assert shown(user) == {"B", "X", "C", "D"}
    assert user.box("X").bottom() < user.box("C").top() and user.box("C").bottom() < user.box("D").top()
    assert user.text_in(user.canvas.overlays.focus_bar).startswith("C: 2 parents, 1 child.")
    user.double_click(user.title("B"))
    assert shown(user) == {"A", "B", "C"} and user.canvas.editor.field is None
    user.press("Up")
    assert shown(user) == {"A", "B"}
    user.drag(user.title("B"), user.title("B") + QPoint(90, 40))
    user.command("E")
    assert shown(user) == {"D", "E"}
    user.press("Escape")
    assert user.network is network and user.canvas.camera == camera and len(shown(user)) == 6


def test_the_focus_view_follows_findings_and_edits(user):
    user.open(drawn("A>B>C>D"))
    user.select("B")
    user.press("F")
    user.observe("A", "s0")
    assert user.reads("A")[0] == "100%" and shown(user) == {"A", "B", "C"}
    user.press("A")
    user.type("D\n")
    assert shown(user) == {"B", "C", "D"}
    user.press("Del")
    assert user.canvas.focus.current is None and shown(user) == {"A", "B", "C"}
    user.select("C")
    user.press("F", "C")
    user.type("New\n")
    assert user.canvas.focus.current is None and user.box("New").top() > user.box("C").bottom()


def test_a_hub_stays_legible_in_the_focus_view(user):
    user.open(drawn(" ".join(f"Hub>N{number}" for number in range(90))))
    user.command("Hub")
    user.press("F")
    boxes = [user.canvas.scene.rect(key) for key in user.canvas.scene.keys]
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert user.canvas.camera.detail >= Detail.LARGE_PRINT and user.canvas.visible_area().contains(
        user.box("Hub")
    )


@pytest.mark.parametrize("key", ["N", "Q"])
def test_a_new_card_is_wholly_in_view_and_clear_of_the_minimap(user, key):
    user.open(crowd(30))
    user.canvas.zoom(1 / user.canvas.camera.scale)
    viewport = user.canvas.viewport()
    minimap = user.canvas.overlays.minimap
    user.canvas.setFocus()
    for number, x in enumerate((150, viewport.width() - 170)):
        user.wheel(user.at(100, 100), 0, -2400)
        user.hover(user.at(x, viewport.height() - 15))
        user.press(key)
        user.type(f"New{number}\n")
        card = user.canvas.camera.transform.mapRect(user.box(f"New{number}")).toRect()
        assert viewport.rect().contains(card)
        assert minimap.isVisible() and not minimap.geometry().intersects(card)
