"""The sections that a model with time adds: when the selected nodes are, and the model's steps."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout

from bayesgui.document import Document
from bayesgui.document.editing import time_commands, total_commands
from bayesgui.document.editing.time_commands import Place
from bayesgui.errors import BayesError
from bayesgui.formats.per_cent import exact_per_cent
from bayesgui.formats.typed import parse_probability, parse_real
from bayesgui.model import Timeline
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import STRETCH, Field, below, label, link, literal, row, transient_menu
from bayesgui.wording import share

_FIELD_WIDTH = 110


def whole_number_in(text: str) -> int:
    """Read a typed whole number. Raise BayesError for any other text."""
    number = parse_real(text)
    if not number.is_integer():
        raise BayesError("Type a whole number of steps.")
    return int(number)


class TimingSection(Section):
    """One line under the heading, which says where the selected nodes stand in time and changes that."""

    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.place = link("", self._offer_places, "Where it stands in time")
        self.look_back = link(
            "Depend on the previous step",
            partial(time_commands.depend_on_previous, document),
            "Add an arc from the node to itself",
        )
        self.total = link("Total ▾", self._offer_totals, "Add a node that adds this one up over the steps")
        self.add(row(self.place, STRETCH, self.look_back, self.total, spacing=2))

    def applies(self) -> bool:
        return self.document.network.nodes.has_time and bool(self.document.selection.nodes)

    def refresh(self) -> None:
        place = time_commands.place_of_selection(self.document)
        self.place.setText(f"{place.label} ▾" if place else "At different times ▾")
        self.look_back.setVisible(
            place is Place.EACH_STEP and time_commands.can_depend_on_previous(self.document)
        )
        self.total.setVisible(bool(total_commands.totals_of_selection(self.document)))

    def _offer_totals(self) -> None:
        menu = transient_menu(self)
        for total in total_commands.totals_of_selection(self.document):
            menu.addAction(literal(total.text), partial(total_commands.add_total, self.document, total))
        menu.popup(below(self.total))

    def _offer_places(self) -> None:
        menu = transient_menu(self)
        present = time_commands.place_of_selection(self.document)
        for place in Place:
            action = menu.addAction(place.label, partial(time_commands.set_place, self.document, place))
            action.setCheckable(True)
            action.setChecked(place is present)
        menu.popup(below(self.place))


class TimelineSection(Section):
    """Edits the number of steps, their name and the discount rate, while nothing is selected."""

    id = "time"
    title = "Time"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.add_link(
            "Remove time", partial(time_commands.remove_time, document), "Keep just the model's first step"
        )
        self._grid = QGridLayout()
        self._grid.setColumnStretch(2, 1)
        self.steps = self._add_field("Number of steps", "steps", whole_number_in)
        self.step_name = self._add_field("A step is one", "step_name", str.strip)
        self.step_name.setMaxLength(20)
        self.step_name.setToolTip("Such as day, month or year")
        self.discount = self._add_field("Discount a step", "discount", _rate_in)
        self.discount.setToolTip(
            "Utilities, and discounted(…) in a formula, count this much less with each step"
        )
        self.meaning = label(kind="muted")
        self.add(self._grid, self.meaning)

    def _add_field(self, caption: str, setting: str, read: Callable[[str], object]) -> Field:
        field = Field()
        field.setAccessibleName(caption)
        field.setFixedWidth(_FIELD_WIDTH)
        field.editingFinished.connect(partial(self._take, field, setting, read))
        line = self._grid.rowCount()
        self._grid.addWidget(label(caption, wrap=False), line, 0)
        self._grid.addWidget(field, line, 1)
        return field

    def applies(self) -> bool:
        return self.document.network.nodes.has_time and not self.document.selection

    def refresh(self) -> None:
        timeline = self.document.network.nodes.timeline
        texts = {
            self.steps: str(timeline.steps),
            self.step_name: timeline.step_name,
            self.discount: exact_per_cent(timeline.discount),
        }
        for field, text in texts.items():
            if not field.isModified():
                field.setText(text)
        self.meaning.setText(_meaning_of(timeline))

    def _take(self, field: Field, setting: str, read: Callable[[str], object]) -> None:
        if not field.isModified():
            return
        field.setModified(False)
        self.refusal.hide()
        try:
            value = read(field.text())
        except BayesError as error:
            self.refuse_typed(error)
        else:
            time_commands.set_timeline(self.document, {setting: value}, self.refuse_typed)
        self.refresh()


def _rate_in(text: str) -> float:
    """Read a discount rate, which is in per cent with or without the sign."""
    try:
        return parse_probability(text.strip() or "0", per_cent=True)
    except BayesError:
        raise BayesError("Type the discount rate in per cent, from 0 to 100, such as 3.") from None


def _meaning_of(timeline: Timeline) -> str:
    first = timeline.step_in_words(0)
    if timeline.steps == 1:
        return f"The model has only {first}."
    last = timeline.step_in_words(timeline.steps - 1)
    if not timeline.discount:
        return f"The model runs from {first} to {last}."
    worth = share(timeline.weight(timeline.steps - 1))
    return (
        f"The model runs from {first} to {last}. In utilities and discounted sums, "
        f"{last} counts {worth} as much as {first}."
    )
