"""The links between causes and the ripple, against enumeration."""

from dataclasses import replace

import numpy as np
import pytest

from bayesgui import Engine
from bayesgui.analysis.causes import Relation, cause_links
from bayesgui.analysis.flow import flow_from
from bayesgui.analysis.what_if import WhatIf
from bayesgui.model import Finding
from bayesgui.model.edits import numbers
from bayesgui.wording import percent_of
from tests.support.enumeration import joint, marginal, posterior
from tests.support.networks import drawn, example, ids, in_first_states, random_evidence, random_network


def links_of(network, evidence, *selected):
    return cause_links(WhatIf(Engine(network), lambda _: None), evidence, set(selected)).found


def cases(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, zeros=seed % 2 * 0.35, density=0.45)
    while joint(network, evidence := random_evidence(rng, network, 0.45)).sum() == 0 or not evidence:
        pass
    return [(network, evidence, links_of(network, evidence, key)) for key in network.nodes]


def check_movement(text, words, before, after, state):
    change = after[state] - before[state]
    assert words[0 if change < -1e-11 else 2 if change > 1e-11 else 1] in text
    assert percent_of(after, state) in text or "a little" in text


@pytest.mark.parametrize("seed", range(80))
def test_explains_away_reinforces_and_independent(seed):
    for network, evidence, links in cases(seed):
        for link in links:
            cause, rival = link.cause, link.rival
            others = {key: each for key, each in evidence.items() if key not in (cause.node, rival.node)}
            pair = marginal(network, joint(network, others), rival.node, cause.node)
            before, after = pair.sum(axis=0), pair[rival.state] / pair[rival.state].sum()
            assert (link.before, link.after) == pytest.approx((before[cause.state], after[cause.state]))
            independent = abs(pair - np.outer(pair.sum(axis=1), before)).max() < 1e-12
            assert independent == (link.relation is Relation.INDEPENDENT)
            if link.relation in (Relation.EXPLAINS_AWAY, Relation.REINFORCES):
                check_movement(link.text, ("lower", "?", "raise"), before, after, cause.state)
                assert (link.relation is Relation.EXPLAINS_AWAY) == (link.after < link.before)


@pytest.mark.parametrize("effect", ["Headache", "Takes a painkiller"])
def test_confirming_congestion_lowers_all_other_causes_of_a_headache(effect):
    network = example("headache")
    assert links_of(network, in_first_states(network, "Congestion")) == []
    links = links_of(network, in_first_states(network, effect, "Congestion"))
    assert [(link.rival.node, link.relation) for link in links] == [
        (ids(network, "Congestion"), Relation.EXPLAINS_AWAY)
    ] * 4


@pytest.mark.parametrize(
    ("chances", "relation"),
    [
        ([0.9, 0.8, 0.8, 0.1], Relation.EXPLAINS_AWAY),
        ([0.9, 0.1, 0.1, 0.05], Relation.REINFORCES),
        ([0.8, 0.4, 0.2, 0.1], Relation.INDEPENDENT),
    ],
)
def test_the_numbers_choose_the_word(chances, relation):
    network = example("computer-failure")
    network = numbers.set_rows(network, ids(network, "Computer"), range(4), [[p, 1 - p] for p in chances])
    assert [link.relation for link in links_of(network, in_first_states(network, "Computer"))] == [relation]


def test_a_large_network_shows_only_the_links_of_the_selection():
    network = drawn(" ".join(f"A{i}>C{i} B{i}>C{i}" for i in range(10)))
    evidence = in_first_states(network, *(f"C{i}" for i in range(10)))
    assert len(links_of(network, evidence, ids(network, "A9"))) == 1
    assert links_of(network, evidence) == []


def test_a_link_names_the_finding_below_the_common_effect():
    network = example("burglary")
    (link,) = links_of(network, in_first_states(network, "John calls"))
    assert link.text.startswith("They compete to explain John calls = yes:")


@pytest.mark.parametrize("seed", range(30))
def test_the_ripple_reaches_every_node_that_an_observation_moves(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, density=0.3)
    node = next(iter(network.nodes.values()))
    earlier = {key: each for key, each in random_evidence(rng, network).items() if key != node.id}
    evidence = {**earlier, node.id: Finding.of_state(node, 0)}
    hops = flow_from(replace(network, evidence=evidence), node.id)
    reached = {hop.arc[not hop.backwards] for hop in hops} - {
        k for k, f in evidence.items() if f.state is not None
    }
    moved = {
        key
        for key in network.nodes
        if abs(posterior(network, evidence, key) - posterior(network, earlier, key)).max() > 1e-12
    }
    assert reached == moved - {node.id}
