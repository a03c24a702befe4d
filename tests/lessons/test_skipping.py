"""Each step builds on the one before, whether the student did that, skipped it or went back to it."""

from dataclasses import replace

import pytest

from bayesgui.analysis.highlights import Mode
from bayesgui.lessons.goals import Goal, Situation, remaining
from bayesgui.lessons.lesson import bundled
from bayesgui.lessons.skipping import carried_out
from bayesgui.model import Network
from tests.support.networks import arcs, rows

EXPLAINING_AWAY, FACTORISATION, CONFOUNDING = 2, 5, 9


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


def test_a_clicker_does_a_presented_step_then_reveals_and_then_goes_on(user):
    bar = begin(user, CONFOUNDING)
    user.press("PgDown")
    assert not bar.done
    user.press("F5", "PgDown")
    assert "93% against 87%" in bar.text.text() and "73% against 69%" in bar.text.text()
    assert [round(100 * row[0]) for row in rows(user.network, "Cured")] == [93, 87, 73, 69]
    user.press("PgDown", "PgDown")
    assert bar.to_do.text() == "To do: reveal Cured" and user.reads("Cured") == []
    user.press("PgDown")
    assert bar.text.text().startswith("It fell, to 78.0%")
    user.press("PgDown", "PgUp")
    assert bar.step_index == 1 and not user.network.evidence


def test_a_clicker_makes_one_move_at_a_time_so_that_each_is_explained(user):
    begin(user, CONFOUNDING)
    for _ in range(4):
        user.push("Skip")
    user.press("F5", "PgDown", "PgDown", "PgDown")
    headline = user.window.presentation.headline.text()
    assert "instead of just seeing it" in headline and headline.endswith("from 78.0% to 83.3%.")


def test_a_presented_step_that_needs_the_side_panel_says_how_to_get_it(user):
    bar = begin(user, FACTORISATION)
    user.press("F5")
    assert bar.to_do.text().startswith("To do: press Esc to get the side panel back and open")
    user.press("Esc")
    assert "Esc" not in bar.to_do.text()


def test_a_lesson_is_presented_in_large_type(user):
    bar = begin(user, EXPLAINING_AWAY)
    usual = bar.text.fontMetrics().height()
    user.press("F5")
    assert bar.text.fontMetrics().height() > 1.3 * usual
    user.press("Esc")
    assert bar.text.fontMetrics().height() == usual
