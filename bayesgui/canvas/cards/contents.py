"""What each card says, worked out when it first comes into view and kept until an answer changes it."""

import math
from collections.abc import Mapping
from functools import cached_property, lru_cache

from bayesgui.canvas.cards.courses import Courses
from bayesgui.canvas.cards.quantity_contents import quantity_face
from bayesgui.canvas.overview.tints import tints_of
from bayesgui.canvas.painting.card import FOOTER_SEPARATOR, Card
from bayesgui.canvas.shown import Shown
from bayesgui.document import Document
from bayesgui.document.answers import Answer
from bayesgui.document.changes import is_sampled_change, last_changes, newest_finding
from bayesgui.document.marks import NO_MARKS
from bayesgui.inference.decisions.strategy import Strategy
from bayesgui.model import Floats, Id, Kind, Node, Timing
from bayesgui.model.looks import card_size, has_course
from bayesgui.model.numeric import has_mean, mean_and_sd
from bayesgui.model.problems import has_doubtful_numbers, is_untouched
from bayesgui.model.timeline import drawn_id
from bayesgui.model.utility_words import total_unit, unit_of, utility_text
from bayesgui.widgets.names import shortened
from bayesgui.wording import Notation, amounts, figure, listed, local_notation, percentages

# This many letters fit on the two lines of the widest card.
_LONGEST_TITLE = 84
# All of a large network's labels take long to shorten, so the panels' short lists must not displace them.
_shortened = lru_cache(maxsize=16)(shortened)


class CardContents:
    """The cards for one state of the document. It serves for as long as its `inputs` stay the same."""

    def __init__(self, document: Document, shown: Shown, courses: Courses) -> None:
        self._document = document
        self.shown = shown
        self._courses = courses
        # Each card is kept with what it shows of its look, and by whether it has its plot.
        self._cards: dict[tuple[Id, bool], tuple[Card, tuple[object, ...]]] = {}
        self._short_titles: dict[int, Mapping[str, str]] = {}
        self._is_overdue = document.overdue
        self._notation = local_notation()
        self._newest_finding = None if document.stale else newest_finding(document.answer)

    def short_title(self, key: Id, letters: int) -> str:
        """Return a node's label in at most this many letters, and still unlike the others'."""
        if letters not in self._short_titles:
            self._short_titles[letters] = _shortened(self._labels, letters)
        return self._short_titles[letters][self.shown.network.nodes[key].label]

    @cached_property
    def tints(self) -> Mapping[Id, int]:
        """How far each card has just moved, for the view from afar."""
        return tints_of(self._document, self.shown)

    @cached_property
    def _labels(self) -> tuple[str, ...]:
        return tuple(node.label for node in self.shown.network.nodes.values())

    @staticmethod
    def inputs(document: Document) -> tuple[object, ...]:
        """Return all that the cards depend on, apart from their looks and what is `shown`."""
        network = document.network
        return (
            document.answer,
            document.overdue,
            network.nodes.is_hybrid and document.is_refining,
            document.analyses.preview.value,
            document.view_state.marks,
            document.view_state.hidden,
            document.view_state.guesses,
        )

    def card(self, key: Id, with_plot: bool = True) -> Card:
        """Return a node's card, without the rim and hover that a frame adds.

        Most of the work for a quantity is its plot, which a label seen from afar can do without.
        """
        network = self.shown.network
        look = network.look(key)
        with_plot = with_plot and network.nodes[key].is_quantity
        card, kept_look = self._cards.get((key, with_plot), (None, None))
        shown_look = look.colour, look.compact or network.is_graph, look.threshold
        if card is None or kept_look != shown_look:
            card = self._make(key, with_plot)
            self._cards[key, with_plot] = card, shown_look
        return card

    def _make(self, key: Id, with_plot: bool) -> Card:
        shown = self.shown
        network = shown.network
        node = network.nodes[key]
        drawn = shown.drawn(key)
        look = network.shown_look(key)
        card = Card(
            node.kind,
            self.short_title(key, _LONGEST_TITLE),
            node.states,
            *card_size(node, look),
            compact=look.compact,
            colour=look.colour,
            finding=shown.evidence.get(key),
            given=key in shown.given,
            stale=self._is_overdue,
            flagged=not network.is_graph and has_doubtful_numbers(drawn),
            untouched=not network.is_graph and is_untouched(drawn),
            hidden=shown.is_hidden(key),
            guess=shown.guess(key),
            roles=node.roles,
            diagnosis_role=node.diagnosis_role,
        )
        if node.kind is not Kind.CHANCE:
            nodes = self._document.network.nodes
            unit = total_unit(nodes) if node.kind is Kind.DECISION else unit_of(nodes, key)
            card = card._replace(utility_unit=unit, minds_risk=nodes.risk_tolerance is not None)
        if drawn.timing is not Timing.OUTSIDE:
            card = self._with_time(card, drawn, has_course(node, look))
        if node.is_quantity:
            return card._replace(quantity=quantity_face(self._document, shown, key, with_plot))
        # A hidden node's card holds no result at all, so that no way of painting it can give one away.
        return card if card.hidden else self._with_results(card, shown.in_view.node(key))

    def _with_time(self, card: Card, drawn: Node, with_course: bool) -> Card:
        """Return the card of a node that is at every step, or after the last."""
        timeline = self._document.network.nodes.timeline
        if drawn.timing is Timing.END:
            return card._replace(timing=f"after the last {timeline.step_name}")
        if not with_course:
            return card
        step = self.shown.in_view.step
        return card._replace(
            course=self._courses.of(drawn.id), step=step, step_name=timeline.step_in_words(step)
        )

    def _with_results(self, card: Card, copy: Node) -> Card:
        """Return the card with the numbers of its node's copy in view."""
        answer = self._document.answer
        preview = self._document.analyses.preview.value
        beliefs = _numbers(answer.posterior(copy))
        margins = _numbers(answer.margins(answer.posteriors, copy))
        previewed: tuple[float, ...] = ()
        if preview is not None and preview.nodes is self._document.flattened.nodes:
            previewed = _numbers(preview.of(copy.id))
        marks = self._document.view_state.marks
        if not marks.fit(copy):
            marks = NO_MARKS
        strategy = answer.posteriors.strategy if beliefs and answer.posteriors is not None else None
        # The bars of scenarios take the place of the belief's, and so of its change.
        changes = () if marks.compared else last_changes(answer, copy)
        return card._replace(
            is_newest_finding=copy.id == self._newest_finding,
            beliefs=beliefs,
            percentages=_percentages(beliefs, any(margins), self._notation),
            lengths=beliefs,
            priors=_numbers(answer.prior(copy)) if answer.network.evidence else (),
            changes=changes,
            is_change_sampled=bool(changes) and is_sampled_change(answer, copy),
            previewed=previewed,
            margins=margins,
            footer=_footer(answer, copy, beliefs, strategy),
            utilities=_utilities(copy, strategy),
            starred=marks.states.get(copy.id),
            compared=tuple((_numbers(scenario.of(copy.id)), tone) for scenario, tone in marks.compared),
        )


