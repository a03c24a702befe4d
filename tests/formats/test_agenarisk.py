"""AgenaRisk's models and pgmpy's Gaussian networks, which are both JSON."""

import json

import numpy as np
import pytest
from scipy import stats

from bayesgui import BayesError, Engine, formats
from bayesgui.model import FindingKind
from tests.support.files import network_of, remarks_of
from tests.support.quantities import formulas_of

LEVELS = ["Low", "Medium", "High"]


def node(name, kind, states=None, variables=(), **table):
    configuration = {"type": kind, "simulated": states is None, "states": states, "table": table}
    configuration["variables"] = [{"name": key, "value": value} for key, value in dict(variables).items()]
    return {"id": name, "configuration": configuration}


def simulated(name, text, kind="ContinuousInterval", **more):
    return node(name, kind, type="Expression", expressions=[text], **more)


def part(*nodes, arcs="", name="net"):
    links = [dict(zip(("parent", "child"), arc.split(">"), strict=True)) for arc in arcs.split()]
    return {"id": name, "nodes": nodes, "links": links}


def cmpx(*networks, **more):
    return json.dumps({"model": {"networks": networks, **more}})


A = node("A", "Boolean", ["Works", "Fails"], probabilities=[[1], [3]])
B = node("B", "Ranked", LEVELS, probabilities=[[0.2], [0.3], [0.5]])
C = node("C", "Ranked", LEVELS, probabilities=[[0.6], [0.3], [0.1]])


def test_a_manual_table_has_a_row_for_each_state_and_its_parents_in_the_order_of_the_links():
    chances = np.arange(1, 7) / 10
    for table in ({}, {"pvalues": "column"}):
        numbers = np.array([chances, 1 - chances])
        child = node(
            "X", "Labelled", ["a", "b"], probabilities=(numbers.T if table else numbers).tolist(), **table
        )
        engine = Engine(network_of(cmpx(part(child, A, B, arcs="B>X A>X"))))
        assert engine.posteriors({"B": "Medium", "A": "Fails"})["X"]["a"] == pytest.approx(0.4)
        assert engine.posteriors()["A"]["Fails"] == 0.75


@pytest.mark.parametrize(
    ("text", "ours"),
    [
        ("Normal(1,4)", "Normal(1, 2)"),
        ("TNormal(1,9,0,5)", "TruncNormal(1, 3, 0, 5)"),
        ("Log Normal(1,4)", "LogNormal(1, 4)"),
        ("Triangle(0,9,2)", "Triangular(0, 2, 9)"),
        ("BetaPert(2,4,0,9)", "PERT(0, 2, 9, 4)"),
        ("Chi Squared(3)", "ChiSquared(3)"),
        ("Arithmetic(-2^2+log(5)+ln(1.0E2))", "-2^2 + log10(5) + ln(100)"),
        ('Arithmetic(if(A=="Fails"&&B>0.5,A,0))', "if(A = Fails and B > 0.5, position(A), 0)"),
        ("Normal(0,B)", "Normal(0, sqrt(max(B, 0)))"),
        ("Arithmetic(wmean(2,B,1,C))", "(2 * B + C) / 3"),
        ("Arithmetic(wmin(2,B,5,C))", "min((2 * B + C) / 3, (5 * C + B) / 6)"),
        ("Arithmetic(mixminmax(1,3,B,C))", "(min(B, C) + 3 * max(B, C)) / 4"),
    ],
)
def test_expressions_are_translated(text, ours):
    assert formulas_of(network_of(cmpx(part(A, B, C, simulated("X", text), arcs="A>X B>X C>X"))), "X") == [
        ours
    ]


def test_an_integer_node_takes_whole_numbers():
    lines = {"N": "Uniform(1,6)", "M": "Normal(N,4)", "S": "Arithmetic(N+M)", "K": "Poisson(2)"}
    nodes = [simulated(name, text, "IntegerInterval") for name, text in lines.items()]
    network = network_of(cmpx(part(*nodes, arcs="N>M N>S M>S")))
    expected = ["WholeUniform(1, 6)", "round(Normal(N, 2))", "N + M", "Poisson(2)"]
    assert [formulas_of(network, name)[0] for name in lines] == expected


def test_partitions_go_in_their_own_order():
    expressions = [f"Arithmetic({row})" for row in range(6)]
    child = node(
        "X", "ContinuousInterval", type="Partitioned", partitions=["B", "A"], expressions=expressions
    )
    network = network_of(cmpx(part(A, B, child, arcs="A>X B>X")))
    beliefs = Engine(network).posteriors({"B": "High", "A": "Works"})
    assert beliefs.curve(network.nodes.named("X").id).mean == pytest.approx(4)


def test_what_falls_outside_fixed_states_is_dropped():
    child = node(
        "X", "ContinuousInterval", ["0.0 - 1.0", "[1, 2)"], type="Expression", expressions=["Normal(0,4)"]
    )
    masses = np.diff(stats.norm(0, 2).cdf([0, 1, 2]))
    assert network_of(cmpx(part(child))).nodes.named("X").table.rows[0] == pytest.approx(
        masses / masses.sum()
    )


