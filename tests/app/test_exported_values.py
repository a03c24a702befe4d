"""In what is exported, each number stands beside its own state and under its own heading."""

import csv

import pytest
from PySide6.QtWidgets import QFileDialog

import bayesgui
from bayesgui.cli import main
from tests.support.painted import garden, in_line_with, svg_texts
from tests.support.reports import article, pictures, text_of


@pytest.fixture(params=["window", "command line"])
def export(request, user, tmp_path, monkeypatch):
    """A function that returns the text of an export, with Lawn observed to be wet."""
    user.open(garden())
    user.observe("Lawn", "wet")

    def run(command, extension):
        path = tmp_path / f"out.{extension}"
        if request.param == "window":
            monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
            user.command(f"export {command}")
            if extension == "html":
                user.push("Save page…")
                user.qtbot.waitUntil(lambda: not user.window.handover_files.is_busy)
                user.settle()
        else:
            bayesgui.save(user.network, source := tmp_path / "garden.bayesgui")
            assert main(["convert", str(source), str(path)]) == 0
        return path.read_text("utf-8-sig")

    return run


def check_picture(svg):
    texts = svg_texts(svg)
    assert in_line_with(texts, "just observed") == ["Lawn", "just observed"]
    for line in (["wet", "100%"], ["dry", "0%"], ["muddy", "70.0%", "40.0"], ["clean", "30.0%", "40.0"]):
        assert in_line_with(texts, line[0]) == line


def test_an_exported_picture_shows_the_evidence_and_the_beliefs_under_it(export):
    check_picture(export("svg", "svg"))


def test_the_csv_gives_each_state_its_own_belief(export):
    lines = csv.DictReader(export("beliefs", "csv").splitlines())
    sky = {line["state"]: float(line["probability"]) for line in lines if line["node"] == "Sky"}
    assert sky == pytest.approx({"clear": 0.138 / 0.384, "grey": 0.15375 / 0.384, "stormy": 0.09225 / 0.384})


def test_the_report_puts_each_number_under_its_own_heading(export):
    report = article(export("html", "html"))
    lines = [line for line in text_of(report).splitlines() if " | " in line]
    assert lines[:4] == [
        "Node | State | Prior | With the findings",
        "Sky | clear | 60.0% | 35.9%",
        " | grey | 30.0% | 40.0%",
        " | stormy | 10.0% | 24.0%",
    ]
    lawn = lines[lines.index("Sky | Hose | wet | dry") + 1 :]
    assert lawn[:3] == ["clear | on | 0.8 | 0.2", "clear | off | 0.04 | 0.96", "grey | on | 0.85 | 0.15"]
    texts = svg_texts(pictures(report)[0])
    for line in (["Lawn", "observed"], ["wet", "100%"], ["muddy", "70.0%"], ["clean", "30.0%"]):
        assert in_line_with(texts, line[0]) == line
