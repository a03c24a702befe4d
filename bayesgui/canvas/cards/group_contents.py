"""What each closed group says of the nodes inside it."""

from functools import cached_property

from bayesgui.canvas.cards.contents import CardContents
from bayesgui.canvas.cards.quantity_contents import finding_figure
from bayesgui.canvas.overview.labels import state_to_show
from bayesgui.canvas.painting.card import FOOTER_SEPARATOR, Card
from bayesgui.canvas.painting.columns import figures_of
from bayesgui.canvas.painting.group_card import GroupCard, GroupRow
from bayesgui.document import Document
from bayesgui.model import FindingKind, Id, Kind, Watch
from bayesgui.model.groups import GROUP_ROWS
from bayesgui.wording import counted


class GroupContents:
    """The closed groups' cards. It serves while `contents`, the watch list and the members stay the same."""

    def __init__(self, document: Document, contents: CardContents) -> None:
        self._document = document
        self._contents = contents
        self._network = document.network
        self._cards: dict[Id, GroupCard] = {}

    def card(self, key: Id) -> GroupCard:
        """Return a group's card, without the rim and tint that a frame adds."""
        group = self._document.network.groups[key]
        card = self._cards.get(key)
        if card is None or (card.title, card.colour) != (group.title, group.colour):
            count = self._step_of_results(key) or counted(len(self.nodes_in(key)), "node")
            card = GroupCard(group.title, count, group.colour, self._rows(key), self._document.overdue)
            self._cards[key] = card
        return card

    def nodes_in(self, key: Id) -> list[Id]:
        """Return the nodes in a group at any depth, in the network's order."""
        return self._nodes_by_group.get(key, [])

    def results(self, key: Id) -> list[GroupRow]:
        """Return all of a group's findings, the newest first, and then its watched beliefs."""
        findings, watches = self._results_in(key)
        return [*map(self._finding_row, findings), *map(self._watch_row, watches)]

    @cached_property
    def _nodes_by_group(self) -> dict[Id, list[Id]]:
        nodes: dict[Id, list[Id]] = {}
        for key in self._network.nodes:
            for group in self._network.nesting.around(key):
                nodes.setdefault(group, []).append(key)
        return nodes

    def _step_of_results(self, key: Id) -> str:
        """Return the name of the step in view, if a group shows a finding or a belief that is in time."""
        nodes = self._network.nodes
        if not nodes.has_time:
            return ""
        findings, watches = self._results_in(key)
        if any(nodes[node].is_in_time for node in (*findings, *(watch.node for watch in watches))):
            return nodes.timeline.step_in_words(self._contents.shown.in_view.step)
        return ""

    def _results_in(self, key: Id) -> tuple[list[Id], list[Watch]]:
        network = self._network
        inside = set(self.nodes_in(key))
        shown = self._contents.shown
        known = dict.fromkeys([*list(shown.evidence)[::-1], *sorted(shown.given)])
        observed = {node for node, finding in shown.evidence.items() if finding.state is not None}
        watches = [watch for watch in network.watched if watch.node in inside and watch.node not in observed]
        return [node for node in known if node in inside], [] if network.is_graph else watches

    def _rows(self, key: Id) -> tuple[GroupRow, ...]:
        """Return the results that fit, or if there are none the names of a few members."""
        findings, watches = self._results_in(key)
        total = len(findings) + len(watches)
        if not total:
            return self._names(key)
        room = GROUP_ROWS if total <= GROUP_ROWS else GROUP_ROWS - 1
        # Findings give way first, since the strip above the canvas lists them too.
        watches = watches[: room - min(len(findings), 1)]
        findings = findings[: room - len(watches)]
        rows = [*map(self._finding_row, findings), *map(self._watch_row, watches)]
        if total > len(rows):
            rows.append(GroupRow(f"and {total - len(rows)} more"))
        return tuple(rows)

    def _names(self, key: Id) -> tuple[GroupRow, ...]:
        network = self._network
        members = network.nesting.members(key)
        labels = [f"▸ {network.groups[member].title}" for member in members if member in network.groups]
        labels += [network.nodes[member].label for member in members if member in network.nodes]
        if len(labels) > GROUP_ROWS:
            labels[GROUP_ROWS - 1 :] = ["…"]
        return tuple(map(GroupRow, labels))

    def _finding_row(self, key: Id) -> GroupRow:
        node = self._network.nodes[key]
        finding = self._contents.shown.evidence.get(key)
        if finding is None:
            return GroupRow(node.label, "given", is_finding=True)
        is_forced = finding.kind is FindingKind.INTERVENTION and node.kind is Kind.CHANCE
        if node.is_quantity:
            text = finding_figure(node, finding)
        elif finding.state is not None:
            text = node.states[finding.state]
        elif finding.kind is FindingKind.RULED_OUT:
            text = f"not {', '.join(node.states[state] for state in finding.excluded)}"
        else:
            text = "forced" if is_forced else "likelihood"
        return GroupRow(node.label, text, True, is_forced)

    def _watch_row(self, watch: Watch) -> GroupRow:
        card = self._contents.card(watch.node)
        if card.hidden:
            return GroupRow(card.label, "?")
        if card.quantity:
            arrow = {True: "▲ ", False: "▼ ", None: ""}[card.quantity.is_rising]
            return GroupRow(card.label, arrow + card.quantity.centre)
        if card.kind is Kind.UTILITY or not card.beliefs:
            return GroupRow(card.label, figures_of(card)[0])
        if watch.state is None and card.footer:
            return GroupRow(card.label, card.footer.split(FOOTER_SEPARATOR)[0])
        state = state_to_show(card) if watch.state is None else watch.state
        return GroupRow(card.label, _figure(card, state), state=card.states[state])


def _figure(card: Card, state: int) -> str:
    """Return a state's percentage, after a mark for the way that it has just moved."""
    figure = figures_of(card._replace(utilities=()))[state]
    if not card.changes or not card.changes[state]:
        return figure
    return f"▲ {figure}" if card.changes[state] > 0 else f"▼ {figure}"
