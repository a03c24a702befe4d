"""GeNIe's submodels and Hugin's instances, as groups."""

import warnings
from dataclasses import replace
from itertools import combinations

import pytest

import bayesgui
from bayesgui import Engine, formats
from bayesgui.formats.placing import levels
from bayesgui.model.edits.appearance import position_of
from bayesgui.model.edits.arrangement import box_sizes
from bayesgui.model.edits.grouping import set_closed
from bayesgui.model.groups import GROUP_CARD
from tests.support.files import network_of
from tests.support.networks import CORPUS, example, needs_corpus

ROOT = '<cpt id="{}"><state id="a"/><state id="b"/><probabilities>0.3 0.7</probabilities></cpt>'
FARM = f"""<smile id="Farm"><nodes>{"".join(map(ROOT.format, ("Sun", "Rain", "Root", "Yield")))}</nodes>
<extensions><genie name="Farm">
<node id="Yield"><position>10 200 90 240</position></node>
<submodel id="Outer"><name>Rain</name><interior color="FFFF99"/><position>10 10 90 50</position>
  <comment>Two\\nlines</comment>
  <node id="Sun"><position>10 10 90 50</position></node>
  <node id="Rain"><position>210 10 290 50</position></node>
  <submodel id="Inner"><name>Rain</name><position>10 200 90 240</position>
    <node id="Root"><position>10 10 90 50</position></node>
    <textbox><caption>Deep</caption><position>10 100 90 140</position></textbox>
  </submodel>
</submodel>
<submodel id="Hollow"><submodel id="Void"/></submodel>
</genie></extensions></smile>"""
CLASSES = """class Copy { inputs = (in); outputs = (out); HR_Desc = "A noisy copy";
node in { states = ("a" "b"); } node out { states = ("a" "b"); }
potential (in) { data = (0.2 0.8); } potential (out | in) { data = ((0.9 0.1) (0.3 0.7)); } }
"""
NESTED = """class Pair { instance Two : Copy (in = mid) { } instance One : Copy (; mid = out) { } }
class Top { instance P : Pair () { label = "A pair"; } }"""


def outline(network, level=None):
    """Return the names of all in a level, with each group as its title and its own outline."""
    names = set()
    for key in levels(network)[level]:
        if key in network.groups:
            names.add((network.groups[key].title, outline(network, key)))
        elif key in network.notes:
            names.add(network.notes[key].text)
        else:
            names.add(network.nodes[key].name)
    return frozenset(names)


def check_placed(network):
    """Check that no two boxes of a level overlap, and that each group's members start at its card."""
    sizes = box_sizes(network) | dict.fromkeys(network.groups, GROUP_CARD)
    corners = {key: position_of(network, key) for key in box_sizes(network)}
    corners |= {key: group.position for key, group in network.groups.items()}
    for level, members in levels(network).items():
        for a, b in combinations(members, 2):
            assert any(
                corners[a][i] + sizes[a][i] <= corners[b][i] or corners[b][i] + sizes[b][i] <= corners[a][i]
                for i in (0, 1)
            )
        if level is not None:
            start = [min(corners[key][i] for key in members) for i in (0, 1)]
            assert start == pytest.approx(corners[level])


def test_nested_submodels_are_closed_groups_and_come_back():
    network = network_of(FARM)
    for copy in (network, network_of(formats.written(network, ".xdsl")[0])):
        inner = ("Rain", frozenset({"Root", "Deep"}))
        assert outline(copy) == {"Yield", ("Rain", frozenset({"Sun", "Rain", inner}))}
        looks = [(group.closed, group.colour, group.notes) for group in copy.groups.values()]
        assert looks == [(True, "#ffff99", "Two\nlines"), (True, None, "")]
        sun, rain = (position_of(copy, copy.nodes.named(name).id) for name in ("Sun", "Rain"))
        assert sun[0] < rain[0] and sun[1] == rain[1]
        check_placed(copy)
    assert '<submodel id="Hollow"><submodel id="Void"/></submodel>' in formats.written(network, ".xdsl")[0]


def test_submodels_get_ids_of_their_own():
    text, remarks = formats.written(replace(network_of(FARM), carried={}), ".xdsl")
    assert '<submodel id="Rain_2">' in text and '<submodel id="Rain_3">' in text
    assert remarks == []


@pytest.mark.parametrize("extension", [".net", ".dne", ".xmlbif", ".bif", ".dag"])
def test_other_formats_list_groups_as_left_out(extension):
    assert "Groups are left out: Rain." in formats.written(network_of(FARM), extension)[1]


def test_nested_instances_are_groups_even_without_positions():
    network = network_of(CLASSES + NESTED)
    pair = frozenset({("One", frozenset({"P_One_in", "P_mid"})), ("Two", frozenset({"P_Two_out"}))})
    assert outline(network) == {("A pair", pair)}
    assert [group.notes for group in network.groups.values()] == ["", "A noisy copy", "A noisy copy"]
    check_placed(network)


def test_a_class_with_inputs_opens_by_itself():
    assert Engine(network_of(CLASSES)).posteriors()["out"]["a"] == pytest.approx(0.42)
    bare = CLASSES.replace("potential (in) { data = (0.2 0.8); }", "")
    assert Engine(network_of(bare)).posteriors()["out"]["a"] == pytest.approx(0.6)


@needs_corpus
@pytest.mark.parametrize(
    ("name", "count"),
    [("xdsl/mb_Bunces_Farm.xdsl", 5), ("xdsl/problog_andes.xdsl", 3), ("net/hugin_StudFarm.net", 10)],
)
def test_real_models_keep_their_groups(name, count):
    network = formats.read(CORPUS / name).network
    assert len(network.groups) == count
    check_placed(network)
    assert outline(network_of(formats.written(network, ".xdsl")[0])) == outline(network)


def test_opening_a_group_changes_nothing_in_the_export(tmp_path):
    closed = example("car-trouble")
    opened = set_closed(closed, list(closed.groups)[:2], False)
    assert opened.looks != closed.looks
    for name, network in (("closed", closed), ("opened", opened)):
        (tmp_path / name).mkdir()
        with warnings.catch_warnings(action="ignore"):
            bayesgui.save(network, tmp_path / name / "car.xdsl")
    assert (tmp_path / "opened" / "car.xdsl").read_text() == (tmp_path / "closed" / "car.xdsl").read_text()
