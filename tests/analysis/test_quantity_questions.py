"""The analyst's questions about quantities, against closed forms and quadrature."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr, ndtri, xlogy

from bayesgui import Analyst, BayesError, Engine
from bayesgui.model import Network
from bayesgui.model.edits import diagnosis, quantities
from bayesgui.model.node import DiagnosisRole
from tests.support.hybrid_diagrams import TALENT, hiring, with_decision, with_utility
from tests.support.networks import ids
from tests.support.quantities import with_table, written

X = np.linspace(-15, 25, 40001)


def near(value, share=0.005):
    return pytest.approx(value, rel=share)


def density(x, mean, sd):
    return np.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * math.sqrt(2 * math.pi))


def sensor():
    network = with_table(Network(), "Leak", ["yes", "no"], [0.2, 0.8])
    network = with_table(network, "Smell", ["yes", "no"], [[0.7, 0.3], [0.1, 0.9]], ["Leak"])
    return written("Gas | Leak = Normal(6, 2) ; Normal(2, 1)", network=network)


def bits_of_gas(prior):
    joint = np.array([prior * density(X, 6, 2), (1 - prior) * density(X, 2, 1)]) * (X[1] - X[0])
    given = joint / joint.sum(axis=0) / np.array([[prior], [1 - prior]])
    return xlogy(joint, given).sum() / math.log(2)


def costs():
    network = with_table(Network(), "Storm", ["yes", "no"], [0.2, 0.8])
    lines = "Price = 10", "Volume = Normal(20, 3)", "Damage | Storm = Normal(100, 10) ; 0"
    return written(*lines, "Cost = Price * Volume + Damage", network=network)


def test_a_check_shrinks_the_spread_of_a_quantity():
    analyst = Analyst(written(*TALENT, "Twice = 2 * Talent", "Pay = 5"))
    assert analyst.next_checks("Talent") == {"Twice": near(15), "Score": near(15 - 8.96421), "Practice": 0}
    assert analyst.next_checks("Talent", {"Score": 190})["Practice"] == near(8.96421 - 4.74342, 0.01)
    assert Analyst(hiring()).next_checks("Talent")["Score"] == near(15 - 8.96421)
    assert Analyst(costs()).next_checks("Cost")["Storm"] == near(math.sqrt(2520) - math.sqrt(920))
    with pytest.raises(BayesError, match="too heavy"):
        Analyst(written("A = Normal(0, 1)", "B = 1 / A")).next_checks("B")
    with pytest.raises(BayesError, match="just one possible value"):
        analyst.next_checks("Twice", {"Talent": 90})


def test_a_quantity_as_a_check_tells_bits_about_states_and_faults():
    network = sensor()
    assert Analyst(network).next_checks("Leak")["Gas"] == near(bits_of_gas(0.2))
    assert Analyst(network).next_checks("Leak", {"Smell": "yes"}) == {"Gas": near(bits_of_gas(14 / 22))}
    network = diagnosis.set_cost(network, [ids(network, "Gas")], 4)
    network = diagnosis.set_role(network, [ids(network, "Leak")], DiagnosisRole.FAULT)
    assert Analyst(network).diagnose().checks == [("Gas", near(bits_of_gas(0.2) / 4), 4)]


def test_a_quantity_is_a_fault_only_by_its_intervals():
    network = written("Wear = Normal(0, 1)", "Gauge = Wear")
    wear, gauge = ids(network, "Wear", "Gauge")
    with pytest.raises(BayesError, match="has no faulty state"):
        diagnosis.set_role(network, [wear], DiagnosisRole.FAULT)
    network = diagnosis.set_faulty(quantities.set_cuts(network, wear, [0]), wear, [1])
    found = Analyst(diagnosis.set_cost(network, [gauge], 0)).diagnose()
    assert found.faults == [("Wear", "0 or more", near(0.5))] and found.checks == [("Gauge", near(1), 0)]


def test_entries_and_constants_swing_a_mean():
    network = costs()
    price, storm = Analyst(network).sensitivity("Cost")
    assert (price.entry, price.values, price.targets) == ("Price", (7.5, 12.5), near((170, 270)))
    assert (storm.entry, storm.derivative, storm.targets) == ("P(Storm = yes)", near(100), near((215, 225)))
    node = network.nodes.named("Price")
    slid = network.with_nodes(replace(node, definition=replace(node.definition, slider=(9.9, 10.1))))
    assert [bar.entry for bar in Analyst(slid).sensitivity("Cost")] == ["P(Storm = yes)", "Price"]
    change = Analyst(network).smallest_change("Cost", None, 250)
    assert (change.entry, change.new) == ("P(Storm = yes)", near(0.5))
    assert Analyst(network).smallest_change("Cost", None, 1e6) is None
    with pytest.raises(BayesError, match="its mean and not a state"):
        Analyst(network).sensitivity("Cost", "any value")


def test_entries_and_constants_swing_a_probability_under_an_observed_value():
    def posterior(prior):
        return 1 / (1 + (1 - prior) * density(4, 2, 1) / (prior * density(4, 6, 2)))

    (bar,) = Analyst(sensor()).sensitivity("Leak", "yes", {"Gas": 4})
    assert bar.targets == near((posterior(0.15), posterior(0.25)))
    network = written("Limit = 2", "Load = Normal(0, 1)", "Fails = Load > Limit")
    (bar,) = Analyst(network).sensitivity("Fails", "yes")
    assert bar.targets == near((ndtr(-1.5), ndtr(-2.5)))


def test_a_constant_stays_within_what_the_model_can_take():
    network = written("P = 0.9", "Hits = Binomial(10, P)")
    bars = {bar.entry: bar for bar in Analyst(network).sensitivity("Hits")}
    assert bars["P"].values == (0.675, 1) and bars["P"].targets == near((6.75, 10))


def test_drivers_share_out_the_variance():
    expected = {"Damage": near(1620 / 2520), "Storm": near(1600 / 2520), "Volume": near(900 / 2520)}
    assert Analyst(costs()).drivers("Cost") == expected
    assert Analyst(costs()).drivers("Cost", evidence={"Storm": "no"}) == {"Volume": 1}


def test_conflict_does_not_depend_on_the_unit():
    ratio = density(190, 110, math.sqrt(250)) / density(190, 150, math.sqrt(350))
    for unit in (1, 1000):
        network = written(*TALENT[:2], f"Score = Normal({unit} * (Talent + Practice), {5 * unit})")
        found = Analyst(network).conflict({"Score": 190 * unit, "Practice": 10})
        assert found.measure == near(-math.log(ratio))
        assert found.ratios == {"Score": near(ratio, 0.03), "Practice": near(ratio, 0.03)}
    found = Analyst(sensor()).conflict({"Gas": ">5", "Smell": "no"})
    high = np.array([0.2 * ndtr(0.5), 0.8 * ndtr(-3)])
    assert found.measure == near(math.log(high.sum() * 0.78 / (high @ [0.3, 0.9])))
    with pytest.raises(BayesError, match="fit cannot be measured"):
        Analyst(written("A = Normal(0, 1)", "B = 2 * A")).conflict({"A": 1, "B": 2})


def test_the_strength_of_an_arc_into_a_formula():
    strengths = Analyst(written(*TALENT, "Top = Score > 150")).arc_strengths()
    reach = ndtri(0.95)
    assert strengths["Talent", "Score"] == near(2 * ndtr(15 * reach / math.sqrt(125)) - 1, 0.01)
    assert strengths["Practice", "Score"] == near(2 * ndtr(10 * reach / math.sqrt(250)) - 1, 0.01)
    assert strengths["Score", "Top"] == 1
    expected = (ndtr(X - 2) - ndtr((X - 6) / 2)).max()
    assert Analyst(sensor()).arc_strengths()["Leak", "Gas"] == near(expected, 0.01)


def test_the_most_probable_value_goes_by_density():
    found = Analyst(
        written("A = LogNormal(2, 0.8)", "B = Exponential(1)", "C = Poisson(3.5)")
    ).most_probable()
    assert found.states == {"A": near(math.exp(2 - 0.64), 0.03), "B": pytest.approx(0, abs=0.01), "C": 3}
    found = Analyst(sensor()).most_probable({"Smell": "yes"})
    assert found.states == {"Leak": "yes", "Smell": "yes", "Gas": near(6, 0.01)}
    assert found.probability == near(14 / 22)


def test_a_joint_table_takes_a_quantity_by_its_intervals():
    network = sensor()
    with pytest.raises(BayesError, match="“Gas” is a quantity, so it has no states to combine"):
        Analyst(network).joint(["Leak", "Gas"])
    network = quantities.set_cuts(network, ids(network, "Gas"), [4])
    table = Analyst(network).joint(["Leak", "Gas"])
    assert table["yes", "below 4"] == near(0.2 * ndtr(-1)) and table["no", "4 or more"] == near(
        0.8 * ndtr(-2)
    )
    leak = Engine(network).posteriors({"Gas": 3})["Leak"]["yes"]
    assert Analyst(network).joint(["Leak", "Smell"], {"Gas": 3})["yes", "no"] == near(0.3 * leak)


def test_a_rare_event_is_analysed_on_grids_that_reach_its_tail():
    analyst = Analyst(written("Load = Normal(0, 2)", "Strength = Normal(10, 1)", "Fails = Load > Strength"))
    chance = ndtr(-10 / math.sqrt(5))
    assert analyst.joint(["Fails"])["yes",] == near(chance, 0.01)
    squared = density(X, 0, 2) @ ndtr(X - 10) ** 2 * (X[1] - X[0])
    assert analyst.drivers("Fails", "yes")["Load"] == near(
        (squared - chance**2) / chance / (1 - chance), 0.02
    )


def test_what_a_policy_sees_and_ignores_drives_nothing():
    network = with_table(written("Demand = Gamma(4, 2)"), "Omen", ["good", "bad"], [0.3, 0.7])
    network = with_decision(network, "Size", ["small", "large"], sees=["Omen"])
    network = written("Sales = if(Size = large, 2, 1) * Demand", network=network)
    drivers = Analyst(with_utility(network, "Profit", "Sales")).drivers("Sales")
    assert drivers == pytest.approx({"Demand": 1}, abs=0.005)
