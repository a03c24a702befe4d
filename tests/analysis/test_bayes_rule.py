import math

import numpy as np
import pytest

from bayesgui import BayesError, Engine
from bayesgui.analysis import bayes_rule, factorisation
from bayesgui.analysis.what_if import WhatIf
from bayesgui.model import Finding, FindingKind
from tests.support.enumeration import joint, posterior
from tests.support.networks import example, ids, random_evidence, random_finding, random_network


def step_of(network, hypothesis, witness, evidence=None):
    node = network.nodes.named(witness)
    ask = WhatIf(Engine(network), lambda _: None)
    return bayes_rule.update(
        ask, evidence or {}, ids(network, hypothesis), node.id, Finding.of_state(node, 0)
    )


def test_with_background_context():
    network = example("computer-failure")
    computer = network.nodes.named("Computer")
    step = step_of(network, "Malfunction", "Light", {computer.id: Finding.of_state(computer, 0)})
    figures = step.likelihood[0], step.prior[0], step.total, step.posterior[0]
    assert figures == pytest.approx((0.345455, 0.578947, 0.621053, 0.322034), abs=1e-6)


@pytest.mark.parametrize("seed", range(25))
def test_the_update_agrees_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng)
    hypothesis, witness, *_ = network.nodes
    finding = random_finding(rng, network.nodes[witness], tuple(FindingKind)[:3])
    step = bayes_rule.update(
        WhatIf(Engine(network), lambda _: None), random_evidence(rng, network), hypothesis, witness, finding
    )
    both = {**step.context, witness: finding}
    assert step.posterior == pytest.approx(posterior(network, both, hypothesis))
    assert step.total == pytest.approx(joint(network, both).sum() / joint(network, step.context).sum())


@pytest.mark.parametrize(
    ("name", "results", "belief"),
    [
        ("tumour-test", "+", 0.090164),
        ("tumour-test", "+ +", 0.907500),
        ("tumour-test", "+++", 0.998971),
        ("tumour-test", "10 +, then 90 −", 2.236758e-163),
        ("tumour-test", "50+ 50-", 0.001),
        ("tumour-test", "50(+-)", 0.001),
        ("screening-a", "+", 0.165552),
        ("screening-b", "+", 0.199195),
        ("screening-b", "3x+", 0.998362),
    ],
)
def test_repeated_tests(name, results, belief):
    network = example(name)
    step = step_of(network, network.names[0], network.names[1])
    assert math.exp(bayes_rule.repeated(step, bayes_rule.parse_results(results))[-1, 0]) == pytest.approx(
        belief, rel=5e-6, abs=0
    )


def test_natural_frequencies():
    step = step_of(example("screening-b"), "Condition", "Test 1")
    assert step.total == pytest.approx(0.02485)
    assert bayes_rule.frequencies(step, 0) == bayes_rule.Frequencies(100_000, 500, 495, 1990)


@pytest.mark.parametrize(
    ("text", "message"), [("+ maybe", "not a result"), ("999999+", "limit"), ("3", "not a result")]
)
def test_results_that_make_no_sense(text, message):
    with pytest.raises(BayesError, match=message):
        bayes_rule.parse_results(text)


def test_eleven_parameters_against_thirty_one():
    nodes = example("factorisation").nodes
    assert [nodes[key].table.parameter_count for key in nodes.dag.listed_order()] == [1, 2, 2, 4, 2]
    assert (factorisation.parameter_count(nodes), factorisation.joint_parameter_count(nodes)) == (11, 31)


@pytest.mark.parametrize("seed", range(10))
def test_a_case_and_the_implied_independences(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng)
    nodes = network.nodes
    case = factorisation.completed_case(nodes, {key: int(rng.integers(2)) for key in list(nodes)[:4]}, None)
    product = math.exp(factorisation.log_product(factorisation.case_factors(nodes, case)))
    assert product == pytest.approx(joint(network)[tuple(case[key] for key in nodes)])
    claims = list(factorisation.local_independences(nodes))
    assert claims
    for claim in claims:
        given = {key: Finding.of_state(nodes[key], 0) for key in claim.given}
        more = {key: Finding.of_state(nodes[key], 1) for key in claim.others}
        assert posterior(network, given | more, claim.node) == pytest.approx(
            posterior(network, given, claim.node)
        )
