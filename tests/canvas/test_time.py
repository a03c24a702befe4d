"""Time on the canvas: the step in view, delayed arcs, beliefs over the steps and the unrolled view."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF

import bayesgui
from bayesgui.analysis.highlights import Mode
from bayesgui.app.start.thumbnails import thumbnail_of
from bayesgui.canvas.geometry import curves
from bayesgui.canvas.geometry.delays import LABEL
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.painting.course import course_box
from bayesgui.canvas.painting.quantity import plot_box
from bayesgui.canvas.picture import Picture
from bayesgui.document.jobs import at_once
from bayesgui.formats.native.drawing import read_drawing
from bayesgui.model import Look, Network, Node, Nodes, Table, Timing
from bayesgui.model.edits import appearance, arrangement, grouping, structure, time
from bayesgui.model.timeline import at_step, earlier
from bayesgui.widgets.charts import steps_plot
from bayesgui.wording import percentages
from tests.support.networks import ids
from tests.support.painted import CanvasReader, svg_texts
from tests.support.time_models import coupled_chains, tracking, umbrella, unrolled_by_hand
from tests.support.user import ALT, CTRL


def pair():
    """Cause → Effect, without time, and so close that the upper card has no room to grow."""
    cause = Node("Cause")
    effect = Node("Effect")
    network = Network(Nodes([cause, effect]), {cause.id: Look((0, 0)), effect.id: Look((0, 130))})
    return structure.add_arc(network, (cause.id, effect.id))


def on_step(user, name, step):
    card = user.canvas.frame().card(ids(user.network, name))
    box = course_box(card).translated(user.box(name).topLeft())
    return user.on_scene(QPointF(steps_plot.step_x(box, card.course.steps, step), box.center().y()))


def on_copy(user, name, step, offset=(40, 17)):
    key = at_step(ids(user.network, name), step)
    return user.on_scene(user.canvas.scene.rect(key).topLeft() + QPointF(*offset))


def texts_on(seen, name):
    seen.look()
    return [each.text for each in seen.texts_in(seen.card(name))]


def test_a_card_shows_and_takes_findings_at_the_step_picked_on_it(user, monkeypatch):
    seen = CanvasReader(user, monkeypatch)
    user.open(umbrella())
    rain, seen_key = ids(user.network, "Rain", "Umbrella")
    user.observe("Umbrella", "yes")
    user.click(on_step(user, "Rain", 2))
    assert "observed" not in " ".join(texts_on(seen, "Umbrella"))
    user.observe("Umbrella", "no")
    assert list(user.network.evidence) == [seen_key, at_step(seen_key, 2)]
    assert [hop.arc for hop in user.canvas.ripple.hops][:2] == [(rain, seen_key), (earlier(rain, 1), rain)]

    exact = bayesgui.Engine(unrolled_by_hand(user.network)).posteriors(
        {"Umbrella": "yes", "Umbrella_2": "no"}
    )
    user.drag(on_step(user, "Rain", 0), on_step(user, "Rain", 4))
    assert {*percentages(list(exact["Rain_4"].values())), "day 4 · forecast"} <= set(texts_on(seen, "Rain"))
    box = course_box(user.canvas.frame().card(rain)).translated(seen.card("Rain").topLeft())
    for step, name in enumerate(["Rain", "Rain_1", "Rain_2"]):
        x = round(steps_plot.step_x(box, 6, step))
        xs, _ = seen.pixels.where(steps_plot.state_colours(2)[0], QRectF(x, box.top(), 1, box.height() + 1))
        assert len(xs) == pytest.approx(exact[name]["yes"] * box.height(), abs=1.5)

    # An intervention cuts the arc into its own step only, and a hidden card has nothing to give away.
    user.observe("Rain", "yes", ALT)
    seen.look()
    assert "cut" in [each.text for each in seen.texts]
    user.press("PgUp")
    user.select("Rain")
    user.press("H")
    seen.look()
    assert "cut" not in [each.text for each in seen.texts]
    assert user.reads("Rain") == [] and user.canvas.frame().card(rain).course.bands is None
    user.hover(on_step(user, "Rain", 1))
    assert "%" not in user.canvas._tip()


def test_a_curve_takes_its_value_at_the_step_in_view(user):
    user.open(tracking())
    position, reading = ids(user.network, "Position", "Reading")
    user.click(on_step(user, "Position", 1))
    middle = plot_box(user.canvas.frame().card(reading)).center() + QPointF(20, 0)
    user.click(user.on_scene(user.box("Reading").topLeft() + middle))
    [(key, finding)] = user.network.evidence.items()
    assert key == at_step(reading, 1) and finding.value
    # The position has a variance of 1 and then 5, and the reading's is 1 more.
    assert user.canvas.frame().card(position).course.line == pytest.approx(
        np.array([1, 5, 5]) / 6 * finding.value
    )
    user.press("PgDown")
    assert user.canvas.frame().card(reading).finding is None


def test_dragging_makes_moves_and_offers_delayed_arcs(user, monkeypatch):
    seen = CanvasReader(user, monkeypatch)
    user.open(pair())
    cause, effect = ids(user.network, "Cause", "Effect")
    user.drag(user.handle("Cause"), user.handle("Cause") - QPoint(14, 0))
    assert not user.network.nodes.has_time
    user.hold(user.handle("Cause"), user.handle("Cause") + QPoint(80, 0))
    user.hover(user.title("Cause"))
    user.release(user.title("Cause"))
    assert user.network.nodes.delayed_arcs == [(earlier(cause, 1), cause)]
    assert user.box("Effect").top() > user.box("Cause").bottom() + 20
    user.press("Ctrl+Z")
    assert not user.network.nodes.has_time and user.box("Effect").top() == 130

    user.drag(user.handle("Effect"), user.title("Cause"))
    assert "cycle" in user.notice
    user.push("Make it an arc from the previous step")
    assert user.network.nodes.delayed_arcs == [(earlier(effect, 1), cause)]
    seen.look()
    [label] = [each for each in seen.texts if each.text == "t−1"]
    user.click(user.within(user.canvas.viewport(), label.place.toPoint()))
    assert user.document.selection.arc == (earlier(effect, 1), cause)
    _, head = user.canvas.scene.arc_ends(user.document.selection.arc)
    user.drag(user.on_scene(head), user.title("Effect"))
    assert user.network.nodes.delayed_arcs == [(earlier(effect, 1), effect)]
    user.press("Del")
    assert user.network.nodes.delayed_arcs == []


def test_the_keyboard_adds_delayed_arcs(user):
    user.open(pair())
    cause, effect = ids(user.network, "Cause", "Effect")
    user.select("Effect")
    user.press("A")
    user.type("Cause\n")
    assert "cycle" in user.notice and not user.network.nodes.has_time
    user.press("Return")
    assert user.canvas.hasFocus() and user.selected == {"Cause"}
    user.press("A")
    user.type("Cause\n")
    assert user.network.nodes.delayed_arcs == [(earlier(effect, 1), cause), (earlier(cause, 1), cause)]


def test_the_unrolled_view_shows_paths_through_time_and_changes_nothing(user):
    user.open(umbrella(10_000))
    drawn = user.network
    rain, seen = ids(drawn, "Rain", "Umbrella")
    user.document.show_step(5000)
    user.select("Rain")
    user.document.set_mode(Mode.BLANKET)
    assert user.canvas.frame().emphasis.arcs == {(earlier(rain, 1), rain), (rain, seen)}
    user.press("Ctrl+U")
    tags = {key: text for key, (text, _) in user.canvas.frame().emphasis.tags.items()}
    assert tags == {at_step(rain, 4999): "parent", at_step(rain, 5001): "child", at_step(seen, 5000): "child"}
    user.document.set_mode(Mode.PATHS)
    user.click(on_copy(user, "Umbrella", 5001), CTRL)
    path = [(at_step(rain, 5000), at_step(rain, 5001)), (at_step(rain, 5001), at_step(seen, 5001))]
    assert set(user.canvas.frame().emphasis.arc_colours) == set(path)
    user.drag(on_copy(user, "Rain", 5000), on_copy(user, "Rain", 5000, (90, 60)))
    user.double_click(user.at(10, 10))
    user.drag(user.at(10, 10), on_copy(user, "Rain", 5000))
    assert user.document.selection.items == {rain}
    user.press("Ctrl+A", "Del")
    assert user.network is drawn and user.selected == {"Rain", "Umbrella"}
    assert "Rain (day 5000)" in [each.text for each in svg_texts(at_once(Picture(user.document).svg()))]
    user.click(on_copy(user, "Umbrella", 4999, (80, 43)))
    assert list(user.network.evidence) == [at_step(seen, 4999)]
    user.click(on_copy(user, "Rain", 5001))
    assert user.document.in_view.step == 5001
    user.press("Esc")
    assert user.canvas.scene.keys == [rain, seen] and not user.document.view_state.is_unrolled


def test_groups_the_focus_view_and_pictures_keep_time(user):
    network = coupled_chains(4, chains=2)
    first, second = ids(network, "X0", "X1")
    outside = Node("Climate")
    end = Node("Outcome")
    network = structure.add_node(network, outside, Look((0, -200)))
    network = structure.add_node(network, end, Look((600, 0)))
    network = structure.add_arc(network, (outside.id, first))
    network = network.with_nodes(replace(end, timing=Timing.END))
    network = time.set_feeds_only_first(network, outside.id, True, lambda _: np.array([0.5, 0.5]))
    start = network.nodes[first]
    user.open(network.with_nodes(replace(start, definition=Table([[0.2, 0.3, 0.5], [0.6, 0.3, 0.1]]))))
    texts = [each.text for each in svg_texts(at_once(Picture(user.document).svg()))]
    assert texts.count("t−1") == 3 and {"step 0 only", "after the last step"} <= set(texts)
    user.select("X1")
    user.press("F")
    assert (earlier(first, 1), second) in user.canvas.scene.arcs
    user.press("Esc", "PgDown")
    user.observe("S0", "b")
    user.select("X0", "S0")
    user.press("Ctrl+G", "Return")
    [group] = user.network.groups
    user.document.apply("Close", lambda network: grouping.set_closed(network, [group], True))
    assert {(earlier(first, 1), first), (earlier(first, 1), second)} <= set(user.canvas.scene.arcs)
    card = user.canvas.frame().group_card(group)
    assert (card.size, card.rows[0][:2]) == ("step 1", ("S0", "b"))
    user.press("PgUp")
    assert not any(row.is_finding for row in user.canvas.frame().group_card(group).rows)


@pytest.mark.parametrize("corner", [(420, 0), (0, 260), (330, 230), (-400, -60)])
def test_arcs_between_the_same_cards_keep_apart(corner):
    network = pair()
    cause, effect = ids(network, "Cause", "Effect")
    for tail, lag, head in [
        (cause, 1, effect),
        (cause, 2, effect),
        (effect, 1, cause),
        (cause, 1, cause),
        (cause, 3, cause),
    ]:
        network = structure.add_arc(network, (earlier(tail, lag), head))
    scene = Scene(appearance.place(network, {effect: corner}))
    for first, second in combinations(curves.points_along(scene.curves, 41)[:, 8:-8], 2):
        assert np.linalg.norm(first[:, None] - second, axis=2).min() > 9
    for first, second in combinations(scene.lag_spots, 2):
        assert (abs(first - second) >= LABEL).any()
    for arc, spot in zip(scene.arcs[1:], scene.lag_spots, strict=True):
        assert scene.arc_at(QPointF(*spot), 1) == arc and scene.key_at(QPointF(*spot), 8) is None


def test_arranging_follows_delayed_arcs_and_leaves_room_for_loops():
    network = coupled_chains(3, chains=3)
    scene = Scene(arrangement.rearranged(network, arrangement.arranged_positions(network)))
    loops = curves.bounds(scene.curves[scene.delays.first_loop :])
    assert len(loops) == 3
    for left, top, right, bottom in loops.tolist():
        assert len(scene.keys_in(QRectF(left, top, right - left, bottom - top).adjusted(-16, 0, 16, 0))) == 1
    tops = [scene.rect(key).top() for key in ids(network, "X0", "X1", "X2")]
    assert tops == sorted(tops) and tops[0] < tops[2]


def test_a_thumbnail_keeps_the_delayed_arcs(tmp_path):
    bayesgui.save(coupled_chains(3, chains=2), tmp_path / "chains.bayesgui")
    thumbnail = thumbnail_of(read_drawing((tmp_path / "chains.bayesgui").read_text("utf-8")))
    assert [dot.delayed_parents for dot in thumbnail.dots] == [[0], [], [0, 2], []]


def test_thinning_keeps_the_means_and_the_extremes():
    values = np.arange(10.0)
    assert steps_plot.thinned(values, 4).tolist() == [0.5, 3, 5.5, 8]
    assert steps_plot.thinned(values, 4, np.maximum).tolist() == [1, 4, 6, 9]
    assert steps_plot.thinned(np.stack([values, -values], axis=1), 2).tolist() == [[2, -2], [7, -7]]
