"""Work in another process, for what would hold the GIL and so slow the window from a thread."""

import multiprocessing
import os
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from bayesgui.errors import BayesError

Result = TypeVar("Result")

_NICENESS = 10


def results_of(
    work: Callable[[], Iterable[Result]], poll: Callable[[], object], name: str, gives_way: bool = False
) -> Iterator[Result]:
    """Yield the results of `work` as they come, and call `poll` while waiting, which may raise to stop it.

    `work` and its results must pickle. `name` begins the error's sentence if the process dies.
    A process that `gives_way` has a low priority, where the system has such a thing.
    """
    context = multiprocessing.get_context("spawn")
    our_end, worker_end = context.Pipe()
    # A pool will not do, since it would wait for ever on a worker that the system has killed.
    worker = context.Process(target=_serve, args=(worker_end, gives_way), daemon=True)
    with worker_end:
        worker.start()
    try:
        our_end.send(work)
        while True:
            poll()
            if our_end.poll(0.02):
                message = our_end.recv()
                if message is None:
                    return
                yield message
    except (EOFError, ConnectionError):
        raise BayesError(f"{name} stopped before it was done, perhaps for lack of memory.") from None
    finally:
        worker.kill()
        worker.join()
        our_end.close()


def _serve(pipe: "Connection[Any, Any]", gives_way: bool) -> None:
    """Send each result of the work that comes through the pipe, and then None."""
    if gives_way and hasattr(os, "nice"):
        os.nice(_NICENESS)
    work = pipe.recv()
    for result in work():
        pipe.send(result)
    pipe.send(None)
