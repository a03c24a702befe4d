"""Totals and decisions of a time model in the window."""

from bayesgui.model import Timing
from bayesgui.panels.analyse.utility_totals import UtilityTotalsSection
from tests.support.networks import ids
from tests.support.painted import grid_texts
from tests.support.time_models import cohort


def test_a_utility_gives_the_step_in_view_and_the_total(user):
    user.open(cohort())
    user.click(user.within(user.window.evidence_strip.utility))
    user.canvas.setFocus()
    user.press("PgDown")
    user.settle()
    card = user.canvas.frame().card(ids(user.network, "Worth"))
    assert (card.utilities, card.footer) == (("0.8835",), "total 5.615")
    section = user.window.panel.section(UtilityTotalsSection)
    assert grid_texts(section.view)[-1] == ["Worth", "0.8835", "5.615"]
    assert "discounted by 3% for each year after the first" in user.text_in(section)


def test_a_count_is_typed_as_a_name_and_undone(user):
    user.open(cohort(3))
    user.double_click(user.at(60, 60))
    user.type("Sick = steps(Health = ill)")
    user.press("Return")
    user.settle()
    sick = user.network.nodes.named("Sick")
    assert sick.timing is Timing.END
    assert round(user.document.answer.posteriors.curve(sick.id).mean, 9) == 0.255
    user.press("Ctrl+Z")
    assert "Sick" not in user.network.nodes.by_name
