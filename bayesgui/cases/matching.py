"""How a file's columns and values stand to a network's nodes and states."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.ambiguity import Ambiguity, AmbiguousCases
from bayesgui.cases.cases import Cases, Uncertain
from bayesgui.cases.options import SINGLE_ROLES, Options
from bayesgui.cases.phrases import no_prediction
from bayesgui.cases.records import Records
from bayesgui.cases.roles import Roles
from bayesgui.cases.series import Series
from bayesgui.cases.series_columns import Layout
from bayesgui.cases.states import MISSING, UNMATCHED
from bayesgui.cases.timing import clash_in, put_in_time
from bayesgui.cases.uses import Use
from bayesgui.errors import BayesError
from bayesgui.formats.remarks import Remarks
from bayesgui.model import Evidence, Finding, Floats, Id, Network, Node, Nodes
from bayesgui.model.edits.recutting import recut
from bayesgui.model.edits.states import add_state, replace_states
from bayesgui.model.provenance import ColumnReading, ColumnReadings, ColumnRole
from bayesgui.wording import counted, listed, whole

# A larger weight is more cases than anybody has, and so is some other kind of number.
_MOST_WEIGHT = 1e12


@dataclass(frozen=True, eq=False)
class Matching:
    """What each column of a file is for. It follows from the records, the nodes and the user's readings.

    `match` makes one.
    """

    records: Records
    uses: tuple[Use, ...]
    column_ambiguities: Sequence[Ambiguity]  # about decimal marks and weights
    tolerates_mismatches: bool = False
    layout: Layout | None = None  # of rows that make up series
    timeless: frozenset[Id] = frozenset()  # the nodes of a time model that are not at every step
    likely_time: str = ""  # a column by which the rows could be read as series, though they are not
    wide_step: str = ""  # what a step is called, if each row could be read as a series

    @property
    def readings(self) -> dict[str, ColumnReading]:
        return {use.column.name: use.reading for use in self.uses}

    @property
    def remarks(self) -> list[str]:
        """Sentences that say what was assumed or left out in reading the file."""
        remarks = Remarks()
        for use in self.uses:
            for text in use.remarks:
                remarks.add(text, use.column.name)
        on_steps = self.layout.steps.remarks if self.layout and self.layout.steps else []
        return self.records.remarks + on_steps + remarks.sentences()

    def series_in_words(self) -> str:
        """Return such words as "3 series of 5 to 8 steps", or "" if the rows make up no series."""
        if self.layout is None or self.layout.steps is None:
            return ""
        lengths = self.layout.steps.lengths
        steps = counted(int(lengths.max()), "step")
        if lengths.min() < lengths.max():
            steps = f"{whole(int(lengths.min()))} to {steps}"
        return f"{whole(len(lengths))} series of {steps}"

    @property
    def new_nodes(self) -> list[Node]:
        """The nodes that are to be added, or cut anew."""
        return [use.node for use in self.uses if use.role is ColumnRole.NEW and use.node]

    @property
    def ambiguities(self) -> list[Ambiguity]:
        """The open questions. Those about the rows come first and alone, since the others depend on them."""
        if self.records.ambiguities:
            return self.records.ambiguities
        found = list(self.column_ambiguities)
        if self.layout and self.layout.ambiguity:
            found.append(self.layout.ambiguity)
        asked = {name for ambiguity in found for name in ambiguity.columns}
        for use in self.uses:
            if use.column.name in asked:
                continue
            if use.mismatch and not self._tolerates_mismatch(use):
                found.append(use.mismatch)
            found += use.ambiguities
        return found

    def _tolerates_mismatch(self, use: Use) -> bool:
        # Where nothing matches, the column is in a code of its own, and no row could be read.
        return self.tolerates_mismatches and use.role is ColumnRole.NODE and bool((use.states >= 0).any())

    def reshaping(self, nodes: Nodes) -> list[Use]:
        """Return the uses that would give one of these nodes other cuts, or more states."""
        return [use for use in self.uses if use.role is ColumnRole.NEW and use.node and use.node.id in nodes]

    def rematched(self, nodes: Nodes, readings: ColumnReadings) -> "Matching":
        """Return the matching for these nodes, with these readings in place of its own for their columns."""
        matching = _matched(self.records, nodes, {**self.readings, **readings}, self.uses)
        is_unchanged = matching.uses == self.uses and matching.ambiguities == self.ambiguities
        is_unchanged = is_unchanged and matching.timeless == self.timeless
        return self if is_unchanged else matching

    def answered(self, nodes: Nodes, options: Options) -> "Matching":
        """Return the matching with what the options say of its columns."""
        return self.rematched(nodes, options.column_readings(self.readings, self.records.columns))

    def with_reading(self, nodes: Nodes, name: str, reading: ColumnReading) -> "Matching":
        """Return the matching with one column read anew. Another with its node or role is set aside."""

        def is_rival(use: Use) -> bool:
            has_the_role = use.role in SINGLE_ROLES and reading.role is use.role
            return has_the_role or use.stands_for(reading.node)

        aside = {
            use.column.name: replace(use.reading, role=ColumnRole.ASIDE, node=None).as_drawn()
            for use in filter(is_rival, self.uses)
        }
        return self.rematched(nodes, aside | {name: reading})

    def for_predicting(self, target: Node | None) -> "Matching":
        """Return a copy without the target's cells, in which an unmatched value spoils only its own rows."""
        uses = []
        predictors = set()
        for use in self.uses:
            if target and use.stands_for(target.id):
                uses.append(use.blanked())
            elif use.node:  # Weights play no part in a prediction.
                uses.append(use)
                predictors.add(use.column.name)
        ambiguities = [asked for asked in self.column_ambiguities if predictors.intersection(asked.columns)]
        return Matching(self.records, tuple(uses), ambiguities, tolerates_mismatches=True)

    def applied_to(self, network: Network) -> Network:
        """Return the network with the nodes that are new or reshaped, and with each column's reading."""
        for use in self.reshaping(network.nodes):
            assert use.node
            if use.reading.cuts is None and network.nodes[use.node.id].definition.is_blank:
                network = replace_states(network, use.node.id, use.node.states, use.node.spans)
            elif use.reading.cuts is None:
                for state in use.node.states[len(network.nodes[use.node.id].states) :]:
                    network = add_state(network, use.node.id, state)
            else:
                network = recut(network, use.node, self._overlap(use, network.nodes))
        if added := [node for node in self.new_nodes if node.id not in network.nodes]:
            network = network.with_nodes(*added)
        if self.layout and self.layout.steps:
            network = put_in_time(network, self.uses, {node.id for node in added}, self.layout.steps)
        kept = {use.column.name: use.to_keep() for use in self.uses}
        every = {**network.provenance.columns, **kept}
        columns = {name: reading for name, reading in every.items() if reading != ColumnReading()}
        return replace(network, provenance=replace(network.provenance, columns=columns))

    def problem(self) -> BayesError | None:
        """Return what has to be answered or mended before there are cases."""
        if not self.records.ambiguities and not any(use.node for use in self.uses):
            names = listed(column.name for column in self.records.columns)
            return BayesError(
                f"No column of {self.records.path.name} stands for a node. Its columns are {names}."
            )
        if ambiguities := self.ambiguities:
            return AmbiguousCases(self.records.path.name, ambiguities)
        for use in self.uses:
            if use.role is ColumnRole.WEIGHT and (error := self._bad_weight(use)):
                return error
            if use.role is ColumnRole.SUBJECT and not self.layout:
                return BayesError(f"{use.column.name} is the subject, so another column must be the time.")
        return self._series_problem

    @cached_property
    def _series_problem(self) -> BayesError | None:
        """Why the rows make up no series, or which cells differ that should be constant for a subject."""
        if self.layout is None or self.layout.steps is None:
            return self.layout.error if self.layout else None
        return clash_in(self.records, self.uses, self.layout, self.timeless)

    def series(self, nodes: Nodes) -> Series:
        """Return the cases in order of time, for these nodes. Raises the `problem`, if there is one."""
        cases = self.cases()
        assert self.layout and self.layout.steps
        return Series.of(cases, self.layout.steps, nodes)

    def cases(self) -> Cases:
        """Return each row's states and weight. Raises the `problem`, if there is one."""
        if error := self.problem():
            raise error
        columns = {}
        uncertain = {}
        values = {}
        weights = np.ones(len(self.records))
        for use in self.uses:
            if use.role is ColumnRole.WEIGHT:
                weights = use.numbers[use.column.codes]
            elif use.node:
                smallest_type = np.int8 if len(use.node.states) <= np.iinfo(np.int8).max else np.int16
                # Unmatched and uncertain values become blank.
                states = np.maximum(use.states, MISSING).astype(smallest_type)
                columns[use.node.id] = states[use.column.codes]
                if use.likelihoods:
                    uncertain[use.node.id] = _uncertain_cells(use, len(use.node.states))
                if use.node.is_quantity:
                    values[use.node.id] = use.quantities[use.column.codes]
        return Cases(columns, weights, uncertain, values)

    def evidence(self, row: int, nodes: Nodes) -> Evidence:
        """Return one row as findings."""
        findings = {}
        for use in self.uses:
            if use.role is ColumnRole.NODE and use.node:
                node = nodes[use.node.id]
                place = int(use.column.codes[row])
                if node.is_quantity and not np.isnan(use.quantities[place]):
                    findings[node.id] = Finding.of_value(node, float(use.quantities[place]))
                elif node.is_quantity and (use.states[place] < 0 or len(node.states) == 1):
                    continue
                elif use.states[place] >= 0:
                    findings[node.id] = Finding.of_state(node, int(use.states[place]))
                elif place in use.likelihoods and node.id in nodes.chances:
                    findings[node.id] = Finding.likelihood(node, use.likelihoods[place])
        return findings

    def unmatched_rows(self) -> tuple[NDArray[np.bool_], list[str]]:
        """Return which rows have a value that matches no state, and a sentence for each such column."""
        rows = np.zeros(len(self.records), bool)
        sentences = []
        for use in self.uses:
            if use.node and use.unmatched:
                is_unmatched = use.states[use.column.codes] == UNMATCHED
                rows |= is_unmatched
                lines = self.records.lines[is_unmatched].tolist()
                cells = (use.column.values[place] for place in use.unmatched)
                sentences.append(no_prediction(lines, use.node.label, cells))
        return rows, sentences

    def _overlap(self, use: Use, nodes: Nodes) -> Floats:
        """Return how many rows are in each old state and each new state of a node that is cut anew."""
        assert use.node
        reading = replace(use.reading, role=ColumnRole.NODE, node=use.node.id).as_drawn()
        as_drawn = self.rematched(nodes, {use.column.name: reading})
        old_states = as_drawn.uses[self.uses.index(use)].states
        in_both = (old_states >= 0) & (use.states >= 0)
        rows = np.zeros((len(nodes[use.node.id].states), len(use.node.states)))
        np.add.at(rows, (old_states[in_both], use.states[in_both]), use.column.counts[in_both])
        return rows

    def _bad_weight(self, use: Use) -> BayesError | None:
        is_valid = (use.numbers >= 0) & (use.numbers <= _MOST_WEIGHT)
        if not is_valid.all():
            place = int(is_valid.argmin())
            line = self.records.lines_with(use.column, [place])[0]
            return BayesError(
                f"{self.records.path.name}, line {line:,}: in {use.column.name}, "
                f"the weight “{use.column.values[place][:60]}” is not a number from 0 to 1e12."
            )
        if not use.numbers.any():
            return BayesError(f"Every weight in the column “{use.column.name}” is 0.")
        return None


