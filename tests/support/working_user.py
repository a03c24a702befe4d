"""A random user at work on a model of any kind, who stays on the analysis pages and sends files to others."""

import time

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

import bayesgui
from bayesgui.document.view_state import Page
from bayesgui.formats import native
from bayesgui.panels.handover.section import HandoverSection
from bayesgui.panels.pages import PAGES
from bayesgui.panels.section import Section
from tests.support.formula_user import FormulaUser
from tests.support.fuzzing import Log
from tests.support.model_trials import live_page, report, same_when_saved
from tests.support.models import MODELS
from tests.support.parser_trials import WRITTEN, reopen
from tests.support.random_user import TEXTS, RandomUser

_PATIENCE = 5  # After so many seconds, a job is stopped.
_FAVOURITES = [Page.DECISIONS, Page.ADVICE, Page.HANDOVER, Page.VERSIONS, Page.RESULTS, Page.WHY]


class WorkingUser(FormulaUser):
    def __init__(self, user, seed):
        super().__init__(user, seed)
        # Stopping a job may open a dialog, which the other timer must be free to answer.
        self._patience = QTimer(interval=500)
        self._patience.timeout.connect(self._lose_patience)

    def __enter__(self):
        self._patience.start()
        return super().__enter__()

    def __exit__(self, *details):
        super().__exit__(*details)
        self._patience.stop()

    def _lose_patience(self):
        jobs = self.user.document.jobs
        if late := [job for job in jobs.pending if time.monotonic() - job.started > _PATIENCE]:
            jobs.cancel(late[0])

    def _open_model(self, seed):
        self.user.open(list(MODELS.values())[seed % len(MODELS)]())
        bayesgui.save(self.user.network, self._other)

    def _act(self, roll):
        user, rng = self.user, self.rng
        if user.window.is_covered or not user.network.nodes or QApplication.activePopupWidget():
            RandomUser._act(self, roll)
        elif roll < 0.25:
            self._work_on(rng.choice([*PAGES, *_FAVOURITES * 3]))
        elif roll < 0.33:
            self._enter_a_finding()
        elif roll < 0.36:
            self._hand_over()
        elif roll < 0.4:
            self._send_back()
        elif roll < 0.7:
            super()._act(rng.uniform(0.5, 1))
        else:
            RandomUser._act(self, rng.random())

    def _work_on(self, page):
        """Opens a page and one of its sections, and uses the controls there, scrolling to each."""
        user, rng = self.user, self.rng
        panel = user.window.panel
        if page is Page.VERSIONS:
            self._run("Compare with another version")
        else:
            panel.show_page(page)
        user.settle()
        self.tried[page.value] += 1
        if not (sections := [each for each in panel.findChildren(Section) if each.isVisible()]):
            return
        section = rng.choice(sections)
        section.set_open(True)
        for _ in range(4):
            user.settle()
            parts = [each for each in section.findChildren(QWidget) if each.isVisible() and each.width()]
            leaves = [each for each in parts if each.height() and not each.findChild(QWidget)]
            if not leaves or QApplication.activePopupWidget():
                return
            [widget] = rng.choices(leaves, [1 if each.inherits("QLabel") else 5 for each in leaves])
            panel.ensureWidgetVisible(widget)
            spot = QPoint(rng.randrange(widget.width()), rng.randrange(widget.height()))
            if user.window.rect().contains(spot := user.within(widget, spot)):
                user.click(spot)
            if isinstance(field := QApplication.focusWidget(), QLineEdit):
                field.selectAll()
                user.type(rng.choice(TEXTS))
            else:
                user.press(rng.choice(["Down", "Right", "Return", "Space"]))

    def _enter_a_finding(self):
        user, rng = self.user, self.rng
        node = rng.choice(list(user.network.nodes.values()))
        user.canvas.go_to([node.id])
        user.press(rng.choice("12"))
        if node.is_quantity:
            user.type(rng.choice(["2\n", "..9\n", "00\n", "e9\n"]))
        self.tried["Finding"] += 1

    def _hand_over(self):
        """Saves the page or the report, and may go on before it is done."""
        user, rng = self.user, self.rng
        self._run("Export: Live page")
        section = user.window.panel.section(HandoverSection)
        rng.choice([section.save_page, section.save_pdf]).click()
        if user.patient:
            user.qtbot.waitUntil(lambda: not user.window.handover_files.is_busy, timeout=100_000)
        self.tried["Hand over"] += 1

    def _send_back(self):
        """Whatever has been done to a network, each way out of the program takes it or says why not."""
        network, log = self.user.network, Log()
        saved = native.read(native.write(network))
        log.attempt("a save", same_when_saved, network)
        for extension in WRITTEN:
            log.attempt(extension, reopen, saved, extension)
        log.attempt("a page", self.rng.choice([live_page, report]), network)
        log.check()
        self.tried["Send back"] += 1

    def _run(self, beginning):
        next(each for each in self.user.window.menus.commands() if each.text.startswith(beginning)).run()
