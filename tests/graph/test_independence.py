import networkx as nx
import numpy as np
import pytest

from bayesgui import BayesError
from bayesgui.graph.independence import reachable
from tests.support.networks import drawn, example, random_network


@pytest.mark.parametrize("seed", range(30))
def test_d_separation_agrees_with_networkx(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, 10, density=0.25)
    graph = nx.DiGraph((parent, name) for name in network.names for parent in network.parents(name))
    graph.add_nodes_from(network.names)
    for _ in range(30):
        order = rng.permutation(network.names).tolist()
        a, b, c = rng.integers([1, 1, 0], [3, 3, 5]).cumsum()
        question = set(order[:a]), set(order[a:b]), set(order[b:c])
        assert network.d_separated(*question) == nx.is_d_separator(graph, *question)


@pytest.mark.parametrize("seed", range(15))
def test_soft_evidence_acts_as_an_observed_child(seed):
    rng = np.random.default_rng(seed)
    dag = random_network(rng, 9, density=0.25).nodes.dag
    source, known, *hinted = rng.permutation(dag.order)[:4].tolist()
    graph = nx.DiGraph([*dag.arcs(), *((key, -key) for key in hinted)])
    graph.add_nodes_from(dag.order)
    given = {known, *(-key for key in hinted)}
    others = set(dag.order) - {source, known}
    connected = {key for key in others if not nx.is_d_separator(graph, source, key, given)}
    assert reachable(dag, {source}, {known}, set(hinted)) & others == connected


def test_the_blanket_of_the_worked_example():
    network = example("markov-blanket")
    assert network.markov_blanket("X") == set("CDEFG")
    assert network.markov_blanket(["X", "G"]) == set("CDEFIJ")
    assert network.d_separated("X", list("ABHIJ"), given=network.markov_blanket("X"))


def test_questions_that_make_no_sense_are_refused():
    network = drawn("Rain>Wet>Slip")
    with pytest.raises(BayesError, match="Did you mean “Rain”"):
        network.markov_blanket("rain")
    with pytest.raises(BayesError, match="“Wet” is named twice"):
        network.d_separated("Rain", "Wet", given="Wet")
