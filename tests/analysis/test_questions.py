"""The analyst's questions, against enumeration and finite differences."""

import math
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from bayesgui import Analyst, BayesError, Engine, ImpossibleEvidence
from bayesgui.analysis.questions.chance import Chance
from bayesgui.analysis.questions.checks import rank_checks
from bayesgui.analysis.questions.conflict import conflict
from bayesgui.analysis.questions.sensitivity.table_entries import TableEntry, sensitivity
from bayesgui.analysis.questions.strength import arc_strengths
from bayesgui.analysis.what_if import WhatIf
from bayesgui.inference import structure
from bayesgui.inference.joint import joint_table, most_probable
from bayesgui.model import Deterministic, Finding, FindingKind, Network, Node, Nodes, Table
from bayesgui.model.edits import scenarios, states
from bayesgui.model.edits.structure import remove
from bayesgui.model.tables import rescaled
from bayesgui.progress import unwatched
from tests.benchmarks.generated import grid
from tests.support.enumeration import full_table, joint, marginal, posterior
from tests.support.networks import example, ids, many_causes, random_evidence, random_network


@pytest.fixture(params=range(30))
def case(request, monkeypatch):
    """A network, possible evidence, their joint table, and an unobserved node."""
    rng = np.random.default_rng(request.param)
    if request.param % 2:  # as on a large network, where known nodes are sliced away
        monkeypatch.setattr(structure, "_PLANNING_COST", 0)
        monkeypatch.setattr(structure, "_FEW_VARIABLES", 0)
    if request.param % 3 == 0:  # as with many nodes chosen
        monkeypatch.setattr("bayesgui.inference.joint._MOST_AXES", 1)
    network = random_network(
        rng, 6, zeros=0.2 * (request.param % 3), mixed=request.param % 5 < 2, density=0.5
    )
    while True:
        evidence = random_evidence(rng, network)
        free = [key for key in network.nodes if key not in evidence or evidence[key].state is None]
        if free and (table := joint(network, evidence)).any():
            return network, evidence, table, free[0]


def asking(network):
    return WhatIf(Engine(network), unwatched)


def test_joint_tables_and_most_probable_states(case):
    network, evidence, table, _ = case
    engine, keys = Engine(network), list(network.nodes)
    for chosen in (keys, keys[:1], keys[4:1:-1], keys[::4]):
        exact = marginal(network, table, *chosen)
        with patch("bayesgui.inference.joint._MOST_AXES", 30):
            joint_table(engine, {}, chosen, unwatched)
            np.testing.assert_allclose(joint_table(engine, evidence, chosen, unwatched), exact, atol=1e-12)
        found, logarithm = most_probable(engine, evidence, chosen, unwatched)
        assert exact[tuple(found[key] for key in chosen)] == pytest.approx(exact.max())
        assert math.exp(logarithm) == pytest.approx(exact.max())


def test_mutual_information(case):
    network, evidence, table, target = case
    found = rank_checks(asking(network), evidence, target)
    assert list(found.bits.values()) == sorted(found.bits.values(), reverse=True)
    assert found.bits.keys() == {
        k for k in network.nodes if k not in evidence or evidence[k].state is None
    } - {target}
    for key, bits in found.bits.items():
        both = marginal(network, table, target, key)
        apart = np.outer(both.sum(axis=1), both.sum(axis=0))
        assert bits == pytest.approx(
            (both[both > 0] * np.log2(both[both > 0] / apart[both > 0])).sum(), abs=1e-12
        )


