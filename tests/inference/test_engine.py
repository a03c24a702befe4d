import math
from dataclasses import replace

import numpy as np
import pytest

from bayesgui import BayesError, Engine, ImpossibleEvidence
from bayesgui.inference.contraction.arithmetic import LOGARITHMIC
from bayesgui.model import Finding, FindingKind, Network, Node, Nodes, Table
from bayesgui.model.edits import numbers
from tests.support.enumeration import joint, marginal
from tests.support.networks import example, ids, random_evidence, random_network


def check(engine, network, evidence):
    table = joint(network, evidence)
    if table.sum() == 0:
        with pytest.raises(ImpossibleEvidence) as refusal:
            engine.infer(evidence)
        forced = {key: each for key, each in evidence.items() if each.kind is FindingKind.INTERVENTION}
        clash = {key: evidence[key] for key in refusal.value.clash}
        assert joint(network, forced | clash).sum() == joint(network, clash).sum() == 0
        for key in clash.keys() - forced.keys():
            assert joint(network, forced | {other: clash[other] for other in clash if other != key}).sum() > 0
        return
    beliefs = engine.infer(evidence)
    assert beliefs.log_evidence == pytest.approx(math.log(table.sum()), abs=1e-10)
    for key in network.nodes:
        np.testing.assert_allclose(beliefs.of(key), marginal(network, table, key), rtol=1e-10, atol=0)


