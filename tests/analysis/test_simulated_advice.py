"""What would change the advice in a model with many quantities, against means worked out by hand."""

import pytest

from bayesgui import Analyst, Engine
from bayesgui.analysis.questions.advice.trials import Trials
from bayesgui.analysis.what_if import WhatIf
from bayesgui.inference.decisions.simulated import Simulation, Unsuited
from bayesgui.inference.named import evidence_from
from bayesgui.model import Network
from bayesgui.progress import unwatched
from tests.support.hybrid_diagrams import with_decision, with_utility
from tests.support.quantities import with_table, written

# A slip costs 475 on average, and delays by 6 weeks at 12 each.
SLIP = 475 + 6 * 12
BASE = 725 + 12 * 20


def building(poor=0.2):
    network = with_table(Network(), "Ground", ["good", "poor"], [1 - poor, poor])
    network = with_table(network, "Slip", ["yes", "no"], [[0.1, 0.9], [0.7, 0.3]], ["Ground"])
    network = written(
        "Rate = 12",
        "Base = PERT(600, 700, 950)",
        "Piles = if(Piling = deep, 180, Slip * PERT(150, 400, 1100))",
        "Weeks = Uniform(15, 25) + if(Piling = deep, 0, Slip * Triangular(2, 4, 12))",
        "Total = Base + Piles + Rate * Weeks",
        network=with_decision(network, "Piling", ["short", "deep"]),
    )
    return with_utility(network, "Profit", "2000 - Total")


def simulated(network, **findings):
    evidence = evidence_from(network.nodes, findings, {})
    policies = Engine(network).strategy(evidence).policies
    return Simulation(network.nodes, evidence, policies).strategy(network.nodes, evidence, ())


def test_the_flips_are_found_without_solving_the_diagram_again(monkeypatch):
    monkeypatch.delattr(Trials, "_solved")
    flips = {flip.input: flip.flips_at for flip in Analyst(building()).nearest_flips(most=10)}
    break_even = 180 / SLIP
    assert flips["P(Ground = good)"] == pytest.approx((0.7 - break_even) / 0.6, rel=0.01)
    assert flips["The 180 in Piles"] == pytest.approx(0.22 * SLIP, rel=0.01)
    assert flips["Rate"] == pytest.approx((180 / 0.22 - 475) / 6, rel=0.01)
    assert not any(name.endswith("in Base") for name in flips)


@pytest.mark.parametrize(
    ("findings", "slip", "base"),
    [({"Ground": "poor"}, 0.7, BASE), ({"Slip": "yes"}, 1, BASE), ({"Base": 800}, 0.22, 800 + 240)],
)
def test_the_cases_keep_to_the_findings(findings, slip, base):
    (options,) = simulated(building(), **findings).options.values()
    assert options == pytest.approx([2000 - base - slip * SLIP, 2000 - base - 180], abs=1.5)


def test_a_rare_risk_is_not_left_to_luck():
    with pytest.raises(Unsuited):
        simulated(building(poor=0.001))


def test_a_later_decision_is_advised_for_each_choice_of_the_earlier_one():
    network = with_decision(building(), "Insure", ["yes", "no"], ["Piling"])
    network = written(
        "Cover = Insure * (if(Piling = deep, 0, Slip * Uniform(100, 300)) - 30)", network=network
    )
    network = with_utility(network, "Claims", "Cover")
    policy = simulated(network).policies[network.nodes.named("Insure").id]
    assert policy.utilities.ravel() == pytest.approx([0.22 * 200 - 30, 0, -30, 0], abs=0.3)
    trials = Trials(WhatIf(Engine(network), unwatched), {})
    assert trials._simulation is not None
    flips = {flip.input: flip.flips_at for flip in Analyst(network).nearest_flips(most=20)}
    assert flips["The 30 in Cover"] == pytest.approx(44, rel=0.01)
