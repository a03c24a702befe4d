"""Time models in other programs' formats: as plates, as temporal clones, or unrolled."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from bayesgui import BayesError, Engine, formats
from bayesgui.model import (
    Decision,
    Deterministic,
    Finding,
    Node,
    NoisyMax,
    Stage,
    Table,
    Timing,
    Utility,
)
from bayesgui.model.edits import graphs, scenarios, time
from bayesgui.model.node import UTILITY_STATES
from bayesgui.model.timeline import at_step, drawn_id, earlier, lag_of, step_of
from tests.formats.test_time_read import CLONES
from tests.support.files import network_of, remarks_of
from tests.support.networks import ids
from tests.support.time_models import EACH, cohort, random_time_model, tracking, umbrella, unrolled_by_hand
from tests.support.totals import with_formulas


def through(network, extension):
    text, remarks = formats.written(network, extension)
    return network_of(text), " ".join(remarks)


def outline(network):
    """Return each node's timing, and the parents of each of its stages."""
    nodes = network.nodes
    return nodes.timeline, {
        (stage.name, stage.timing, step_of(stage.id)): {
            (nodes[drawn_id(parent)].name, lag_of(parent)) for parent in stage.parents
        }
        for stage in nodes.all_stages()
    }


def assert_same_beliefs(network, back, evidence=None):
    expected, found = (Engine(each).posteriors(evidence) for each in (network, back))
    assert found.expected_utility == pytest.approx(expected.expected_utility)
    for key in network.flat.nodes.chances:
        name = network.flat.nodes[key].name
        assert found[name] == pytest.approx(expected[name], abs=1e-12), name


