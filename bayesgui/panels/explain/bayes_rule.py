"""The page that works through Bayes' rule for one hypothesis and one finding."""

import math
from collections.abc import Mapping
from functools import partial

from bayesgui.analysis import bayes_rule
from bayesgui.analysis.bayes_rule import Update
from bayesgui.analysis.questions.checks import about_held_policy
from bayesgui.document import Document
from bayesgui.document.answers import Answer
from bayesgui.document.derived import Derived
from bayesgui.document.editing import guessing
from bayesgui.model import Evidence, FindingKind, Id, Network
from bayesgui.model.step_words import findings_listed
from bayesgui.panels.explain.nearby import chances_nearby
from bayesgui.panels.explain.question_picker import BayesQuestion, QuestionPicker
from bayesgui.panels.explain.repeats import Repeats
from bayesgui.panels.explain.tree import FrequencyTree
from bayesgui.panels.section import Section
from bayesgui.progress import Progress
from bayesgui.widgets.basics import column, holding, label, show_text
from bayesgui.widgets.formulas import formula_label, fraction, probability, symbol
from bayesgui.widgets.grids.captioned_grid import CaptionedGrid
from bayesgui.widgets.grids.grid_model import Cell, StaticGrid
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.widgets.theme import theme
from bayesgui.wording import figure, localised, whole