def test_states_of_integers_hold_both_their_ends():
    def chances(text):
        child = node("X", "IntegerInterval", ["0 - 4", "5 - 6"], type="Expression", expressions=[text])
        return list(Engine(network_of(cmpx(part(child)))).posteriors()["X"].values())

    for text, masses in (
        ("Poisson(4)", np.diff(stats.poisson(4).cdf([-1, 4, 6]))),
        ("Normal(4,9)", np.diff(stats.norm(4, 3).cdf([0, 5, 7]))),
    ):
        assert chances(text) == pytest.approx(masses / masses.sum(), abs=1e-3)


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        ('Comparative(if(Y>1,"On","Off"))', stats.norm.sf(0.5)),
        ('Comparative(if(A=="Fails","True","False"))', 0.75),
        ('Comparative(if(mfromn(2,A=="Fails",Y>0,1>2),"On","Off"))', 0.375),
        ("noisyor(A,0.4,0.1)", 1 - 0.9 * 0.7),
    ],
)
def test_a_boolean_node_follows_its_condition(text, chance):
    child = node(
        "X", "Boolean", ["Off", "On"], type="Expression", expressions=[text], probabilities=[[1], [1]]
    )
    network = network_of(cmpx(part(A, simulated("Y", "Normal(0,4)"), child, arcs="A>X Y>X")))
    assert Engine(network).posteriors()["X"]["On"] == pytest.approx(chance, abs=1e-3)


def ranked(text="TNormal(wmean(2,B,1,C),0.01,0,1)", **table):
    child = node("X", "Ranked", LEVELS, type="Expression", expressions=[text], **table)
    return cmpx(part(B, C, child, arcs="B>X C>X"))


def by_five_points():
    rows = np.zeros((3, 3, 3))
    for b, c, i, j in np.ndindex(3, 3, 5, 5):
        masses = np.diff(stats.norm((2 * (b + i / 4) + c + j / 4) / 9, 0.1).cdf([0, 1 / 3, 2 / 3, 1]))
        rows[b, c] += masses / masses.sum() / 25
    return rows.reshape(9, 3)


def test_a_ranked_node_gets_the_table_that_agenarisk_would_use():
    made = by_five_points()
    other = made[::-1]
    for table, used, remark in (
        ({}, made, ""),
        ({"probabilities": made.T.tolist(), "nptCompiled": True}, made, ""),
        ({"probabilities": np.ones((3, 9)).tolist(), "nptCompiled": True}, made, ""),
        ({"probabilities": other.T.tolist(), "nptCompiled": True}, other, "the table is used: X."),
        ({"probabilities": other.T.tolist(), "nptCompiled": False}, made, "the formula is used: X."),
    ):
        opened = formats.read_text(ranked(**table))
        assert opened.network.nodes.named("X").table.rows == pytest.approx(used)
        assert formulas_of(opened.network, "X") == ["TruncNormal((2 * B + C) / 3, 0.1, 0, 1)"]
        assert [text.partition(", and ")[2] for text in opened.remarks] == remark.splitlines()


def test_a_function_that_we_lack_falls_back_on_the_saved_table():
    rows = np.linspace([0.1, 0.2, 0.7], [0.5, 0.4, 0.1], 9)
    text = ranked("Extreme Value(B,1,2)", probabilities=rows.T.tolist(), nptCompiled=True)
    child = network_of(text).nodes.named("X")
    assert child.table.rows == pytest.approx(rows)
    assert child.notes == "Equation: Extreme Value(B,1,2)"
    assert "lacks AgenaRisk's function “Extreme Value”. The file's table is used" in remarks_of(text)


def seen(name, *values, weights=(1, 1), **more):
    entries = [{"value": value, "weight": weight} for value, weight in zip(values, weights, strict=False)]
    return {"network": "net", "node": name, "entries": entries, **more}


def test_data_sets_are_scenarios_and_variables_are_constants():
    price = simulated("Price", "Arithmetic(p)", variables={"p": 3})
    cost = simulated("Cost", "Normal(Price*n,1)", variables={"n": 10})
    data_sets = [
        {"id": "Seen", "observations": [seen("Cost", "31.5"), seen("B", "Low", "High", weights=(1, 4))]},
        {
            "id": "Set",
            "observations": [seen("Price", "5", constantName="p"), seen("Cost", 2, constantName="n")],
        },
        {"id": "Odd", "observations": [seen("B", "Huge"), seen("Price", "3.0", constantName="p")]},
    ]
    text = cmpx(part(B, price, cost, arcs="Price>Cost"), dataSets=data_sets)
    network = network_of(text)
    key = network.nodes.named("Cost").id
    assert (formulas_of(network, "Price"), formulas_of(network, "n"), network.evidence) == (["3"], ["10"], {})
    assert network.scenarios["Seen"][key].value == 31.5
    assert network.scenarios["Seen"][network.nodes.named("B").id].weights == (1, 0, 4)
    assert {finding.kind for finding in network.scenarios["Set"].values()} == {FindingKind.INTERVENTION}
    assert Engine(network).infer(network.scenarios["Set"]).curve(key).mean == pytest.approx(10, abs=0.01)
    assert network.scenarios["Odd"] == {}
    assert remarks_of(text) == "Observations that do not fit their node are left out: B."


