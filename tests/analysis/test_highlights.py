from dataclasses import replace

import numpy as np
import pytest

from bayesgui import BayesError, Engine
from bayesgui.analysis.highlights import Mode, Role, highlight
from bayesgui.analysis.target_belief import likelihood_for
from bayesgui.model import Finding, FindingKind
from tests.support.enumeration import joint, marginal, posterior
from tests.support.networks import drawn, example, ids, random_evidence, random_network


@pytest.mark.parametrize("seed", range(40))
def test_separated_means_independent_and_connected_means_dependent(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, density=0.3)
    source = next(iter(network.nodes))
    evidence = {key: each for key, each in random_evidence(rng, network).items() if key != source}
    table = joint(network, evidence)
    for key, (role,) in highlight(
        replace(network, evidence=evidence), {source}, Mode.SEPARATION
    ).roles.items():
        pair = marginal(network, table, source, key)
        dependence = abs(pair - np.outer(pair.sum(axis=1), pair.sum(axis=0))).max()
        assert (dependence > 1e-13) == (role is Role.CONNECTED)


def test_a_member_with_two_roles_and_an_intervention():
    network = drawn("A>B>C A>C")
    a, b, c = ids(network, "A", "B", "C")
    assert highlight(network, {b}, Mode.BLANKET).roles == {a: (Role.PARENT, Role.CO_PARENT), c: (Role.CHILD,)}
    forced = replace(network, evidence={c: Finding.of_state(network.nodes[c], 0, FindingKind.INTERVENTION)})
    assert highlight(forced, {b}, Mode.BLANKET).roles == {a: (Role.PARENT,)}


@pytest.mark.parametrize("seed", range(10))
def test_setting_a_belief_gives_that_belief(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng)
    evidence, node = random_evidence(rng, network), next(iter(network.nodes.values()))
    wanted = rng.dirichlet(np.ones(len(node.states)))
    finding = likelihood_for(Engine(network), evidence, node.id, wanted, lambda _: None)
    assert posterior(network, {**evidence, node.id: finding}, node.id) == pytest.approx(wanted)


def test_an_impossible_state_cannot_be_given_belief():
    network = example("computer-failure")
    power, light = (network.nodes.named(name) for name in ("Electricity", "Light"))
    with pytest.raises(BayesError, match="Light = works is impossible"):
        likelihood_for(
            Engine(network), {power.id: Finding.of_state(power, 0)}, light.id, [0.5, 0.5], lambda _: None
        )