VARIANTS = {
    "swept": {},
    "swept in small cliques": {"sweep.junction_tree._MERGED_CELLS": 12},
    "swept as if large": {
        "sweep.junction_tree._MERGED_CELLS": 0,
        "sweep.junction_tree._LARGE_CLIQUE_CELLS": 4,
        "sweep.schedule._SHARED_CELLS": 12,
    },
    "contracted": {"structure._MOST_SWEPT_CELLS": 0},
    "sliced": {"structure._MOST_SWEPT_CELLS": 0, "structure._PLANNING_COST": 0},
    "in logarithms": {
        "structure._MOST_SWEPT_CELLS": 0,
        "contraction.contractor.PLAIN": LOGARITHMIC,
    },
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("seed", range(20))
def test_every_kind_of_evidence_agrees_with_enumeration(seed, variant, monkeypatch):
    for name, value in VARIANTS[variant].items():
        monkeypatch.setattr(f"bayesgui.inference.{name}", value)
    rng = np.random.default_rng(seed)
    network = random_network(
        rng,
        9,
        zeros=seed % 3 * 0.3,
        fewest_states=1 + seed % 2,
        density=rng.uniform(0.1, 0.6),
        mixed=seed % 4 == 3,
    )
    engine = Engine(network)
    for _ in range(6):
        check(engine, network, random_evidence(rng, network))
        check(engine, network, random_evidence(rng, network, kinds=tuple(FindingKind)[:3]))
    assert (engine._whole._sweep is not None) == variant.startswith("swept")


@pytest.mark.parametrize("variant", ["contracted", "sliced"])
@pytest.mark.parametrize("seed", range(6))
def test_one_change_after_another_agrees_with_enumeration(seed, variant, monkeypatch):
    for name, value in VARIANTS[variant].items():
        monkeypatch.setattr(f"bayesgui.inference.{name}", value)
    rng = np.random.default_rng(seed)
    network = random_network(rng, 8, zeros=seed % 2 * 0.3, density=0.4, mixed=seed % 3 == 0)
    engine, nodes, evidence = Engine(network), list(network.nodes.values()), {}
    for _ in range(25):
        node = nodes[rng.integers(4) * 2]
        state, kind = int(rng.integers(len(node.states))), rng.integers(6)
        evidence = {key: each for key, each in evidence.items() if key != node.id}
        if kind == 1:
            evidence[node.id] = Finding.likelihood(node, rng.uniform(0.1, 1, len(node.states)))
        elif kind:
            forced = FindingKind.INTERVENTION if kind == 2 else FindingKind.OBSERVED
            evidence[node.id] = Finding.of_state(node, state, forced)
        check(engine, network, evidence)


def test_a_cancelled_query_leaves_nothing_behind(monkeypatch):
    monkeypatch.setattr("bayesgui.inference.structure._MOST_SWEPT_CELLS", 0)
    monkeypatch.setattr("bayesgui.inference.contraction.run._STEPS_BETWEEN_REPORTS", 1)
    network = random_network(rng := np.random.default_rng(0), 8, density=0.4)
    engine = Engine(network)

    def cancel(share):
        if share > 0.25:
            raise InterruptedError

    for _ in range(5):
        check(engine, network, {})
        with pytest.raises(InterruptedError):
            engine.infer(random_evidence(rng, network), cancel)


@pytest.mark.parametrize("seed", range(15))
def test_edited_numbers_reuse_the_tree_and_stay_right(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, zeros=0.5)
    first = engine = Engine(network)
    engine.posteriors()
    for node in network.nodes.values():
        network = numbers.set_rows(network, node.id, 0, rng.permutation(len(node.states)))
        engine = Engine(network, engine)
        check(engine, network, random_evidence(rng, network))
    assert engine.structure is first.structure


@pytest.mark.parametrize(
    ("evidence", "electricity", "malfunction", "probability"),
    [
        ({}, 0.1, 0.2, 1),
        ({"Computer": "fails"}, 0.526316, 0.578947, 0.19),
        ({"Computer": "fails", "Light": "fails"}, 0.847458, 0.322034, 0.118),
        ({"Computer": "fails", "Electricity": "fails"}, 1, 0.2, 0.1),
    ],
)
def test_the_computer_failure_figures(evidence, electricity, malfunction, probability):
    beliefs = Engine(example("computer-failure")).posteriors(evidence)
    found = beliefs["Electricity"]["fails"], beliefs["Malfunction"]["yes"], math.exp(beliefs.log_evidence)
    assert found == pytest.approx((electricity, malfunction, probability), abs=1e-6)


def repeated_tests(count):
    tumour = Node("Tumour", definition=Table([0.001, 0.999]))
    table = Table([[0.99, 0.01], [0.01, 0.99]])
    return Network(Nodes([tumour, *(Node(f"T{i}", ("+", "-"), (tumour.id,), table) for i in range(count))]))


@pytest.mark.parametrize(("positive", "negative", "belief"), [(10, 90, 2.236758e-163), (1500, 1500, 0.001)])
def test_thousands_of_findings_do_not_underflow(positive, negative, belief):
    results = "+" * positive + "-" * negative
    beliefs = Engine(repeated_tests(len(results))).posteriors(
        {f"T{i}": each for i, each in enumerate(results)}
    )
    assert beliefs["Tumour"]["yes"] == pytest.approx(belief, rel=1e-6, abs=0)
    ill = math.log(0.001) + positive * math.log(0.99) + negative * math.log(0.01)
    assert beliefs.log_evidence == pytest.approx(ill - math.log(belief))


def test_a_belief_too_small_for_a_float_is_not_called_impossible():
    beliefs = Engine(repeated_tests(400)).posteriors({f"T{i}": "-" for i in range(400)})
    assert 0 < beliefs["Tumour"]["yes"] < 1e-300


def test_evidence_that_swings_past_the_range_of_a_float_along_a_chain():
    nodes = [Node("C0", definition=Table([0.3, 0.7]))]
    for i in range(1, 800):
        nodes.append(Node(f"C{i}", parents=(nodes[-1].id,), definition=Table(np.eye(2))))
    evidence = {f"C{i}": [1, 1e-3] if i < 400 else [1e-3, 1] for i in range(800)}
    assert Engine(Network(Nodes(nodes))).posteriors(evidence)["C0"]["yes"] == pytest.approx(0.3)


def test_findings_by_name():
    network = example("computer-failure")
    engine = Engine(replace(network, evidence=random_evidence(np.random.default_rng(0), network, 1)))
    assert engine.posteriors()["Light"] == pytest.approx({"fails": 0.28, "works": 0.72})
    assert engine.posteriors({"Malfunction": {"no": 0.1, "yes": 0.4}})["Malfunction"]["yes"] == pytest.approx(
        0.5
    )
    assert engine.posteriors(do={"Light": "fails"})["Electricity"]["fails"] == pytest.approx(0.1)
    assert "Nobody" not in engine.posteriors()


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ({"Ligth": "fails"}, "Did you mean “Light”"),
        ({"Light": "Fails"}, "Did you mean “fails”"),
        ({"Light": "on"}, "Its states are fails and works"),
        ({"Light": 0}, "as text"),
        ({"Light": {"fails": 1}}, "2 numbers"),
        ({"Light": [0, 0]}, "above 0"),
        ({"Light": [math.nan, 1]}, "above 0"),
        (
            {"Electricity": "fails", "Malfunction": "no", "Light": "works"},
            "^Electricity = fails and Light = works c",
        ),
    ],
)
def test_bad_evidence_is_named(evidence, message):
    with pytest.raises(BayesError, match=message):
        Engine(example("computer-failure")).posteriors(evidence)


def test_an_empty_network():
    assert dict(Engine(Network()).posteriors()) == {}


def test_rows_that_do_not_sum_to_one_are_used_rescaled():
    network = example("computer-failure")
    network = numbers.set_rows(network, ids(network, "Light"), [0, 1], [[0, 0], [30, 90]])
    assert Engine(network).posteriors()["Light"]["fails"] == pytest.approx(0.1 * 0.5 + 0.9 * 0.25)
