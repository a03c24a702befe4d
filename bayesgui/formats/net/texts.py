"""Writes the model's titles and notes into the fields that they came from."""

import re

from bayesgui.formats.export import Export
from bayesgui.formats.net import pieces, syntax
from bayesgui.formats.net.forms import BLANK, Form
from bayesgui.formats.syntax.blocks import items
from bayesgui.model.carried import Owner


def string(export: Export, text: str) -> str:
    """Return the text in quotes, with a remark if it needs escapes that not every program shows."""
    if syntax.AWKWARD.search(text):
        export.remarks.add(
            "Quotes and characters beyond Latin-1 are written as Hugin's octal escapes, "
            "which SamIam and some other programs show as digits",
            text.partition("\n")[0][:20],
        )
    return syntax.string(text)


def set_text(form: Form, export: Export, owner: Owner, field: str, text: str) -> None:
    """Give a field a text, as its author spelled it if it is still the same. A blank one adds no field."""
    spelled = export.carried(owner, f"{pieces.SPELLING} {field.lower()}")
    if spelled is not None and "".join(items(spelled)).split() == text.split():
        form.set(field, spelled)
    elif text or field in form:
        form.set(field, string(export, text))


def set_notes(form: Form, export: Export, owner: Owner, notes: str) -> None:
    """Set a description, and Hugin's copy of it in HTML for as long as that is true."""
    set_text(form, export, owner, "HR_Desc", notes)
    if form.given("hr_html_desc") == BLANK:
        form.set("hr_html_desc", export.carried(owner, f"{pieces.ATTRIBUTE} hr_html_desc") or '""')


def without_passage(notes: str, passage: str) -> str | None:
    """Return the notes less the lines that the reader added to them, or None if those have been edited."""
    found = list(re.finditer(rf"(?:\A|\n){re.escape(passage.strip())}\s*?(?=\n|\Z)", notes))
    return (notes[: found[-1].start()] + notes[found[-1].end() :]).strip() if found else None
