"""Where a node's numbers came from, as far as the network records it."""

from collections.abc import Iterator

from bayesgui.handover.report.material import Material
from bayesgui.model import Node, Ranked
from bayesgui.model.definitions.formula import Formula
from bayesgui.model.definitions.ranked import Rule
from bayesgui.model.tables import AnyTable
from bayesgui.model.tables.interpolated import Interpolated
from bayesgui.wording import counted, figure, listed, whole


def source_of(stage: Node, material: Material) -> str:
    """Return what is known of one stage's numbers, if anything. A file goes by its name alone."""
    definition = stage.definition
    if definition.is_untouched:
        return "Source: none. The numbers are placeholders, which nobody has typed."
    source = material.network.provenance.source
    cases_file = source.path.name.rpartition("\\")[2] if source and source.prior else ""
    if definition.has_counts:
        return " ".join(_about_counts(stage.table, cases_file))
    ways = ["typed"]
    if material.imported_from:
        ways.append(f"imported from “{material.imported_from}”")
    # These kinds keep no counts when they are learned, so nothing tells whether they were.
    if cases_file and (definition.learnable or isinstance(definition, Formula)):
        ways.append(f"learned from “{cases_file}” without keeping counts")
    if len(ways) == 1:
        # Where nothing was learned, this would be said of every node, and tell nothing.
        if not cases_file:
            return ""
        ways.append("imported")
    return f"Source: {', or '.join(ways) if len(ways) > 2 else ' or '.join(ways)}."


def _about_counts(table: AnyTable, cases_file: str) -> Iterator[str]:
    # Every case goes through one row of each group.
    first_group = slice(next(iter(table.group_starts), None))
    count = round(float(table.cases[first_group].sum()))
    yield f"Source: learned from {counted(count, 'case')}."
    if cases_file:
        yield f"The model last learned from “{cases_file}”."
    without_cases = int((table.cases < 1e-9).sum())
    if without_cases:
        yield f"No case stands behind {whole(without_cases)} of its {counted(len(table.cases), 'row')}."


def judgements_of(stage: Node, parents: list[str]) -> str:
    """Say what a table is worked out from, if its author gave judgements in place of its numbers."""
    definition = stage.definition
    if isinstance(definition, Ranked):
        pairs = zip(parents, definition.weights, strict=True)
        weights = listed((f"{parent} {figure(weight)}" for parent, weight in pairs), len(parents))
        rule = definition.rule.label.lower()
        if definition.rule is Rule.MIX:
            rule += f", with a share of {figure(definition.strongest_share)} for the strongest"
        return f"Ranked. Rule: {rule}. Weights: {weights or 'none'}. Doubt: {figure(definition.doubt)}."
    if isinstance(definition, Interpolated):
        typed = counted(int(definition.typed.sum()), "typed row")
        return f"Interpolated: the other rows are filled in from {typed}."
    return ""
