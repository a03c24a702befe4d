"""The field for a node's formula with its help, and the table of formulas if a parent chooses."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.document.editing import formula_commands
from bayesgui.document.editing.formula_commands import Fault, fault_in
from bayesgui.errors import BayesError
from bayesgui.formulas.assistance import open_call
from bayesgui.formulas.writing import written_name
from bayesgui.inference.quantities.undefined import Undefined
from bayesgui.model import Formula, Id, Kind, Node, Quantity
from bayesgui.model.edits import typed_formulas
from bayesgui.model.edits.typed_formulas import Edit, selectors_of
from bayesgui.model.formula_text import formula_texts, scope_for
from bayesgui.model.timeline import step_of
from bayesgui.panels.formula.preview import Preview, can_preview
from bayesgui.panels.formula.rows import FormulaRows, states_in_row
from bayesgui.widgets.basics import STRETCH, column, label, link, row, show_text
from bayesgui.widgets.formula.completer import cursor_in
from bayesgui.widgets.formula.field import FormulaField
from bayesgui.widgets.formula.hints import fault_sentence, markup_label, offer_to_add, parameters_markup

# The text is tried, and previewed, once the typing has paused for this long.
_PAUSE_MS = 200


class FormulaWriter(QWidget):
    """Edits one row of a node's formulas at a time. Enter, or leaving the field, enters the text.

    Text that cannot be entered stays in the document's `unfinished_formulas` until Escape drops it.
    The owner places `preview`.
    """

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._key: Id = 0
        self.row = 0
        self._texts: list[str] = []
        self._fault: Fault | None = None
        self._was_refused = False  # Enter has been tried on this very text.
        self.rows = FormulaRows()
        self.field = FormulaField()
        self.preview = Preview(document)
        self.condition = label(kind="strong")
        self.hint = markup_label()
        self.fault = label(kind="refusal")
        self._add = link("", self._add_missing)
        parts = (self.rows, self.condition, self.field, self.hint, self.fault, row(self._add, STRETCH))
        self.setLayout(column(*parts, spacing=4))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._try_text)

        self.field.typed.connect(self._follow_typing)
        self.field.cursorPositionChanged.connect(self._show_hint)
        self.field.entered.connect(self._enter)
        self.field.left.connect(self._leave)
        self.field.escaped.connect(self._drop_text)
        self.field.stepped.connect(self._step)
        self.field.lines_pasted.connect(self._paste)
        self.rows.lines_pasted.connect(self._paste)
        self.rows.row_picked.connect(self._show_row)
        self.rows.chosen.connect(self._go_to_field)
        self.rows.typing_begun.connect(self._type_over)
        self.preview.arrived.connect(self._show_fault)

    @property
    def _node(self) -> Node | None:
        """The node that is being edited, unless it has gone or has no formula any more."""
        node = self._document.network.nodes.get(self._key)
        if node and isinstance(node.definition, Formula) and self.row < len(node.definition.expressions):
            return node
        return None

    @property
    def _unfinished(self) -> str | None:
        return self._document.unfinished_formulas.get((self._key, self.row))

    def show_node(self, node: Node) -> None:
        nodes = self._document.network.nodes
        if node.id != self._key or self.row >= len(node.formula.expressions):
            self.row = min(
                (row for key, row in self._document.unfinished_formulas if key == node.id), default=0
            )
            self.row = min(self.row, len(node.formula.expressions) - 1)
            self._was_refused = False
        self._key = node.id
        self._texts = [""] * len(node.formula.expressions)
        if not node.formula.is_placeholder:
            self._texts = formula_texts(nodes, node)
        self.field.scope = scope_for(nodes, node.id)
        self.field.takes_lines = bool(node.formula.selectors)
        self.field.setPlaceholderText(_example_for(node))
        self._show_row(self.row)

    def take_focus(self, table_row: int | None = None) -> None:
        """Put the keyboard in the field, for the present row unless another is given."""
        if table_row is not None and table_row < len(self._texts):
            self._show_row(table_row)
        self._go_to_field()

    def enter_text(self, text: str) -> None:
        """Enter this formula as if it had been typed over the present row's."""
        self.field.setFocus()
        self.field.show_text(text, True)
        self._follow_typing()
        self._enter()

    def _show_row(self, table_row: int) -> None:
        self.row = table_row
        node = self._node
        if node is None:
            return
        unfinished = self._unfinished
        self.field.show_text(
            self._texts[table_row] if unfinished is None else unfinished, unfinished is not None
        )
        named = self._document.named.nodes
        selectors = [named[key] for key in selectors_of(node)]
        self.rows.setVisible(bool(selectors))
        if selectors:
            typed = {
                row: text for (key, row), text in self._document.unfinished_formulas.items() if key == node.id
            }
            self.rows.fill(selectors, self._texts, typed, table_row)
        statements = [named[key].statement(state) for key, state in self._given(node).items()]
        show_text(self.condition, f"If {' and '.join(statements)}" if statements else "")
        self._try_text()

    def _given(self, node: Node) -> dict[Id, int]:
        return dict(zip(selectors_of(node), states_in_row(node, self.row), strict=True))

    def _go_to_field(self) -> None:
        self.field.setFocus()
        if self._unfinished is None:
            self.field.selectAll()

    def _type_over(self, text: str) -> None:
        self.field.setFocus()
        self.field.selectAll()
        self.field.insertPlainText(text)

    def _follow_typing(self) -> None:
        text = self.field.toPlainText()
        self._document.unfinished_formulas[self._key, self.row] = text
        if text == self._texts[self.row]:
            del self._document.unfinished_formulas[self._key, self.row]
        self._was_refused = False
        self._show_hint()
        self._pause.start()

    def _edit(self) -> Edit:
        """Return the edit that puts the field's text in the selected rows."""
        selected = self.rows.selected_rows() if self.rows.isVisible() else []
        rows = selected if self.row in selected else [self.row]
        return partial(
            typed_formulas.with_typed_formula, key=self._key, text=self.field.toPlainText(), rows=rows
        )

    def _try_text(self) -> None:
        """Find the text's fault, or else preview it."""
        self._pause.stop()
        node = self._node
        if node is None:
            return
        network = self._document.network
        is_typed = self._unfinished is not None
        self._fault = fault_in(network, self._edit()) if is_typed else None
        if is_typed and not self._fault:
            network = self._edit()(network)
        tried = formula_commands.edited_stage(self._document.network, network, node.id)
        # Otherwise the node's belief shows the same curve.
        is_wanted = is_typed or bool(node.formula.selectors)
        may_show = (
            _is_worth_previewing(tried)
            and can_preview(network.nodes, tried)
            and not self._document.view_state.hidden
        )
        self.preview.setVisible(is_wanted and may_show and (self.preview.isVisible() or not self._fault))
        given = {key: state for key, state in self._given(node).items() if key in selectors_of(tried)}
        if self._fault or self.preview.isHidden():
            self.preview.grey(node.id, given)
        else:
            self.preview.show_node(network.nodes, tried.id, given, self._document.in_view.step)
        self._show_fault()

    def _show_fault(self) -> None:
        fault = self._fault
        # A name that is still being typed is no fault yet.
        if self.field.completer.is_open or not (self.field.toPlainText().strip() or self._was_refused):
            fault = None
        self.field.mark(fault.error if fault else None)
        self._add.setVisible(bool(fault and fault.missing))
        if fault:
            show_text(self.fault, fault_sentence(fault))
            self._add.setText(f"{offer_to_add(fault)} (Enter)" if self._was_refused else offer_to_add(fault))
        else:
            show_text(self.fault, str(self.preview.undefined or self._undefined_in_answer() or ""))
        self._show_hint()

    def _undefined_in_answer(self) -> BayesError | None:
        """Return the answer's error if it says that this formula has no value."""
        document = self._document
        error = document.answer.error
        if document.stale or self._unfinished is not None or not isinstance(error, Undefined):
            return None
        origin = document.network.flat.origin(error.node)
        return error if document.network.nodes.stage_at(origin.node, origin.time).id == self._key else None

    def _show_hint(self) -> None:
        call = open_call(self.field.toPlainText(), cursor_in(self.field))
        if call:
            self.hint.setText(parameters_markup(call))
        elif self._unfinished is not None and self._fault:
            self.hint.setText("Not entered yet. Escape drops it.")
        elif self._unfinished is not None:
            self.hint.setText("Not entered yet. Enter uses it, and Escape drops it.")
        else:
            self.hint.setText("Ctrl+Space lists the nodes, functions and distributions.")

    def _enter(self) -> None:
        """Enter the text, and go on to the next row. Missing nodes are added if it was refused once."""
        if self._node is None:
            return
        key = self._key
        table_row = self.row
        if self._unfinished is not None and not self._commit(adds_nodes=self._was_refused):
            self._was_refused = True
            self._show_fault()
        elif table_row + 1 < len(self._texts):
            self.take_focus(table_row + 1)
        elif self._document.stage and self._document.stage.id != key:
            self._document.formula_wanted.emit()  # The start is wanted next, and it may be a table.

    def _add_missing(self) -> None:
        if self._node is not None and self._unfinished is not None:
            self._commit(adds_nodes=True)

    def _leave(self) -> None:
        if self._node is None or self._unfinished is None:
            return
        if not self.field.toPlainText().strip():
            self._drop_text()
        elif not self._commit(adds_nodes=False) and self._fault:
            self._show_fault()
            formula_commands.tell_unfinished(self._document, self._key, self._fault)

    def _step(self, step: int) -> None:
        if 0 <= self.row + step < len(self._texts):
            self._leave()
            self.take_focus(self.row + step)

    def _commit(self, adds_nodes: bool) -> bool:
        """Put the text in the document, or else return False."""
        document = self._document
        edit = self._edit()
        self._fault = fault_in(document.network, edit)
        if self._fault and not (adds_nodes and self._fault.missing):
            return False
        place = (self._key, self.row)
        text = document.unfinished_formulas.pop(place)
        is_entered = formula_commands.enter(document, self._key, edit)
        if not is_entered:
            document.unfinished_formulas[place] = text
        self._was_refused = False
        self._show_row(self.row)
        return is_entered

    def _drop_text(self) -> None:
        self._document.unfinished_formulas.pop((self._key, self.row), None)
        self._show_row(self.row)

    def _paste(self, lines: list[str]) -> None:
        """Put copied lines in the rows from the first selected one on. One line fills the selection."""
        selected = self.rows.selected_rows() or [self.row]
        texts = [line.strip().split("\t")[-1] for line in lines]
        if len(texts) == 1:
            texts *= len(selected)
        edit = partial(typed_formulas.with_pasted_formulas, key=self._key, texts=texts, first_row=selected[0])
        if formula_commands.enter(self._document, self._key, edit):
            for table_row in range(selected[0], selected[0] + len(texts)):
                self._document.unfinished_formulas.pop((self._key, table_row), None)
            self._show_row(self.row)


def _is_worth_previewing(node: Node) -> bool:
    is_constant = isinstance(node.definition, Quantity) and node.definition.constant is not None
    return node.kind is Kind.CHANCE and not is_constant and not node.formula.is_placeholder


def _example_for(node: Node) -> str:
    if node.is_quantity and node.later:
        return "The start, such as 0 or Normal(100, 15)"
    if node.is_quantity and step_of(node.id):
        return f"Such as {written_name(node.name)}[t-1] + Normal(0, 1)"
    if node.is_quantity:
        return "Such as 12, Normal(100, 15) or Price * Volume"
    if node.kind is Kind.UTILITY:
        return "Such as Revenue - Cost"
    return f"Such as if(Total > 700, {written_name(node.states[0])}, {written_name(node.states[-1])})"
