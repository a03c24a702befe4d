"""What the canvas paints, read back from its pixels and its texts."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QTableView

from bayesgui.widgets.theme import mix, theme
from tests.support.painted import CanvasReader, Pixels, garden, grid_texts, in_line_with
from tests.support.user import RIGHT, SHIFT

# P(Sky), and P(Sky | Lawn = wet), which is in proportion to 0.6 × 0.23, 0.3 × 0.5125 and 0.1 × 0.9225.
PRIOR = {"clear": 0.6, "grey": 0.3, "stormy": 0.1}
GIVEN_WET = {"clear": 0.138 / 0.384, "grey": 0.15375 / 0.384, "stormy": 0.09225 / 0.384}


@pytest.fixture
def seen(user, monkeypatch):
    reader = CanvasReader(user, monkeypatch)
    user.open(garden())
    return reader


def row_of(seen, name, state, height=6):
    """Return a strip across the card, at the height where the state's name is painted."""
    card = seen.card(name)
    (text,) = (each for each in seen.texts_in(card) if each.text == state)
    return QRectF(card.left() + 2, text.place.y() - height / 2, card.width() - 4, height)


def bar_in(seen, row, bar_colour, track_colour):
    """Return where the bar starts, where it ends, and where its track ends."""
    bar, _ = seen.pixels.where(bar_colour, row)
    track, _ = seen.pixels.where(track_colour, row)
    return bar.min(), bar.max() + 1, track.max() + 1


@pytest.mark.parametrize("large_print", [False, True])
def test_the_rows_of_a_card_keep_name_figure_and_bar_together(user, seen, large_print):
    colours = theme().accent, theme().raised
    if large_print:
        user.press("Ctrl+-", "Ctrl+-")
        colours = mix(theme().accent, theme().surface, 0.36), theme().canvas

    def check(beliefs):
        seen.look()
        for state, belief in beliefs.items():
            assert in_line_with(seen.texts_in(seen.card("Sky")), state)[:2] == [state, f"{belief:.1%}"]
            start, end, full = bar_in(seen, row_of(seen, "Sky", state, height=12), *colours)
            # What a bar has gained is in another colour.
            assert (end - start) / (full - start) == pytest.approx(min(belief, PRIOR[state]), abs=0.03)

    check(PRIOR)
    user.observe("Lawn", "wet")
    check(GIVEN_WET)


def test_a_tick_shows_each_prior(user, seen):
    user.observe("Lawn", "wet")
    seen.look()
    for state, prior in PRIOR.items():
        row = row_of(seen, "Sky", state)
        start, _, full = bar_in(seen, row, theme().accent, theme().raised)
        above_bar = seen.pixels.darkness(QRectF(start, row.center().y() - 8, full - start, 1))
        assert above_bar.argmax() / (full - start) == pytest.approx(prior, abs=0.03)


def test_the_arrowhead_is_at_the_child(user, seen):
    seen.look()
    for parent, child in (("Sky", "Lawn"), ("Hose", "Lawn"), ("Lawn", "Shoes")):
        tail, head = (seen.place(user.arc(parent, child, share)) for share in (0, 1))
        assert seen.card(child).adjusted(-4, -4, 4, 4).contains(head)
        xs, ys = seen.pixels.where(theme().arc)
        at_tail, at_head = ((np.hypot(xs - end.x(), ys - end.y()) < 14).sum() for end in (tail, head))
        assert at_head > at_tail + 15


def test_the_blanket_gives_each_node_the_tag_and_colour_of_its_role_and_fades_the_rest(user, seen):
    def check(name, role, colour):
        card = seen.card(name)
        (tag,) = (each for each in seen.texts_in(card.adjusted(0, -20, 0, 20)) if each.text == role)
        around_tag = QRectF(tag.place - QPointF(20, 8), tag.place + QPointF(20, 8))
        left_rim = QRectF(card.left() - 3, card.center().y(), 6, 10)
        for box in (around_tag, left_rim):
            assert len(seen.pixels.where(colour, box)[0]) >= 10

    def has_strong_bars(name):
        return len(seen.pixels.where(theme().accent, seen.card(name).adjusted(8, 8, -8, -8))[0]) > 0

    user.push("Markov blanket")
    user.select("Sky")
    seen.look()
    check("Lawn", "child", theme().green)
    check("Hose", "co-parent", theme().orange)
    assert [name for name in user.network.names if not has_strong_bars(name)] == ["Shoes"]
    user.select("Shoes")
    seen.look()
    check("Lawn", "parent", theme().purple)


def test_a_forced_distribution_shows_on_the_card(user, seen):
    user.click(user.title("Hose"), button=RIGHT)
    user.choose("Intervene", "With a distribution…")
    user.type("0.3")
    user.press("Return")
    user.push("Apply")
    seen.look()
    assert {"forced", "30.0%", "70.0%"} <= {each.text for each in seen.texts_in(seen.card("Hose"))}


def test_a_badge_names_the_kind_of_each_finding(user, seen):
    user.observe("Shoes", "muddy")
    user.observe("Sky", "grey", SHIFT)
    user.click(user.title("Hose"), button=RIGHT)
    user.choose("Intervene", "on")
    seen.look()
    badges = {
        name: {each.text for each in seen.texts_in(seen.card(name))} & {"observed", "narrowed", "forced"}
        for name in user.network.names
    }
    assert badges == {"Sky": {"narrowed"}, "Hose": {"forced"}, "Lawn": set(), "Shoes": {"observed"}}


def test_a_chip_retracts_its_own_finding(user, seen):
    for name, state in (("Sky", "grey"), ("Hose", "on"), ("Shoes", "muddy")):
        user.observe(name, state)
    user.push("Hose = on  ×")
    seen.look()
    observed = [
        name
        for name in user.network.names
        if "100%" in [each.text for each in seen.texts_in(seen.card(name))]
    ]
    assert observed == ["Sky", "Shoes"]


def test_a_preview_outlines_each_bar_as_it_would_be(user, seen, qtbot):
    seen.look()
    user.hover(user.state("Lawn", "wet"))
    qtbot.waitUntil(lambda: "Preview" in user.text_in(user.window.statusBar()))
    previewed = Pixels(user.canvas.viewport())
    for state, belief in GIVEN_WET.items():
        row = row_of(seen, "Sky", state)
        start, _, full = bar_in(seen, row, theme().accent, theme().raised)
        outline, _ = previewed.where(theme().orange, row_of(seen, "Sky", state, height=20))
        assert outline.max() == pytest.approx(start + belief * (full - start), abs=4)


def test_compared_scenarios_keep_their_own_columns_and_colours(user, seen):
    user.observe("Lawn", "wet")
    user.open(replace(user.network, scenarios={"Wet": user.network.evidence}, evidence={}))
    user.push("Analyse ▾")
    user.choose("Scenarios")
    seen.look()
    (view,) = (each for each in user.window.findChildren(QTableView) if each.accessibleName() == "Comparison")
    headings, *lines = grid_texts(view)
    assert headings[1] == "Wet" and ["Sky = clear", "35.9%", "60.0%"] in lines

    (legend,) = (each.place for each in seen.texts if each.text == "1. Wet")
    assert len(seen.pixels.where(theme().accent, QRectF(legend.x() - 20, legend.y() - 8, 40, 16))[0]) > 100
    for state, belief in GIVEN_WET.items():
        start, end, full = bar_in(seen, row_of(seen, "Sky", state, height=12), theme().accent, theme().raised)
        assert (end - start) / (full - start) == pytest.approx(belief, abs=0.03)
