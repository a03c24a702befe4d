"""The worked examples of docs/, done in the real window. The tests and the pictures both come from these.

Each function is named after its page, and yields once for each numbered step there. A step that the page
has a picture of yields that picture's name.
"""

import re
from contextlib import contextmanager
from pathlib import Path
from random import Random
from unittest.mock import patch

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from bayesgui.panels.analyse.diagnosis import NextChecksSection
from bayesgui.panels.data.preview import Preview

DOCS = Path(__file__).parents[2] / "docs"


@contextmanager
def choosing(path):
    """Answer the system's file dialogs with this path."""
    with (
        patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")),
        patch.object(QFileDialog, "getOpenFileName", return_value=(str(path), "")),
    ):
        yield


def open_example(user, title):
    user.menu("File", "Open example", title)


def turn_to_new_window(user):
    size = user.window.size()
    user.turn_to(user.workspace.windows[-1])
    user.window.resize(size)
    user.settle()


def field(user, name):
    fields = user.window.findChildren(QLineEdit)
    return next(each for each in fields if each.isVisible() and each.accessibleName() == name)


def install(user):
    yield "start"


def shortcuts(user):
    open_example(user, "Computer failure")
    user.press("Ctrl+F")
    user.type("add")
    yield "find"
    user.press("Escape")


def manual(user):
    user.push("New network")
    yield
    user.double_click(user.at(400, 200))
    user.type("Rain\n")
    yield
    user.drag(user.handle("Rain"), user.at(400, 420))
    user.type("Wet grass\n")
    yield
    user.select("Rain")
    user.press("T")
    user.type("0.2\n")
    yield
    user.select("Wet grass")
    user.press("T")
    user.type("0.9\n0.1\n")
    yield "first-network"
    user.observe("Wet grass", "yes")
    yield
    with choosing(user.folder / "garden.bayesgui"):
        user.menu("File", "Save")
    yield


def tables(user):
    open_example(user, "Burglary")
    yield
    user.select("Alarm")
    yield
    user.press("T")
    user.click(user.cell(QApplication.focusWidget(), 2))
    user.type("60%\n")
    yield "table"
    user.press("Ctrl+Z")
    yield


def evidence(user):
    open_example(user, "Chest clinic")
    yield
    user.select("Tuberculosis", "Lung cancer", "Bronchitis")
    user.press("W")
    yield
    user.observe("Short of breath", "yes")
    yield
    user.observe("X-ray", "abnormal")
    user.press("Alt+3")
    yield "evidence"
    user.observe("X-ray", "abnormal")
    yield


def explanations(user):
    open_example(user, "Computer failure")
    yield
    user.select("Malfunction")
    yield
    user.observe("Computer", "fails")
    yield
    user.observe("Light", "fails")
    yield "editor"


def causes(user):
    open_example(user, "Simpson’s paradox")
    yield
    user.select("Cured")
    user.observe("Treatment", "B")
    yield
    user.observe("Treatment", "A")
    yield
    user.menu("Explain", "Seeing versus doing")
    yield "doing"
    user.push("Intervene instead")
    yield


def large_models(user):
    open_example(user, "Car trouble")
    yield "groups"
    user.command("battery charge")
    yield
    user.press("F")
    yield
    user.select("Charging")
    yield
    user.press("Escape")
    user.menu("Layout", "Groups", "Close all groups")
    yield


def diagnosis(user):
    open_example(user, "Car trouble")
    yield
    user.press("Ctrl+I")
    user.type("starting hard\nheadlights dim\n")
    user.press("Escape")
    yield
    yield "diagnosis"
    checks = user.section(NextChecksSection).list
    user.click(user.within(checks.viewport(), dict(checks.buttons(0))["on"].center()))
    yield


def analysis(user):
    open_example(user, "Chest clinic")
    yield
    user.select("Lung cancer")
    user.observe("Short of breath", "yes")
    yield
    user.menu("Analyse", "Sensitivity")
    yield "sensitivity"
    user.menu("Analyse", "What to check next")
    yield


def decisions(user):
    open_example(user, "Oil wildcatter")
    yield
    user.menu("Analyse", "Decisions")
    yield
    user.push("▸ POLICY AS A TREE")
    yield "decision"
    user.push("▸ RISK PROFILE")
    yield
    user.menu("Analyse", "What would change the advice")
    yield


def quantities(user):
    open_example(user, "Project risk")
    yield
    user.select("Total cost")
    yield
    user.observe("Bore hole", "soft")
    user.press("Alt+1")
    yield "quantities"
    user.double_click(user.on_scene(user.box("Steel price").center()))
    user.type("1100\n")
    yield


def formulas(user):
    user.push("New network")
    yield
    user.double_click(user.at(250, 180))
    user.type("Guests = Poisson(80)\n")
    yield
    user.double_click(user.at(600, 180))
    user.type("Price = Triangular(20, 25, 36)\n")
    yield
    user.double_click(user.at(425, 370))
    user.type("Bill = Guests * Price\n")
    yield
    user.double_click(user.at(425, 560))
    user.type("Too dear = Bill > 2500\n")
    user.select("Bill")
    yield "formula"


