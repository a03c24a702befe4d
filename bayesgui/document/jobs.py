"""All background work goes through here.

Workers touch no Qt object: a timer on the GUI thread collects their results. Painting needs Qt, so it
is written as `Steps`, which the same timer takes a few at a time.
"""

import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from bayesgui.errors import BayesError
from bayesgui.progress import Progress

Result = TypeVar("Result")
# Work for the GUI thread, which yields wherever the window may answer events in between.
Steps = Generator[None, None, Result]

SECONDS_AT_A_TIME = 0.015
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
    steps: Steps[Any] | None = None  # These take the place of a worker.
    future: Future[Any] = field(default_factory=Future)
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

    def take_steps(self, until: float) -> None:
        """Do some of the work on the GUI thread, until this time."""
        try:
            while self.steps and not self.future.done() and time.monotonic() < until:
                next(self.steps)
        except StopIteration as end:
            self.future.set_result(end.value)
        except Exception as error:
            self.future.set_exception(error)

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

    def submit_steps(
        self,
        lane: str,
        steps: Steps[Result],
        done: Callable[[Result], object],
        failed: Callable[[BayesError], object],
        label: str = "",
    ) -> None:
        """Do as `submit` does, but take the steps on the GUI thread, between the window's events."""
        if not self._closed:
            self.forget(lane)
            self.pending.append(Job(lane, label, done, failed, steps=steps))
            self._timer.start()

    def await_lanes(self, prefix: str, seconds: float) -> None:
        """Go on until no lane whose name begins so has a job left, or for this long at most."""
        until = time.monotonic() + seconds
        while any(job.lane.startswith(prefix) for job in self.pending) and time.monotonic() < until:
            time.sleep(0.001)
            self._tick()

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
        if job.steps:
            job.steps.close()
        self.pending.remove(job)

    def _tick(self) -> None:
        is_busy = not all(job.is_unhurried for job in self.pending)
        until = time.monotonic() + SECONDS_AT_A_TIME
        for job in self.pending:
            job.take_steps(until)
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


def at_once(steps: Steps[Result]) -> Result:
    """Take all the steps without a pause, and return their result. They must wait for no job."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: Result = end.value
        return result


def _deliver(job: Job) -> None:
    try:
        result = job.future.result()
    except BayesError as error:
        job.failed(error)
    except MemoryError:
        job.failed(BayesError("The computer ran out of memory."))
    else:
        job.done(result)
