"""Giving each row its subject and its step, from the columns of times and subjects."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.ambiguity import Ambiguity, Reply
from bayesgui.cases.column import Column
from bayesgui.cases.dates import USUAL_ORDERS, seem_swapped
from bayesgui.cases.options import Options
from bayesgui.cases.phrases import quoted
from bayesgui.cases.records import Records
from bayesgui.cases.times import DAY, MONTH, UNITS, Times, step_named, times_in
from bayesgui.cases.values import name_key, number_by_either_mark
from bayesgui.errors import BayesError
from bayesgui.model import Floats
from bayesgui.model.provenance import Clock, DateOrder, Start
from bayesgui.wording import counted, listed, whole

Indices = NDArray[np.intp]

MAX_SERIES_STEPS = 5_000_000
BY_ROWS = "rows"

# Two times may be this share of a step nearer or farther apart than whole steps, since times get rounded.
_SLACK = 0.02
# Daily dates that skip this many weekends are most likely of working days.
_TELLING_WEEKENDS = 3
# A gap of this many steps may be a slip in a date, so its lines are named.
_LONG_GAP = 20
_SPAN = re.compile(r"([\d.,]*) *([a-z]+?)s?")


@dataclass(frozen=True, eq=False)
class Steps:
    """Each row's subject, numbered from 0, and its step. `unit` names a step, if the times tell."""

    subjects: Indices
    steps: Indices
    unit: str = ""
    remarks: list[str] = field(default_factory=list)

    @property
    def lengths(self) -> Indices:
        """The number of steps of each subject."""
        lengths = np.zeros(self.subjects.max() + 1, np.intp)
        np.maximum.at(lengths, self.subjects, self.steps + 1)
        return lengths


class Doubt(Exception):
    """The rows' steps depend on the answer to a question."""

    def __init__(self, ambiguity: Ambiguity) -> None:
        self.ambiguity = ambiguity


def steps_by_order(subjects: Indices) -> Steps:
    """Return the steps of rows that follow each other in time, as each subject's rows stand in the file."""
    order = np.argsort(subjects, kind="stable")
    steps = np.empty(len(subjects), np.intp)
    steps[order] = np.arange(len(subjects)) - np.searchsorted(subjects[order], subjects[order])
    return Steps(subjects, steps)


def steps_by_time(
    records: Records, column: Column, decimal: str, clock: Clock, subjects: Indices, step_name: str
) -> Steps:
    """Return the steps that a column of times gives. Raise Doubt, or BayesError if it cannot give any."""
    is_suspect = seem_swapped(column.values)
    # The answer is remembered with the column, and the next file may be sound.
    said = None if clock.dates is DateOrder.SWAPPED and not is_suspect else clock.dates
    tried = [said] if said else USUAL_ORDERS
    readings = {order: times_in(column, decimal, order) for order in tried}
    orders = [order for order, times in readings.items() if not np.isnan(times.positions).any()]
    if not orders:
        best = min(readings.values(), key=lambda times: np.isnan(times.positions).sum())
        raise _unreadable(records, column, best)
    if is_suspect and not said:
        raise Doubt(_swap_question(records, column, decimal, orders[0]))
    readable = [readings[order] for order in orders]
    if len(readable) == 1 or np.array_equal(readable[0].positions, readable[1].positions):
        return _Timetable(records, column, readable[0], subjects).steps(clock, step_name)
    # 01/01, 01/02 and 01/03 are three days or three months, and the same steps either way.
    try:
        first, second = (_Timetable(records, column, times, subjects).steps(clock, "") for times in readable)
        if np.array_equal(first.steps, second.steps):
            return Steps(subjects, first.steps)
    except (Doubt, BayesError):
        pass
    raise Doubt(_date_question(records, column, *readable))


