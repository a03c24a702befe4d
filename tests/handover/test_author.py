"""The author's side: the page of choices, the command line and Python."""

import re
import shutil
import subprocess
from dataclasses import replace
from functools import partial
from itertools import repeat

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog

import bayesgui
from bayesgui.cli import main
from bayesgui.document.view_state import Page
from bayesgui.inference.named import evidence_from
from bayesgui.model.edits import appearance, handing, scenarios
from bayesgui.model.handover import USUAL_PARTS, ReportPart
from bayesgui.model.watching import Watch
from bayesgui.panels import pages
from bayesgui.panels.analyse.sensitivity import SensitivitySection
from bayesgui.panels.handover import reading
from bayesgui.panels.handover.contents import ReportPartsSection
from bayesgui.panels.handover.parts import NAMERS, SECTIONS
from bayesgui.panels.handover.picker import SetPicker
from bayesgui.panels.handover.section import HandoverSection
from bayesgui.panels.question import Question
from bayesgui.resources import resource
from bayesgui.widgets.theme import DARK, LIGHT, apply_theme
from tests.support.networks import ids
from tests.support.reports import article, pictures, report_of, text_of

COMPUTER = resource("examples", "01-computer-failure.bayesgui")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")


@pytest.fixture
def save(user, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))

    def run(button="Save page…"):
        user.push(button)
        user.qtbot.waitUntil(lambda: not user.window.handover_files.is_busy)
        user.settle()
        return next(tmp_path.glob("out.*"), None)

    return run


def with_all_parts(user):
    user.document.apply("Tick", lambda network: handing.report_on(network, ReportPart))
    user.settle()


def pdf_pages(path):
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True).stdout
    return text.decode().split("\f")[:-1]


