"""`bayesgui self-test FOLDER`: the main job in the real window, to show that an installed copy is whole."""

import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent, QPixmap
from PySide6.QtWidgets import QApplication, QListWidget, QTextBrowser

import bayesgui
from bayesgui.app import application, exports, listings
from bayesgui.app.actions.layout import ARRANGE
from bayesgui.app.help import about, manual
from bayesgui.app.settings import Settings
from bayesgui.app.window import Window
from bayesgui.app.workspace import Workspace
from bayesgui.canvas import Canvas
from bayesgui.errors import BayesError
from bayesgui.model import Id, Network, Node, Nodes
from bayesgui.model.edits import formulas
from bayesgui.panels.data.preview import Outcome
from bayesgui.panels.data.support import SupportSection
from bayesgui.panels.explain.history import HistorySection
from bayesgui.panels.explain.paths import PathsSection
from bayesgui.panels.pages import PAGES
from bayesgui.widgets.icons import icon

_SECONDS_FOR_EACH_CHECK = 60
# The first example's probability of a malfunction, given that these fail.
_GIVEN_COMPUTER = 11 / 19
_GIVEN_COMPUTER_AND_LIGHT = 19 / 59


def run(folder: Path) -> None:
    """Run the checks, writing only into the folder. Raise BayesError at the first that fails."""
    program = application.Application()
    application.prepare_process(program)
    workspace = Workspace(Settings(folder / "settings.json"), folder / "drafts")
    window = workspace.start()
    window.resize(1280, 720)  # In a small window, cards are too far away to click a state.
    _expect("shows its window", lambda: window.windowHandle().isExposed())
    _expect(
        "has its icon and lessons",
        lambda: not program.windowIcon().pixmap(32).isNull() and listings.lessons(window.requests),
    )
    _see_pictures(window)
    _explore(window)
    _export_and_save(window, folder)
    _learn(window, folder)
    _work_out_a_formula()
    _read_manual(window)
    _read_licences(window)
    _arrange(window)
    for open_window in list(workspace.windows):
        open_window.edit(Network())  # With nothing unsaved, it closes without asking.
        open_window.close()


def _see_pictures(window: Window) -> None:
    def is_drawn(pixmap: QPixmap) -> bool:
        image = pixmap.toImage()
        return len({image.pixel(x, image.height() // 2) for x in range(image.width())}) > 3

    gallery = window.start_page.examples
    first_tile = gallery.visualItemRect(gallery.item(0))
    _expect("pictures its examples", lambda: is_drawn(gallery.viewport().grab(first_tile)))
    tick = QPixmap("icons:light/check.svg")
    _expect("draws its icons", lambda: is_drawn(icon("circle-plus").pixmap(18)) and not tick.isNull())


def _read_licences(window: Window) -> None:
    dialog = about.show(window)
    libraries = dialog.findChildren(QListWidget)[0]
    text = dialog.findChildren(QTextBrowser)[0]
    _expect(
        f"shows the licences of {libraries.count()} libraries",
        lambda: "Lesser General Public License" in text.toPlainText(),
    )
    dialog.close()


def _explore(window: Window) -> None:
    document = window.document
    listings.examples(window.requests)[0].run()
    _expect("opens an example", lambda: document.network.nodes and not document.stale)
    computer, malfunction, light = (
        document.network.nodes.named(name).id for name in ("Computer", "Malfunction", "Light")
    )
    _click_first_state(window.canvas, computer)
    _expect("answers a click", lambda: _believes_in_malfunction(window, _GIVEN_COMPUTER))
    # From its second set of findings on, the engine works with SciPy's sparse matrices.
    _click_first_state(window.canvas, light)
    _expect("answers a second click", lambda: _believes_in_malfunction(window, _GIVEN_COMPUTER_AND_LIGHT))
    _click_first_state(window.canvas, light)
    _expect("takes a finding back", lambda: _believes_in_malfunction(window, _GIVEN_COMPUTER))
    document.select([light, malfunction])
    _expect("finds a separator", window.panel.section(PathsSection).separators.count)
    for page in reversed(PAGES):
        window.panel.show_page(page)
    document.select([malfunction])
    why = window.panel.reveal(HistorySection)
    _expect("draws a plot", lambda: why.plot is not None and why.plot.series and not why.plot.grab().isNull())


def _click_first_state(canvas: Canvas, key: Id) -> None:
    point = canvas.camera.transform.map(canvas.scene.row_rect(key, 0).center())
    left = Qt.MouseButton.LeftButton
    for event_type in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease):
        event = QMouseEvent(event_type, point, point, left, left, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(canvas.viewport(), event)


def _export_and_save(window: Window, folder: Path) -> None:
    (folder / "picture.png").write_bytes(exports.VIEWS["png"].contents(window.document))
    _expect("exports a picture", lambda: (folder / "picture.png").stat().st_size > 5000)
    _expect("has its printing module", lambda: import_module("PySide6.QtPrintSupport"))
    saved = (folder / "saved.bayesgui").resolve()
    window.document.path = saved
    window.saver.save()
    _expect("saves", lambda: not window.document.jobs.pending and bayesgui.load(saved).evidence)
    window.edit(Network())
    window.requests.open_file.emit(saved)
    _expect(
        "reopens", lambda: window.document.path == saved and _believes_in_malfunction(window, _GIVEN_COMPUTER)
    )


def _learn(window: Window, folder: Path) -> None:
    cases = folder / "cases.xlsx"
    bayesgui.sample(window.document.network, 2000, seed=1).save(cases)
    window.edit(Network())
    window.case_files.open(cases)
    preview = window.case_files.preview
    assert preview
    _expect("reads a workbook", lambda: preview.matching)
    preview.closed.emit(Outcome.LEARN)
    _expect("learns arcs", lambda: any(node.all_parents for node in window.document.network.nodes.values()))
    support = window.panel.reveal(SupportSection)
    _expect("resamples in another process", lambda: "resamples" in support.sentence.text())


def _work_out_a_formula() -> None:
    node = Node("Load")
    network = formulas.define(Network(Nodes([node])), node.id, "Gamma(2, 3) + Uniform(0, 2)")
    mean = bayesgui.Engine(network).posteriors().quantities["Load"]["mean"]
    _expect("works out a formula", lambda: mean is not None and abs(mean - 7) < 0.01)


def _read_manual(window: Window) -> None:
    def shows_text() -> bool:
        reader = window.findChild(manual.Reader)
        return reader is not None and "canvas" in reader.toPlainText()

    manual.show(window, "manual.md")
    _expect("has its manual", shows_text)


def _arrange(window: Window) -> None:
    window.edit(Network(Nodes(Node(f"N{number}") for number in range(500))))
    looks_before = window.document.network.looks
    window.menus.actions[ARRANGE].trigger()
    _expect("lays out a large network", lambda: window.document.network.looks is not looks_before)


def _believes_in_malfunction(window: Window, probability: float) -> bool:
    beliefs = window.document.answer.posteriors
    return (
        beliefs is not None
        and "Malfunction" in beliefs
        and abs(beliefs["Malfunction"]["yes"] - probability) < 1e-9
    )


def _expect(what: str, condition: Callable[[], object]) -> None:
    """Let the program run until the condition holds, and print that it does."""
    deadline = time.monotonic() + _SECONDS_FOR_EACH_CHECK
    while not condition():
        if time.monotonic() > deadline:
            raise BayesError(f"The self-test failed where it {what}.")
        QApplication.processEvents()
        time.sleep(0.005)
    print(f"It {what}.", flush=True)
