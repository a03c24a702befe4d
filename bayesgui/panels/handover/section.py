"""The section in which the live page is set up and saved."""

from collections.abc import Set
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices

from bayesgui.document import Document
from bayesgui.document.derived import Derived
from bayesgui.handover.live import Live, prepare
from bayesgui.model import Id, Node
from bayesgui.model.edits import handing
from bayesgui.model.handover import can_be_guessed, can_be_set
from bayesgui.model.timeline import drawn_id
from bayesgui.panels.handover.picker import SetPicker
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import (
    STRETCH,
    Segmented,
    button,
    column,
    holding,
    label,
    link,
    row,
    show_text,
    styled,
)
from bayesgui.wording import listed

_ABOUT_PAGE = "One file that answers clicks in any browser, offline, with a report below."
_ABOUT_READING = (
    "Whoever has the file can read all the numbers inside, also those that the page does not show."
)
_ABOUT_SCENARIOS = "For more questions, save each set of findings with Evidence → Save as scenario."
_DIAGRAM, _FORM = range(2)
_EVERY_NODE, _CHOSEN_NODES = range(2)


class HandoverSection(Section):
    """Nothing here needs choosing: by default the reader sees the diagram, and may set every node."""

    suits_graphs = True

    save_wanted = Signal(str)  # It carries the extension.
    stop_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._live = Derived[Live](document.jobs, "live page", self.follow, "Trying the live page")
        self._pickers: dict[str, SetPicker] = {}
        self._saved: Path | None = None
        self.form = Segmented(["Diagram", "Form"])
        self.form.setAccessibleName("The page shows")
        self.scope = Segmented(["Every node", "Chosen nodes"])
        self.scope.setAccessibleName("The reader may set")
        self.settable = label(kind="muted")
        self.hidden = label(kind="muted")
        self.pick_settable = link("Choose…", self._pick_settable, "Choose the nodes that the reader may set")
        self.pick_hidden = link(
            "Choose…", self.pick_guessed, "Make a worksheet, on which the reader guesses first"
        )
        self.limits = label()
        self.details = label(kind="muted")
        self._shows_details = False
        self.fold = link("", self._toggle_details, "How the page simplifies the model, and where it differed")
        self.save_page = button("Save page…", partial(self.save_wanted.emit, ".html"), "primary")
        self.save_pdf = button("Save PDF…", partial(self.save_wanted.emit, ".pdf"))
        self.status = label(kind="muted")
        self.remarks = label(kind="warning")
        self.open_saved = link("Open", self._open_saved)
        self.stop = link("Stop", self.stop_wanted.emit)
        self._lay_out()
        self.form.chosen.connect(self._choose_form)
        self.scope.chosen.connect(self._choose_scope)
        self.show_outcome(None)

    def _lay_out(self) -> None:
        self._settable_line = holding(row(self.settable, self.pick_settable))
        status_line = row(self.status, self.open_saved, self.stop)
        for line, text in ((self._settable_line.layout(), self.settable), (status_line, self.status)):
            line.setStretchFactor(text, 1)  # type: ignore[union-attr]
        self._choices = holding(
            column(
                row(label("The page shows", wrap=False), STRETCH, self.form),
                row(label("The reader may set", wrap=False), STRETCH, self.scope),
                self._settable_line,
                row(label("Worksheet: nodes to guess", wrap=False), STRETCH, self.pick_hidden),
                self.hidden,
            )
        )
        self.add(
            column(
                label(_ABOUT_PAGE, "muted"),
                self._choices,
                column(self.limits, row(self.fold, STRETCH), self.details, spacing=2),
                label(_ABOUT_READING),
                row(self.save_page, self.save_pdf, STRETCH),
                status_line,
                self.remarks,
                spacing=10,
            )
        )

    @property
    def live(self) -> Live | None:
        """The live part of the page, or None until it is ready for the network as it is."""
        return self._live.value if self._live.fresh else None

    def applies(self) -> bool:
        return True

    def request(self) -> None:
        network = self.document.network
        choices = network.handover
        # Ticking a part of the report changes nothing in the live part, and nor does moving a card.
        inputs = network.nodes, self.document.names, network.evidence, network.scenarios, network.watched
        looks = [(look.colour, look.compact, look.threshold) for look in map(network.look, network.nodes)]
        subject = choices.settable, choices.guessed, choices.shows_diagram, looks
        self._live.ask(subject, inputs, partial(prepare, network), unhurried=True)

    def inputs(self) -> tuple[object, ...]:
        return self.document.network, self.live, self._live.error

    def leave(self) -> None:
        self._live.clear()
        self.show_outcome(None)

    def refresh(self) -> None:
        network = self.document.network
        choices = network.handover
        self._choices.setVisible(not network.is_graph)
        self.form.set_index(_DIAGRAM if choices.shows_diagram else _FORM)
        self.scope.set_index(_EVERY_NODE if choices.settable is None else _CHOSEN_NODES)
        self._settable_line.setVisible(choices.settable is not None)
        self.settable.setText(self._names(self._settable() - choices.guessed) or "None is chosen.")
        guessed = self._names(choices.guessed)
        show_text(self.hidden, f"It asks for {guessed}. {_ABOUT_SCENARIOS}" if guessed else "")
        self._show_limits()
        self._enable_buttons()

    def show_saving(self, path: Path) -> None:
        """Say that a file is being made, and offer to stop."""
        self._show_status(f"Making {path.name}…", is_saving=True)

    def show_outcome(self, saved: Path | None, remarks: str = "") -> None:
        """Say which file was saved, if any, with what its author should know of it."""
        self._saved = saved
        self._show_status(f"Saved {saved.name}." if saved else "", is_saving=False)
        self.open_saved.setVisible(saved is not None)
        show_text(self.remarks, remarks)

    def _show_status(self, text: str, is_saving: bool) -> None:
        show_text(self.status, text)
        self.stop.setVisible(is_saving)
        self.open_saved.hide()
        self.remarks.hide()

    def _enable_buttons(self) -> None:
        can_save = bool(self.document.network.nodes)
        self.save_page.setEnabled(can_save and (self.live is not None or self._live.error is not None))
        self.save_pdf.setEnabled(can_save)

    def _show_limits(self) -> None:
        """Say in brief how the page's answers differ, and fold the rest away."""
        live = self.live
        styled(self.limits, "warning" if live and live.is_rough else "")
        show_text(self.limits, self._about_limits())
        details = live.details if live else ()
        self.fold.setVisible(bool(details))
        self.fold.setText("Hide the details" if self._shows_details else "Show the details")
        show_text(self.details, "\n\n".join(details) if self._shows_details else "")

    def _toggle_details(self) -> None:
        self._shows_details = not self._shows_details
        self._show_limits()

    def _about_limits(self) -> str:
        live = self.live
        if not self.document.network.nodes:
            return "Add some nodes first."
        if live is None:
            return str(self._live.error or "Trying the page against the editor…")
        if live.refusal or not live.caveats:
            return live.refusal or "The page gives the same answers as the editor."
        return " ".join([live.caveats[-1], *live.omissions])

    def _names(self, keys: Set[Id]) -> str:
        return listed((node.label for key, node in self.document.named.nodes.items() if key in keys), 8)

    def _settable(self) -> frozenset[Id]:
        return self.document.network.handover.settable or frozenset()

    def _choose_form(self, index: int) -> None:
        self.apply("Change the page", partial(handing.show_diagram, shows=index == _DIAGRAM))

    def _choose_scope(self, index: int) -> None:
        """Go back to every node, or start from those that are selected or have findings in any scenario."""
        network = self.document.network
        if index == _EVERY_NODE:
            self._let_set(None)
            return
        if network.handover.settable is None:
            observed = {
                drawn_id(key) for case in (network.evidence, *network.scenarios.values()) for key in case
            }
            keys = observed | self.document.selection.nodes
            self._let_set({key for key in keys if can_be_set(network.nodes[key])})
        self._pick_settable()

    def _let_set(self, keys: Set[Id] | None) -> None:
        self.apply("Change what the reader may set", partial(handing.let_set, keys=keys))

    def _hide(self, keys: Set[Id]) -> None:
        shown_again = self.document.network.handover.guessed - keys
        self.apply("Change the worksheet", partial(handing.hide_until_guessed, keys=keys))
        self.document.view_state.drop_guesses(shown_again)

    def _could_be_set(self, node: Node) -> bool:
        return can_be_set(node) and node.id not in self.document.network.handover.guessed

    def _pick_settable(self) -> None:
        if "settable" not in self._pickers:
            self._pickers["settable"] = SetPicker(
                self.document,
                self,
                "Type the name of a node that the reader may set",
                "Allow",
                "Allowed",
                self._could_be_set,
                self._settable,
                self._let_set,
            )
        self._pickers["settable"].open_beside(self)

    def pick_guessed(self) -> None:
        """Ask which nodes a worksheet hides."""
        document = self.document
        if "hidden" not in self._pickers:
            self._pickers["hidden"] = SetPicker(
                document,
                self,
                "Type the name of a node to guess",
                "Hide",
                "Hidden",
                can_be_guessed,
                lambda: document.network.handover.guessed,
                self._hide,
            )
        self._pickers["hidden"].open_beside(self)

    def _open_saved(self) -> None:
        if self._saved and not QDesktopServices.openUrl(QUrl.fromLocalFile(self._saved)):
            show_text(self.remarks, f"No program here opens {self._saved.name}.")
