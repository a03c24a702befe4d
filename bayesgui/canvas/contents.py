"""What each card says, worked out when it first comes into view and kept until an answer changes it."""

from bayesgui.canvas.painting.cards import Card
from bayesgui.document import Document
from bayesgui.model import Floats, Id, Node
from bayesgui.model.looks import card_size, state_column_width
from bayesgui.model.numeric import mean_and_sd


class CardContents:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._cards: dict[Id, Card] = {}

    @staticmethod
    def inputs(document: Document) -> tuple[object, ...]:
        network = document.network
        return (
            network.nodes,
            network.evidence,
            network.given,
            document.answer,
            document.insights.preview.value,
        )

    def card(self, key: Id) -> Card:
        look, card = self._document.network.look(key), self._cards.get(key)
        if card is None or (card.colour, card.compact) != (look.colour, look.compact):
            card = self._cards[key] = self._make(key)
        return card

    def _make(self, key: Id) -> Card:
        network, answer, preview = (
            self._document.network,
            self._document.answer,
            self._document.insights.preview.value,
        )
        node, look = network.nodes[key], network.look(key)
        beliefs, margins = _numbers(answer.posterior(node)), _numbers(answer.margins(answer.posteriors, node))
        return Card(
            node.label,
            node.states,
            *card_size(node, look),
            state_width=state_column_width(node.states),
            compact=look.compact,
            colour=look.colour,
            finding=network.evidence.get(key),
            beliefs=beliefs,
            lengths=beliefs,
            priors=_numbers(answer.prior(node) if answer.network.evidence else None),
            ghosts=_numbers(
                preview.of(key) if preview is not None and preview.nodes is network.nodes else None
            ),
            margins=margins,
            noise=max(margins, default=0) + max(_numbers(answer.margins(answer.priors, node)), default=0),
            moments=_moments(node, beliefs) if node.spans and beliefs else "",
            given=key in network.given,
            stale=self._document.stale,
            flagged=bool(len(node.table.unbalanced_rows) or len(node.table.review_rows)),
            rim=None,
            hovered=None,
        )


def _moments(node: Node, beliefs: tuple[float, ...]) -> str:
    found = mean_and_sd(node.spans, beliefs)
    return f"mean {found[0]:.4g}  ·  sd {found[1]:.3g}" if found else "no mean: an interval is endless"


def _numbers(values: Floats | None) -> tuple[float, ...]:
    """Rounding noise must not make a card look changed."""
    return () if values is None else tuple([float(f"{value:.12g}") for value in values.tolist()])
