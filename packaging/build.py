"""Builds one system's installers into dist/: python3 packaging/run.py build linux|windows|macos"""

import sys

import bundle
import linux
import macos
import windows

TARGETS = {"linux": linux.build, "windows": windows.build, "macos": macos.build}

if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"Name one target: {', '.join(TARGETS)}.")
    bundle.prepare()
    TARGETS[sys.argv[1]]()
