import json
from dataclasses import replace

import pytest

from bayesgui import BayesError, load
from bayesgui.formats import native
from bayesgui.model import Kind, Network
from bayesgui.model.edits import fragments, handing, kinds, structure
from bayesgui.model.handover import Handover, ReportPart
from bayesgui.resources import resource


def even(key):
    return [0.5, 0.5]


def chosen(network):
    """Return the names of the settable nodes and of the hidden ones."""
    choices = network.handover
    return [{network.nodes[key].name for key in keys} for keys in (choices.settable, choices.guessed)]


@pytest.fixture
def network():
    network = load(resource("examples", "01-computer-failure.bayesgui"))
    network = handing.let_set(network, [network.nodes.named(name).id for name in ("Light", "Computer")])
    network = handing.hide_until_guessed(network, [network.nodes.named("Malfunction").id])
    return handing.report_on(handing.show_diagram(network, False), [ReportPart.CONFLICT])


def test_the_choices_are_saved_but_the_usual_ones_leave_no_trace(network):
    again = native.read(native.write(network))
    assert chosen(again) == [{"Light", "Computer"}, {"Malfunction"}]
    assert not again.handover.shows_diagram and again.handover.parts == {ReportPart.CONFLICT}
    assert "page" not in json.loads(native.write(replace(network, handover=Handover())))
    nothing = handing.report_on(handing.let_set(network, []), [])
    again = native.read(native.write(nothing)).handover
    assert again.settable == again.parts == frozenset()


@pytest.mark.parametrize(
    ("page", "complaint"), [({"hidden": ["Lihgt"]}, "Light"), ({"report": ["cover"]}, "cover")]
)
def test_a_file_with_impossible_choices_is_refused(network, page, complaint):
    with pytest.raises(BayesError, match=complaint):
        native.read(json.dumps(json.loads(native.write(network)) | {"page": page}))


def test_the_choices_follow_deletion_and_a_change_of_kind(network):
    light, malfunction = (network.nodes.named(name).id for name in ("Light", "Malfunction"))
    assert chosen(structure.remove(network, {light, malfunction}, even)) == [{"Computer"}, set()]
    assert chosen(kinds.set_kind(network, malfunction, Kind.DECISION))[1] == set()
    assert chosen(kinds.set_kind(network, light, Kind.UTILITY))[0] == {"Computer"}


def test_pasted_nodes_keep_their_choices(network):
    keys = {network.nodes.named(name).id for name in ("Light", "Malfunction")}
    fragment = fragments.extract(network, keys, even)
    fragment = replace(fragment, network=native.read(native.write(fragment.network)))
    settable, hidden = chosen(fragments.insert(network, fragment))
    assert len(settable) == 3 and len(hidden) == 2 and all("Malfunction" in name for name in hidden)
    elsewhere = fragments.insert(Network(), fragment).handover
    assert elsewhere.settable is None and len(elsewhere.guessed) == 1 and elsewhere.shows_diagram