def test_every_entry_moves_the_target_as_predicted(case):
    network, evidence, _, target = case
    state = len(network.nodes[target].states) - 1
    found = sensitivity(asking(network), evidence, target, state)
    for node in network.nodes.values():
        rows = rescaled(node.table.rows)
        for row in () if isinstance(node.table, Deterministic) else {0, len(rows) // 2, len(rows) - 1}:
            for column in range(1 if len(node.states) == 2 else len(node.states)):
                level = np.outer([found.probability, found.probability.rest], [1, 1])
                still = TableEntry(node.id, row, column, Chance(rows[row, column]), found.probability, level)
                entry = found.find((node.id, row, column)) or still
                step = 1e-6 if still.value < 0.5 else -1e-6
                near, far = (
                    posterior(entry.set_to(network, x), evidence, target)[state]
                    for x in (entry.value + step, 0.37)
                )
                assert entry.derivative == pytest.approx(
                    (near - found.probability) / step, rel=2e-3, abs=1e-5
                )
                assert entry.target_at(0.37) == pytest.approx(far, abs=1e-10)


def test_the_tornado_is_ranked_and_the_smallest_change_reaches_its_aim(case):
    network, evidence, _, target = case
    found = sensitivity(asking(network), evidence, target, 0)
    widths = [
        abs(each.entry.target_at(each.high) - each.entry.target_at(each.low))
        for each in found.tornado(0.5, 999)
    ]
    assert widths == pytest.approx(sorted(widths, reverse=True))
    wanted = found.probability * 0.9 + 0.03
    changes = found.changes(wanted, 999)
    for entry, new in changes[:3]:
        assert posterior(entry.set_to(network, new), evidence, target)[0] == pytest.approx(wanted)
    least = min((abs(new - entry.value) for entry, new in changes if 0 < entry.value < 1), default=1)
    for entry in (each for each in map(found.entry, range(len(found.values))) if 0 < each.value < 1):
        ends = np.clip(entry.value + np.array([-0.999, 0.999]) * least, 1e-7, 1 - 1e-7)
        reach = [entry.target_at(each) for each in ends]
        assert not min(reach) < wanted < max(reach)


def test_arc_strength(case):
    network, evidence, table, _ = case
    found = arc_strengths(Engine(network).infer(evidence), evidence, unwatched)
    assert found.keys() == set(network.nodes.dag.arcs()) - replace(network, evidence=evidence).cut_arcs()
    for (parent, child), strength in found.items():
        parents = network.nodes[child].parents
        others = [
            x for i, key in enumerate(parents) if key != parent for x in (marginal(network, table, key), [i])
        ]
        rows = np.einsum(
            full_table(network.nodes[child].table),
            range(len(parents) + 1),
            *others,
            [parents.index(parent), len(parents)],
        )
        assert strength.size == pytest.approx(np.ptp(rows, axis=0).max(), abs=1e-12)
        assert rows[strength.to_state, strength.state] == pytest.approx(strength.high)


def test_conflict(case):
    network, evidence, table, _ = case
    forced = {key: each for key, each in evidence.items() if each.kind is FindingKind.INTERVENTION}
    alone = {key: joint(network, {**forced, key: evidence[key]}).sum() for key in evidence.keys() - forced}
    found = conflict(asking(network), evidence)
    assert found.measure == pytest.approx(math.log(math.prod(alone.values()) / table.sum()), abs=1e-10)
    for key, fit in found.fits.items():
        rest = joint(network, {other: each for other, each in evidence.items() if other != key}).sum()
        assert fit.ratio == pytest.approx(table.sum() / rest / alone[key])
    assert all(
        found.fits[key].ratio <= fit.ratio + 1e-9 for key in found.worst for fit in found.fits.values()
    )


def test_the_likeliest_state_of_one_node_need_not_be_in_the_likeliest_case():
    a = Node("A", definition=Table([0.6, 0.4]))
    b = Node("B", parents=(a.id,), definition=Table([[0.55, 0.45], [0.02, 0.98]]))
    analyst = Analyst(Network(Nodes([a, b])))
    assert analyst.most_probable()[:2] == ({"A": "no", "B": "no"}, pytest.approx(0.392))
    assert analyst.most_probable(nodes=["A"])[:2] == ({"A": "yes"}, pytest.approx(0.6))


def test_answers_survive_evidence_too_unlikely_for_floats():
    cause = Node("Cause", definition=Table([0.5, 0.5]))
    signs = [
        Node(f"S{i}", parents=(cause.id,), definition=Table([[0.01, 0.99], [0.01 + 1e-5, 0.99 - 1e-5]]))
        for i in range(300)
    ]
    analyst, seen = Analyst(Network(Nodes([cause, *signs]))), {each.name: "yes" for each in signs}
    p = 1 / (1 + 1.001**300)
    assert analyst.joint(["Cause"], seen)["yes",] == pytest.approx(p)
    assert analyst.most_probable(seen).probability == pytest.approx(1 - p)
    assert analyst.sensitivity("Cause", "yes", seen, most=1000)[0].derivative == pytest.approx(
        4 * p * (1 - p)
    )


def test_a_noisy_or_with_forty_causes():
    analyst = Analyst(many_causes(40))
    assert analyst.sensitivity("Effect", "yes", most=1)[0].derivative > 0
    assert next(iter(analyst.arc_strengths())) == ("C39", "Effect")


@pytest.mark.parametrize(
    "ask", [lambda a, names: a.most_probable(), lambda a, names: a.most_probable(nodes=names[::2])]
)
def test_too_large_a_question_is_refused(ask):
    network = grid(34)
    with pytest.raises(BayesError, match="too large to answer exactly"):
        ask(Analyst(network), network.names)
    with pytest.raises(BayesError, match="Choose fewer nodes"):
        Analyst(network).joint(network.names[:40])


def test_refusals_name_their_cause():
    analyst = Analyst(example("computer-failure"))
    with pytest.raises(BayesError, match="Light is already known"):
        analyst.next_checks("Light", {"Light": "fails"})
    with pytest.raises(BayesError, match="named twice"):
        analyst.joint(["Light", "Light"])
    with pytest.raises(BayesError, match="no scenario “Dark”"):
        analyst.conflict("Dark")
    for ask in (analyst.most_probable, lambda evidence: analyst.joint(["Malfunction"], evidence)):
        with pytest.raises(ImpossibleEvidence, match="cannot both be true"):
            ask({"Electricity": "fails", "Computer": "works"})


def test_scenarios_follow_edits():
    network = example("computer-failure")
    light, computer = ids(network, "Light", "Computer")
    network = scenarios.add(
        network, "Dark", {key: Finding.of_state(network.nodes[key], 0) for key in (light, computer)}
    )
    grown = states.reorder_states(states.add_state(network, light, "dim"), light, [2, 1, 0])
    assert grown.scenario("Dark")[light].describe(grown.nodes[light]) == "Light = fails"
    assert list(states.remove_state(grown, light, 2).scenario("Dark")) == [computer]
    assert list(remove(network, {computer}, None).scenario("Dark")) == [light]
    with pytest.raises(BayesError, match="already a scenario"):
        scenarios.rename(scenarios.add(network, "Other", {}), "Other", "Dark")


@pytest.mark.parametrize("others", [{}, {"Other": "yes"}])
def test_conflict_names_a_finding_that_is_impossible_by_itself(others):
    network = Network(Nodes([Node("Never", definition=Table([0.0, 1.0])), Node("Other")]))
    with pytest.raises(ImpossibleEvidence, match="Never = yes"):
        Analyst(network).conflict({"Never": "yes", **others})
