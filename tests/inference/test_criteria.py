"""Utilities that are formulas of other utilities, and their units."""

import math
from dataclasses import replace

import numpy as np
import pytest

from bayesgui import Analyst, Engine, formats
from bayesgui.errors import BayesError
from bayesgui.formats import native
from bayesgui.inference.clash import ImpossibleEvidence
from bayesgui.model import Kind, Network, Nodes, Timeline, Timing
from bayesgui.model.edits import formulas, kinds, quantities, structure
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.problems import mixed_units
from bayesgui.model.utility_words import total_unit
from tests.inference.test_limited_memory import Trial, diagram, tangled
from tests.inference.test_risk_attitude import RiskTrial, with_memory_drawn
from tests.support.hybrid_diagrams import with_decision
from tests.support.networks import ids
from tests.support.quantities import with_table, written


def with_utility(network, text, name="Value"):
    node = kinds.blank_node(name, Kind.UTILITY)
    return formulas.define(network.with_nodes(node), node.id, text)


def therapy():
    network = diagram(
        Ill=("", [0.3, 0.7]),
        Treat=("", 2),
        U_years=("Ill Treat", [[8, 4], [9, 10]]),
        U_cost=("Treat", [5000, 0]),
    ).with_limited_memory(False)
    for old, name, unit in (("U_years", "QALY", "years"), ("U_cost", "Cost", "€")):
        network = network.with_nodes(replace(network.nodes.named(old), name=name))
        network = kinds.set_utility_unit(network, ids(network, name), unit)
    return network


def text_of(network):
    return formula_texts(network.nodes, network.nodes.named("Value"))[0]


def worth(network, **evidence):
    return Engine(network).posteriors(evidence).expected_utility


def test_a_linear_formula_is_a_weighted_sum_in_the_unit_of_its_unscaled_term():
    network = with_utility(therapy(), "20000 * QALY - Cost")
    assert not network.nodes.is_hybrid
    strategy = Engine(network).posteriors().strategy
    assert strategy.expected_utility == pytest.approx(20000 * 8.7 - 5000)
    assert strategy.utilities[ids(network, "QALY")] == pytest.approx(8.7)
    assert total_unit(network.nodes) == "€"
    assert not list(mixed_units(network.nodes))


def test_adding_up_different_units_is_a_problem():
    assert [problem.sentence for problem in mixed_units(therapy().nodes)] == [
        "The total adds up years and € as they are. Weigh them in the formula of a further utility."
    ]
    unweighed = with_utility(therapy(), "QALY - Cost").nodes
    assert "years and € without a weight" in next(mixed_units(unweighed)).text
    assert total_unit(unweighed) == total_unit(therapy().nodes) == ""


FORMULAS = {
    "U0 * U1": lambda a, b: a * b,
    "min(U0, 2 * U1) + 1": lambda a, b: np.minimum(a, 2 * b) + 1,
    "(U0 - U1) / 4 - -U1": lambda a, b: (a - b) / 4 + b,
}


@pytest.mark.parametrize("seed", range(12))
def test_any_formula_of_utilities_is_solved_as_trying_every_strategy_does(seed):
    text, function = list(FORMULAS.items())[seed % 3]
    tolerance = 2.0 if seed % 4 > 1 else None
    plain = tangled(np.random.default_rng(seed)).with_risk_tolerance(tolerance).with_limited_memory(seed % 2)
    trial = (RiskTrial if tolerance else Trial)(with_memory_drawn(plain), {})
    criteria = map(plain.nodes.named, ["U0", "U1"])
    trial.payoff = function(*(trial.spread(node.table.values[..., 0], node.parents) for node in criteria))
    strategy = Engine(with_utility(plain, text)).posteriors().strategy
    followed = trial.worth(trial.followed(strategy.policies).values())
    assert strategy.expected_utility == pytest.approx(followed, abs=1e-9)
    assert trial.best() in (None, pytest.approx(followed, abs=1e-9))


def test_a_product_of_more_tables_than_fit_in_one_is_exact():
    families = {"Cause": ("", [0.25, 0.75])}
    for i in range(24):
        families[f"C{i}"] = "Cause", [[0.9, 0.1], [0.2, 0.8]]
        families[f"U{i}"] = f"C{i}", [1 + i / 50, -0.3]
    network = with_utility(diagram(**families), " * ".join(f"U{i}" for i in range(24)) + " / 2 - U0")
    given = [
        math.prod(p * (1 + i / 50) - (1 - p) * 0.3 for i in range(24)) / 2 - (1.3 * p - 0.3)
        for p in (0.9, 0.2)
    ]
    assert worth(network) == pytest.approx(0.25 * given[0] + 0.75 * given[1], rel=1e-9)


def test_a_weight_may_be_a_quantity_and_a_criterion_a_formula_of_one():
    rate = quantities.blank_quantity("Rate")
    network = formulas.define(therapy().with_nodes(rate), rate.id, "Normal(20000, 1000)")
    network = with_utility(network, "Rate / 100", "Bonus")
    assert worth(with_utility(network, "Rate * QALY - Cost + Bonus")) == pytest.approx(169_200, rel=1e-3)
    with pytest.raises(BayesError, match="“Luck” cannot have a random draw"):
        worth(with_utility(with_utility(network, "Normal(0, 1)", "Luck"), "Luck * Luck"))


