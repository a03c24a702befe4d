"""Each node's definition, notes and source."""

from bisect import bisect
from collections.abc import Iterator
from itertools import islice, product

from bayesgui.errors import BayesError
from bayesgui.formats.per_cent import per_cent_figure
from bayesgui.handover.report.blocks import Block, Cell, Heading, Paragraph, Table, paragraphs, words
from bayesgui.handover.report.curves import curve_figure, look_alike, spikes_in_words
from bayesgui.handover.report.material import Material
from bayesgui.handover.report.sources import judgements_of, source_of
from bayesgui.handover.report.steps import stage_heading
from bayesgui.handover.report.worksheet import is_the_answer
from bayesgui.model import Kind, Node, Nodes
from bayesgui.model.causal_roles import roles_text
from bayesgui.model.cells import column_headings, row_headings, row_labels
from bayesgui.model.definitions.formula import Formula
from bayesgui.model.definitions.quantity import EVERYTHING
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.problems import doubtful_numbers
from bayesgui.model.ranges import Range
from bayesgui.model.timeline import drawn_id
from bayesgui.progress import Progress
from bayesgui.wording import capitalised, full_amount, listed, probability_figure, whole

_MOST_NODES = 1500
_MOST_ROWS = 2000
_MOST_COLUMNS = 48
# The tables together have about this many cells at most, and the longest are cut first.
_MOST_CELLS = 60_000
_MOST_NAMES = 40
_ABOUT_TABLES = "In a table of probabilities, each row is for the states of the parents on its left."


def definitions(material: Material, progress: Progress) -> Iterator[Block]:
    nodes = material.network.nodes
    shown = list(islice(nodes.values(), _MOST_NODES))
    most_rows = _rows_allowed([stage for node in shown for stage in nodes.stages(node.id)])
    if not nodes.is_graph and any(node.definition.is_plain_table and node.parents for node in shown):
        yield Paragraph(_ABOUT_TABLES, "muted")
    if len(shown) < len(nodes):
        yield Paragraph(f"These are the first {whole(len(shown))} of {whole(len(nodes))} nodes.", "muted")
    for place, node in enumerate(shown):
        progress(place / len(shown))
        yield Heading(node.label, 3)
        yield from paragraphs(node.notes)
        yield from paragraphs(" ".join(_facts(node, nodes)), tone="muted")
        if nodes.is_graph or node.kind is Kind.DECISION:
            continue
        stages = nodes.stages(node.id)
        for index, stage in enumerate(stages):
            if len(stages) > 1:
                yield Heading(stage_heading(stages, index, nodes.timeline), 4)
            if is_the_answer(stage, material):
                yield Paragraph("Its numbers are left out, since they are the answer.", "muted")
            else:
                yield from _stage(stage, material, most_rows)
        if node.is_quantity and not node.is_constant and node.id not in material.withheld:
            yield from _curve(material.copy_in_view(node.id), material)


def _rows_allowed(stages: list[Node]) -> int:
    """Return how many rows each table may have, so that all of them together stay within bounds."""
    shapes = [
        (
            stage.definition.size // len(stage.states),
            len(stage.parents) + min(len(stage.states), _MOST_COLUMNS),
        )
        for stage in stages
        if stage.definition.has_table and not stage.definition.is_blank
    ]

    def cells(most_rows: int) -> int:
        return sum(min(rows, most_rows) * columns for rows, columns in shapes)

    return max(bisect(range(1, _MOST_ROWS + 1), _MOST_CELLS, key=cells), 1)


def _facts(node: Node, nodes: Nodes) -> Iterator[str]:
    """Yield short sentences on what a node is, beyond what its table shows."""
    if node.title and node.title != node.name and not node.title.endswith(f"({node.name})"):
        yield f"Name: {node.name}."
    parents = listed((nodes[key].label for key in node.all_parents), _MOST_NAMES)
    if node.kind is Kind.DECISION:
        yield f"A decision. Its options are {listed(node.states, _MOST_NAMES)}."
        if parents:
            yield f"It is made knowing {parents}."
    elif nodes.is_graph:
        yield f"Parents: {parents or 'none'}."
    elif node.kind is Kind.UTILITY:
        yield "A utility."
    if node.unit:
        yield f"Unit: {node.unit}."
    if node.kept_within != EVERYTHING:
        yield f"Only cases in which it is {Range(*node.kept_within).in_words()} are kept."
    if node.roles:
        yield f"{capitalised(roles_text(node.roles))}."
    if node.faulty:
        yield f"Faulty when {' or '.join(node.states[state] for state in sorted(node.faulty))}."
    if node.cost is not None:
        yield f"A check, which costs {full_amount(node.cost)}."


