"""The File menu."""

from bayesgui.app import exports, listings, other_version
from bayesgui.app.action import (
    Action,
    ActionWindow,
    Menu,
    Standard,
    always,
    has_nodes,
    with_numbers,
)
from bayesgui.formats import FORMATS, Format
from bayesgui.panels.versions.bar import STOP


def _export_network(file_format: Format) -> Action:
    return Action(
        f"{file_format.name} ({file_format.extensions[0]})…",
        lambda w: exports.export_network(w.window(), w.document, file_format),
        enabled=has_nodes,
    )


def _export_view(view: exports.View) -> Action:
    return Action(
        f"{view.label}…", lambda w: exports.export_view(w.window(), w.document, view), enabled=has_nodes
    )


def _is_comparing(window: ActionWindow) -> bool:
    return window.document.other_version.theirs is not None


NEW = Action("New", lambda w: w.requests.new_network.emit(), keys=(Standard.New,), enabled=always)
OPEN = Action("Open…", lambda w: w.requests.choose_and_open.emit(), keys=(Standard.Open,), enabled=always)
SAVE = Action("Save", lambda w: w.saver.save(), keys=(Standard.Save,))
FILE = Menu(
    "&File",
    (
        NEW,
        OPEN,
        Menu("Open recent", listing=lambda w: listings.recent_files(w.settings, w.requests)),
        Menu("Open example", listing=lambda w: listings.examples(w.requests)),
        Action(
            "Compare with another version…",
            lambda w: other_version.choose(w.window(), w.document, w.panel),
            enabled=has_nodes,
            keywords="diff differences changes colleague",
        ),
        Action(
            STOP,
            lambda w: other_version.stop(w.document, w.panel),
            shown=_is_comparing,
        ),
        None,
        SAVE,
        Action("Save as…", lambda w: w.saver.save(choose=True), keys=("Ctrl+Shift+S",)),
        Menu(
            "Export",
            (
                Action(
                    "Live page and report…",
                    lambda w: w.handover_files.offer(),
                    enabled=has_nodes,
                    keywords="html web browser pdf",
                ),
                Action(
                    "Worksheet…",
                    lambda w: w.handover_files.offer_worksheet(),
                    enabled=with_numbers(has_nodes),
                    keywords="handout exercise homework quiz students",
                ),
                None,
                *(_export_network(file_format) for file_format in FORMATS if file_format.write),
                None,
                *map(_export_view, exports.VIEWS.values()),
            ),
        ),
        Action(
            "Print…",
            lambda w: exports.print_picture(w.window(), w.document),
            keys=(Standard.Print,),
            enabled=has_nodes,
        ),
        None,
        Action("Close window", lambda w: w.window().close(), keys=("Ctrl+W", Standard.Close), enabled=always),
        Action("Quit", lambda w: w.requests.quit.emit(), keys=("Ctrl+Q",), enabled=always),
    ),
)
