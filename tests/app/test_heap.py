import subprocess
import sys

import pytest

# Four workers allocate at the same time, and then glibc lists its heaps.
EDITOR = """
import ctypes, threading
from bayesgui.app import application
program = application.Application()
together = threading.Barrier(4)
workers = [threading.Thread(target=lambda: (bytearray(10_000), together.wait())) for _ in range(4)]
def heaps():
    ctypes.CDLL(None).malloc_stats()
    ctypes.CDLL(None).perror(b"end")
heaps()
for worker in workers:
    worker.start()
for worker in workers:
    worker.join()
heaps()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only glibc keeps a heap for each thread.")
def test_workers_get_no_heaps_of_their_own():
    listing = subprocess.run(
        [sys.executable, "-c", EDITOR], capture_output=True, text=True, check=True
    ).stderr
    before, after, _ = (part.count("Arena ") for part in listing.split("end:"))
    assert after == before > 0
