"""What is carried from another program's file follows its owners, and goes when an edit outdates it."""

import json

import pytest

from bayesgui import formats
from bayesgui.errors import BayesError
from bayesgui.formats import native
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.carrying.spots import centres_in_file
from bayesgui.formats.carrying.unpacking import Description, unpacked
from bayesgui.formats.remarks import Remarks
from bayesgui.model import Group
from bayesgui.model.carried import Aspect, ScenarioOf, StateOf
from bayesgui.model.edits import appearance, fragments, grouping, reversal, scenarios, states, structure

DESCRIBERS = {"Tool": lambda piece: Description(f"{piece.place}s")}


@pytest.fixture
def network():
    into = Assembly()
    into.program = "Tool"
    rain, wet = into.declare("Rain", ["none", "light", "heavy"]), into.declare("Wet", ["yes", "no"])
    into.family("Wet", ["Rain"])
    rain.centre, wet.centre = (100.5, 50.0), (220.0, 150.0)
    group = Group("Garden", closed=True)
    into.add_group(group, (400.0, 50.0))
    for name, centre in (("Moss", (30.0, 30.0)), ("Slugs", (130.0, 90.0))):
        member = into.declare(name, ["yes", "no"])
        member.centre, member.group = centre, group.id
    into.scenarios["Storm"] = {rain: 2}
    into.carry(None, "setting", "of the network")
    into.carry(rain.id, "property", "of Rain")
    into.carry(rain.state(1), "label", "of light")
    into.carry((rain.id, wet.id), "comment", "of the arc")
    into.carry(wet.id, "cost", "over Rain", Aspect.FAMILY)
    into.carry(into.add_note("Hello", (0.0, 300.0)), "font", "of the note")
    into.carry(group.id, "window", "of the group")
    into.carry(ScenarioOf("Storm"), "category", "of the scenario")
    into.losses.add("Gadgets are left out", "Rain")
    return into.network()


def key(network, name):
    return network.nodes.named(name).id


def even(_):
    return [1 / 3] * 3


def exported(network, program="Tool"):
    """Return the texts that a writer would get after a save, and the remarks."""
    remarks = Remarks()
    kept = unpacked(native.read(native.write(network)), program, DESCRIBERS, remarks)
    return sorted(piece.text for each in kept.carried.values() for piece in each.pieces), remarks.sentences()


def test_everything_survives_renames_and_a_save(network):
    before = exported(network)
    assert len(before[0]) == 8
    rain = key(network, "Rain")
    network = structure.describe(network, rain, name="Weather")
    network = states.rename_state(states.rename_state(network, rain, 1, "drizzle"), rain, 0, "light")
    network = scenarios.rename(network, "Storm", "Flood")
    assert exported(network) == (before[0], ["Gadgets are left out: Weather."])
    assert network.carried[StateOf(rain, "drizzle")].pieces[0].text == "of light"


def test_an_outdated_piece_is_dropped_and_listed(network):
    texts, remarks = exported(states.reorder_states(network, key(network, "Rain"), [2, 1, 0]))
    assert "over Rain" not in texts and "of light" in texts
    assert "Costs no longer fit, and are left out: Wet." in remarks


def test_a_deleted_node_leaves_no_trace(network):
    saved = native.write(structure.remove(network, {key(network, "Rain")}, even))
    assert not any(word in saved for word in ("Rain", "light", "arc", "Gadgets"))


def test_a_new_state_does_not_inherit_from_a_removed_namesake(network):
    rain = key(network, "Rain")
    assert (
        "of light" not in exported(states.add_state(states.remove_state(network, rain, 1), rain, "light"))[0]
    )


def test_a_reversed_arc_keeps_its_piece(network):
    assert (
        "of the arc"
        in exported(reversal.reverse_arc(network, (key(network, "Rain"), key(network, "Wet"))))[0]
    )


def test_a_pasted_copy_carries_the_same(network):
    network = structure.describe(network, key(network, "Rain"), name="Weather")
    fragment = fragments.extract(network, {key(network, "Wet")}, even)
    through_clipboard = native.read(native.write(fragment.network, is_part=True))
    texts, _ = exported(fragments.insert(network, fragments.Fragment(through_clipboard, fragment.stand_ins)))
    assert [texts.count(text) for text in ("over Rain", "of the arc", "of Rain")] == [2, 2, 1]


def test_another_format_lists_what_is_left_behind(network):
    texts, remarks = exported(network, "Other")
    assert texts == []
    assert "only a Tool file" in remarks[-1] and "labels" in remarks[-1]


def test_positions_go_back_into_the_files_scale(network):
    rain, wet, moss, slugs = (key(network, name) for name in ("Rain", "Wet", "Moss", "Slugs"))
    (group,) = network.groups
    before = centres_in_file(network)
    assert before[rain] == (100.5, 50) and before[slugs] == (130, 90)
    assert centres_in_file(grouping.set_closed(network, [group], False)) == before
    after = centres_in_file(appearance.shift(network, [wet, group], 0, 60))
    assert all(after[each] == before[each] for each in (rain, moss, slugs))
    assert after[wet][0] == 220 and 160 < after[wet][1] < 210


@pytest.mark.parametrize(
    "record",
    [{"node": "Snow"}, {"note": 7}, {"node": "Rain", "parent": "Wet"}, {"pieces": [["a", "b", "c", "d"]]}],
)
def test_a_damaged_record_is_a_clear_error(network, record):
    content = json.loads(native.write(network))
    content["carried"]["Tool"].append(record)
    with pytest.raises(BayesError, match="In “carried”"):
        formats.read_text(json.dumps(content))


def test_a_piece_goes_with_a_node_that_it_mentions():
    into = Assembly()
    into.program = "Tool"
    rain, wet = into.declare("Rain", ["yes", "no"]), into.declare("Wet", ["yes", "no"])
    into.carry(wet.id, "link", "to Rain", mentions=["Rain"])
    into.carry(wet.id, "cost", "over Rain", Aspect.MENTIONED_STATES, mentions=["Rain"])
    network = structure.describe(into.network(), rain.id, name="Weather")
    assert exported(network)[0] == ["over Rain", "to Rain"]
    assert exported(states.add_state(network, rain.id, "hail"))[0] == ["to Rain"]
    assert "Rain" not in native.write(structure.remove(network, {rain.id}, even))
