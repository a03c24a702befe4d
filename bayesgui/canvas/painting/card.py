"""What a node's card shows, as one value that can be compared with the last frame's."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesgui.document.guess import Guess
from bayesgui.model import CausalRole, Finding, Floats, Kind
from bayesgui.model.looks import COURSE_HEIGHT
from bayesgui.model.node import DiagnosisRole
from bayesgui.widgets.charts.curve_plot import Plot

# This parts a footer's mean from its sd.
FOOTER_SEPARATOR = "  ·  "


class QuantityFace(NamedTuple):
    """What a quantity's card shows in place of states."""

    unit: str
    is_constant: bool
    finding: str  # its value or range, in words
    summary: str = "–"  # the mean and the spread
    centre: str = "–"  # the mean alone, for where there is less room
    is_rising: bool | None = None  # None if the last change did not shift it
    plot: Plot | None = None
    tail: str = ""  # the chance beyond its threshold
    remark: str = ""  # the error of a rough curve


@dataclass(frozen=True, eq=False)
class Course:
    """What a node in time shows over its steps. It has neither `bands` nor a `line` without an answer."""

    steps: int
    with_findings: NDArray[np.intp]  # the steps at which the node has a finding
    first_forecast: int  # It is `steps` if no step is a forecast.
    bands: Floats | None = None  # the belief in each state, with a row for each step
    line: Floats | None = None  # a quantity's mean, or a utility's expected worth
    between: tuple[Floats, Floats] | None = None  # the two ends of a quantity's range
    axis: tuple[float, float] = (0.0, 1.0)  # the values at the bottom and the top of the line's plot


class Plate(NamedTuple):
    """What decides a card's outline, fill and title, which no answer changes."""

    kind: Kind
    label: str
    width: float
    height: float
    compact: bool
    colour: str | None
    roles: frozenset[CausalRole]
    is_constant: bool
    rim: str | None


class Card(NamedTuple):
    """All that decides how a node looks. The tuples of numbers are empty while it shows no answer."""

    kind: Kind
    label: str
    states: tuple[str, ...]
    width: float
    height: float
    compact: bool
    colour: str | None
    finding: Finding | None
    given: bool  # marked as known for d-separation, with no state
    stale: bool  # whether a newer answer is overdue
    flagged: bool  # whether its numbers need a look
    untouched: bool  # flagged only because nobody has given it numbers yet
    hidden: bool  # whether its belief waits to be guessed
    guess: Guess | None  # while it is hidden, and afterwards if one was made
    roles: frozenset[CausalRole] = frozenset()
    diagnosis_role: DiagnosisRole = DiagnosisRole.NEITHER
    is_newest_finding: bool = False
    beliefs: tuple[float, ...] = ()
    percentages: tuple[str, ...] = ()  # the beliefs, written out
    lengths: tuple[float, ...] = ()  # of the bars, which differ from the beliefs only while they move
    priors: tuple[float, ...] = ()  # empty when there is no evidence
    changes: tuple[float, ...] = ()  # by the last change of the evidence; empty if that moved nothing
    is_change_sampled: bool = False
    previewed: tuple[float, ...] = ()  # the beliefs as they would be if the hovered state were observed
    margins: tuple[float, ...] = ()  # empty when the beliefs are exact
    footer: str = ""
    utilities: tuple[str, ...] = ()  # shown in place of the percentages
    utility_unit: str = ""
    minds_risk: bool = False  # whether a decision's figures are certainty equivalents
    starred: int | None = None  # the state that an analysis singles out
    compared: tuple[tuple[tuple[float, ...], str], ...] = ()  # beliefs and their colour, for each scenario
    quantity: QuantityFace | None = None
    course: Course | None = None
    step: int = 0  # the step in view, if it has a course
    step_name: str = ""  # such as "day 3"
    timing: str = ""  # a quiet tag, for a node that comes after the last step
    rim: str | None = None  # the colour of its outline, if it is selected or emphasised
    hovered: int | None = None  # the state under the pointer

    @property
    def plate(self) -> Plate:
        is_constant = self.quantity is not None and self.quantity.is_constant
        size = self.width, self.height
        return Plate(
            self.kind, self.label, *size, self.compact, self.colour, self.roles, is_constant, self.rim
        )

    @property
    def body_height(self) -> float:
        """The height of what it shows of one step, which stands above any course."""
        return self.height if self.course is None else self.height - COURSE_HEIGHT

    @property
    def is_known(self) -> bool:
        """Whether the node's finding leaves it a single state."""
        return self.finding is not None and self.finding.state is not None
