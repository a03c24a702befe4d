"""Each step builds on the one before, whether the student did that, skipped it or went back to it."""

from dataclasses import replace

import pytest

from bayesgui.analysis.highlights import Mode
from bayesgui.lessons.goals import Goal, Situation, remaining
from bayesgui.lessons.lesson import bundled
from bayesgui.lessons.skipping import carried_out
from bayesgui.model import Network
from tests.support.networks import arcs

EXPLAINING_AWAY, CONFOUNDING = 2, 9


def begin(user, number):
    user.click(user.cell(user.window.start_page.lessons, number))
    return user.window.lesson


@pytest.mark.parametrize("number", range(len(bundled())))
def test_a_skipped_step_is_done_for_the_student(user, number):
    bar = begin(user, number)
    for step in bar.script.steps[:-1]:
        user.push("Skip")
        # The next step may have hidden a node again.
        left = remaining(step.until, replace(bar._situation(), hidden=frozenset()))
        assert list(left) == [] and not bar.done and not user.notice, step.ask


def test_after_a_skip_the_click_that_is_asked_for_finishes_the_step(user):
    bar = begin(user, CONFOUNDING)
    for _ in range(3):
        user.push("Skip")
    assert bar.text.text() == "Keep the stone large, and click “A” on Treatment."
    user.observe("Treatment", "A")
    assert bar.text.text().startswith("Up to 73.0%")
    user.push("Back")
    assert bar.to_do.text() == "To do: observe Size = large and observe Treatment = B"


def test_a_step_that_cannot_be_done_any_more_says_why_and_is_passed(user):
    bar = begin(user, EXPLAINING_AWAY)
    user.push("Skip")
    user.select("Computer")
    user.press("Del")
    user.push("Skip")
    assert user.notice == "The lesson needs a node called “Computer”." and bar.step_index == 2


def test_a_step_that_brings_time_into_a_network_is_skipped():
    goal = Goal(
        nodes=["Rain", "Wet"],
        arcs=["Rain -> Wet", "Rain -> Rain_1"],
        steps=4,
        tables={"Rain_1": [[0.7, 0.3], [0.2, 0.8]]},
        evidence={"Wet_3": "no"},
        do={"Rain_1": "yes"},
        given=["Rain_2"],
    )
    before = Situation(Network(), None, set(), Mode.OFF, {})
    network = carried_out(goal, before, prior=None)
    assert list(remaining(goal, replace(before, network=network))) == []
    assert "Rain>Wet" in arcs(network)


def test_a_step_does_not_give_away_what_the_teacher_has_hidden(user):
    bar = begin(user, EXPLAINING_AWAY)
    user.push("Skip")
    user.push("Skip")
    user.press("H")
    user.observe("Light", "fails")
    assert "fell" not in bar.text.text() and bar.to_do.text() == "To do: reveal Malfunction"
    user.press("R")
    assert "Malfunction fell to 32.2%" in bar.text.text()


def test_a_lesson_is_presented_in_large_type(user):
    bar = begin(user, EXPLAINING_AWAY)
    usual = bar.text.fontMetrics().height()
    user.press("F5")
    assert bar.text.fontMetrics().height() > 1.3 * usual
    user.press("Esc")
    assert bar.text.fontMetrics().height() == usual