def _utilities(node: Node, strategy: Strategy | None) -> tuple[str, ...]:
    """Return the expected utility for each row of a decision's or a utility's card, or dashes."""
    if node.kind is Kind.CHANCE:
        return ()
    if not strategy or not strategy.utilities:
        utilities = [math.nan] * len(node.states)
    elif node.id in strategy.options:
        utilities = strategy.options[node.id].tolist()
    else:
        utilities = [strategy.utilities.get(node.id, math.nan)] * len(node.states)
    return tuple(amounts(utilities))


def _footer(answer: Answer, node: Node, beliefs: tuple[float, ...], strategy: Strategy | None) -> str:
    """Return the line below the states: a best policy, a utility's total, or a numeric node's mean and sd."""
    if node.kind is Kind.DECISION:
        return _policy_in_words(answer, node, strategy) if strategy else ""
    if node.kind is Kind.UTILITY:
        return _total_in_words(answer, drawn_id(node.id)) if strategy else ""
    moments = mean_and_sd(node.spans, beliefs) if beliefs and has_mean(node.spans) else None
    if not moments:
        return ""
    mean, sd = moments
    return f"mean {figure(mean, 4)}{FOOTER_SEPARATOR}sd {figure(sd, 3)}"


def _total_in_words(answer: Answer, key: Id) -> str:
    """Return the sum over the steps of a drawn utility that is at every step, and nothing for another."""
    assert answer.posteriors is not None
    node = answer.network.nodes.get(key)
    if node is None or not node.is_in_time or node.kind is not Kind.UTILITY:
        return ""
    return f"total {utility_text(answer.network.nodes, key, answer.posteriors.utility_total(key))}"


def _policy_in_words(answer: Answer, decision: Node, strategy: Strategy) -> str:
    policy = strategy.policies.get(decision.id)
    if policy is None:
        return "decided"
    assert answer.posteriors is not None
    posteriors = {key: answer.posteriors.of(key) for key in policy.given}
    depends_on, always_best = policy.dependence(posteriors)
    if depends_on:
        return f"depends on {listed((answer.posteriors.nodes[key].label for key in depends_on), 2)}"
    if len(always_best) == len(decision.states):
        return "no option is better"
    best = " or ".join(decision.states[option] for option in always_best)
    return f"locally best: {best}" if answer.posteriors.locally_best else f"best: {best}"


@lru_cache(maxsize=5000)
def _percentages(beliefs: tuple[float, ...], is_sampled: bool, _notation: Notation) -> tuple[str, ...]:
    """Write the beliefs out. Most are as they were in the last answer, so the texts are kept."""
    return tuple(percentages(beliefs, is_sampled))


def _numbers(values: Floats | None) -> tuple[float, ...]:
    """Return the values to 12 digits, so that rounding noise does not make a card look changed."""
    return () if values is None else tuple([float(f"{value:.12g}") for value in values.tolist()])
