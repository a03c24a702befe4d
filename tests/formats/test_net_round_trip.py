"""A NET file comes back with all that its author entered, and the user's edits always win."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from bayesgui import Engine, formats
from bayesgui.cli import main
from bayesgui.errors import BayesError
from bayesgui.formats import disk, native
from bayesgui.formats.identifiers import identifier
from bayesgui.model import Group, Kind
from bayesgui.model.edits import appearance, formulas, fragments, grouping, numbers, states, structure
from bayesgui.model.timeline import at_step, drawn_id, step_of
from tests.support import block_files
from tests.support.block_files import PERCENT
from tests.support.files import network_of, remarks_of
from tests.support.networks import CORPUS, even_priors, needs_corpus
from tests.support.random_edits import randomly_edited

FOLDER = Path(__file__).with_name("authored")
NAMES = ("boiler.net", "plant.oobn", "claims.net", "drift.oobn")
BOILER, PLANT, CLAIMS, DRIFT = ((FOLDER / name).read_text("utf-8") for name in NAMES)
REAL = [path for path in sorted(CORPUS.parent.glob("*/net/*")) if path.stat().st_size < 130_000]
LISTED = {
    "agrum_writer": "written in Hugin's order",
    "ajolma_Area1_wfd": "Classes from other files are written into this one",
}


def without_row_comments(text):
    """Take out the comments that Hugin writes after each row of numbers, which two spaces set off."""
    return re.sub(r"(?<=[\d );])[ \t]+%(  | (?=\w+=))[^\n]*", "", text)


def entries(text):
    return block_files.entries(without_row_comments(text), PERCENT)


def missing(source, copy):
    return block_files.missing(without_row_comments(source), without_row_comments(copy), PERCENT)


def exported(network):
    """Return an export and its remarks, which a save before it must not change."""
    text, remarks = formats.written(network, ".net")
    assert formats.written(native.read(native.write(network)), ".net") == (text, remarks)
    return text, " ".join(remarks)


def key(network, name):
    return network.nodes.named(name).id


def group(network, title):
    return next(each.id for each in network.groups.values() if each.title == title)


def changes(source, network):
    """Return what an export has gained over its source, each entry as one text, and its remarks."""
    text, remarks = exported(network)
    gained = [
        " ".join([path[-1] if path else "", name, *map(str, words)])
        for path, name, words in missing(text, source)
        if name != "comment"
    ]
    return gained, remarks


def position(text, name):
    (words,) = (
        words for path, field, words in entries(text) if field == "position" and name in path[-1].split()[:3]
    )
    return words[1:]


@pytest.mark.parametrize("source", [BOILER, PLANT, CLAIMS, DRIFT], ids=NAMES)
def test_everything_comes_back_in_order_and_nothing_is_added(source):
    text, remarks = exported(network_of(source))
    assert (missing(source, text), missing(text, source), remarks) == ([], [], "")
    assert [entry[1] for entry in entries(text) if entry[1] != "comment"] == [
        entry[1] for entry in entries(source) if entry[1] != "comment"
    ]
    assert exported(network_of(text))[0] == text and "left out" not in remarks_of(source)


def check_real_file(path):
    source = disk.network_text(path.read_bytes())
    text, remarks = exported(formats.read(path).network)
    if path.stem in LISTED:
        assert LISTED[path.stem] in remarks
    else:
        assert (missing(text, source), remarks) == ([], ""), path.name
    assert missing(source, text) == [] or path.stem == "agrum_writer", path.name
    assert formats.written(network_of(text), ".net")[0] == text


@needs_corpus
def test_real_files_come_back():
    for path in REAL:
        check_real_file(path)


def test_the_bytes_and_the_class_come_back(tmp_path, capsys):
    data = DRIFT.replace("Gauge error", "Gauge’s défaut").replace("\n", "\r\n").encode("cp1252")
    (tmp_path / "a.oobn").write_bytes(data)
    for source, target in (("a.oobn", "b.bayesgui"), ("b.bayesgui", "c.oobn")):
        capsys.readouterr()
        assert main(["convert", str(tmp_path / source), str(tmp_path / target)]) == 0
    copy = (tmp_path / "c.oobn").read_bytes()
    assert b"Gauge\x92s d\xe9faut" in copy and copy.count(b"\r\n") == copy.count(b"\n") > 10
    assert capsys.readouterr().err == ""


def test_a_plain_file_becomes_a_class_the_right_way_up():
    text = formats.written(network_of(BOILER), ".oobn")[0]
    assert "class Boiler_house" in text and 'Surveyor = "A. Lind"' in text
    assert (position(text, "Valve"), position(text, "Loss")) == ((40, 40), (40, 360))


def test_renames_are_followed_everywhere():
    network = network_of(BOILER)
    for old, new in (("Valve", "Tap"), ("Pressure", "Head"), ("Load", "Demand")):
        network = structure.describe(network, key(network, old), name=new)
    network = states.rename_state(network, key(network, "Tap"), 0, "jammed")
    text, remarks = exported(network)
    assert remarks == "" and not re.search(r"\b(Valve|Pressure|Load)\b|_Valve|_Pressure|stuck", text)
    assert 'or (Tap == "jammed", #Head == 2)' in text and "Zipf (Demand)" in text
    assert '"[Head:0][Gone:1][Loss:0]"' in text and 'ID = "Demand"' in text
    assert 'HR_State_0 = "Will not turn\\nby hand"' in text and 'HR_Desc = "Cast iron."' in text


def test_what_an_edit_makes_false_is_dropped_and_listed():
    network = network_of(BOILER)
    network = structure.add_arc(network, (key(network, "Spare"), key(network, "Pressure")))
    network = states.add_state(network, key(network, "Vent"), "half")
    network = numbers.set_rows(network, key(network, "Wear"), [0], [[1, 0, 0]])
    network = numbers.set_rows(network, key(network, "Load"), [0], [[0.1, 0.9]])
    text, remarks = exported(replace(network, description="New"))
    for sort, name in [
        ("Experience counts", ": Pressure"),
        ("Fading factors", ": Pressure"),
        ("Stored policies", ": Vent"),
        ("Expressions that bayesgui does not compute", ": Wear"),
        ("Comments inside tables", ": Load"),
        ("Descriptions in HTML", ""),
    ]:
        assert f"{sort} no longer fit, and are left out{name}." in remarks
    assert text.count("experience") == 1 and not re.search("fading|Zipf|night", text)


def test_experience_and_policies_follow_reordered_parents_and_states():
    network = network_of(BOILER.replace("((0 1) (1 0))", "((0 1) (0.75 0.25))"))
    network = structure.reorder_parents(network, key(network, "Pressure"), [1, 0])
    for name, order in (("Valve", [2, 0, 1]), ("Vent", [1, 0])):
        network = states.reorder_states(network, key(network, name), order)
    text, remarks = exported(network)
    values = {
        (path[-1].split()[2], field): words[1:]
        for path, field, words in entries(text)
        if path and "|" in path[-1]
    }
    assert values["Pressure", "experience"] == (1, 4, 60, 2, 5, 70) and remarks == ""
    assert values["Pressure", "fading"] == (0.8, 0.9, 1, 0.7, 0.9, 1)
    assert values["Vent", "data"] == (1, 0, 0.25, 0.75)


def test_rows_of_zeros_and_long_weights_come_back():
    source = BOILER.replace("( 0 0.2 0.8 )", "( 0 0 0 )").replace("1 8 1", "1 8.1234567890123457 1")
    assert changes(source, network_of(source)) == ([], "")


def test_a_state_takes_its_label_and_its_description_along():
    network = network_of(BOILER)
    text, _ = exported(states.reorder_states(network, key(network, "Valve"), [2, 1, 0]))
    assert '("seized \\"solid\\"" "free" "stuck")' in text
    assert 'HR_State_0 = ""' in text and 'HR_State_2 = "Will not turn\\nby hand"' in text


def test_a_deleted_node_leaves_no_trace():
    for source, name in (
        (BOILER, "Valve"),
        (BOILER, "Pressure"),
        (CLAIMS, "Size"),
        (PLANT, "Grid"),
        (PLANT, "Lead"),
    ):
        network = network_of(source)
        network = structure.remove(network, {key(network, name)}, even_priors(network))
        assert name not in native.write(network) + exported(network)[0]


def test_a_moved_node_alone_changes_and_y_runs_upwards():
    network = network_of(BOILER)
    moved = appearance.shift(network, [key(network, "Loss")], 0, 200)
    gained, remarks = changes(BOILER, moved)
    x, y = position(exported(moved)[0], "Loss")
    assert (len(gained), remarks, x) == (1, "", 40) and -200 < y < -60


def test_opening_groups_and_making_new_ones_moves_nothing():
    network = network_of(PLANT)
    assert changes(PLANT, grouping.set_closed(network, network.groups, False)) == ([], "")
    network = network_of(BOILER)
    grouped = grouping.group(network, [key(network, "Spare")], Group("Stores"))
    assert changes(BOILER, grouped) == ([], "Groups are left out: Stores.")


def test_a_file_without_positions_gets_none():
    source = re.sub(r"position = \(.*?\);", "", BOILER)
    assert "position" not in exported(network_of(source))[0]


def test_a_new_formula_speaks_of_booleans_as_hugin_does():
    network = network_of(BOILER)
    network = formulas.set_formula(network, key(network, "Alarm"), 'if(Valve = "free", "quiet", "loud")')
    network = formulas.as_formula(
        structure.add_arc(network, (key(network, "Alarm"), key(network, "Spare"))), key(network, "Spare")
    )
    network = formulas.set_formula(network, key(network, "Spare"), 'if(Alarm = "loud", "out", "in")')
    text, _ = exported(network)
    assert "false, true)" in text and "#Alarm == 1" in text and "bayesgui" not in text
    check_same(network, network_of(text))


def test_quantities_stay_what_they_were_while_hugin_can_say_them():
    network = network_of(CLAIMS)
    network = formulas.define(network, key(network, "Damp"), "Normal(2 * Rain, 3)")
    network = formulas.define(network, key(network, "Index"), "Damp / 50")
    network = formulas.define(network, key(network, "Rate"), "0.25")
    text, remarks = exported(network)
    assert (
        remarks == "" and "normal (2 * Rain, 9)" in text and "function Index" in text and "aggregate" in text
    )
    back = network_of(text)
    assert Engine(back).posteriors().curve(key(back, "Index")).mean == pytest.approx(2 * 69 / 50)


def test_a_quantity_that_must_be_cut_keeps_its_attributes():
    network = network_of(CLAIMS)
    network = structure.remove(network, {key(network, "Index"), key(network, "Damp")}, even_priors(network))
    network = formulas.define(network, key(network, "Rain"), "Uniform(0, 9)")
    text, remarks = exported(network)
    assert "\nnode Rain" in text and "tipping bucket" in text and "aggregate (Count, Size)" in text
    assert "intervals" in remarks and network_of(text).nodes.named("Rain").is_quantity


def test_an_edited_instance_gets_a_class_of_its_own():
    network = network_of(PLANT)
    network = numbers.set_rows(network, key(network, "North_A_Seal"), [0], [[0.5, 0.3, 0.2]])
    text, remarks = exported(network)
    assert remarks == "Instances that now differ from the others get a class of their own: A."
    assert re.findall(r"^class (\w+)", text, re.MULTILINE) == ["Draft", "Pump_2", "Pump", "Station", "Plant"]
    assert "instance A : Pump_2 (" in text and text.count("Voltage") == 2
    check_same(network, network_of(text))


def test_the_same_edit_in_every_instance_changes_their_class():
    network = network_of(PLANT)
    for name in ("North_A_Seal", "North_B_Seal", "Mobile_Seal"):
        network = numbers.set_rows(network, key(network, name), [0], [[0.5, 0.3, 0.2]])
    assert changes(PLANT, network) == (["potential ( Seal ) data = 0.5 0.3 0.2"], "")


def test_a_node_that_is_used_outside_becomes_an_output():
    network = network_of(PLANT)
    network = structure.add_arc(network, (key(network, "North_B_Seal"), key(network, "Cooled")))
    text, _ = exported(network)
    assert "outputs = (Flow Seal)" in text and text.count("instance") == 4
    check_same(network, network_of(text))


def test_an_arc_into_an_instance_makes_plain_nodes_of_it():
    network = network_of(PLANT)
    network = structure.add_arc(network, (key(network, "Mobile_Seal"), key(network, "North_water")))
    text, remarks = exported(network)
    assert "Instances whose inputs no longer fit their class become plain nodes: North." in remarks
    assert "class Station" not in text and "instance A : Pump" in text
    check_same(network, network_of(text), titles=False)


def test_a_pasted_node_or_instance_brings_what_it_carries():
    boiler, plant = network_of(BOILER), network_of(PLANT)
    for source, item in ((boiler, key(boiler, "Valve")), (plant, group(plant, "Mobile"))):
        plant = fragments.insert(plant, fragments.extract(source, {item}, even_priors(source)))
    text, _ = exported(plant)
    assert 'Part_number = "V-17"' in text and text.count("instance") == 5
    check_same(plant, network_of(text), titles=False)


def test_another_format_lists_what_is_left_behind():
    (remark,) = (each for each in formats.written(network_of(BOILER), ".xmlbif")[1] if "Hugin" in each)
    assert all(words in remark for words in ("attributes", "experience counts", "stored policies"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('V-17\\"', "V-17"),
        ("Part_number", "} node X {"),
        ("Zipf (Load)", "1; data = 2"),
        ("That is all.", "\\nnode"),
        ("potential 1", "potential x"),
    ],
)
def test_a_damaged_piece_is_a_clear_error(old, new):
    saved = native.write(network_of(BOILER))
    assert old in saved and json.loads(saved.replace(old, new))
    with pytest.raises(BayesError, match="carries from Hugin is damaged"):
        formats.written(native.read(saved.replace(old, new)), ".net")


def test_a_stray_quote_does_not_hide_the_rest_of_a_file():
    with pytest.raises(BayesError, match=r'Line 3: A " is missing or stray'):
        network_of('node A { states = ("a" "b"); }\n\npotential" (A) { data = (1 3); }')


def check_same(network, back, titles=True):
    """Compare the copies of the nodes with those that a reader makes of an export."""
    nodes, copies = network.flat.nodes, back.flat.nodes

    def copy_of(node):
        name, step = (
            (network.nodes[drawn_id(node.id)].name, step_of(node.id))
            if back.nodes.has_time
            else (node.name, 0)
        )
        drawn = back.nodes.by_name.get(name) or back.nodes.named(identifier(name, "N"))
        return copies[at_step(drawn.id, step)]

    for node in nodes.values():
        if node.definition.sums_utilities:
            continue
        copy = copy_of(node)
        assert copy.kind is node.kind
        if titles and node.title:
            assert copy.label.endswith(node.title)
        if node.is_quantity:
            continue
        assert copy.states == node.states
        is_plain = node.definition.has_table and not any(nodes[parent].is_quantity for parent in node.parents)
        if is_plain and node.kind is Kind.CHANCE:
            assert copy.parents == tuple(copy_of(nodes[parent]).id for parent in node.parents)
            np.testing.assert_allclose(copy.table.probabilities, node.table.probabilities, atol=1e-12)
        elif is_plain and node.kind is Kind.UTILITY and not nodes.dag.children[node.id]:
            np.testing.assert_allclose(copy.table.values, node.table.values)


def check_edits_win(network, seed, count):
    network = randomly_edited(network, random.Random(seed), count)
    text, _ = exported(network)
    back = network_of(text)
    check_same(network, back, titles=not network.nodes.has_time)
    assert "ref_" not in text and "?" not in re.sub(r'"(?:[^"\\]|\\.)*"|%.*', "", text)
    return network, text, back


@pytest.mark.parametrize("seed", range(40))
def test_random_edits_always_win(seed):
    check_edits_win(network_of([BOILER, PLANT, DRIFT][seed % 3]), seed, 6)
