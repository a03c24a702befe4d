"""What would change the advice, against trying every policy of the diagram with the input changed."""

import json
import math
from dataclasses import replace
from itertools import count, product

import numpy as np
import pytest

import bayesgui
from bayesgui import formats
from bayesgui.analysis.questions.advice import effort
from bayesgui.analysis.questions.advice.choices import choices_of
from bayesgui.analysis.questions.advice.nearest import nearest_flips
from bayesgui.analysis.questions.advice.one_way import one_way
from bayesgui.analysis.questions.advice.swings import utility_swings
from bayesgui.analysis.questions.advice.trials import Trials
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.inference import Engine
from bayesgui.model import Finding, Kind, Network
from bayesgui.model.edits.numbers import set_rows
from bayesgui.progress import unwatched
from tests.support.enumeration import full_table
from tests.support.hybrid_diagrams import hiring
from tests.support.large_diagram import team
from tests.support.networks import CORPUS, example, random_diagram


def changed(network, varied, value):
    row = network.nodes[varied.node].table.rows[varied.row].copy()
    if varied.is_probability:
        row[varied.state] = 0
        row *= (1 - value) / row.sum()
    row[varied.state] = value
    return set_rows(network, varied.node, varied.row, row)


def best_of_all_policies(network, evidence):
    """Weigh every case under every combination of rules."""
    nodes = network.nodes
    keys = [key for key in nodes if nodes[key].kind is not Kind.UTILITY]
    cases = dict(
        zip(keys, np.indices([len(nodes[key].states) for key in keys]).reshape(len(keys), -1), strict=True)
    )
    weights = np.ones((1, len(cases[keys[0]])))
    for key in keys:
        node = nodes[key]
        if key in evidence:
            weights = weights * np.array(evidence[key].weights)[cases[key]]
        if node.kind is Kind.CHANCE:
            weights = (
                weights * full_table(node.table)[tuple(cases[member] for member in (*node.parents, key))]
            )
        elif key not in evidence:
            rows = np.zeros(weights.shape[1], int)
            count = 1
            for parent in nodes.remembering.parents[key]:
                rows = rows * len(nodes[parent].states) + cases[parent]
                count *= len(nodes[parent].states)
            if len(node.states) ** count * len(weights) > 40_000:
                pytest.skip("too many policies to try")
            rules = np.array(list(product(range(len(node.states)), repeat=count)))
            weights = (weights[:, None] * (rules[:, rows] == cases[key])).reshape(-1, len(rows))
    totals = sum(
        weight * nodes[key].table.values[(*(cases[parent] for parent in nodes[key].parents), 0)]
        for key, weight in nodes.utility_weights().items()
    )
    weights /= weights.sum(axis=1, keepdims=True)
    if nodes.risk_tolerance:
        return (-nodes.risk_tolerance * np.log(weights @ np.exp(-totals / nodes.risk_tolerance))).max()
    return (weights @ totals).max()


def case(seed):
    """Every second diagram has limited memory, every third a finding, and every fifth a risk tolerance."""
    network = random_diagram(np.random.default_rng(seed), chances=3)
    rules = {"limited_memory": seed % 2 == 1, "risk_tolerance": 80.0 if seed % 5 == 4 else None}
    network = Network(network.nodes.with_rules(**rules))
    nodes = network.nodes
    early = [key for key in nodes.chances if key not in nodes.dag.descendants(nodes.decisions)]
    evidence = {}
    if seed % 3 == 0 and early:
        node = nodes[early[-1]]
        evidence[node.id] = Finding.likelihood(node, [0.9, 0.2, 0.5][: len(node.states)])
    trials = Trials(WhatIf(Engine(network), unwatched), evidence)
    return network, evidence, trials, choices_of(trials.ask, evidence, trials.strategy)


def best_options(network, evidence, choice):
    """Return the best options in the plain solver's answer."""
    strategy = Engine(network).strategy(evidence)
    if not choice.given:
        worth = strategy.options[choice.decision]
        return set(np.flatnonzero(worth >= np.nanmax(worth) - 1e-9))
    return set(np.flatnonzero(strategy.policies[choice.decision].choices[choice.states]))


SEEDS = (0, 1, 3, 4)


