"""What the card of a node in time shows over the steps. It is kept while only the step in view changes."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from bayesgui.canvas.painting.card import Course
from bayesgui.document import Document
from bayesgui.document.curves import curve_in
from bayesgui.model import Id, Kind
from bayesgui.model.finding_steps import first_forecast, steps_by_node
from bayesgui.widgets.charts.steps_plot import value_axis


class Courses:
    """Each drawn node's course, worked out when it is first asked for. It serves while `inputs` stay."""

    def __init__(self, document: Document) -> None:
        self._network = document.network
        self._answer = document.answer
        self._hidden = document.view_state.hidden
        self._steps = document.network.nodes.timeline.steps
        self._courses: dict[Id, Course] = {}

    @staticmethod
    def inputs(document: Document) -> tuple[object, ...]:
        network = document.network
        return network.nodes, network.evidence, document.answer, document.view_state.hidden

    def of(self, key: Id) -> Course:
        """Return a node's course. A hidden node's has no result."""
        if key not in self._courses:
            with_findings = np.array(self._steps_with_findings.get(key, []), dtype=np.intp)
            course = Course(self._steps, with_findings, self._first_forecast)
            self._courses[key] = course if key in self._hidden else self._with_results(course, key)
        return self._courses[key]

    def _with_results(self, course: Course, key: Id) -> Course:
        """Return the course with the answer's numbers, unless that answer had other steps or states."""
        beliefs = self._answer.posteriors
        answered = self._answer.network.nodes
        node = self._network.nodes[key]
        if beliefs is None or answered.timeline.steps != self._steps:
            return course
        if key not in answered or not answered[key].is_in_time:
            return course
        if node.kind is Kind.UTILITY:
            if not beliefs.strategy:
                return course
            worth = beliefs.strategy.utilities
            line = np.array([worth.get(copy, np.nan) for copy in self._network.flat.copies(key)])
            return replace(course, line=line, axis=value_axis(line, np.zeros(1)))
        if node.is_quantity:
            if curve_in(beliefs, node) is None:
                return course
            curves = beliefs.curves_over_steps(key)
            axis = value_axis(curves.lows, curves.highs, curves.centres)
            return replace(course, line=curves.centres, between=(curves.lows, curves.highs), axis=axis)
        if self._answer.posterior(node) is None:
            return course
        return replace(course, bands=beliefs.over_steps(key))

    @cached_property
    def _steps_with_findings(self) -> dict[Id, list[int]]:
        return steps_by_node(self._network.evidence)

    @cached_property
    def _first_forecast(self) -> int:
        return first_forecast(self._network.nodes, self._steps_with_findings)
