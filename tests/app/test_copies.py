"""The window at step 1 of a model whose step 0 has other numbers. A plain network hides a mix-up of ids."""

import pytest

from bayesgui import Engine
from bayesgui.app.exports import VIEWS
from bayesgui.panels.analyse.checks import ChecksSection
from bayesgui.panels.analyse.conflict import ConflictSection
from bayesgui.panels.explain.bayes_rule import BayesRuleSection
from bayesgui.panels.explain.independences import IndependencesSection
from bayesgui.panels.explain.paths import PathsSection
from bayesgui.panels.explain.why import WhySection
from bayesgui.panels.selection.evidence import EvidenceSection, WayOfKnowing
from bayesgui.panels.selection.highlight import HighlightSection
from bayesgui.wording import percentages
from tests.support.networks import example
from tests.support.reports import report_of
from tests.support.time_models import repeated, umbrella
from tests.support.user import texts


@pytest.fixture
def doubled(user):
    """Someone who is at the second of two steps of the computer-failure example."""
    user.open(repeated(example("computer-failure")))
    user.press("PgDown")
    return user


def flat_names(user, keys):
    return {user.network.flat.nodes[key].name for key in keys}


def test_a_click_observes_the_copy_in_view_and_the_exports_show_it(doubled):
    user = doubled
    user.observe("Computer", "fails")
    assert flat_names(user, user.network.evidence) == {"Computer_1"}
    beliefs = Engine(user.network).posteriors({"Computer_1": "fails"})
    other, in_view = (percentages(list(beliefs[name].values())) for name in ("Light", "Light_1"))
    assert user.reads("Light") == in_view != other
    assert in_view[0] in VIEWS["svg"].contents(user.document).decode()
    assert "Computer (step 1) = fails" in report_of(user)

    user.command("outline")
    outline = user.window.outline
    lines = [outline.topLevelItem(i) for i in range(outline.topLevelItemCount())]
    (light,) = (line for line in lines if line.text(0) == "Light (step 1)")
    assert light.text(1).split()[-1] in in_view
    user.push("Previous step")
    assert light.text(0) == "Light (step 0)" and light.text(1).split()[-1] in other


def test_clicks_on_results_enter_and_retract_at_their_step(doubled):
    user = doubled
    user.select("Malfunction")
    user.click(user.cell(user.section(ChecksSection).view, 0, 3))
    user.choose("fails")
    assert flat_names(user, user.network.evidence) == {"Computer_1"}
    user.observe("Light", "fails")
    user.click(user.cell(user.section(ConflictSection).view, 0, 3))
    assert len(user.network.evidence) == 1


def test_a_belief_is_set_on_the_copy_in_view(doubled):
    user = doubled
    user.observe("Light", "fails")
    user.select("Computer")
    user.section(EvidenceSection).choose(WayOfKnowing.BELIEF)
    user.type("0.3\n")
    user.push("Apply")
    assert user.reads("Computer") == ["30.0%", "70.0%"]


def test_a_finding_that_is_impossible_at_its_step_is_refused(doubled):
    user = doubled
    user.observe("Electricity", "fails")
    user.observe("Light", "works")
    assert user.notice.endswith("The finding was not entered.")
    assert flat_names(user, user.network.evidence) == {"Electricity_1"}


def test_a_blanket_names_its_members_at_other_steps_and_leads_there(user):
    user.open(umbrella())
    user.press("PgDown", "PgDown", "Ctrl+2")
    user.select("Rain")
    assert user.tags() == {"Umbrella": "child", "Rain": "parent: day 1 · child: day 3"}
    section = user.section(HighlightSection)
    assert section.meaning.text().endswith("At other steps it has Rain (day 1 and 3).")
    user.click(user.cell(section.list, 0))
    assert (user.selected, user.document.in_view.step) == ({"Rain"}, 1)


def test_paths_and_independences_go_through_time(user):
    user.open(umbrella())
    user.select("Rain", "Umbrella")
    paths = user.section(PathsSection)
    user.pick(paths.offset, "day 4")
    assert paths.verdict.text().startswith("Rain (day 0) and Umbrella (day 4) are linked")
    user.click(user.cell(paths.separators, 0))
    assert "are independent, given Rain (day " in paths.verdict.text()

    user.press("Ctrl+PgDown", "Ctrl+PgDown")
    user.click(user.cell(user.section(IndependencesSection).list, 0))
    assert flat_names(user, user.network.given) == {"Rain_1"}
    meaning = user.section(HighlightSection).meaning.text()
    assert "It cannot move Rain (day 0) and Umbrella (day 0 and 1)." in meaning


def test_the_explanation_and_bayes_rule_follow_the_step_in_view(user):
    user.open(umbrella())
    user.observe("Umbrella", "yes")
    user.press("PgDown")
    user.select("Rain")
    why = user.section(WhySection)
    assert why.headline.text() == "Umbrella (day 0) = yes raised it from 50.0% to 62.7%."
    rule = user.section(BayesRuleSection)
    assert rule.picker.hypothesis.currentText() == "Rain (day 1)"
    assert texts(rule.table)[0][1:] == ["0.5", "0.69", "0.345", "0.6273"]
