import json
import math

import numpy as np
import pytest

import bayesgui
from bayesgui import BayesError, Engine
from bayesgui.cli import main
from bayesgui.model import Network, Node, Nodes, Table
from tests.benchmarks.generated import grid
from tests.support.enumeration import joint, marginal
from tests.support.networks import example, ids, random_evidence, random_network


@pytest.fixture
def no_memory(monkeypatch):
    monkeypatch.setattr("bayesgui.inference.structure.MAX_INTERMEDIATE_CELLS", 0)


def test_the_stated_margins_hold_against_enumeration(no_memory):
    within, widths = [], []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        network = random_network(rng, 9, zeros=seed % 2 * 0.4, density=0.5, mixed=seed % 5 == 4)
        if (table := joint(network, evidence := random_evidence(rng, network))).sum():
            beliefs = Engine(network).infer(evidence)
            assert not beliefs.exact and beliefs.log_evidence == pytest.approx(math.log(table.sum()), abs=0.1)
            for key in network.nodes:
                truth = marginal(network, table, key)
                within += (abs(beliefs.of(key) - truth) <= beliefs.margins(key) + 1e-12).tolist()
                assert (beliefs.of(key)[truth > 0] > 0).all()
            widths.append(beliefs.error)
    assert np.mean(within) > 0.985 and np.median(widths) < 0.045


def test_evidence_with_one_chance_in_a_trillion(no_memory):
    fault = Node("Fault", table=Table([1e-12, 1 - 1e-12]))
    relay = Node("Relay", parents=(fault.id,), table=Table([[0.9, 0.1], [1e-12, 1 - 1e-12]]))
    alarms = [Node(f"A{i}", parents=(relay.id,), table=Table([[0.9, 0.1], [1e-3, 0.999]])) for i in range(12)]
    beliefs = Engine(Network(Nodes([fault, relay, *alarms]))).posteriors(
        {each.name: "yes" for each in alarms}
    )
    assert abs(beliefs["Fault"]["yes"] - 0.9 / 1.9) <= beliefs.error <= 0.02


def test_many_findings_on_a_grid_and_refinement(monkeypatch):
    network = grid(10)
    evidence = random_evidence(np.random.default_rng(0), network, 0.4)
    exact = Engine(network).infer(evidence)
    monkeypatch.setattr("bayesgui.inference.structure.MAX_INTERMEDIATE_CELLS", -1)
    rough = fine = Engine(network).infer(evidence)
    for _ in range(8):
        fine = fine.approximation.refine(lambda _: None)
    assert fine.error < rough.error / 2
    assert (
        np.mean([(abs(fine.of(key) - exact.of(key)) <= fine.margins(key)).all() for key in network.nodes])
        >= 0.97
    )


def test_impossible_evidence_gets_no_numbers(no_memory):
    with pytest.raises(BayesError, match="may be impossible"):
        Engine(example("computer-failure")).posteriors({"Electricity": "fails", "Light": "works"})


def test_a_40_by_40_grid_on_the_command_line(tmp_path, capsys):
    bayesgui.save(grid(40), path := tmp_path / "grid.bayesgui")
    assert main(["query", str(path), "-e", "n1599=s0", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (
        answer["exact"] is False and 0 < answer["error"] < 0.025 and answer["posteriors"]["n1599"]["s0"] == 1
    )


def test_the_window_says_approximate_and_refines(computer, no_memory):
    computer.open(example("computer-failure"))
    computer.observe("Computer", "fails")
    card = computer.canvas.frame().card(ids(computer.network, "Malfunction"))
    assert (
        abs(card.beliefs[0] - 0.578947) <= card.margins[0]
        and computer.document.answer.posteriors.approximation.rounds > 1
    )
    assert (
        "approximate, within ±" in computer.window.status.summary.text()
        and not computer.canvas.frame().emphasis.links
    )
