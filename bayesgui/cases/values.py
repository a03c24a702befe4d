"""What the text in a cell stands for."""

import math
import re
import unicodedata
from collections.abc import Iterable

from bayesgui.formats.spreadsheet import FORMULA_START
from bayesgui.model import Nodes

_UNKNOWN = {"", "?", "*", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null"}
_UNITS = "%$€£ \N{NO-BREAK SPACE}"
# M stands for the decimal mark, and G for the mark that groups thousands.
_NUMBER = r"[-+]?(?:(?:[1-9]\d{0,2}(?:[G '’]\d{3})+|\d+)(?:[M]\d*)?|[M]\d+)(?:[eE][-+]?\d+)?"
# Nothing that people measure is larger, and sums of larger numbers could overflow.
_LARGEST = 1e100
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]+)?")
OTHER_MARK = {".": ",", ",": "."}
_NUMBER_BY_MARK = {
    mark: re.compile(_NUMBER.replace("M", mark).replace("G", other), re.ASCII)
    for mark, other in OTHER_MARK.items()
}
_IDENTIFIER = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|idnum|no|nr|number|name|index|row|key|case|column 1)\.?)|.*[a-z]I[Dd]|#"
)
_SUBJECT = re.compile("subject|subj|series|sequence|patient|participant|person|individual|unit|run")
_NOTES = re.compile("(note|comment|remark)s?")
# States that are among these words are put in this order.
_ORDINALS = (
    "yes y true present positive none never low mild small young medium "
    "normal moderate adult high severe large old"
)
_RANKS = {word: rank for rank, word in enumerate(_ORDINALS.split())}


def cleaned(text: str) -> str:
    """Return the text without stray spaces, or the apostrophe that keeps a spreadsheet from running it."""
    text = " ".join(text.removesuffix("\x1a").split())  # DOS ends a file with that.
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\u200b", "").replace("\ufeff", ""))
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_START) else text


def is_unknown(text: str) -> bool:
    """Return whether the text is empty, a usual mark for blank, or a spreadsheet's error such as #DIV/0!."""
    return text.casefold() in _UNKNOWN or (text[0] == "#" and text[-1] in "!?")


def number_in(text: str, decimal: str) -> float:
    """Return the number that the text is with this decimal mark, or NaN if it is none."""
    if decimal == "." and _PLAIN_NUMBER.fullmatch(text):  # Most are plain, and there may be millions.
        return float(text)
    is_percentage = "%" in text
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    text = text.strip(_UNITS).replace("−", "-")
    if not _NUMBER_BY_MARK[decimal].fullmatch(text):
        return math.nan
    ungrouped = re.sub(f"[^-+\\deE{decimal}]", "", text)
    number = float(ungrouped.replace(",", "."))
    if is_percentage:
        # A workbook holds 50% as 0.5. Rounding removes the error of the division.
        number = float(number_text(number / 100))
    return number if abs(number) <= _LARGEST else math.nan


def number_text(number: float) -> str:
    """Return the number with a decimal point, and with the 15 digits that a float holds for certain."""
    return f"{number:.15g}"


def number_by_either_mark(text: str) -> float:
    """Return the number by a decimal point or, failing that, by a comma; or NaN."""
    number = number_in(text, ".")
    if math.isnan(number) and ("," in text or "." in text):
        return number_in(text, ",")
    return number


def is_number(text: str) -> bool:
    return not math.isnan(number_by_either_mark(text))


def spelling_key(text: str) -> str:
    """Return a key shared by values that differ only in case, width, a last full stop, or _ for a space."""
    return unicodedata.normalize("NFKC", text).casefold().replace("_", " ").removesuffix(".")


def name_key(name: str) -> str:
    """Return a key shared by names that differ only in case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def node_keys(nodes: Nodes) -> set[str]:
    """Return the `name_key` of each node's name and label."""
    return {name_key(text) for node in nodes.values() for text in (node.name, node.label)}


def is_identifier(name: str) -> bool:
    """Return whether a column of this name would usually tell the rows apart, as "Patient ID" does."""
    return bool(_IDENTIFIER.fullmatch(name))


def names_subjects(name: str) -> bool:
    """Return whether a column of this name would usually say whose row it is."""
    return is_identifier(name) or bool(_SUBJECT.fullmatch(name_key(name)))


def names_notes(name: str) -> bool:
    return bool(_NOTES.fullmatch(name_key(name)))


def in_order(names: Iterable[str]) -> list[str]:
    """Return words such as low and high in their order, then the rest alphabetically, with 2 before 10."""
    return sorted(names, key=_sort_key)


def _sort_key(name: str) -> tuple[int, list[str], str]:
    rank = _RANKS.get(name.casefold(), len(_RANKS))
    parts = re.split(r"([0-9]+)", name.casefold())
    # Every second part is a run of digits, which sorts by size once it is padded.
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return rank, parts, name
