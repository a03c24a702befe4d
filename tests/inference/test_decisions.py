"""Influence diagrams, against trying every policy."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from bayesgui import Analyst, BayesError, Engine, ImpossibleEvidence
from bayesgui.analysis.explanation.account import explain_last_change, standing_of
from bayesgui.analysis.explanation.routes import RouteMeter
from bayesgui.analysis.highlights import Mode, Role, highlight
from bayesgui.analysis.questions.decisions.information import observable_before, values_of_observing
from bayesgui.analysis.what_if import WhatIf
from bayesgui.inference.decisions.order import open_decisions, settled_chances
from bayesgui.model import (
    Decision,
    Finding,
    FindingKind,
    Kind,
    Network,
    Node,
    Nodes,
    Table,
    Utility,
    WeightedSum,
)
from bayesgui.model.edits import findings, kinds, reversal, structure
from bayesgui.model.problems import problems
from bayesgui.progress import unwatched
from tests.support.enumeration import joint, marginal
from tests.support.networks import example, ids, random_diagram, random_finding


def payoff(network, plain):
    """The total utility of each case."""

    def worth(node):
        if isinstance(node.table, WeightedSum):
            return sum(
                w * worth(network.nodes[key])
                for key, w in zip(node.parents, node.table.values[:, 0], strict=True)
            )
        axes, ones = list(plain.nodes), np.ones([len(each.states) for each in plain.nodes.values()])
        return np.einsum(
            ones,
            range(len(axes)),
            node.table.values[..., 0],
            [axes.index(p) for p in node.parents],
            range(len(axes)),
        )

    return sum(
        worth(network.nodes[key]) for key in network.nodes.utilities if not network.nodes.dag.children[key]
    )


def best_by_trying_all(network, evidence, peek=None):
    """Each rule sees all that came before it. The last decision's rules are tried a row at a time."""
    nodes, seen, sees = network.nodes, [], {}
    for key in nodes.decision_order:
        seen = list(
            dict.fromkeys([*seen, *nodes[key].parents, *([peek[0]] if peek and peek[1] == key else [])])
        )
        sees[key], seen = seen, [*seen, key]
    blind = [
        replace(nodes[key], parents=(), definition=Table(np.ones(len(nodes[key].states)))) for key in sees
    ]
    plain = Network(Nodes([*(each for each in nodes.values() if each.kind is Kind.CHANCE), *blind]))
    axes, weights = list(plain.nodes), joint(plain, evidence)
    gains = weights * payoff(network, plain)
    pending = [k for k in sees if k not in evidence or evidence[k].state is None]
    if not pending:
        return gains.sum() / weights.sum()
    earlier = pending[:-1]

    def rules(key):
        shape, size = [len(nodes[each].states) for each in sees[key]], len(nodes[key].states)
        allowed = [i for i in range(size) if key not in evidence or evidence[key].weights[i]]
        if len(allowed) ** math.prod(shape) > 600:
            pytest.skip("too many policies to try")
        return [
            np.eye(size)[list(rule)].reshape(*shape, size)
            for rule in product(allowed, repeat=math.prod(shape))
        ]

    def value(strategy):
        labels = [[axes.index(each) for each in (*sees[key], key)] for key in pending]
        operands = [each for pair in zip(strategy, labels, strict=False) for each in pair]
        gain, weight = (np.einsum(each, range(len(axes)), *operands, labels[-1]) for each in (gains, weights))
        choice = np.where(weight > 0, gain, -np.inf).argmax(axis=-1)[..., None]
        return np.take_along_axis(gain, choice, -1).sum() / np.take_along_axis(weight, choice, -1).sum()

    return max(map(value, product(*map(rules, earlier))))


def possible_evidence(rng, network):
    engine, evidence = Engine(network), {}
    for node in map(network.nodes.get, network.nodes.dag.order):
        if rng.random() < 0.3 and (
            node.kind is Kind.DECISION or node.id in settled_chances(network.nodes, evidence)
        ):
            choice = node.kind is Kind.DECISION
            more = {
                **evidence,
                node.id: random_finding(rng, node, [FindingKind.OBSERVED] if choice else tuple(FindingKind)),
            }
            try:
                engine.infer(more)
            except ImpossibleEvidence:
                continue
            evidence = more
    return evidence


