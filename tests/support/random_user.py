"""Someone who tries everything, and often does not wait for the program."""

import random
from collections import Counter
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QScrollBar,
    QToolButton,
    QWidget,
)

import bayesgui
from bayesgui import BayesError, Engine
from bayesgui.model import Network, Node, Table, Timeline
from bayesgui.panels.pages import PAGES
from tests.support.networks import example
from tests.support.time_models import cohort, coupled_chains, random_time_model, umbrella
from tests.support.user import CTRL, LEFT, NONE, RIGHT, SHIFT

EXAMPLES = ["computer-failure", "headache", "markov-blanket", "three-connections", "outdoor-concert"]
KEYS = [*"NDUCAGHORSTV0123", "Del", "Esc", "Esc", "Return", "Tab", "Tab", "Space", "F2", "F6", "F7", "F8"]
KEYS += ["Up", "Down", "Left", "Right", "Alt+Down", *(f"Ctrl+{key}" for key in "ZZZYCVXDA0GLST")]
KEYS += ["Shift+Down", "Shift+Up"]
TEXTS = ["0.3\n", "0\n", "1\n", "x\n", "<b>", "12", "+-", "-70\n", "40%", "k: a, b, c\n", "1e9\n"]
ENDS_THE_RUN = ("Close", "Quit")