def time(user):
    open_example(user, "Umbrella")
    yield
    user.select("Rain")
    user.observe("Umbrella", "yes")
    yield
    user.press("PgDown")
    user.observe("Umbrella", "yes")
    yield
    user.press("PgDown")
    user.observe("Umbrella", "no")
    yield
    user.press("PgDown")
    user.observe("Umbrella", "yes")
    user.press("PgUp", "Alt+3", "Ctrl+E")
    yield "time"


def learning(user):
    cases = user.folder / "cases.csv"
    open_example(user, "Sprinkler")
    user.menu("Data", "Simulate cases")
    user.retype(field(user, "Seed"), "1")
    with choosing(cases):
        user.push("Write CSV…")
    yield
    user.menu("File", "New")
    turn_to_new_window(user)
    with choosing(cases):
        user.menu("Data", "Read cases…")
    yield
    user.push("Learn a network")
    yield "learned"
    user.select("Rain")
    user.menu("Data", "Test")
    user.push("Test")
    yield


def comparing(user):
    theirs = user.folder / "computer.bayesgui"
    open_example(user, "Computer failure")
    with choosing(theirs):
        user.menu("File", "Save as…")
    yield
    user.select("Malfunction")
    user.press("T")
    user.type("0.4\n")
    user.observe("Computer", "fails")
    yield
    with choosing(theirs):
        user.menu("File", "Compare with another version…")
    yield "comparing"
    user.menu("File", "Stop comparing")
    yield


def handover(user):
    open_example(user, "Chest clinic")
    user.observe("Short of breath", "yes")
    yield
    user.select("Lung cancer")
    user.press("W")
    yield
    user.menu("File", "Export", "Live page and report…")
    yield "handover"
    with choosing(user.folder / "clinic.html"):
        user.push("Save page…")
    user.qtbot.waitUntil(lambda: "Saved clinic.html" in user.text_in(user.window.panel), timeout=60_000)
    yield


def export_for_genie(user, path):
    with choosing(path):
        user.menu("File", "Export", "GeNIe (.xdsl)…")
    assert path.exists()


def formats(user):
    theirs = user.folder / "clinic.xdsl"
    open_example(user, "Chest clinic")
    user.will_answer(QMessageBox.Ok)
    export_for_genie(user, theirs)
    yield
    user.drop(theirs)
    turn_to_new_window(user)
    yield
    user.select("Smoker")
    user.press("T")
    user.type("0.3\n")
    yield
    export_for_genie(user, user.folder / "clinic (2).xdsl")
    yield "formats"


def lessons(user):
    open_example(user, "Sprinkler")
    with choosing(user.folder / "garden.bayesgui"):
        user.menu("File", "Save as…")
    yield
    lesson = user.folder / "garden.toml"
    lesson.write_text(
        re.findall(r"```toml\n(.*?)```", (DOCS / "lessons.md").read_text("utf-8"), re.DOTALL)[0], "utf-8"
    )
    yield
    user.drop(lesson)
    turn_to_new_window(user)
    yield
    user.observe("Grass", "wet")
    assert "The chance of rain is now 70.8%." in user.text_in(user.window)
    yield "lesson"


def preview(user):
    """An untidy sheet of made-up patients, with a title, a total, mixed spellings and blanks."""
    random = Random(1)
    ages = [round(random.gauss(52, 14)) for _ in range(200)]
    smoking, coughs = ["yes", "Yes", "no", "no"], ["dry", "wet", "none", ""]
    rows = [
        f"P{number},{age},{random.choice(smoking)},{random.choice(coughs)}"
        for number, age in enumerate(ages, 1)
    ]
    lines = ["Spring clinic,,,", "Patient,Age,Smoking,Cough", *rows, f"Total,{sum(ages)},,"]
    sheet = user.folder / "clinic.csv"
    sheet.write_text("\n".join(lines), "utf-8")
    user.window.resize(1100, 760)
    user.drop(sheet)
    user.click(user.cell(user.window.findChild(Preview).columns, 1))
    yield "preview"


def at_work(user):
    """The README's working model: Project risk, with a choice of contract added."""
    user.window.resize(1500, 860)
    user.menu("File", "Open example", "Project risk")
    user.press("D")
    user.type("Contract: fixed, open\n")
    user.press("Escape", "U")
    user.type("Profit = 750 - if(Contract = fixed, 620, Total cost)\n")
    user.press("Ctrl+0")
    user.move("Profit", QPointF(870, 250))
    user.move("Contract", QPointF(850, 60))
    user.select("Contract")
    user.press("W", "Escape", "Ctrl+0")
    user.observe("Bore hole", "soft")
    user.press("Alt+3")
    yield "at-work"


PAGES = [
    manual,
    tables,
    evidence,
    explanations,
    causes,
    large_models,
    diagnosis,
    analysis,
    decisions,
    quantities,
    formulas,
    time,
    learning,
    comparing,
    handover,
    formats,
    lessons,
]

# These have a picture, but no steps to check.
PICTURES = [install, shortcuts, preview, at_work]
