"""A quantity's card: what it shows, and the findings that it takes."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF

from bayesgui.canvas.camera import Camera
from bayesgui.canvas.painting.badges import badge_box
from bayesgui.canvas.picture import Picture
from bayesgui.document.jobs import at_once
from bayesgui.inference.quantities.curve import certain
from bayesgui.widgets.charts.curve_plot import plot_of
from bayesgui.widgets.theme import theme
from tests.support.curves import exam, face, findings, on_curve
from tests.support.networks import ids
from tests.support.painted import CanvasReader, garden, svg_texts
from tests.support.user import ALT


@pytest.fixture
def reader(user, monkeypatch):
    reader = CanvasReader(user, monkeypatch)
    user.open(exam())
    return reader


def painted(reader, name):
    reader.look()
    return [text.text for text in reader.texts_in(reader.card(name).adjusted(0, -20, 0, 12))]


def test_a_click_on_a_curve_observes_a_round_value_and_another_retracts_it(user, reader):
    assert painted(reader, "Talent") == ["Talent", "100 ± 15 pt", "50", "150 pt"]
    assert painted(reader, "Noise") == ["Noise", "5"]
    user.click(on_curve(user, "Score", 190))
    assert findings(user) == ["Score = 190 pt"]
    assert "190 pt" in painted(reader, "Score")
    assert "125.7 ± 9.0 pt" in painted(reader, "Talent")
    xs, _ = reader.pixels.where(theme().text, reader.card("Score").adjusted(0, 45, 0, -40))
    assert xs.mean() == pytest.approx(reader.place(on_curve(user, "Score", 190)).x(), abs=2)
    assert face(user, "Talent").plot.earlier.heights
    assert not any(face(user, "Tries").plot.earlier)
    assert user.window.evidence_strip.probability.text().startswith("Density of the evidence")
    assert "125.7 ± 9.0 pt" in [text.text for text in svg_texts(at_once(Picture(user.document).svg()))]
    user.click(on_curve(user, "Score", 190))
    assert findings(user) == []


def test_a_drag_enters_a_range_which_is_open_past_the_end(user, reader):
    user.drag(on_curve(user, "Talent", 120), on_curve(user, "Talent", 90))
    assert findings(user) == ["Talent between 90 and 120 pt"]
    assert user.window.evidence_strip.probability.text() == "This happens in 65.6% of cases"
    card = user.canvas.frame().card(ids(user.network, "Talent"))
    user.click(
        user.on_scene(badge_box(card, user.canvas.camera.detail).center() + user.box("Talent").topLeft())
    )
    assert findings(user) == []
    user.drag(on_curve(user, "Talent", 120), on_curve(user, "Talent", 1000) + QPoint(30, 0))
    assert findings(user) == ["Talent ≥ 120 pt"]
    user.hold(on_curve(user, "Score", 120), on_curve(user, "Score", 160))
    user.press("Escape")
    user.release(on_curve(user, "Score", 160))
    assert len(findings(user)) == 1


def test_alt_forces_a_value_and_a_count_takes_whole_numbers(user, reader):
    user.click(on_curve(user, "Score", 190), ALT)
    assert "100 ± 15 pt" in painted(reader, "Talent")
    user.click(on_curve(user, "Tries", 2.3))
    assert findings(user) == ["do(Score = 190 pt)", "Tries = 2"]
    assert user.window.evidence_strip.probability.text().endswith("in 32.4% of cases")


def test_alt_forces_a_state_too(user):
    user.open(garden())
    user.observe("Lawn", "wet", ALT)
    assert findings(user) == ["do(Lawn = wet)"]


def test_a_value_is_typed_on_the_card(user, reader):
    user.select("Score")
    user.type(">187.5 pt\n")
    assert findings(user) == ["Score > 187.5 pt"]
    user.double_click(on_curve(user, "Talent", 110))
    user.type("much\n")
    assert "is not a value or a range in pt" in user.notice
    user.press("Ctrl+A")
    user.type("111.5\n")
    assert findings(user) == ["Score > 187.5 pt", "Talent = 111.5 pt"]
    user.press("Ctrl+Z")
    assert findings(user) == ["Score > 187.5 pt"]


def test_a_hidden_quantity_shows_no_number_until_it_is_revealed(user, reader):
    middle = on_curve(user, "Talent", 100)
    user.document.view_state.hide([user.network.nodes.named("Talent")])
    user.click(on_curve(user, "Score", 190))
    assert painted(reader, "Talent") == ["Talent", "Click to guess its mean", "Reveal"]
    user.click(middle)
    user.type("140\n")
    assert findings(user) == ["Score = 190 pt"]
    assert "guess 140 pt" in painted(reader, "Talent")
    user.press("Return")
    assert "125.7 ± 9.0 pt" in painted(reader, "Talent")
    assert len(reader.pixels.where(theme().purple, reader.card("Talent").adjusted(0, 50, 0, 0))[0])


def test_from_afar_a_quantity_has_its_mean_and_its_tint(user, reader):
    user.click(on_curve(user, "Score", 190))
    user.canvas.look_through(Camera.showing(user.canvas.scene.bounds().center(), QPointF(400, 300), 0.25))
    reader.look()
    overview = user.canvas.frame().overview
    assert {"125.7 pt▲", "= 190 pt"} <= {placed.label.figure for placed in overview.placed.values()}
    assert set(overview.tints) == set(ids(user.network, "Talent", "Practice"))


def test_a_rough_curve_shows_its_error(user, reader):
    key = ids(user.network, "Talent")
    rough = replace(certain(100.0), sd=15.0, error=3.0)
    user.document.answer.posteriors.hybrid.curves[key] = rough
    user.document.view_state.hide([user.network.nodes.named("Tries")])  # This makes the cards anew.
    assert {"≈100 ± 15 pt", "rough: may be off by 3.0 pt"} <= set(painted(reader, "Talent"))


@pytest.mark.parametrize(("error", "tags"), [(0.3, []), (3.0, ["refining: may be off by 3.0 pt"])])
def test_while_refining_only_a_large_error_gets_a_tag(user, reader, monkeypatch, error, tags):
    monkeypatch.setattr(type(user.document), "is_refining", True)
    rough = replace(certain(100.0), sd=15.0, error=error)
    user.document.answer.posteriors.hybrid.curves[ids(user.network, "Talent")] = rough
    user.document.view_state.hide([user.network.nodes.named("Tries")])  # This makes the cards anew.
    texts = painted(reader, "Talent")
    assert any(text.startswith("≈100") for text in texts)
    assert [text for text in texts if "may be off" in text] == tags


@pytest.mark.parametrize("value", [0.0, -3.0, 1e-200, 1e140])
def test_any_one_value_gets_an_axis_around_it(value):
    plot = plot_of(certain(value))
    assert plot.low < value < plot.high
    assert plot.round_value_at(0.1) == value
