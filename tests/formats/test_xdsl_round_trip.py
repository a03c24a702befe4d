"""An XDSL file comes back with all that its author entered, and the user's edits always win."""

import json
import random
from dataclasses import replace
from pathlib import Path
from xml.dom import minidom
from xml.etree import ElementTree

import numpy as np
import pytest

from bayesgui import formats
from bayesgui.cli import main
from bayesgui.errors import BayesError
from bayesgui.formats import disk, native
from bayesgui.model import Formula, Look
from bayesgui.model.edits import appearance, fragments, quantities, states, structure
from tests.support.files import network_of
from tests.support.networks import CORPUS, even_priors, needs_corpus
from tests.support.random_edits import randomly_edited
from tests.support.xml_files import missing

FOLDER = Path(__file__).with_name("authored")
WORKSHOP, TANK = ((FOLDER / f"{name}.xdsl").read_text("utf-8") for name in ("workshop", "tank"))
# Only a network that carries them keeps an arc that no equation uses, or a node with one state.
EDITABLE = (
    WORKSHOP.replace("Motor Age Alarm", "Motor Age"),
    TANK.replace('<state id="one" />', '<state id="one" /><state id="two" />').replace(">1<", ">1 0<"),
)
REAL = [path for path in sorted(CORPUS.parent.glob("*/xdsl/*.xdsl")) if path.stat().st_size < 30_000]


def exported(network):
    """Return an export and its remarks, which a save before it must not change."""
    direct = formats.written(network, ".xdsl")
    assert formats.written(native.read(native.write(network)), ".xdsl") == direct
    return direct


def check_round_trip(source):
    text, remarks = exported(network_of(source))
    assert (missing(source, text), missing(text, source), remarks) == ([], [], [])
    assert formats.written(network_of(text), ".xdsl")[0] == text


def key(network, name):
    return network.nodes.named(name).id


def position(text, name):
    return list(map(float, ElementTree.fromstring(text).findtext(f".//node[@id='{name}']/position").split()))


@pytest.mark.parametrize("source", [WORKSHOP, TANK], ids=["workshop", "tank"])
def test_everything_comes_back_and_nothing_is_added(source):
    check_round_trip(source)


@needs_corpus
def test_real_files_come_back():
    assert len(REAL) > 30
    for path in REAL:
        check_round_trip(disk.network_text(path.read_bytes()))


def test_the_comparison_notices_each_kind_of_loss():
    for old, new in [("S-12", "S-13"), (' By="hand"', ""), ("<!-- a guess -->", ""), ("300 80", "301 80")]:
        assert len(missing(WORKSHOP, WORKSHOP.replace(old, new))) == 1


def test_opening_says_only_what_counts_differently():
    remarks = " ".join(formats.read_text(WORKSHOP).remarks)
    assert "left out" not in remarks and "count as the mean of their table: Leak" in remarks


def test_references_follow_renames():
    network = network_of(WORKSHOP)
    network = states.rename_state(network, key(network, "Motor"), 0, "warm")
    network = states.rename_state(network, key(network, "Seal"), 0, "torn")
    expected = WORKSHOP.replace('"hot"', '"warm"').replace('"worn"', '"torn"')
    for old, new in {"Motor": "Engine", "Age": "Years", "Seal": "Ring", "Bill": "Fee"}.items():
        network = structure.describe(network, key(network, old), name=new)
        expected = expected.replace(old, new).replace("Engine  temp", "Motor  temp")
    text, remarks = exported(network)
    assert (missing(expected, text), remarks) == ([], [])


def test_a_label_that_gives_way_is_listed_for_its_state_alone():
    network = network_of(WORKSHOP)
    _, remarks = exported(states.rename_state(network, key(network, "Seal"), 0, "worn out"))
    assert "State labels no longer fit, and are left out: the state “worn out” of Seal." in remarks


def test_what_an_edit_makes_false_is_dropped_and_listed():
    network = network_of(WORKSHOP)
    network = states.reorder_states(network, key(network, "Seal"), [2, 0, 1])
    network = structure.remove(network, {key(network, "Age")}, even_priors(network))
    text, remarks = exported(network)
    assert "Comments on cells no longer fit, and are left out: Leak." in remarks
    assert "Costs no longer fit, and are left out: Leak." in remarks
    assert "From the log" not in text and '<state id="worn" fault="true" label="F1" />' in text
    assert "Age" not in text + native.write(network)
    assert network_of(text).nodes.named("Leak").cost == 4


def test_bounds_never_become_limits_unasked():
    network = network_of(WORKSHOP)
    network = structure.add_node(network, depth := quantities.blank_quantity("Depth"), Look())
    network = quantities.with_settings(network, depth.id, kept_within=(0.0, 9.0))
    text, remarks = formats.written(network, ".xdsl")
    assert network_of(text).nodes.named("Flow").kept_within == (-np.inf, np.inf)
    assert "Bounds no longer fit, and are left out: Flow." in remarks


def test_a_moved_node_keeps_its_size_and_lands_among_its_neighbours():
    network = network_of(WORKSHOP)
    (left, y), (right, _) = (
        appearance.position_of(network, key(network, name)) for name in ("Alarm", "Flow")
    )
    network = appearance.place(network, {key(network, "Motor"): ((left + right) / 2, y)})
    text, _ = exported(network)
    assert len(missing(WORKSHOP, text)) == 1
    left, top, right, bottom = position(text, "Motor")
    assert (right - left, bottom - top) == (81, 41) and 280 < left < 420 and 300 < top < 340


