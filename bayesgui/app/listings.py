"""Menu entries that depend on the moment, such as the recent files and the selected node's states."""

from collections.abc import Collection
from functools import cache, partial
from pathlib import Path

from bayesgui.app.requests import Requests
from bayesgui.app.settings import Settings
from bayesgui.document import Document
from bayesgui.document.editing import commands
from bayesgui.formats.native.drawing import read_drawing
from bayesgui.lessons import lesson
from bayesgui.model import FindingKind, Kind, Network
from bayesgui.resources import resource
from bayesgui.widgets.lists import ListEntry


def recent_files(settings: Settings, requests: Requests) -> list[ListEntry]:
    return files(settings.recent_files(), requests)


def files(paths: list[Path], requests: Requests) -> list[ListEntry]:
    return [ListEntry(path.name, partial(requests.open_file.emit, path), str(path.parent)) for path in paths]


def examples(requests: Requests) -> list[ListEntry]:
    entries = []
    for path, network in bundled_examples().items():
        first_line = network.description.split("\n")[0]
        entries.append(ListEntry(network.title, partial(requests.open_example.emit, path), first_line))
    return entries


def lessons(requests: Requests) -> list[ListEntry]:
    return [
        ListEntry(script.title, partial(requests.open_file.emit, path), script.summary)
        for path, script in _bundled_lessons().items()
    ]


def scenarios(document: Document) -> list[ListEntry]:
    return [
        ListEntry(name, partial(commands.enter_scenario, document, name))
        for name in document.network.scenarios
    ]


def states(document: Document, finding_kind: FindingKind, node_kinds: Collection[Kind]) -> list[ListEntry]:
    """Return entries that toggle a finding on each state of the selected node, if it is of these kinds."""
    node = document.selected_copy
    if node is None or node.kind not in node_kinds or node.is_quantity or document.network.is_graph:
        return []
    return [
        ListEntry(name, partial(commands.toggle_state, document, node.id, state, finding_kind))
        for state, name in enumerate(node.states)
    ]


@cache
def bundled_examples() -> dict[Path, Network]:
    """Return the drawings of the examples, in the order in which `examples` lists them."""
    paths = sorted(resource("examples").glob("*.bayesgui"))
    return {path: read_drawing(path.read_text("utf-8")) for path in paths}


@cache
def _bundled_lessons() -> dict[Path, lesson.Script]:
    return {path: lesson.read_script(path) for path in lesson.bundled()}
