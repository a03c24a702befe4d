"""Deciding what each column is for: a node of the network, a new node, a fact about each row, or nothing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from bayesgui.cases.ambiguity import Ambiguity
from bayesgui.cases.column import Column
from bayesgui.cases.decimals import DecimalMarks
from bayesgui.cases.records import Records
from bayesgui.cases.series_columns import SeriesColumns
from bayesgui.cases.uninformative import reason_to_pass_over
from bayesgui.cases.uses import Use, as_new, as_weight, for_node
from bayesgui.cases.values import name_key
from bayesgui.cases.weights import WeightVerdict, is_share, judge_as_weight, restates, weight_question
from bayesgui.cases.wide import wide_table
from bayesgui.model import Floats, Kind, Node, Nodes
from bayesgui.model.node import DEFAULT_STATES
from bayesgui.model.provenance import ColumnReadings, ColumnRole
from bayesgui.wording import unused_name

# A column with more different words than this is free text or names, and would make a huge table.
_MOST_CATEGORIES = 100
# No frequency table has more columns than this beside its counts.
_MOST_FACTORS = 50
_DATES = "Set aside as dates (for a time model, select the column and use it as “the time of each row”)"


class Roles:
    """Gives each column its use. With no nodes, each column that can be is a new node.

    `readings` has an entry for each column.
    """

    def __init__(self, records: Records, nodes: Nodes, readings: ColumnReadings) -> None:
        self._records = records
        self._nodes = nodes
        self._readings = readings
        self._marks = DecimalMarks(records)
        self._linked = self._link_nodes()
        self._series_columns = SeriesColumns(records, nodes, readings, self._linked, self._decimal)
        self.layout = self._series_columns.layout()
        self._weight, self._perhaps_weights = self._find_weight()

    def uses(self, earlier: Sequence[Use]) -> list[Use]:
        """Return each column's use. An earlier one is kept if nothing that it rests on has changed."""
        earlier_weight = next((use.column for use in earlier if use.role is ColumnRole.WEIGHT), None)
        reusable = {}
        for use in earlier:
            # The weights move the cuts of a new node.
            has_stale_cuts = use.role is ColumnRole.NEW and earlier_weight is not self._weight
            if not has_stale_cuts and use.reading == self._readings[use.column.name]:
                reusable[use.column] = use
        return [self._use_of(column, reusable.get(column)) for column in self._records.columns]

    def questions(self, uses: list[Use]) -> list[Ambiguity]:
        """Return the questions about decimal marks and weights, which come before those about values."""
        questions = self._marks.questions([use.column for use in uses if self._needs_decimal_mark(use)])
        for column in self._perhaps_weights:
            numbers = column.numbers_by(self._decimal(column))
            questions.append(weight_question(self._records.lines, column, numbers))
        return questions

    def likely_time(self) -> str:
        """Return the name of a column by which separate cases could be read as series, or else ""."""
        column = None if self.layout or self._nodes else self._series_columns.likely_time()
        return column.name if column else ""

    def wide_step(self) -> str:
        """Return what a step is called, if separate cases could be read as a series a row, or else ""."""
        wide = None if self.layout or self._nodes else wide_table(self._records.columns)
        if wide is None or not wide.is_plausible:
            return ""
        # Beside a column of times, Flow 1 and Flow 2 are more likely two sensors.
        return wide.step_word or ("" if wide.is_numbered and self.likely_time() else "step")

    def _use_of(self, column: Column, earlier: Use | None) -> Use:
        node = self._linked.get(column.name)
        if role := self._role_in_series(column):
            if earlier and earlier.role is role:
                return earlier
            return Use(column, self._readings[column.name], role, decimal=self._decimal(column))
        if column is self._weight:
            return self._use_as_weight(column, earlier)
        if node is None:
            if reason := self._reason_to_set_aside(column):
                return self._set_aside(column, reason, earlier)
        elif self._readings[column.name].cuts is None:
            if self._lacks_states(node) and column.values:
                return self._use_for_states(column, node, earlier)
            return self._use_for_node(column, node, earlier)
        return self._use_as_new(column, node, earlier)

    def _role_in_series(self, column: Column) -> ColumnRole | None:
        if self.layout and column in self.layout.times:
            return ColumnRole.TIME
        is_said = self._readings[column.name].role is ColumnRole.SUBJECT
        return ColumnRole.SUBJECT if is_said or (self.layout and column is self.layout.subject) else None

    def _lacks_states(self, node: Node) -> bool:
        """Return whether this is a graph's node that nobody has given states, and no number rests on it."""
        if not node.definition.is_blank or node.states != DEFAULT_STATES or node.spans:
            return False
        return all(self._nodes[child].definition.is_blank for child in self._nodes.dag.children[node.id])

    def _use_for_states(self, column: Column, node: Node, earlier: Use | None) -> Use:
        """Return the use in which a node takes its states from the column, unless those are its own."""
        use = self._use_as_new(column, node, earlier)
        if use.node and set(use.node.states) <= set(node.states):
            return self._use_for_node(column, node, earlier)
        return use

    def _use_as_weight(self, column: Column, earlier: Use | None) -> Use:
        if earlier and earlier.role is ColumnRole.WEIGHT:
            return earlier
        reading = self._readings[column.name]
        remarks = [] if reading.role else ["Taken as the number of cases in each row, and not as a node"]
        return as_weight(column, reading, self._decimal(column), remarks)

    def _set_aside(self, column: Column, reason: str, earlier: Use | None) -> Use:
        if earlier and earlier.role is ColumnRole.ASIDE and earlier.remarks == [reason]:
            return earlier
        return Use(column, self._readings[column.name], ColumnRole.ASIDE, remarks=[reason])

    def _use_for_node(self, column: Column, node: Node, earlier: Use | None) -> Use:
        if earlier and earlier.role is ColumnRole.NODE and _is_read_alike(earlier.node, node):
            return earlier
        return for_node(self._records, column, self._readings[column.name], self._decimal(column), node)

    def _use_as_new(self, column: Column, replaced: Node | None, earlier: Use | None) -> Use:
        """Return the column's use as a new node. If that is `replaced` cut anew, it keeps its identity."""
        name = replaced.name if replaced else unused_name(column.name, self._nodes.by_name)
        if earlier and earlier.role is ColumnRole.NEW and earlier.node and earlier.node.name == name:
            return earlier
        cases = self._cases_with_each_value(column)
        use = as_new(self._records, column, self._readings[column.name], self._decimal(column), name, cases)
        if replaced and use.node:
            return replace(use, node=replace(use.node, id=replaced.id, title=replaced.title))
        return use

    def _needs_decimal_mark(self, use: Use) -> bool:
        """Return whether the column's decimal mark both matters and is in doubt."""
        if use.role is ColumnRole.ASIDE and use.column not in self._perhaps_weights:
            return False
        if use.role is ColumnRole.SUBJECT or (use.role is ColumnRole.NODE and _names_states(use)):
            return False
        return self._marks.of(use.column, use.reading.decimal) is None

    def _cases_with_each_value(self, column: Column) -> Floats:
        """Return the total weight of each value's rows, or their number if there are no usable weights."""
        if self._weight:
            weights = self._weight.numbers_by(self._decimal(self._weight))[self._weight.codes]
            # Weights that are amiss are refused later, with their line.
            if (weights >= 0).all() and weights[~np.isnan(column.row_numbers)].any():
                return np.bincount(column.codes, weights, len(column.values)).astype(float)
        return column.counts.astype(float)

    def _decimal(self, column: Column) -> str:
        """Return the column's decimal mark. A point stands in for one that is yet to be asked about."""
        return self._marks.of(column, self._readings[column.name].decimal) or "."

    def _link_nodes(self) -> dict[str, Node]:
        """Return the node of each column: as the user chose, then by name or title, exactly or loosely."""
        free = {node.id: node for node in self._nodes.values() if node.kind is not Kind.UTILITY}
        linked = {}
        for name, reading in self._readings.items():
            if reading.node is not None and reading.node in free:
                linked[name] = free.pop(reading.node)
        linkable = [
            name for name, reading in self._readings.items() if reading.role in (None, ColumnRole.NODE)
        ]
        for key in (str, name_key):
            for attribute in ("name", "label"):
                # The nodes are reversed so that the first of those with the same key is kept.
                by_key = {key(getattr(node, attribute)): node for node in reversed(free.values())}
                for name in linkable:
                    if name not in linked and key(name) in by_key:
                        node = by_key.pop(key(name))
                        linked[name] = free.pop(node.id)
        return linked

    def _find_weight(self) -> tuple[Column | None, list[Column]]:
        """Return the column of weights; or, if there is no sure one, those that may be it."""
        for column in self._records.columns:
            if self._readings[column.name].role is ColumnRole.WEIGHT:
                return column, []
        doubtful = []
        for column in self._records.columns:
            reading = self._readings[column.name]
            is_decided = reading.role or reading.never_weight or column.name in self._linked
            if is_decided or not self._describes_cases(column):
                continue
            # The rows of a series all differ by their times, which is no sign of a frequency table.
            others = [] if self.layout else [other for other in self._factors if other is not column]
            verdict = judge_as_weight(column, others)
            if verdict is WeightVerdict.YES:
                return column, []
            if verdict is WeightVerdict.ASK:
                doubtful.append(column)
        return None, doubtful

    @cached_property
    def _factors(self) -> list[Column]:
        """The first columns that say something of the cases, whose combinations a weight might count."""
        return list(islice(filter(self._describes_cases, self._records.columns), _MOST_FACTORS))

    def _describes_cases(self, column: Column) -> bool:
        reason = reason_to_pass_over(self._records, column, self._readings[column.name])
        return not reason and not is_share(column)

    def _reason_to_set_aside(self, column: Column) -> str:
        """Return why a column without a node is not to become a new one, or "" if it is."""
        reading = self._readings[column.name]
        if reading.role is ColumnRole.ASIDE:
            return "Set aside, as you chose"
        if reading.role is ColumnRole.NEW or (reading.role is ColumnRole.NODE and not self._nodes):
            return ""
        if reason := reason_to_pass_over(self._records, column, reading):
            return reason
        if self._weight and restates(column, self._weight):
            return "Set aside as restating the counts"
        if self._nodes:
            return "Set aside, since no node has its name"
        if len(column.values) > _MOST_CATEGORIES and not column.is_continuous:
            if self._series_columns.has_dates(column):
                return _DATES
            return f"Set aside for having more than {_MOST_CATEGORIES} different values"
        return ""


def traits(node: Node) -> tuple[object, ...]:
    """Return all of a node that bears on how a column is matched to it."""
    names = node.id, node.name, node.title
    return *names, node.kind, node.states, node.domain, node.definition.is_blank, node.timing


def _is_read_alike(old: Node | None, new: Node) -> bool:
    return old is not None and traits(old) == traits(new)


def _names_states(use: Use) -> bool:
    """Return whether each value such as 1,234 is the very name of a state, so that its size is no matter."""
    assert use.node
    return all(use.column.values[place] in use.node.states for place in use.column.doubtful)