@pytest.mark.parametrize("seed", SEEDS)
def test_curves_and_swings_are_those_of_the_best_of_all_policies(seed):
    network, evidence, trials, choices = case(seed)
    for swing in utility_swings(trials.ask, evidence, 0.5).swings[::5]:
        for value, target in zip(swing.values, swing.targets, strict=True):
            assert target == pytest.approx(
                best_of_all_policies(changed(network, swing.input, value), evidence)
            )
    inputs, _ = trials.inputs()
    for choice in [choice for choice in choices if not choice.given][:1]:
        decision = network.nodes[choice.decision]
        for varied in (inputs[0], inputs[-1]):
            found = one_way(trials, choice, varied)
            for value, utilities in list(zip(found.values, found.utilities, strict=True))[3::45]:
                expected = [
                    best_of_all_policies(
                        changed(network, varied, value),
                        {**evidence, decision.id: Finding.of_state(decision, option)},
                    )
                    for option in range(len(decision.states))
                ]
                assert utilities == pytest.approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_listed_flip_is_real_and_a_scan_finds_none_nearer(seed):
    network, evidence, trials, choices = case(seed)
    flips = nearest_flips(trials, choices, 3).flips
    for flip in flips:
        step = math.copysign(1e-6 * flip.input.size, flip.at - flip.input.value)
        before = best_options(changed(network, flip.input, flip.at - step), evidence, flip.choice)
        after = best_options(changed(network, flip.input, flip.at + step), evidence, flip.choice)
        assert before & set(flip.before) and after == set(flip.after) and not after & set(flip.before)
    reach = flips[-1].distance if len(flips) == 3 else 1
    reaches = {flip.input: flip.distance for flip in flips}
    settings = [{}]
    for varied in trials.inputs()[0]:
        values = varied.value + varied.size * reaches.get(varied, reach) * np.linspace(-0.999, 0.999, 8)
        settings += [{varied: value} for value in values if varied.span[0] < value < varied.span[1]]
    best = trials.outcomes(settings, choices, unwatched).best
    assert (best & best[0]).any(axis=-1).all()


def test_the_oil_wildcatter_tests_between_two_chances_of_a_dry_hole():
    analyst = bayesgui.Analyst(example("oil-wildcatter"))
    found = analyst.thresholds("P(Oil = dry)")
    assert found.flips == pytest.approx([27 / 59, 39 / 56], abs=1e-10)
    assert found.sentence.startswith("Choose Test = test while P(Oil = dry) is between 45.8% and 69.6%.")
    assert analyst.thresholds("Test fee when Test = test").flips == pytest.approx([-12.5])
    drilling = analyst.thresholds("P(Oil = dry)", decision="Drill", situation={"Result": "open"})
    assert drilling.flips == pytest.approx([44 / 65]) and "Result = open" in drilling.sentence
    # The fee of the test counts, as it does in the policy's table.
    assert drilling.utilities["walk away"][1:] == pytest.approx([-10] * (len(drilling.values) - 1))
    grid = analyst.advice_map("P(Oil = dry)", "P(Oil = wet)").best
    assert [grid[0.5, 0.25], grid[0.0, 0.5], grid[1.0, 0.5]] == [["test"], ["no test"], []]


def test_a_narrow_range_between_two_tried_values_is_found():
    network = example("oil-wildcatter")
    network = set_rows(network, network.nodes.named("Test fee").id, 0, [-19.04])
    analyst = bayesgui.Analyst(network)
    low, high = analyst.thresholds("P(Oil = dry)").flips
    assert 0.61 < low < 11 / 18 < high < 0.62
    listed = {flip.input: flip.flips_at for flip in analyst.nearest_flips(decision="Test", most=50)}
    assert listed["P(Oil = dry)"] == pytest.approx(low)


def test_an_entry_in_time_moves_in_all_its_steps():
    def worth(falls_ill, quality):
        stays = (1 - falls_ill) * 0.89 / 0.94
        move = np.array([[stays, falls_ill], [0, 0.7]])
        return sum(np.linalg.matrix_power(move, year)[0] @ quality / 1.03**year for year in range(10))

    analyst = bayesgui.Analyst(example("cohort"))
    name = "P(Health = ill | Treatment = drug, Health (previous year) = well)"
    found = analyst.thresholds(name, between=(0.05, 0.2))
    assert worth(*found.flips, [0.96, 0.58]) == pytest.approx(analyst.decide().options["Treatment"]["none"])
    bar = {bar.entry: bar for bar in analyst.utility_sensitivity()}[name]
    assert bar.targets == pytest.approx([worth(value, [0.96, 0.58]) for value in (0.045, 0.075)])


