"""Faults, checks and costs: their ranking, their edits and their files."""

import json
from dataclasses import replace

import numpy as np
import pytest

from bayesgui import Analyst, BayesError, Engine, cli, formats, save
from bayesgui.analysis.questions.diagnosis import diagnose
from bayesgui.model import Kind
from bayesgui.model.edits import diagnosis, kinds, recutting, states
from bayesgui.model.evidence import known_states
from bayesgui.model.node import DiagnosisRole
from tests.support.enumeration import joint, marginal
from tests.support.files import network_of, remarks_of
from tests.support.networks import CORPUS, diagnostic_asia, ids, needs_corpus, random_evidence, random_network


def enumerated_bits(network, table, fault, check):
    pair = marginal(network, table, fault.id, check.id)
    healthy = [state for state in range(len(fault.states)) if state not in fault.faulty]
    pair = np.vstack([pair[sorted(fault.faulty)], pair[healthy].sum(axis=0)]) / pair.sum()
    apart = np.outer(pair.sum(axis=1), pair.sum(axis=0))
    return float((pair[pair > 0] * np.log2(pair[pair > 0] / apart[pair > 0])).sum())


@pytest.mark.parametrize("seed", range(40))
def test_the_ranking_agrees_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, zeros=0.1, density=0.5, mixed=True)
    keys = rng.permutation(list(network.nodes)).tolist()
    fault_count = int(rng.integers(1, 5))
    for key in keys[:fault_count]:
        size = len(network.nodes[key].states)
        network = diagnosis.set_faulty(network, key, rng.integers(size, size=2).tolist())
    for key in keys[fault_count:-1]:
        network = diagnosis.set_cost(network, [key], float(rng.uniform(0.1, 9)))
    evidence = random_evidence(rng, network)
    while not joint(network, evidence).any():
        evidence = random_evidence(rng, network)
    table = joint(network, evidence)
    engine = Engine(network)
    found = diagnose(engine, evidence, engine.infer(evidence))

    faults = [network.nodes[key] for key in keys[:fault_count]]
    chances = {}
    for fault in faults:
        belief = marginal(network, table, fault.id)
        chances |= {(fault.name, fault.states[state]): belief[state] / belief.sum() for state in fault.faulty}
    assert {(name, state): p for name, state, p in found.faults} == pytest.approx(chances)
    checks = [network.nodes[key] for key in keys[fault_count:-1] if key not in known_states(evidence)]
    values = {
        check.name: sum(enumerated_bits(network, table, fault, check) for fault in faults) / check.cost
        for check in checks
    }
    assert {check.node: check.value for check in found.checks} == pytest.approx(values, abs=1e-12)
    for figures in ([fault.probability for fault in found.faults], [check.value for check in found.checks]):
        assert figures == pytest.approx(sorted(figures, reverse=True))


def ranked(evidence=None, **costs):
    network = diagnostic_asia()
    for name, cost in costs.items():
        network = diagnosis.set_cost(network, [ids(network, name)], cost)
    return [check.node for check in Analyst(network).diagnose(evidence).checks]


def test_free_checks_come_before_paid_ones_and_negative_costs_before_all():
    assert ranked() == ["Short of breath", "X-ray", "Smoker"]
    assert ranked(**{"Short of breath": 0.01}) == ["X-ray", "Smoker", "Short of breath"]
    assert ranked(Smoker=-1) == ["Smoker", "Short of breath", "X-ray"]
    # A check that tells nothing comes last, whatever it costs.
    assert ranked({"Lung cancer": "no", "Bronchitis": "no"}, Smoker=-1)[-1] == "Smoker"


def test_no_fault_is_ever_recommended():
    told = Analyst(diagnostic_asia()).next_checks("Lung cancer")
    assert "X-ray" in told and not {"Tuberculosis", "Bronchitis"} & told.keys()


def test_what_waits_for_a_decision_is_named():
    network = diagnostic_asia()
    network = kinds.set_kind(network, ids(network, "Smoker"), Kind.DECISION)
    with pytest.warns(UserWarning, match="until an option of Smoker is chosen"):
        assert Analyst(network).diagnose().checks == []
    assert len(Analyst(network).diagnose({"Smoker": "yes"}).checks) == 2


