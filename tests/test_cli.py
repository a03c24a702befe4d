import json
import math
import subprocess
import sys
import time
from pathlib import Path

import pytest

import bayesgui
from bayesgui.app import system_check
from bayesgui.cli import main
from bayesgui.cli.terminal import progress_bar
from bayesgui.resources import resource

COMPUTER = str(resource("examples", "01-computer-failure.bayesgui"))


def test_query_as_json(capsys):
    assert main(["query", COMPUTER, "-e", "Computer=fails", "-e", "Light = fails", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert list(answer["posteriors"]["Electricity"]) == ["fails", "works"]
    assert answer["posteriors"]["Electricity"]["fails"] == pytest.approx(0.847458, abs=1e-6)
    assert (answer["log_evidence"], answer["exact"]) == (pytest.approx(math.log(0.118)), True)


def test_convert_then_query_as_a_table(tmp_path, capsys):
    source, target = tmp_path / "a.bif", tmp_path / "a.BAYESGUI"
    source.write_text("variable Age { type discrete[2] { <65, >=65 }; } probability (Age) { table 0.8 0.2; }")
    assert main(["convert", str(source), str(target)]) == main(["query", str(target), "-e", "Age=>=65"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert lines[1:] == [["Age", "<65", "0"], [">=65", "1"], [], ["P(evidence)", "=", "0.2"]]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["query", COMPUTER, "-e", "Lihgt=fails"], "Did you mean “Light”?"),
        (["query", COMPUTER, "-e", "Light"], "NODE=STATE"),
        (["query", COMPUTER, "-e", "Light=fails", "-e", "Light=works"], "cannot be both"),
        (["query", COMPUTER, "-e", "Electricity=fails", "-e", "Light=works"], "cannot both be true"),
        (["query", "absent.bif"], "Cannot open absent.bif. No such file"),
        (["query", __file__.replace("test_cli", "conftest")], "no network"),
        (["convert", COMPUTER, "out.doc"], "must end in .bayesgui"),
        (["qeury", COMPUTER], "Did you mean “query”?"),
    ],
)
def test_an_error_is_one_line(words, message, capsys):
    assert main(words) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1) and message in err


def test_the_package_imports_each_name_only_when_it_is_used():
    script = (
        "import sys, bayesgui, bayesgui.cli; assert 'numpy' not in sys.modules;"
        "assert not hasattr(bayesgui, 'lode') and {*bayesgui.__all__} <= {*dir(bayesgui)};"
        "bayesgui.load, bayesgui.Engine; assert 'bayesgui.learning' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_scripts_import_no_qt():
    script = (
        f"import sys, bayesgui.cli as c; c.main(['query', {COMPUTER!r}]); sys.exit('PySide6' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="the check is for Linux")
def test_a_missing_library_names_its_package(monkeypatch, capsys):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(system_check, "_loads", lambda library: "cursor" not in library)
    assert main([]) == 1
    assert "sudo apt install libxcb-cursor0 " in capsys.readouterr().err


def test_a_scenario_the_explanation_and_the_expected_utility(capsys):
    concert = str(resource("examples", "10-outdoor-concert.bayesgui"))
    assert main(["query", concert, "--scenario", "Poor forecast", "--mpe", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["mpe"] == {"Weather": "wet", "Buy forecast": "yes", "Forecast": "poor", "Venue": "indoors"}
    assert answer["expected_utility"] == pytest.approx(16.05 / 0.345 - 5)
    assert main(["query", concert, "--scenario", "poor forecast"]) == 1
    assert "Did you mean “Poor forecast”?" in capsys.readouterr().err


def test_sample_learn_and_predict(tmp_path, capsys):
    cases, again, learned, fitted, told = (
        str(tmp_path / name) for name in ("a.csv", "b.csv", "l.bayesgui", "f.xdsl", "p.tsv")
    )
    for path in (cases, again):
        assert main(["sample", COMPUTER, "-n", "4000", "--seed", "1", "-o", path]) == 0
    assert Path(cases).read_bytes() == Path(again).read_bytes()
    assert main(["learn", cases, "-o", learned, "--tier", "Electricity", "--tier", "Light"]) == 0
    assert bayesgui.load(learned).parents("Light") == ["Electricity"]
    assert main(["learn", cases, "--network", COMPUTER, "--prior", "none", "-o", fitted]) == 0
    assert bayesgui.Engine(bayesgui.load(fitted)).posteriors()["Malfunction"]["yes"] == pytest.approx(
        0.2, abs=0.02
    )
    Path(again).write_text("id;light;Computer;Malfunction\n=1;fails;fails;unsure\n2;works;?;\n3;;fails;no\n")
    assert main(["predict", COMPUTER, again, "--target", "Malfunction", "-o", told]) == 0
    header, *rows = (line.split("\t") for line in Path(told).read_text().splitlines())
    assert header[4:] == ["P(Malfunction = yes)", "P(Malfunction = no)", "Predicted Malfunction"]
    assert [float(row[4]) for row in rows] == pytest.approx([19 / 59, 0.2, 11 / 19]) and rows[0][0] == "'=1"
    capsys.readouterr()
    for words, message in (
        (["learn", again, "--network", COMPUTER, "-o", learned], "no state “unsure”, which is on line 2"),
        (["predict", COMPUTER, again, "--target", "Light", "-o", again], "is the input"),
        (["sample", COMPUTER, "-n", "0", "-o", told], "from 1 to"),
        (["sample", COMPUTER, "-n", "5", "-o", learned], "must end in .csv"),
        (["learn", cases, "-o", told], "must end in .bayesgui"),
        (["learn", cases, "--network", COMPUTER, "--method", "pc", "-o", learned], "only the tables"),
    ):
        assert main(words) == 1 and message in capsys.readouterr().err


def test_a_terminal_gets_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress_bar("Learning") as progress:
        time.sleep(0.35)
        progress(0.5)
    assert "Learning:  50%" in capsys.readouterr().err


def test_importing_loads_nothing_heavy():
    code = "import sys; from bayesgui import *; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "bayesgui.learning" in loaded.split()
    assert {
        "PySide6",
        "networkx",
        "numpy.random",
        "python_calamine",
        "tqdm",
        "xlrd",
        "xlsxwriter",
    }.isdisjoint(loaded.split())
