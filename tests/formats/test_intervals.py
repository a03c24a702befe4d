"""Networks with quantities, exported to the formats that have only tables."""

import math
from dataclasses import replace

import numpy as np
import pytest

from bayesgui import BayesError, Engine, formats
from bayesgui.formats.remarks import Remarks
from bayesgui.formats.simplifying import with_plain_tables
from bayesgui.model import Decision, Finding, Network, Node, Utility
from bayesgui.model.edits.quantities import set_cuts
from bayesgui.model.numeric import bounded, mean_and_sd
from bayesgui.model.ranges import Range
from tests.support.files import network_of
from tests.support.quantities import with_table, written


def converted(network):
    remarks = Remarks()
    return with_plain_tables(network, remarks), " ".join(remarks.sentences())


def moments(network, name):
    node = network.nodes.named(name)
    return mean_and_sd(bounded(node.spans), Engine(network).infer(network.evidence).of(node.id))


def with_finding(network, name, make, *arguments):
    node = network.nodes.named(name)
    return replace(network, evidence={**network.evidence, node.id: make(node, *arguments)})


def test_the_intervals_suit_a_finding_far_in_a_tail():
    network = with_finding(written("X = Normal(0, 1)", "Y = Normal(X, 0.1)"), "Y", Finding.of_value, 6)
    plain, remarks = converted(network)
    assert moments(plain, "X") == pytest.approx((5.94059, 0.0995), abs=0.005)
    assert "cut into intervals, and get tables: X and Y" in remarks
    assert "move no mean by more than 0.0" in remarks


def test_counts_and_constants_keep_their_values():
    network = written("Rate = Beta(2, 2)", "Trials = 20", "Hits = Binomial(Trials, Rate)")
    plain, _ = converted(with_finding(network, "Hits", Finding.of_value, 17))
    assert plain.nodes.named("Trials").states == ("20",)
    assert plain.nodes.named("Hits").states == tuple(map(str, range(21)))
    spans = plain.nodes.named("Rate").spans
    assert (spans[0][0], spans[-1][1]) == (0, 1)
    assert moments(plain, "Rate") == pytest.approx((19 / 24, 0.0812), abs=0.001)


@pytest.mark.parametrize("extension", [".bif", ".xmlbif"])
def test_a_table_child_keeps_its_rows_and_a_threshold_its_chance(extension):
    network = written("Load = Exponential(0.5)", "Over = Load > 7")
    network = set_cuts(network, network.nodes.named("Load").id, [1.234])
    network = with_table(network, "Alarm", ["on", "off"], [[0.1, 0.9], [0.7, 0.3]], ["Load"])
    beliefs = Engine(network_of(formats.written(network, extension)[0])).posteriors()
    assert beliefs["Over"]["yes"] == pytest.approx(math.exp(-3.5), rel=1e-4)
    assert beliefs["Alarm"]["on"] == pytest.approx(0.1 + 0.6 * math.exp(-0.617), rel=1e-4)


def test_a_range_rules_out_the_other_intervals():
    network = with_finding(written("X = Uniform(0, 10)"), "X", Finding.of_range, Range(2.34, 3.21))
    assert moments(converted(network)[0], "X") == pytest.approx((2.775, 0.87 / 12**0.5), rel=1e-4)


def test_a_likely_single_value_has_its_own_state():
    network = with_table(Network(), "Risk", ["no", "yes"], [0.7, 0.3])
    plain, _ = converted(written("Loss = Risk * Triangular(10, 20, 60)", network=network))
    assert Engine(plain).posteriors()["Loss"]["0"] == pytest.approx(0.7, abs=1e-4)
    assert moments(plain, "Loss")[0] == pytest.approx(9, rel=0.005)


def test_a_long_sum_is_split():
    terms = [f"U{i}" for i in range(6)]
    network = written(*(f"{term} = Uniform(0, 1)" for term in terms), f"Sum = 2 + {' + '.join(terms)}")
    plain, remarks = converted(network)
    assert moments(plain, "Sum") == pytest.approx((5, 0.5**0.5), rel=0.01)
    assert "further nodes for their parts" in remarks


def test_a_formula_that_no_table_can_hold_is_refused_by_name():
    terms = [f"U{i}" for i in range(14)]
    network = written(*(f"{term} = Normal(0, 1)" for term in terms), f"Z = if(1, {' + '.join(terms)}, 0)")
    with pytest.raises(BayesError, match="table for “Z”, which has too many parents"):
        formats.written(network, ".bif")


def test_a_decision_is_worth_the_same():
    choice = Node("Choice", ("safe", "bold"), definition=Decision([2]))
    network = written("Gain | Choice = Normal(1, 1); Normal(3, 2)", network=Network().with_nodes(choice))
    gain = network.nodes.named("Gain").id
    network = set_cuts(network, gain, [0])
    prize = Node("Prize", ("utility",), (gain,), Utility(np.array([[0.0], [10.0]])))
    back = network_of(formats.written(network.with_nodes(prize), ".xmlbif")[0])
    assert Engine(back).posteriors().expected_utility == pytest.approx(9.331928, rel=1e-5)
