"""Finding the columns that give each row's time and subject."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from bayesgui.cases.ambiguity import SHOWN_LINES, Ambiguity, Reply
from bayesgui.cases.column import Column, are_whole, subject_count, subject_numbers, without_nan
from bayesgui.cases.dates import USUAL_ORDERS
from bayesgui.cases.options import Options
from bayesgui.cases.phrases import quoted
from bayesgui.cases.records import Records
from bayesgui.cases.steps import Doubt, Indices, Steps, steps_by_order, steps_by_time
from bayesgui.cases.times import Times, date_parts, joined_date, times_in
from bayesgui.cases.values import name_key, names_subjects
from bayesgui.cases.wide import wide_table
from bayesgui.errors import BayesError
from bayesgui.model import Nodes
from bayesgui.model.provenance import ColumnReadings, ColumnRole
from bayesgui.wording import counted, listed

TIME_NAME = re.compile(
    "(t|time|timestamp|timepoint|timestep|timeslice|step|slice|date|datetime|period|cycle|wave|visit|round"
    "|year|yr|quarter|month|week|day|hour|minute|second)s?(no|nr|number|index)?"
)
# Looking for dates among words is slow, so only this many values of a column are tried at first.
_TRIED_VALUES = 20
# The subject and the time are usually among this many columns on the left.
_KEY_COLUMNS = 4
# This share of a panel's rows may have been entered twice. Chance would repeat a fifth of them, or more.
_MOST_REPEATS = 0.02


@dataclass(frozen=True, eq=False)
class Layout:
    """How a file's rows make up series: its `steps`, or else the `ambiguity` or `error` in the way."""

    times: Sequence[Column] = ()  # Several are the parts of a date.
    subject: Column | None = None
    steps: Steps | None = None
    ambiguity: Ambiguity | None = None
    error: BayesError | None = None