def _stage(stage: Node, material: Material, most_rows: int) -> Iterator[Block]:
    """Yield one stage's source, the doubts about it, and its table or formulas."""
    nodes = material.network.nodes
    definition = stage.definition
    judgements = judgements_of(stage, [nodes[key].label for key in stage.parents])
    caption = "" if isinstance(definition, Formula) else definition.caption
    # A student needs no source, but placeholders must not pass for the teacher's numbers.
    source = "" if material.withheld and not definition.is_untouched else source_of(stage, material)
    yield from paragraphs(" ".join(filter(None, [source, judgements, caption])), tone="muted")
    if not definition.is_untouched:
        doubts = (doubt.sentence for doubt in doubtful_numbers(stage, material.per_cent))
        yield from paragraphs(" ".join(doubts), tone="warning")
    if isinstance(definition, Formula):
        yield from _formulas(stage, nodes, most_rows)
        return
    try:
        yield from _table(stage, nodes, material.per_cent, most_rows)
    except BayesError as error:
        yield Paragraph(f"Its table cannot be shown. {error}", "warning")


def _table(stage: Node, nodes: Nodes, per_cent: bool, most_rows: int) -> Iterator[Block]:
    def number(value: float) -> Cell:
        if stage.kind is Kind.UTILITY:
            return Cell(full_amount(value))
        return Cell(per_cent_figure(value, 6) if per_cent else probability_figure(value, 6))

    numbers = stage.table.rows
    headings = column_headings(stage)
    rows = [
        [*map(words, row_labels(nodes, stage, place)), *map(number, row)]
        for place, row in enumerate(numbers[:most_rows, :_MOST_COLUMNS].tolist())
    ]
    yield Table([*map(words, row_headings(nodes, stage)), *map(Cell, headings[:_MOST_COLUMNS])], rows)
    yield from _about_cut(len(rows), len(numbers), "row")
    yield from _about_cut(min(len(headings), _MOST_COLUMNS), len(headings), "column")


def _formulas(stage: Node, nodes: Nodes, most_rows: int) -> Iterator[Block]:
    selectors = [nodes[stage.parents[axis]] for axis in stage.formula.selectors]
    choices = product(*(selector.states for selector in selectors))
    texts = list(formula_texts(nodes, stage))
    pairs = islice(zip(choices, texts, strict=True), most_rows)
    rows = [[*map(words, choice), words(text)] for choice, text in pairs]
    yield Table([*(words(selector.label) for selector in selectors), words("Formula")], rows)
    yield from _about_cut(len(rows), len(texts), "row")


def _about_cut(shown: int, count: int, noun: str) -> Iterator[Block]:
    if shown < count:
        which = (
            f"{whole(shown)} of {whole(count)} {noun}s are" if shown > 1 else f"of {whole(count)} {noun}s is"
        )
        yield Paragraph(f"Only the first {which} shown.", "muted")


def _curve(copy: Node, material: Material) -> Iterator[Block]:
    """Yield a flat quantity's curve, and dashed its prior."""
    if material.priors is None or material.posteriors is None:
        return
    prior, posterior = material.priors.curve(copy.id), material.posteriors.curve(copy.id)
    if prior is None or posterior is None:
        return
    shows_prior = not look_alike(posterior, prior)
    picture = curve_figure(posterior, prior if shows_prior else posterior, f"The curve of {copy.label}")
    if picture:
        yield picture
        remarks = (
            [f"The curve is that of {copy.label}."]
            if material.network.nodes[drawn_id(copy.id)].is_in_time
            else []
        )
        remarks += spikes_in_words(posterior, copy.unit)
        if shows_prior:
            remarks.append("The dashed curve is the prior.")
        elif material.network.evidence:
            remarks.append("The findings make no visible difference to this curve.")
        yield from paragraphs(" ".join(remarks), tone="muted")
