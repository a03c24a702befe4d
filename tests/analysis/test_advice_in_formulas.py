"""Numbers inside formulas, and named constants, as inputs that could change the advice."""

from dataclasses import replace

import pytest

from bayesgui import Analyst
from bayesgui.model import Network, Nodes, Timeline, Timing
from bayesgui.model.edits import formulas
from tests.inference.test_criteria import therapy, with_utility
from tests.support.hybrid_diagrams import with_decision
from tests.support.quantities import with_table, written

# Treating gives 8.7 years for 5,000, and not treating gives 8.2 for nothing.
BREAK_EVEN = 5000 / 0.5


def flips(network, **options):
    return {flip.input: flip.flips_at for flip in Analyst(network).nearest_flips(most=30, **options)}


def over_time(network, steps):
    nodes = network.nodes.values()
    in_time = [node if node.name == "Treat" else replace(node, timing=Timing.EACH_STEP) for node in nodes]
    return Network(Nodes(in_time, timeline=Timeline(steps, discount=0.1)))


def launch(payoff):
    network = with_decision(
        with_table(Network(), "Market", ["good", "poor"], [0.3, 0.7]), "Launch", ["go", "stop"]
    )
    return with_utility(network, payoff, "Profit")


@pytest.mark.parametrize("steps", [0, 3])
@pytest.mark.parametrize(("weight", "name"), [("20000", "The 20000 in Value"), ("WTP", "WTP")])
def test_the_price_of_a_year_flips_the_advice_whether_it_is_typed_or_named(steps, weight, name):
    network = written("WTP = 20000", network=over_time(therapy(), steps) if steps else therapy())
    network = with_utility(network, f"{weight} * QALY - Cost")
    assert flips(network)[name] == pytest.approx(BREAK_EVEN)
    assert flips(network)["Cost when Treat = a"] == pytest.approx(10_000)
    assert Analyst(network).thresholds(name).flips == pytest.approx([BREAK_EVEN])
    years = 8.7 * (1 + 1 / 1.1 + 1 / 1.21 if steps else 1)
    bars = {bar.entry: bar for bar in Analyst(network).utility_sensitivity()}
    assert bars[name].derivative == pytest.approx(years)


def test_a_finding_on_a_constant_moves_the_other_flips():
    network = with_utility(
        written("Income = 10000", "WTP = 2 * Income", network=therapy()), "WTP * QALY - Cost"
    )
    found = flips(network, do={"Income": 8000})
    assert found["Cost when Treat = a"] == pytest.approx(8000)
    assert found["The 2 in WTP"] == pytest.approx(BREAK_EVEN / 8000)


def test_each_number_is_named_as_it_is_written_and_changed_alone():
    network = launch("if(Launch = go, if(Market = good, 400, 100) - 100 - 30, 0)")
    assert flips(network) == pytest.approx(
        {
            "P(Market = good)": 0.1,
            "The 400 in Profit": 200,
            "The first 100 in Profit": 100 - 60 / 0.7,
            "The second 100 in Profit": 160,
            "The 30 in Profit": 90,
            "The 0 in Profit": 60,
        }
    )
    grid = Analyst(network).advice_map("The 400 in Profit", "The second 100 in Profit").best
    margins = {(gain, cost): 0.3 * gain + 70 - cost - 30 for gain, cost in grid}
    assert all(
        grid[at] == ["go" if margin > 0 else "stop"] for at, margin in margins.items() if abs(margin) > 1e-9
    )


def test_a_number_in_a_chance_nodes_formula_may_enter_in_any_way():
    network = launch("if(Launch = go, if(Market = good, 100, -25), 0)")
    network = formulas.set_formula(
        network, network.nodes.named("Market").id, "if(Bernoulli(0.6^2), good, poor)"
    )
    assert flips(network)["The 0.6 in Market"] == pytest.approx(0.2**0.5)


def test_a_number_in_a_quantitys_formula_is_an_input():
    network = with_decision(written("Demand = Normal(100, 15)"), "Launch", ["go", "stop"])
    analyst = Analyst(with_utility(network, "if(Launch = go, Demand - 80, 0)"))
    assert analyst.thresholds("The 100 in Demand", between=(50, 120)).flips == pytest.approx([80], abs=0.2)


def test_a_criterion_of_a_product_is_changed_within_it():
    network = with_utility(therapy(), "QALY^2 - Cost / 1000")
    # Treating is worth 0.3 * 64 + 0.7 * 81 - 5, and not treating 0.3 * 16 + 0.7 * 100.
    assert flips(network)["QALY when Ill = a, Treat = a"] == pytest.approx(((74.8 - 51.7) / 0.3) ** 0.5)
