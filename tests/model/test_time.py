"""Nodes in time: their stages, their copies, and how edits reach them."""

import numpy as np
import pytest

import bayesgui
from bayesgui import BayesError, Engine
from bayesgui.formats import native
from bayesgui.model import Finding, Kind, Network, Node, Timing
from bayesgui.model.edits import (
    findings,
    graphs,
    kinds,
    numbers,
    quantities,
    states,
    structure,
    time,
)
from bayesgui.model.nodes import Cycle
from bayesgui.model.timeline import at_step, earlier
from tests.support.networks import ids
from tests.support.time_models import (
    UMBRELLAS,
    cohort,
    random_time_model,
    tracking,
    umbrella,
    unrolled_by_hand,
)


def even(key):
    return np.array([0.5, 0.5])


def chain():
    network = Network().with_nodes(Node("Season"), Node("Rain"), Node("Wet"))
    season, rain, wet = ids(network, "Season", "Rain", "Wet")
    network = structure.add_arc(structure.add_arc(network, (season, rain)), (rain, wet))
    return numbers.set_rows(network, rain, [0, 1], [[0.9, 0.1], [0.2, 0.8]]), season, rain, wet


def test_the_worked_examples():
    beliefs = Engine(umbrella()).posteriors(UMBRELLAS)
    rain = beliefs.over_steps(beliefs.nodes.named("Rain").id)[:, 0]
    assert rain == pytest.approx([0.867339, 0.820419, 0.307484, 0.820419, 0.867339, 0.646936], abs=1e-6)
    beliefs = Engine(cohort()).posteriors()
    assert beliefs.expected_utility == pytest.approx(5.615296, abs=1e-6)
    assert list(beliefs["Health_9"].values()) == pytest.approx([0.231617, 0.127509, 0.640874], abs=1e-6)
    last = (
        Engine(tracking())
        .posteriors({"Reading": 0.5, "Reading_1": 2.5, "Reading_2": 2})
        .quantities["Position_2"]
    )
    assert (last["mean"], last["sd"]) == pytest.approx((2.015625, 0.910014), abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_the_copies_are_those_of_plain_loops_and_survive_a_save(seed):
    network = random_time_model(np.random.default_rng(seed), 1 + seed % 5)
    last = network.flat.nodes[network.flat.copies(ids(network, "C", "D")[0])[-1]]
    network = findings.set_finding(network, last.id, Finding.of_state(last, 1))
    text = native.write(network)
    assert native.write(native.read(text)) == text
    expected = unrolled_by_hand(network)
    for model in (network, native.read(text)):
        assert sorted(model.names) == sorted(expected.names)
        assert [model.flat.nodes[key].name for key in model.evidence] == [last.name]
        for name in expected.names:
            assert model.parents(name) == expected.parents(name)
            assert model.flat.nodes.named(name).table == expected.nodes.named(name).table


def test_a_delayed_arc_brings_its_ends_and_their_effects_into_time():
    network, season, rain, _ = chain()
    timed = structure.add_arc(network, (earlier(rain, 1), rain))
    assert [node.is_in_time for node in timed.nodes.values()] == [False, True, True]
    assert timed.parents("Rain_3") == ["Season", "Rain_2"] and timed.parents("Rain") == ["Season"]
    assert timed.flat.nodes.named("Wet_3").label == "Wet (step 3)"
    assert time.without_time(timed, even).nodes == network.nodes
    assert not structure.remove(timed, {(earlier(rain, 1), rain)}, even).nodes[rain].later
    assert structure.remove(timed, {season}, even).parents("Rain_3") == ["Rain_2"]


def test_feedback_is_a_cycle_unless_it_is_delayed():
    network, _, rain, wet = chain()
    with pytest.raises(Cycle) as refusal:
        structure.add_arc(network, (wet, rain))
    assert refusal.value.arc == (wet, rain)
    timed = structure.add_arc(structure.add_arc(network, (earlier(wet, 3), rain)), (earlier(rain, 1), rain))
    assert [timed.parents(f"Rain_{step}") for step in (2, 3)] == [
        ["Season", "Rain_1"],
        ["Season", "Wet", "Rain_2"],
    ]


def test_a_stage_is_edited_as_a_node_and_follows_the_states():
    network = umbrella()
    rain, _ = ids(network, "Rain", "Umbrella")
    network = numbers.set_rows(network, at_step(rain, 1), [0], [[0.95, 0.05]])
    before = Engine(network).posteriors(UMBRELLAS)["Rain_3"]
    assert network.flat.nodes.named("Rain_4").table.rows.tolist() == [[0.95, 0.05], [0.3, 0.7]]
    network = findings.toggle_state(network, at_step(rain, 5), 0)
    turned = states.reorder_states(network, rain, [1, 0])
    assert Engine(turned).posteriors(UMBRELLAS)["Rain_3"] == pytest.approx(before)
    assert turned.evidence[at_step(rain, 5)].state == 1
    assert states.add_state(network, rain, "snow").nodes[at_step(rain, 1)].definition.shape == (3, 3)
    assert not time.set_timeline(network, steps=5).evidence


def test_every_stage_changes_kind_with_its_node():
    network = umbrella()
    rain, _ = ids(network, "Rain", "Umbrella")
    assert kinds.set_kind(network, rain, Kind.DECISION).flat.nodes.decisions == list(
        network.flat.copies(rain)
    )
    quantity = quantities.with_settings(quantities.as_quantity(network, rain), rain, unit="mm")
    assert quantity.flat.nodes.named("Rain_2").unit == "mm"
    assert graphs.with_numbers(graphs.as_graph(network)).nodes == network.nodes


def test_a_node_outside_time_feeds_only_the_first_step_or_reads_the_last():
    network, season, rain, wet = chain()
    network = structure.add_arc(network, (earlier(rain, 1), rain))
    first = time.set_feeds_only_first(network, season, True, even)
    assert time.feeds_only_first(first, season) and not time.feeds_only_first(network, season)
    assert (first.parents("Rain"), first.parents("Rain_1")) == (["Season"], ["Rain"])
    assert "Season" in time.set_feeds_only_first(first, season, False, even).parents("Rain_1")
    assert time.set_timing(network, [wet], Timing.END, even).parents("Wet") == ["Rain_9"]
    with pytest.raises(BayesError, match="“Wet” depends on “Rain”, which is at every step"):
        time.set_timing(network, [wet], Timing.OUTSIDE, even)


def test_another_lag_keeps_the_numbers():
    network = umbrella()
    rain, _ = ids(network, "Rain", "Umbrella")
    slower = time.set_lag(network, (earlier(rain, 1), rain), 2, even)
    assert (slower.parents("Rain_1"), slower.parents("Rain_2")) == ([], ["Rain"])
    assert slower.flat.nodes.named("Rain_2").table == network.flat.nodes.named("Rain_2").table


def test_a_step_never_takes_the_name_of_another_node():
    network = umbrella(2).with_nodes(Node("Rain_1"))
    assert sorted(network.names) == ["Rain", "Rain_1", "Rain__1", "Umbrella", "Umbrella_1"]
    with pytest.raises(BayesError, match="Steps count from 0, and the last is Umbrella_1"):
        bayesgui.Engine(network).posteriors({"Umbrella_2": "yes"})


def test_the_limits():
    with pytest.raises(BayesError, match="from 1 to 20,000 steps"):
        umbrella(20_001)
    network = umbrella()
    rain, _ = ids(network, "Rain", "Umbrella")
    with pytest.raises(BayesError, match="delayed by 100 steps at most"):
        structure.add_arc(network, (earlier(rain, 101), rain))
