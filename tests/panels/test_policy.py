"""Findings that wait for a decision, the policy's tree and the price of information, in the window."""

from PySide6.QtGui import QGuiApplication

from bayesgui.panels.analyse.checks import ChecksSection
from bayesgui.panels.analyse.information import InformationSection
from bayesgui.panels.analyse.policy import PolicySection
from bayesgui.panels.analyse.policy_tree import PolicyTreeSection
from bayesgui.panels.analyse.sensitivity import SensitivitySection
from bayesgui.panels.explain.bayes_rule import BayesRuleSection
from bayesgui.widgets.theme import theme
from tests.inference.test_limited_memory import diagram
from tests.support.curves import findings, on_curve
from tests.support.hybrid_diagrams import with_decision, with_utility
from tests.support.networks import example, ids
from tests.support.painted import Pixels
from tests.support.quantities import written


def texts(view):
    return [[cell.text for cell in line] for line in view.grid.lines]


def test_a_click_after_an_open_decision_offers_its_best_option_as_one_step(user):
    user.open(example("oil-wildcatter"))
    user.observe("Result", "closed")
    assert "The best option of Test is “test”." in user.notice and not findings(user)
    user.press("Escape")
    assert not user.notice and not user.document.history.done
    user.observe("Result", "closed")
    user.press("Return")
    assert findings(user) == ["Test = test", "Result = closed"]
    user.press("Ctrl+Z")
    assert not findings(user) and not user.document.history.done


def test_the_offer_says_when_a_choice_is_not_simply_the_best(user):
    user.open(
        diagram(
            Sign=("", [0.3, 0.7]),
            D=("Sign", 2),
            After=("D", [[0.5, 0.5, 0, 0], [0, 0.5, 0.5, 0]]),
            U=("Sign D", [[5, 0], [0, 4]]),
        )
    )
    user.observe("After", "d")
    assert "was not entered" in user.notice
    user.observe("After", "a")
    assert "Of the options that allow it, “a” is the best." in user.notice
    user.observe("After", "b")
    assert "depends on Sign, not yet known" in user.notice
    user.push("Choose it and enter the finding")
    assert findings(user) == ["D = b", "After = b"]


def test_a_node_after_an_open_decision_is_a_target_on_the_pages(user):
    user.open(example("oil-wildcatter"))
    user.select("Result")
    for kind in (ChecksSection, SensitivitySection):
        assert "so these figures assume the choices that are best now" in user.text_in(user.section(kind))
    user.select("Oil")
    section = user.section(BayesRuleSection)
    assert "Result comes after the decision Test" in section.context.text()
    # No structure shows at 60% of the dry sites, and half of all sites are dry.
    assert section.tree.levels[2][0][0] / section.tree.levels[0][0][0] == 0.3


def test_a_click_on_a_curve_after_an_open_decision_makes_the_same_offer(user):
    network = with_decision(written("Demand = Normal(20, 5)"), "Size", ["small", "large"])
    network = written("Profit | Size = Normal(4, 1) ; Normal(Demand - 15, 1)", network=network)
    user.open(with_utility(network, "Payoff", "Profit"))
    user.click(on_curve(user, "Profit", 8))
    user.push("Choose it and enter the finding")
    assert findings(user) == ["Size = large", "Profit = 8"] and len(user.document.history.done) == 1


def test_the_table_has_the_figures_of_the_card(user):
    user.open(example("oil-wildcatter"))
    user.select("Drill")
    section = user.section(PolicySection)
    assert ["test", "closed", "★ 77.5", "−10"] in texts(section.view)
    user.observe("Test", "test")
    user.observe("Result", "closed")
    section = user.section(PolicySection)
    user.pick(section.picker.nodes, "Drill")
    assert texts(section.view) == [["★ 77.5", "−10"]]
    assert user.canvas.frame().card(ids(user.network, "Drill")).utilities == ("77.5", "−10")


def test_the_tree_is_painted_read_and_copied(user):
    user.open(example("oil-wildcatter"))
    section = user.section(PolicyTreeSection)
    assert [(line.text, line.chance, line.utility) for line in section.chart.lines[:3]] == [
        ("Test = test", "", "22.5"),
        ("Result is no structure", "41.0%", "−10"),
        ("Drill = walk away", "", ""),
    ]
    assert len(Pixels(section.chart).where(theme().purple)[0]) > 200
    user.push("Sentences")
    assert "If Result is no structure (chance 41.0%), choose Drill = walk away." in user.text_in(section)
    user.push("Copy text")
    assert QGuiApplication.clipboard().text().startswith("Choose Test = test.")


def test_a_cost_is_typed_beside_what_the_node_is_worth(user):
    user.open(example("oil-wildcatter"))
    section = user.section(InformationSection)
    assert texts(section.view) == [["Oil", "32.5", "free", "32.5"]]
    for typed, words in (("12", "which leaves 20.5"), ("40", "Nothing that could"), ("-3", "below 0")):
        user.click(user.cell(section.view, 0, 2))
        user.type(f"{typed}\n")
        assert words in user.text_in(section)
    assert texts(section.view) == [["Oil", "32.5", "40", "−7.5"]]
    user.press("Ctrl+Z")
    assert user.network.nodes.named("Oil").cost == 12


def test_a_first_decision_asks_only_for_a_utility(user):
    user.open(example("sprinkler"))
    user.press("D")
    user.type("Piling: short, deep\n")
    assert "To compare the options, add a utility" in user.text_in(user.window)
