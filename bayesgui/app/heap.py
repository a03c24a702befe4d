"""Keeps the editor from holding memory that its workers have freed. Only Linux needs this."""

import ctypes
import sys

_M_ARENA_MAX = -8  # This is the option's number in glibc's malloc.h.


def share_one_heap() -> None:
    """Make all threads allocate from the same heap. Call it before any thread starts.

    Otherwise each gets its own, which stays as large as its largest job made it. With a worker for each
    analysis, a model with quantities would hold gigabytes that nothing uses.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def give_back_free_memory() -> None:
    """Return the heap's gaps to the system. By itself, the heap only shrinks from its end."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