def _unreadable(records: Records, column: Column, times: Times) -> BayesError:
    row = int(np.isnan(times.positions[column.codes]).argmax())
    where = f"{records.path.name}, line {records.lines[row]:,}"
    if int(column.codes[row]) in column.unknowns:
        return BayesError(f"{where}: {column.name} is blank, and every row needs its time.")
    return BayesError(
        f"{where}: in {column.name}, {quoted(column.cell(row))} is not a time like the others. "
        "Times are numbers, labels such as Week 3, or dates such as 2024-01-31."
    )


def _date_question(records: Records, column: Column, day_first: Times, month_first: Times) -> Ambiguity:
    row = int((day_first.positions != month_first.positions)[column.codes].argmax())
    one, other = re.findall(r"\d+", column.cell(row))[:2]
    return Ambiguity(
        f"In {column.name}, does the day or the month come first in {quoted(column.cell(row))}?",
        [
            Reply("The day", f"It is day {int(one)} of month {int(other)}.", Options(dates="dmy")),
            Reply("The month", f"It is day {int(other)} of month {int(one)}.", Options(dates="mdy")),
        ],
        records.lines[row : row + 4].tolist(),
        [column.name],
    )


def _swap_question(records: Records, column: Column, decimal: str, order: DateOrder) -> Ambiguity:
    as_written, swapped = (times_in(column, decimal, each).positions for each in (order, DateOrder.SWAPPED))
    row = int((as_written != swapped)[column.codes].argmax())
    month, day = map(int, re.findall(r"\d+", column.cell(row))[1:3])
    line = records.lines[row]
    return Ambiguity(
        f"In {column.name}, only the dates up to the 12th are written like {quoted(column.cell(row))}. "
        "Has a spreadsheet swapped their day and month?",
        [
            Reply("Swap them back", f"Line {line} is day {month} of month {day}.", Options(dates="swapped")),
            Reply(
                "They are right", f"Line {line} is day {day} of month {month}.", Options(dates=order.value)
            ),
        ],
        records.lines[row : row + 4].tolist(),
        [column.name],
    )


