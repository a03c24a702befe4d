"""Hugin's Gaussians, expressions and function nodes."""

import math

import pytest

from bayesgui import BayesError, Engine
from bayesgui.model.formula_text import formula_texts
from tests.support.files import network_of, remarks_of

PARENTS = """
node Season { states = ("wet" "dry" "mild"); }
node Alarm { subtype = boolean; states = ("" ""); }
node Odd { subtype = boolean; states = ("calm" "windy"); }
node Count { subtype = number; states = ("" "" ""); state_values = (0 2 5); }
node Depth { subtype = interval; states = ("" ""); state_values = (0 1 3); }
function Rate { }
potential (Season) { data = (0.2 0.5 0.3); }
potential (Alarm) { data = (0.9 0.1); }
potential (Odd) { data = (0.6 0.4); }
potential (Count) { data = (0.1 0.3 0.6); }
potential (Depth) { data = (0.25 0.75); }
potential (Rate) { model_nodes = (); model_data = (2); }
"""
LABELS = 'node X { states = ("a" "b, c"); }'
BOOLEAN = 'node X { subtype = boolean; states = ("false" "true"); }'
NUMBERS = 'node X { subtype = number; states = ("" "" ""); state_values = (0 1 2); }'
INTERVALS = 'node X { subtype = interval; states = ("" ""); state_values = (0 2 infinity); }'


def net(node, parents, expressions, model_nodes="", data=""):
    table = f"data = ({data});" if data else ""
    model = f"model_nodes = ({model_nodes}); model_data = ({expressions});"
    return f"{PARENTS}{node}\npotential (X | {parents}) {{ {model} {table} }}"


def below(score):
    return (1 + math.erf(score / 2**0.5)) / 2


@pytest.mark.parametrize(
    ("node", "parents", "expression", "first"),
    [
        (LABELS, "Season", 'if (Season == "dry", "b, c", "a")', 0.5),
        (LABELS, "Count", "Distribution (Count, 5 - Count)", 0.3 * 0.4 + 0.6),
        (LABELS, "Season Odd", 'if (and (#Season >= 1, not (Odd)), "a", "b, c")', 0.8 * 0.6),
        (BOOLEAN, "Alarm Odd", "NoisyOR (Alarm, 0.2, Odd, 0.5, true, 0.9)", 0.92 * 0.8 * 0.9),
        (BOOLEAN, "Depth", "Depth > 1.5", 0.25 + 0.75 / 4),
        (BOOLEAN.replace("false", "up").replace("true", "down"), "Count", "Count == 2", 0.7),
        (NUMBERS, "Rate", "Poisson (Rate)", math.exp(-2)),
        (NUMBERS, "Alarm", "if (Alarm, Distribution (1, 0, 3), Binomial (2, 0.5))", 0.25),
        (INTERVALS, "Rate", "truncate (0, Normal (Rate - 1, 4))", 1 - below(-0.5) / below(0.5)),
        (INTERVALS, "", "LogNormal (0, 0.25)", below(2 * math.log(2))),
        (INTERVALS, "", "Exponential (0.5, 1)", 1 - math.exp(-0.5)),
        (INTERVALS, "", "truncate (Exponential (1, 1), 3)", (1 - math.exp(-1)) / (1 - math.exp(-2))),
        (INTERVALS, "Depth Count", "Depth * Count", 0.1 + 0.3 * 0.25 + 0.6 * 0.25 * 0.4),
    ],
)
def test_an_expression_gives_its_table(node, parents, expression, first):
    beliefs = Engine(network_of(net(node, parents, expression))).posteriors()
    assert next(iter(beliefs["X"].values())) == pytest.approx(first, abs=1e-3)


def test_model_nodes_have_their_own_order():
    text = net(NUMBERS, "Season Alarm", "0, 1, 1, 2, 2, 0", model_nodes="Alarm Season")
    engine = Engine(network_of(text))
    assert engine.posteriors({"Alarm": "false", "Season": "mild"})["X"]["1"] == 1
    assert engine.posteriors({"Alarm": "true", "Season": "wet"})["X"]["2"] == 1


def test_a_stored_table_is_used_and_checked_against_constants():
    agreeing = net(NUMBERS, "Rate", "Binomial (Rate, 0.5)", data="0.25 0.5 0.25")
    assert "disagree" not in remarks_of(agreeing)
    stale = agreeing.replace("0.25 0.5 0.25", "0.5 0.3 0.2")
    assert "disagree, and the table is used: X" in remarks_of(stale)
    network = network_of(stale)
    assert Engine(network).posteriors()["X"]["0"] == pytest.approx(0.5)
    assert formula_texts(network.nodes, network.nodes.named("X")) == ["Binomial(Rate, 0.5)"]


