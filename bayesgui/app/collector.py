"""Runs Python's cycle collector on the GUI thread, at moments when nobody feels it."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QTimer

from bayesgui.app.heap import give_back_free_memory

# A search of young objects takes about a tenth of the time in which a busy worker made them.
_TICK_MS = 50
# The program is at rest if it uses less than this share of a core, for this many ticks.
_RESTING_SHARE = 0.1
_RESTING_TICKS = 60
# A search of all objects waits for a rest, until it is this many times overdue.
_MOST_OVERDUE = 10


class Collector(QObject):
    """Collects garbage from a timer, for as long as its owner lives.

    Left to itself, Python may collect on a worker and destroy Qt objects there.
    """

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self._processor_time = time.process_time()
        self._quiet_ticks = 0
        gc.disable()
        gc.freeze()
        timer = QTimer(self, interval=_TICK_MS)
        timer.timeout.connect(self._tick)
        timer.start()

    def _tick(self) -> None:
        before, self._processor_time = self._processor_time, time.process_time()
        is_quiet = self._processor_time - before < _RESTING_SHARE * _TICK_MS / 1000
        self._quiet_ticks = self._quiet_ticks + 1 if is_quiet else 0
        collect_what_is_due(is_resting=self._quiet_ticks >= _RESTING_TICKS)
        if self._quiet_ticks == _RESTING_TICKS:
            give_back_free_memory()


def collect_what_is_due(is_resting: bool = False) -> None:
    """Search the generations that Python would have searched by now."""
    limits = list(gc.get_threshold())
    if not is_resting:
        limits[-1] *= _MOST_OVERDUE
    due = [generation for generation, count in enumerate(gc.get_count()) if count > limits[generation]]
    if due:
        gc.collect(max(due))


@contextmanager
def collecting_by_hand() -> Iterator[None]:
    """Keep workers from collecting for a while, in a script that has no `Collector`."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
