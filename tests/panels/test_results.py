from dataclasses import replace

import pytest
from PySide6.QtGui import QGuiApplication

from bayesgui.document.view_state import Page
from bayesgui.model import Finding, Group, Network, Node, Note, Table, Watch
from bayesgui.panels.analyse.comparison import ComparisonSection
from bayesgui.panels.results.footer import EffectsSection
from bayesgui.panels.results.moved import MovedSection
from bayesgui.panels.results.watching import WatchingSection
from bayesgui.panels.table.section import TableSection
from tests.support.networks import drawn, example
from tests.support.time_models import EACH
from tests.support.user import SHIFT, texts

RAIN = Node("Rain", definition=Table([0.2, 0.8]), notes="Measured at the café, every morning")
COST = Node("=Cost", ("0-400", "400-1000"), (RAIN.id,), Table([[0.1, 0.9], [0.6, 0.4]]))
ANOREXIA = Node("Anorexia", parents=(RAIN.id,), definition=Table([[1, 0], [0.3, 0.7]]))
SITE = Network().with_nodes(RAIN, COST, ANOREXIA)
NUMERIC = SITE.with_nodes(replace(COST, spans=((0, 400), (400, 1000))))


def shown(section):
    parts = zip(section.list.line_painter.texts, section.list.lines, strict=True)
    return [" ".join(filter(None, (text, line.before, line.figure, line.change))) for text, line in parts]


def findings(user):
    return [finding.describe(user.network.nodes[key]) for key, finding in user.network.evidence.items()]


def click_link(user, section, place):
    user.click(user.within(section.list.viewport(), section.list.link_rect(place).center()))


def test_nodes_and_states_are_watched_reordered_and_removed(computer):
    user = computer
    user.select("Malfunction")
    user.press("W")
    user.menu("Evidence", "Watch a node or state…")
    user.type("Electricity fails\n")
    user.press("Escape")
    user.observe("Computer", "fails")
    section = user.section(WatchingSection)
    assert shown(section) == [
        "Malfunction",
        "yes 57.9% ▲ 37.9",
        "no 42.1% ▼ 37.9",
        "Electricity = fails 52.6% ▲ 42.6",
    ]
    user.drag(user.cell(section.list, 3), user.cell(section.list, 0))
    assert section.list.texts()[:2] == ["Electricity = fails", "Malfunction"]
    user.press("Alt+Down")
    assert section.list.texts()[0] == "Malfunction"
    user.press("Del")
    click_link(user, section, 0)
    assert not user.network.watched and len(user.network.nodes) == 4
    user.press("Ctrl+Z")
    assert section.list.texts() == ["Malfunction", "yes", "no"]


def test_the_offer_gives_a_watched_node_its_mean(user):
    user.open(SITE)
    user.command("watch a node or state")
    user.type("cost\n")
    user.press("Escape")
    section = user.section(WatchingSection)
    user.push("Use as numbers", section)
    user.observe("Rain", "yes")
    assert shown(section)[0] == "=Cost 650 ± 225 ▲ 200" and not section.offer.isVisible()
    assert "=Cost, mean 450 650" in shown(user.section(MovedSection))


def test_an_edit_shows_its_effect_beside_the_table(user):
    user.open(replace(NUMERIC, watched=(Watch(COST.id), Watch(ANOREXIA.id, 0))))
    user.select("Rain")
    table = user.section(TableSection)
    effects = user.window.findChild(EffectsSection)
    for typed in ("0.9\n", "0.6\n"):
        user.click(user.cell(table.view, 0, 0))
        user.type(typed)
    assert table.isVisible() and effects.isVisible()
    assert shown(effects) == ["=Cost 550 ± 278 ▲ 100", "Anorexia = yes 72.0% ▲ 28.0"]
    assert user.section(MovedSection).summary.text() == "Editing Rain moved 3 nodes."
    user.observe("Rain", "yes")
    assert user.section(MovedSection).summary.text() == "Rain = yes moved 2 other nodes."


