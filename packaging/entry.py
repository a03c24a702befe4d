"""Where the installed program starts."""

import multiprocessing
import sys

if __name__ == "__main__":
    multiprocessing.freeze_support()  # Large layouts and the bootstrap run in a second copy of the program.
    from bayesgui.cli import main

    sys.exit(main())
