"""What a network remembers of its cases: in its file, in a fair test, and when a cut moves."""

import json
import shutil
import warnings
from dataclasses import replace

import numpy as np
import pytest

import bayesgui
from bayesgui import BayesError
from bayesgui.learning.relearning import last_recipe
from bayesgui.model import Finding, FindingKind, Network, Node, Nodes, NoisyMax, Table, Utility
from bayesgui.model.edits import states, structure
from bayesgui.model.numeric import spans_from
from bayesgui.model.provenance import ColumnReading
from tests.support.cases import matched, table
from tests.support.networks import arcs, example, ids


@pytest.fixture(autouse=True)
def quietly():
    with warnings.catch_warnings(action="ignore"):
        yield


def test_cross_validation_finds_no_skill_in_coin_flips(tmp_path, monkeypatch):
    monkeypatch.setattr("bayesgui.learning.structure.search._SHAKES_A_COLUMN", 0)  # for speed
    accuracies = []
    for seed in range(4):
        flips = np.random.default_rng(seed).choice(["h", "t"], (60, 50))
        (path := tmp_path / "flips.csv").write_text(
            table(**{f"Coin{i}": each for i, each in enumerate(flips)})
        )
        bayesgui.save(bayesgui.learn(path), saved := tmp_path / "flips.bayesgui")
        network = bayesgui.load(saved)
        # Arcs that were found in all the rows help most with the node that has the most of them.
        target = max(network.names, key=lambda name: len(network.markov_blanket(name)))
        copy = shutil.copy(path, tmp_path / "copy.csv")
        as_drawn = Network(network.nodes)
        accuracies.append(
            [bayesgui.evaluate(each, copy, target, folds=5).accuracy for each in (network, as_drawn)]
        )
    fair, leaking = np.mean(accuracies, axis=0)
    assert fair < 0.65 and leaking > fair + 0.1


def test_changes_made_by_hand_become_rules_of_the_next_search(tmp_path):
    bayesgui.sample(example("computer-failure"), 3000, seed=1).save(path := tmp_path / "log.csv")
    network = bayesgui.learn(path, method="bdeu", restarts=1, forbidden=[("Light", "Electricity")])
    dropped, drawn = ids(network, "Malfunction", "Computer"), ids(network, "Malfunction", "Light")
    network = structure.remove(network, [tuple(dropped)], lambda _: np.array([0.5, 0.5]))
    bayesgui.save(structure.add_arc(network, tuple(drawn)), saved := tmp_path / "log.bayesgui")
    network = bayesgui.load(saved)
    recipe = last_recipe(network, list(network.nodes))
    required, forbidden = (
        {network.nodes.path_text(arc) for arc in each}
        for each in (recipe.knowledge.required, recipe.knowledge.forbidden)
    )
    assert (recipe.method.value, recipe.restarts, required) == ("bdeu", 1, {"Malfunction → Light"})
    assert forbidden == {"Light → Electricity", "Malfunction → Computer", "Computer → Malfunction"}


def test_answers_and_the_path_survive_renames_a_save_and_a_move(tmp_path):
    (folder := tmp_path / "old" / "data").mkdir(parents=True)
    text = table(Dose=[*range(1, 21), *["nil"] * 10], Felt=["ok", "ill", "ok"] * 10, Nurse=["a", "b"] * 15)
    (path := folder / "trial.csv").write_text(text + "Total,,\n")
    data = bayesgui.read_cases(path, values={"Dose": {"nil": 0}}, ignore="Nurse", header=1)
    network = bayesgui.learn(data)
    felt = network.nodes.named("Felt")
    network = states.rename_state(network.with_nodes(replace(felt, name="Nurse")), felt.id, 0, '"sick"')
    bayesgui.save(network, tmp_path / "old" / "trial.bayesgui")
    moved = (tmp_path / "old").rename(tmp_path / "new")
    assert json.loads((moved / "trial.bayesgui").read_text())["cases"]["source"]["file"] == "data/trial.csv"
    reopened = bayesgui.load(moved / "trial.bayesgui")
    source = reopened.provenance.source
    assert (source.path, source.reading.header) == ((moved / "data" / "trial.csv").resolve(), 1)
    again = bayesgui.Engine(bayesgui.learn(source.path, reopened, prior="none")).posteriors()
    assert again["Nurse"] == pytest.approx({'"sick"': 1 / 3, "ok": 2 / 3})
    assert next(iter(again["Dose"].values())) == pytest.approx(1 / 3, abs=0.04)


