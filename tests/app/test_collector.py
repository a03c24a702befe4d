import gc
import threading
import weakref
from itertools import count
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QObject

from bayesgui.app import collector, headless
from bayesgui.document import Origin
from tests.support.networks import example


class Circle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def tick(application, monkeypatch):
    """A function that lets ticks pass, in each of which the program uses this many seconds."""
    clock = SimpleNamespace(process_time=lambda: 0)
    monkeypatch.setattr(collector, "time", clock)
    owner = QObject()
    made = collector.Collector(owner)

    def let_pass(ticks, seconds):
        clock.process_time = count(clock.process_time(), seconds).__next__
        for _ in range(ticks):
            made._tick()

    yield let_pass
    gc.unfreeze()
    gc.enable()


def old_garbage(searches):
    """Return a reference to a circle that was dropped after this many searches of the younger objects."""
    gc.collect()
    circle = Circle()
    for _ in range(searches):
        gc.collect(1)
    return weakref.ref(circle)


def test_young_garbage_goes_while_the_program_is_busy(tick):
    circles = [weakref.ref(Circle()) for _ in range(gc.get_threshold()[0])]
    tick(1, seconds=0.05)
    assert not any(circle() for circle in circles)


def test_free_memory_is_given_back_once_in_each_rest(tick, monkeypatch):
    calls = []
    monkeypatch.setattr(collector, "give_back_free_memory", lambda: calls.append(None))
    for rests in range(2):
        tick(100, seconds=0.05)
        assert len(calls) == rests
        tick(200, seconds=0)
    assert len(calls) == 2


def test_old_garbage_waits_for_a_rest_unless_it_is_long_overdue(tick):
    circle = old_garbage(searches=20)
    tick(100, seconds=0.05)
    assert circle()
    tick(100, seconds=0)
    assert not circle()
    circle = old_garbage(searches=200)
    tick(3, seconds=0.05)
    assert not circle()


def test_a_script_that_makes_a_page_collects_on_no_worker(application):
    """A worker that collected would destroy Qt objects there, and the script would crash."""
    threads = []

    def note_thread(_phase, _details):
        threads.append(threading.current_thread())

    gc.callbacks.append(note_thread)
    thresholds = gc.get_threshold()
    gc.set_threshold(20, 1000, 1000)
    try:
        headless.page_or_report(example("computer-failure"), Origin("Computer"), ".html")
    finally:
        gc.callbacks.remove(note_thread)
        gc.set_threshold(*thresholds)
    assert set(threads) == {threading.main_thread()} and gc.isenabled()
