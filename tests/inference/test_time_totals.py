"""Totals and decisions in time, against enumeration of every history and every policy."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pytest

from bayesgui import Analyst
from bayesgui.inference.decisions.order import TooEarly
from bayesgui.inference.engine import Engine
from bayesgui.inference.named import evidence_from
from bayesgui.model import Kind, Network, Nodes, Utility, WeightedSum
from tests.support.time_models import cohort
from tests.support.totals import EACH, END, OUTSIDE, Sketch, sketched_cohort, sketched_weather


def histories(network, evidence, policies=None):
    """Yield the state of every copy that has a table, by name, with the posterior of that combination."""
    nodes = network.flat.nodes
    tabled = [node for node in nodes.values() if node.kind is not Kind.UTILITY and node.definition.has_table]
    found = []
    for states in product(
        *(
            [node.states.index(evidence[node.name])] if node.name in evidence else range(len(node.states))
            for node in tabled
        )
    ):
        case = {node.id: state for node, state in zip(tabled, states, strict=True)}
        chance = 1.0
        for node in tabled:
            parents = tuple(case[parent] for parent in node.parents)
            if node.kind is Kind.DECISION:
                chance *= policies[node.name][parents] == case[node.id]
            else:
                chance *= node.table.probabilities[parents][case[node.id]]
        if chance:
            found.append(({nodes[key].name: state for key, state in case.items()}, chance))
    total = sum(chance for _, chance in found)
    return [(case, chance / total) for case, chance in found]


def path(case, name, steps):
    return np.array([case[f"{name}_{step}" if step else name] for step in range(steps)])


def curve_of(beliefs, name):
    return beliefs.curve(beliefs.nodes.named(name).id)


def assert_has_values(curve, weighted):
    expected = Counter()
    for value, chance in weighted:
        expected[round(float(value), 9)] += chance
    values, chances = curve.spikes
    assert values == pytest.approx(sorted(expected), abs=1e-8)
    assert chances == pytest.approx([expected[value] for value in sorted(expected)], abs=1e-12)
    assert curve.error == 0


def test_totals_and_what_is_made_of_them_are_exact():
    sketch = sketched_weather(4, 0.1).table("Town", "wet dry", ("", [0.3, 0.7]), timing=OUTSIDE)
    sketch.table(
        "Puddle",
        "yes no",
        ("", [0.5, 0.5]),
        ("Town Sky.2", np.dstack([[[0.1, 0.5, 0.9], [0, 0.2, 0.6]], [[0.9, 0.5, 0.1], [1, 0.8, 0.4]]])),
    )
    sketch.quantity(
        "Cost", "choose(position(Sky), 0, 2.5, 10)", "choose(position(Sky), 0, 2.5, 10) + (Sky.1 = rain)"
    )
    sketch.quantity("Wet", "steps(Sky = rain)", timing=END).quantity("Bill", "discounted(Cost)", timing=END)
    sketch.quantity("Net", "if(Town = wet, 3, 2) * Wet - Bill / 2 + Cost", timing=END)
    sketch.quantity("Excess", "max(total(Cost) - 12, 0)", timing=END).condition(
        "Long", "Wet >= 2", timing=END
    )
    evidence = {
        "Coat": "no",
        "Coat_1": "yes",
        "Coat_3": "yes",
        "Puddle": "no",
        "Puddle_1": "no",
        "Puddle_3": "yes",
    }
    engine = Engine(sketch.network)
    beliefs = engine.posteriors(evidence)
    results = []
    for case, chance in histories(sketch.network, evidence):
        sky = path(case, "Sky", 4)
        cost = np.array([0, 2.5, 10])[sky] + np.append(0, sky[:-1] == 2)
        wet, bill = (sky == 2).sum(), cost @ 1.1 ** -np.arange(4)
        net = (3 - case["Town"]) * wet - bill / 2 + cost[-1]
        results.append(({"Wet": wet, "Bill": bill, "Net": net, "Excess": max(cost.sum() - 12, 0)}, chance))
    for name in ("Wet", "Bill", "Net", "Excess"):
        assert_has_values(curve_of(beliefs, name), [(values[name], chance) for values, chance in results])
    assert beliefs["Long"]["yes"] == pytest.approx(
        sum(chance for values, chance in results if values["Wet"] >= 2)
    )
    assert beliefs.exact
    assert engine._prepared is None


def test_a_total_can_be_forced_and_a_count_observed():
    sketch = sketched_cohort(4).quantity("Sick", "steps(Health = ill)", timing=END)
    engine = Engine(sketch.quantity("Bill", "10 * Sick", timing=END).network)
    forced = engine.posteriors(do={"Sick": 7})
    assert [curve_of(forced, name).mean for name in ("Sick", "Bill")] == [7, 70]
    seen = engine.posteriors({"Sick": 3})
    assert seen["Health_1"]["ill"] == pytest.approx(1)
    assert math.exp(seen.log_evidence) == pytest.approx(0.1 * 0.7 * 0.7)


def test_a_count_is_exact_over_many_steps():
    sketch = Sketch(1200).table("Coin", "heads tails", ("", [0.3, 0.7]))
    curve = curve_of(
        Engine(sketch.quantity("Heads", "total(Coin = heads)", timing=END).network).posteriors(), "Heads"
    )
    values, chances = curve.spikes
    expected = math.exp(math.log(math.comb(1200, 400)) + 400 * math.log(0.3) + 800 * math.log(0.7))
    assert chances[values == 400] == pytest.approx([expected], rel=1e-9)
    assert (curve.mean, curve.sd**2) == pytest.approx((360, 252))


def test_a_sum_of_draws_meets_the_demands_on_curves():
    sketch = sketched_cohort(30).quantity("Cost", "if(Health = ill, Gamma(2, 50), 0)")
    sketch.quantity("Bill", "discounted(Cost)", timing=END).condition("Any", "Bill > 0", timing=END)
    beliefs = Engine(sketch.network).posteriors()
    rng = np.random.default_rng(1)
    count = 400_000
    falls_ill = rng.random(count) < 2 / 3
    first = rng.geometric(0.15, count)
    end = first + rng.geometric(0.3, count)
    bills = np.zeros(count)
    for step in range(30):
        is_ill = falls_ill & (first <= step) & (step < end)
        bills[is_ill] += rng.gamma(2, 50, is_ill.sum()) / 1.03**step
    curve = curve_of(beliefs, "Bill")
    assert (curve.mean, curve.sd) == pytest.approx((bills.mean(), bills.std()), rel=0.006)
    assert curve.quantiles([0.5, 0.9, 0.99]) == pytest.approx(np.quantile(bills, [0.5, 0.9, 0.99]), rel=0.015)
    assert beliefs["Any"]["yes"] == pytest.approx(2 / 3 * (1 - 0.85**29), abs=1e-5)
    assert beliefs.is_precise


def test_a_long_sum_keeps_its_tails():
    sketch = sketched_weather(300).quantity("Wet", "steps(Sky = rain)", timing=END)
    beliefs = Engine(
        sketch.quantity("Drift", "total(N(0, 10) * (Sky = rain))", timing=END).network
    ).posteriors()
    counts, chances = curve_of(beliefs, "Wet").spikes
    expected = chances[1:] @ [math.erfc(200 / math.sqrt(200 * count)) / 2 for count in counts[1:]]
    assert curve_of(beliefs, "Drift").above(200.0) == pytest.approx(expected, rel=0.05)


def test_a_total_with_a_shared_uncertain_price_has_an_exact_mean():
    sketch = sketched_cohort(4).quantity("Price", "N(10, 2)", timing=OUTSIDE)
    sketch.quantity("Bill", "total(Price * (Health = ill))", timing=END)
    curve = curve_of(Engine(sketch.network).posteriors(), "Bill")
    counts = [
        ((path(case, "Health", 4) == 1).sum(), chance) for case, chance in histories(sketch.network, {})
    ]
    mean, square = (sum(count**power * chance for count, chance in counts) for power in (1, 2))
    assert curve.mean == pytest.approx(10 * mean, rel=1e-12)
    assert curve.sd == pytest.approx(math.sqrt(104 * square - 100 * mean**2), rel=0.01)


def test_the_cohort_has_its_worked_answers():
    network = cohort()
    beliefs = Engine(network).posteriors()
    assert beliefs.expected_utility == pytest.approx(5.615296, abs=1e-6)
    assert list(beliefs["Health_9"].values()) == pytest.approx([0.231617, 0.127509, 0.640874], abs=1e-6)
    last = beliefs.strategy.utilities[beliefs.nodes.named("Worth_9").id]
    assert last == pytest.approx((0.231617 + 0.6 * 0.127509) / 1.03**9, abs=1e-6)


def screening(steps, rng):
    """A test may be bought, and a treatment then chosen, which changes the course of an illness."""

    def rows(*shape):
        return rng.dirichlet(np.ones(shape[-1]), shape[:-1])

    sketch = Sketch(steps, 0.2).table("Gene", "a b", ("", rows(2)), timing=OUTSIDE).decision("Test", "yes no")
    sketch.table("Result", "high low", ("Gene Test", rows(2, 2, 2)), timing=OUTSIDE)
    sketch.decision("Treat", "drug knife", "Test Result")
    sketch.table("Health", "well ill dead", ("Gene", rows(2, 3)), ("Gene Treat Health.1", rows(2, 2, 3, 3)))
    sketch.table("Fee", "utility", ("Test", rng.normal(0, 0.02, (2, 1))), timing=OUTSIDE, kind=Utility)
    later = "Health Health.1 Treat", rng.normal(size=(3, 3, 2, 1))
    sketch.table("Worth", "utility", ("Health", rng.normal(size=(3, 1))), later, kind=Utility)
    return sketch.table(
        "Legacy", "utility", ("Health Gene", rng.normal(size=(3, 2, 1))), timing=END, kind=Utility
    )


def worth_by_enumeration(network, evidence, policies):
    nodes = network.flat.nodes
    return sum(
        chance * nodes[key].table.values[*(case[nodes[parent].name] for parent in nodes[key].parents), 0]
        for case, chance in histories(network, evidence, policies)
        for key in nodes.utilities
    )


@pytest.mark.parametrize("seed", range(4))
def test_decisions_before_the_first_step_match_the_best_of_all_policies(seed):
    network = screening(3, np.random.default_rng(seed)).network
    evidence = {"Health": "ill"} if seed % 2 else {}
    engine = Engine(network)
    beliefs = engine.posteriors(evidence)
    worth = {}
    for test, *treatments in product(range(2), repeat=3):
        policies = {"Test": np.array(test), "Treat": np.array([treatments] * 2)}
        worth[test, *treatments] = worth_by_enumeration(network, evidence, policies)
    best = max(worth, key=worth.get)
    options = {name: beliefs.strategy.options[network.nodes.named(name).id] for name in ("Test", "Treat")}
    assert beliefs.expected_utility == pytest.approx(worth[best])
    assert sum(beliefs.strategy.utilities.values()) == pytest.approx(worth[best])
    assert options["Test"] == pytest.approx(
        [max(worth[key] for key in worth if key[0] == t) for t in range(2)]
    )
    assert options["Treat"] == pytest.approx([max(worth[0, t, t], worth[1, t, t]) for t in range(2)])
    under_best = histories(network, evidence, {"Test": np.array(best[0]), "Treat": np.array([best[1:]] * 2)})
    assert beliefs["Health_2"]["ill"] == pytest.approx(
        sum(p for case, p in under_best if case["Health_2"] == 1)
    )
    assert engine._prepared is None


@pytest.mark.parametrize(
    "evidence",
    [
        {"Treat": "drug"},
        {"Test": "no", "Result": "low"},
        {"Test": "yes", "Result": [0.2, 0.9], "Health": "well"},
        {"Test": "yes", "Treat": "knife", "Health_2": "ill"},
    ],
)
@pytest.mark.parametrize("limited_memory", [False, True])
def test_choices_and_findings_work_as_they_do_on_the_unrolled_nodes(evidence, limited_memory):
    sketch = screening(3, np.random.default_rng(7))
    sketch.table("Both", "utility", ("Worth Fee", [2, 0.5]), kind=WeightedSum)
    network = Network(sketch.network.nodes.with_rules(limited_memory=limited_memory))
    flat = network.flat.nodes
    found = Engine(network).posteriors(evidence)
    expected = Engine(Network(Nodes(flat.values(), limited_memory=limited_memory))).posteriors(evidence)
    assert found.expected_utility == pytest.approx(expected.expected_utility)
    assert found.strategy.utilities == pytest.approx(expected.strategy.utilities)
    for key in flat.decisions:
        assert found.strategy.options[key] == pytest.approx(expected.strategy.options[key], nan_ok=True)
    for key in flat:
        assert found.of(key) == pytest.approx(expected.of(key))


def test_an_outcome_cannot_be_seen_before_its_decision_is_made():
    engine = Engine(screening(3, np.random.default_rng(0)).network)
    with pytest.raises(TooEarly, match="decisions Test and Treat, so choose those first"):
        engine.infer(evidence_from(engine.nodes, {"Health_1": "ill"}, {}))


def test_a_decision_weighs_totals_of_quantities_over_many_steps():
    sketch = Sketch(2000, 0.05).decision("Plan", "save spend")
    sketch.quantity("Fund", "N(10, 1)", "N(Fund.1 * if(Plan = save, 0.9, 0.5), 1)")
    sketch.utility("Joy", "if(Plan = spend, 60, 0) + discounted(Fund)", timing=END)
    beliefs = Engine(sketch.network).posteriors()
    assert next(iter(beliefs.strategy.options.values())) == pytest.approx([70, 60 + 10 / (1 - 0.5 / 1.05)])
    assert beliefs["Plan"]["spend"] == 1


def test_a_decision_at_every_step_is_solved_on_the_unrolled_nodes():
    sketch = sketched_weather(3, 0.5).decision("Walk", "yes no", "Sky", timing=EACH)
    sketch.table("Joy", "utility", ("Sky Walk", np.reshape([3, 0, 1, 0, -2, 0], (3, 2, 1))), kind=Utility)
    beliefs = Engine(sketch.network).posteriors()
    sky = beliefs.over_steps(beliefs.nodes.named("Sky").id)
    assert beliefs.expected_utility == pytest.approx(sky @ [3, 1, 0] @ 1.5 ** -np.arange(3))


@pytest.mark.parametrize("evidence", [{}, {"Test": "no"}])
def test_the_value_of_observing_is_that_on_the_unrolled_nodes(evidence):
    network = screening(3, np.random.default_rng(4)).network
    analysts = [Analyst(each) for each in (network, Network(Nodes(network.flat.nodes.values())))]
    gains = [
        [analyst.value_of_observing(name, "Treat", evidence) for name in ("Gene", "Health")]
        for analyst in analysts
    ]
    assert gains[0] == pytest.approx(gains[1])
    assert any(gains[0])


def test_a_utility_as_known_at_each_step_has_no_hindsight():
    engine = Engine(cohort(3))
    seen_later = {"Health_2": "well"}
    assert engine.posteriors(seen_later).series("Worth")["expected"][1] == pytest.approx(1 / 1.03)
    then = engine.posteriors(seen_later, hindsight=False).series("Worth")["expected"]
    assert then == pytest.approx([1, 0.91 / 1.03, 1 / 1.03**2])