@pytest.mark.parametrize(("arrows", "is_shown"), [("A>B", False), ("A>B C D E F G H I J K L M", True)])
def test_only_a_large_network_shows_effects_unasked(user, arrows, is_shown):
    user.open(drawn(arrows))
    user.command("A")
    user.click(user.cell(user.section(TableSection).view, 0, 0))
    user.type("0.99\n")
    assert user.window.findChild(EffectsSection).isVisible() == is_shown
    user.menu("Analyse", "Sensitivity")
    assert not user.window.findChild(EffectsSection).isVisible()
    user.press("Ctrl+Z")
    assert user.window.findChild(EffectsSection).isVisible() == is_shown


def test_the_effects_of_an_edit_leave_out_the_node_and_its_mere_copies(user):
    network = drawn("A D Copy E Effect F G H I J K L M A>Copy>Effect")
    nodes = network.nodes.by_name
    copy = replace(nodes["Copy"], definition=Table([[1, 0], [0, 1]]))
    effect = replace(nodes["Effect"], definition=Table([[0.9, 0.1], [0.4, 0.6]]))
    user.open(network.with_nodes(replace(nodes["A"], definition=Table([0.2, 0.8])), copy, effect))
    user.command("A")
    user.click(user.cell(user.section(TableSection).view, 0, 0))
    user.type("0.6\n")
    assert shown(user.window.findChild(EffectsSection)) == ["Effect = s0 50.0% 70.0%"]


@pytest.mark.parametrize("step", [0, 2])
def test_one_click_on_a_moved_line_says_why(user, step):
    network = example("computer-failure")
    if step:
        network = network.with_nodes(*(replace(node, timing=EACH) for node in network.nodes.values()))
    user.open(network)
    user.document.show_step(step)
    user.observe("Light", "fails")
    section = user.section(MovedSection)
    user.click(user.cell(section.list, 1))
    user.press("W")
    assert user.network.watched == (Watch(user.network.nodes.named("Computer").id, 0),)
    click_link(user, section, 0)
    assert user.selected == {"Electricity"} and user.window.panel.page is Page.WHY
    when = f" (step {step})" if step else ""
    assert f"Electricity{when} Light{when} = fails" in user.text_in(user.window.panel)


def test_sampled_beliefs_are_listed_as_rough(user, monkeypatch):
    monkeypatch.setattr("bayesgui.inference.structure.MAX_INTERMEDIATE_CELLS", 0)
    user.open(replace(NUMERIC, watched=(Watch(COST.id),)))
    user.observe("Anorexia", "yes")
    assert not user.document.answer.exact
    moved = user.section(MovedSection)
    assert "by more than the sampling noise" in moved.summary.text() and moved.list.link != "Why?"
    assert moved.list.lines[0].text == "Rain = yes" and moved.list.lines[0].figure.startswith("≈4")
    assert user.section(WatchingSection).list.lines[0].figure.startswith("≈5")


def test_a_hidden_belief_is_not_given_away(user):
    user.open(replace(NUMERIC, watched=(Watch(COST.id),)))
    user.select("=Cost")
    user.press("H")
    assert not user.window.findChild(EffectsSection).isVisible()
    user.observe("Rain", "yes")
    assert shown(user.section(WatchingSection)) == ["=Cost ?"]
    assert not shown(user.section(MovedSection))


def test_alike_names_stay_distinct(user):
    stem = "The pressure that was measured in the pipe number {} below the old pumping station"
    labels = [stem.format(1), stem.format(2), "Dry", "Dry", "Dry"]
    nodes = [
        replace(ANOREXIA, id=10**9 + place, name=f"N{place}", title=text)
        for place, text in enumerate(labels, 1)
    ]
    user.open(Network().with_nodes(RAIN, *nodes))
    group = Group("Tree")
    looks = {**user.network.looks, nodes[2].id: replace(user.network.look(nodes[2].id), group=group.id)}
    user.document.apply("Group", lambda network: replace(network, groups={group.id: group}, looks=looks))
    user.observe("Rain", "yes")
    first, second, *others = user.section(MovedSection).list.line_painter.texts
    assert "1" in first and "2" in second and "…" in first
    assert others == ["Tree ▸ Dry = yes", "Dry (N4) = yes", "Dry (N5) = yes"]


