"""Groups in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QTreeWidgetItemIterator

import bayesgui
from bayesgui import Engine
from bayesgui.analysis.highlights import Mode
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.picture import Picture
from bayesgui.document.jobs import at_once
from bayesgui.model import Watch
from bayesgui.model.edits import watching
from bayesgui.panels.data.structure import StructureSection
from bayesgui.panels.selection.group import GroupSection
from bayesgui.panels.selection.heading import HeadingSection
from bayesgui.widgets.theme import theme
from bayesgui.wording import percentages
from tests.support.groups import group_id, grouped, overlaps, places, site
from tests.support.networks import ids
from tests.support.painted import CanvasReader, in_line_with, svg_texts
from tests.support.user import RIGHT

SITE = ["Site ▸ Bore", "Site ▸ Flood", "Site ▸ Rock"]


def with_site(user, closed, *watched):
    network = grouped(site(), "Site", "Rock", "Bore", "Flood", closed=closed)
    user.open(watching.watch(network, [Watch(ids(network, name), state) for name, state in watched]))


def rect(user, title):
    return user.canvas.scene.rect(group_id(user.network, title))


def card(user, title):
    return user.on_scene(rect(user, title).center())


def label(user, title):
    (found,) = (
        each for each in user.canvas.frame().group_labels if each.key == group_id(user.network, title)
    )
    return found


def tab(user, title):
    return user.within(user.canvas.viewport(), label(user, title).box.topLeft().toPoint() + QPoint(14, 10))


def close_button(user, title):
    return user.within(user.canvas.viewport(), label(user, title).button.center().toPoint())


def members(user):
    return [place for place in places(user.network) if "▸" in place]


def texts_on(seen, user, title):
    seen.look()
    return seen.texts_in(user.canvas.camera.transform.mapRect(rect(user, title)))


def test_grouping_and_naming_are_one_step_that_computes_nothing(user):
    user.open(site())
    answer = user.document.answer
    user.select("Rock", "Bore", "Flood")
    user.press("Ctrl+G")
    user.type("Site\n")
    assert members(user) == SITE and user.document.answer is answer and user.document.modified
    user.press("F2")
    user.type("Plot\n")
    user.retype(user.section(HeadingSection).name, "Land\n")
    user.click(tab(user, "Land"), button=RIGHT)
    user.choose("Colour", "Green")
    assert user.network.groups[group_id(user.network, "Land")].colour == "#009e73"
    user.press("Ctrl+Shift+G")
    assert not user.network.groups and user.selected == {"Rock", "Bore", "Flood"}
    user.press(*["Ctrl+Z"] * 5)
    assert not user.document.history.done and not user.document.modified


def test_opening_makes_room_and_closing_gives_it_back(user):
    network = grouped(site(), "Site", "Rock", "Bore", "Flood", closed=True)
    user.open(network)
    user.drag(user.title("Steel"), user.on_scene(QPointF(350, 20)))
    user.drag(user.title("Delay"), user.on_scene(QPointF(60, 200)))
    user.open(user.network)
    before, camera = user.network, user.canvas.camera
    user.double_click(card(user, "Site"))
    assert not overlaps(user.network) and user.network.looks != before.looks
    assert user.canvas.visible_area().contains(rect(user, "Site")) and not user.document.modified
    user.double_click(close_button(user, "Site"))
    assert user.network == before and user.canvas.camera == camera


def test_the_keyboard_reaches_opens_and_closes_a_group(user):
    with_site(user, True)
    user.select("Steel")
    user.press("Ctrl+Left", "Return")
    assert user.canvas.scene.frames
    user.press("Ctrl+Right")
    assert user.selected == {"Rock"}
    user.press("Shift+O")
    assert user.document.selection.group in user.canvas.scene.places
    user.command("open all groups")
    assert user.canvas.scene.shows_all and not user.document.modified


def test_a_closed_card_shows_findings_and_watched_beliefs(user, monkeypatch):
    seen = CanvasReader(user, monkeypatch)
    with_site(user, False, ("Flood", 1))
    user.observe("Rock", "s1")
    user.click(close_button(user, "Site"))
    user.observe("Cost", "s0")
    texts = texts_on(seen, user, "Site")
    belief = Engine(user.network).posteriors({"Rock": "s1", "Cost": "s0"})["Flood"]
    assert in_line_with(texts, "Site") == ["Site", "3 nodes"] and in_line_with(texts, "Rock") == [
        "Rock",
        "s1",
    ]
    assert in_line_with(texts, "Flood = s1")[1].endswith(percentages(list(belief.values()))[1])
    painted = [each.text for each in seen.texts]
    assert "2 arcs" in painted and "Bore" not in painted
    exported = svg_texts(at_once(Picture(user.document).svg()))
    assert {"Site", "Flood = s1", "2 arcs"} < {each.text for each in exported}


def test_a_closed_card_gives_no_hidden_belief_away(user, monkeypatch):
    seen = CanvasReader(user, monkeypatch)
    with_site(user, False, ("Flood", 1))
    user.select("Flood")
    user.press("H")
    user.click(close_button(user, "Site"))
    assert in_line_with(texts_on(seen, user, "Site"), "Flood") == ["Flood", "?"]


def test_highlights_and_routes_show_through(user, monkeypatch):
    seen = CanvasReader(user, monkeypatch)
    with_site(user, True)
    user.document.set_mode(Mode.BLANKET)
    user.select("Delay")
    seen.look()
    assert "inside: parent" in [each.text for each in seen.texts]
    user.document.set_mode(Mode.OFF)
    user.select("Cost")
    user.observe("Delay", "s0")
    assert any(hop.arc not in user.canvas.scene.arc_places for hop in user.canvas.ripple.hops)
    user.canvas.ripple.setCurrentTime(300)
    user.canvas.viewport().grab()
    user.press("Alt+2")
    seen.look()
    scene = user.canvas.scene
    lit = {scene.arc_places[arc] for arc in user.canvas.frame().emphasis.glowing}
    assert lit == {scene.arc_places[ids(user.network, "Flood", child)] for child in ("Cost", "Delay")}
    assert len(seen.pixels.where(theme().glow)[0]) > 500


def test_a_frame_moves_as_one_and_nodes_are_dragged_in_and_out(user):
    with_site(user, False)
    before = {name: user.box(name).topLeft() for name in ("Rock", "Flood", "Steel")}
    user.drag(tab(user, "Site"), tab(user, "Site") - QPoint(0, 40))
    moves = [user.box(name).topLeft() - corner for name, corner in before.items()]
    assert moves[0] == moves[1] != moves[2] == QPointF()
    user.drag(user.title("Steel"), user.on_scene(user.box("Rock").topLeft() + QPointF(320, 17)))
    assert members(user) == [*SITE, "Site ▸ Steel"]
    user.drag(user.title("Flood"), user.title("Flood") + QPoint(60, 0))
    assert "Site ▸ Flood" in members(user)
    user.drag(user.title("Bore"), user.on_scene(QPointF(750, 17)))
    assert "Bore" in places(user.network) and not overlaps(user.network)
    user.click(close_button(user, "Site"))
    user.drag(user.title("Cost"), card(user, "Site"))
    assert "Site ▸ Cost" in members(user) and not user.selected
    user.press("Ctrl+Z")
    assert "Cost" in places(user.network) and user.box("Cost").topLeft() == QPointF(700, 400)


def test_menus_add_to_a_group_and_take_out(user):
    with_site(user, False)
    user.click(user.title("Steel"), button=RIGHT)
    user.choose("Add to group", "Site")
    assert "Site ▸ Steel" in members(user) and not overlaps(user.network)
    user.select("Rock")
    user.command("take out")
    assert "Rock" in places(user.network) and not overlaps(user.network)


def test_what_is_added_inside_a_frame_joins_it(user):
    with_site(user, False)
    user.double_click(user.on_scene(QPointF(390, 40)))
    user.type("Clay\n")
    user.select("Bore")
    user.press("Ctrl+D", "C")
    user.type("Core\n")
    assert {"Site ▸ Clay", "Site ▸ Bore 2", "Site ▸ Core"} < set(members(user))
    assert not rect(user, "Site").intersects(user.box("Delay"))


@pytest.mark.parametrize("closed", [False, True])
def test_a_group_is_cut_pasted_and_aligned_whole(user, closed):
    with_site(user, closed)
    user.press("Ctrl+A")
    user.command("align: top")
    assert rect(user, "Site").top() == user.box("Cost").top()
    assert (
        user.network.look(ids(user.network, "Bore")).position[1]
        - user.network.look(ids(user.network, "Rock")).position[1]
        == 160
    )
    user.press("Ctrl+Z")
    user.click(card(user, "Site") if closed else tab(user, "Site"))
    user.press("Ctrl+X")
    assert places(user.network) == ["Cost", "Delay", "Steel"] and "3 nodes went with Site" in user.notice
    user.press("Ctrl+V")
    assert members(user) == SITE and not overlaps(user.network)
    user.press("Ctrl+D")
    assert len(members(user)) == 6 and not overlaps(user.network)


def test_a_bundle_selects_its_arcs_and_a_card_takes_no_arc(user):
    with_site(user, True)
    user.click(user.arc("Bore", "Cost"))
    assert user.document.selection.items == {ids(user.network, name, "Cost") for name in ("Bore", "Flood")}
    user.select("Steel")
    before = user.network
    user.drag(user.handle("Steel"), card(user, "Site"))
    assert user.network is before and "Open “Site”" in user.notice


def test_find_the_panel_and_the_outline_open_the_way_to_a_node(user):
    inner = grouped(site(), "Ground", "Rock", "Bore", closed=True)
    network = grouped(inner, "Site", "Ground", "Flood", closed=True)
    user.open(network)
    user.command("Bore")
    assert user.selected == {"Bore"} and user.canvas.scene.shows_all and not user.document.modified
    assert user.canvas.visible_area().contains(user.box("Bore"))
    user.open(network)
    user.click(card(user, "Site"))
    listed = user.section(GroupSection).list
    user.click(user.cell(listed, listed.texts().index("Flood")))
    assert user.selected == {"Flood"} and len(user.canvas.scene.frames) == 1
    user.press("F8")
    outline = user.window.outline
    lines = {each.value().text(0): each.value() for each in QTreeWidgetItemIterator(outline)}
    assert lines["Rock"].parent() is lines["Ground"] and lines["Ground"].parent() is lines["Site"]
    user.click(user.within(outline.viewport(), outline.visualItemRect(lines["Ground"]).center()))
    user.press("Right", "Down")
    assert user.selected == {"Rock"} and user.canvas.scene.shows_all


def test_learning_the_arcs_anew_keeps_the_groups(user):
    with_site(user, True)
    before = user.network
    bayesgui.sample(before, 40, seed=1).save(user.folder / "cases.csv")
    user.drop(user.folder / "cases.csv")
    user.push("Learn the tables…")
    user.section(StructureSection)
    user.push("Learn the structure")
    assert set(user.network.nodes.dag.arcs()) != set(before.nodes.dag.arcs())
    assert members(user) == SITE and not overlaps(user.network)


def test_a_title_stays_in_view_and_shows_from_afar(user, monkeypatch):
    seen = CanvasReader(user, monkeypatch)
    with_site(user, False)
    user.canvas.look_through(user.canvas.camera.showing(QPointF(200, 100), QPointF(), 2.0))
    user.click(close_button(user, "Site"))
    assert user.canvas.visible_area().contains(rect(user, "Site"))
    user.canvas.zoom(0.05)
    seen.look()
    assert "Site" in [each.text for each in seen.texts]


def test_a_scene_of_some_nodes_ignores_groups(application):
    network = grouped(site(), "Site", "Rock", "Bore", "Flood", closed=True)
    bore, cost, delay = ids(network, "Bore", "Cost", "Delay")
    scene = Scene(network, Scene(network), only={bore: (5, 6), cost: (5, 300), delay: (400, 300)})
    assert scene.keys == [bore, cost, delay] and scene.arcs == [(bore, cost)]
    np.testing.assert_array_equal(scene.boxes[0, :2], (5, 6))
