"""Reads the tables and findings of a DNE file."""

import math
import re

import numpy as np

from bayesgui.formats.assembly import Assembly
from bayesgui.formats.dne.equations import define_constant, equation_text
from bayesgui.formats.equations.building import number
from bayesgui.formats.equations.defining import define
from bayesgui.formats.equations.marks import RestoredQuantities
from bayesgui.formats.file_numbers import reals, whole
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.blocks import Block
from bayesgui.model import Floats, Kind
from bayesgui.model.numeric import Spans, spans_from, state_holding
from bayesgui.model.ranges import Range

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?", re.IGNORECASE)
UNSET = frozenset(("@imposs", "@undef", "*"))


def levels_as_spans(block: Block) -> Spans:
    levels = reals(block.items("levels"), endless=True).tolist()
    is_continuous = block.text("discrete").upper() == "FALSE"
    return spans_from(levels, len(levels) - 1 if is_continuous else len(levels)) if levels else ()


def read_table(block: Block, sketch: Sketch, into: Assembly, restored: RestoredQuantities) -> None:
    """Read a node's probabilities, results or utilities, if it has any."""
    into.at(block.lines.get("probs") or block.lines.get("functable", block.line), sketch.name)
    probabilities = restored.own_rows(sketch, block.items("probs"))
    results = restored.own_rows(sketch, block.items("functable"))
    if sketch.kind is Kind.UTILITY:
        _define_utility(block, sketch, results, into)
    elif sketch.kind is Kind.DECISION:
        if any(entry not in UNSET for entry in results + probabilities) or block.text("equation"):
            into.remarks.add(
                "Stored policies are not used, and the best ones are worked out anew", sketch.name
            )
    elif sketch.is_quantity:
        if not equation_text(block):
            _define_quantity(block, sketch, results, into)
    elif probabilities:
        into.fill(sketch, _probabilities(probabilities, sketch))
    elif results:
        into.fill_results(sketch, [_state(word, block, sketch) for word in results])


def _define_quantity(block: Block, sketch: Sketch, results: list[str], into: Assembly) -> None:
    """Define a continuous node without levels or an equation, by its table of numbers or its value."""
    if results and not any(parent.is_quantity for parent in sketch.parents):
        numbers = [number(result) for result in reals(results).tolist()]
        define(into, sketch, numbers, sketch.parents, unit=block.text("units"))
    elif not sketch.parents and NUMBER.fullmatch(block.text("value")):
        define_constant(into, sketch, block, float(block.text("value")))
        into.remarks.add("Continuous nodes that have only a finding become constants", sketch.name)
    else:
        raise into.unsupported("continuous, without intervals or an equation")


def read_finding(block: Block, sketch: Sketch) -> None:
    """Read a node's finding, if it has one. Call it after `read_table`."""
    if sketch.is_quantity:
        _read_finding_of_quantity(block, sketch)
    elif sketch.kind is not Kind.UTILITY:
        _read_finding_of_state(block, sketch)


def _read_finding_of_quantity(block: Block, sketch: Sketch) -> None:
    """Read a value, or else the range that is left open among the intervals of our own export."""
    value = block.text("value")
    if NUMBER.fullmatch(value):
        is_its_definition = sketch.formula is not None and not sketch.parents
        sketch.value = None if is_its_definition else float(value)
        return
    spans = levels_as_spans(block)
    weights = reals(block.items("likelihood")).tolist()
    if block.text("evidence").startswith("#"):
        weights = [state == whole(block.text("evidence")[1:]) for state in range(len(spans))]
    possible = [span for span, weight in zip(spans, weights, strict=False) if weight]
    if 0 < len(possible) < len(spans):
        low = -math.inf if weights[0] else possible[0][0]
        sketch.between = Range(low, math.inf if weights[-1] else possible[-1][1])


def _read_finding_of_state(block: Block, sketch: Sketch) -> None:
    value = block.text("value")
    observed = block.text("evidence") or value
    if observed:
        sketch.observed = _state(observed, block, sketch)
        # A number is kept only if it lies in the state that was observed.
        if sketch.kind is Kind.CHANCE and NUMBER.fullmatch(value):
            state = state_holding(sketch.spans, float(value))
            if state is not None and state == sketch.observed:
                sketch.value = float(value)
    elif words := block.items("likelihood"):
        sketch.likelihood = reals(words)


def _define_utility(block: Block, sketch: Sketch, words: list[str], into: Assembly) -> None:
    """Fill a utility's table. A discrete utility names its levels, by state or as #0, #1 and so on."""
    if block.items("probs"):
        raise into.unsupported("a utility that is left to chance")
    levels = block.items("levels")
    named = {f"#{i}": level for i, level in enumerate(levels)}
    named.update(zip(block.items("states"), levels, strict=False))
    if words:
        numbers = reals(["0" if word in UNSET else named.get(word, word) for word in words])
        into.fill(sketch, np.where([word in UNSET for word in words], np.nan, numbers))


def _probabilities(words: list[str], sketch: Sketch) -> Floats:
    """Parse a table's numbers, with NaN for each that is not set."""
    numbers = reals(words if UNSET.isdisjoint(words) else ["0" if word in UNSET else word for word in words])
    if not UNSET.isdisjoint(words):
        numbers[[word in UNSET for word in words]] = np.nan
    rows = math.prod(sketch.sizes)
    if numbers.size != rows * (len(sketch.states) - 1):
        return numbers
    # Old files leave out the last number of each row.
    given = numbers.reshape(rows, -1)
    remainders = np.maximum(1 - given.sum(axis=1, keepdims=True), 0).round(12)
    return np.hstack([given, remainders])


def _state(word: str, block: Block, sketch: Sketch) -> int | None:
    """Return the state that a word gives by name, by #index or by a number in it, or None if it is unset."""
    if word in UNSET:
        return None
    names = block.items("states")
    if word in names:
        return names.index(word)
    if word.startswith("#") and whole(word[1:]) < len(sketch.states):
        return whole(word[1:])
    if sketch.spans and word[0] in "+-.0123456789":
        state = state_holding(sketch.spans, float(reals([word])[0]))
        if state is not None:
            return state
    return sketch.index(word)
