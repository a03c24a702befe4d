"""Dates and hours of the day as people write them. Each text is in lower case."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from bayesgui.model.provenance import DateOrder

EPOCH = datetime(1970, 1, 1)
USUAL_ORDERS = (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST)

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_MONTH = "|".join(_MONTHS)
_WEEKDAY = re.compile(r"\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b")
_CLOCK = re.compile(r"(.*?)[ ,t]*(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?")
_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(st|nd|rd|th)\b")
# Jan-24 is not among these, since that is how a spreadsheet writes a month and its year.
_YEARLESS = re.compile(rf"\d\d?(st|nd|rd|th)?[-. /]*({_MONTH})|({_MONTH})\.? \d\d?(st|nd|rd|th)?")
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)(.*)")
_YEAR_LAST = re.compile(r"(\d\d?)[-./](\d\d?)[-./]\d\d.*")
# A year of two digits is in the 1900s from this one on.
_PIVOT_YEAR = 69
# A date that has lost its format in a spreadsheet shows as the number of days since this one.
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_LEAP_YEAR = 2024


def moment_in(text: str, order: DateOrder) -> datetime | None:
    """Return the date and the hour that the text gives, or None."""
    if order is DateOrder.SWAPPED:
        iso = _ISO.fullmatch(text)
        text = iso.expand(r"\1-\3-\2\4") if iso else text
        return moment_in(text, DateOrder.DAY_FIRST) or moment_in(text, DateOrder.MONTH_FIRST)
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text.upper())
        if moment.tzinfo:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
        return moment if moment.year < 9999 else None
    since_midnight = timedelta()
    if clock := _CLOCK.fullmatch(text):
        text, hours, minutes, seconds, half = clock.groups()
        hour = int(hours) % 12 if half else int(hours)
        if half == "pm":
            hour += 12
        since_midnight = timedelta(hours=hour, minutes=int(minutes), seconds=float(seconds or 0))
        if not text:
            return EPOCH + since_midnight
    with suppress(ValueError, OverflowError):
        day = _date(_WORD_OR_NUMBER.findall(_WEEKDAY.sub("", _ORDINAL_ENDING.sub("", text))), order)
        if 1000 <= day.year < 9000:
            return datetime(day.year, day.month, day.day) + since_midnight
    return None


def is_date(text: str) -> bool:
    """Return whether the text, in any letter case, is a date or an hour by some reading."""
    text = text.casefold()
    return bool(_YEARLESS.fullmatch(text)) or any(moment_in(text, order) for order in USUAL_ORDERS)


def year_for(texts: Sequence[str]) -> int | None:
    """Return a year that suits these dates, if all lack one, as 8-Jan does."""
    if not all(map(_YEARLESS.fullmatch, texts)):
        return None
    has_leap_day = any("feb" in text and "29" in text for text in texts)
    return _LEAP_YEAR if has_leap_day else _LEAP_YEAR - 1


def seem_swapped(texts: Sequence[str]) -> bool:
    """Return whether a spreadsheet that expected the other order seems to have read these dates.

    It makes 1 August of 8/1/2024, which comes here as 2024-08-01, and leaves 15/1/2024 as it is.
    """
    converted = [(int(iso[2]), int(iso[3])) for iso in map(_ISO.fullmatch, texts) if iso]
    left = [max(int(found[1]), int(found[2])) for found in map(_YEAR_LAST.fullmatch, texts) if found]
    if not left or all(month == day for month, day in converted):
        return False
    return max(day for _, day in converted) <= 12 < min(left)


def _date(parts: list[str], order: DateOrder) -> date:
    """Return the date that these words and numbers give. Raise ValueError if they give none."""
    match parts:
        case [days] if len(days) == 5:
            return _SPREADSHEET_EPOCH + timedelta(int(days))
        case [year, "q", quarter] | ["q", quarter, year]:
            return date(_year(year), 3 * int(quarter) - 2, 1)
        case [year, "w", week]:
            return date.fromisocalendar(_year(year), int(week), 1)
        case [year, "m", month] | [year, month] if _is_full_year(year):
            return date(int(year), _month(month), 1)
        case [month, year] if month in _MONTHS or _is_full_year(year):
            return date(_year(year), _month(month), 1)
        case [year, month, day] if _is_full_year(year):
            return date(int(year), _month(month), int(day))
        case [first, second, year]:
            is_month_first = first in _MONTHS or (order is DateOrder.MONTH_FIRST and second not in _MONTHS)
            month, day = (first, second) if is_month_first else (second, first)
            return date(_year(year), _month(month), int(day))
    raise ValueError


def _is_full_year(part: str) -> bool:
    return len(part) == 4 and part.isdigit()


def _year(part: str) -> int:
    if len(part) != 2:
        return int(part)
    return int(part) + (1900 if int(part) >= _PIVOT_YEAR else 2000)


def _month(part: str) -> int:
    return _MONTHS.get(part) or int(part)