class _Timetable:
    """The rows in the order of their subjects and times. A *gap* lies between two rows of one subject."""

    def __init__(self, records: Records, column: Column, times: Times, subjects: Indices) -> None:
        self._records = records
        self._column = column
        self._times = times
        self._subjects = subjects
        self._word = times.word or step_named(column.name)
        positions = times.positions[column.codes]
        self._order = np.lexsort((positions, subjects))
        self._positions = positions[self._order]
        self._is_first = np.diff(subjects[self._order], prepend=-1) > 0
        self._after_gaps = np.flatnonzero(~self._is_first)
        self._gaps = self._positions[self._after_gaps] - self._positions[self._after_gaps - 1]

    def steps(self, clock: Clock, step_name: str) -> Steps:
        """Return the rows' steps. Raise Doubt, or BayesError if two rows of a subject fall on one step."""
        if not self._gaps.all():
            raise self._repeated(int(self._gaps.argmin()))
        if self._times.lack_year:
            self._check_one_year()
        if clock.spacing == BY_ROWS or not len(self._gaps):
            return self._counted_up(np.ones(len(self._positions)), "", [])
        span = self._typed_span(clock.spacing) if clock.spacing else self._even_span(step_name)
        strides = np.ones(len(self._positions))
        strides[self._after_gaps] = np.round(self._gaps / span)
        length = self._times.span_in_words(span)
        if not strides.all():
            pair = self._pair_in_words(int(self._gaps.argmin()))
            raise BayesError(f"With steps of {length}, {pair} fall on the same step.")
        strides[self._is_first] += self._late_starts(span, clock.start)
        if strides.sum() > MAX_SERIES_STEPS:
            raise BayesError(
                f"With steps of {length}, the series have more than {MAX_SERIES_STEPS:,} steps, which is "
                f"the limit. The longest gap is between {self._pair_in_words(int(self._gaps.argmax()))}."
            )
        remarks = []
        if length != "1":
            remarks.append(f"The times in {self._column.name} are read in steps of {length}.")
        if missing := int(strides.sum()) - len(strides):
            remarks.append(f"Steps without a row are taken as blank: {whole(missing)} in all.")
        if round(self._gaps.max() / span) >= _LONG_GAP:
            longest = counted(round(self._gaps.max() / span), "step")
            remarks.append(
                f"The longest gap is {longest}, between {self._pair_in_words(int(self._gaps.argmax()))}."
            )
        unit = length.removeprefix("1 ") if length.removeprefix("1 ") in UNITS else ""
        if length == "1":
            unit = self._word
            if self._positions.min() == 1:
                first = f"{unit or 'step'} 0"
                remarks.append(f"The model counts from 0, so a 1 in {self._column.name} is its {first}.")
        return self._counted_up(strides, unit, remarks)

    def _check_one_year(self) -> None:
        """Refuse dates without a year unless they rise row by row, since they may run into the next."""
        goes_back = np.diff(self._order)[self._after_gaps - 1] < 0
        if goes_back.any():
            raise BayesError(
                f"The dates in {self._column.name} have no year, so it is not known which comes first of "
                f"{self._pair_in_words(int(goes_back.argmax()))}. Write them with their year."
            )

    def _counted_up(self, strides: Floats, unit: str, remarks: list[str]) -> Steps:
        """Return the steps, given how far each row lies past the one before it, or past step −1."""
        totals = strides.cumsum()
        before = (totals - strides)[self._is_first]
        steps = np.empty(len(strides), np.intp)
        steps[self._order] = totals - before[self._subjects[self._order]] - 1
        return Steps(self._subjects, steps, unit, remarks)

    def _typed_span(self, text: str) -> float:
        span = number_by_either_mark(text)
        if self._times.are_dates:
            found = _SPAN.fullmatch(text.strip().casefold())
            span = number_by_either_mark(found[1] or "1") * UNITS.get(found[2], 0) if found else 0
        if not span > 0:
            example = "“1 day” or “3 months”" if self._times.are_dates else "1 or 0.5"
            raise BayesError(
                f"For the times in {self._column.name}, a step is such as {example}, or else “{BY_ROWS}”. "
                f"It cannot be {quoted(text)}."
            )
        return span

    def _even_span(self, step_name: str) -> float:
        """Return the length of a step, which is the shortest gap. Raise Doubt unless that is plain."""
        gaps = self._gaps
        shortest = float(gaps.min())
        multiples = np.round(gaps / shortest)
        span = float(gaps[multiples == 1].mean())
        is_off = abs(gaps / span - multiples) > _SLACK * np.sqrt(multiples)
        sizes, counts = np.unique(multiples, return_counts=True)
        is_sparse = sizes[counts.argmax()] > 1 or multiples.sum() > 3 * len(gaps) + 10
        if is_off.any() or is_sparse or self._skips_weekends(span):
            usual = float(np.sort(gaps)[(len(gaps) - 1) // 2])
            # The question shows a gap that is no multiple of the usual one, or else the longest.
            odd = int(np.lexsort((gaps, abs(gaps / usual - np.round(gaps / usual)) > _SLACK))[-1])
            question = f"The times in {self._column.name} are not evenly spaced. How long is a step?"
            raise Doubt(self._span_question(question, odd, [self._common_divisor(), self._tidy(usual)]))
        named = self._span_named(step_name)
        if named and not math.isclose(named, span, rel_tol=_SLACK):
            question = (
                f"The model's step is called “{step_name}”, but the times in {self._column.name} are "
                f"{self._times.span_in_words(span)} apart. How long is a step?"
            )
            raise Doubt(self._span_question(question, int(gaps.argmin()), [named, span]))
        return span

    def _skips_weekends(self, span: float) -> bool:
        if not self._times.are_dates or self._times.lack_year or span != DAY:
            return False
        weekdays = (self._positions // DAY + 3) % 7  # The epoch was a Thursday.
        return bool(weekdays.max() < 5 and np.count_nonzero(self._gaps >= 3 * DAY) >= _TELLING_WEEKENDS)

    def _span_named(self, step_name: str) -> float | None:
        """Return the length that the model's name for a step has among these times, if it has one."""
        name = name_key(step_name)
        if self._times.are_dates:
            return UNITS.get(name)
        return 1.0 if name in UNITS and self._word == name else None

    def _common_divisor(self) -> float:
        """Return the longest span of which every gap is a multiple, to a thousandth."""
        gaps = np.unique(self._gaps)
        if self._times.are_dates and np.allclose(gaps / MONTH, np.round(gaps / MONTH), rtol=0, atol=1e-9):
            return MONTH * math.gcd(*(round(gap / MONTH) for gap in gaps.tolist()))
        return math.gcd(*(round(gap * 1000) for gap in gaps.tolist())) / 1000

    def _tidy(self, span: float) -> float:
        """Return the unit of time that a span nearly is, such as a month for 29 days, or else the span."""
        if self._times.are_dates:
            for length in UNITS.values():
                if math.isclose(span, length, rel_tol=0.1):
                    return length
        return span

    def _span_question(self, question: str, gap: int, spans: Sequence[float]) -> Ambiguity:
        """Return a question that offers these lengths of a step, and shows each on the rows about a gap."""
        first, second = self._rows_about(gap)
        pair = listed([quoted(self._column.cell(first)), quoted(self._column.cell(second))])
        replies = {}
        for span in filter(None, spans):
            strides = np.round(self._gaps / span)
            if strides.all() and strides.sum() <= MAX_SERIES_STEPS:
                length = self._times.span_in_words(span)
                effect = f"{pair} are {counted(int(strides[gap]), 'step')} apart."
                replies[length] = Reply(f"A step is {length}", effect, Options(step=length))
        by_rows = Reply("Each row is the next step", f"{pair} are 1 step apart.", Options(step=BY_ROWS))
        lines = self._records.lines[[first, second]].tolist()
        return Ambiguity(question, [*replies.values(), by_rows], lines, [self._column.name])

    def _late_starts(self, span: float, start: Start | None) -> Floats:
        """Return the step of each subject's first row.

        Times that count from 0 or 1 may be the steps themselves, so a later start there raises Doubt.
        """
        firsts = self._positions[self._is_first]
        late: Floats = np.round((firsts - firsts.min()) / span)
        if start is Start.COMMON:
            return late
        if start is None and late.any() and not self._times.are_dates and firsts.min() in (0, 1):
            rows = self._order[self._is_first][[late.argmin(), late.argmax()]].tolist()
            earliest, latest = (self._column.cell(row) for row in rows)
            line = self._records.lines[rows[1]]
            question = (
                f"In {self._column.name}, some subjects begin at {earliest} and others later, as at "
                f"{latest}. Where does a series start?"
            )
            own = Reply("At its own first row", f"Line {line} is step 0.", Options(start="own"))
            effect = f"Line {line} is step {whole(late.max())}, and the steps before it are blank."
            common = Reply(f"At {earliest}, for all", effect, Options(start="common"))
            lines = self._records.lines[rows].tolist()
            raise Doubt(Ambiguity(question, [own, common], lines, [self._column.name]))
        return np.zeros(len(firsts))

    def _rows_about(self, gap: int) -> tuple[int, int]:
        after = self._after_gaps[gap]
        return int(self._order[after - 1]), int(self._order[after])

    def _pair_in_words(self, gap: int) -> str:
        rows = self._rows_about(gap)
        return listed(f"{quoted(self._column.cell(row))} on line {self._records.lines[row]}" for row in rows)

    def _repeated(self, gap: int) -> BayesError:
        first, second = self._rows_about(gap)
        lines = self._records.lines
        text = (
            f"{self._records.path.name}: lines {lines[first]} and {lines[second]} have the same "
            f"{self._column.name}, {quoted(self._column.cell(first))}"
        )
        if self._subjects.any():
            return BayesError(f"{text}, and the same subject. A subject has one row for each time.")
        return BayesError(
            f"{text}, and no column tells their subjects apart. A series has one row for each time."
        )