def with_one_lag(network):
    return network.with_nodes(
        *(
            replace(node, later=tuple(s for s in node.later if s.start == 1))
            for node in network.nodes.values()
        )
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_time_model_comes_back_as_it_was(seed):
    network = random_time_model(np.random.default_rng(seed), 2 + seed % 4)
    for model, extension in ((network, ".xdsl"), (with_one_lag(network), ".net")):
        back, _ = through(model, extension)
        assert outline(back) == outline(model)
        assert_same_beliefs(unrolled_by_hand(model), back, {"C_1": "b", "A": "a"})


@pytest.mark.parametrize("seed", range(6))
def test_the_files_mean_the_same_without_our_marks(seed):
    network = with_one_lag(random_time_model(np.random.default_rng(seed), 3))
    saved_by_genie = formats.written(network, ".xdsl")[0].replace('app="bayesgui"', 'app="GeNIe"')
    assert_same_beliefs(network, network_of(saved_by_genie), {"D_2": "b"})
    unmarked = formats.written(network, ".net")[0].replace("bayesgui_", "other_")
    expected = Engine(network).posteriors({"D_2": "b"})
    found = Engine(network_of(unmarked)).posteriors({"D_1": "b"})
    end = list(network.nodes.values())[-1].name
    for ours, theirs in {"C": "T_C", "C_1": "C", "C_2": "C_1", "A": "A_1", end: f"{end}_1"}.items():
        assert found[theirs] == pytest.approx(expected[ours])


def test_the_clones_stay_step_0_until_an_edit_forbids_it():
    network = with_formulas(tracking(), "Bias = Normal(1, 2)", "Shown = Normal(Reading + Bias, 1)")
    saved_by_hugin = formats.written(network, ".net")[0].partition("\n")[2]
    assert outline(network_of(saved_by_hugin)) == outline(network)
    drifting = network_of(saved_by_hugin.replace("normal (T_Bias, 0)", "normal (T_Bias, 1)"))
    assert drifting.parents("Bias") == ["T_Bias"] and drifting.parents("Bias_1") == ["Bias"]


def test_the_plate_is_as_genie_writes_it():
    network = umbrella().with_nodes(Node("Start"), Node("Place"), Node("Last"))
    rain, seen, start, place, last = (network.nodes[key] for key in network.nodes)
    by_parent = Table([[0.6, 0.4], [0.1, 0.9]])
    network = network.with_nodes(
        replace(rain, parents=(start.id,), definition=by_parent),
        replace(seen, parents=(place.id,)),
        replace(last, parents=(rain.id,), definition=by_parent, timing=Timing.END),
    )
    root = ElementTree.fromstring(formats.written(network, ".xdsl")[0].encode())
    types = {node.get("id"): node.get("dynamic") for node in root.find("nodes")}
    assert types == {
        "Start": "anchor",
        "Place": None,
        "Rain": "plate",
        "Umbrella": "plate",
        "Last": "terminal",
    }
    (table,) = root.find("dynamic[@numslices='6']")
    assert table.attrib == {"id": "Rain", "order": "1"}
    assert [child.text for child in table] == ["Rain", "0.7 0.3 0.3 0.7"]
    box = root.find(".//plate")
    left, top, right, _ = map(int, box.text.split())
    corners = {node.get("id"): [*map(int, node.findtext("position").split())] for node in root.iter("node")}
    assert corners["Place"][3] < top < corners["Rain"][1]
    assert corners["Start"][2] < left + int(box.get("leftwidth")) < corners["Rain"][0]
    assert corners["Rain"][2] < right - int(box.get("rightwidth")) < corners["Last"][0]


def test_a_discount_is_applied_in_genie_too():
    text, remarks = formats.written(cohort(), ".xdsl")
    assert outline(network_of(text)) == outline(cohort()) and "two added sums" in " ".join(remarks)
    for version in (text, text.replace('app="bayesgui"', 'app="GeNIe"')):
        assert Engine(network_of(version)).posteriors().expected_utility == pytest.approx(5.615296)


def test_stages_of_different_kinds_and_a_node_of_one_state():
    network = umbrella(3)
    rain, seen = network.nodes.values()
    noisy = NoisyMax([2], [[0.8, 0.2], [0, 1], [0.1, 0.9]], range(2))
    copying = Stage(1, (earlier(rain.id, 1),), Deterministic.of(np.array([1, 0]), 2))
    clock = Node("Clock", ("on",), definition=Table([1]), timing=EACH)
    network = network.with_nodes(
        replace(rain, later=(copying,)),
        replace(seen, definition=noisy, later=(Stage(2, (earlier(seen.id, 2),), noisy),)),
        replace(clock, later=(Stage(1, (earlier(clock.id, 1),), Table([[1]])),)),
    )
    back, _ = through(network, ".xdsl")
    assert outline(back) == outline(network) and back.nodes.named("Umbrella").definition == noisy
    expected, found = (Engine(each).posteriors({"Umbrella": "no"}) for each in (network, back))
    assert found["Rain_2"] == pytest.approx(expected["Rain_2"]) and found["Clock_2"]["on"] == 1


def test_findings_at_steps_stay_at_their_steps():
    network = umbrella()
    seen = network.flat.nodes.named("Umbrella_3")
    evidence = {seen.id: Finding.of_state(seen, 1)}
    network = replace(scenarios.add(network, "Dry", evidence), evidence=evidence)
    back, remarks = through(network, ".xdsl")
    assert [back.flat.nodes[key].name for key in back.scenario("Dry")] == ["Umbrella_3"]
    assert "only bayesgui reads them: Dry" in remarks
    assert "only as the saved case “Dry”" in remarks
    assert "Findings are left out: Umbrella." in through(network, ".net")[1]
    for extension in (".dne", ".bif", ".xmlbif"):
        back, _ = through(network, extension)
        assert {back.nodes[key].name: each.state for key, each in back.evidence.items()} == {"Umbrella_3": 1}


def test_hugins_own_form_is_written_as_it_came():
    diagram = CLONES[:-1] + "utility Use { } potential (Use | Bulb T_Bulb) { data = (9 8 7 6 5 4 3 2 1); } }"
    network = network_of(diagram)
    text = formats.written(network, ".net")[0]
    assert text.count("temporal") == 1 and "temporal T_Bulb : Bulb" in text and 'Slices = "3"' in text
    assert outline(network_of(text)) == outline(network) and remarks_of(text) == remarks_of(diagram)
    assert_same_beliefs(network, network_of(text), {"Lit_2": "no"})


@pytest.mark.parametrize(("extension", "has_time"), [(".net", True), (".xdsl", False)])
def test_tracking_stays_exact(extension, has_time):
    back, remarks = through(tracking(), extension)
    last = (
        Engine(back).posteriors({"Reading": 0.5, "Reading_1": 2.5, "Reading_2": 2}).quantities["Position_2"]
    )
    assert (last["mean"], last["sd"]) == pytest.approx((2.015625, 0.910014), abs=1e-6)
    assert back.nodes.has_time == has_time == ("unrolled" not in remarks)


def test_a_forbidden_name_does_not_become_that_of_a_later_step():
    back, remarks = through(with_two_lags(tracking(), "Position"), ".net")
    assert "Position → Position_0" in remarks and back.parents("Position_2") == ["Position_0"]


@pytest.mark.parametrize("extension", [".xdsl", ".net", ".dne", ".bif"])
def test_a_total_is_written_out(extension):
    back, remarks = through(with_formulas(umbrella(4), "Wet = steps(Rain = yes)"), extension)
    assert "unrolled" in remarks and ("add up" in remarks or "no time" in remarks)
    beliefs = Engine(back).posteriors({f"Rain_{step}": "yes" for step in (1, 2, 3)})
    if extension == ".bif":
        assert list(beliefs["Wet"].values())[-2:] == pytest.approx([0.3, 0.7])
    else:
        assert beliefs.quantities["Wet"]["mean"] == pytest.approx(3.7, abs=1e-3)


def test_a_long_total_is_split_into_parts():
    back, remarks = through(with_formulas(umbrella(6), "Wet = steps(Rain = yes)"), ".bif")
    assert "further nodes" in remarks and len(back.parents("Wet")) == 2
    assert list(Engine(back).posteriors()["Wet"].values())[-1] == pytest.approx(0.5 * 0.7**5)


def with_choice(network):
    rain = ids(network, "Rain")
    later = (Stage(1, (), Decision([2])),)
    take = Node("Take", parents=(rain,), definition=Decision([2, 2]), timing=EACH, later=later)
    comfort = Utility([[[5], [0]], [[6], [9]]])
    return network.with_nodes(take, Node("Comfort", UTILITY_STATES, (rain, take.id), comfort, timing=EACH))


def with_two_lags(network, name="Rain"):
    rain = network.nodes.named(name)
    return network.with_nodes(
        replace(rain, later=(Stage(2, (earlier(rain.id, 2),), rain.later[0].definition),))
    )


@pytest.mark.parametrize(
    ("network", "extension", "reason"),
    [
        (with_two_lags(umbrella()), ".net", "Hugin looks back only one step"),
        (cohort(), ".net", "Hugin has no discount rate"),
        (umbrella(1), ".net", "at least one time slice"),
        (with_choice(umbrella(3)), ".net", "do not remember"),
        (with_choice(umbrella(3)), ".xdsl", "“Take” cannot change at step 1"),
        (cohort(), ".dne", "This format has no time"),
        (cohort(), ".xmlbif", "The discount is multiplied"),
        (with_two_lags(umbrella()), ".bif", "unrolled into 12 nodes"),
    ],
)
def test_what_a_format_cannot_say_is_unrolled(network, extension, reason):
    back, remarks = through(network, extension)
    assert reason in remarks and not back.nodes.has_time and sorted(back.names) == sorted(network.names)
    assert_same_beliefs(network, back)


def test_the_steps_stand_side_by_side():
    network = random_time_model(np.random.default_rng(1), 3)
    back, _ = through(network, ".xmlbif")
    end = list(network.nodes.values())[-1].name
    lefts = [back.look(ids(back, name)).position[0] for name in ("A", "C", "C_1", "C_2", end)]
    assert lefts == sorted(set(lefts))
    graph, _ = through(graphs.as_graph(umbrella(3)), ".dag")
    assert (graph.parents("Rain_2"), graph.parents("Umbrella_2")) == (["Rain_1"], ["Rain_2"])


def test_too_many_steps_are_refused_only_where_they_must_be_unrolled():
    network = time.set_timeline(umbrella(), steps=20_000)
    with pytest.raises(BayesError, match=r"no time\. Unrolled, the steps would have 40,000 nodes; the limit"):
        formats.written(network, ".bif")
    with pytest.raises(BayesError, match="202 formulas to turn into tables; the limit is 200"):
        formats.written(tracking(101), ".dne")
    assert len(through(tracking(101), ".xdsl")[0].nodes) == 202
    for extension in (".xdsl", ".net"):
        back, _ = through(network, extension)
        assert back.flat.nodes[at_step(ids(back, "Rain"), 19_999)].name == "Rain_19999"
