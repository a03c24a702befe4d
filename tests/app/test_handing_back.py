"""A colleague's file is opened, worked on, saved, opened again and handed back, all in the real window."""

import re

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from bayesgui import formats
from bayesgui.model import Network
from bayesgui.panels.selection.details import DetailsSection
from bayesgui.panels.selection.heading import HeadingSection
from bayesgui.panels.selection.states import StatesSection
from tests.support.networks import rows
from tests.support.quantities import with_table

# In each file Rain has a keeper, and its state "light" a comment. Wet has a field that no one has seen.
GENIE = """<smile version="1.0" id="Lawn"><nodes>
<cpt id="Rain"><state id="none"/><state id="light"/><state id="heavy"/><property id="Keeper">Ann</property>
<probabilities>0.5 0.3 0.2</probabilities></cpt>
<cpt id="Wet" Vintage="Tudor"><state id="yes"/><state id="no"/><parents>Rain</parents>
<probabilities>0.1 0.9 0.6 0.4 0.95 0.05</probabilities></cpt>
</nodes><extensions><genie version="1.0" name="Lawn">
<node id="Rain"><name>Rain</name><position>101 41 173 77</position>
<state id="light"><comment>Drizzle</comment></state></node>
<node id="Wet"><name>Wet</name><position>211 161 283 197</position></node>
</genie></extensions></smile>"""
HUGIN = """net { node_size = (80 40); }
node Rain { position = (101 241); states = ("none" "light" "heavy"); Keeper = "Ann"; HR_State_1 = "Drizzle"; }
node Wet { position = (211 161); states = ("yes" "no"); Vintage = "Tudor"; }
potential (Rain) { data = (0.5 0.3 0.2); }
potential (Wet | Rain) { data = ((0.1 0.9) (0.6 0.4) (0.95 0.05)); }"""
NETICA = """bnet Lawn { visual V1 { defdispform = LABELBOX; };
node Rain { states = (none, light, heavy); statecomments = (, "Drizzle", ); probs = (0.5, 0.3, 0.2);
  user U1 { Keeper = "Ann"; }; visual V1 { center = (101, 41); }; };
node Wet { states = (yes, no); parents = (Rain); probs = (0.1, 0.9, 0.6, 0.4, 0.95, 0.05); Vintage = "Tudor";
  visual V1 { center = (211, 161); }; };
};"""
# Each has the program, its extension, the file, the comment once its state is first, and Wet's position.
FILES = [
    ("genie", ".xdsl", GENIE, r'<state id="light">\s*<comment>Drizzle', "211 161 283 197"),
    ("hugin", ".net", HUGIN, r'HR_State_0 = "Drizzle"', "(211 161)"),
    ("netica", ".dne", NETICA, r'statecomments = \("Drizzle", , \)', "(211, 161)"),
]


@pytest.mark.parametrize(
    ("program", "extension", "source", "comment", "position"), FILES, ids=[file[0] for file in FILES]
)
def test_a_file_goes_back_with_the_edits_and_nothing_lost(
    user, tmp_path, monkeypatch, program, extension, source, comment, position
):
    theirs, ours, back = (tmp_path / name for name in (f"in{extension}", "lawn.bayesgui", f"back{extension}"))
    theirs.write_text(source)
    to_open, to_save = iter([theirs, ours]), iter([ours, back])
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(next(to_open))], ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(next(to_save)), ""))
    user.push("Open a file…")

    user.select("Rain")
    user.press("F2", "Ctrl+A")
    user.type("Shower\n")
    states = user.section(StatesSection)
    user.click(user.cell(states.list, 1))
    user.push("Up", states)
    user.select("Shower")
    user.press("Ctrl+C", "Ctrl+V")
    (copy,) = user.selected
    user.select("Wet")
    user.press("Delete")
    assert "Wet" not in user.network.names
    user.press("Ctrl+Z", "Ctrl+S")

    first = user.window
    user.turn_to(user.workspace.start())
    first.close()
    user.push("Open a file…")
    user.select("Wet")
    details = user.section(DetailsSection)
    details.set_open(True)
    user.settle()
    assert "Tudor" in user.text_in(details)
    said = user.will_answer(QMessageBox.Ok)
    user.command(f"export {program}")
    assert "Shower 2 → Shower_2" in said[0] and "left out" not in said[0]

    text = back.read_text()
    assert [len(re.findall(pattern, text)) for pattern in ("Ann", comment, "Tudor", "Rain")] == [2, 2, 1, 0]
    assert position in text
    again = formats.read(back).network
    assert sorted(node.label for node in again.nodes.values()) == ["Shower", copy, "Wet"]
    assert again.states("Shower") == ["light", "none", "heavy"]
    assert rows(again, "Wet") == [[0.6, 0.4], [0.1, 0.9], [0.95, 0.05]]


def test_save_offers_the_colleagues_format_and_names_nodes_as_their_cards_do(user, tmp_path, monkeypatch):
    theirs = tmp_path / "lawn.xdsl"
    theirs.write_text(GENIE.replace("<name>Wet</name>", "<name>Wet grass</name>"))
    choices = iter([1, 0])

    def choose(_parent, _title, _suggestion, filters):
        return str(tmp_path / "mine"), filters.split(";;")[next(choices)]

    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(theirs)], ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    user.push("Open a file…")
    user.observe("Wet", "yes")
    said = user.will_answer(QMessageBox.Ok)
    user.press("Ctrl+S")
    assert "unless you first save them as a scenario: Wet grass." in said[0]
    assert formats.read(tmp_path / "mine.xdsl").network.names == ["Rain", "Wet"]
    user.turn_to(user.window)
    user.press("Ctrl+S")
    assert user.notice.startswith("Saved mine.bayesgui. lawn.xdsl is unchanged")


def test_the_heading_renames_what_the_card_shows_and_leaves_the_colleagues_identifier(user):
    user.open(formats.read_text(GENIE.replace("<name>Wet</name>", "<name>Wet grass</name>")).network)
    user.select("Wet")
    heading, details = user.section(HeadingSection), user.section(DetailsSection)
    assert heading.name.text() == "Wet grass"
    user.retype(heading.name, "Dew = none\n")
    node = user.network.nodes.named("Wet")
    assert node.label == "Dew = none" and node.definition.has_table
    user.retype(details.name_field, "Rain\n")
    assert "Rain" in details.refusal.text() and user.network.names == ["Rain", "Wet"]
    user.retype(details.name_field, "Damp")
    user.select("Rain")
    assert user.network.names == ["Rain", "Damp"] and not details.name_field.isVisible()


def test_findings_go_back_to_genie_as_a_saved_case(user):
    user.open(formats.read_text(GENIE).network)
    user.observe("Wet", "yes")
    user.command("save as scenario")
    user.press("Ctrl+A")
    user.type("Monday\n")
    text, remarks = formats.written(user.network, ".xdsl")
    assert remarks == ["The present findings are in the file only as the saved case “Monday”."]
    assert re.search(r'<case name="Monday">\s*<evidence node="Wet" state="yes"', text)


def test_a_symptoms_name_alone_enters_the_state_of_that_name(user):
    user.open(with_table(Network(), "No output", ["Normal_Output", "No_Output"], [0.6, 0.4]))
    user.press("Ctrl+I")
    user.type("no output\n")
    assert [finding.state for finding in user.network.evidence.values()] == [1]
