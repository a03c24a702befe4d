"""Habits of everyday writing that a formula does not share, and what to write in their place."""

import re
from typing import NamedTuple


class Slip(NamedTuple):
    """What to write instead, and the place in the text."""

    advice: str
    start: int
    end: int


_THOUSANDS = re.compile(r"(?<![\w.])[1-9][0-9]{0,2}(,[0-9]{3}){1,5}(?![0-9])")
_MONEY = re.compile(r"[$€£¥₹] ?[0-9.]|[0-9] ?[$€£¥₹]")
_SHORT_FOR_ZEROS = re.compile(r"(?<![\w.])[0-9.]+(k|m|bn)\b", re.IGNORECASE)
_IF = re.compile(r"\bif\b", re.IGNORECASE)
_THEN = re.compile(r"\bthen\b", re.IGNORECASE)


def slip_at(text: str, place: int) -> Slip | None:
    """Return the habit that explains why a text cannot be parsed at this place, if one does."""
    if found := _around(_MONEY, text, place):
        return Slip("Write the number alone, and put the currency under Unit.", *found.span())
    if found := _around(_SHORT_FOR_ZEROS, text, place):
        return Slip("Write the number in full, as in 15000 for 15k.", *found.span())
    return thousands_at(text, place) or choice_in_words(text)


def thousands_at(text: str, place: int) -> Slip | None:
    """Return the advice for a number such as 15,000, if this place is in one."""
    found = _around(_THOUSANDS, text, place)
    if found is None:
        return None
    return Slip(
        f"For thousands write {found[0].replace(',', '')}, and for decimals use a point.", *found.span()
    )


def choice_in_words(text: str) -> Slip | None:
    """Return the advice for "if … then …", if the text has that."""
    opening = _IF.search(text)
    then = _THEN.search(text, opening.end()) if opening else None
    if then is None:
        return None
    return Slip("Write a choice with brackets and commas, as in if(Late, 30, 20).", *then.span())


def _around(pattern: re.Pattern[str], text: str, place: int) -> re.Match[str] | None:
    nearby = pattern.finditer(text, max(place - 40, 0), place + 40)
    return next((found for found in nearby if found.start() <= place < found.end()), None)