def test_the_default_needs_no_choice_and_can_be_opened(computer, save, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    computer.observe("Computer", "fails")
    computer.command("Export: Live page")
    shown = computer.text_in(computer.window.panel)
    assert "can read all the numbers" in shown and "same answers as the editor" in shown
    path = save()
    page = path.read_text("utf-8")
    text = text_of(article(page))
    assert 'id="live"' in page and "this finding:\nComputer = fails" in text and "P(evidence) = 0.19" in text
    assert "| 10.0% | 52.6%" in text and "57.9%" in pictures(article(page))[0]
    computer.push("Open", computer.section(HandoverSection))
    assert opened == [path.as_posix()] and not computer.document.modified


def test_the_choices_are_made_in_the_panel_and_undone(computer):
    computer.command("Export: Live page")
    before = computer.network
    computer.push("Form")
    computer.push("Chosen nodes")
    computer.type("light\n")
    computer.press("Esc")
    computer.click(computer.within(computer.section(HandoverSection).pick_hidden))
    computer.type("malf\n")
    computer.press("Esc")
    box = computer.section(ReportPartsSection).boxes[ReportPart.DIAGRAM]
    computer.click(computer.within(box, box.rect().adjusted(8, 8, 0, 0).topLeft()))
    choices = computer.network.handover
    assert (choices.settable, choices.guessed) == ({ids(before, "Light")}, {ids(before, "Malfunction")})
    assert not choices.shows_diagram and choices.parts == USUAL_PARTS - {ReportPart.DIAGRAM}
    while computer.document.history.done:
        computer.document.undo()
    assert computer.network == before and box.isChecked()


def test_pages_go_in_as_they_are_set_up_without_their_controls(computer):
    computer.observe("Computer", "fails")
    computer.command("Sensitivity")
    section = computer.section(SensitivitySection)
    computer.pick(section.picker.nodes, "Malfunction")
    computer.push("50%")
    sentence, bar = section.sentence.text(), section.chart.rows[0].bar
    computer.command("Export: Live page")
    with_all_parts(computer)
    html = report_of(computer)
    text = text_of(html)
    assert (
        sentence in text and f"{bar.title} |  | {bar.sentence}" in text and "Vary each entry by: 50%" in text
    )
    for heading in ("Explanation", "Structure", "Bayes’ rule", "Most probable states"):
        assert re.search(f"<h2[^>]*>{heading}</h2>", html)
    assert not re.search(r"Click|Select |▾|Observe\b|canvas", text.partition("The figures in")[2])
    computer.command("Sensitivity")
    assert section.isVisible() and section.window() is computer.window and section.sentence.text() == sentence


def test_scenarios_stand_side_by_side_and_the_report_says_if_some_do_not(computer):
    nodes = computer.network.nodes
    for name, findings in {"Down": {"Computer": "fails"}, "Calm": {}, "Dark": {"Light": "fails"}}.items():
        computer.document.apply(
            "Add", partial(scenarios.add, name=name, evidence=evidence_from(nodes, findings, {}))
        )
    computer.document.view_state.set_uncompared({"Dark"})
    text = text_of(report_of(computer))
    assert "Dark | Light = fails" in text and "has 2 of the 3 scenarios" in text
    assert " | Down | Calm\n" in text and "Malfunction = yes | 57.9% | 20.0%" in text


def test_every_question_of_the_explain_and_analyse_menus_has_a_part():
    offered = {kind for kinds in (pages.EXPLAIN | pages.ANALYSE).values() for kind in kinds}
    reported = {kind for kinds in SECTIONS.values() for kind in kinds}
    assert {kind for kind in offered if issubclass(kind, Question)} <= reported
    assert {page.value for page in pages.EXPLAIN | pages.ANALYSE} <= {part.value for part in ReportPart}


def test_a_dark_window_gives_the_same_light_report(computer):
    computer.observe("Computer", "fails")
    computer.document.apply(
        "Tick", lambda n: handing.report_on(n, [ReportPart.DIAGRAM, ReportPart.EXPLANATION])
    )
    apply_theme(QApplication.instance(), DARK)
    try:
        drawn = pictures(report_of(computer))
    finally:
        apply_theme(QApplication.instance(), LIGHT)
    assert len(drawn) == 2 and all(LIGHT.accent in svg for svg in drawn)
    assert not re.search("|".join([DARK.surface, DARK.text, DARK.muted, DARK.accent]), "".join(drawn))


def test_a_worksheet_gives_no_hidden_belief_away(user, save):
    network = bayesgui.load(resource("examples", "22-oil-wildcatter.bayesgui"))
    findings = evidence_from(network.flat.nodes, {"Test": "test", "Result": "closed"}, {})
    user.open(scenarios.add(replace(network, evidence=findings), "Closed", findings))
    user.document.apply("Add", lambda network: scenarios.add(network, "Nothing", {}))
    with_all_parts(user)
    # These are the posterior and the expected utility.
    secrets = ("20.8%", "37.5%", "41.7%", "77.5", "87.5")
    assert all(secret in text_of(report_of(user)) for secret in secrets)
    user.select("Oil")
    user.press("H")
    user.command("Export: Live page")
    assert user.network.handover.guessed == {ids(network, "Oil")}
    text = text_of(article(save().read_text("utf-8")))
    assert [secret for secret in secrets if secret in text] == [] and "P(evidence)" not in text
    assert "results for Oil are left out" in text and "Implied independences" in text
    assert "0.5 | 0.3 | 0.2" in text and "Result = closed, what is the chance of each state of Oil?" in text
    parts = user.section(ReportPartsSection)
    box = parts.boxes[ReportPart.SENSITIVITY]
    assert box.isVisible() and not box.isChecked() and not box.isEnabled()
    assert "could give the answer away" in parts.reasons[ReportPart.SENSITIVITY].text()


def test_the_report_is_about_the_first_watched_node_and_the_boxes_say_so(computer):
    computer.observe("Computer", "fails")
    computer.document.apply("Watch", lambda n: replace(n, watched=(Watch(ids(n, "Light")),)))
    computer.command("Export: Live page")
    with_all_parts(computer)
    boxes = computer.section(ReportPartsSection).boxes

    def subjects():
        return {boxes[part].text().partition(": ")[2] for part in NAMERS}

    assert subjects() == {"Light"}
    computer.select("Malfunction")
    assert subjects() == {"Malfunction"}
    computer.document.select([])
    computer.settle()
    assert subjects() == {"Light"}
    text = text_of(report_of(computer))
    assert (
        text.count("Target: Light") == 2 and "Hypothesis H: Light" in text and "Explanation\nLight\n" in text
    )
    assert "moved most" not in text
    computer.command("Sensitivity")
    computer.pick(computer.section(SensitivitySection).picker.nodes, "Malfunction")
    computer.command("Export: Live page")
    assert boxes[ReportPart.SENSITIVITY].text() == "Sensitivity: Malfunction"


def test_a_part_that_needs_a_finding_says_so(computer):
    computer.command("Export: Live page")
    parts = computer.section(ReportPartsSection)
    box = parts.boxes[ReportPart.EXPLANATION]
    assert box.isVisible() and not box.isEnabled() and "It needs a finding." in computer.text_in(parts)
    assert not parts.boxes[ReportPart.DECISIONS].isVisible()
    computer.document.apply(
        "Observe", lambda n: replace(n, evidence=evidence_from(n.nodes, {"Light": "fails"}, {}))
    )
    computer.command("Export: Live page")
    assert box.isEnabled() and "It needs a finding." not in computer.text_in(parts)


def test_the_chooser_calls_a_node_hidden_only_once_it_is(computer):
    computer.command("Export: Live page")
    computer.click(computer.within(computer.section(HandoverSection).pick_hidden))
    chooser = computer.window.findChild(SetPicker)
    assert {row.chips[0].text for row in chooser.list.rows} == {"Hide"}
    computer.type("malf\n")
    assert [row.chips[0].text for row in chooser.list.rows] == ["Hidden", "Hide", "Hide", "Hide"]


def test_the_details_of_the_accuracy_are_folded_away(user):
    user.open(bayesgui.load(resource("examples", "22-oil-wildcatter.bayesgui")))
    user.command("Export: Live page")
    section = user.section(HandoverSection)
    assert section.limits.text() == section.live.caveats[-1] and "Open decisions" not in user.text_in(section)
    user.push("Show the details")
    assert "Open decisions" in user.text_in(section)


@pytest.mark.parametrize("interruption", ["edit", "turn", "stop"])
def test_an_interrupted_report_is_not_saved(computer, save, tmp_path, monkeypatch, interruption):
    monkeypatch.setattr(reading, "settling", lambda _: repeat(None))  # The page never gets its answer.
    computer.document.apply("Tick", lambda network: handing.report_on(network, [ReportPart.SENSITIVITY]))
    computer.command("Export: Live page")
    window = computer.window
    computer.section(HandoverSection).save_page.click()
    lent = window.panel.section(SensitivitySection)
    computer.qtbot.waitUntil(lambda: lent.window() is not window)
    if interruption == "edit":
        computer.document.apply("Describe", lambda network: replace(network, title="New"))
    elif interruption == "turn":
        window.panel.turn_to(Page.SENSITIVITY)
    else:
        computer.section(HandoverSection).stop.click()
    computer.settle()
    assert not list(tmp_path.glob("out.*")) and lent.window() is window
    assert lent.isVisible() == (interruption == "turn")
    assert interruption == "stop" or "was not saved" in computer.notice


@needs_poppler
def test_a_pdf_has_numbered_pages_of_text_and_repeats_a_header(user, save):
    user.open(bayesgui.load(resource("examples", "17-car-trouble.bayesgui")))
    user.command("Export: Live page")
    sheets = pdf_pages(save("Save PDF…"))
    assert len(sheets) > 5 and all(sheet.split()[-1] == str(n) for n, sheet in enumerate(sheets, 1))
    assert sum(bool(re.search(r"Node +State +Belief", sheet)) for sheet in sheets) > 1
    assert all(node.label in "".join(sheets) for node in user.network.nodes.values())


def test_convert_honours_the_saved_choices_and_options_replace_them(qapp, tmp_path):
    saved, page = tmp_path / "a.bayesgui", tmp_path / "a.html"
    assert main(["convert", str(COMPUTER), str(saved), "--form", "--hide", "Malfunction"]) == 0
    assert main(["convert", str(saved), str(page)]) == 0
    assert "results for Malfunction are left out" in page.read_text("utf-8")
    assert main(["convert", str(saved), str(page), "--hide", "--parts", "strength"]) == 0
    text = text_of(article(page.read_text("utf-8")))
    assert "The strongest arc" in text and "worksheet" not in text and "Results" not in text


@needs_poppler
def test_a_pdf_is_the_picture_unless_the_report_is_asked_for(qapp, tmp_path):
    for options in ([], ["--report"]):
        assert main(["convert", str(COMPUTER), str(tmp_path / "a.pdf"), *options]) == 0
        assert ("Nodes and their numbers" in "".join(pdf_pages(tmp_path / "a.pdf"))) == bool(options)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("a.html --hide Lihgt", "Light"),
        ("a.html --parts sensitivty", "sensitivity"),
        ("a.pdf --form", "with --report"),
        ("a.png --report", "end in .pdf"),
    ],
)
def test_a_mistaken_option_is_named(tmp_path, monkeypatch, capsys, words, complaint):
    monkeypatch.chdir(tmp_path)
    try:
        status = main(["convert", str(COMPUTER), *words.split()])
    except SystemExit as stop:
        status = stop.code
    assert status and complaint in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_script_is_warned_of_what_the_page_lacks(qapp, tmp_path):
    graph = bayesgui.as_graph(bayesgui.load(COMPUTER))
    with pytest.warns(UserWarning) as said:
        bayesgui.hand_over(graph, tmp_path / "a.html", parts=["diagram", "nodes", "structure", "conflict"])
    assert ["report alone" in str(said[0].message), "“Conflict”" in str(said[1].message)] == [True, True]
    text = text_of(article((tmp_path / "a.html").read_text("utf-8")))
    assert "Parents: Electricity" in text and "Factorisation" in text and "%" not in text
    with pytest.raises(bayesgui.BayesError, match="must end in"):
        bayesgui.hand_over(graph, tmp_path / "a.bif")


@needs_poppler
@pytest.mark.parametrize(("description", "page"), [("", 0), ("A line.\n" * 20, 1)])
def test_a_wide_diagram_shares_the_first_page_with_a_short_opening(qapp, tmp_path, description, page):
    network = replace(bayesgui.load(COMPUTER), description=description)
    network = appearance.place(network, {ids(network, "Light"): (1300, 0)})
    bayesgui.hand_over(network, tmp_path / "a.pdf", parts=["diagram", "results"])
    sheets = pdf_pages(tmp_path / "a.pdf")
    assert "Malfunction" in sheets[page] and "Results" in sheets[page + 1]


def test_arranging_keeps_the_live_part_and_the_page_has_the_new_places(computer, save):
    computer.command("Export: Live page")
    section = computer.section(HandoverSection)
    live, path = section.live, save()
    before = path.read_text("utf-8")
    path.unlink()
    computer.document.apply(
        "Move", lambda network: appearance.place(network, {ids(network, "Light"): (900, 40)})
    )
    computer.settle()
    assert live is not None and section.live is live
    assert save().read_text("utf-8").partition("<article")[0] != before.partition("<article")[0]
