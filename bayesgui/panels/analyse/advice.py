"""The section that shows what would have to be different for the best choice to change."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit

from bayesgui.analysis.questions.advice import sentences
from bayesgui.analysis.questions.advice.choices import Choice, choices_of, why_no_choice
from bayesgui.analysis.questions.advice.inputs import Input, drawn_of
from bayesgui.analysis.questions.advice.nearest import Flip, Nearest, nearest_flips
from bayesgui.analysis.questions.advice.one_way import OneWay, Span, one_way, span_to_show
from bayesgui.analysis.questions.advice.trials import Trials
from bayesgui.analysis.questions.advice.two_way import TwoWay, two_way
from bayesgui.analysis.questions.decisions.situation_totals import with_all_utilities
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_probability, parse_real
from bayesgui.inference.decisions.strategy import Strategy
from bayesgui.model import Evidence, Network, Nodes
from bayesgui.panels.analyse import advice_views
from bayesgui.panels.analyse.input_picker import InputPicker
from bayesgui.panels.analyse.policy import what_deciding_lacks
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import Segmented, holding, label, row
from bayesgui.widgets.charts.option_charts import OptionCurves, OptionMap
from bayesgui.widgets.charts.tornado import Tornado, TornadoBar
from bayesgui.widgets.choice import Choice as DropDown
from bayesgui.widgets.hints import Hinted, show_hinted

_NEAREST, _ONE_INPUT, _TWO_INPUTS = range(3)
_MOST_FLIPS = 10
_MOST_CHOICES = 2000
_ABOUT_LIST = (
    "A probability is ranked by its change in points, and any other number by its "
    "change in per cent. Probabilities of 0 or 1 are left out."
)
_ABOUT_CHANGES = "Later decisions are made anew at each value."


class _Answer(NamedTuple):
    found: Nearest | OneWay | TwoWay
    choices: list[Choice]  # These are all that the user can pick from.
    strategy: Strategy


_Work = Callable[[Trials, list[Choice]], Nearest | OneWay | TwoWay]


class AdviceSection(Question[_Answer]):
    """Lists the inputs nearest to flipping the advice, plots one of them, or maps two."""

    id = "advice"
    title = "Where the choice flips"
    caption = "What would change the advice"
    activity = "Finding what would change the advice"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.mode = Segmented(["Nearest", "One input", "Two inputs"])
        self.choices = DropDown[Choice | None]("Choice")
        self.first = InputPicker("Input")
        self.second = InputPicker("And")
        self.least = QLineEdit()
        self.most = QLineEdit()
        self.least.setAccessibleName("Least value")
        self.most.setAccessibleName("Greatest value")
        self.list = Tornado()
        self.curves = OptionCurves()
        self.map = OptionMap()
        self.note = label(kind="muted")
        # The list and the plots each keep their own choice. None is any choice, or else the first.
        self._listed: Choice | None = None
        self._plotted: Choice | None = None
        choice_line = row(label("Choice", "muted", wrap=False), self.choices)
        choice_line.setStretch(1, 1)
        self._choice_row = holding(choice_line)
        self._span_row = holding(
            row(label("From", "muted", wrap=False), self.least, label("to", "muted", wrap=False), self.most)
        )
        self._choice_row.hide()
        self.add_controls(self.mode, self._choice_row, self.first, self.second, self._span_row)
        self.add_results(self.list, self.curves, self.map, self.note)
        self.mode.chosen.connect(self.follow)
        self.choices.activated.connect(self._choose)
        self.first.chosen.connect(self._change_input)
        self.second.chosen.connect(self.follow)
        self.least.textEdited.connect(self.follow)
        self.most.textEdited.connect(self.follow)

    def pose(self) -> Posed[_Answer]:
        network = self.document.flattened
        drawn = drawn_of(network.nodes)
        is_diagram = drawn.has_best_options
        mode = self.mode.index
        self.mode.setVisible(is_diagram)
        self.first.setVisible(is_diagram and mode != _NEAREST)
        self.second.setVisible(is_diagram and mode == _TWO_INPUTS)
        self._span_row.setVisible(is_diagram and mode == _ONE_INPUT)
        if not is_diagram:
            return None, what_deciding_lacks(network.nodes)
        if mode == _NEAREST:
            return self._listed, partial(_answer, network.evidence, partial(_nearest, self._listed))
        first = self.first.pick(network, 0)
        if first is None:
            return None, "This needs a number to change, and the diagram has none."
        work: _Work
        if mode == _ONE_INPUT:
            try:
                ends = _typed(self.least, first), _typed(self.most, first)
            except BayesError as error:
                return None, str(error)
            work = partial(_one_way, self._plotted, first, ends)
            return (self._plotted, first, ends), partial(_answer, network.evidence, work)
        second = self.second.pick(network, -1)
        assert second is not None
        work = partial(_two_way, self._plotted, first, second)
        return (self._plotted, first, second), partial(_answer, network.evidence, work)

    def refresh(self) -> None:
        if self._obstacle or self._found.error:
            self._choice_row.hide()
        super().refresh()

    def present(self, network: Network, answer: _Answer) -> Marks:
        nodes = network.nodes
        found = answer.found
        is_rough = answer.strategy.error > 0
        self._offer_choices(nodes, answer)
        self.list.set_bars(0.0, self._bars(nodes, found, is_rough) if isinstance(found, Nearest) else [])
        self.curves.setVisible(isinstance(found, OneWay))
        self.map.setVisible(isinstance(found, TwoWay))
        if isinstance(found, Nearest):
            self.sentence.setText(sentences.nearest_sentence(nodes, found, is_rough))
        elif isinstance(found, OneWay):
            self.sentence.setText(sentences.one_way_sentence(nodes, found, is_rough))
            advice_views.draw_curves(self.curves, nodes, found, is_rough)
            self.curves.setAccessibleName(self.sentence.text())
            for field, end in ((self.least, found.values[0]), (self.most, found.values[-1])):
                field.setPlaceholderText(sentences.value_text(nodes, found.input, float(end)))
        else:
            self.sentence.setText(sentences.two_way_sentence(nodes, found))
            advice_views.draw_map(self.map, nodes, found)
            self.map.setAccessibleName(self.sentence.text())
        has_list = isinstance(answer.found, Nearest) and answer.found.flips
        hint = "Click one for its plot." if has_list else ""
        show_hinted(self.note, Hinted(" ".join(_notes(nodes, answer)), hint))
        return NO_MARKS

    def rows(self, network: Network, answer: _Answer) -> Rows:
        if isinstance(answer.found, Nearest):
            return advice_views.nearest_rows(network.nodes, answer.found)
        if isinstance(answer.found, OneWay):
            return advice_views.curve_rows(network.nodes, answer.found)
        return advice_views.map_rows(network.nodes, answer.found)

    def _offer_choices(self, nodes: Nodes, answer: _Answer) -> None:
        names: dict[Choice | None, str] = {}
        if isinstance(answer.found, Nearest):
            names[None] = "Any choice"
            picked = self._listed if self._listed in answer.choices else None
        else:
            picked = answer.found.choice
        offered = [*answer.choices[:_MOST_CHOICES], picked]
        names |= {choice: choice.name(nodes) for choice in offered if choice}
        self.choices.offer(names, picked)
        self._choice_row.setVisible(len(answer.choices) > 1)

    def _bars(self, nodes: Nodes, found: Nearest, is_rough: bool) -> list[TornadoBar]:
        # Until the user picks others, the plots are of the nearest inputs.
        for picker, flip in zip((self.first, self.second), found.flips, strict=False):
            if picker.is_unset:
                picker.set_input(flip.input)
        return [
            TornadoBar(
                flip.input.name(nodes),
                sentences.flip_sentence(nodes, flip, is_rough),
                None,
                None,
                partial(self._open, flip),
            )
            for flip in found.flips
        ]

    def _open(self, flip: Flip) -> None:
        self._plotted = flip.choice
        self.first.set_input(flip.input)
        self.mode.set_index(_ONE_INPUT)
        self._change_input()
        self.first.nodes.setFocus()
        self.scroll_wanted.emit(self.title)

    def _change_input(self) -> None:
        self.least.clear()
        self.most.clear()
        self.follow()

    def _choose(self) -> None:
        self._plotted = self.choices.key
        if self.mode.index == _NEAREST:
            self._listed = self.choices.key
        self.follow()


def _typed(field: QLineEdit, varied: Input) -> float | None:
    """Return the end of the range that is typed in a field, if any is. Raises BayesError for other text."""
    if not field.text().strip():
        return None
    return parse_probability(field.text()) if varied.is_probability else parse_real(field.text())


def _answer(evidence: Evidence, work: _Work, ask: WhatIf) -> _Answer:
    trials = Trials(ask, evidence)
    choices = choices_of(ask, evidence, trials.strategy)
    if not choices:
        raise BayesError(why_no_choice(ask.nodes, trials.strategy, None))
    return _Answer(work(trials, choices), choices, trials.strategy)


def _nearest(picked: Choice | None, trials: Trials, choices: list[Choice]) -> Nearest:
    return nearest_flips(trials, [picked] if picked and picked in choices else choices, _MOST_FLIPS)


def _one_way(
    picked: Choice | None,
    varied: Input,
    ends: tuple[float | None, float | None],
    trials: Trials,
    choices: list[Choice],
) -> OneWay:
    choice = picked if picked and picked in choices else choices[0]
    low, high = ends
    if low is None or high is None:
        usual: Span = span_to_show(trials, choice, varied)
        low = usual[0] if low is None else low
        high = usual[1] if high is None else high
    return with_all_utilities(trials, one_way(trials, choice, varied, (low, high)))


def _two_way(
    picked: Choice | None, first: Input, second: Input, trials: Trials, choices: list[Choice]
) -> TwoWay:
    return two_way(trials, picked if picked and picked in choices else choices[0], first, second)


def _notes(nodes: Nodes, answer: _Answer) -> list[str]:
    """Return the sentences that say how to read an answer."""
    found = answer.found
    policies = answer.strategy.policies
    notes = []
    if isinstance(found, Nearest):
        if found.flips:
            notes.append(_ABOUT_LIST)
        notes += [why_no_choice(nodes, answer.strategy, key) for key in policies if policies[key].cuts][:3]
    else:
        inputs = [found.input] if isinstance(found, OneWay) else found.inputs
        if any(varied.is_probability for varied in inputs):
            notes.append("The rest of a probability's row keeps its proportions.")
        if found.choice.given and policies[found.choice.decision].partners:
            notes.append("The decisions that have to fit this one keep to the best strategy at each value.")
        elif len(policies) > 1:
            notes.append(_ABOUT_CHANGES)
    if drawn_of(nodes).has_time:
        notes.append("An input changes in all the steps that share it.")
    return notes