def test_impossible_findings_are_named():
    network = diagram(A=("", [1, 0]), D=("", 2), U0=("A D", [[1, 2], [3, 4]]), U1=("A", [2, 3]))
    with pytest.raises(ImpossibleEvidence, match="A"):
        worth(with_utility(network, "U0 * U1"), A="b")


def test_the_formula_follows_the_arcs():
    network = with_utility(with_utility(therapy(), "2 * QALY"), "7", "Fee")
    network = structure.add_arc(network, ids(network, "Cost", "Value"))
    assert text_of(network) == "2 * QALY + Cost"
    network = structure.remove(network, {ids(network, "QALY")}, None)
    assert worth(network) == 5007
    network = formulas.define(network, ids(network, "Value"), "Fee^2")
    assert network.nodes.named("Value").parents == (ids(network, "Fee"),)


def test_a_table_of_weights_can_become_a_formula_or_be_named_in_one():
    network = with_utility(therapy(), "2 * QALY - Cost / 1000")
    value = network.nodes.named("Value")
    network = network.with_nodes(replace(value, definition=value.table))
    assert text_of(formulas.as_formula(network, value.id)) == "2 * QALY - 0.001 * Cost"
    assert worth(with_utility(network, "-Value^2", "Loss")) == pytest.approx(-0.3 * 11**2 - 0.7 * 13**2)


def test_a_chance_node_cannot_name_a_utility():
    network = therapy()
    with pytest.raises(BayesError, match="only another utility"):
        formulas.define(network, ids(network, "Ill"), "Cost > 3")


@pytest.mark.parametrize("steps", [3, 500])
def test_with_time_the_formula_must_be_a_weighted_sum(steps):
    nodes = therapy().nodes
    in_time = [
        node if node.name == "Treat" else replace(node, timing=Timing.EACH_STEP) for node in nodes.values()
    ]
    network = Network(Nodes(in_time, timeline=Timeline(steps, discount=0.1)))
    by_step = sum(map(network.nodes.timeline.weight, range(steps)))
    assert worth(with_utility(network, "20000 * QALY - Cost")) == pytest.approx(169_000 * by_step)
    with pytest.raises(BayesError, match="In a model with time"):
        with_utility(network, "QALY * Cost")
    with pytest.raises(BayesError, match="a constant outside time"):
        with_utility(written("WTP = Normal(20000, 10)", network=network), "WTP * QALY - Cost")


@pytest.mark.parametrize(
    ("steps", "decides_each_step", "tolerance"),
    [(3, False, None), (300, False, None), (2, True, None), (2, False, 1e5)],
)
def test_with_time_a_named_constant_weighs_as_its_number_does(steps, decides_each_step, tolerance):
    in_time = [
        node if node.name == "Treat" and not decides_each_step else replace(node, timing=Timing.EACH_STEP)
        for node in therapy().nodes.values()
    ]
    network = Network(Nodes(in_time, timeline=Timeline(steps, discount=0.1), risk_tolerance=tolerance))
    named = Analyst(with_utility(written("WTP = 20000", network=network), "WTP * QALY - Cost"))
    for price, do in ((20000, None), (150, {"WTP": 150})):
        typed = Analyst(with_utility(network, f"{price} * QALY - Cost"))
        assert named.decide(do=do).options["Treat"] == pytest.approx(typed.decide().options["Treat"])
        if steps < 5:
            totals = typed.risk_profile().policy.totals
            assert named.risk_profile(do=do).policy.totals == pytest.approx(totals)


@pytest.mark.parametrize("text", ["20000 * QALY - Cost", "QALY^2 - Cost / 1000", "if(Ill = a, QALY, -Cost)"])
def test_files_keep_the_formula_or_else_its_value(text, tmp_path):
    network = with_utility(therapy(), text)
    saved = native.read(native.write(network.with_risk_tolerance(-50)))
    assert (text_of(saved), saved.nodes.named("Cost").unit, saved.nodes.risk_tolerance) == (text, "€", -50)
    for extension in (".xdsl", ".net", ".dne", ".xmlbif"):
        written, remarks = formats.written(saved, extension)
        assert any("risk tolerance is left out" in remark for remark in remarks)
        # Netica has units, but a weight or a formula changes what the numbers are.
        assert extension == ".dne" or "Units are left out: QALY and Cost." in remarks
        assert extension != ".dne" or "units =" not in written
        assert ("<maux" in written) == (extension == ".xdsl" and "^" in text)
        path = tmp_path / f"copy{extension}"
        path.write_text(written, encoding="utf-8")
        assert worth(formats.read(path).network) == pytest.approx(worth(network))


def test_impossible_findings_beside_a_product_of_utilities_are_named():
    network = with_table(written("X = Normal(0, 1)"), "Sure", ["yes", "no"], [1, 0])
    network = with_utility(with_decision(network, "Go", ["on", "off"]), "if(Sure = yes, 2, 3)", "A")
    network = with_utility(with_utility(network, "if(Go = on, 5, 1)", "B"), "A * B")
    with pytest.raises(ImpossibleEvidence, match="Sure = no is impossible"):
        Engine(network).posteriors({"Sure": "no"})
