"""The top of the Explain tab: what the last change did to one belief, why, and by which routes."""

from functools import partial

from bayesgui.analysis.explanation.account import Explanation
from bayesgui.analysis.explanation.step import Step
from bayesgui.analysis.movement import Statement
from bayesgui.document import Document
from bayesgui.document.view_state import Page
from bayesgui.model import Id
from bayesgui.model.timeline import drawn_id
from bayesgui.panels.explain.route_cards import RouteCards
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import below, column, label, link, literal, row, show_text, transient_menu
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.widgets.names import fitted
from bayesgui.wording import capitalised

_LONGEST_NAME = 30
_LONGEST_STATE = 18


class WhySection(Section):
    id = "why"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name = label(kind="title")
        self.following = link("", self._offer_states, "Choose the state to explain")
        self._choice = label(kind="muted")
        self.headline = label(kind="headline")
        self.reason = label()
        self.routes = RouteCards(document)
        self._edit = link("", lambda: self.page_wanted.emit(Page.SELECTION))
        top = row(self.name, self.following)
        top.setStretch(0, 1)
        self.add(
            column(
                column(top, self._choice, spacing=0),
                self.headline,
                self.reason,
                self.routes,
                self._edit,
                spacing=9,
            )
        )

    @property
    def _explanation(self) -> Explanation | None:
        return self.document.analyses.explanation.value

    def applies(self) -> bool:
        return len(self.document.selection.nodes) < 2

    def subject(self) -> str:
        document = self.document
        if len(document.selection.nodes) > 1:
            return "the selected nodes"
        explanation = self._explanation
        if explanation and explanation.subject:
            return explanation.nodes[explanation.subject.node].label
        asked = document.asked_about
        return document.names.of(asked) if asked else ""

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self._explanation, self.document.analyses.why_unexplained

    def stale(self) -> bool:
        return self._explanation is not None and not self.document.analyses.explanation.fresh

    def refresh(self) -> None:
        explanation = self._explanation
        step = explanation.step if explanation else None
        selected = self.document.selected_copy
        name = self.document.names.of(selected) if selected else ""
        drawn = self.document.node
        short_name = fitted(self.document.names.of(drawn) if drawn else "", (), _LONGEST_NAME, len)
        self._edit.setText(literal(f"Edit {short_name}") if selected else "")
        self._edit.setVisible(selected is not None and explanation is None)
        self.following.setVisible(step is not None and not step.shift.node.is_quantity)
        self.routes.show_step(step)
        if explanation and step:
            self._show_step(explanation, step)
            return
        show_text(self.name, name)
        show_text(self._choice, "")
        show_text(self.headline, explanation.headline if explanation else "")
        show_text(self.reason, explanation.reason if explanation else self.document.analyses.why_unexplained)

    def _show_step(self, explanation: Explanation, step: Step) -> None:
        node = explanation.nodes[step.subject.node]
        state = node.states[step.subject.state]
        if len(state) > _LONGEST_STATE:
            state = f"{state[: _LONGEST_STATE - 1]}…"
        show_text(self.name, node.label)
        self.following.setText(literal(f"following: {state} ▾"))
        show_hinted(self._choice, self._why_this_node(node.id))
        show_text(self.headline, step.headline_below_name())
        show_text(self.reason, explanation.reason)

    def _why_this_node(self, key: Id) -> Hinted:
        """Return why this flat node is the one explained, or nothing if it was selected or watched."""
        document = self.document
        selected = document.selected_copy
        if key == document.analyses.stand_in or (selected is not None and selected.id == key):
            return Hinted()
        which = "the node that moved most"
        if document.network.nodes.has_time:
            in_view = document.network.nodes.timeline.step_in_words(document.in_view.step)
            if not document.in_view.shows(key):
                return Hinted(f"Nothing moved at {in_view}, so here is a node that did.")
            which = f"the node that moved most at {in_view}"
        if selected is None:
            return Hinted(f"{capitalised(which)}.", "You can select another.")
        return Hinted(f"{document.names.of(selected)} is known, so here is {which}.")

    def _offer_states(self) -> None:
        explanation = self._explanation
        if explanation is None or explanation.subject is None:
            return
        node = explanation.nodes[explanation.subject.node]
        follow = self.document.view_state.set_followed
        menu = transient_menu(self)
        menu.setStyleSheet("menu-scrollable: 1")
        choices = [("Whichever moved most", None)]
        for text, statement in [
            *choices,
            *((name, Statement(drawn_id(node.id), i)) for i, name in enumerate(node.states)),
        ]:
            action = menu.addAction(literal(text), partial(follow, statement))
            action.setCheckable(True)
            action.setChecked(statement == self.document.view_state.followed)
        menu.popup(below(self.following))
