"""A seeded user who clicks, drags and types anywhere. BAYESGUI_RANDOM_EVENTS makes the run longer."""

import os
import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from bayesgui import Engine
from tests.support.networks import example
from tests.support.user import CTRL, LEFT, NONE, RIGHT, SHIFT

KEYS = [
    *"NCAGST0123",
    "Del",
    "Esc",
    "Esc",
    "Return",
    "Tab",
    "Space",
    "F2",
    "F6",
    "F8",
    "Up",
    "Down",
    "Left",
    "Right",
    "Alt+Down",
]
KEYS += [f"Ctrl+{key}" for key in "ZZZYCVXDA0L"]
LEAVES_THE_WINDOW = ("Export", "Print", "New", "Open", "Save", "Close", "Quit", "About", "Mouse", "Lessons")


def somewhere(rng, user):
    scene, viewport = user.canvas.scene, user.canvas.viewport()
    if rng.random() < 0.45:
        widgets = [
            each for each in user.window.panel.findChildren(QWidget) if not each.visibleRegion().isEmpty()
        ]
        widgets = [each for each in widgets if not each.findChild(QWidget)]
        if widgets:
            area = (widget := rng.choice(widgets)).visibleRegion().boundingRect()
            return user.within(
                widget, area.topLeft() + QPoint(rng.randrange(area.width()), rng.randrange(area.height()))
            )
    if scene.keys and rng.random() < 0.8:
        box = scene.rect(rng.choice(scene.keys))
        spot = box.topLeft() + QPoint(
            round(box.width() * rng.choice([0.2, 0.5, 1])), round(box.height() * rng.random())
        )
        if viewport.rect().contains(viewport.mapFrom(user.window, user.on_scene(spot))):
            return user.on_scene(spot)
    return user.at(rng.randrange(viewport.width()), rng.randrange(viewport.height()))


def act(rng, user):
    roll = rng.random()
    if menu := QApplication.activePopupWidget():
        QTest.mouseClick(menu, LEFT, NONE, QPoint(min(30, menu.width() - 1), rng.randrange(menu.height())))
        if roll < 0.4 and (menu := QApplication.activePopupWidget()):
            menu.close()
    elif roll < 0.4:
        user.click(
            somewhere(rng, user),
            rng.choice([NONE, NONE, NONE, CTRL, SHIFT]),
            rng.choice([LEFT] * 9 + [RIGHT]),
        )
    elif roll < 0.46:
        user.double_click(somewhere(rng, user))
    elif roll < 0.6:
        user.hold(somewhere(rng, user), end := somewhere(rng, user))
        if roll < 0.49:
            user.press(rng.choice(["Ctrl+Z", "Del", "Esc"]))
        user.release(end)
    elif roll < 0.8:
        user.press(rng.choice(KEYS))
    elif roll < 0.88:
        user.type(rng.choice(["0.3\n", "0\n", "1\n", "x\n", "<b>", "12", "+-"]))
    else:
        rng.choice(
            [each for each in user.window.menus.commands() if not each.text.startswith(LEAVES_THE_WINDOW)]
        ).run()


@pytest.fixture(autouse=True)
def cancelling_every_dialog(qapp):
    timer = QTimer(interval=20)
    timer.timeout.connect(lambda: (dialog := QApplication.activeModalWidget()) and dialog.reject())
    timer.start()
    yield
    timer.stop()


@pytest.mark.parametrize("seed", range(4))
def test_nothing_breaks_and_the_bars_end_right(user, seed):
    user.open(example(["computer-failure", "headache", "markov-blanket", "three-connections"][seed]))
    rng, steps = random.Random(seed), 0
    for _ in range(int(os.environ.get("BAYESGUI_RANDOM_EVENTS", "200"))):
        act(rng, user)
        user.settle()
        steps = max(steps, len(user.document.history.done))
        if (shown := user.document.answer.posteriors) is not None:
            fresh = Engine(user.network).infer(user.network.evidence)
            for key in user.network.nodes:
                np.testing.assert_allclose(shown.of(key), fresh.of(key), atol=1e-12)
    while menu := QApplication.activePopupWidget():
        menu.close()
    assert steps > 5
