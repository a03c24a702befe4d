"""The seeds of a long trial. BAYESGUI_SEED gives the first, and BAYESGUI_SECONDS how long they last."""

import faulthandler
import os
import time


def seeds():
    first = seed = int(os.environ.get("BAYESGUI_SEED", "1000"))
    until = time.process_time() + float(os.environ.get("BAYESGUI_SECONDS", "60"))
    while time.process_time() < until:
        faulthandler.dump_traceback_later(120, exit=True)
        yield seed
        seed += 1
    print(f"Seeds {first} to {seed - 1}: ", end="")
