"""The licences of all that the bundle carries. This runs inside PyInstaller, on the target's Python."""

import os
import re
import runpy
import shutil
import subprocess
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from string import Template
from types import SimpleNamespace

from contents import ROOT

# Importing it would load the whole program, with NumPy, which may not run under Wine.
licences = SimpleNamespace(**runpy.run_path(str(ROOT / "bayesgui" / "app" / "help" / "licences.py")))
LIBRARIES = licences.LIBRARIES
_TEXTS = ROOT / "resources" / "licences"
_FILES = ROOT / "packaging" / "files"
_COMMON_LICENCES = Path("/usr/share/common-licenses")


def text(binaries: list[str]) -> str:
    notices = list(_notices(binaries))
    for title, body in notices:
        if not body.strip():
            raise SystemExit(f"{title} brings no licence text.")
    return licences.joined(notices)


def source_offer(qt_version: str) -> str:
    offer = Template(licences.read(_FILES / "source-offer.txt"))
    return offer.substitute(version=qt_version, series=".".join(qt_version.split(".")[:2]))


def _notices(binaries: list[str]) -> Iterator[tuple[str, str]]:
    yield "Offer of source code", source_offer(version("PySide6-Essentials"))
    yield from licences.installed_notices(_TEXTS)
    if any("libicu" in each for each in binaries):  # Qt brings it on Linux, without its licence.
        yield "ICU", licences.read(_FILES / "ICU-licence")
    # Its launcher starts the program. An exception in its licence leaves the bundle free of the GPL.
    yield licences.library_notice("PyInstaller", _TEXTS)
    yield from _debian_notices(_debian_packages(binaries))
    # A Windows Python from conda-forge brings libraries of its own.
    for folder in sorted(Path(os.environ.get("BAYESGUI_MORE_LICENCES", _TEXTS / "none")).glob("*")):
        texts = [licences.read(path) for path in sorted(folder.rglob("*")) if path.is_file()]
        yield folder.name, "\n\n".join(texts)


def _debian_notices(packages: list[str]) -> Iterator[tuple[str, str]]:
    """Each package's copyright file, and then the licences that those only refer to."""
    cited = set()
    for package in packages:
        body = licences.read(Path("/usr/share/doc") / package / "copyright")
        cited.update(re.findall(r"common-licenses/([\w.-]*\w)", body))
        query = ["dpkg-query", "--show", "--showformat=${Version}\\n", package]
        yield f"{package} {subprocess.check_output(query, text=True).split()[0]} (Debian)", body
    for path in sorted({(_COMMON_LICENCES / name).resolve() for name in cited}):
        if path.is_file():
            yield path.name, licences.read(path)


def _debian_packages(binaries: list[str]) -> list[str]:
    copied = [f"*/{Path(each).name}" for each in binaries if each.startswith(("/lib/", "/usr/lib/"))]
    if not (copied and shutil.which("dpkg")):
        return []
    owners = subprocess.run(["dpkg", "-S", *copied], capture_output=True, text=True).stdout
    return sorted({line.split(":")[0] for line in owners.splitlines() if "-linux-gnu/" in line})
