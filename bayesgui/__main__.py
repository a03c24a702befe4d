import sys

from bayesgui.cli import main

sys.exit(main())