def match(records: Records, nodes: Nodes, remembered: ColumnReadings, options: Options) -> Matching:
    """Match the records to the nodes. The options add to or overrule the network's `remembered` readings."""
    return _matched(records, nodes, options.column_readings(remembered, records.columns), ())


def _matched(records: Records, nodes: Nodes, readings: ColumnReadings, earlier: Sequence[Use]) -> Matching:
    roles = Roles(records, nodes, {column.name: readings[column.name] for column in records.columns})
    uses = roles.uses(earlier)
    timeless = [node.id for node in nodes.values() if nodes.has_time and not node.is_in_time]
    return Matching(
        records,
        tuple(uses),
        roles.questions(uses),
        layout=roles.layout,
        timeless=frozenset(timeless),
        likely_time=roles.likely_time(),
        wide_step=roles.wide_step(),
    )


def _uncertain_cells(use: Use, state_count: int) -> Uncertain:
    likelihoods = np.array([*use.likelihoods.values(), np.ones(state_count)])
    # A certain value has -1, which picks the row of ones.
    likelihood_of_value = np.full(len(use.states), -1, np.int32)
    likelihood_of_value[list(use.likelihoods)] = np.arange(len(use.likelihoods))
    return Uncertain(likelihoods, likelihood_of_value[use.column.codes])
