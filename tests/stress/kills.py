"""100 kills during edits and saves: python -m pytest -s tests/stress/kills.py"""

import json
import random
import subprocess
import sys
import time
from dataclasses import replace

import pytest

import bayesgui
from bayesgui.document.recovery import orphans
from bayesgui.formats import native
from bayesgui.model.edits.arrangement import fully_placed
from tests.benchmarks.generated import sparse
from tests.support.models import MODELS

# It writes the time of each edit into the network, edits all the while, and with "save" often saves.
VICTIM = """
import dataclasses, pathlib, sys, time
from PySide6.QtCore import QTimer
from bayesgui.app import application, settings, workspace
application.prepare_process(program := application.Application())
folder = pathlib.Path(sys.argv[1])
desk = workspace.Workspace(settings.Settings(folder / "settings.json"), folder / "drafts")
window = desk.start([folder / "a.bayesgui"])
stamped = lambda network: dataclasses.replace(network, description=str(time.time()))
while window.document.path is None:
    program.processEvents()
edits, saves = QTimer(interval=10), QTimer(interval=90)
edits.timeout.connect(lambda: window.document.apply("Edit", stamped))
saves.timeout.connect(window.saver.save)
edits.start()
if sys.argv[2] == "save":
    saves.start()
print(time.time(), flush=True)
program.exec()
"""


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("turn", range(100))
def test_a_kill_damages_no_file_and_loses_five_seconds_at_most(application, tmp_path, turn):
    original = sparse(300) if turn % 3 == 0 else list(MODELS.values())[turn % len(MODELS)]()
    original = replace(fully_placed(original), description="")
    bayesgui.save(original, file := tmp_path / "a.bayesgui")
    saving = turn % 4 > 0
    words = [sys.executable, "-c", VICTIM, tmp_path, "save" if saving else "edit"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as victim:
        began = float(victim.stdout.readline())
        time.sleep(random.Random(turn).uniform(0.1, 1.5) + (0 if saving else 5))
        killed = time.time()
        victim.kill()
    drafts = [each.draft for each in orphans(tmp_path / "drafts")]
    kept = [bayesgui.load(each) for each in (file, *(draft.file for draft in drafts))]
    for network in kept:
        assert json.loads(native.write(replace(network, description=""))) == json.loads(
            native.write(original)
        )
    lost = killed - max(began, *(float(network.description or 0) for network in kept))
    print(f"lost {lost:.2f} s")
    assert lost < 5
    for draft in drafts:
        draft.discard()
