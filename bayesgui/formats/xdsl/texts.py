"""How GeNIe spells values. In comments and captions, a line break is the two characters \\n."""

from collections.abc import Sequence

from bayesgui.formats.table_text import digits
from bayesgui.model import Floats

# An invisible word joiner keeps the \n of a text such as C:\new from being taken for one.
_LITERAL = "\\\u2060n"


def escaped(text: str) -> str:
    return text.replace("\\n", _LITERAL).replace("\n", "\\n")


def unescaped(text: str) -> str:
    return text.replace("\\n", "\n").replace(_LITERAL, "\\n")


def is_true(value: str | None) -> bool:
    return (value or "").strip().lower() in ("true", "1")


def numerals(numbers: Floats | Sequence[float]) -> list[str]:
    """Return the shortest exact form of each number. As in GeNIe's own files, a whole one has no point."""
    return [word.removesuffix(".0") for word in digits(numbers)]
