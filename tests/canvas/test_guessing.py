"""Predict, then reveal."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage

from bayesgui.canvas.editing.renaming import rename_state
from bayesgui.canvas.painting.columns import track_box
from bayesgui.canvas.picture import Picture
from bayesgui.document.guess import Guess
from bayesgui.document.jobs import at_once
from bayesgui.panels.selection.evidence import EvidenceSection
from tests.support.networks import ids
from tests.support.painted import CanvasReader, garden, grid_texts, in_line_with, svg_texts
from tests.support.user import RIGHT


@pytest.fixture
def seen(user, monkeypatch):
    reader = CanvasReader(user, monkeypatch)
    user.open(garden())
    user.click(user.title("Sky"), button=RIGHT)
    user.choose("Hide and guess")
    return reader


def rows(seen):
    seen.look()
    texts = seen.texts_in(seen.card("Sky"))
    return [in_line_with(texts, state)[1:] for state in ("clear", "grey", "stormy")]


def on_bar(user, state, share):
    track = track_box(user.canvas.frame().card(ids(user.network, "Sky")), state, user.canvas.camera.detail)
    return user.on_scene(
        user.box("Sky").topLeft() + QPointF(track.left() + share * track.width(), track.center().y())
    )


def push(seen, user, word):
    seen.look()
    (button,) = (text for text in seen.texts if text.text == word)
    user.click(user.within(user.canvas.viewport(), button.place.toPoint()))


@pytest.mark.parametrize("steps_out", [0, 2])
def test_a_guess_is_dragged_and_the_answer_is_shown_beside_it(user, seen, steps_out):
    user.press(*["Ctrl+-"] * steps_out)
    user.observe("Lawn", "wet")
    steps = len(user.document.history.done)
    assert rows(seen) == [["?"]] * 3
    user.drag(on_bar(user, 2, 0.3), on_bar(user, 2, 1.5))
    assert rows(seen) == [["0%"], ["0%"], ["100%"]]
    user.click(on_bar(user, 2, 0.5))
    guessed = [text for (text,) in rows(seen)]
    assert [int(text[:-1]) for text in guessed] == pytest.approx([25, 25, 50], abs=1)
    user.select("Hose")
    push(seen, user, "Reveal")
    answers = ["35.9%", "40.0%", "24.0%"]
    assert [set(row) for row in rows(seen)] == [set(pair) for pair in zip(answers, guessed, strict=True)]
    assert user.selected == {"Sky"} and "from 60.0% to 35.9%" in user.text_in(user.window.panel)
    assert len(user.document.history.done) == steps and not user.document.modified
    push(seen, user, "guess ×")
    assert not user.document.view_state.guesses


def test_the_keys_guess_and_reveal_and_new_evidence_ends_the_guess(user, seen):
    user.press("Right", "Shift+Right", "Shift+Right", "3", "Left", "Left")
    assert rows(seen) == [["40%"], ["40%"], ["20%"]] and not user.network.evidence
    user.press("Return")
    assert rows(seen) == [["60.0%", "40%"], ["30.0%", "40%"], ["10.0%", "20%"]]
    user.observe("Lawn", "wet")
    assert rows(seen)[0] == ["35.9%", "24.1"]
    user.press("H", "Escape")
    assert rows(seen) == [["?"]] * 3
    user.press("R")
    assert rows(seen)[0] == ["35.9%", "24.1"]


def test_a_class_guesses_in_presentation_mode(user, seen):
    user.observe("Lawn", "wet")
    user.command("present")
    assert user.window.presentation.is_on
    user.click(on_bar(user, 0, 0.8))
    assert rows(seen) == [["80%"], ["10%"], ["10%"]] and "35.9%" not in user.text_in(user.window)
    push(seen, user, "Reveal")
    assert rows(seen)[0] == ["35.9%", "80%"] and "from 60.0% to 35.9%" in user.text_in(user.window)
    user.press("H")
    assert rows(seen) == [["?"]] * 3 and "35.9%" not in user.text_in(user.window)


def test_escape_takes_a_drag_back(user, seen):
    user.hold(on_bar(user, 0, 0.2), on_bar(user, 0, 0.8))
    user.press("Escape")
    user.release(on_bar(user, 0, 0.8))
    assert rows(seen) == [["?"]] * 3


@pytest.mark.parametrize("steps_out", [0, 2, 6])
def test_a_hidden_card_looks_the_same_whatever_is_believed(user, seen, steps_out):
    def picture():
        inside = seen.card("Sky").adjusted(4, 4, -4, -4).toRect()
        return user.canvas.viewport().grab(inside).toImage().convertToFormat(QImage.Format_RGB32)

    user.press(*["Ctrl+-"] * steps_out)
    user.select("Lawn")
    user.qtbot.wait(150)  # The cards are painted sharply once the zoom has paused.
    seen.look()
    before = picture()
    user.document.view_state.set_previewed((ids(user.network, "Lawn"), 0))
    user.settle()
    assert picture() == before
    user.press("1")
    assert user.network.evidence and picture() == before


def test_no_other_view_gives_it_away(user, seen):
    user.observe("Lawn", "wet")
    section = user.section(EvidenceSection)
    assert [row[1] for row in grid_texts(section.view)[1:]] == ["hidden"] * 3
    assert in_line_with(svg_texts(at_once(Picture(user.document).svg())), "stormy") == ["stormy", "?"]
    user.press("F8")
    line = user.window.outline.topLevelItem(0)
    assert [line.text(1), line.text(3)] == ["clear hidden", "guess ?"]
    for page in ("most probable states", "sensitivity", "bayes"):
        user.command(page)
        assert "Reveal Sky first." in user.text_in(user.window.panel)
    user.command("reveal")
    assert "Reveal Sky first." not in user.text_in(user.window.panel)
    assert [line.text(1), line.text(3)] == ["grey 40.0%", "up 10.0 points"]


def test_a_guess_ends_with_its_states_its_node_or_its_network(user, seen):
    view_state = user.document.view_state
    user.press("Right")
    rename_state(user.canvas, ids(user.network, "Sky"), 0)
    user.type("blue\n")
    assert list(view_state.guesses.values()) == [Guess(("blue", "grey", "stormy"))]
    user.press("Del")
    assert not view_state.hidden and not view_state.guesses
    user.select("Lawn")
    user.press("H")
    user.open(user.network)
    assert not view_state.hidden and not view_state.guesses


def test_states_that_were_not_moved_share_the_remainder():
    guess = Guess(tuple("abcd")).with_share(0, 0.4).with_share(2, 0.3)
    assert guess.shares == pytest.approx((0.4, 0.15, 0.3, 0.15))
    assert guess.with_share(1, 0.65).shares == pytest.approx((0.2, 0.65, 0.15, 0))
    assert guess.with_share(1, 0.1).with_share(3, 0.5).shares == pytest.approx((0.1, 0.1, 0.3, 0.5))


@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_a_guess_is_always_a_distribution(size):
    rng = np.random.default_rng(size)
    guess = Guess(tuple("abcde"[:size]))
    for _ in range(300):
        guess = guess.with_share(int(rng.integers(size)), rng.uniform(-0.3, 1.3))
        assert min(guess.shares) >= 0 and sum(guess.shares) == pytest.approx(1)


def test_no_preview_covers_the_answer_while_the_pointer_rests_on_the_guess(user, seen, qtbot):
    user.drag(on_bar(user, 0, 0.1), on_bar(user, 0, 0.5))
    user.press("R")
    user.hover(on_bar(user, 0, 0.52))
    assert not user.canvas._preview.isActive() and "Preview" not in user.text_in(user.window.statusBar())
    user.hover(on_bar(user, 1, 0.5))
    qtbot.waitUntil(lambda: "Preview" in user.text_in(user.window.statusBar()))


def test_a_presentation_says_how_to_guess_until_the_reason_takes_its_place(user, seen):
    user.observe("Lawn", "wet")
    user.press("F5")
    assert "Drag on the card" in user.text_in(user.window.presentation)
    user.press("R")
    assert user.text_in(user.window.presentation).endswith("less likely.")


def test_escape_ends_the_typing_before_the_presentation(user, seen):
    user.press("F5", "F2")
    user.type("Oops")
    user.press("Esc")
    assert user.window.presentation.is_on and user.canvas.editor.field is None and ids(user.network, "Sky")
    user.press("Esc")
    user.observe("Lawn", "wet")
    assert not user.window.presentation.is_on and user.reads("Lawn") == ["100%", "0%"]


def test_the_explain_tab_leads_from_a_guess_to_a_worksheet(user, seen):
    user.observe("Lawn", "wet")
    user.push("Make a worksheet of this…")
    assert user.network.handover.guessed == {ids(user.network, "Sky")} and "Save PDF…" in user.controls()
    user.press("F6", "R", "Alt+2")
    assert "Make a worksheet of this…" not in user.controls()
