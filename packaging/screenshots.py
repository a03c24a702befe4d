"""Redraws docs/images by doing the pages' worked examples in the real window.

Run .venv/bin/python packaging/screenshots.py, with the names of some pages to redraw only theirs.
"""

import gc
import os
import sys
import tempfile
from pathlib import Path

os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np
from PySide6.QtCore import QLocale
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from bayesgui.app.application import prepare
from tests.support import worked_examples
from tests.support.user import User

IMAGES = Path(__file__).parents[1] / "docs" / "images"
MS_OF_ANIMATION = 1500


def palette(image: QImage) -> list[int]:
    """Return 256 of the picture's colours. Each is the one that most mends what the others leave wrong."""
    colours, counts = np.unique(np.array(image.constBits()).view(np.uint32), return_counts=True)
    channels = colours.view(np.uint8).reshape(-1, 4).astype(float)
    errors = np.full(len(colours), 4 * 255.0**2)
    chosen = []
    for _ in range(min(256, len(colours))):
        best = np.argmax(errors * counts)
        chosen.append(int(colours[best]))
        errors = np.minimum(errors, ((channels - channels[best]) ** 2).sum(axis=1))
    return chosen


def shoot(user: User, name: str) -> None:
    """Save the window with a palette, which takes under half the bytes."""
    user.hover(user.at(3, 3))
    user.qtbot.wait(MS_OF_ANIMATION)
    user.settle()
    image = user.window.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    small = image.convertToFormat(QImage.Format.Format_Indexed8, palette(image))
    small.save(str(IMAGES / f"{name}.png"), quality=0)


def main(pages: list[str]) -> None:
    qt_api.set_qt_api("pyside6")
    QLocale.setDefault(QLocale("en_GB"))
    prepare(QApplication([]))
    gc.disable()  # Workers must not collect Qt objects.
    for example in (*worked_examples.PAGES, *worked_examples.PICTURES):
        if pages and example.__name__ not in pages:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            user = User(QtBot(None), Path(scratch))
            user.window.resize(1280, 800)
            user.settle()
            for picture in filter(None, example(user)):
                shoot(user, picture)
            user.leave()


if __name__ == "__main__":
    main(sys.argv[1:])
