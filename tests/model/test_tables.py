import math

import numpy as np
import pytest

from bayesgui import BayesError, Engine
from bayesgui.inference.priors import prior_of
from bayesgui.model import Deterministic, NoisyMax, Table
from bayesgui.model.edits import kinds, states, structure
from bayesgui.model.numeric import mean_and_sd, spans_from, state_holding
from tests.support.enumeration import full_table, joint
from tests.support.networks import drawn, ids, many_causes, random_network


@pytest.mark.parametrize("seed", range(20))
def test_every_edit_does_to_each_kind_what_it_does_to_the_full_table(seed):
    rng = np.random.default_rng(seed)
    network = full = random_network(rng, 6, density=0.6, mixed=True)
    for node in network.nodes.values():
        np.testing.assert_allclose(node.table.probabilities, full_table(node.table), rtol=1e-12)
        assert node.table.given([0] * len(node.parents)) == pytest.approx(
            full_table(node.table).reshape(-1, len(node.states))[0]
        )
        full = kinds.convert(full, node.id, Table)
    for node in network.nodes.values():
        order = rng.permutation(len(node.states)).tolist()
        parents = rng.permutation(len(node.parents)).tolist()
        for edit in (
            lambda n, key=node.id, order=order: states.reorder_states(n, key, order),
            lambda n, key=node.id, order=parents: structure.reorder_parents(n, key, order),
            lambda n, key=node.id: states.add_state(n, key, "new"),
            lambda n, key=node.id: structure.remove(n, {key}, lambda key: prior_of(n.nodes, key)),
        ):
            np.testing.assert_allclose(joint(edit(network)), joint(edit(full)), atol=1e-14)


def test_thirty_causes_are_answered_without_their_table():
    network = many_causes(30)
    strengths = network.nodes.named("Effect").table.rows[0:60:2, 0]
    absent = 0.99 * np.prod(1 - 0.1 * strengths)
    beliefs = Engine(network).posteriors({"Effect": "yes"})
    assert beliefs.exact and math.exp(beliefs.log_evidence) == pytest.approx(1 - absent)
    given_first = 1 - absent * (1 - strengths[0]) / (1 - 0.1 * strengths[0])
    assert beliefs["C0"]["yes"] == pytest.approx(0.1 * given_first / (1 - absent))
    with pytest.raises(BayesError, match="limit"):
        kinds.convert(network, ids(network, "Effect"), Table)


def test_a_full_table_that_is_a_noisy_or_converts_back_exactly():
    network = many_causes(3)
    key = ids(network, "Effect")
    back = kinds.convert(kinds.convert(network, key, Table), key, NoisyMax)
    np.testing.assert_allclose(back.nodes[key].table.rows, network.nodes[key].table.rows, atol=1e-14)


def test_a_deterministic_node_stays_so_until_it_is_averaged():
    network = drawn("A>C B>C")
    a, c = ids(network, "A", "C")
    network = states.add_state(kinds.convert(network, c, Deterministic), a, "new")
    assert isinstance(network.nodes[c].table, Deterministic) and len(network.nodes[c].table.review_rows) == 2
    xor = Deterministic.of([[0, 1], [1, 0]], 2)
    assert type(xor.without_parent(0, np.array([0.3, 0.7]))) is Table


def test_numeric_states():
    intervals = spans_from([0, 0, 10, 20], 3)
    assert [state_holding(intervals, value) for value in (0, 3, 10, 20, 21)] == [0, 1, 2, 2, None]
    assert mean_and_sd(intervals, [0, 0.5, 0.5]) == pytest.approx((10, 20 / 12**0.5))
    assert mean_and_sd(spans_from([1, 4], 2), [0.75, 0.25]) == pytest.approx((1.75, 3 * 0.1875**0.5))
    assert mean_and_sd(spans_from([0, 1, math.inf], 2), [0.5, 0.5]) is None


def test_numbers_follow_their_states_and_scripts_can_give_a_value():
    network = drawn("A>B")
    key = ids(network, "B")
    network = states.reorder_states(
        states.set_spans(network, key, spans_from([0, 1, 5, 9], 3)), key, [2, 0, 1]
    )
    assert [Engine(network).posteriors({"B": value})["B"]["s1"] for value in (2.5, "4", 7)] == [1, 1, 0]
    assert states.add_state(network, key, "more").nodes[key].spans[-1] == (9, 13)
    with pytest.raises(BayesError, match="No state of “B” holds 12"):
        Engine(network).posteriors({"B": 12})


def test_a_table_is_not_changed_through_the_array_that_it_was_made_from():
    numbers = np.array([[0.2, 0.8], [0.6, 0.4]])
    view = numbers[:]
    view.flags.writeable = False
    tables = [Table(numbers), Table(view)]
    edited = tables[0].with_entered(np.array([1]), [0.5, 0.5])
    numbers[0] = 0
    assert [table.rows.tolist() for table in tables] == [[[0.2, 0.8], [0.6, 0.4]]] * 2
    assert edited.rows.tolist() == [[0.2, 0.8], [0.5, 0.5]]
