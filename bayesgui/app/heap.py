"""Keeps the memory that one worker has freed within reach of the others."""

import ctypes
import sys

_M_ARENA_MAX = -8  # This is the option's number in glibc's malloc.h.


def share_one_heap() -> None:
    """Make all threads allocate from the same heap. Call it before any thread starts.

    On Linux each thread otherwise gets its own, which stays as large as its largest job made it. With a
    worker for each analysis, a model with quantities would hold gigabytes that nothing uses.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
