"""Formulas written to NET and DNE, with a table beside them."""

from dataclasses import replace

import pytest

from bayesgui import Engine, formats
from bayesgui.model import Finding, Interpolated, Network, Node, Utility
from bayesgui.model.edits import appearance, formulas, quantities
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.ranges import Range
from tests.support.files import network_of
from tests.support.quantities import with_table, written

both = pytest.mark.parametrize("extension", [".net", ".dne"])


def causes():
    network = with_table(Network(), "Market", ["low", "fair", 'very "high"'], [0.3, 0.5, 0.2])
    network = with_table(network, "Risk", ["no", "yes"], [0.7, 0.3])
    return with_table(network, "Size", ["big", "small"], [0.4, 0.6], spans=((5, 5), (2, 2)))


def costs():
    network = written(
        "Limit = 24",
        "Price | Market = Triangular(8, 10, 13); LogNormal(2.5, 0.2); Normal(12, 1.5)",
        "Volume = Gamma(9, 0.25)",
        "Cost = Price * Volume + Risk * 3",
        "Over = Cost > Limit",
        network=causes(),
    )
    cost = network.nodes.named("Cost")
    network = network.with_nodes(replace(cost, definition=replace(cost.definition, unit="k€")))
    network = quantities.set_cuts(network, cost.id, [20.5])
    return with_table(network, "Audit", ["passed", "failed"], [[0.9, 0.1], [0.4, 0.6]], ["Cost"])


def texts(network):
    nodes = network.nodes
    return {node.name: formula_texts(nodes, node) for node in nodes.values() if node.definition.is_computed}


def assert_same_answers(network, back, tolerance):
    before = Engine(network).settled(network.evidence)
    after = Engine(back).settled(back.evidence)
    for node in network.nodes.values():
        twin = back.nodes.named(node.name)
        if node.is_quantity:
            curve = before.curve(node.id)
            assert after.curve(twin.id).mean == pytest.approx(curve.mean, abs=tolerance * curve.sd + 1e-9)
        else:
            assert after.of(twin.id) == pytest.approx(before.of(node.id), abs=tolerance)


@both
def test_a_model_reads_back_with_its_formulas_units_and_cuts(extension):
    network = costs()
    text, _ = formats.written(network, extension)
    back = network_of(text)
    assert texts(back) == texts(network)
    cost = back.nodes.named("Cost")
    assert (cost.unit, cost.spans) == ("k€", network.nodes.named("Cost").spans)
    assert back.nodes.named("Audit").table == network.nodes.named("Audit").table

    # Once the other program has saved it, the file is that program's, and its tables count.
    theirs = network_of(text.replace("Written by bayesgui", ""))
    over = theirs.nodes.named("Over")
    assert over.definition.stored is not None
    expected = Engine(network).posteriors()["Over"]["yes"]
    assert Engine(theirs).posteriors()["Over"]["yes"] == pytest.approx(expected, abs=2e-3)


@both
@pytest.mark.parametrize(
    "formula",
    [
        "Size * 2 + Uniform(0, 1)",
        "if(Market = low or not Risk, -Size^2, mod(Size - 9, 4) + sign(Size))",
        "Binomial(Size, logistic(position(Market)))",
        "Bernoulli(if(Risk, 0.2, 0.7))",
        "PERT(1, Size, 9)",
    ],
)
def test_a_formula_means_the_same_when_it_is_read_back(extension, formula):
    network = written(f"X = {formula}", network=causes())
    text, remarks = formats.written(network, extension)
    assert "Only the table" not in " ".join(remarks)
    back = network_of(text)
    assert "X" in texts(back)
    assert_same_answers(network, back, 1e-3)


@both
def test_what_the_language_cannot_say_is_a_table_with_a_remark(extension):
    network = written("A = Uniform(0, 1)", "B = A * Uniform(1, 3)", "C = 2 * B", network=causes())
    text, remarks = formats.written(network, extension)
    assert any(remark.endswith("Only the table is written: B.") for remark in remarks)
    back = network_of(text)
    assert set(texts(back)) == {"A", "C"}
    assert_same_answers(network, back, 0.02)