class RandomUser:
    def __init__(self, user, seed, in_time=False):
        self.user, self.rng = user, random.Random(seed)
        self.longest_history, self.tried = 0, Counter()
        dose = Node("Dose", ("low", "high"), definition=Table([0.3, 0.7]), spans=((0, 5), (5, 20)))
        user.open(network := example(EXAMPLES[seed % len(EXAMPLES)]).with_nodes(dose))
        if in_time:
            user.open(self._time_model(seed))
            network = Network(user.network.nodes.with_rules(timeline=Timeline(1)))
        drawn = bayesgui.sample(network, 80, seed=seed)
        lines = [[*drawn.columns, "Age"], *([*row.values(), self.rng.uniform(0, 90)] for row in drawn)]
        self._cases = user.folder / "cases.csv"
        self._cases.write_text(
            "\n".join(
                ",".join("?" if i and self.rng.random() < 0.05 else str(cell) for cell in line)
                for i, line in enumerate(lines)
            )
        )
        self._other = user.folder / "theirs.bayesgui"
        bayesgui.save(user.network, self._other)
        self._dialogs = QTimer(interval=5)
        self._dialogs.timeout.connect(self._answer_dialog)
        self._patch = patch.multiple(
            QFileDialog,
            getSaveFileName=lambda *_: (str(user.folder / f"out {self.rng.randrange(3)}"), ""),
            getOpenFileName=lambda _, title, *__: (
                str(self._other if "version" in title else self._cases),
                "",
            ),
            getOpenFileNames=lambda *_: (
                [str(each) for each in sorted(user.folder.glob("out*.bayesgui"))[:1]],
                "",
            ),
        )
        self._browser = patch.object(QDesktopServices, "openUrl")

    def _time_model(self, seed):
        models = [
            umbrella(),
            random_time_model(np.random.default_rng(seed), 4),
            cohort(),
            coupled_chains(150, 2),
        ]
        return models[seed % len(models)]

    def __enter__(self):
        self._patch.start()
        self._browser.start()
        self._dialogs.start()
        return self

    def __exit__(self, *_):
        self._close_menus()
        self.user.patient = True
        self.user.window.handover_files.stop()
        self.user.settle()
        self._dialogs.stop()
        self._patch.stop()
        self._browser.stop()

    def go_on(self, steps):
        for _ in range(steps):
            self.user.patient = self.rng.random() < 0.5
            self._act(self.rng.random())
            self._tidy()
            self.longest_history = max(self.longest_history, len(self.user.document.history.done))
            if self.user.patient:
                self._check()

    def _check(self):
        self.user.settle()
        document, network = self.user.document, self.user.network
        assert not document.stale
        items = [*network.looks.values(), *network.notes.values(), *network.groups.values()]
        assert {item.group for item in items} - {None} == network.groups.keys()
        assert all(key in network for key in network.pushes)
        assert all(key in network.flat.nodes for key in (*network.evidence, *network.given))
        try:
            fresh = Engine(network).infer(network.flattened.evidence)
        except BayesError:
            assert document.answer.posteriors is None
            return
        if "You stopped" not in str(document.answer.error):
            shown = set() if document.view_state.is_unrolled else network.nodes.keys()
            for key in shown - document.view_state.hidden - set(network.nodes.quantities):
                np.testing.assert_allclose(
                    self.user.canvas.frame().card(key).beliefs,
                    fresh.of(document.in_view.copy(key)),
                    atol=1e-11,
                    err_msg=document.in_view.node(key).label,
                )
            assert document.answer.posteriors.expected_utility == fresh.expected_utility

    def _act(self, roll):
        user, rng = self.user, self.rng
        if menu := QApplication.activePopupWidget():
            user.events += 2
            QTest.mouseClick(
                menu, LEFT, NONE, QPoint(min(30, menu.width() - 1), rng.randrange(menu.height()))
            )
            if roll < 0.4:
                self._close_menus()
        elif roll < 0.04:
            self._work_in_the_drawer()
        elif roll < 0.06 and not user.window.is_covered:
            self._use_groups()
        elif roll < 0.18 and user.window.scrubber.isVisible():
            self._use_time()
        elif roll < 0.45:
            user.click(
                self._somewhere(),
                rng.choice([NONE, NONE, NONE, CTRL, SHIFT]),
                rng.choice([LEFT] * 9 + [RIGHT]),
            )
        elif roll < 0.5:
            user.double_click(self._somewhere())
        elif roll < 0.61:
            user.hold(self._somewhere(), end := self._somewhere())
            if roll < 0.53:
                user.press(rng.choice(["Ctrl+Z", "Del", "Esc"]))
            if roll < 0.502:
                self._move_house()
            else:
                user.release(end)
        elif roll < 0.78:
            user.press(rng.choice(KEYS))
        elif roll < 0.86:
            user.type(rng.choice(TEXTS))
        elif roll < 0.87:
            user.drop(self._cases)
        elif roll < 0.9 and not user.window.is_covered:
            user.window.panel.show_page(page := rng.choice(list(PAGES)))
            self.tried[page.value] += 1
        else:
            self._run_a_command()

    def _work_in_the_drawer(self):
        """Filter a table, select some rows, and type or paste. No hidden row may change."""
        user, rng = self.user, self.rng
        children = [node.id for node in user.network.nodes.values() if node.parents]
        if not children or user.window.is_covered:
            return
        user.press("F6")
        user.document.select([rng.choice(children)])
        if not user.window.table_drawer.drawer.isVisible():
            user.press("Ctrl+T")
        editor = user.window.table_drawer.table
        if not editor.view.isVisible():
            return
        user.settle()
        present = editor.model.filter
        column = rng.randrange(len(present.labels.options))
        option = rng.randrange(len(present.labels.options[column]))
        editor.set_filter(present.choosing(column, frozenset({option})))
        user.press("T", *rng.choices(["Shift+Down", "Shift+Right", "Down", "Right", "Ctrl+A", "Ctrl+C"], k=3))
        before = editor.model.node
        hidden = np.setdiff1d(np.arange(len(before.table.rows)), editor.model.filter.rows)
        if user.document.jobs.pending or not editor.view.hasFocus():
            return
        user.type(rng.choice(TEXTS))
        user.press(rng.choice(["Ctrl+V", "Del", "Space"]))
        after = user.network.nodes[before.id]
        np.testing.assert_array_equal(after.table.rows[hidden], before.table.rows[hidden])
        self.tried["Filtered table"] += 1

    def _use_time(self):
        """Scrubs, types a step or their number, drags a delayed arc, or presses a button of the scrubber."""
        user, rng = self.user, self.rng
        scrubber = user.window.scrubber
        roll = rng.random()
        if roll < 0.4:
            ends = [QPoint(rng.randrange(scrubber.slider.width()), 12) for _ in range(2)]
            user.drag(*(user.within(scrubber.slider, end) for end in ends))
        elif roll < 0.6:
            user.press(rng.choice(["PgUp", "PgDown", "Home", "End", "Ctrl+PgUp", "Ctrl+PgDown"]))
        elif roll < 0.72:
            user.click(user.within(rng.choice([scrubber.step, scrubber.count])))
            if isinstance(field := QApplication.focusWidget(), QLineEdit):
                field.selectAll()
            user.type(rng.choice(["1\n", "2\n", "5\n", "12\n", "0\n", "x\n", "3"]))
        elif roll < 0.88 and user.canvas.scene.keys:
            scene = user.canvas.scene
            tail, head = rng.choices(scene.keys, k=2)
            is_in_sight = all(user.canvas.visible_area().contains(scene.rect(key)) for key in (tail, head))
            if is_in_sight and (handles := scene.handles(tail)):
                user.hover(user.on_scene(scene.rect(tail).center()))
                user.drag(user.on_scene(handles[0]), user.on_scene(scene.rect(head).center()))
        else:
            user.click(user.within(rng.choice(scrubber.findChildren(QToolButton))))
        self.tried["Time"] += 1

    def _use_groups(self):
        """Makes a group, or opens, closes, drags or drops something on one."""
        user, rng = self.user, self.rng
        canvas, scene = user.canvas, user.canvas.scene
        cards = [user.on_scene(scene.rect(key).center()) for key in scene.cards_in(canvas.visible_area())]
        tabs = [label for label in canvas.frame().group_labels if label.is_tab]
        roll = rng.random()
        if roll < 0.3 or not (cards or tabs):
            items = [*scene.keys, *scene.frames]
            user.document.select(rng.sample(items, min(len(items), rng.randint(1, 3))))
            user.press("Ctrl+G", rng.choice(["Return", "Esc"]), rng.choice(["Shift+O", "Right"]))
        elif cards and roll < 0.5:
            user.double_click(rng.choice(cards))
        elif cards and (roll < 0.65 or not tabs):
            user.drag(self._somewhere(), rng.choice(cards))
        elif roll < 0.85:
            user.click(user.within(canvas.viewport(), rng.choice(tabs).button.center().toPoint()))
        else:
            title = rng.choice(tabs).box.topLeft().toPoint() + QPoint(9, 9)
            user.drag(user.within(canvas.viewport(), title), self._somewhere())
        self.tried["Groups"] += 1

    def _run_a_command(self):
        """Often one that the last move has just made possible."""
        user, rng = self.user, self.rng
        before = {each.text for each in user.window.menus.commands()}
        if (roll := rng.random()) < 0.4:
            user.document.select(
                rng.sample(items := [*user.network.nodes, *user.canvas.scene.arcs], min(len(items), 1))
            )
        elif roll < 0.5:
            user.press("Ctrl+Z")
        commands = [each for each in user.window.menus.commands() if not each.text.startswith(ENDS_THE_RUN)]
        if commands:
            [command] = rng.choices(commands, [1 if each.text in before else 4 for each in commands])
            command.run()
            self.tried[command.text] += 1

    def _somewhere(self):
        user, rng = self.user, self.rng
        scene, viewport, covered = user.canvas.scene, user.canvas.viewport(), user.window.is_covered
        if covered or rng.random() < 0.55:
            area = user.window.centralWidget() if covered or rng.random() < 0.1 else user.window.panel
            if user.window.table_drawer.drawer.isVisible() and rng.random() < 0.3:
                area = user.window.table_drawer.drawer
            parts = area.findChildren(QWidget)
            if leaves := [
                each for each in parts if not each.visibleRegion().isEmpty() and not each.findChild(QWidget)
            ]:
                widget = rng.choices(leaves, [1 if each.inherits("QLabel") else 5 for each in leaves])[0]
                area = widget.visibleRegion().boundingRect()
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

    def _move_house(self):
        """Closes the window, with whatever is going on in it, and carries on in another."""
        self._close_menus()
        old, new = self.user.window, self.user.workspace.new_window()
        new.edit(example(self.rng.choice(EXAMPLES)))
        self._close(old)
        self.user.turn_to(new)
        self.user.release(self.user.at(5, 5))

    def _tidy(self):
        """Commands may have opened windows and pages of help, and a network may have grown out of hand."""
        user = self.user
        user.window.presentation.end()  # The full screen here is smaller than the window.
        others = [each for each in user.workspace.windows if each is not user.window]
        pages = [each for each in user.window.findChildren(QDialog) if each.isVisible()]
        for each in pages:
            each.close()
        for each in others:
            self._close(each)
        if len(user.network.nodes) > 25:
            self._move_house()
        elif (others or pages or not user.window.isActiveWindow()) and not QApplication.activePopupWidget():
            user.window.activateWindow()
            user.settle()

    def _close(self, window):
        while not window.close():
            pass

    def _close_menus(self):
        while menu := QApplication.activePopupWidget():
            menu.close()

    def _answer_dialog(self):
        if isinstance(dialog := QApplication.activeModalWidget(), QMessageBox):
            self.rng.choice(dialog.buttons()).click()
        elif dialog:
            dialog.reject()
        elif (menu := QApplication.activePopupWidget()) and (
            isinstance(menu.parent(), QScrollBar) or isinstance(menu.parent().parent(), QAbstractSpinBox)
        ):
            menu.close()  # Qt's own menus hold up the click that opened them.
