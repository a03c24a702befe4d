"""Every claim that a sentence makes, against enumeration."""

import re
from dataclasses import replace

import numpy as np
import pytest

from bayesgui import Engine
from bayesgui.analysis.causes import Relation
from bayesgui.analysis.flow import flow_from
from bayesgui.analysis.story import Influence, explain
from bayesgui.analysis.what_if import WhatIf
from bayesgui.model import Finding, FindingKind
from bayesgui.model.edits import numbers
from bayesgui.wording import percent_of
from tests.support.enumeration import joint, marginal, posterior
from tests.support.networks import drawn, example, ids, random_evidence, random_network


def observed(network, *names):
    return {node.id: Finding.of_state(node, 0) for node in map(network.nodes.named, names)}


def explained(network, evidence, *selected):
    return explain(WhatIf(Engine(network), lambda _: None), evidence, set(selected))


def cases(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, zeros=seed % 2 * 0.35, density=0.45)
    while joint(network, evidence := random_evidence(rng, network, 0.45)).sum() == 0 or not evidence:
        pass
    return [(network, evidence, key, explained(network, evidence, key)) for key in network.nodes]


def check_movement(text, words, before, after, state):
    change = after[state] - before[state]
    assert words[0 if change < -1e-11 else 2 if change > 1e-11 else 1] in text
    assert percent_of(after, state) in text or "a little" in text


@pytest.mark.parametrize("seed", range(80))
def test_rose_fell_and_cannot_matter(seed):
    for network, evidence, target, story in cases(seed):
        state, order, final = story.subject.state, list(evidence), posterior(network, evidence, target)
        check_movement(
            story.summary, (" fell.", " stayed put.", " rose."), posterior(network, {}, target), final, state
        )
        for step in (step for step in story.steps if step.finding != target):
            earlier = {key: evidence[key] for key in order[: order.index(step.finding)]}
            before = posterior(network, earlier, target)
            after = posterior(network, {**earlier, step.finding: evidence[step.finding]}, target)
            check_movement(step.text, (" lowered it", " left it", " raised it"), before, after, state)
            if step.influence is Influence.NONE:
                assert after == pytest.approx(before)
            assert step.matters == ("cannot matter" not in step.detail)
            if not step.matters:
                others = {key: each for key, each in evidence.items() if key != step.finding}
                assert posterior(network, others, target) == pytest.approx(final)
            if rival := re.search(r"(N\d) = s(\d) rose .* away", step.detail):
                key, index = ids(network, rival[1]), int(rival[2])
                assert (
                    posterior(network, {**earlier, step.finding: evidence[step.finding]}, key)[index]
                    > posterior(network, earlier, key)[index]
                )
                assert after[state] < before[state]


@pytest.mark.parametrize("seed", range(80))
def test_explains_away_reinforces_and_independent(seed):
    for network, evidence, _, story in cases(seed):
        for link in story.links:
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


def test_the_computer_failure_story():
    network = example("computer-failure")
    story = explained(network, observed(network, "Computer", "Light"), ids(network, "Malfunction"))
    assert [each.name for each in story.series] == ["Malfunction = yes", "Electricity = fails"]
    assert story.series[0].values == pytest.approx([0.2, 0.578947, 0.322034], abs=1e-6)
    assert [step.influence for step in story.steps] == [Influence.RETROSPECTIVE, Influence.BETWEEN_CAUSES]
    assert story.steps[1].detail == (
        "Between causes: Light ← Electricity → Computer ← Malfunction.\n"
        "Electricity = fails rose from 52.6% to 84.7%, and explains the evidence on Computer away."
    )


@pytest.mark.parametrize("effect", ["Headache", "Takes a painkiller"])
def test_confirming_congestion_lowers_all_other_causes_of_a_headache(effect):
    network = example("headache")
    assert explained(network, observed(network, "Congestion")).links == []
    links = explained(network, observed(network, effect, "Congestion")).links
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
    assert [link.relation for link in explained(network, observed(network, "Computer")).links] == [relation]


@pytest.mark.parametrize(
    ("finding", "influence"),
    [("A", Influence.PREDICTIVE), ("C", Influence.RETROSPECTIVE), ("D", Influence.COMMON_CAUSE)],
)
def test_directions(finding, influence):
    network = drawn("A>B>C A>D")
    assert explained(network, observed(network, finding), ids(network, "B")).steps[0].influence is influence


def test_an_intervention_reaches_a_cause_only_by_cutting_the_arc():
    network = drawn("A>B>C")
    forced = {ids(network, "B"): Finding.of_state(network.nodes.named("B"), 0, FindingKind.INTERVENTION)}
    assert not explained(network, forced, ids(network, "A")).steps[0].matters
    step = explained(network, observed(network, "C") | forced, ids(network, "A")).steps[1]
    assert step.influence is Influence.CUT and step.arcs == [] and "←" not in step.detail


def test_many_findings_are_summed_up_and_a_large_network_shows_only_the_selection():
    network = drawn(" ".join(f"A{i}>C{i} B{i}>C{i}" for i in range(10)))
    evidence = observed(network, *(f"C{i}" for i in range(10)))
    story = explained(network, evidence, ids(network, "A9"))
    assert (len(story.steps), len(story.links), story.stages[1]) == (6, 1, "+ 4 earlier")
    assert explained(network, evidence).links == []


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
