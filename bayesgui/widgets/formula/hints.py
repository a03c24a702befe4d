"""The lines under a formula that is being typed: a function's parameters, and what is wrong."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from bayesgui.document.editing.formula_commands import Fault
from bayesgui.formulas.assistance import OpenCall
from bayesgui.formulas.distributions import Distribution
from bayesgui.widgets.basics import label
from bayesgui.widgets.theme import theme
from bayesgui.wording import listed


def markup_label() -> QLabel:
    """Return a muted label for markup. Any of the user's text in it must be escaped."""
    widget = label(kind="muted")
    widget.setTextFormat(Qt.TextFormat.RichText)
    return widget


def parameters_markup(call: OpenCall) -> str:
    """Return a function's parameters in words, with the cursor's in bold, and then what it means."""
    function = call.function
    names = list(function.parameters)
    if isinstance(function, Distribution) and call.argument >= len(names):
        names += function.optional
    present = call.argument
    if function.repeats:
        names.append("…")
        present = min(present, len(names) - 1)
    shown = [escape(name) for name in names]
    if present < len(shown):
        shown[present] = f'<b style="color: {theme().text}">{shown[present]}</b>'
    return f"{function.name}({', '.join(shown)}) · {escape(function.meaning)}"


def fault_sentence(fault: Fault) -> str:
    if len(fault.missing) > 1:
        return f"There are no nodes {listed(f'“{name[:40]}”' for name in fault.missing)}."
    return str(fault.error)


def offer_to_add(fault: Fault) -> str:
    """Return the text of the link that adds the nodes which a formula lacks."""
    if len(fault.missing) > 1:
        return f"Add these {len(fault.missing)} quantities"
    return "Add it as a quantity"
