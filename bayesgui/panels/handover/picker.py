"""The list in which nodes are chosen for the reader to set, or to guess."""

from collections.abc import Callable, Sequence, Set
from functools import partial

from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.document.search import Match
from bayesgui.model import Id, Node
from bayesgui.panels.picking.chip_list import Chip, Row
from bayesgui.panels.picking.floating_picker import FloatingPicker, name_shown


class SetPicker(FloatingPicker):
    """Each suitable node has one chip, which puts it into a set or takes it out.

    The chip has the `verb` that puts the node in, and once it is in, the `state` that it then has.
    """

    def __init__(
        self,
        document: Document,
        owner: QWidget,
        prompt: str,
        verb: str,
        state: str,
        suits: Callable[[Node], bool],
        chosen: Callable[[], Set[Id]],
        choose: Callable[[Set[Id]], object],
    ) -> None:
        self.prompt = prompt
        super().__init__(document, owner)
        self._verb = verb
        self._state = state
        self._suits = suits
        self._chosen = chosen
        self._choose = choose

    def advice(self) -> str:
        return f"Click “{self._verb}”, or type a name and press Enter. Click “{self._state}” to undo that."

    def offers(self, node: Node) -> bool:
        return self._suits(node)

    def chosen_nodes(self) -> Sequence[Id]:
        return sorted(self._chosen())

    def row_for(self, match: Match) -> Row:
        is_chosen = match.node.id in self._chosen()
        text = self._state if is_chosen else self._verb
        chip = Chip(text, partial(self._toggle, match.node.id), is_on=is_chosen)
        return Row(name_shown(self.document.names.of(match.node), match), [chip], is_bold=is_chosen)

    def _toggle(self, key: Id, _shift: bool) -> None:
        self._choose(self._chosen() ^ {key})
