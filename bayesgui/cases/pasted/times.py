"""The steps that the cells of a time column may stand for."""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeVar

from bayesgui.cases.dates import USUAL_ORDERS, moment_in, year_for
from bayesgui.cases.pasted.cells import plain
from bayesgui.cases.times import BASELINE, STEP_WORDS, labelled
from bayesgui.errors import BayesError
from bayesgui.model import Timeline
from bayesgui.model.limits import MAX_STEPS

_Time = TypeVar("_Time", Fraction, datetime)

_WORDS_FOR_STEP = {"step", "t", "time step", "timestep", "slice", "time slice"}
_WORDS_FOR_TIME = {"time", "date", "timestamp", "datetime", "index", "#", *STEP_WORDS}
# This is a number, perhaps after a word, as in 3, 3.0, t=3 or Day 3.
_NUMBERED = re.compile(r"([^\W\d]*)[\s=]*(-?\d{1,12}(?:[.,]\d{1,9})?(?:[eE][-+]\d\d)?)")
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


class Numbering(NamedTuple):
    """A step for each label, and that in words. A `doubt` must be seen before it is used."""

    steps: list[int]
    words: str
    doubt: str = ""


def names_steps(heading: str, step_name: str) -> bool:
    """Return True if a heading says that its numbers are the model's own steps."""
    return bool({plain(heading), plain(heading).removesuffix("s")} & {*_WORDS_FOR_STEP, plain(step_name)})


def is_time_heading(heading: str, step_name: str) -> bool:
    return names_steps(heading, step_name) or plain(heading).removesuffix("s") in _WORDS_FOR_TIME


def looks_like_time(cells: Sequence[str]) -> bool:
    """Return True if the filled cells are whole numbers or dates, and each is later than the one before."""
    labels = [cell for cell in cells if cell]
    numbers = _numbers(labels)
    if any(number.denominator != 1 for number in numbers):
        return False
    return _rise(numbers) if numbers else any(map(_rise, _dates(labels)))


def are_dates(cells: Sequence[str]) -> bool:
    """Return True if the filled cells are several dates, in any order."""
    labels = [cell for cell in cells if cell]
    return len(set(labels)) > 1 and not _numbers(labels) and bool(_dates(labels))


def is_time(label: str) -> bool:
    is_label = label.casefold() == BASELINE or bool(_labelled_numbers([label], ""))
    return is_label or bool(_numbers([label]) or _dates([label]))


def numberings(labels: list[str], heading: str, timeline: Timeline, current: int) -> Iterator[Numbering]:
    """Yield each way to give the labels their steps. Those that are no steps start at the `current` one."""
    if numbers := _numbers(labels) or _labelled_numbers(labels, heading):
        yield from _by_numbers(labels, numbers, names_steps(heading, timeline.step_name), timeline, current)
    elif readings := _dates(labels):
        yield from _by_dates(labels, readings, timeline, current)
    else:
        doubt = (
            f"“{labels[0]}” is no step's number or date such as 2024-01-31, so the order alone would count."
        )
        yield Numbering(
            list(range(current, current + len(labels))), _starting(labels[0], timeline, current), doubt
        )


def _by_numbers(
    labels: list[str], times: list[Fraction], is_in_steps: bool, timeline: Timeline, current: int
) -> Iterator[Numbering]:
    _check_once(labels, times)
    doubt = _doubt_of_order(times)
    first = min(times)
    first_label = labels[times.index(first)]
    are_whole = all(time.denominator == 1 for time in times)
    stride = Fraction(1) if are_whole and is_in_steps else _stride(times)
    are_steps = are_whole and first >= 0 and max(times) < MAX_STEPS
    if are_steps:
        yield Numbering(list(map(int, times)), _starting(first_label, timeline, int(first)), doubt)
    # People often count from 1, and the model counts from 0.
    if are_steps and first == 1 and stride == 1:
        yield Numbering([int(time) - 1 for time in times], _starting(first_label, timeline, 0), doubt)
    elif not are_steps or first > timeline.steps or stride != 1:
        steps = [current + int((time - first) / stride) for time in times]
        words = _starting(first_label, timeline, current)
        if stride != 1:
            words += f", and {float(stride):g} more is one step"
        yield Numbering(steps, words, doubt)


def _by_dates(
    labels: list[str], readings: list[list[datetime]], timeline: Timeline, current: int
) -> Iterator[Numbering]:
    """Yield the steps for each reading of the dates that gives any, or raise the first one's BayesError."""
    errors = []
    for dates in readings:
        try:
            steps, doubt = _steps_of_dates(labels, dates, timeline)
        except BayesError as error:
            errors.append(error)
            continue
        words = _starting(labels[dates.index(min(dates))], timeline, current)
        if len(readings) > 1:
            words = f"the {'day' if dates is readings[0] else 'month'} comes first, and {words}"
        yield Numbering([current + step for step in steps], words, doubt)
    if len(errors) == len(readings):
        raise errors[0]