class BayesRuleSection(Section):
    """Shows one update as a table, as a formula and as natural frequencies."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.picker = QuestionPicker(document)
        self.context = label(kind="muted")
        self._grid = StaticGrid()
        self.table = CaptionedGrid(self._grid, "Update table", most_rows=7)
        self.table.setObjectName("update-table")
        self.formula = formula_label()
        self.tree = FrequencyTree()
        self.frequencies = label()
        self.repeats = Repeats(document)
        self._results = holding(
            column(self.table, self.formula, self.tree, self.frequencies, self.repeats, spacing=10)
        )
        self.add(self.picker, self.context, self._results)
        self._update = Derived[Update](document.jobs, "bayes rule", self.follow)
        self._question: BayesQuestion | None = None
        self.picker.chosen.connect(self.follow)

    def applies(self) -> bool:
        return True

    def take_facts(self, facts: Mapping[str, str | float]) -> None:
        counts = [(facts.get("positives"), "+"), (facts.get("negatives"), "-")]
        if runs := [f"{count:.0f}{sign}" for count, sign in counts if count and not isinstance(count, str)]:
            self.repeats.results.setText(" ".join(runs))

    def subject(self) -> str:
        observable = self._observable()
        return self.picker.foreseen_hypothesis(observable).label if observable else ""

    def _observable(self) -> list[Id]:
        """Return the flat nodes that a question can be about, or none if they make no question."""
        nodes = self.document.flattened.nodes
        keys = _usable_nodes(self.document.flattened, self.document.in_view.step)
        return keys if len(keys) >= 2 and not all(nodes[key].is_quantity for key in keys) else []

    def request(self) -> None:
        observable = self._observable()
        if observable and self.document.answer.exact and not self.document.view_state.hidden:
            self._request_update(observable)
        else:
            self._question = None
            self._update.clear()
        self._results.setEnabled(self._update.fresh)

    def inputs(self) -> tuple[object, ...]:
        update = self._update
        document = self.document
        return self._question, update.value, update.error, document.view_state.hidden, document.node

    def refresh(self) -> None:
        question = self._question
        update = self._update.value
        self.picker.setVisible(question is not None)
        self._results.setVisible(update is not None)
        if question is None:
            show_hinted(self.context, self._why_no_question())
        elif update is None:
            self.context.setText(str(self._update.error or self.document.answer.error or ""))
        else:
            self._show_update(question, update)

    def _request_update(self, observable: list[Id]) -> None:
        network = self.document.flattened
        answer = self.document.answer
        engine = self.document.exact_engine
        question = self.picker.question(observable)
        if question != self._question:  # Inputs are compared by identity, so an equal question is kept.
            self._question = question
        states = network.nodes[question.hypothesis].states
        subject = question.hypothesis, question.witness, question.finding, states
        work = partial(_compute_update, answer, network.evidence, question) if engine else None
        self._update.ask(subject, (answer, engine), work)

    def _why_no_question(self) -> Hinted:
        if self.document.view_state.hidden:
            return Hinted(guessing.reason_to_wait(self.document))
        if self.document.flattened.nodes.quantities and self.document.answer.exact:
            return Hinted(
                "This page weighs a finding for a hypothesis that has states, and a quantity has none.",
                "The Explain tab says how a finding moves a curve.",
            )
        return Hinted("Bayes’ rule needs exact beliefs, and two nodes that can be observed.")

    def _show_update(self, question: BayesQuestion, update: Update) -> None:
        network = self.document.flattened
        nodes = network.nodes
        hypothesis = nodes[question.hypothesis]
        # An update that stands in for the next may name findings that an edit has taken away.
        is_current = self._update.fresh or update.context.keys() <= network.evidence.keys()
        context = findings_listed(nodes, update.context) if is_current else "…"
        sentences = []
        if context:
            sentences.append(f"Context C: {context}.")
        if hypothesis.id in network.evidence:
            sentences.append(f"The finding on {hypothesis.label} is left aside.")
        asked_about = question.hypothesis, question.witness
        held = [about_held_policy(nodes, network.evidence, key) for key in asked_about]
        sentences += [sentence for sentence in held if sentence][:1]
        selected = self.document.selected_copy
        if selected is not None and selected.is_quantity and selected.id != question.witness:
            sentences.append(f"{selected.label} is a quantity, and a hypothesis here needs states.")
        is_value = nodes[question.witness].is_quantity and question.finding.value is not None
        if is_value:
            sentences.append("An exact value is weighed by its density, so there are no cases to count.")
        show_text(self.context, " ".join(sentences))
        self._fill_table(hypothesis.states, question.state, update)
        self.formula.setText(_formula(update, question.state, has_context=bool(context)))
        for part in (self.tree, self.frequencies, self.repeats):
            part.setVisible(not is_value)
        if not is_value:
            self._show_frequencies(question, update, has_context=bool(context))

    def _fill_table(self, states: tuple[str, ...], chosen: int, update: Update) -> None:
        headings = [Cell("H", left=True), *map(Cell, ("Prior", "Likelihood", "Product", "Posterior"))]
        by_state = zip(states, update.prior, update.likelihood, update.product, update.posterior, strict=True)
        lines = [
            [
                Cell(name, left=True, bold=state == chosen),
                _number_cell(prior, update.digits, bar=prior),
                _number_cell(likelihood, update.digits),
                _number_cell(product, update.digits),
                _number_cell(posterior, update.digits, bar=posterior),
            ]
            for state, (name, prior, likelihood, product, posterior) in enumerate(by_state)
        ]
        sums = [
            Cell(text, tone="muted") for text in ("1", "", _figure(update.total, min(update.digits, 4)), "1")
        ]
        lines.append([Cell("sum", tone="muted", left=True), *sums])
        self._grid.fill(headings, lines)
        self.table.fit()

    def _show_frequencies(self, question: BayesQuestion, update: Update, has_context: bool) -> None:
        """Fill the tree, the sentence that reads it, and the repeated test below them."""
        nodes = self.document.flattened.nodes
        hypothesis = nodes[question.hypothesis]
        witness = nodes[question.witness]
        finding = question.finding
        hypothesis_text = hypothesis.statement(question.state)
        finding_text = "this finding" if finding.kind is FindingKind.LIKELIHOOD else finding.describe(witness)
        branch_text = witness.states[finding.state or 0] if finding.kind is FindingKind.OBSERVED else "E"

        counts = bayes_rule.frequencies(update, question.state)
        self.tree.set_counts(counts, hypothesis_text, branch_text)
        cases = "cases like C" if has_context else "cases"
        with_finding = counts.true_with_finding + counts.false_with_finding
        self.frequencies.setText(
            f"Of {whole(counts.cases)} {cases}, about {whole(with_finding)} show {finding_text}, "
            f"and about {whole(counts.true_with_finding)} of those have {hypothesis_text}."
        )
        self.repeats.show_test(update, question.state, hypothesis_text, finding_text, hypothesis.label)


def _usable_nodes(network: Network, step: int) -> list[Id]:
    """Return the nodes that can be observed, but of the quantities only those that have been."""
    usable = []
    for key in chances_nearby(network, step):
        is_seen = key in network.evidence and network.evidence[key].kind is not FindingKind.INTERVENTION
        if is_seen or not network.nodes[key].is_quantity:
            usable.append(key)
    return usable


def _compute_update(
    answer: Answer, evidence: Evidence, question: BayesQuestion, progress: Progress
) -> Update:
    return bayes_rule.update(
        answer.what_if(progress), evidence, question.hypothesis, question.witness, question.finding
    )


def _formula(update: Update, state: int, has_context: bool) -> str:
    """Return the markup of Bayes' rule for one state, in symbols and then in numbers."""
    h, e = symbol("H"), symbol("E")
    context = [symbol("C")] if has_context else []
    colour = theme().text
    in_symbols = fraction(
        f"{probability(h, [e, *context])} =",
        f"{probability(e, [h, *context])} {probability(h, context)}",
        probability(e, context),
        "",
        colour,
    )
    terms = update.likelihood[state], update.prior[state], update.total, update.posterior[state]
    likelihood, prior, total, posterior = (_figure(term, update.digits) for term in terms)
    in_numbers = fraction("=", f"{likelihood} × {prior}", total, f"= <b>{posterior}</b>", colour)
    return in_symbols + in_numbers


def _number_cell(number: float, digits: int, bar: float | None = None) -> Cell:
    return Cell(_figure(number, min(digits, 4)), bar, tip=_figure(number, digits))


def _figure(number: float, digits: int) -> str:
    """Write a probability, but never round it up to 1. An undefined one is a dash."""
    if math.isnan(number):
        return "–"
    text = figure(number, digits)
    if text == "1" and number < 1 - 1e-14:
        return localised(f"0.{'9' * digits}…")
    return text
