import doctest
import shutil
from pathlib import Path

from bayesgui.resources import resource


def test_the_python_examples_run(tmp_path, monkeypatch):
    shutil.copy(resource("examples", "01-computer-failure.bayesgui"), tmp_path / "computer.bayesgui")
    shutil.copy(resource("examples", "10-outdoor-concert.bayesgui"), tmp_path / "concert.bayesgui")
    monkeypatch.chdir(tmp_path)
    page = Path(__file__).parents[1] / "docs" / "scripts.md"
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert failed == 0 and tried > 10