def _steps_of_dates(labels: list[str], dates: list[datetime], timeline: Timeline) -> tuple[list[int], str]:
    """Return each date's step, from 0, and a doubt. Raises BayesError if two fall on one step."""
    _check_once(labels, dates)
    times = _counted_dates(dates, plain(timeline.step_name))
    stride = Fraction(1) if _has_length(timeline) else _stride(times)
    steps = [round(time / stride) for time in times]
    on_step: dict[int, str] = {}
    for label, step in zip(labels, steps, strict=True):
        if on_step.setdefault(step, label) != label:
            raise BayesError(
                f"A step is one {timeline.step_name}, so “{on_step[step]}” and “{label}” share one."
            )
    doubt = _doubt_of_order(times)
    if any(time % stride for time in times):
        doubt += f" Each date would go to the nearest {timeline.step_name}."
    return steps, doubt.strip()


def _check_once(labels: list[str], times: Sequence[_Time]) -> None:
    seen = set()
    for label, time in zip(labels, times, strict=True):
        if time in seen:
            raise BayesError(f"The time “{label}” comes twice. Paste one series, with each step once.")
        seen.add(time)


def _doubt_of_order(times: list[Fraction]) -> str:
    return "" if _rise(times) or _rise(times[::-1]) else "The times are not in order, and would be sorted."


def _rise(times: Sequence[_Time]) -> bool:
    return all(first < second for first, second in pairwise(times))


def _starting(label: str, timeline: Timeline, step: int) -> str:
    return f"“{label}” is {timeline.step_in_words(step)}"


def _numbers(labels: Sequence[str]) -> list[Fraction]:
    """Return the labels' numbers, or none unless all have one, after the same word."""
    numbers = []
    words = set()
    for label in labels:
        match = _NUMBERED.fullmatch(label)
        if match is None:
            return []
        words.add(match[1].casefold())
        # A spreadsheet may group the thousands of a long series.
        digits = re.sub(r"^([1-9]\d?)[.,](?=\d{3}$)", r"\1", match[2]) if len(labels) > 999 else match[2]
        numbers.append(Fraction(digits.replace(",", ".")))
    return numbers if len(words) == 1 else []


def _labelled_numbers(labels: Sequence[str], heading: str) -> list[Fraction]:
    """Return the numbers of such labels as Baseline, Week 1 and 2 wks, or none."""
    texts = [label.casefold() for label in labels]
    found = labelled(texts, heading)
    return [Fraction(found.numbers[text]) for text in texts] if found else []


def _dates(labels: Sequence[str]) -> list[list[datetime]]:
    """Return the labels' dates by each order of day and month that fits them all, the day first."""
    texts = [label.casefold() for label in labels]
    year = year_for(texts)
    readings = []
    for order in USUAL_ORDERS:
        dates = [date for text in texts if (date := moment_in(f"{text} {year}" if year else text, order))]
        # Dates without a year that go back may have run into the next.
        if len(dates) == len(texts) > 0 and dates not in readings and (not year or _rise(dates)):
            readings.append(dates)
    return readings


def _has_length(timeline: Timeline) -> bool:
    return plain(timeline.step_name) in {*_SECONDS, *_MONTHS}


def _counted_dates(dates: list[datetime], step_name: str) -> list[Fraction]:
    """Return each date as the time since the earliest: in steps, if their name says how long they are."""
    first = min(dates)
    months = [12 * (date.year - first.year) + date.month - first.month for date in dates]
    are_monthly = len(set(months)) == len(months) and len({date.day for date in dates}) == 1
    if step_name in _MONTHS or (are_monthly and step_name not in _SECONDS):
        return [Fraction(month, _MONTHS.get(step_name, 1)) for month in months]
    return [Fraction(int((date - first).total_seconds()), _SECONDS.get(step_name, 1)) for date in dates]


def _stride(times: list[Fraction]) -> Fraction:
    """Return the longest interval of which every gap is a multiple. Raises BayesError if no gap is that."""
    gaps = {second - first for first, second in pairwise(sorted(times))}
    if not gaps:
        return Fraction(1)
    scale = math.lcm(*(gap.denominator for gap in gaps))
    stride = Fraction(math.gcd(*(int(gap * scale) for gap in gaps)), scale)
    if stride not in gaps and stride != 1:
        raise BayesError("The times are not evenly spaced. Give each row the number of its step instead.")
    return stride
