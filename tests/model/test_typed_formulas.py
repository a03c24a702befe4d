"""The edits of nodes with formulas: changes of kind, rows, missing names, cuts and copies."""

import numpy as np
import pytest

from bayesgui import BayesError
from bayesgui.document.editing import cutting
from bayesgui.formats import native
from bayesgui.model import Kind, Network
from bayesgui.model.edits import formulas, fragments, kinds, quantities, structure, typed_formulas
from bayesgui.model.rough_draws import rough_draws, round_cuts, typical_value
from bayesgui.progress import unwatched
from tests.support.networks import ids
from tests.support.quantities import formulas_of, with_table, written


def risk():
    network = with_table(Network(), "Risk", ["no", "yes"], [0.8, 0.2])
    return written("Impact = Tri(0, 3, 12)", "Loss = Risk * Impact", network=network)


def test_textbook_names_of_distributions_are_read():
    network = written("A = N(1, 2) + LN(0, 1) + LN(5)")
    assert formulas_of(network, "A") == ["Normal(1, 2) + LogNormal(0, 1) + ln(5)"]
    with pytest.raises(BayesError, match="wrong number"):
        written("A = log(8, 2)")


def test_a_name_goes_on_meaning_its_node_when_that_changes_its_kind():
    network = risk()
    key = ids(network, "Risk")
    network = formulas.define(network, key, "Beta(2, 8)")
    assert formulas_of(network, "Loss") == ["Risk * Impact"]
    network = formulas.define(network, key, "Impact > 5")
    assert formulas_of(network, "Loss") == ["(Risk = yes) * Impact"]
    assert not network.nodes.named("Loss").definition.warnings


def test_a_formula_that_names_the_choosing_parent_is_for_every_row():
    network = written("Cost = 1", network=risk())
    key = ids(network, "Cost")
    network = structure.add_arc(network, ids(network, "Risk", "Cost"))
    assert formulas_of(typed_formulas.with_typed_formula(network, key, "Cost = 2", [1]), "Cost") == ["1", "2"]
    assert formulas_of(typed_formulas.with_typed_formula(network, key, "5 * Risk", [0]), "Cost") == [
        "5 * (Risk = yes)"
    ]


def test_a_faulty_line_stops_the_whole_paste():
    network = written("Cost | Risk = 1; 2", network=risk())
    with pytest.raises(BayesError, match="line 2"):
        typed_formulas.with_pasted_formulas(network, ids(network, "Cost"), ["3", "4 +"], 0)


@pytest.mark.parametrize(
    ("values", "cuts"),
    [
        (np.linspace(0, 1000, 1001), [200, 800]),
        (np.linspace(1e6, 1e6 + 0.4, 401), [1_000_000.1, 1_000_000.3]),
        (np.array([0] * 90 + [31] * 10), [31]),
        (np.array([0, 1] * 50), [1]),
        (np.full(9, 12.345), [12.345]),
    ],
)
def test_cuts_are_round_and_part_the_values(values, cuts):
    assert round_cuts(values) == cuts


def test_rough_draws_follow_tables_and_formulas():
    network = with_table(risk(), "Claim", ["a", "b", "c"], [[0.1, 0.2, 0.7], [0.6, 0.4, 0]], ["Risk"])
    claim, loss = (network.nodes.named(name) for name in ("Claim", "Loss"))
    shares = rough_draws(network.nodes, claim.id, 40_000).shares(claim)
    assert shares == pytest.approx([0.2, 0.24, 0.56], abs=0.01)
    assert rough_draws(network.nodes, loss.id, 40_000).values[loss.id].mean() == pytest.approx(1, abs=0.04)


def test_a_formula_of_a_quantity_becomes_its_exact_table():
    network = written("Load = Normal(100, 15)", "Fails = Load > 131")
    network = cutting.as_table(network, ids(network, "Fails"), unwatched)
    assert 131 in quantities.cuts_of(network.nodes.named("Load"))
    assert network.nodes.named("Fails").table.probabilities[:, 0].tolist()[-2:] == [0, 1]


def test_an_arc_moves_between_quantities_whatever_their_cuts():
    network = written("Other = 4", network=risk())
    network = quantities.set_cuts(network, ids(network, "Other"), [1, 2])
    moved = structure.move_arc(network, ids(network, "Impact", "Loss"), ids(network, "Other", "Loss"), None)
    assert formulas_of(moved, "Loss") == ["(Risk = yes) * Other"]


def test_a_quantity_becomes_a_decision_with_options():
    network = risk()
    decided = kinds.set_kind(network, ids(network, "Impact"), Kind.DECISION)
    assert decided.nodes.named("Impact").states == ("yes", "no")


def test_a_copy_hangs_on_quantities_of_the_same_name_or_brings_constants():
    network = risk()
    copied = fragments.extract(network, {ids(network, "Loss")}, lambda _: np.array([0.1, 0.9]))
    copied = fragments.Fragment(native.read(native.write(copied.network)), copied.stand_ins)
    recut = quantities.set_cuts(network, ids(network, "Impact"), [2, 5])
    assert fragments.insert(recut, copied).parents("Loss 2") == ["Risk", "Impact"]
    elsewhere = fragments.insert(Network(), copied)
    assert (formulas_of(elsewhere, "Loss"), formulas_of(elsewhere, "Impact")) == (["1 * Impact"], ["5"])


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (("Risk = Bernoulli(0.2) > 0", "X = Risk * Triangular(5, 15, 40)"), 4),
        (("X = Normal(100, 15)",), 100),
        (("X = Cauchy(3, 1)",), 3),
        (("X = 0.125",), 0.125),
    ],
)
def test_about_its_mean_stands_in_for_a_quantity(lines, expected):
    nodes = written(*lines).nodes
    assert typical_value(nodes, nodes.named("X").id) == pytest.approx(expected, rel=0.04)
