"""The real window, driven by real events: python -m tests.benchmarks.window [--busy] [PART]..."""

import os
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bayesgui
from bayesgui.analysis.highlights import Mode
from bayesgui.app.application import prepare_process
from bayesgui.app.exports import VIEWS
from bayesgui.app.settings import Settings
from bayesgui.app.workspace import Workspace
from bayesgui.canvas.camera import Camera
from bayesgui.canvas.editing.grouping import toggle_group
from bayesgui.canvas.geometry import router
from bayesgui.document import jobs
from bayesgui.document.editing import commands
from bayesgui.document.view_state import Page
from bayesgui.model import Group
from bayesgui.model.edits import arrangement, findings, grouping, numbers
from bayesgui.panels.data.preview import Outcome, Preview
from bayesgui.panels.data.testing import TestingSection
from bayesgui.panels.table.section import TableSection
from tests.benchmarks.commands import seconds_of
from tests.benchmarks.generated import grid, sparse
from tests.support.networks import CORPUS, build

LEFT, MIDDLE, NONE = Qt.LeftButton, Qt.MiddleButton, Qt.NoModifier


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.clock = time.process_time  # It counts the workers too, and no other program.
        self.canvas_size = (1600, 1000)
        self.workspace = Workspace(Settings(folder / "settings.json"), folder / "drafts")
        self.window = self.workspace.start()
        self.window.panel.build_ahead(Page.WHY, 0)
        self.canvas = self.window.canvas
        self.document = self.window.document
        self.handle = self.window.windowHandle()

    def open(self, path):
        self.window.edit(bayesgui.Network())
        self.workspace.open(self.window, path)
        self.settle()
        view = self.canvas.viewport()
        width, height = self.canvas_size
        self.window.resize(
            self.window.width() + width - view.width(), self.window.height() + height - view.height()
        )
        self.rest(0.3)

    def load(self, name):
        self.open(CORPUS / "bnlearn" / f"{name}.bif.gz")
        return list(self.document.network.nodes.values())

    def saved(self, network):
        bayesgui.save(network, path := self.folder / f"{id(network)}.bayesgui")
        return path

    def until(self, condition):
        deadline = time.perf_counter() + 300
        while not condition():
            assert time.perf_counter() < deadline
            QApplication.processEvents()
            time.sleep(0.0002)
        QApplication.processEvents()

    def settle(self):
        self.until(lambda: not self.document.jobs.pending)

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def timed(self, act, condition=None):
        """Milliseconds from the event to the repainted answer."""
        start = self.clock()
        act()
        self.until(condition or (lambda: not self.document.stale))
        return 1000 * (self.clock() - start)

    def place(self, point):
        return self.canvas.viewport().mapTo(self.window, self.canvas.camera.transform.map(point).toPoint())

    def look_at(self, key, scale):
        self.canvas.look_through(
            Camera.showing(self.canvas.scene.rect(key).center(), QPointF(*self.canvas_size) / 2, scale)
        )
        self.rest(0.05)

    def clicking(self, node, rank=0):
        """Look at a node, let all come to rest, and return a click on its likeliest state or a later one."""
        QTest.mouseMove(self.handle, QPoint(3, 3))
        self.look_at(node.id, 0.5)
        self.canvas.ripple.stop()
        self.rest(0.2)
        belief = self.document.answer.posterior(node)
        possible = [state for state in np.argsort(-belief, kind="stable").tolist() if belief[state]]
        row = self.canvas.scene.row_rect(node.id, possible[: rank + 1][-1])
        return partial(QTest.mouseClick, self.handle, LEFT, NONE, self.place(row.center()))

    def dragged(self, start, button, step):
        QTest.mousePress(self.handle, button, NONE, start)
        times = [self.timed(lambda i=i: QTest.mouseMove(self.handle, start + step * i)) for i in range(3, 43)]
        QTest.mouseRelease(self.handle, button, NONE, start + step * 42)
        return times

    def zoomed(self):
        """Time steps in and out that never come back to a scale, for which pictures would have been kept."""
        factors = [1.05 if step % 10 < 5 else 1 / 1.049 for step in range(40)]
        return [self.timed(partial(self.canvas.zoom, factor)) for factor in factors]

    def watch(self, what, act):
        """Print a job's seconds of processor time, and its longest stall without and with the workers."""
        beats, timer = [], QTimer(interval=2)

        def beat():
            beats.append((time.thread_time(), time.process_time(), time.perf_counter()))

        timer.timeout.connect(beat)
        timer.start()
        beat()
        act()
        # A bootstrap goes on beside whatever the user does next.
        self.until(lambda: all(job.lane == "bootstrap" for job in self.document.jobs.pending))
        beat()
        timer.stop()
        gaps = 1000 * np.diff(beats, axis=0)
        own, with_workers = gaps[:, 0].max(), gaps[:, 1:].min(axis=1).max()
        print(f"| {what} | {gaps[:, 1].sum() / 1000:.1f} | {own:.0f} | {with_workers:.0f} |", flush=True)


