"""All background work goes through here.

Workers touch no Qt object: a timer on the GUI thread collects their results.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from bayesgui.errors import BayesError
from bayesgui.progress import Progress

Result = TypeVar("Result")

_SECONDS_FOR_PAINTING = 0.04
# Workers slow each other down, so an unhurried job gives way to the others for this long.
_SECONDS_FOR_OTHERS = 0.25


class Cancelled(BayesError):
    """The error of a job that was stopped."""

    def __init__(self) -> None:
        super().__init__("You stopped the computation.")


@dataclass(eq=False)
class Job:
    """One piece of work, from when it is submitted until its result is delivered."""

    lane: str
    label: str
    done: Callable[[Any], object]
    failed: Callable[[BayesError], object]
    is_unhurried: bool = False
    future: Future[Any] = field(init=False)
    started: float = field(default_factory=time.monotonic)
    share: float = 0.0
    cancelled: bool = False
    may_begin: threading.Event = field(default_factory=threading.Event)

    def run(self, work: Callable[[Progress], Result]) -> Result:
        """Do the work, on the worker, once it may begin."""
        # The limit is for a program that ends with no more ticks, and would wait for this thread for ever.
        self.may_begin.wait(timeout=1)
        self.report(0.0)
        return work(self.report)

    def report(self, share: float) -> None:
        """Record the share of the work that is done. The worker calls this, and is stopped by Cancelled."""
        if self.cancelled:
            raise Cancelled
        self.share = share


class Jobs(QObject):
    """Runs jobs in named lanes, one at a time in each. A new job replaces those before it in its lane."""

    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pending: list[Job] = []
        self._lanes: dict[str, ThreadPoolExecutor] = {}
        self._closed = False
        self._timer = QTimer(self, interval=4)
        self._timer.timeout.connect(self._tick)

    def submit(
        self,
        lane: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[BayesError], object],
        label: str = "",
        interrupt: bool = True,
        unhurried: bool = False,
    ) -> None:
        """Run `work` on a worker, and later call `done` or `failed` on the GUI thread.

        Without `interrupt`, a job that is already running in the lane may finish and deliver its result.
        A job with a `label` shows its progress in the status bar. An `unhurried` one waits until the window
        has painted and quick jobs are done, and meanwhile the next step of a slider can cancel it at no cost.
        """
        if self._closed:
            return
        for job in self._in_lane(lane):
            if job.future.cancel() or interrupt:
                self._drop(job)
        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1, thread_name_prefix=f"bayesgui {lane}")
        job = Job(lane, label, done, failed, unhurried)
        if not unhurried:
            job.may_begin.set()
        job.future = self._lanes[lane].submit(job.run, work)
        self.pending.append(job)
        self._timer.start()

    def await_briefly(self, lane: str, seconds: float) -> None:
        """Deliver a lane's result now if it comes this soon, so that instant work never looks pending."""
        wait([job.future for job in self._in_lane(lane)], seconds)
        self._collect(lane)

    def forget(self, lane: str) -> None:
        """Stop a lane's jobs, without calling `done` or `failed`."""
        for job in self._in_lane(lane):
            self._drop(job)

    def cancel(self, job: Job) -> None:
        """Stop a job at the user's wish, and call its `failed` with Cancelled."""
        self._drop(job)
        job.failed(Cancelled())

    def finish(self, lane: str) -> None:
        """Drop a lane's jobs, and wait until the running one has ended."""
        self.forget(lane)
        if executor := self._lanes.pop(lane, None):
            executor.shutdown()

    def close(self) -> None:
        """Stop all jobs without waiting for them, and accept no more."""
        self._closed = True
        self._timer.stop()
        for job in list(self.pending):
            self._drop(job)
        for executor in self._lanes.values():
            executor.shutdown(wait=False)

    def _in_lane(self, lane: str) -> list[Job]:
        return [job for job in self.pending if job.lane == lane]

    def _drop(self, job: Job) -> None:
        job.cancelled = True
        job.may_begin.set()
        job.future.cancel()
        self.pending.remove(job)

    def _tick(self) -> None:
        is_busy = not all(job.is_unhurried for job in self.pending)
        for job in self.pending:
            if time.monotonic() - job.started >= (_SECONDS_FOR_OTHERS if is_busy else _SECONDS_FOR_PAINTING):
                job.may_begin.set()
        self._collect()

    def _collect(self, lane: str | None = None) -> None:
        """Deliver the results that are ready, in one lane or in all."""
        # A delivery may submit or drop jobs, so the list is searched anew after each.
        while job := self._first_finished(lane):
            self.pending.remove(job)
            _deliver(job)
        if not self.pending:
            self._timer.stop()
        self.progressed.emit()

    def _first_finished(self, lane: str | None) -> Job | None:
        for job in self.pending:
            if job.future.done() and (lane is None or job.lane == lane):
                return job
        return None


def _deliver(job: Job) -> None:
    try:
        result = job.future.result()
    except BayesError as error:
        job.failed(error)
    except MemoryError:
        job.failed(BayesError("The computer ran out of memory."))
    else:
        job.done(result)
