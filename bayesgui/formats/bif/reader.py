import math
import re

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly, Sketch, reals
from bayesgui.formats.bif.syntax import Probability, Row, parse, phrases, words
from bayesgui.formats.interchange import apply_properties, noisy_max, whole_table
from bayesgui.formats.syntax.scanner import Scanner

SIGNATURE = re.compile(r"\bvariable\b[^{};]{1,300}\{", re.IGNORECASE)

_COMMA_BETWEEN_DIGITS = re.compile(r"\d,\d")


def read(text: str, into: Assembly) -> None:
    scanner = Scanner(text)
    found = parse(scanner)
    into.title = "" if found.title.lower() == "unknown" else found.title
    for variable in found.variables:
        into.at(scanner.line(variable.at))
        apply_properties(into.declare(variable.name, variable.states), variable.properties, into)
    for block in found.probabilities:
        into.at(scanner.line(block.at))
        names = words(block.family)
        if not into.sketches.keys() >= set(names) and into.sketches.keys() >= set(phrases(block.family)):
            names = phrases(block.family)
        _define(into.family((names or [""])[0], names[1:]), block, into, scanner)
    for variable in found.variables:
        sketch = into.find(variable.name)
        if variable.declared != len(sketch.states):
            into.at(sketch.line)
            if sketch.table is None:
                raise BayesError(
                    f"“{sketch.name}” declares {variable.declared} states but lists {len(sketch.states)}."
                )
            into.remarks.add(
                "The declared number of states is wrong, but the list fits the table", sketch.name
            )


def _define(sketch: Sketch, block: Probability, into: Assembly, scanner: Scanner) -> None:
    indices = [{state: i for i, state in enumerate(parent.states)} for parent in sketch.parents]
    states, given = len(sketch.states), dict[tuple[int, ...] | str, list[float]]()
    for row in block.rows:
        try:
            place = row.keyword or _key(row, sketch, indices)
            if place in given:
                raise BayesError(f"The table of “{sketch.name}” gives ({row.keyword or row.key}) twice.")
            given[place] = _numbers(
                row, sketch, states * (math.prod(sketch.sizes) if place == "table" else 1)
            )
        except BayesError:
            into.at(scanner.line(row.at), sketch.name)
            raise
    keyed = {key: row for key, row in given.items() if isinstance(key, tuple)}
    if function := block.properties.get("function"):
        sketch.table = noisy_max(sketch, function, keyed, into)
    elif given:
        into.fill(sketch, whole_table(sketch, given.get("default"), given.get("table"), keyed, into))


def _key(row: Row, sketch: Sketch, indices: list[dict[str, int]]) -> tuple[int, ...]:
    states = words(row.key)
    if len(states) != len(indices):
        states = phrases(row.key)
    if len(states) != len(indices):
        raise BayesError(f"The row ({row.key}) must name one state for each of the {len(indices)} parents.")
    try:
        return tuple(map(dict.__getitem__, indices, states))
    except KeyError:
        return tuple(parent.index(state) for parent, state in zip(sketch.parents, states, strict=True))


def _numbers(row: Row, sketch: Sketch, expected: int) -> list[float]:
    texts = row.numbers.replace(",", " ").split()
    if len(texts) != expected:
        hint = " Write decimals with a point." if _COMMA_BETWEEN_DIGITS.search(row.numbers) else ""
        raise BayesError(f"“{sketch.name}” needs {expected:,} numbers here, not {len(texts):,}.{hint}")
    try:
        if math.isfinite(sum(numbers := list(map(float, texts)))):
            return numbers
    except ValueError:
        pass
    return list(reals(texts))  # slower, but it says what is wrong
