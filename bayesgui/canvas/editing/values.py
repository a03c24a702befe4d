"""Typing a quantity's finding, or a guess at it, on its card."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit

from bayesgui.canvas.stage import Stage
from bayesgui.document import Document
from bayesgui.document.editing import value_commands
from bayesgui.errors import BayesError
from bayesgui.formats.typed_findings import parse_range, typed_finding
from bayesgui.model import Id
from bayesgui.model.evidence import kind_when_seen
from bayesgui.model.looks import CARD_HEADER
from bayesgui.wording import exact


def type_value(stage: Stage, key: Id, first_letter: str = "") -> None:
    """Open a field on a quantity's card. It holds the first letter typed, or else the present finding."""
    document = stage.document
    if key in document.view_state.hidden:
        guessed = document.view_state.guesses[key].value
        text = "" if guessed is None else exact(guessed)
        _ask_on_card(stage, key, "Your guess", first_letter or text, partial(_keep_guess, document, key))
    else:
        copy = document.in_view.copy(key)
        text = typed_finding(document.network.evidence.get(copy))
        _ask_on_card(
            stage, key, "A value or a range", first_letter or text, partial(_keep_finding, document, copy)
        )
    if first_letter and isinstance(stage.editor.field, QLineEdit):
        stage.editor.field.end(False)


def _ask_on_card(stage: Stage, key: Id, prompt: str, text: str, keep: Callable[[str], bool]) -> None:
    """Open a field just below a node's title. `keep` gets the text, and returns whether it accepts it."""
    if not stage.scene.is_unrolled:
        stage.open_way_to([key])
    line = stage.scene.rect(stage.shown().card_of(key)).adjusted(0, CARD_HEADER, 0, 0)
    line.setHeight(CARD_HEADER)
    stage.reveal(line)
    box = stage.camera.transform.mapRect(line).toRect().adjusted(8, 0, -8, 0)
    stage.editor.open(box, text, keep)
    assert stage.editor.field is not None
    stage.editor.field.setAccessibleName(prompt)
    stage.editor.field.setPlaceholderText(prompt)


def _keep_finding(document: Document, key: Id, text: str) -> bool:
    """Enter the text as the finding of a flat node, and return whether it was accepted."""
    node = document.network.flat.nodes.get(key)
    if node is None or not node.is_quantity:
        return True
    kind = kind_when_seen(document.network.evidence, key)
    edit = partial(value_commands.with_typed_finding, key=key, text=text, kind=kind)
    return document.apply("Change evidence", edit)


def _keep_guess(document: Document, key: Id, text: str) -> bool:
    view_state = document.view_state
    if key not in view_state.hidden or not text:
        return True
    try:
        typed = parse_range(text, document.network.nodes[key].unit)
        if typed.low != typed.high:
            raise BayesError("A guess is one number.")
    except BayesError as error:
        document.refuse(error)
        return False
    view_state.set_guess(key, replace(view_state.guesses[key], value=typed.low))
    return True