def test_a_constant_is_an_input_and_a_finding_gives_its_value():
    found = bayesgui.Analyst(hiring(sees=())).thresholds("Wage", between=(80, 130), do={"Wage": 90})
    assert found.flips == pytest.approx([100], abs=0.2)
    assert "hire while Wage" in found.sentence and found.sentence.endswith("It is now 90.")


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda oil: oil.thresholds("P(Oil = dri)"), "Did you mean"),
        (lambda oil: oil.thresholds("P(Oil = dry)", between=(0.5, 2)), "between 0 and 1"),
        (lambda oil: oil.thresholds("P(Oil = dry)", decision="Drill"), "which situation"),
        (lambda oil: oil.thresholds("P(Oil = dry)", decision="Oil"), "not a decision"),
        (lambda oil: oil.nearest_flips({"Test": "test", "Drill": "drill"}), "has been made"),
        (lambda oil: oil.advice_map("P(Oil = dry)", "P(Oil = dry)"), "two different"),
        (lambda _: bayesgui.Analyst(hiring()).nearest_flips(), "threshold slides"),
        (lambda _: bayesgui.Analyst(example("sprinkler")).utility_sensitivity(), "no utility"),
    ],
)
def test_a_question_without_an_answer_says_why(ask, message):
    with pytest.raises(BayesError, match=message):
        ask(bayesgui.Analyst(example("oil-wildcatter")))


def test_a_curve_passes_through_another_tools_expected_utility():
    results = CORPUS.with_name("models") / "results.json"
    if not results.exists():
        pytest.skip("There is no corpus.")
    path = "corpus/dne/rnetica_CostOfTesting.dne"
    analyst = bayesgui.Analyst(formats.read(CORPUS.parent / path).network)
    flip = analyst.nearest_flips()[0]
    found = analyst.thresholds(flip.input)
    now = max(curve[found.values.index(flip.value)] for curve in found.utilities.values())
    expected = json.loads(results.read_text("utf-8"))[path]
    assert now == pytest.approx(expected["expected_utility"], rel=expected["tolerance"])


def test_a_row_of_probabilities_is_listed_once_by_its_nearest_entry():
    analyst = bayesgui.Analyst(example("oil-wildcatter"))
    names = [flip.input for flip in analyst.nearest_flips()]
    assert "Test fee when Test = test" in names
    flips = analyst.nearest_flips(decision="Test", most=50)
    (flip,) = [flip for flip in flips if flip.input.startswith("P(Oil")]
    changes = [
        abs(at - value)
        for state, value in (("dry", 0.5), ("wet", 0.3), ("soaking", 0.2))
        for at in analyst.thresholds(f"P(Oil = {state})").flips
    ]
    assert abs(flip.flips_at - flip.value) == pytest.approx(min(changes))


@pytest.mark.parametrize("seed", range(0, 24, 2))
def test_a_decision_tree_gives_each_variant_what_the_solver_does(seed):
    network, evidence, trials, choices = case(seed)
    inputs = trials.inputs()[0][::4]
    values = [0.4 * varied.span[0] + 0.6 * varied.span[1] for varied in inputs]
    settings = [{varied: value} for varied, value in zip(inputs, values, strict=True)]
    found = trials.without_totals().outcomes(settings, choices, unwatched)
    for varied, value, best in zip(inputs, values, found.best, strict=True):
        strategy = Engine(changed(network, varied, value)).strategy(evidence)
        for choice, options in zip(choices, best, strict=True):
            policy = strategy.policies[choice.decision]
            expected = np.flatnonzero(policy.choices[choice.states])
            assert np.flatnonzero(options).tolist() == expected.tolist()


def test_inputs_of_nodes_with_one_title_have_names_of_their_own():
    network = example("oil-wildcatter")
    network = network.with_nodes(
        *(replace(network.nodes[key], title="Money") for key in network.nodes.utilities)
    )
    names = [bar.entry for bar in bayesgui.Analyst(network).utility_sensitivity(most=50)]
    assert not [name for name in names if name.startswith("Money when")]
    for flip in bayesgui.Analyst(network).nearest_flips(decision="Test"):
        assert pytest.approx(flip.flips_at) in bayesgui.Analyst(network).thresholds(flip.input).flips


def test_a_list_that_would_take_too_long_is_refused_early_and_names_the_decisions(monkeypatch):
    analyst = bayesgui.Analyst(team(9))
    seconds = count()
    with monkeypatch.context() as patch:
        patch.setattr(effort, "thread_time", lambda: next(seconds))
        with pytest.raises(BayesError, match=r"policies of D0, D1, .* Make some of these decisions first"):
            analyst.nearest_flips()
    assert next(seconds) < 20
    assert analyst.nearest_flips(do={f"D{i}": "a" for i in range(2, 9)}, most=1)