def report(what, times):
    print(f"| {what} | {np.median(times):.1f} | {np.percentile(times, 95):.1f} |", flush=True)


class FirstPaint(QObject):
    """Notes when the canvas has first painted a fresh answer or highlight, before what follows from it."""

    def __init__(self, bench, subject="answer"):
        super().__init__()
        self.current = partial(getattr, bench.document, subject)
        self.bench, self.earlier, self.end = bench, None, bench.clock()
        bench.canvas.viewport().installEventFilter(self)

    def eventFilter(self, _viewport, event):
        document = self.bench.document
        if event.type() != QEvent.Paint or self.end or document.stale or self.current() is self.earlier:
            return False
        self.bench.canvas.paintEvent(event)
        self.end = self.bench.clock()
        return True

    def timed(self, act):
        self.earlier, self.end, start = self.current(), None, self.bench.clock()
        act()
        self.bench.until(lambda: self.end)
        return 1000 * (self.end - start)


def clicks(bench):
    first_paint = FirstPaint(bench)
    for name in ("alarm", "hepar2", "win95pts", "munin"):
        nodes = bench.load(name)
        for selected in (False, True):
            times = []
            bench.document.select([nodes[len(nodes) // 2].id] * selected)
            for node in np.random.default_rng(1).permutation(np.array(nodes, dtype=object))[:12]:
                times.append(first_paint.timed(bench.clicking(node)))
                bench.settle()
            assert len(bench.document.network.evidence) >= 10
            report(f"Click to repainted bars, {name}{', a node selected' * selected}", times)
            commands.clear_evidence(bench.document)
            bench.settle()


def accounts(bench):
    explanation = bench.document.analyses.explanation
    for name in ("alarm", "hepar2", "munin"):
        nodes, times = bench.load(name), []
        for selected in (False, True):
            bench.document.select([nodes[len(nodes) // 2].id] * selected)
            for node in np.random.default_rng(2).permutation(np.array(nodes, dtype=object))[:10]:
                click = bench.clicking(node, rank=1)  # The likeliest state often moves nothing.
                times.append(bench.timed(click, lambda: not bench.document.stale and explanation.fresh))
                assert explanation.value and bench.window.panel.page is Page.WHY
                bench.settle()
            commands.clear_evidence(bench.document)
            bench.settle()
        report(f"Click to the repainted headline, reason and routes, {name}", times)


def laptop(bench):
    """The clicks again, on the canvas that a window of 1280×720 has."""
    large, bench.canvas_size = bench.canvas_size, (900, 590)
    print("| In a window of 1280×720 | | |")
    clicks(bench)
    accounts(bench)
    bench.canvas_size = large


def edits(bench):
    nodes = bench.load("hepar2")
    bench.document.apply("", lambda network: findings.toggle_state(network, nodes[-1].id, 0))
    bench.document.select([nodes[0].id])
    bench.window.panel.show_page(Page.SELECTION)
    bench.rest(0.3)
    slider = bench.window.panel.section(TableSection).slider
    start = slider.mapTo(
        bench.window, QPoint(8 + round((slider.width() - 16) * slider.value() / 1000), slider.height() // 2)
    )
    report("A step of the slider, hepar2", bench.dragged(start, LEFT, QPoint(3, 0)))
    assert bench.document.history.done[-1].label == "Slide probability"
    bench.load("alarm")
    order, times = bench.document.network.nodes.dag.order, []
    for arc in zip(order[:12], order[-12:], strict=True):
        times.append(bench.timed(lambda arc=arc: commands.add_arc(bench.document, arc)))
        bench.document.undo()
        bench.settle()
    report("Adding an arc, alarm", times)


def frames(bench):
    """Time munin where it is most crowded. A dragged node is selected, so its Markov blanket is lit."""
    nodes = bench.load("munin")
    bench.canvas.scene.route(np.inf)
    bench.document.set_mode(Mode.BLANKET)
    centres = (bench.canvas.scene.boxes[:, :2] + bench.canvas.scene.boxes[:, 2:]) / 2
    crowding = (abs(centres[:, None] - centres) < (2000, 1200)).all(axis=2).sum(axis=1)
    key = bench.canvas.scene.keys[crowding.argmax()]
    first_paint = FirstPaint(bench, "highlight")
    for scale in (0.06, 0.14, 0.25, 0.35, 0.5, 0.71, 1.0, 2.0):
        bench.document.select([])
        bench.look_at(key, scale)
        report(
            f"Pan at {scale:.0%}",
            bench.dragged(bench.place(bench.canvas.scene.rect(key).center()), MIDDLE, QPoint(9, 4)),
        )
        bench.look_at(key, scale)
        report(f"Zoom at {scale:.0%}", bench.zoomed())
        QTest.mouseMove(bench.handle, QPoint(3, 3))
        bench.rest(0.3)  # The cards are painted sharply once the zoom is over, which is no part of a drag.
        grip = bench.place(bench.canvas.scene.rect(key).topLeft() + QPointF(50, 16))
        report(f"Drag at {scale:.0%}", bench.dragged(grip, LEFT, QPoint(5, 3)))
        bench.document.undo()
        QTest.mouseMove(bench.handle, QPoint(3, 3))
        for what, timed in (("Highlight", first_paint.timed), ("Highlight and panel", bench.timed)):
            times = []
            for mode in (Mode.SEPARATION, Mode.BLANKET):
                bench.document.set_mode(mode)
                for node in nodes[::52]:
                    times.append(timed(partial(bench.document.select, [node.id])))
                    bench.settle()
            report(f"{what} at {scale:.0%}", times)


def in_groups(network):
    """Return the network in groups of about 13 nodes, and those in groups of four, arranged and closed."""
    order = network.nodes.dag.order
    outer = [Group(f"Limb {number}", closed=True) for number in range(20)]
    inner = [Group(f"Muscle {number}", closed=True) for number in range(80)]
    by_place = sorted(order, key=lambda key: network.nodes[key].name)
    owners = {key: inner[place * 80 // len(order)].id for place, key in enumerate(by_place)}
    owners |= {group.id: outer[number // 4].id for number, group in enumerate(inner)}
    grouped = replace(network, groups={group.id: group for group in (*outer, *inner)})
    grouped = grouping.with_owners(grouped, owners)
    return arrangement.rearranged(grouped, arrangement.arranged_positions(grouped))


def groups(bench):
    """Time munin in 100 groups. The times are this thread's CPU time, which other programs do not add to."""
    bench.load("munin")
    canvas, document = bench.canvas, bench.document
    bench.open(bench.saved(in_groups(document.network)))
    bench.clock = time.thread_time
    every = list(document.network.groups)
    for state, opened in (("closed", []), ("inner closed", every[:20]), ("open", every)):
        document.apply("", partial(grouping.set_closed, keys=opened, closed=False))
        canvas.scene.route(np.inf)
        keys = canvas.scene.keys
        centres = (canvas.scene.boxes[:, :2] + canvas.scene.boxes[:, 2:]) / 2
        key = keys[(abs(centres[:, None] - centres) < (2000, 1200)).all(axis=2).sum(axis=1).argmax()]
        for scale in (0.06, 0.14, 0.25, 0.35, 0.5, 1.0):
            bench.look_at(key, scale)
            middle = bench.place(canvas.scene.rect(key).center())
            report(f"Pan at {scale:.0%}, {state}", bench.dragged(middle, MIDDLE, QPoint(9, 4)))
            bench.look_at(key, scale)
            report(f"Zoom at {scale:.0%}, {state}", bench.zoomed())
            bench.look_at(key, scale)
            grip = bench.place(canvas.scene.rect(key).topLeft() + QPointF(50, 16))
            before = document.network
            report(f"Drag at {scale:.0%}, {state}", bench.dragged(grip, LEFT, QPoint(5, 3)))
            if document.network is not before:
                document.undo()
            canvas.scene.route(np.inf)
    toggles = [partial(toggle_group, canvas, key) for key in every[20:30] for _ in range(2)]
    report("Closing or opening one group", [bench.timed(toggle) for toggle in toggles])
    bench.clock = time.process_time


def panels(bench):
    for name in ("alarm", "munin"):
        nodes, document = bench.load(name), bench.document
        for node in nodes[3::7][:5]:
            document.apply(
                "",
                lambda n, node=node: findings.toggle_state(
                    n, node.id, int(bench.document.answer.posterior(node).argmax())
                ),
            )
            bench.settle()
        some = nodes[:: len(nodes) // 9]

        def done():
            return not bench.document.jobs.pending

        for page in (Page.WHY, Page.STRUCTURE, Page.BAYES_RULE):
            bench.window.panel.show_page(page)
            times = [bench.timed(lambda node=node: bench.document.select([node.id]), done) for node in some]
            report(f"{page.label}, {name}", times)
        bench.window.panel.show_page(Page.SELECTION)
        report(
            f"Paths, {name}",
            [
                bench.timed(lambda n=n, first=nodes[1]: bench.document.select([n.id, first.id]), done)
                for n in some
            ],
        )
    parents = {**{name: [] for name in "ABCDE"}, "Z": list("ABCDE")}
    bench.open(bench.saved(build(parents, {**dict.fromkeys("ABCDE", 10), "Z": 2}, np.random.default_rng(0))))
    bench.document.select([bench.document.network.nodes.named("Z").id])
    bench.window.table_drawer.edit_table()
    bar = bench.window.table_drawer.table.view.verticalScrollBar()
    report("Scrolling 100,000 rows", [bench.timed(lambda i=i: bar.setValue(i * 60_000)) for i in range(40)])


STALL_HEADINGS = "\n| Job | Seconds | Window's thread, ms | With workers, ms |\n|---|---|---|---|"


def stalls(bench):
    print(STALL_HEADINGS)
    document, watch = bench.document, bench.watch

    def watch_opening(name, path):
        bench.window.edit(bayesgui.Network())
        bench.settle()
        watch(f"Opening {name}", partial(bench.workspace.open, bench.window, path))
        return list(document.network.nodes)

    def watch_edits(key, what):
        watch(f"{what}: selecting", partial(document.select, [key]))
        watch(
            f"{what}: a finding",
            partial(document.apply, "", partial(findings.toggle_state, key=key, state=0)),
        )
        row = np.eye(len(document.network.nodes[key].states))[0]
        watch(f"{what}: a number", partial(document.apply, "", lambda n: numbers.set_rows(n, key, 0, row)))
        watch(f"{what}: saving", bench.window.saver.save)

    for name in ("diabetes", "link", "munin1", "munin"):
        watch_opening(name, CORPUS / "bnlearn" / f"{name}.bif.gz")
    for view in (VIEWS["png"], VIEWS["svg"], VIEWS["pdf"]):
        write = partial(document.jobs.submit, "write", done=len, failed=print)
        watch(
            f"{view.label}, munin",
            partial(document.jobs.submit_steps, "", view.steps(document), write, print),
        )
    watch_opening("a grid of 40×40", bench.saved(grid(40)))
    watch_opening("1,000 nodes", bench.saved(sparse(1000)))
    keys = watch_opening("10,000 nodes", bench.saved(sparse(10_000)))
    watch_edits(keys[5000], "10,000 nodes")
    watch("10,000 nodes: an arc", partial(commands.add_arc, document, (keys[10], keys[6000])))
    sizes = dict(zip("ABCDEFGZ", (10, 10, 10, 10, 10, 6, 3, 2), strict=True))
    wide = build({**{name: [] for name in "ABCDEFG"}, "Z": list("ABCDEFG")}, sizes, np.random.default_rng(0))
    keys = watch_opening("a table of 1.8 million rows", bench.saved(wide))
    watch_edits(keys[-1], "That table")


def pages(bench):
    print(STALL_HEADINGS)
    watch = bench.watch
    for node in bench.load("munin")[3::7][:5]:
        state = int(bench.document.answer.posterior(node).argmax())
        bench.document.apply("", partial(findings.toggle_state, key=node.id, state=state))
        bench.settle()
    for page in (Page.STRUCTURE, Page.LIKELIEST, Page.CHECKS, Page.SENSITIVITY, Page.STRENGTH, Page.CONFLICT):
        watch(f"{page.label}, munin", partial(bench.window.panel.show_page, page))
    bench.window.panel.show_page(Page.SELECTION)
    alarm = bayesgui.load(CORPUS / "bnlearn" / "alarm.bif.gz")
    bayesgui.sample(alarm, 1_000_000, seed=1).save(file := bench.folder / "million.csv")
    bench.window.edit(bayesgui.Network())
    watch("Previewing a million rows", partial(bench.workspace.open, bench.window, file))
    watch("Learning a network from them", partial(bench.window.findChild(Preview).closed.emit, Outcome.LEARN))
    assert len(bench.document.network.names) == 37
    watch("Testing it in five folds", bench.window.panel.reveal(TestingSection)._test)


START = """
import os
from bayesgui.cli import main
from bayesgui.widgets.lists import LinkList
LinkList.paintEvent = lambda *_: os._exit(0)
main([])
"""


def start_up(bench):
    env = {**os.environ, "XDG_DATA_HOME": str(bench.folder)}
    report("Start to the first painted window", [1000 * seconds_of("-c", START, env=env) for _ in range(5)])


def allow_for_other_programs():
    """Stretch the window's waits, which on a busy computer would run out and so cause more frames."""
    await_briefly = jobs.Jobs.await_briefly
    jobs.Jobs.await_briefly = lambda self, lane, seconds: await_briefly(self, lane, 5 * seconds)
    jobs._SECONDS_FOR_PAINTING *= 5
    router._REST_MS *= 5


if __name__ == "__main__":
    if "--busy" in sys.argv:
        sys.argv.remove("--busy")
        allow_for_other_programs()
    prepare_process(application := QApplication([]))
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        bench.rest(0.5)
        print("| What | Median, ms | 95th percentile, ms |\n|---|---|---|")
        for part in (start_up, clicks, accounts, laptop, edits, frames, groups, panels, stalls, pages):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(bench)
        bench.window.edit(bayesgui.Network())
        bench.window.close()