def test_a_node_pasted_into_another_network_brings_what_it_carries():
    network = network_of(WORKSHOP)
    fragment = fragments.extract(network, {key(network, "Seal")}, even_priors(network))
    text, _ = exported(fragments.insert(network_of(TANK), fragment))
    assert missing(TANK, text) == []
    assert all(words in text for words in ("S-12", 'label="F1"', "seal.pdf", "Replace it", "<cost>50<"))


def test_another_format_lists_what_stays_behind():
    remarks = formats.written(network_of(WORKSHOP), ".net")[1]
    (remark,) = (remark for remark in remarks if "GeNIe file" in remark)
    assert "user properties" in remark and "exact positions" in remark


def test_a_loss_is_said_once_by_convert_and_again_after_a_save(tmp_path, capsys):
    (tmp_path / "a.xdsl").write_text(WORKSHOP.replace('<node id="Noise">', '<node id="Ghost">'), "utf-8")
    for source, target in (("a.xdsl", "b.xdsl"), ("a.xdsl", "b.bayesgui"), ("b.bayesgui", "c.xdsl")):
        assert main(["convert", str(tmp_path / source), str(tmp_path / target)]) == 0
        assert capsys.readouterr().err.count("drawn twice, are left out: Ghost") == 1


@pytest.mark.parametrize(
    "piece",
    [
        ["node add property", "<property>"],
        ["node add property", "</cpt><cpt id='x'>"],
        ["node add #comment", "<state id='x'/>"],
        ['node set a"b', "1"],
        ["node order -", "state*many"],
        ["look says size", "wide"],
        ["bounds set lower", "few"],
        ["nowhere", ""],
    ],
)
def test_a_damaged_piece_is_a_clear_error(piece):
    content = json.loads(native.write(network_of(WORKSHOP)))
    content["carried"]["GeNIe"][1]["pieces"].append(piece)
    with pytest.raises(BayesError, match="What “Seal” carries from GeNIe is damaged"):
        formats.written(network_of(json.dumps(content)), ".xdsl")


def meaning(network):
    """Return all that a network holds, but for positions and the spelling of ids."""
    nodes = network.nodes
    places = {node.id: place for place, node in enumerate(nodes.values())}
    facts = [
        network.title,
        network.description,
        nodes.timeline,
        [note.text for note in network.notes.values()],
    ]
    facts += sorted((group.title, group.notes, group.colour or "") for group in network.groups.values())
    facts += [
        (name, sorted(finding.weights for finding in case.values()))
        for name, case in network.scenarios.items()
    ]
    for node in nodes.values():
        look = network.look(node.id)
        facts += [
            node.label,
            node.notes,
            node.kind,
            node.faulty,
            node.cost,
            node.timing,
            node.unit,
            look.colour,
        ]
        facts += [node.kept_within, look.group and network.groups[look.group].title]
        facts += [len(node.states) if node.is_quantity else node.states]
        for stage in nodes.stages(node.id):
            facts += [[places.get(parent) for parent in stage.parents], numbers_of(stage)]
    return facts


def numbers_of(stage):
    definition = stage.definition
    if isinstance(definition, Formula) and not definition.has_table:
        return definition.as_one
    table = stage.table
    return (table.probabilities if stage.kind.value == "chance" else table.rows).round(9).tolist()


def check_edits_win(source, seed, count):
    """Compare with the same edits of a network that carries nothing."""
    network = randomly_edited(network_of(source), random.Random(seed), count)
    text, _ = exported(network)
    plain, _ = formats.written(replace(network, carried={}), ".xdsl")
    assert meaning(network_of(text)) == meaning(network_of(plain))


@pytest.mark.parametrize("seed", range(30))
def test_random_edits_always_win(seed):
    check_edits_win(EDITABLE[seed % 3 == 0], seed, 8)


def with_strangers(source):
    """Return a file with an attribute, an element and a comment that no one has seen in every element."""
    document = minidom.parseString(source.encode())
    for number, element in enumerate(document.getElementsByTagName("*")):
        # In these places, a stranger might change what the numbers mean.
        if element.tagName != "evidence":
            element.setAttribute("x-Mark", f"a\t{number}")
        if element.tagName not in ("nodes", "dynamic"):
            stranger = element.appendChild(document.createElement("Stranger"))
            stranger.appendChild(document.createTextNode(f"<{number}>"))
        element.insertBefore(document.createComment(f" {number} "), element.firstChild)
    return document.toxml()


@pytest.mark.parametrize("source", [WORKSHOP, TANK], ids=["workshop", "tank"])
def test_what_no_one_has_seen_comes_back_from_any_depth(source):
    check_round_trip(with_strangers(source))


@pytest.mark.parametrize("beyond", range(0, 500, 40))
def test_nothing_is_put_beyond_the_corner_and_a_shift_is_said(beyond):
    network = network_of(WORKSHOP)
    left, top = np.min([appearance.position_of(network, each) for each in network.nodes], axis=0).tolist()
    text, remarks = exported(
        appearance.place(network, {key(network, "Motor"): (left - beyond, top - beyond)})
    )
    assert min(position(text, "Motor")) >= 0
    assert (position(text, "Alarm") != position(WORKSHOP, "Alarm")) == any(
        "shifted" in each for each in remarks
    )
    assert position(text, "Motor")[0] < position(text, "Alarm")[0]