class SeriesColumns:
    """Works out a file's `layout`. The `linked` columns stand for nodes, and so are never guessed at."""

    def __init__(
        self,
        records: Records,
        nodes: Nodes,
        readings: ColumnReadings,
        linked: Collection[str],
        decimal: Callable[[Column], str],
    ) -> None:
        self._records = records
        self._nodes = nodes
        self._readings = readings
        self._decimal = decimal
        self._free = [
            column
            for column in records.columns
            if column.name not in linked
            and readings[column.name].role in (None, ColumnRole.NODE)
            and len(column.unknowns) < len(column.values)
        ]

    def layout(self) -> Layout | None:
        """Return the layout. It is None for separate cases: the model has no time, and no column gives it."""
        times = self._said_to_be(ColumnRole.TIME)
        subject = next(iter(self._said_to_be(ColumnRole.SUBJECT)), None)
        if self._records.reading.wide and not times:
            subject, *times = self._records.columns[:2]
        if not times and not self._nodes.has_time:
            return None
        try:
            if not times:
                self._check_not_wide(by_name=True)
            # A month that is said to be the time needs its year as much as one that was found.
            parts = date_parts([*times, *(self._free if times else filter(self._may_be_time, self._free))])
            if parts and set(times) <= set(parts):
                times = parts
                time: Column | None = joined_date(tuple(parts))
            else:
                time = times[0] if times else self._find_time()
                times = [time] if time else []
            self._free = [column for column in self._free if column not in times]
            subject = subject or self._find_subject(time)
            return Layout(times, subject, self._steps(time, subject))
        except Doubt as doubt:
            return Layout(times, subject, ambiguity=doubt.ambiguity)
        except BayesError as error:
            return Layout(times, subject, error=error)

    def likely_time(self) -> Column | None:
        """Return the column by which the rows of a model without time could be read as series, if any."""
        parts = date_parts(self._free)
        for column in [joined_date(tuple(parts))] if parts else self._free:
            if len(column.values) <= 2 or not (self._is_named_as_time(column) or self.has_dates(column)):
                continue
            is_one_series = len(column.values) == len(self._records)
            if self._times(column) and (is_one_series or self._separating(self._recurring(), column)):
                return column
        # Whatever they are called, a sheet's first columns may list subjects and number their steps.
        for subject, column in combinations(self._free[:_KEY_COLUMNS], 2):
            is_panel = len(column.values) > 2 and self._is_panel(subject, column)
            if is_panel and self._times(column) and self._separating([subject], column):
                return column
        return None

    def _recurring(self) -> list[Column]:
        """Return the columns that could name subjects with several rows each: no measurements, no blanks."""
        return [
            column
            for column in self._free
            if 1 < len(column.values) <= len(self._records) / 2
            and (names_subjects(column.name) or not column.unknowns)
            and are_whole(without_nan(column.numbers))
        ]

    def has_dates(self, column: Column) -> bool:
        """Return whether most of a column's values are dates or times of day."""
        times = self._times(column)
        return times is not None and times.are_dates

    def _said_to_be(self, role: ColumnRole) -> list[Column]:
        return [column for column in self._records.columns if self._readings[column.name].role is role]

    def _may_be_time(self, column: Column) -> bool:
        return not self._readings[column.name].never_time

    def _steps(self, time: Column | None, subject: Column | None) -> Steps:
        subjects = np.zeros(len(self._records), np.intp)
        if subject and subject.unknowns:
            line = self._records.lines_with(subject, list(subject.unknowns))[0]
            raise BayesError(
                f"{self._records.path.name}, line {line:,}: {subject.name} is blank, "
                "and every row needs its subject."
            )
        if subject:
            subjects = subject_numbers(subject)
        if time is None:
            return steps_by_order(subjects)
        clock = self._readings[time.name].clock
        step_name = self._nodes.timeline.step_name
        steps = steps_by_time(self._records, time, self._decimal(time), clock, subjects, step_name)
        # A slip in a subject's name makes a series of one row.
        is_alone = np.bincount(subjects)[subjects] == 1
        if subject and 0 < 4 * is_alone.sum() < len(subjects):
            names = listed((quoted(subject.cell(row)) for row in np.flatnonzero(is_alone).tolist()), 4)
            return replace(steps, remarks=[*steps.remarks, f"These subjects have only one row: {names}."])
        return steps

    def _is_named_as_time(self, column: Column) -> bool:
        name = name_key(re.sub(r"[(\[].*", "", column.name))  # A unit may follow in brackets.
        return bool(TIME_NAME.fullmatch(name)) or name == name_key(self._nodes.timeline.step_name)

    def _times(self, column: Column) -> Times | None:
        """Return the column's times, if most of its values are such."""
        sample = Column(column.name, column.values[:_TRIED_VALUES], column.codes[:0])
        for order in USUAL_ORDERS:
            if np.isnan(times_in(sample, ".", order).positions).mean() <= 0.5:
                return times_in(column, self._decimal(column), order)
        return None

    def _find_time(self) -> Column | None:
        """Return the one column that can be meant, or None if the user has said that there is none."""
        free = list(filter(self._may_be_time, self._free))
        possible = {column: times for column in free if (times := self._times(column))}
        likely = [
            column for column in possible if self._is_named_as_time(column) or possible[column].are_dates
        ]
        likely = likely or list(filter(self._is_named_as_time, free))
        if len(likely) == 1:
            return likely[0]
        if likely and all(_are_alike(possible, likely[0], other) for other in likely):
            return likely[0]
        if not likely and any(reading.never_time for reading in self._readings.values()):
            return None
        if not likely:
            self._check_not_wide(by_name=False)
        raise Doubt(self._time_question(likely or list(possible), has_likely=bool(likely)))

    def _check_not_wide(self, by_name: bool) -> None:
        """Raise Doubt if columns seem to be steps: `by_name`, of a node in time, or else of anything."""
        wide = wide_table(self._records.columns) if self._records.reading.wide is None else None
        if wide is None:
            return
        in_time = {name_key(node.name) for node in self._nodes.values() if node.is_in_time}
        for name, columns in wide.measures.items():
            is_likely = name_key(name) in in_time if by_name else wide.is_plausible
            if is_likely and any(column in self._free for column in columns.values()):
                names = [column.name for column in columns.values()]
                replies = [
                    Reply("They are its steps", "Each row is one subject's series.", Options(wide=True)),
                    Reply("They are not", "Each row is one step.", Options(wide=False)),
                ]
                question = f"Are {listed(names, 3)} the steps of {name if by_name else 'one node'}?"
                raise Doubt(Ambiguity(question, replies, self._records.lines[:SHOWN_LINES].tolist(), names))

    def _time_question(self, columns: Sequence[Column], has_likely: bool) -> Ambiguity:
        lines = self._records.lines[:SHOWN_LINES].tolist()
        replies = [
            Reply(
                f"It is {column.name}",
                f"Line {lines[0]} is at the time {quoted(column.cell(0))}.",
                Options(time=column.name),
            )
            for column in columns
        ]
        effect = "Each row is the step after the one above it."
        replies.append(Reply("None: the rows are in order", effect, Options(time="")))
        question = "The model has time, but no column is named as the time. Which gives it?"
        if has_likely:
            question = "Which column gives the time of each row?"
        return Ambiguity(question, replies, lines, [column.name for column in columns])

    def _find_subject(self, time: Column | None) -> Column | None:
        """Return the one column that can be meant, or None if the rows are a single series."""
        rows = len(self._records)
        is_one_time = time is not None and len(time.values) == 1
        # A column whose values hardly repeat numbers the rows, or measures something.
        free = [
            column
            for column in self._free
            if not self._readings[column.name].never_subject and (len(column.values) < rows or is_one_time)
        ]
        named = [
            column for column in free if names_subjects(column.name) and not self._is_named_as_time(column)
        ]
        if time is None or len(time.values) == rows:
            candidates = named or [column for column in free if _comes_in_runs(column, time, self._times)]
            is_sure = bool(named)
        else:
            separating = self._separating(free, time)
            candidates = [column for column in separating if column in named] or separating or named[:1]
            is_sure = all(column in named for column in candidates) or self._is_panel(candidates[0], time)
        if not candidates:
            return None
        first = subject_numbers(candidates[0])
        if is_sure and all(np.array_equal(first, subject_numbers(other)) for other in candidates[1:]):
            return candidates[0]
        raise Doubt(self._subject_question(candidates))

    def _separating(self, columns: Sequence[Column], time: Column) -> list[Column]:
        """Return the columns that tell apart the rows with the same time.

        A named subject or a full panel may have a few rows twice. Those are refused later, with their lines.
        """

        def separates(column: Column) -> bool:
            pairs = column.codes.astype(np.int64) * len(time.values) + time.codes
            repeats = len(pairs) - len(np.unique(pairs))
            if 0 < repeats <= _MOST_REPEATS * len(pairs):
                return names_subjects(column.name) or self._is_panel(column, time)
            return not repeats

        return list(filter(separates, columns))

    def _is_panel(self, column: Column, time: Column) -> bool:
        """Return whether each of its values comes at most times, as subjects do and chance would not."""
        if self._is_named_as_time(column) or column.unknowns:
            return False
        return 2 * len(self._records) > subject_count(column) * len(time.values)

    def _subject_question(self, columns: Sequence[Column]) -> Ambiguity:
        replies = [
            Reply(
                f"It is {column.name}",
                f"The file has {counted(subject_count(column), 'subject')}.",
                Options(subject=column.name),
            )
            for column in columns
        ]
        replies.append(Reply("None: it is one series", "All the rows have one subject.", Options(subject="")))
        return Ambiguity(
            "Which column says whose series a row belongs to (its subject)?",
            replies,
            self._records.lines[:SHOWN_LINES].tolist(),
            [column.name for column in columns],
        )


def _comes_in_runs(column: Column, time: Column | None, times_of: Callable[[Column], Times | None]) -> bool:
    """Return whether each of a column's values has one unbroken run of rows, as subjects in turn would."""
    if column.unknowns or not 1 < len(column.values) <= len(column.codes) / 2:
        return False
    codes: Indices = column.codes.astype(np.intp)
    times = times_of(time) if time else None
    if time and times:
        codes = codes[np.argsort(times.positions[time.codes])]
    return bool(np.count_nonzero(np.diff(codes)) + 1 == len(column.values))


def _are_alike(times: dict[Column, Times], first: Column, second: Column) -> bool:
    """Return whether two columns give the same times in other units, as a date and a day's number may."""
    if first not in times or second not in times:
        return False
    one, other = (times[column].positions[column.codes] for column in (first, second))
    one, other = one - one.min(), other - other.min()
    return bool(other.any()) and np.allclose(one * other.max(), other * one.max(), rtol=1e-9, atol=0)