def test_a_deleted_node_is_forgotten_by_the_file(tmp_path):
    bayesgui.sample(example("computer-failure"), 500, seed=1).save(path := tmp_path / "log.csv")
    network = bayesgui.learn(path, method="tan", target="Light", tiers=[["Light"], ["Computer"]])
    network = structure.remove(network, [ids(network, "Light")], lambda _: np.array([0.5, 0.5]))
    bayesgui.save(network, saved := tmp_path / "log.bayesgui")
    assert arcs(bayesgui.learn(path, bayesgui.load(saved))) == arcs(network)
    assert 0.5 < bayesgui.evaluate(bayesgui.load(saved), path, "Computer", folds=3).accuracy <= 1


@pytest.mark.parametrize(
    "cases",
    [
        {"source": {"file": "a\0.csv"}},
        {"source": {"file": "a.csv", "prior": ["flat", 1]}},
        {"columns": [{"name": "A", "node": "B"}]},
        {"search": {"method": "guess"}},
    ],
)
def test_a_faulty_record_of_cases_is_refused(cases, tmp_path):
    nodes = [{"name": "A", "states": ["x", "y"], "table": [[0.5, 0.5]]}]
    (path := tmp_path / "a.bayesgui").write_text(
        json.dumps({"format": "bayesgui", "version": 3, "nodes": nodes, "cases": cases})
    )
    with pytest.raises(BayesError, match=r"cases|no node"):
        bayesgui.load(path)


def test_a_moved_cut_carries_tables_and_findings_over(tmp_path):
    spans = ((-np.inf, 10), (10, 20), (20, np.inf))
    age = Node(
        "Age",
        ("below 10", "10 to 20", "20 or more"),
        definition=Table([0.5, 0.2, 0.3]),
        spans=spans,
        notes="Kept",
    )
    tall = Node("Tall", parents=(age.id,), definition=Table([[0.1, 0.9], [0.6, 0.4], [0.9, 0.1]]))
    fare = Node("Fare", ("utility",), (age.id,), Utility([[0], [4], [10]]))
    tired = Node(
        "Tired",
        parents=(age.id,),
        definition=NoisyMax([3], [[0.7, 0.3], [0.4, 0.6], [0, 1], [0.1, 0.9]], [0, 1]),
    )
    scenarios = {
        "Old": {age.id: Finding.of_state(age, 2)},
        "Teen": {age.id: Finding.of_state(age, 1)},
        "Twelve": {age.id: Finding.of_value(age, 12)},
        "Forced": {age.id: Finding.of_state(age, 0, FindingKind.INTERVENTION)},
    }
    network = Network(Nodes([age, tall, fare, tired]), scenarios=scenarios)
    (path := tmp_path / "ages.csv").write_text(table(Age=range(30)))
    matching = matched(path, network.nodes).with_reading(network.nodes, "Age", ColumnReading(cuts=(15, 20)))
    cut = matching.applied_to(network)
    new = cut.nodes[age.id]
    assert (new.states, new.notes) == (("below 15", "15 to 20", "20 or more"), "Kept")
    np.testing.assert_allclose(new.table.values, [0.6, 0.1, 0.3])
    np.testing.assert_allclose(cut.nodes[tall.id].table.values[:, 0], [0.1 * 2 / 3 + 0.6 / 3, 0.6, 0.9])
    np.testing.assert_allclose(cut.nodes[fare.id].table.values[:, 0], [4 / 3, 4, 10])
    assert cut.nodes[tired.id].table == tired.table
    assert {name: each[age.id].describe(new) for name, each in cut.scenarios.items()} == {
        "Old": "Age = 20 or more",
        "Teen": "likelihood of Age, 0.333 : 1 : 0",
        "Twelve": Finding.of_value(new, 12).describe(new),
        "Forced": "do(Age = below 15)",
    }


def test_moving_an_edge_by_hand_marks_the_counted_rows_that_it_spoils(tmp_path):
    (path := tmp_path / "ages.csv").write_text(table(Age=range(10, 50), Tall=["no"] * 15 + ["yes"] * 25))
    network = bayesgui.learn(path, required=[("Age", "Tall")])
    age, tall = network.nodes.named("Age"), network.nodes.named("Tall")
    _, *cuts = (low for low, _ in age.spans)
    bounded = states.set_spans(network, age.id, spans_from([0, *cuts, 120], 4))
    assert all(node.definition.has_counts for node in bounded.nodes.values())
    moved = states.set_spans(bounded, age.id, spans_from([0, 12, *cuts[1:], 120], 4))
    assert [moved.nodes[key].definition.review_rows.tolist() for key in (age.id, tall.id)] == [[0], [0, 1]]
    assert not any(node.definition.has_counts for node in moved.nodes.values())
    again = bayesgui.Engine(bayesgui.learn(path, moved, prior="none")).posteriors()
    assert again["Age"]["0 to 12"] == pytest.approx(2 / 40)
