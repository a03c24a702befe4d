"""100,000 real events: python -m pytest -s tests/stress/random_user.py

BAYESGUI_SEED starts from another seed.
"""

import faulthandler
import gc
import os
import threading
from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from bayesgui.app.actions import MENU_BAR
from bayesgui.app.heap import give_back_free_memory, share_one_heap
from bayesgui.app.menus import walk
from bayesgui.panels.pages import PAGES
from tests.support.formula_user import FormulaUser
from tests.support.random_user import ENDS_THE_RUN, RandomUser
from tests.support.user import User, assert_nothing_left
from tests.support.working_user import WorkingUser

EVENTS = int(os.environ.get("BAYESGUI_EVENTS", "100000"))
# Each has a kind of user and a number of steps. No number of models is a multiple of their number.
TURNS = [(RandomUser, 600), (RandomUser, 600), (partial(RandomUser, in_time=True), 600), (FormulaUser, 150)]
TURNS += 7 * [(WorkingUser, 80)]


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def test_a_long_day(application, qtbot, tmp_path):
    gc.disable()
    share_one_heap()
    seed, events, tried, marks = int(os.environ.get("BAYESGUI_SEED", "100")), 0, Counter(), []
    while events < EVENTS:
        faulthandler.dump_traceback_later(900, exit=True)
        (folder := tmp_path / str(seed)).mkdir()
        user = User(qtbot, folder)
        print(f"seed {seed}", end=" ", flush=True)
        kind, steps = TURNS[seed % len(TURNS)]
        with kind(user, seed) as someone:
            someone.go_on(steps)
        user.leave()
        seed, events, tried = seed + 1, events + user.events, tried + someone.tried
        del user, someone
        for _ in range(2):
            QApplication.sendPostedEvents(None, QEvent.DeferredDelete)
            gc.collect()
        assert_nothing_left(qtbot)
        give_back_free_memory()
        marks.append((megabytes(), len(QApplication.allWidgets())))
        print(
            f"{events:,} events, {marks[-1][0]:.0f} MB, {marks[-1][1]} widgets, "
            f"{threading.active_count()} threads"
        )
    gc.enable()
    actions = [
        prefix + each.text for prefix, each in walk(MENU_BAR) if not each.text.startswith(ENDS_THE_RUN)
    ]
    assert [each for each in actions if not any(text.startswith(each) for text in tried)] == []
    assert tried.keys() >= {page.value for page in PAGES}
    middle, last = marks[len(marks) // 2], marks[-1]
    assert last[1] <= marks[0][1] and last[0] < middle[0] * 1.1
