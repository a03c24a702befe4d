"""Every page of the window, with a network whose nodes all have the same title."""

import re
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QComboBox, QLabel, QListView

from bayesgui import formats
from bayesgui.analysis.highlights import Mode
from bayesgui.document.editing import commands
from bayesgui.document.view_state import Page
from bayesgui.model import Decision, FindingKind, Look, Network, Node, Nodes, Table, Utility
from bayesgui.model.edits import grouping
from bayesgui.model.groups import Group
from bayesgui.panels.analyse.strength import StrengthSection
from bayesgui.panels.pages import PAGES
from bayesgui.panels.section import Section
from bayesgui.panels.selection.remarks import RemarksSection
from bayesgui.widgets.grids.grid import GridView
from tests.support.networks import ids
from tests.support.painted import grid_texts
from tests.support.reports import report_of
from tests.support.user import texts

# This is the title with neither a group before it nor a name after it.
BARE = re.compile(r"(?<!▸ )Drought(?! \()")


def droughts(with_decision=False):
    """A and B cause C, which causes D and E. A and B are in groups, and D is impossible without C."""
    a = Node("A", definition=Table([0.3, 0.7]), faulty=frozenset({0}))
    b = Node("B", definition=Table([0.6, 0.4]))
    c_table = Table([[[0.9, 0.1], [0.7, 0.3]], [[0.4, 0.6], [0.05, 0.95]]])
    c = Node("C", parents=(a.id, b.id), definition=c_table)
    d = Node("D", parents=(c.id,), definition=Table([[0.8, 0.2], [0, 1]]), cost=2)
    e = Node("E", parents=(c.id, b.id), definition=Table([[[0.7, 0.3]] * 2, [[0.2, 0.8]] * 2]), cost=1)
    nodes = [a, b, c, d, e]
    if with_decision:
        f = Node("F", parents=(d.id,), definition=Decision([2, 2]))
        nodes += [f, Node("G", ("utility",), (f.id, a.id), Utility([[[5], [-3]], [[-8], [2]]]))]
    north, south = Group("North"), Group("South")
    return Network(
        Nodes(replace(node, title="Drought") for node in nodes),
        looks={a.id: Look(group=north.id), b.id: Look(group=south.id)},
        groups={north.id: north, south.id: south},
    )


def observe(user, name, state):
    commands.toggle_state(user.document, ids(user.network, name), state, FindingKind.OBSERVED)
    user.settle()


def words_in(widget):
    words = []
    for child in widget.findChildren(QLabel):
        if child.isVisible():
            words.append(re.sub("<[^>]*>", "", child.text()))
    for choice in widget.findChildren(QComboBox):
        if choice.isVisible():
            words += [choice.itemText(place) for place in range(choice.count())]
    for view in widget.findChildren(GridView):
        if view.isVisible():
            words += [view.grid.heading(column, True).text for column in range(view.grid.shape[1])]
            words += [text for line in texts(view) for text in line]
    for view in widget.findChildren(QListView):
        if view.isVisible():
            words += [view.model().index(row, 0).data() for row in range(view.model().rowCount())]
    return [" ".join(text.split()) for text in words]


@pytest.mark.parametrize("with_decision", [False, True])
def test_no_page_shows_a_shared_title_by_itself(user, with_decision):
    user.open(droughts(with_decision))
    observe(user, "D", 0)
    observe(user, "B", 1)
    user.document.set_mode(Mode.BLANKET)
    a, c, e = (ids(user.network, name) for name in "ACE")
    panel = user.window.panel
    naming = set()
    for page in PAGES:
        panel.show_page(page)
        for section in panel.findChildren(Section):
            if section.on_page and not section.is_open:
                section.set_open(True)
        selections = [[], [c], [a, e], [(a, c)]] if page in (Page.SELECTION, Page.WHY) else [[c]]
        for selection in selections:
            user.document.select(selection)
            user.settle()
            assert not list(filter(BARE.search, words_in(user.window))), page
            if any("Drought" in text for text in words_in(panel)):
                naming.add(page)
    assert naming >= {Page.SELECTION, Page.WHY, Page.STRUCTURE, Page.SENSITIVITY, Page.STRENGTH}
    report = report_of(user)
    assert "North ▸ Drought" in report and not BARE.search(report)
    assert {node.label for node in user.network.nodes.values()} == {"Drought"}


def test_refusals_tell_them_apart(user):
    user.open(droughts())
    commands.add_arc(user.document, (ids(user.network, "D"), ids(user.network, "A")))
    assert "North ▸ Drought" in user.notice and not BARE.search(user.notice)
    observe(user, "C", 1)
    observe(user, "D", 0)
    assert "Drought (D) = yes" in user.notice and not BARE.search(user.notice)


def test_results_follow_a_renamed_group(user):
    user.open(droughts())
    section = user.section(StrengthSection)
    north = user.network.nesting.owner(ids(user.network, "A"))
    user.document.apply("Rename", lambda network: grouping.describe(network, north, title="Hill"))
    user.settle()
    assert "Hill ▸ Drought → Drought (C)" in [line[0] for line in grid_texts(section.view)]


def test_import_remarks_use_the_window_s_names(user, tmp_path):
    network = droughts()
    unbalanced = replace(network.nodes.named("B"), definition=Table([0.5, 0.25]))
    text, _ = formats.written(network.with_nodes(unbalanced), ".xdsl")
    path = tmp_path / "droughts.xdsl"
    path.write_text(re.sub(r"0\.66\d* 0\.33\d*", "0.5 0.25", text), "utf-8")
    user.drop(path)
    assert "South ▸ Drought." in user.text_in(user.section(RemarksSection))
    assert "Rows that do not sum to 1 are used rescaled: B." in formats.read(path).remarks
