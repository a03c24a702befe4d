from PySide6.QtWidgets import QTextBrowser, QWidget

from bayesgui.resources import resource
from bayesgui.version import __version__
from bayesgui.widgets.basics import label
from bayesgui.widgets.dialogs import show_page


def show(parent: QWidget) -> None:
    """An installed copy carries other people's libraries, and so their licences."""
    licences, text = resource("licences.txt"), QTextBrowser()
    from_source = "This copy runs from source. Each library's licence is installed with it."
    text.setPlainText(licences.read_text("utf-8") if licences.exists() else from_source)
    summary = "A Bayesian network editor. It is built on Qt for Python, NumPy and the other libraries below."
    show_page(parent, "About bayesgui", label(f"bayesgui {__version__}", "title"), label(summary), text)
