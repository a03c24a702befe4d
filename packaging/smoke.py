"""Tries an installed program: python3 packaging/smoke.py COMMAND...

For example `bayesgui`, or `wine bayesgui.exe`. It needs a display, and nothing but Python's own library.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path


def main(program: list[str], folder: Path) -> None:
    def run(*words: str) -> str:
        done = subprocess.run(
            [*program, *words], cwd=folder, capture_output=True, text=True, errors="replace", timeout=300
        )
        # An error in a thread or in one of Qt's slots is only printed.
        if done.returncode or "Traceback" in done.stderr:
            sys.exit(f"{done.stdout}{done.stderr}This failed: {' '.join(words)}")
        return done.stdout

    print(run("self-test", "."), end="", flush=True)
    answer = json.loads(run("query", "saved.bayesgui", "-e", "Computer=fails", "-e", "Light=fails", "--json"))
    assert abs(answer["posteriors"]["Electricity"]["fails"] - 0.847458) < 1e-6, answer
    for name in ("copy.xdsl", "picture.svg", "picture.pdf", "page.html"):
        run("convert", "saved.bayesgui", name)
    run("convert", "saved.bayesgui", "report.pdf", "--report")
    assert "addEventListener" in (folder / "page.html").read_text("utf-8"), "The page has no scripts."
    assert b"/FontFile" in (folder / "report.pdf").read_bytes()
    assert "57.9%" in (folder / "picture.svg").read_text("utf-8")
    assert b"/FontFile" in (folder / "picture.pdf").read_bytes(), "It found no font."
    assert (folder / "picture.png").read_bytes().startswith(b"\x89PNG")
    assert "Malfunction" in run("query", "copy.xdsl")
    assert "57.9%" in run("explain", "saved.bayesgui", "Malfunction", "-e", "Computer=fails")
    assert json.loads(run("compare", "saved.bayesgui", "copy.xdsl", "--json"))
    run("sample", "saved.bayesgui", "-n", "3000", "--seed", "1", "-o", "cases.csv")
    assert "100%" in run("learn", "cases.csv", "-o", "learned.bayesgui", "--bootstrap", "3")
    run("predict", "learned.bayesgui", "cases.csv", "--target", "Light", "-o", "told.csv")
    assert "P(Light = fails)" in (folder / "told.csv").read_text("utf-8")
    print("The command line works too.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(
            [str(Path(word).resolve()) if Path(word).is_file() else word for word in sys.argv[1:]],
            Path(scratch),
        )