def linked(kind, *targets):
    ends = {"sourceNetwork": "up", "sourceNode": "B", "targetNetwork": "down", "type": kind}
    flat = [node(target, "Ranked", LEVELS, probabilities=[[1], [1], [1]]) for target in targets]
    links = [{**ends, "targetNode": target} for target in targets]
    return cmpx(part(B, name="up"), part(*flat, name="down"), links=links)


def test_networks_become_groups_and_their_links_arcs():
    network = network_of(linked("Marginals", "B"))
    assert [group.title for group in network.groups.values()] == ["up", "down"]
    assert list(Engine(network).posteriors()["down.B"].values()) == pytest.approx([0.2, 0.3, 0.5])
    assert "findings also flow back" in remarks_of(linked("Marginals", "B"))
    assert "as independent" not in remarks_of(linked("Marginals", "B"))
    assert "as independent" in remarks_of(linked("Marginals", "P", "Q"))


def test_positions_colours_and_notes_come_from_the_canvas():
    def label(subject, x, y, text):
        head = "x.CanvassLabel~true~1~0~-1~$0$~$0$~0~0~0~1~1.0~1~1.0~1~1~255~0~16"
        return f"{head}~{subject}~0={x},{y},0,0,0,0~1={x + 90},{y + 40},0,0,0,0~4=0,0,0,0,0,0~~{text}~14"

    lines = [
        label("x.RankedEN=1,x.ExtendedBN=0", 700, 100, "B"),
        label("x.ExtendedBN=0,x.BooleanEN=0", 300, 500, "A"),
    ]
    canvas = "\n".join(["1.0", "x.ExtendedBN=0", *lines, label("$0$", 0, 0, "Read me"), "broken~line"])
    network = network_of(cmpx(part(A, B), graphics={"canvasData": [canvas]}))
    a, b = (network.look(key) for key in network.nodes)
    assert a.position[0] < b.position[0]
    assert a.position[1] > b.position[1]
    assert a.colour == "#ff0010"
    assert [note.text for note in network.notes.values()] == ["Read me"]


def gaussian(**changes):
    first = {"coefficients": {"(Intercept)": [1]}, "variance": [4], "parents": []}
    second = {"coefficients": {"(Intercept)": [-2], "7": [-3]}, "variance": [2], "parents": ["7"]} | changes
    return json.dumps({"nodes": ["Y.1", "7"], "arcs": [["7", "Y.1"]], "cpds": {"7": first, "Y.1": second}})


def test_a_gaussian_network_has_variances():
    network = network_of(gaussian())
    assert (formulas_of(network, "7"), formulas_of(network, "Y.1")) == (
        ["Normal(1, 2)"],
        ["Normal(-2 - 3 * [7], sqrt(2))"],
    )


def test_words_in_a_file_do_not_change_its_format():
    ours = formats.written(
        network_of(cmpx(part(A | {"description": '"networks": [ dag { <smile>'}))), ".bayesgui"
    )
    assert formats.read_text(ours[0]).native


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (linked("Mean", "P"), "“P” gets a summary of “B” by a link of the type “Mean”"),
        (cmpx(part(simulated("X", "Hypergeometric(1,2,3)"))), "Node “X”: .* function “Hypergeometric”"),
        (cmpx(part(simulated("X", "Normal(Y,1)"))), "no node “Y”"),
        (cmpx(part(A, arcs="A>Z")), "“Z”, which is no node of “net”"),
        (cmpx(part(A, B, arcs="A>B")), "Node “B”: Its table needs 2 numbers for each of 3 states"),
        (cmpx(part(A, A)), "declared twice"),
        (cmpx(part(node("X", "DiscreteReal", ["1", "many"]))), "'many' is not a number"),
        (cmpx(part({"id": 5})), r"Expected `str`, got `int` - at `\$.model.networks\[0\].nodes\[0\].id`"),
        (cmpx(part(A))[:-3], "not valid JSON"),
        (gaussian(variance=[-1]), "Node “Y.1”: Its variance is negative"),
        (gaussian(parents=[]), "a coefficient for each of its parents"),
        (gaussian(parents=[], coefficients={}), "arc from “7” to “Y.1”, but no coefficient"),
    ],
    ids=lambda text: "".join(filter(str.isalpha, text[-25:])),
)
def test_a_refusal_names_the_cause(text, message):
    with pytest.raises(BayesError, match=message):
        network_of(text)
