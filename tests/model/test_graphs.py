"""Graphs without numbers, through Python and the command line."""

import json
from pathlib import Path

import numpy as np
import pytest

import bayesgui
from bayesgui import BayesError, Engine, as_graph, formats, with_numbers
from bayesgui.analysis.connection import remedies
from bayesgui.cli import main
from bayesgui.formats import native
from bayesgui.inference.priors import prior_of
from bayesgui.model import CausalRole, Look, Node, Table
from bayesgui.model.edits import fragments, graphs, structure
from bayesgui.model.problems import problems
from bayesgui.progress import unwatched
from bayesgui.resources import resource
from tests.support.enumeration import joint
from tests.support.files import network_of
from tests.support.networks import arcs, drawn, ids, names, random_network, rows

FIXTURE = Path(__file__).parents[1] / "formats" / "version-3-graph.bayesgui"
WIDE = "dag { {" + " ".join(f"c{number}" for number in range(60)) + "} -> y -> z }"


def priors_in(network):
    return lambda key: prior_of(network.nodes, key)


def test_the_file_of_a_graph_opens_whole():
    text = FIXTURE.read_text("utf-8")
    graph = native.read(text)
    assert json.loads(native.write(graph)) == json.loads(text)
    assert graph.d_separated("Genes", "Cancer", given=["Smoking", "Age"]) and not list(problems(graph.nodes))
    assert Engine(with_numbers(graph)).posteriors()["Age"]["old"] == pytest.approx(0.3)
    with pytest.raises(BayesError, match="“Genes” has no table"):
        native.read(text.replace('"graph": true,', ""))


def test_every_example_comes_back_from_a_saved_graph():
    for path in resource("examples").glob("*.bayesgui"):
        network = bayesgui.load(path)
        saved = native.read(native.write(as_graph(network)))
        assert saved.is_graph and native.write(with_numbers(saved)) == native.write(network), path.name


def test_arcs_drawn_in_a_graph_leave_the_kept_numbers_alone():
    network = drawn("A>B C")
    graph = structure.add_arc(as_graph(network), ids(network, "C", "B"))
    np.testing.assert_allclose(joint(with_numbers(graph)), joint(network))


def test_reversing_an_arc_adds_no_other():
    for seed in range(10):
        graph = as_graph(random_network(np.random.default_rng(seed), mixed=True))
        for tail, head in graph.nodes.dag.arcs():
            if not graph.nodes.dag.without({(tail, head)}).cycle_closed_by((head, tail)):
                turned = graphs.reverse_arc(graph, (tail, head), priors_in(graph))
                assert {*turned.nodes.dag.arcs()} ^ {*graph.nodes.dag.arcs()} == {(tail, head), (head, tail)}


def test_a_node_may_have_more_parents_than_any_table():
    graph = network_of(WIDE)
    graph = structure.remove(graph, {ids(graph, "c0")}, priors_in(graph))
    graph = structure.add_node(graph, extra := Node("extra"), Look())
    graph = structure.add_arc(graph, (extra.id, ids(graph, "y")))
    graph = fragments.insert(graph, fragments.extract(graph, {ids(graph, "y")}, priors_in(graph)))
    back = native.read(native.write(graph))
    assert len(back.parents("y")) == len(back.parents("y 2")) == 60
    with pytest.raises(BayesError, match="“y” has too many parents for a table"):
        with_numbers(graph)
    with pytest.raises(BayesError, match=r"needs tables; \.dag and \.bayesgui do not"):
        formats.written(graph, ".xdsl")


def test_nodes_from_a_graph_get_placeholders_in_a_network():
    graph = network_of("dag { a -> b }")
    network = fragments.insert(drawn("X"), fragments.extract(graph, set(graph.nodes), priors_in(graph)))
    assert network.nodes.named("b").definition == Table.uniform([2, 2], review=True)


def test_no_latent_node_is_offered():
    graph = network_of("dag { x [e] y [o] x <- u -> w -> y  x -> y  u [latent] }")

    def offered(graph):
        found = remedies(graph, {ids(graph, "y")}, {ids(graph, "x")}, unwatched).adjustments
        return found.opening, [names(graph, option.members) for option in found.sets]

    assert offered(graph)[1] == [{"w"}]
    opening, sets = offered(graphs.set_role(graph, [ids(graph, "w")], CausalRole.LATENT, True))
    assert sets == [] and opening.startswith("No set of measured nodes")
    assert offered(network_of("dag { x [e] y [o] x <- w -> y }"))[1] == [{"w"}]
    confounded = network_of("dag { x <-> y }")
    assert remedies(confounded, {ids(confounded, "x")}, {ids(confounded, "y")}, unwatched).separator is None


def test_no_adjustment_is_worked_out_on_a_latent_node():
    network = drawn("U>X>Y U>Y")
    network = graphs.set_role(network, [ids(network, "U")], CausalRole.LATENT, True)
    text = bayesgui.Analyst(network).seeing_versus_doing({"X": "s0"}, "Y", "s0").text
    assert "No set of measured nodes" in text and "Doing: " not in text


def test_a_graph_learns_its_states_and_tables_from_cases(tmp_path):
    lines = ["sky,wet", *["clear,no"] * 5, "clear,yes", *["grey,yes"] * 3, "grey,no", *["storm,yes"] * 2]
    (tmp_path / "cases.csv").write_text("\n".join(lines))
    learned = bayesgui.learn(tmp_path / "cases.csv", network_of("dag { sky [e] sky -> wet }"), prior="none")
    assert not learned.is_graph and learned.states("sky") == ["clear", "grey", "storm"]
    np.testing.assert_allclose(rows(learned, "wet"), [[1 / 6, 5 / 6], [0.75, 0.25], [1, 0]])
    assert learned.nodes.named("sky").roles == {CausalRole.EXPOSURE}


@pytest.mark.parametrize(
    "command",
    [
        "query g.dag",
        "explain g.dag b -e a=yes",
        "query g.dag -e a=high",
        "sample g.dag -n 5 -o out.csv",
        "convert g.dag out.csv",
        "predict g.dag cases.csv --target b -o out.csv",
    ],
)
def test_commands_that_need_numbers_say_so(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("g.dag").write_text("dag { a -> b }")
    Path("cases.csv").write_text("a,b\nyes,no\nno,no\nno,yes\n")
    assert main(command.split()) != 0
    assert "graph without numbers: learn them" in capsys.readouterr().err and not list(tmp_path.glob("out*"))


def test_convert_adds_and_hides_numbers(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("g.dag").write_text("dag { a -> b }")
    assert main(["convert", "g.dag", "g.bif"]) == 0
    assert "nodes without numbers get even probabilities" in capsys.readouterr().err
    assert main(["convert", "g.dag", "n.bayesgui", "--numbers"]) == 0
    assert Engine(bayesgui.load("n.bayesgui")).posteriors()["b"]["yes"] == 0.5
    assert main(["convert", "n.bayesgui", "g.bayesgui", "--graph"]) == 0
    assert bayesgui.load("g.bayesgui").is_graph and arcs(bayesgui.load("g.bayesgui")) == {"a>b"}
