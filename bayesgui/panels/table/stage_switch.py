"""The switch between a node's table for the start and those for later steps."""

from functools import partial

from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.document.editing import commands
from bayesgui.model import Id
from bayesgui.model.stage_words import stage_name
from bayesgui.widgets.basics import (
    STRETCH,
    Segmented,
    below,
    link,
    literal,
    row,
    take_typed_text,
    tooltip,
    transient_menu,
)

# Stages whose names have more letters than this, all told, are listed in a menu.
_MOST_LETTERS = 34
_MOST_SEGMENTS = 4
_TIP = "The first steps have none before them to depend on, so they get a table or formula of their own."


class StageSwitch(QWidget):
    """Shows which stage of the selected node is in view. Choosing another moves the step in view to it."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._stages: list[Id] = []
        self.names: list[str] = []
        self.segments: Segmented | None = None
        self.menu_link = link("", self._offer_stages, _TIP)
        self._row = row(self.menu_link, STRETCH, spacing=0)
        self.setLayout(self._row)
        self.hide()

    def follow(self) -> None:
        """Show the selected node's stages, or hide if it has only one."""
        node = self._document.node
        stage = self._document.stage
        self.setVisible(bool(node and node.later))
        if not (node and stage and node.later):
            return
        nodes = self._document.network.nodes
        self._stages = [other.id for other in nodes.stages(node.id)]
        names = [stage_name(nodes, key) for key in self._stages]
        if names != self.names:
            self.names = names
            self._make_segments()
        place = self._stages.index(stage.id)
        self.menu_link.setText(literal(f"{names[place]} ▾"))
        if self.segments:
            self.segments.set_index(place)

    def fit_room(self, width: int) -> int:
        """Show the menu in place of segments that are wider than this, and return the width that it takes."""
        if self.isHidden():
            return 0
        fits = self.segments is not None and self.segments.sizeHint().width() <= width
        self.menu_link.setVisible(not fits)
        if self.segments:
            self.segments.setVisible(fits)
        return self.sizeHint().width()

    def _make_segments(self) -> None:
        if self.segments:
            self.segments.hide()
            self.segments.deleteLater()
            self.segments = None
        fits = len(self.names) <= _MOST_SEGMENTS and sum(map(len, self.names)) <= _MOST_LETTERS
        self.menu_link.setVisible(not fits)
        if fits:
            self.segments = Segmented(self.names)
            self.segments.setToolTip(tooltip(_TIP))
            self.segments.setAccessibleName("The steps that the table is for")
            self.segments.chosen.connect(lambda place: self._choose(self._stages[place]))
            self._row.insertWidget(0, self.segments)

    def _offer_stages(self) -> None:
        menu = transient_menu(self)
        shown = self._document.stage
        for key, name in zip(self._stages, self.names, strict=True):
            action = menu.addAction(literal(name), partial(self._choose, key))
            action.setCheckable(True)
            action.setChecked(shown is not None and key == shown.id)
        menu.popup(below(self.menu_link))

    def _choose(self, key: Id) -> None:
        take_typed_text()
        if key in self._document.network.nodes:
            commands.show_stage(self._document, key, is_asked=True)
        self.follow()
