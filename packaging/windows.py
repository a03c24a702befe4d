"""A per-user setup.exe, built on Windows or under Wine."""

import json
import os
import shutil
import sys
from pathlib import Path

import bundle
from bundle import ASSETS, BUILD, DIST, FILES, OTHER_EXTENSIONS, run
from PySide6.QtGui import QImage, QPainter

from bayesgui.version import __version__

# PyInstaller fails on 3.12 under Wine 8.
_PYTHON_UNDER_WINE = "3.11"


def build() -> None:
    program = (_freeze_here() if os.name == "nt" else _freeze_under_wine()) / "bayesgui"
    bundle.show_licences(program, program)
    makensis = shutil.which("makensis") or shutil.which("makensis", path=r"C:\Program Files (x86)\NSIS")
    if makensis is None:
        sys.exit("This needs NSIS. Install it with: winget install NSIS.NSIS")
    extensions = ASSETS / "extensions.nsh"
    extensions.write_text(
        "".join(f'!insertmacro ${{EACH}} "{end}"\n' for ends in OTHER_EXTENSIONS.values() for end in ends)
    )
    setup = DIST / f"bayesgui-{__version__}-setup.exe"
    facts = {
        "VERSION": __version__,
        "PROGRAM": program,
        "ICON": ASSETS / "bayesgui.ico",
        "PICTURE": _wizard_picture(),
        "EXTENSIONS": extensions,
        "SETUP": setup,
    }
    run(makensis, "-V2", *(f"-D{name}={value}" for name, value in facts.items()), FILES / "setup.nsi")
    bundle.announce(setup)


def _wizard_picture() -> Path:
    image, path = QImage(164, 314, QImage.Format.Format_RGB888), ASSETS / "wizard.bmp"
    image.fill("#e8effd")
    with QPainter(image) as painter:
        painter.drawImage(34, 40, QImage.fromData(bundle.png(96)))
    image.save(str(path))
    return path


def _freeze_here() -> Path:
    return bundle.freeze("windows", bundle.own_python())


def _freeze_under_wine() -> Path:
    bundle.need_packages("wine", "wine64", "nsis")
    if not shutil.which("micromamba"):
        sys.exit("Building for Windows on Linux needs micromamba, to fetch a Windows Python.")
    python = BUILD / "windows-python"
    prefix = BUILD / "wine"
    licences = bundle.fresh(BUILD / "windows-licences")
    if not (python / "python.exe").exists():
        run(
            "micromamba",
            "create",
            "-qy",
            "-p",
            python,
            "--platform",
            "win-64",
            "-c",
            "conda-forge",
            f"python={_PYTHON_UNDER_WINE}",
        )
    for clashing in ("lib", "bin"):  # with Lib, where case does not count
        shutil.rmtree(python / clashing, ignore_errors=True)
    records = [json.loads(path.read_text()) for path in (python / "conda-meta").glob("*.json")]
    for record in records:
        if (texts := Path(record["extracted_package_dir"]) / "info" / "licenses").is_dir():
            shutil.copytree(texts, licences / f"{record['name']} {record['version']}")
    # pip would read "3.11" as 3.11.0, which is too old for some libraries.
    full_version = next(record["version"] for record in records if record["name"] == "python")
    wheels = ["--platform", "win_amd64", "--python-version", full_version, "--only-binary", ":all:"]
    # pip judges markers by the system that it runs on, so PyInstaller's Windows needs are named.
    run(
        sys.executable,
        "-m",
        "pip",
        *bundle.pip_arguments(),
        "pefile",
        "pywin32-ctypes",
        *wheels,
        "--target",
        bundle.fresh(python / "Lib/site-packages"),
    )
    wine = {
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEPATH": f"Z:{python};Z:{python / 'Library/bin'}",
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=d;ucrtbase=n,b",
        "BAYESGUI_MORE_LICENCES": f"Z:{licences}",
    }
    if not prefix.exists():
        run("wine", "wineboot", "-i", env=wine)
        run("wine", "winecfg", "-v", "win10", env=wine)
        run("wineserver", "-w", env=wine)
        shutil.copy(python / "ucrtbase.dll", prefix / "drive_c/windows/system32")  # NumPy needs Microsoft's
    # Python does not start under Wine if its output is a file.
    piped = "bash", "-o", "pipefail", "-c", 'wine "$@" 2>&1 | cat', "wine"
    return bundle.freeze("windows", *piped, python / "python.exe", env=wine)
