"""Opening the editor on the text that the canvas shows: names, titles and notes."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSizeF

from bayesgui.canvas.editing.editors import NOTE_FIELD
from bayesgui.canvas.painting.notes import NOTE_WIDTH
from bayesgui.canvas.stage import Stage
from bayesgui.document.editing import naming
from bayesgui.model import Id, Kind, Note
from bayesgui.model.edits import grouping, states

_GROUP_HEADER = QSizeF(250, 34)


def rename(stage: Stage, key: Id, gesture: Hashable = None) -> None:
    """Edit the text that the canvas shows: a note, a title if there is one, or else a node's name.

    `gesture` is given for what was just added, so that adding and naming it are one undo step.
    """
    document = stage.document
    document.view_state.set_unrolled(False)
    if key in stage.scene.hidden:
        stage.open_way_to([key])
    if key in document.network.groups:
        _rename_group(stage, key, gesture)
        return
    if key in document.network.notes:
        edit_note(stage, document.network.notes[key])
        return
    node = document.network.nodes[key]
    stage.naming_begun.emit()

    def keep(text: str) -> bool:
        if key not in document.network:
            return True
        return naming.take_name(document, key, text, gesture)

    header = stage.scene.rect(key)
    header.setHeight(32)
    stage.reveal(header)
    box = stage.camera.transform.mapRect(header).toRect().adjusted(4, 3, -4, 0)
    takes_states = gesture is not None and node.kind is not Kind.UTILITY
    stage.editor.open(box, naming.line_in_view(document, key), keep, takes_states=takes_states)
    if not node.title:
        stage.editor.help_with_formula(document, key, gesture).entered.connect(
            partial(_reveal_new_parents, stage)
        )


def rename_state(stage: Stage, key: Id, state: int) -> None:
    """Edit a state's name in its row. If the states change meanwhile, the text is dropped."""
    document = stage.document
    old = document.network.nodes[key].states

    def keep(text: str) -> bool:
        node = document.network.nodes.get(key)
        if node is None or node.states != old:
            return True
        return document.apply("Rename state", lambda network: states.rename_state(network, key, state, text))

    box = stage.camera.transform.mapRect(stage.scene.row_rect(key, state)).toRect().adjusted(4, -2, -4, 2)
    stage.editor.open(box, old[state], keep)


def edit_note(stage: Stage, note: Note) -> None:
    """Edit a note, which need not be in the network yet."""

    def keep(text: str) -> bool:
        edited = replace(note, text=text)
        return stage.document.apply(
            "Edit note", lambda network: grouping.put_note(network, edited), select=[note.id]
        )

    _, height = stage.scene.sizes.get(note.id, (0, 0))
    area = QRectF(*note.position, NOTE_WIDTH, height)
    stage.reveal(area.adjusted(0, 0, 0, NOTE_FIELD.height()))
    box = stage.camera.transform.mapRect(area).toRect()
    stage.editor.open(box, note.text, keep, is_note=True)


def _rename_group(stage: Stage, key: Id, gesture: Hashable) -> None:
    document = stage.document

    def keep(text: str) -> bool:
        if key not in document.network:
            return True
        return document.apply("Rename", lambda network: grouping.describe(network, key, title=text), gesture)

    header = QRectF(stage.scene.rect(key).topLeft(), _GROUP_HEADER)
    stage.reveal(header)
    box = stage.camera.transform.mapRect(header).toRect().adjusted(4, 4, -4, 0)
    stage.editor.open(box, document.network.groups[key].title, keep)


def _reveal_new_parents(stage: Stage) -> None:
    """Bring the selected node into view, with any placeholders that its formula names."""
    if node := stage.document.node:
        nodes = stage.document.network.nodes
        parents = [
            key for key in node.parents if nodes[key].is_quantity and nodes[key].formula.is_placeholder
        ]
        stage.reveal(stage.scene.bounds([node.id, *parents]))
