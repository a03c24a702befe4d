"""The licences of the libraries that the program runs on.

The installers' build also runs this file, by itself, so it imports only Python's own library.
"""

import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from importlib.metadata import Distribution

# Qt has a notice of its own. pyqtgraph brings colorama, and Beautiful Soup soupsieve and typing-extensions.
LIBRARIES = (
    *("beautifulsoup4", "colorama", "graphlay", "lark", "msgspec", "networkx", "numpy", "pyqtgraph"),
    *("python-calamine", "scipy", "soupsieve", "tqdm", "typing-extensions", "xlrd", "XlsxWriter"),
)
_QT = """Qt and Qt for Python are used under the GNU Lesser General Public License, version 3, which
follows with the General Public License that it builds on. They are separate, unmodified files,
and you may replace them. Their source is at https://download.qt.io, and the parts of Qt that
others wrote are credited at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""
_PAGE_BREAK = "\n\f\n"


class Notice(NamedTuple):
    """A library's name and version, and its licence. The text is empty if the library came without one."""

    title: str
    text: str


def installed_notices(texts: Path) -> Iterator[Notice]:
    """Yield a notice for each library as it is installed. `texts` has the licences that some do not bring."""
    qt_texts = [_QT, read(texts / "LGPL-3"), read(texts / "GPL-3")]
    yield Notice(f"Qt and Qt for Python {_installed('PySide6-Essentials').version}", "\n\n".join(qt_texts))
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    python_texts = [read(path) for home in homes for path in home.glob("LICENSE*.txt")]
    yield Notice(f"Python {sys.version.split()[0]}", "".join(python_texts[:1]))
    yield Notice("Lucide icons", read(texts / "Lucide"))
    for name in LIBRARIES:
        yield library_notice(name, texts)


def _installed(name: str) -> "Distribution":
    from importlib.metadata import distribution  # It is slow to import, and only the About box needs it.

    return distribution(name)


def library_notice(name: str, texts: Path) -> Notice:
    library = _installed(name)
    paths = [
        Path(file.locate())
        for file in library.files or ()
        if ".dist-info" in str(file) and file.name.upper().startswith(("LICEN", "COPYING"))
    ]
    expressions = library.metadata.get_all("License-Expression", [])
    if not paths and any("Apache-2.0" in expression for expression in expressions):
        paths = [texts / "Apache-2.0"]
    # A library's own licence comes before those of its parts, which lie in deeper folders.
    paths.sort(key=lambda path: len(path.parts))
    return Notice(f"{name} {library.version}", "\n\n".join(map(read, paths)))


def joined(notices: Iterable[Notice]) -> str:
    """Return the notices as one text, with a page for each under its underlined title."""
    pages = [f"{title}\n{'=' * len(title)}\n\n{text.strip()}\n" for title, text in notices]
    return _PAGE_BREAK.join(page.replace("\f", "") for page in pages)


def split(text: str) -> list[Notice]:
    """Return the notices in a text that `joined` made."""
    pages = [page.split("\n", 3) for page in text.split(_PAGE_BREAK)]
    return [Notice(title, body) for title, _underline, _gap, body in pages]


def read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