def test_scenarios_compare_the_watched_outputs_and_paste(user, set_locale):
    set_locale("de_DE")
    scenarios = {"1-2": {RAIN.id: Finding.of_state(RAIN, 0)}, "@dry": {RAIN.id: Finding.of_state(RAIN, 1)}}
    user.open(replace(NUMERIC, scenarios=scenarios, watched=(Watch(COST.id), Watch(ANOREXIA.id, 1))))
    user.push("Compare scenarios", user.section(WatchingSection))
    section = user.section(ComparisonSection)
    assert texts(section.view)[0] == ["=Cost, mean", "650", "400", "450"]
    assert texts(section.view)[4:] == [["Anorexia = no", "0%", "70,0%", "56,0%"]]
    user.click(user.cell(section.view, 0, 1))
    user.press("Ctrl+C")
    data = QGuiApplication.clipboard().mimeData()
    header, means, *_, last = (line.split("\t") for line in data.text().splitlines())
    assert header == ["", "1-2", "'@dry", "Present findings"] and means[0] == "'=Cost, mean"
    assert "," in last[2] and float(last[2].replace(",", ".")) == pytest.approx(0.7)
    assert '@">1-2</td>' in data.html()
    user.push("All nodes")
    assert texts(section.view)[-1][0] == "Rain = yes"


def test_findings_are_typed_one_after_another(user):
    user.open(NUMERIC)
    user.press("Ctrl+I")
    user.type("anorexia no\ncost 450\nrain")
    picker = user.window.evidence_strip.finding_list
    user.press("Return")
    assert "not entered" in picker.status.text()
    user.type("rain")
    user.press("Tab", "Return", "Return")
    assert findings(user) == ["Anorexia = no", "=Cost = 400-1000", "Rain = no"]
    assert user.network.evidence[COST.id].value == 450
    assert [row.name for row in picker.list.rows] == ["Rain", "=Cost", "Anorexia"]
    user.press("Ctrl+Z", "Escape")
    assert len(findings(user)) == 2 and not picker.isVisible() and user.canvas.hasFocus()


def test_findings_are_clicked_in_the_list(user):
    user.open(SITE)
    user.push("Add findings")
    picker = user.window.evidence_strip.finding_list

    def chip(place, state):
        return user.within(picker.list.viewport(), picker.list.chip_rect(place, state).center())

    user.click(chip(2, 0))
    user.click(chip(0, 0), SHIFT)
    assert findings(user) == ["Rain = yes", "=Cost = 400-1000"]
    assert [each.is_on for each in picker.list.rows[2].chips] == [True, False]
    user.click(chip(2, 0))
    assert findings(user) == ["=Cost = 400-1000"]
    user.click(user.at(20, 700))
    assert not picker.isVisible()


def test_find_ranks_names_before_states_and_notes(user):
    note = Note("Ask at the cafe", (0, -200))
    stall = Node("Stall", ("café", "shop"))
    user.open(replace(SITE.with_nodes(stall, Node("Old cafe")), notes={note.id: note}))
    user.press("Ctrl+F")
    user.type("cafe")
    results = user.window.finder.results
    assert [(entry.text, entry.detail) for entry in results._entries] == [
        ("Old cafe", "node"),
        ("Stall", "state: café"),
        ("Ask at the cafe", "note on the canvas"),
        ("Rain", "notes: Measured at the café, every morning"),
    ]
    user.press("Down", "Down", "Return")
    assert user.document.selection.boxes == {note.id}
