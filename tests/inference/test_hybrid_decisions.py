"""Decisions in networks with quantities, against closed forms and quadrature."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr

from bayesgui import Analyst, BayesError, Engine
from bayesgui.analysis.questions.decisions.information import Gains
from bayesgui.formats import native
from bayesgui.inference.named import evidence_from
from bayesgui.model import Network, Nodes
from bayesgui.model.edits import formulas, quantities
from tests.support.hybrid_diagrams import TALENT, hiring, with_decision, with_utility
from tests.support.quantities import with_table, written

# These are the sds of the talent that is expected after seeing the score, and the practice as well.
AFTER_SCORE = 225 / math.sqrt(350)
AFTER_BOTH = 225 / math.sqrt(250)


def near(value):
    return pytest.approx(value, rel=0.005)


def gain(mean, sd):
    """Return E[max(X, 0)] for a normal X."""
    return mean * ndtr(mean / sd) + sd * math.exp(-((mean / sd) ** 2) / 2) / math.sqrt(2 * math.pi)


def test_a_decision_that_sees_a_quantity_gets_a_threshold_and_the_beliefs_follow_it():
    plan = Analyst(hiring()).decide()
    assert plan.expected_utility == near(gain(-10, AFTER_SCORE))
    assert plan.options["Offer"] == {"hire": near(-10), "reject": 0}
    # The expected talent is 110 at a score of 150 + 10 * 350 / 225.
    assert plan.policies["Offer"] == [
        ({"Score": "below 165.6"}, ["reject"]),
        ({"Score": "165.6 or more"}, ["hire"]),
    ]
    beliefs = Engine(hiring()).posteriors()
    assert beliefs["Offer"]["hire"] == near(ndtr(-10 / AFTER_SCORE))
    assert list(beliefs) == ["Offer"]


@pytest.mark.parametrize(
    ("sees", "evidence", "do", "expected"),
    [
        (["Score"], {"Score": 190}, {}, 40 * 225 / 350 - 10),
        (["Score"], {"Practice": 75}, {}, gain(-10, AFTER_BOTH)),
        (["Score"], {}, {"Wage": 100}, gain(0, AFTER_SCORE)),
        (["Score"], {"Offer": "hire"}, {}, -10),
        (["Score", "Practice"], {}, {}, gain(-10, AFTER_BOTH)),
        ([], {"Talent": ">100"}, {}, 2 * gain(0, 15) - 10),
    ],
)
def test_expected_utility_under_each_kind_of_finding(sees, evidence, do, expected):
    assert Engine(hiring(sees)).posteriors(evidence, do).expected_utility == near(expected)


def test_an_expected_utility_that_is_small_is_precise_or_shows_its_error():
    assert Analyst(hiring(wage=125)).decide().expected_utility == near(gain(-25, AFTER_SCORE))
    network = with_utility(written("X = LogNormal(3, 1)"), "U", "X - 33")
    strategy = Engine(network).strategy({})
    assert abs(strategy.expected_utility - (math.exp(3.5) - 33)) <= strategy.error
    with pytest.warns(UserWarning, match="may be off by"):
        Analyst(network).decide()


@pytest.mark.filterwarnings("ignore:The gains may be off")
def test_the_value_of_observing_a_quantity():
    blind = Analyst(hiring([]))
    assert blind.value_of_observing("Talent", "Offer") == near(gain(-10, 15))
    assert blind.value_of_observing("Score", "Offer") == near(gain(-10, AFTER_SCORE))
    assert blind.value_of_observing("Practice", "Offer") == 0
    both = gain(-10, AFTER_BOTH) - gain(-10, AFTER_SCORE)
    assert Analyst(hiring()).value_of_observing("Practice", "Offer") == near(both)
    doubled = written("Twice = 2 * Score", network=hiring())
    assert Analyst(doubled).value_of_observing("Twice", "Offer") == 0


def test_a_decision_chooses_among_formulas_and_its_outcome_can_be_seen_once_it_is_made():
    network = with_decision(written("Demand = LogNormal(3, 0.5)"), "Size", ["small", "large"])
    network = written("Profit | Size = Normal(4, 1) ; Demand - 15", network=network)
    network = with_utility(network, "Payoff", "Profit - 5")
    large = math.exp(3.125) - 20
    assert Analyst(network).decide().options["Size"] == {"small": near(-1), "large": near(large)}
    engine = Engine(network)
    assert engine.posteriors().curve(network.nodes.named("Profit").id).mean == near(large + 5)
    with pytest.raises(BayesError, match="comes after the decision Size"):
        engine.posteriors({"Profit": 9})
    seen = Analyst(network).decide({"Size": "large", "Profit": 9})
    assert seen.options["Size"] == {"large": 4}


def test_thresholds_differ_by_state_and_land_on_a_jump_or_a_whole_number():
    network = with_table(written("X = Normal(0, 1)"), "Mood", ["calm", "bold"], [0.3, 0.7])
    network = with_decision(network, "Go", ["yes", "no"], ["X", "Mood"])
    network = with_utility(network, "U", "if(Go = no, 0, if(Mood = calm, if(X > 1, 4, -1), X + 0.5))")
    plan = Analyst(network).decide()
    assert plan.expected_utility == near(0.3 * 4 * ndtr(-1) + 0.7 * gain(0.5, 1))
    assert [(seen["Mood"], seen["X"], best) for seen, (best,) in plan.policies["Go"]] == [
        ("calm", "below 1", "no"),
        ("calm", "1 or more", "yes"),
        ("bold", "below −0.5", "no"),
        ("bold", "−0.5 or more", "yes"),
    ]
    counts = with_decision(written("N = Poisson(6)"), "Open", ["yes", "no"], ["N"])
    plan = Analyst(with_utility(counts, "U", "if(Open = yes, N - 6.5, 0)")).decide()
    assert plan.policies["Open"] == [({"N": "below 7"}, ["no"]), ({"N": "7 or more"}, ["yes"])]


@pytest.mark.parametrize("limited_memory", [False, True])
def test_a_test_that_costs_something_and_then_a_choice(limited_memory):
    network = with_decision(written(*TALENT), "Test", ["yes", "no"])
    network = written("Seen | Test = Score ; 0", network=network)
    network = with_decision(network, "Offer", ["hire", "reject"], ["Test", "Seen"])
    network = with_utility(network, "Payoff", "if(Offer = hire, Talent - 100, 0)")
    network = with_utility(network, "Fee", "if(Test = yes, -1, 0)")
    network = replace(network, nodes=Nodes(network.nodes.values(), limited_memory=limited_memory))
    plan = Analyst(network).decide()
    assert plan.options["Test"] == {"yes": near(gain(0, AFTER_SCORE) - 1), "no": pytest.approx(0, abs=0.01)}


def test_a_utility_table_sees_a_quantity_by_its_intervals_and_a_formula_of_states_is_a_table():
    network = written("Load = Normal(10, 2)")
    network = quantities.set_cuts(network, network.nodes.named("Load").id, [12])
    network = with_table(network, "Crack", ["yes", "no"], [[0.1, 0.9], [0.8, 0.2]], ["Load"])
    network = with_utility(with_decision(network, "Fix", ["yes", "no"], ["Load"]), "U", "0")
    key = network.nodes.named("U").id
    network = formulas.set_formula(network, key, "if(Fix = yes, -3, if(Crack = yes, -10, 0))")
    assert network.nodes[key].table.values.ravel().tolist() == [-3, -3, -10, 0]
    plan = Analyst(network).decide()
    assert plan.expected_utility == near(-ndtr(1) - 3 * ndtr(-1))
    assert [seen["Load"] for seen, _ in plan.policies["Fix"]] == ["below 12", "12 or more"]


def test_a_utility_formula_is_saved_and_says_what_is_wrong_with_it():
    network = hiring()
    again = native.read(native.write(network))
    assert again.nodes.named("Payoff").definition == network.nodes.named("Payoff").definition
    with pytest.raises(BayesError, match="“U” are too heavy"):
        Engine(with_utility(written("X = 1 / Normal(0, 1)"), "U", "X")).infer({})
    with pytest.raises(BayesError, match=r"“U” has no value.*root of a negative"):
        Engine(with_utility(written("X = Normal(0, 1)"), "U", "sqrt(X)")).infer({})
    assert Engine(with_utility(Network(), "U", "Uniform(2, 6)")).infer({}).expected_utility == near(4)


def test_a_finding_that_leaves_the_threshold_alone_does_not_count_as_changing_the_policy():
    network = hiring()
    engine = Engine(network)
    prior, ranged, practised = (
        engine.strategy(evidence_from(network.nodes, findings, {})).policies[network.nodes.decisions[0]]
        for findings in ({}, {"Score": ">140"}, {"Practice": 75})
    )
    assert prior.chooses_like(ranged) and not prior.chooses_like(practised)
    assert np.isclose(prior.chances.sum(), 1)


def test_quantities_too_tightly_linked_for_grids_are_decided_by_trying_each_option():
    pairs = [(i, j) for i in range(7) for j in range(i)]
    lines = [f"X{i} = Normal(0, 1)" for i in range(7)] + [
        f"S{i}{j} = Normal(X{i} + X{j}, 1)" for i, j in pairs
    ]
    network = with_utility(with_decision(written(*lines), "Buy", ["yes", "no"]), "U", "if(Buy = yes, X0, 0)")
    network = with_utility(network, "Fee", "if(Buy = yes, -0.1, 0.2)")
    plan = Analyst(network).decide({f"S{i}{j}": 1 for i, j in pairs})
    # By symmetry, each term's mean m solves m + 6 * 2 * m = 6.
    assert plan.options["Buy"] == {"yes": near(6 / 13 - 0.1), "no": near(0.2)}
    assert plan.policies["Buy"] == [({}, ["yes"])]


def test_an_error_is_told_in_the_unit_of_the_utility():
    network = with_utility(written("X = LogNormal(3, 1)"), "U", "X - 33")
    utility = network.nodes.named("U")
    network = network.with_nodes(replace(utility, utility_unit="€"))
    with pytest.warns(UserWarning, match=r"may be off by about \S+ €\."):
        Analyst(network).decide()
    gains = Gains()
    gains.error = 5.2
    assert gains.error_in_words(network.nodes) == "The gains may be off by about 5 €."
