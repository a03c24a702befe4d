"""The times in a column: numbers, labels such as "Week 3", dates, or hours of the day."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from bayesgui.cases.column import Column
from bayesgui.cases.values import name_key
from bayesgui.model import Floats
from bayesgui.model.provenance import DateOrder

DAY = 86_400.0
MONTH = 30.436875 * DAY
# These are the lengths in seconds, the longest first.
UNITS = {
    "year": 12 * MONTH,
    "quarter": 3 * MONTH,
    "month": MONTH,
    "week": 7 * DAY,
    "day": DAY,
    "hour": 3600.0,
    "minute": 60.0,
    "second": 1.0,
}

_STEP_NAME = re.compile(f"({'|'.join(UNITS)}|visit|cycle|wave|round|period)s?(?:no|nr|number|index)?")
_EPOCH = datetime(1970, 1, 1)
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_LABEL = re.compile(r"([^\W\d_]+)[ _.]?(\d{1,9})")
_COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])?")
_CLOCK = re.compile(r"(.*?)[ ,t]*(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?")
_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(st|nd|rd|th)\b")
# A year of two digits is in the 1900s from this one on.
_PIVOT_YEAR = 69
_MOST_IN_YEAR = {"quarter": 4, "month": 12, "week": 53, "day": 31}


@dataclass(frozen=True, eq=False)
class Times:
    """The time that each of a column's values stands for, or NaN. Dates are in seconds."""

    positions: Floats
    are_dates: bool = False

    def span_in_words(self, span: float) -> str:
        """Return a length of time as the user would type it, such as "5" or "2 weeks"."""
        if not self.are_dates:
            return f"{span:.12g}"
        for name, length in UNITS.items():
            if span >= length and math.isclose(span / length, round(span / length)):
                count = round(span / length)
                return f"1 {name}" if count == 1 else f"{count} {name}s"
        return f"{span:.12g} seconds"


# Parsing dates is slow, and the columns are matched again after many an edit.
_parsed: WeakKeyDictionary[Column, dict[tuple[str, DateOrder], Times]] = WeakKeyDictionary()


def times_in(column: Column, decimal: str, order: DateOrder) -> Times:
    """Return the column's times. `order` says what a date such as 01/02/2024 means."""
    known = _parsed.setdefault(column, {})
    if (decimal, order) not in known:
        known[decimal, order] = _parse(column, decimal, order)
    return known[decimal, order]


def step_named(column_name: str) -> str:
    """Return what a column of this name counts, such as "week" for "Week no.", or else ""."""
    found = _STEP_NAME.fullmatch(name_key(column_name))
    return found[1] if found else ""


def date_parts(columns: Sequence[Column]) -> list[Column]:
    """Return the columns that give a date between them, such as Year and Month, or else none."""
    by_name = {name_key(column.name): column for column in columns}
    year = by_name.get("year")
    if year is None or "date" in by_name or not (year.numbers > 1000).any():
        return []
    for names in (("month", "day"), ("month",), ("quarter",), ("week",)):
        # A column that counts on from year to year is a time by itself.
        if all(name in by_name and not (by_name[name].numbers > _MOST_IN_YEAR[name]).any() for name in names):
            return [year, *(by_name[name] for name in names)]
    return []


@lru_cache(maxsize=2)
def joined_date(parts: tuple[Column, ...]) -> Column:
    """Return the parts of a date as one column, under the name of the last."""
    mark = {"quarter": "Q", "week": "W"}.get(name_key(parts[-1].name), "")
    places, codes = np.unique(np.stack([part.codes for part in parts], axis=1), axis=0, return_inverse=True)
    values = []
    for combination in places.tolist():
        cells = [
            part.values[place].removesuffix(".0") for part, place in zip(parts, combination, strict=True)
        ]
        if mark:
            cells[-1] = mark + cells[-1].upper().removeprefix(mark)
        values.append("-".join(cells))
    return Column(parts[-1].name, values, codes.astype(np.uint32))


def _parse(column: Column, decimal: str, order: DateOrder) -> Times:
    texts = [value.casefold() for value in column.values]
    filled = [text for place, text in enumerate(texts) if place not in column.unknowns]
    if all(map(_COMPACT_DATE.fullmatch, filled)):
        texts = [_with_dashes(text) for text in texts]
    elif 2 * (len(column.words) - len(column.unknowns)) < len(filled):
        return Times(column.numbers_by(decimal))
    elif all(map(_LABEL.fullmatch, filled)):
        labels = [_LABEL.fullmatch(text) for text in texts]
        if len({label[1] for label in labels if label}) == 1:
            return Times(np.array([float(label[2]) if label else math.nan for label in labels]))
    return Times(_positions([_moment(text, order) for text in texts]), are_dates=True)


def _with_dashes(text: str) -> str:
    """Return 20240131 as 2024-01-31, and 202401 as 2024-01."""
    compact = _COMPACT_DATE.fullmatch(text)
    return "-".join(filter(None, compact.groups())) if compact else text


def _positions(moments: list[datetime | None]) -> Floats:
    """Return the moments in seconds. If all have the same place in their months, months are equally long."""
    known = [moment for moment in moments if moment]
    places = {(moment.day, moment.time()) for moment in known}
    latest = max((day for day, _ in places), default=1)
    # A series on the 30th falls on the 28th in February, as does one on each month's last day.
    is_monthly = len({clock for _, clock in places}) == 1 and all(
        moment.day == latest or (moment + timedelta(days=1)).day == 1 for moment in known
    )
    positions = np.full(len(moments), math.nan)
    for place, moment in enumerate(moments):
        if moment and is_monthly:
            positions[place] = (12 * (moment.year - _EPOCH.year) + moment.month) * MONTH
        elif moment:
            positions[place] = (moment - _EPOCH).total_seconds()
    return positions


def _moment(text: str, order: DateOrder) -> datetime | None:
    """Return the date and the hour that a text in lower case gives, or None."""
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
            return _EPOCH + since_midnight
    with suppress(ValueError, OverflowError):
        day = _date(_WORD_OR_NUMBER.findall(_ORDINAL_ENDING.sub("", text)), order)
        if 1000 <= day.year < 9000:
            return datetime(day.year, day.month, day.day) + since_midnight
    return None


def _date(parts: list[str], order: DateOrder) -> date:
    """Return the date that these words and numbers give. Raise ValueError if they give none."""
    match parts:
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
