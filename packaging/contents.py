"""What goes into the bundle, and what stays out. This runs inside PyInstaller, on the target's Python."""

import os
import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_REQUIRED = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
# All but Qt, which has a version and a notice of its own.
LIBRARIES = [re.split("[<>=!]", each)[0] for each in _REQUIRED if not each.startswith("PySide6")]
RESOURCES = ("examples", "icons", "lessons", "licences", "page", "style.qss")
_UNUSED_IN_SCIPY = (
    *(
        "cluster",
        "constants",
        "datasets",
        "differentiate",
        "fft",
        "fftpack",
        "integrate",
        "interpolate",
        "io",
    ),
    *("linalg", "misc", "ndimage", "odr", "optimize", "signal", "spatial", "stats"),
)
# readline is GPL. Without Qt's network module and TLS, the program could hardly go online if it tried.
EXCLUDED_MODULES = [
    *("readline", "ssl", "_ssl", "_hashlib", "sqlite3", "tkinter", "curses", "setuptools", "pytest"),
    *("PySide6.QtNetwork", "PySide6.QtUiTools", "PySide6.QtQml", "PySide6.QtQuick"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "matplotlib", "pandas"),
    # Of SciPy, only the special functions and sparse matrices are used.
    *(f"scipy.{part}" for part in _UNUSED_IN_SCIPY),
    *("chardet", "cchardet", "charset_normalizer", "lxml", "html5lib"),  # Beautiful Soup's optional parts
]
_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)|wayland-(shell|decoration)|(imageformats|iconengines)/.*svg"
    r"|printsupport/|platformthemes/.*portal|platforminputcontexts/.*(compose|ibus)"
)
_UNUSED = re.compile(
    r"/translations/|opengl32sw|Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard)|libssl|libcrypto"
)
# Debian 12's copies of these need glibc 2.36. Every Linux has its own.
_FROM_THE_SYSTEM = ("libstdc++.so", "libgcc_s.so", "libexpat.so")

Entry = tuple[str, str, str]  # its place in the bundle, its source, and its kind


def resources() -> list[tuple[str, str]]:
    paths = [ROOT / "docs", *(ROOT / "resources" / name for name in RESOURCES)]
    return [(str(path), f"bayesgui/_resources/{path.name if path.is_dir() else ''}") for path in paths]


def signing_identity() -> str | None:
    return (os.environ.get("MACOS_SIGNING_IDENTITY") or None) if sys.platform == "darwin" else None


def needed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    def wanted(entry: Entry) -> bool:
        place = entry[0].replace("\\", "/")
        unused_plugin = "/plugins/" in place and not _QT_PLUGINS.search(place)
        return not (unused_plugin or _UNUSED.search(place) or place.startswith(_FROM_THE_SYSTEM))

    binaries = list(filter(wanted, binaries))
    if not any("qoffscreen" in place for place, _, _ in binaries):
        raise SystemExit("PyInstaller found none of Qt's plugins, so no window would open. Build again.")
    if sys.platform == "linux":
        binaries = _still_linked(binaries)
    kept = {Path(place).name for place, _, _ in binaries}
    dangling = {
        entry
        for entry in datas
        if sys.platform == "linux" and entry[2] == "SYMLINK" and Path(entry[0]).name not in kept
    }
    return binaries, [entry for entry in datas if wanted(entry) and entry not in dangling]


def _still_linked(binaries: list[Entry]) -> list[Entry]:
    """Drops the libraries that only a dropped plugin needed, such as all of GTK."""
    from PyInstaller.depend.bindepend import get_imports

    roots = [
        entry for entry in binaries if entry[2] == "EXTENSION" or re.search("/plugins/|libpython", entry[0])
    ]
    # Printing uses the system's own CUPS, where there is one.
    sources = [source for place, source, _ in roots if "/printsupport/" not in place]
    linked = {Path(name).name for source in sources for name, _ in get_imports(source)}
    return [entry for entry in binaries if entry in roots or Path(entry[0]).name in linked]
