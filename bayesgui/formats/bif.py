"""Reads the Bayesian Interchange Format."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError, did_you_mean
from bayesgui.formats.bif_syntax import Probability, Row, Variable, parse, phrases, words
from bayesgui.formats.scanner import Scanner
from bayesgui.graph.layout import spread
from bayesgui.model import Finding, Floats, Network, Node, Nodes, Table
from bayesgui.model.edits.appearance import place
from bayesgui.model.edits.arrangement import card_sizes
from bayesgui.model.limits import check_network_size, check_table_shape
from bayesgui.model.table import SUM_TOLERANCE

SIGNATURE = re.compile(r"\bvariable\b[^{};]{1,300}\{", re.IGNORECASE)

_POSITION = re.compile(r"\(\s*(-?\d{1,7}(?:\.\d+)?)\s*,\s*(-?\d{1,7}(?:\.\d+)?)\s*\)")
_COMMA_BETWEEN_DIGITS = re.compile(r"\d,\d")
# Course exercises write this for a number that is yet to be learned.
_PLACEHOLDER = -1


def read(text: str) -> Network:
    return _Reader(unicodedata.normalize("NFC", text)).network()


class _Reader:
    def __init__(self, text: str) -> None:
        self._scanner = Scanner(text)
        self._blocks = parse(self._scanner)
        self._nodes: dict[str, Node] = {}
        self._at = 0
        self._cells = 0

    def network(self) -> Network:
        if not self._blocks.variables:
            raise BayesError("It declares no variable.")
        with self._naming_the_line():
            for variable in self._blocks.variables:
                self._declare(variable)
            filled: dict[str, bool] = {}
            for block in self._blocks.probabilities:
                self._fill(block, filled)
            evidence = {}
            for variable in self._blocks.variables:
                node, self._at = self._nodes[variable.name], variable.at
                # A miscount is harmless where the table has just confirmed the list.
                if variable.declared != len(node.states) and not filled.get(node.name):
                    raise BayesError(
                        f"“{node.name}” declares {variable.declared} states but lists {len(node.states)}."
                    )
                if state := variable.properties.get("observed"):
                    evidence[node.id] = Finding.of_state(node, node.state_index(state))
        title = "" if self._blocks.title.lower() == "unknown" else self._blocks.title
        return self._placed(Network(Nodes(self._nodes.values()), evidence=evidence, title=title))

    @contextmanager
    def _naming_the_line(self) -> Iterator[None]:
        try:
            yield
        except BayesError as error:
            raise self._scanner.error(str(error), self._at) from None

    def _declare(self, variable: Variable) -> None:
        self._at = variable.at
        if variable.name in self._nodes:
            raise BayesError(f"“{variable.name}” is declared twice.")
        table = Table.uniform([len(variable.states) or 1], review=True)
        title = variable.properties.get("label", "")
        self._nodes[variable.name] = Node(variable.name, tuple(variable.states), table=table, title=title)

    def _fill(self, block: Probability, filled: dict[str, bool]) -> None:
        self._at = block.at
        node, *parents = self._family(block.family)
        if node.name in filled:
            raise BayesError(f"“{node.name}” has two tables.")
        filled[node.name] = bool(block.rows)
        if (function := block.properties.get("function")) and len(parents) > 1:
            raise BayesError(
                f"“{node.name}” is given as the function “{function}”; bayesgui reads full tables."
            )
        shape = [len(each.states) for each in (*parents, node)]
        check_table_shape(node.name, shape)
        self._cells += math.prod(shape)
        check_network_size(len(self._nodes), self._cells)
        values = self._values(block, node, parents).reshape(shape)
        self._at = block.at
        unset = (np.isnan(values) | (values == _PLACEHOLDER)).any(axis=-1)
        values[unset] = 1 / len(node.states)
        if (values < 0).any():
            raise BayesError(f"The table of “{node.name}” holds the negative number {values.min():g}.")
        self._nodes[node.name] = replace(
            node, parents=tuple(p.id for p in parents), table=Table(values, unset)
        )

    def _family(self, text: str) -> list[Node]:
        names = words(text)
        if not self._nodes.keys() >= set(names) and self._nodes.keys() >= set(phrases(text)):
            names = phrases(text)
        for name in names or [""]:
            if name not in self._nodes:
                raise BayesError(f"“{name}” is not a declared variable.{did_you_mean(name, self._nodes)}")
        return [self._nodes[name] for name in names]

    def _values(self, block: Probability, node: Node, parents: list[Node]) -> Floats:
        """One row a combination of parent states; NaN where the file gives none."""
        states = len(node.states)
        values = np.full((math.prod(len(parent.states) for parent in parents), states), np.nan)
        indices = [{state: i for i, state in enumerate(parent.states)} for parent in parents]
        given: set[int | str] = set()
        # Keyed rows override the whole table, which overrides the default.
        for row in sorted(block.rows, key=lambda row: ("default", "table", "").index(row.keyword)):
            self._at = row.at
            place = row.keyword or _row_number(row, parents, indices)
            if place in given:
                raise BayesError(f"The table of “{node.name}” gives ({row.keyword or row.key}) twice.")
            given.add(place)
            if isinstance(place, int):
                values[place] = _numbers(row, node, states)
            elif place == "default":
                values[:] = _numbers(row, node, states)
            else:
                values[:] = _whole_table(np.array(_numbers(row, node, values.size)), node)
        return values

    def _placed(self, network: Network) -> Network:
        found = {
            each.name: _POSITION.search(each.properties.get("position", ""))
            for each in self._blocks.variables
        }
        centres = {self._nodes[name].id: (float(at[1]), float(at[2])) for name, at in found.items() if at}
        return place(network, (spread(centres, card_sizes(network)) if centres else None) or {})


def _row_number(row: Row, parents: list[Node], indices: list[dict[str, int]]) -> int:
    states = words(row.key)
    if len(states) != len(parents):
        states = phrases(row.key)
    if len(states) != len(parents):
        raise BayesError(f"The row ({row.key}) must name one state for each of the {len(parents)} parents.")
    number = 0
    for state, parent, index in zip(states, parents, indices, strict=True):
        number = number * len(index) + (index[state] if state in index else parent.state_index(state))
    return number


def _numbers(row: Row, node: Node, expected: int) -> list[float]:
    texts = row.numbers.replace(",", " ").split()
    if len(texts) != expected:
        hint = " Write decimals with a point." if _COMMA_BETWEEN_DIGITS.search(row.numbers) else ""
        raise BayesError(f"“{node.name}” needs {expected} numbers here, not {len(texts)}.{hint}")
    try:
        numbers = list(map(float, texts))
    except ValueError as error:
        raise BayesError(
            f"The table of “{node.name}” holds {str(error).partition(': ')[2]}, no number."
        ) from None
    if not math.isfinite(sum(numbers)):
        raise BayesError(f"The table of “{node.name}” holds a number that is not finite.")
    return numbers


def _whole_table(numbers: Floats, node: Node) -> Floats:
    """BIF lists the node's own state slowest. Some authors list it fastest, which only the sums betray."""
    standard, row_by_row = numbers.reshape(len(node.states), -1).T, numbers.reshape(-1, len(node.states))

    def balanced(rows: Floats) -> bool:
        return bool((abs(rows.sum(axis=1) - 1) <= SUM_TOLERANCE).all())

    return row_by_row if balanced(row_by_row) and not balanced(standard) else standard