@both
def test_a_utility_keeps_its_formula(extension):
    prize = Node("Prize", ("utility",), definition=Utility([0.0]))
    network = written("Gain = Gamma(2, 3)", network=causes()).with_nodes(prize)
    network = formulas.set_formula(network, prize.id, "Gain * if(Risk, 6, 2)")
    text, _ = formats.written(network, extension)
    assert texts(network_of(text)) == texts(network)
    theirs = network_of(text.replace("Written by bayesgui", ""))
    assert Engine(theirs).posteriors().expected_utility == pytest.approx(6 * 3.2, rel=2e-3)


def test_linear_gaussians_become_continuous_nodes():
    network = written("A = Normal(1, 3)", "B = Size - A / 2 + Normal(0, if(Risk, 2, 0.5))", network=causes())
    text, remarks = formats.written(network, ".net")
    assert "continuous node B" in text
    assert "potential (B | Size Risk A)" in text
    assert "((normal (5 - 0.5 * A, 0.25)\n        normal (5 - 0.5 * A, 4))" in text
    assert not any("interval" in remark for remark in remarks)
    assert_same_answers(network, network_of(text), 1e-3)


@pytest.mark.parametrize("found", [1.25, Range(1.0, 2.5), Range(low=2.0)])
def test_netica_keeps_the_finding_of_a_quantity(found):
    network = written("A = Gamma(2, 1)", "B = Normal(A, 1)")
    node = network.nodes.named("B")
    finding = Finding.of_range(node, found) if isinstance(found, Range) else Finding.of_value(node, found)
    back = network_of(formats.written(replace(network, evidence={node.id: finding}), ".dne")[0])
    assert list(back.evidence.values()) == [finding]


@pytest.mark.parametrize("extension", [".xdsl", ".net", ".dne", ".bif", ".xmlbif"])
@pytest.mark.parametrize("formula", ["Normal(Limit, 1)", "Gamma(Limit, 1)"])
def test_what_is_set_on_a_node_is_read_back_or_remarked_on(extension, formula):
    network = written("Limit = 2", f"Load = {formula}", network=causes())
    network = quantities.set_cuts(network, network.nodes.named("Load").id, [3])
    limit, load, risk = map(network.nodes.named, ("Limit", "Load", "Risk"))
    rule = Interpolated([[0.9, 0.1], [0.2, 0.8]], True, [(0, 1), (0, 1)])
    network = network.with_nodes(
        replace(limit, definition=replace(limit.definition, slider=(1, 4))),
        replace(
            load, states=("light", "heavy"), definition=replace(load.definition, unit="kN", needs_review=True)
        ),
        Node("Delay", ("no", "yes"), (risk.id,), rule),
    )
    network = appearance.set_threshold(network, load.id, Range(low=4.0))
    text, remarks = formats.written(network, extension)
    back = network_of(text).nodes
    said = " ".join(remarks)
    assert "show a chance for are left out: Load." in said
    assert "count as finished: Load." in said
    assert "Interpolated nodes become tables of numbers: Delay." in said
    assert (back.named("Load").unit == "kN") != ("Units are left out: Load." in said)
    assert (back.named("Load").states == ("light", "heavy")) != ("intervals are left out: Load." in said)
    slider = getattr(back.named("Limit").definition, "slider", None)
    assert (slider == (1, 4)) != ("sliders are left out: Limit." in said)


@pytest.mark.parametrize("extension", [".xdsl", ".net", ".dne"])
def test_formulas_by_a_parent_with_one_state_read_back(extension):
    network = with_table(causes(), "Site", ["only"], [1.0])
    network = written("Load | Site Risk = Uniform(1, 3); Uniform(2, 7)", network=network)
    back = network_of(formats.written(network, extension)[0])
    assert Engine(back).posteriors().quantities["Load"]["mean"] == pytest.approx(
        0.7 * 2 + 0.3 * 4.5, abs=0.01
    )