@pytest.mark.parametrize("seed", range(60))
def test_expected_utilities_are_those_of_the_best_policy(seed):
    rng = np.random.default_rng(seed)
    network = random_diagram(rng, decisions=1 + seed % 3, zeros=0.25 * (seed % 2))
    evidence, engine = possible_evidence(rng, network), Engine(network)
    beliefs = engine.infer(evidence)
    assert beliefs.expected_utility == pytest.approx(best_by_trying_all(network, evidence), abs=1e-9)
    for key in open_decisions(network.nodes, evidence):
        for option, worth in enumerate(beliefs.strategy.options[key]):
            committed = {**evidence, key: Finding.of_state(network.nodes[key], option)}
            assert worth == pytest.approx(best_by_trying_all(network, committed), abs=1e-9)
    followed = Network(
        Nodes(
            each
            for each in engine.decided(evidence, unwatched).nodes.values()
            if each.id not in network.nodes.utilities
        )
    )
    table = joint(followed, evidence)
    assert (table * payoff(network, followed)).sum() / table.sum() == pytest.approx(
        beliefs.expected_utility, abs=1e-9
    )
    for key in followed.nodes:
        np.testing.assert_allclose(beliefs.of(key), marginal(followed, table, key), atol=1e-12)


@pytest.mark.parametrize("seed", range(30))
def test_the_value_of_observing_is_the_gain_of_the_best_policy_that_sees(seed):
    rng = np.random.default_rng(100 + seed)
    network = random_diagram(rng, decisions=1 + seed % 2)
    evidence = possible_evidence(rng, network) if seed % 3 == 0 else {}
    base = best_by_trying_all(network, evidence)
    for key in open_decisions(network.nodes, evidence):
        keys = observable_before(network.nodes, evidence, key)
        for seen, gain in values_of_observing(Engine(network), evidence, key, keys, unwatched).items():
            assert gain == pytest.approx(best_by_trying_all(network, evidence, (seen, key)) - base, abs=1e-8)


@pytest.mark.parametrize("seed", range(30))
def test_nothing_marked_separated_moves_and_no_finding_that_moves_it_is_said_not_to_matter(seed):
    rng = np.random.default_rng(200 + seed)
    network = random_diagram(rng, chances=5, decisions=1 + seed % 3)
    evidence, engine = possible_evidence(rng, network), Engine(network)
    before = engine.infer(evidence)
    for key in {*settled_chances(network.nodes, evidence), *network.nodes.decisions} - evidence.keys():
        roles = highlight(replace(network, evidence=evidence), {key}, Mode.SEPARATION).roles
        more = {**evidence, key: Finding.of_state(network.nodes[key], int(before.of(key).argmax()))}
        after = engine.infer(more)
        for other in (each for each in roles if abs(after.of(each) - before.of(each)).max() > 1e-9):
            assert roles[other] != (Role.SEPARATED,)
            earlier = {each: finding for each, finding in more.items() if each != key}
            ask = WhatIf(engine, unwatched)
            step = explain_last_change(ask, RouteMeter(engine), earlier, more, other).step
            assert standing_of(network.nodes, more, step).matters
            assert step.routes or "changed the best choice" in step.reason


def test_the_concert():
    analyst = Analyst(example("outdoor-concert"))
    plan = analyst.decide()
    assert plan.expected_utility == 68.15
    assert plan.options == {
        "Buy forecast": {"yes": 68.15, "no": 58},
        "Venue": {"outdoors": 58, "indoors": 48.5},
    }
    assert plan.policies["Buy forecast"] == [({}, ["yes"])]
    assert [best for _, best in plan.policies["Venue"]] == [["outdoors"], ["indoors"], ["outdoors"]]
    assert analyst.value_of_observing("Weather", before="Venue") == pytest.approx(83.5 - 68.15)
    assert analyst.decide("Poor forecast").options["Buy forecast"].keys() == {"yes"}
    with pytest.raises(ImpossibleEvidence, match="Forecast comes after the decision Buy forecast"):
        analyst.decide({"Forecast": "poor"})
    with pytest.raises(BayesError, match="cannot be seen before"):
        analyst.value_of_observing("Forecast", before="Buy forecast")
    with pytest.raises(BayesError, match="utility, which cannot be observed"):
        analyst.decide({"Fee": "utility"})


