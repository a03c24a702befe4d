"""The list in which nodes and states are put on the watch list."""

from collections.abc import Sequence
from functools import partial

from bayesgui.document.editing import watch_commands
from bayesgui.document.search import Match
from bayesgui.model import Id, Watch
from bayesgui.panels.picking.chip_list import Chip, Row
from bayesgui.panels.picking.floating_picker import FloatingPicker, name_shown, states_shown


class WatchPicker(FloatingPicker):
    """The first chip of a row watches the whole node, and each of the others one state."""

    prompt = "Type the name of a node to watch"

    def advice(self) -> str:
        return "Click the whole node or one state, or use Tab and Enter. Choose it again to stop watching it."

    def chosen_nodes(self) -> Sequence[Id]:
        return list(dict.fromkeys(watch.node for watch in self.document.network.watched))

    def row_for(self, match: Match) -> Row:
        node = match.node
        states = range(0) if len(node.states) == 1 and match.state is None else states_shown(match)
        chips = [self._chip("Whole node", Watch(node.id))]
        chips += [self._chip(node.states[state], Watch(node.id, state)) for state in states]
        suggested = 0 if match.state is None else states.index(match.state) + 1
        name = name_shown(self.document.names.of(node), match)
        return Row(name, chips, suggested, is_bold=any(chip.is_on for chip in chips))

    def _chip(self, text: str, watch: Watch) -> Chip:
        return Chip(text, partial(self._toggle, watch), is_on=watch in self.document.network.watched)

    def _toggle(self, watch: Watch, _shift: bool) -> None:
        watch_commands.toggle(self.document, watch)