def test_a_function_that_we_lack_needs_a_table():
    with pytest.raises(BayesError, match=r"“X”: bayesgui lacks Hugin's function “Zipf”"):
        network_of(net(NUMBERS, "", "Zipf (2)"))
    node = network_of(net(NUMBERS, "", "Zipf (2)", data="0.6 0.3 0.1")).nodes.named("X")
    assert node.table.rows.tolist() == [[0.6, 0.3, 0.1]]


def test_a_gaussian_takes_a_variance_in_instances_and_clones_too():
    text = """
    class Sensor { inputs = (Level); outputs = (Shown);
        continuous node Level { } continuous node Shown { } node Mode { states = ("a" "b"); }
        potential (Mode) { data = (0.25 0.75); }
        potential (Shown | Mode Level) { data = (normal (1 + 2 * Level, 4) normal (-Level, 0)); } }
    class Tank { continuous node Water { } temporal T_Water : Water { }
        instance S : Sensor (Level = Water; Reading = Shown) { }
        potential (T_Water) { data = normal (3, 9); }
        potential (Water | T_Water) { data = normal (T_Water, 1.6E1); } }
    """
    network = network_of(text)
    curve = Engine(network).posteriors({"S_Mode": "a"}).curve(network.nodes.named("Reading").id)
    assert (curve.mean, curve.sd) == pytest.approx((7, 104**0.5), rel=2e-3)


def test_a_function_node_is_a_quantity():
    network = network_of(net("function X { }", "Count Rate Alarm", "Count * Rate, -1", model_nodes="Alarm"))
    assert network.nodes.named("Rate").definition.constant == 2
    mean = Engine(network).posteriors().curve(network.nodes.named("X").id).mean
    assert mean == pytest.approx(0.9 * 7.2 - 0.1)


def test_probability_is_worked_out_once_and_says_so():
    text = net("function X { }", "Season Alarm", '10 * probability (and (Season == "dry", Alarm))')
    network = network_of(text)
    assert Engine(network).posteriors().curve(network.nodes.named("X").id).mean == pytest.approx(0.5)
    assert not network.nodes.named("X").parents
    assert "does not follow them: X" in remarks_of(text)


def test_aggregate_needs_its_table():
    node = f"discrete function{NUMBERS.removeprefix('node')}"
    with pytest.raises(BayesError, match="function “aggregate”"):
        network_of(net(node, "Count Depth", "aggregate (Count, Depth)"))
    text = net(node, "Count Depth", "aggregate (Count, Depth)", data="0.2 0.3 0.5")
    assert Engine(network_of(text)).posteriors()["X"]["2"] == pytest.approx(0.5)


def test_a_utility_has_its_expression_or_its_table():
    text = net("utility X { }", "Count", "10 - Count")
    assert Engine(network_of(text)).posteriors().expected_utility == pytest.approx(6.4)
    stale = net("utility X { }", "Count Rate", "Rate * Count", data="1 1 1")
    assert network_of(stale).nodes.named("X").table.rows.tolist() == [[1], [1], [1]]
    assert "disagree" in remarks_of(stale)


def test_the_spaces_in_a_label_count():
    text = net('node X { states = ("a  b" "a b"); }', "Alarm", 'if (Alarm, "a  b", "a b")')
    assert Engine(network_of(text)).posteriors()["X"]["a b"] == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("(2 * normal (1, 2) normal (0, 1))", "of the form normal"),
        ("(normal (1, 2) normal (0, 1) + 5)", "of the form normal"),
        ("(normal (1, 2))", "2, not 1"),
    ],
)
def test_a_faulty_gaussian_is_refused(data, words):
    with pytest.raises(BayesError, match=words):
        network_of(f"{PARENTS} continuous node X {{ }} potential (X | Alarm) {{ data = {data}; }}")


def test_values_beyond_the_intervals_get_a_remark():
    node = INTERVALS.replace("infinity", "5")
    assert "beyond" not in remarks_of(net(node, "Count", "Count"))
    assert "count in the nearest one: X" in remarks_of(net(node, "Count", "Count + 1"))
    assert "count in the nearest one: X" in remarks_of(net(INTERVALS, "", "Normal (1, 1)"))