def test_a_ruled_out_option_is_never_chosen():
    network = example("outdoor-concert")
    venue = network.nodes.named("Venue")
    network = network.with_nodes(
        venue := replace(venue, states=(*venue.states, "cancel"), definition=venue.table.with_added_state()),
        replace(
            takings := network.nodes.named("Takings"), definition=takings.table.with_added_parent_state(1)
        ),
    )
    network = findings.toggle_state(network, venue.id, 0, FindingKind.RULED_OUT)
    beliefs = Engine(network).infer(network.evidence)
    assert beliefs.expected_utility == 48.5 and beliefs["Venue"] == {"outdoors": 0, "indoors": 1, "cancel": 0}


def test_a_huge_rare_loss_does_not_drown_a_small_gain():
    risk = Node("Risk", definition=Table([1e-15, 1]))
    act = Node("Act", definition=Decision([2]))
    worth = Node("Worth", ("utility",), (risk.id, act.id), Utility([[[-1e15], [0]], [[1.001], [0]]]))
    assert Engine(Network(Nodes([risk, act, worth]))).posteriors().expected_utility == pytest.approx(
        0.001, rel=1e-8
    )


def test_an_ambiguous_order_is_said():
    network = example("outdoor-concert")
    assert not list(problems(network.nodes))
    loose = structure.remove(
        network, {ids(network, name, "Venue") for name in ("Forecast", "Buy forecast")}, None
    )
    assert [each.text for each in problems(loose.nodes)] == [
        "No arc says whether Buy forecast or Venue is decided first, so Buy forecast is"
    ]


def test_arcs_and_kinds_that_make_no_sense_are_refused():
    network = example("outdoor-concert")
    with pytest.raises(BayesError, match="is a utility, so an arc from it"):
        structure.add_arc(network, ids(network, "Fee", "Venue"))
    with pytest.raises(BayesError, match="two chance nodes"):
        reversal.reverse_arc(network, ids(network, "Forecast", "Venue"))
    with pytest.raises(BayesError, match="Remove the arcs out of"):
        kinds.set_kind(network, ids(network, "Weather"), Kind.UTILITY)
    changed = kinds.set_kind(network, ids(network, "Forecast"), Kind.DECISION)
    assert all(len(evidence) == 1 for evidence in changed.scenarios.values())


def test_a_policy_too_large_is_refused():
    causes = [Node(f"C{i}") for i in range(21)]
    act = Node("Act", parents=tuple(each.id for each in causes), definition=Decision([2] * 22))
    worth = [
        Node(f"U{i}", ("utility",), (each.id, act.id), Utility(np.eye(2)[..., None]))
        for i, each in enumerate(causes)
    ]
    with pytest.raises(BayesError, match="would turn on 21 nodes"):
        Engine(Network(Nodes([*causes, act, *worth]))).posteriors()


def test_a_finding_that_waits_for_two_decisions_names_both():
    crew, crane = (Node(name, ("yes", "no"), definition=Decision((2,))) for name in ("Crew", "Crane"))
    chances = [[[0.1, 0.9], [0.2, 0.8]], [[0.3, 0.7], [0.6, 0.4]]]
    late = Node("Late", ("yes", "no"), (crew.id, crane.id), Table(chances))
    profit = Node("Profit", ("utility",), (late.id,), Utility([[-9], [4]]))
    with pytest.raises(ImpossibleEvidence, match="after the decisions Crew and Crane, so choose those first"):
        Analyst(Network(Nodes([crew, crane, late, profit]))).decide({"Late": "yes"})
