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
        return subprocess.run(
            [*program, *words], cwd=folder, stdout=subprocess.PIPE, text=True, check=True, timeout=180
        ).stdout

    print(run("self-test", "."), end="")
    answer = json.loads(run("query", "saved.bayesgui", "-e", "Computer=fails", "-e", "Light=fails", "--json"))
    assert abs(answer["posteriors"]["Electricity"]["fails"] - 0.847458) < 1e-6, answer
    for name in ("copy.xdsl", "picture.svg", "picture.pdf"):
        run("convert", "saved.bayesgui", name)
    assert "57.9%" in (folder / "picture.svg").read_text("utf-8")
    assert b"/FontFile" in (folder / "picture.pdf").read_bytes(), "It found no font."
    assert (folder / "picture.png").read_bytes().startswith(b"\x89PNG")
    assert "Malfunction" in run("query", "copy.xdsl")
    run("sample", "saved.bayesgui", "-n", "3000", "--seed", "1", "-o", "cases.csv")
    run("learn", "cases.csv", "-o", "learned.bayesgui")
    run("predict", "learned.bayesgui", "cases.csv", "--target", "Light", "-o", "told.csv")
    assert "P(Light = fails)" in (folder / "told.csv").read_text("utf-8")
    print("The command line works too.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(
            [str(Path(word).resolve()) if Path(word).is_file() else word for word in sys.argv[1:]],
            Path(scratch),
        )
