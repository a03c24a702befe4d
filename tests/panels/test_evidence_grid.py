from PySide6.QtWidgets import QApplication

from tests.support.time_models import cohort, tracking, umbrella
from tests.support.user import SHIFT, texts


def opened(user, network):
    user.open(network)
    user.press("Ctrl+E")
    return user.window.evidence_drawer.grid


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")


def test_typing_clearing_and_copying_follow_the_step_in_view(user):
    grid = opened(user, umbrella())
    user.click(user.cell(grid.view, 1, 0))
    user.type("y\nYES\nn\nmaybe\n")
    assert "“maybe” is no state of Umbrella" in user.text_in(grid)
    user.press("Escape")
    assert texts(grid.view)[1] == ["yes", "yes", "no", "", "", ""]
    assert user.document.in_view.step == 3

    user.click(user.cell(grid.view, 1, 1))
    user.click(user.cell(grid.view, 1, 3), SHIFT)
    user.press("Ctrl+C", "Delete")
    assert len(user.network.nodes) == 2
    user.document.show_step(4)
    user.press("Up", "Ctrl+V")
    assert texts(grid.view) == [["", "", "", "", "yes", "no"], ["yes", "", "", "", "", ""]]

    evidence = user.network.evidence
    user.press("Ctrl+A", "Ctrl+X")
    assert not user.network.evidence
    user.press("Ctrl+V")
    assert user.network.evidence == evidence


def test_a_paste_asks_adds_steps_and_is_one_undo_step(user, set_locale):
    set_locale("de_DE")
    grid = opened(user, tracking(2))
    before = user.network
    paste(user, "Log\r\n\r\nStep\treading\r\n1\t0,5\r\n2\t-2,5\r\n3\t>2\r\n")
    assert user.network is before
    user.push("“1” is step 0")
    user.push("Add 1 step")
    assert texts(grid.view)[1] == ["0,5", "-2,5", ">2"]
    assert user.notice == "Pasted 3 findings, from step 0 to step 2."
    assert not user.document.answer.before.evidence  # The cards show what the whole paste changed.
    user.press("Ctrl+Z")
    assert user.network == before


def test_a_paste_that_is_wrong_or_impossible_enters_nothing(user):
    grid = opened(user, cohort())
    paste(user, "well\nill\npoorly")
    assert "Row 3, column 1: “poorly” is no state of Health" in user.text_in(grid)
    paste(user, "well\ndead\n\nill")
    assert "Health (year 1) = dead and Health (year 3) = ill cannot both be true." in user.notice
    paste(user, "Year\tHealth\n0\twell\n9\tdead\n11\till")
    user.push("Add 2 steps")
    assert user.notice.endswith("cannot both be true. Nothing was pasted.")
    assert not user.network.evidence and not user.document.history.done

    user.press("Ctrl+T")
    assert user.window.table_drawer.is_open and not grid.isVisible()


def test_a_completed_state_is_entered_by_a_click_elsewhere(user):
    grid = opened(user, umbrella())
    for step, typed in enumerate(("yes", "n")):
        user.click(user.cell(grid.view, 1, step))
        user.type(typed)
    user.click(user.cell(grid.view, 0, 4))
    assert texts(grid.view)[1] == ["yes", "no", "", "", "", ""]


def test_forecast_goes_past_the_findings_and_adds_steps_if_none_is_left(user):
    grid = opened(user, umbrella())
    user.click(user.cell(grid.view, 1, 0))
    user.type("yes\nno\n")
    user.click(user.cell(grid.view, 1, 0))
    user.push("Forecast")
    assert (user.document.in_view.step, user.network.nodes.timeline.steps) == (2, 6)
    user.click(user.cell(grid.view, 1, 5))
    user.type("yes\n")
    before = user.network
    user.push("Forecast")
    assert (user.document.in_view.step, user.network.nodes.timeline.steps) == (6, 16)
    assert user.network.evidence == before.evidence and "10 steps were added" in user.notice
    user.press("Ctrl+Z")
    assert user.network == before
