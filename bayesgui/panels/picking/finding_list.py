"""The list in which findings are entered without finding their nodes on the canvas."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from bayesgui.document.editing import commands, value_commands
from bayesgui.document.search import Match, Place, folded, split_off_step
from bayesgui.model import Finding, FindingKind, Id, Kind, Node
from bayesgui.model.edits import findings
from bayesgui.model.evidence import is_observed, newest_first
from bayesgui.panels.picking.chip_list import Chip, Row
from bayesgui.panels.picking.floating_picker import FloatingPicker, name_shown, states_shown
from bayesgui.wording import exact

# So many of the findings at other steps are listed. The rest are found by typing their step.
_MOST_ELSEWHERE = 100


class FindingList(FloatingPicker):
    """Each state is a chip that observes it. In a graph without numbers, a chip marks the node as given."""

    prompt = "Type a node’s name, and its state if you like"

    def advice(self) -> str:
        nodes = self.document.network.nodes
        if not nodes.has_time:
            return self._advice_on_chips()
        example = nodes.timeline.step_in_words(min(nodes.timeline.steps - 1, 2))
        return f"{self._advice_on_chips()} For another step, type it too, as in “{example}”."

    def _advice_on_chips(self) -> str:
        if self.document.network.is_graph:
            return "Mark the nodes that are given, by a click or with Enter."
        if any(node.is_quantity for node in self.document.network.nodes.values()):
            return (
                "Click a state, or type a quantity’s name and then 190, >190, 180..200 or do 190, and Enter."
            )
        return "Click a state to enter it or take it back. Shift+click rules it out. Tab and Enter work too."

    def chosen_nodes(self) -> Sequence[Id]:
        network = self.document.network
        if network.nodes.has_time:
            return []  # The rows keep their places from step to step.
        return [*newest_first(network.evidence), *sorted(network.given)]

    def offers(self, node: Node) -> bool:
        is_given = self.document.in_view.copy(node.id) in self.document.network.given
        return node.kind is not Kind.UTILITY or is_given

    def matches_for(self, typed: str) -> list[Match]:
        """Return the copies at the step that the text names, or else at the step in view.

        Until words are typed, the latest findings at other steps follow them.
        """
        network = self.document.network
        if not network.nodes.has_time:
            return super().matches_for(typed)
        words, step = split_off_step(network.nodes, typed)
        if step is None:
            step = self.document.in_view.step
        flat = network.flat
        matches = [
            match._replace(node=flat.nodes[flat.copy_at(match.node.id, step)])
            for match in super().matches_for(words)
        ]
        if typed.strip():
            return matches
        chosen = dict.fromkeys([*islice(newest_first(network.evidence), _MOST_ELSEWHERE), *network.given])
        elsewhere = sorted(key for key in chosen if not self.document.in_view.shows(key))
        return matches + [Match(flat.nodes[key], Place.NAME, (False, False, False)) for key in elsewhere]

    def row_for(self, match: Match) -> Row:
        network = self.document.network
        node = match.node
        name = self.document.names.of(node)
        is_given = node.id in network.given
        given = Chip("given", partial(self._toggle_given, node.id), is_on=is_given)
        if network.is_graph or node.kind is Kind.UTILITY:
            return Row(name, [given], is_bold=is_given)
        if node.is_quantity:
            return self._quantity_row(match, name, [given] if is_given else [])
        states = states_shown(match)
        chips = [self._state_chip(node, state) for state in states]
        suggested = _suggested(match, states)
        finding = network.evidence.get(node.id)
        if finding is not None and not any(chip.is_on or chip.is_struck for chip in chips):
            chips.append(Chip(f"{finding.describe(node)}  ×", partial(self._retract, node.id), is_on=True))
        if is_given:
            chips.append(given)
        if match.value is not None:
            chips.insert(
                0, Chip(f"value {exact(match.value)}", partial(self._observe_value, node, match.value))
            )
            suggested = 0
        return Row(name_shown(name, match), chips, suggested, is_bold=finding is not None)

    def _quantity_row(self, match: Match, name: str, last_chips: list[Chip]) -> Row:
        """Return a row with the typed finding or a chip that asks for one, and then the present finding."""
        node = match.node
        finding = self.document.network.evidence.get(node.id)
        chips = []
        if match.finding is None:
            chips.append(Chip("type a value…", partial(self._ask_for_value, name), keeps_typing=True))
        elif match.finding != finding:
            chips.append(
                Chip(match.finding.describe(node), partial(self._enter_finding, node.id, match.finding))
            )
        if finding is not None:
            chips.append(Chip(f"{finding.describe(node)}  ×", partial(self._retract, node.id), is_on=True))
        return Row(name, [*chips, *last_chips], is_bold=finding is not None)

    def _ask_for_value(self, name: str, _shift: bool) -> None:
        self.continue_typing(f"{name} = ")

    def _enter_finding(self, key: Id, finding: Finding, _shift: bool) -> None:
        value_commands.enter_finding(self.document, key, finding)

    def _state_chip(self, node: Node, state: int) -> Chip:
        evidence = self.document.network.evidence
        finding = evidence.get(node.id)
        is_struck = (
            finding is not None and finding.kind is FindingKind.RULED_OUT and not finding.weights[state]
        )
        is_on = is_observed(evidence, node, state)
        return Chip(node.states[state], partial(self._toggle, node.id, state), is_on, is_struck)

    def _toggle(self, key: Id, state: int, shift: bool) -> None:
        commands.toggle_state(
            self.document, key, state, FindingKind.RULED_OUT if shift else FindingKind.OBSERVED
        )

    def _observe_value(self, node: Node, value: float, _shift: bool) -> None:
        self.document.apply(
            "Change evidence",
            lambda network: findings.set_finding(network, node.id, Finding.of_value(node, value)),
        )

    def _retract(self, key: Id, _shift: bool) -> None:
        commands.retract(self.document, [key])

    def _toggle_given(self, key: Id, _shift: bool) -> None:
        commands.set_given(self.document, self.document.network.given ^ {key})


def _suggested(match: Match, states: Sequence[int]) -> int:
    """Return the place of the state that Enter gives: the typed one, the node's namesake, or the first."""
    if match.state is not None:
        return states.index(match.state)
    names = [folded(match.node.states[state]) for state in states]
    own_name = folded(match.node.label)
    return names.index(own_name) if own_name in names else 0
