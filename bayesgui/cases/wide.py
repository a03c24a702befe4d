"""Wide tables, which have a row for each subject and a column for each step, such as "Pain visit 2"."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.column import Column, are_whole, subject_count
from bayesgui.cases.dates import is_date
from bayesgui.cases.times import BASELINE, STEP_WORDS, baseline_before, in_full
from bayesgui.cases.values import name_key, names_subjects
from bayesgui.errors import BayesError
from bayesgui.wording import unused_name

# V1 alone is no visit, but what R calls a column without a name.
_WORD = rf"(?:{'|'.join(STEP_WORDS)}|time|step|yr|mo|mth|wk|hr|min)s?|[twd]|(?<=.)[vyh]"
# A part of a heading has no letter or digit just before or after it.
_PART = r"(?i)(?P<before>.*?)(?<![^\W_]){}(?![^\W_])(?P<after>.*)"
_NUMBER = r"(?P<number>\d{1,9})"
_HEADINGS = [
    re.compile(_PART.format(rf"(?P<word>{_WORD})[ _.]*{_NUMBER}")),
    re.compile(_PART.format(rf"(?:at |after )?(?<!\d[.,]){_NUMBER}[ _]?(?P<word>{_WORD})")),
    re.compile(rf"(?P<before>.*\D)(?P<word>){_NUMBER}(?P<after>)"),
]
_BASELINE = re.compile(_PART.format(f"(?:at )?{BASELINE}"))
_EMPTY_BRACKETS = re.compile(r"\(\)|\[\]")
_UNNAMED = "Value"
# Fewer headings than this are no series, if each is only a date or a number.
_FEWEST_BARE_TIMES = 3
_MOST_CELLS = 50_000_000


class WideTable(NamedTuple):
    """The `measures`, each with its column at each time, and the `fixed` columns, which have no time."""

    step_word: str  # This is empty if the headings have only numbers.
    times: list[str]
    measures: dict[str, dict[str, Column]]
    fixed: list[Column]

    @property
    def is_plausible(self) -> bool:
        """Whether the numbers are likely to be times. Those of X1, X2 and X3 alone may be anything."""
        same_times = Counter(frozenset(columns) for columns in self.measures.values())
        return not self.is_numbered or max(same_times.values()) > 1

    @property
    def is_numbered(self) -> bool:
        """Whether the headings are names with a bare number."""
        return not self.step_word and _UNNAMED not in self.measures

    def stacked(self, lines: NDArray[np.intp]) -> tuple[list[Column], NDArray[np.intp]]:
        """Return the columns and lines of a table with a row for each step. Subject and time come first."""
        times = self.times
        if len(lines) * len(times) * (len(self.measures) + len(self.fixed)) > _MOST_CELLS:
            raise BayesError(f"With a row for each step, the table would have over {_MOST_CELLS:,} cells.")
        measures = [_stacked(name, columns, times, len(lines)) for name, columns in self.measures.items()]
        taken = {*self.measures, *(column.name for column in self.fixed)}
        time_codes = np.tile(np.arange(len(times), dtype=np.uint32), len(lines))
        time = Column(unused_name(self.step_word.title() or "Time", taken), times, time_codes)
        subject = next(filter(_names_each_row, self.fixed), None) or Column(
            unused_name("Subject", taken), list(map(str, lines)), np.arange(len(lines), dtype=np.uint32)
        )
        subjects, *fixed = (
            Column(unused_name(column.name, self.measures), column.values, column.codes.repeat(len(times)))
            for column in (subject, *(other for other in self.fixed if other is not subject))
        )
        return [subjects, time, *fixed, *measures], lines.repeat(len(times))


def wide_table(columns: list[Column]) -> WideTable | None:
    """Return the table as a wide one, if some of its headings are times, or differ only in a number."""
    times = {column.name: column for column in columns if column.name.isdigit() or is_date(column.name)}
    if len(times) >= _FEWEST_BARE_TIMES:
        fixed = [column for column in columns if column.name not in times]
        return WideTable("", list(times), {_UNNAMED: times}, fixed)
    for heading in _HEADINGS:
        by_word: dict[str, dict[Column, re.Match[str]]] = defaultdict(dict)
        for column in columns:
            if found := heading.fullmatch(column.name):
                by_word[in_full(found["word"].casefold())][column] = found
        tables = [table for word in by_word if (table := _split(columns, word, by_word[word]))]
        if tables:  # The steps must all count in the same unit.
            return tables[0] if len(tables) == 1 else None
    return None


def _split(columns: list[Column], word: str, matches: dict[Column, re.Match[str]]) -> WideTable | None:
    """Return the table in which the matched headings are of steps, if that gives anything two steps."""
    start = baseline_before([int(found["number"]) for found in matches.values()], word)
    by_name: dict[str, dict[int, Column]] = defaultdict(dict)
    for column in columns:
        found = matches.get(column) or _BASELINE.fullmatch(column.name)
        name = _measure_named(found) if found else column.name
        at_times = by_name[name_key(name)]
        # A column called Rain is the start if Rain_1 follows it. After Rain_1 it may be a summary.
        if at_times and not found:
            continue
        time = int(matches[column]["number"]) if column in matches else start
        if at_times.setdefault(time, column) is not column:
            return None
    # A column without a heading is named by its number.
    measures = {
        _name_of(at_times, matches): {str(time): at_times[time] for time in sorted(at_times)}
        for key, at_times in by_name.items()
        if len(at_times) > 1 and key != "column"
    }
    times = sorted({time for at_times in measures.values() for time in at_times}, key=int)
    measured = {column for at_times in measures.values() for column in at_times.values()}
    fixed = [column for column in columns if column not in measured]
    return WideTable(word, times, measures, fixed) if measures else None


def _name_of(at_times: dict[int, Column], matches: dict[Column, re.Match[str]]) -> str:
    """Return a measure's name as its numbered headings spell it, since "Baseline pain" has no capital."""
    return next(_measure_named(matches[column]) for column in at_times.values() if column in matches)


def _measure_named(found: re.Match[str]) -> str:
    """Return what is left of a heading without its time."""
    words = _EMPTY_BRACKETS.sub("", found["before"] + found["after"]).split()
    return " ".join(words).strip(" _-.,:") or _UNNAMED


def _stacked(name: str, columns: dict[str, Column], times: list[str], rows: int) -> Column:
    """Return one measure's cells, a subject at a time. It is blank at a time for which it has no column."""
    blank = Column(name, [""], np.zeros(rows, np.uint32))
    places: dict[str, int] = {}
    codes = []
    for time in times:
        column = columns.get(time, blank)
        new_places = [places.setdefault(value, len(places)) for value in column.values]
        codes.append(np.array(new_places, np.uint32)[column.codes])
    return Column(name, list(places), np.stack(codes, axis=1).ravel())


def _names_each_row(column: Column) -> bool:
    rows = len(column.codes)
    if column.unknowns or len(column.values) < rows:
        return False
    is_name = names_subjects(column.name) or (column.is_mostly_words and rows > 2)
    is_numbering = are_whole(column.numbers) and column.rises()
    return (is_name or is_numbering) and subject_count(column) == rows
