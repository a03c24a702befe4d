"""Influence diagrams in the window."""

import numpy as np
import pytest

from bayesgui.inference.decisions.order import open_decisions, steered
from bayesgui.model.evidence import intervened
from bayesgui.panels.analyse.information import InformationSection
from bayesgui.panels.analyse.memory import MemorySection
from bayesgui.panels.analyse.policy import PolicySection, SelectedPolicySection
from bayesgui.wording import amount, share
from tests.inference.test_decisions import best_by_trying_all
from tests.inference.test_limited_memory import Trial, crowded, diagram, forgetful
from tests.support.networks import ids
from tests.support.user import ALT, NONE, SHIFT


def footer(user, name):
    return user.canvas.frame().card(ids(user.network, name)).footer


def test_the_rule_is_shown_and_switched_as_one_step(user):
    user.open(forgetful())
    chips = user.window.evidence_strip
    user.click(user.within(chips.utility))
    section = user.window.panel.section(MemorySection)
    assert "limited memory" in section.meaning.text() and chips.utility.text() == "Expected utility 8"
    user.push("All that came before")
    assert "Call, then Cure" in section.meaning.text() and chips.utility.text() == "Expected utility 10"
    user.press("Ctrl+Z")
    assert section.rule.index == 1 and chips.utility.text() == "Expected utility 8"
    assert not user.document.history.done
    user.select("Call")
    user.press("Delete")
    assert not section.isVisible()


def test_a_local_best_is_called_one(user):
    user.open(crowded())
    assert "locally best" in user.window.evidence_strip.utility.text()
    assert "only locally best" in user.text_in(user.section(PolicySection))


@pytest.mark.parametrize(
    ("utilities", "on_the_card", "advice"),
    [
        (np.zeros((2, 3, 2)), "no option is better", "No option of D is better"),
        ([[[1, 1], [0, 2], [3, 4]], [[0, 5], [1, 1], [2, 2]]], "best: b", "Choose D = b."),
        ([[[1, 0], [0, 2], [3, 4]], [[9, 5], [1, 7], [2, 8]]], "depends on B", "turns on B."),
    ],
)
def test_no_dependence_is_claimed_that_the_numbers_lack(user, utilities, on_the_card, advice):
    user.open(diagram(A=("", [0.4, 0.6]), B=("", [0.1, 0.2, 0.7]), D=("A B", 2), U=("A B D", utilities)))
    user.select("D")
    assert footer(user, "D") == on_the_card
    assert advice in user.window.panel.section(SelectedPolicySection).sentence.text()


def prospect():
    """A survey shows one of three patterns, or nothing if it is not made."""
    survey = [[[0.1, 0.3, 0.6, 0], [0, 0, 0, 1]], [[0.5, 0.5, 0, 0], [0, 0, 0, 1]]]
    return diagram(
        Ore=("", [0.35, 0.65]),
        Survey=("", 2),
        Pattern=("Ore Survey", survey),
        Dig=("Pattern", 3),
        Ufee=("Survey", [-4, 0]),
        Usale=("Ore Dig", [[90, 30, 0], [-60, -10, 0]]),
    ).with_limited_memory(False)


def test_a_policy_with_nothing_at_stake_says_why_its_options_tie(user):
    user.open(diagram(A=("", [0.4, 0.6]), D=("", 2), U=("A", [5, 9])))
    user.select("D")
    assert "The options are all worth the same, since D affects no utility." in user.text_in(
        user.section(SelectedPolicySection)
    )


def test_with_limited_memory_only_one_decision_gains_from_an_observation(user):
    user.open(prospect().with_limited_memory())
    user.select("Survey")
    section = user.section(InformationSection)
    assert section.sentence.text().endswith("no decision but Survey would see it.")
    user.settle()  # The answer has just come, and the page's layout follows a little later.
    user.push("All that came before")
    assert (
        "Seeing Ore before deciding Survey" in section.sentence.text()
        and "limited" not in section.sentence.text()
    )


def test_a_finding_that_waits_for_a_reopened_decision_is_not_called_impossible(user):
    user.open(prospect())
    strip = user.window.evidence_strip.probability
    user.observe("Survey", "a")
    user.observe("Pattern", "c")
    assert strip.text() == "Given what was done, this happens in 21.0% of cases"
    user.observe("Survey", "a")
    assert strip.text() == "Its probability waits for Survey to be decided"
    user.observe("Survey", "a")
    assert strip.text() == "Given what was done, this happens in 21.0% of cases"


@pytest.mark.parametrize("seed", range(2))
def test_the_strip_agrees_with_enumeration_whatever_is_decided_observed_and_undone(user, seed):
    rng, limited = np.random.default_rng(seed), bool(seed % 2)
    user.open(prospect().with_limited_memory(limited))
    chips, nodes = user.window.evidence_strip, user.network.nodes
    for _ in range(40):
        if rng.random() < 0.2:
            user.press("Ctrl+Z" if rng.random() < 0.7 else "Ctrl+Shift+Z")
        else:
            name = rng.choice(["Ore", "Survey", "Pattern", "Dig"])
            user.observe(
                name, rng.choice(user.network.states(name)), [NONE, NONE, SHIFT, ALT][rng.integers(4)]
            )
        if not (evidence := user.network.evidence):
            continue
        trial = Trial(user.network, evidence)
        if "waits" in chips.probability.text():
            assert any(key in evidence for key in steered(nodes, evidence))
            continue
        # No finding depends on the open decisions, so any one option of each gives its probability.
        options = {
            key: trial.rules(key, [])[0] * len(nodes[key].states) for key in open_decisions(nodes, evidence)
        }
        chance = np.prod(np.broadcast_arrays(trial.weights, *options.values()), axis=0).sum()
        if evidence.keys() <= intervened(evidence).union(nodes.decisions):
            assert not chips.probability.isVisible()
        else:
            ending = f"{share(round(chance, 14))} of cases" if chance else "This cannot happen"
            assert chips.probability.text().rpartition(" in ")[2] == ending
        if chance and limited:
            assert chips.utility.text() == f"Expected utility {amount(round(trial.best(), 9))}"
        elif chance:
            best = best_by_trying_all(user.network, evidence)
            assert chips.utility.text() == f"Expected utility {amount(round(best, 9))}"


def test_a_utility_says_how_to_weigh_it_against_others(user):
    user.open(diagram(A=("", [0.4, 0.6]), U=("A", [1, 2])))
    user.select("U")
    assert "draw arcs from them to a new utility" in user.text_in(user.window.panel)
