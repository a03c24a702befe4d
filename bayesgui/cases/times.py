"""The times in a column: numbers, labels such as "Week 3", dates, or hours of the day."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from bayesgui.cases.column import Column
from bayesgui.cases.dates import EPOCH, moment_in, year_for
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
STEP_WORDS = (*UNITS, "visit", "cycle", "wave", "round", "period")
_SHORT_WORDS = {
    "y": "year",
    "yr": "year",
    "mo": "month",
    "mth": "month",
    "w": "week",
    "wk": "week",
    "d": "day",
    "h": "hour",
    "hr": "hour",
    "min": "minute",
    "v": "visit",
}
BASELINE = "baseline"

_STEP_NAME = re.compile(f"({'|'.join(STEP_WORDS)})s?(?:no|nr|number|index)?")
_LABEL = re.compile(r"([^\W\d_]*)[ _.]*(\d{1,9}) ?([^\W\d_]*)")
_COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])?")
_MOST_IN_YEAR = {"quarter": 4, "month": 12, "week": 53, "day": 31}


@dataclass(frozen=True, eq=False)
class Times:
    """The time that each of a column's values stands for, or NaN. Dates are in seconds."""

    positions: Floats
    are_dates: bool = False
    lack_year: bool = False
    word: str = ""  # what labels count, such as "week"

    def span_in_words(self, span: float) -> str:
        """Return a length of time as the user would type it, such as "5" or "2 weeks"."""
        if not self.are_dates:
            return f"{span:.12g}"
        for name, length in UNITS.items():
            if span >= length and math.isclose(span / length, round(span / length)):
                count = round(span / length)
                return f"1 {name}" if count == 1 else f"{count} {name}s"
        return f"{span:.12g} seconds"


class Labels(NamedTuple):
    """The number of each label, and the `word` for what they count."""

    numbers: dict[str, int]
    word: str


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
    found = _STEP_NAME.fullmatch(in_full(name_key(column_name)))
    return found[1] if found else ""


def in_full(word: str) -> str:
    """Return "week" for "weeks", "wk" or "wks", and so on. The word is in lower case."""
    singular = word.removesuffix("s") or word
    return _SHORT_WORDS.get(singular, singular)


def baseline_before(numbers: Collection[int], word: str) -> int:
    """Return the number of the baseline. Before visits 2 and 3 it is 1, but before week 2 it is 0."""
    counts_from_two = min(numbers) == 2 and math.gcd(*numbers) == 1
    return 1 if counts_from_two and word not in UNITS else 0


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
    elif year := year_for(filled):
        moments = [moment_in(f"{text} {year}", order) for text in texts]
        return Times(_positions(moments), are_dates=True, lack_year=True)
    elif len(column.words) > len(column.unknowns) and (labels := labelled(filled, column.name)):
        numbers = [labels.numbers.get(text, math.nan) for text in texts]
        return Times(np.array(numbers, float), word=step_named(labels.word))
    elif 2 * (len(column.words) - len(column.unknowns)) < len(filled):
        return Times(column.numbers_by(decimal))
    return Times(_positions([moment_in(text, order) for text in texts]), are_dates=True)


def labelled(texts: Sequence[str], heading: str) -> Labels | None:
    """Read such labels as "baseline", "week 1" and "2 wks", in lower case, if all count the same thing."""
    numbers = {}
    words = set()
    for text in texts:
        if label := _LABEL.fullmatch(text):
            numbers[text] = int(label[2])
            words.add(in_full(label[1] + label[3]))
        elif text != BASELINE:
            return None
    words.discard("")
    if len(words) > 1 or not numbers:
        return None
    word = words.pop() if words else step_named(heading)
    numbers[BASELINE] = baseline_before(numbers.values(), word)
    return Labels(numbers, word)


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
            positions[place] = (12 * (moment.year - EPOCH.year) + moment.month) * MONTH
        elif moment:
            positions[place] = (moment - EPOCH).total_seconds()
    return positions