def test_the_command_line(tmp_path, capsys):
    path = tmp_path / "asia.xdsl"
    with pytest.warns(UserWarning):
        save(diagnostic_asia(), path)
    cli.main(["query", str(path), "--diagnose", "--json", "-e", "Smoker=yes"])
    answer = json.loads(capsys.readouterr().out)
    assert answer["faults"][0] == {"node": "Bronchitis", "state": "yes", "probability": pytest.approx(0.6)}
    assert [list(check) for check in answer["checks"]] == [["node", "value", "cost"]] * 2
    cli.main(["query", str(path), "--diagnose"])
    assert "Bronchitis    yes    0.45" in capsys.readouterr().out.partition("likeliest first")[2]


def test_a_network_without_faults_has_no_diagnosis():
    network = diagnostic_asia()
    with pytest.raises(BayesError, match="No node is marked as a fault"):
        Analyst(diagnosis.set_role(network, network.nodes, DiagnosisRole.NEITHER)).diagnose()


def test_faulty_states_follow_edits():
    network = diagnostic_asia()
    key = ids(network, "Bronchitis")
    network = states.add_state(states.rename_state(network, key, 0, "acute"), key, "chronic")
    network = states.reorder_states(diagnosis.set_faulty(network, key, [0, 2]), key, [1, 2, 0])
    assert network.nodes[key].faulty == {1, 2}
    assert states.remove_state(network, key, 1).nodes[key].faulty == {1}
    assert states.replace_states(network, key, ("acute", "gone")).nodes[key].faulty == {0}
    assert kinds.set_kind(network, key, Kind.DECISION).nodes[key].faulty == set()
    coarser = states.replace_states(network, key, ("bad", "fine")).nodes[key]
    overlap = np.array([[0.0, 5], [3, 1], [2, 0]])
    assert recutting.recut(network, coarser, overlap).nodes[key].faulty == {0}


@pytest.mark.parametrize("extension", [".bayesgui", ".xdsl"])
def test_roles_and_costs_are_saved(extension):
    network = diagnostic_asia()
    network = diagnosis.set_cost(network, [ids(network, "X-ray")], 12.5)
    network = diagnosis.set_cost(network, [ids(network, "Smoker")], -1.0)
    network = diagnosis.set_faulty(network, ids(network, "Bronchitis"), [1])
    back = network_of(formats.written(network, extension)[0])
    roles = [{node.label: (node.faulty, node.cost) for node in n.nodes.values()} for n in (network, back)]
    assert roles[0] == roles[1]
    assert "faults or checks" in " ".join(formats.written(network, ".net")[1])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"observation" ranked="true"', '"observation"', "does not rank"),
        ('diagtype="observation"', "", "become checks: X_ray"),
        (
            "</observationcost>",
            '<node id="Bronchitis"><cost>2</cost></node></observationcost>',
            "observing faults",
        ),
        (' fault="true"', "", "without a faulty state"),
        ('diagtype="target"', "", "where the node is no fault"),
        ("<cost>3", "<parents>Smoker</parents><cost>1 5", "mean of their table"),
    ],
)
def test_what_counts_differently_than_in_genie_is_named(old, new, words):
    network = diagnostic_asia()
    text = formats.written(diagnosis.set_cost(network, [ids(network, "X-ray")], 3.0), ".xdsl")[0]
    assert remarks_of(text) == ""
    assert words in remarks_of(text.replace(old, new))
    assert network_of(text.replace(old, new)).nodes.named("X_ray").cost == 3


def test_a_node_is_not_both_a_fault_and_a_check():
    with pytest.raises(BayesError, match="both a fault and a check"):
        replace(diagnostic_asia().nodes.named("Bronchitis"), cost=1.0)


@needs_corpus
@pytest.mark.parametrize(("name", "faults", "checks"), [("problog_Hepar_II", 11, 61), ("zh_engine", 106, 41)])
def test_real_diagnostic_models(name, faults, checks):
    found = Analyst(formats.read(CORPUS / f"xdsl/{name}.xdsl").network).diagnose()
    assert (len(found.faults), len(found.checks)) == (faults, checks)
