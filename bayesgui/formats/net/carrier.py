"""Hands the nodes, the groups and the network of a NET file all that the model does not take from it."""

import re
from collections.abc import Collection

from bayesgui.formats.assembly import Assembly
from bayesgui.formats.net import axes, pieces, row_comments, syntax
from bayesgui.formats.net.forms import BLANK, NAMED, SHORT, UNLABELLED, Form
from bayesgui.formats.net.names import Names
from bayesgui.formats.net.potentials import Reading
from bayesgui.formats.net.references import reference, with_references
from bayesgui.formats.net.syntax import EXPRESSIONS
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.blocks import Block, Statement, spelled_items
from bayesgui.formats.unkept import REPEATED
from bayesgui.model import Group, Kind
from bayesgui.model.carried import Aspect, Owner

_OF_POLICY = (Aspect.FAMILY, Aspect.KIND)
# SamIam would go by its own noisy-OR, and pass over an edited table.
_NOISY = re.compile("noisy|cpttype")


class Carrier:
    """Carries each block with a blank for every value that the model holds, or that an edit can outdate."""

    def __init__(self, into: Assembly) -> None:
        self._into = into

    def file(self, root: Block, header: Block, names: Names, used: Collection[str]) -> None:
        """Carry the network's own fields, and what stands outside its nodes and the `used` classes."""
        into = self._into
        rank = -1
        for place, part in enumerate(root.parts):
            if part is header:
                rank = place
            elif isinstance(part, Statement) and header is not root:
                into.carry(None, f"{pieces.OUTER} {place}", part.lead + part.closed + part.trail)
            elif isinstance(part, Block) and _is_unread(part, header, used):
                into.carry(None, f"{pieces.OUTER} {place}", part.source)
        if header is root:
            statements: list[Statement | Block] = [part for part in root.parts if isinstance(part, Statement)]
            header = Block("net", 0, root.fields, opening="net\n{\n", parts=statements, closing="\n}\n")
        form = self._form(header, "")
        titled = next((field for field in ("name", "label") if header.text(field)), None)
        if titled:
            self._text(form, None, titled, into.title, Aspect.NAME)
        self._description(form, None, into.description)
        self._header(form, None, rank, names)
        into.carry(None, pieces.END, root.closing)
        if into.is_ours:
            into.carry(None, pieces.OURS, "")

    def instance(self, group: Group, block: Block, rank: int, names: Names) -> None:
        """Carry an instance's own block. `names` are those inside it."""
        assert names.around
        form = self._form(block, group.title)
        if block.text("label"):
            self._text(form, group.id, "label", group.title, Aspect.NAME)
        self._description(form, group.id, block.text("hr_desc"))
        instance = names.instance
        header = instance._replace(
            inputs={inner: reference(outer) for inner, outer in instance.inputs.items()},
            outputs={reference(inner): "outer" for inner in instance.outputs},
        ).header
        text = with_references(form.text(header), names.around.declared)
        self._into.carry(group.id, f"{pieces.INSTANCE} {rank}", text)

    def class_of(self, group: Group, body: Block, rank: int | None, names: Names) -> None:
        """Carry an instance's class, with the inputs that are bound. One in another file has no rank."""
        into = self._into
        self._header(self._form(body, group.title), group.id, -1 if rank is None else rank, names)
        if rank is None:
            into.carry(group.id, pieces.BESIDE, "")
        for place, part in enumerate(body.parts):
            if isinstance(part, Block) and _subject_of(part) in names.instance.inputs:
                into.carry(group.id, f"{pieces.INNER} {place}", with_references(part.source, names.declared))

    def bound(self, sketch: Sketch) -> None:
        """Note that a node is bound to an input, which has its states."""
        self._into.carry(sketch.id, pieces.BOUND, "", Aspect.STATES, Aspect.STATE_NAMES, Aspect.SPANS)

    def node(self, sketch: Sketch, block: Block, rank: int, names: Names, is_cut: bool) -> None:
        """Carry a node's declaration. It `is_cut` if it is a quantity that we wrote with intervals."""
        key = sketch.id
        name = syntax.name_declared_by(block)
        form = self._form(block, sketch.name)
        label = " ".join(block.text("label").split())
        if label:
            self._text(form, key, "label", label, Aspect.TITLE)
        if label == sketch.name and not names.prefix:
            form.set("label", NAMED)
        if block.text("id") == name:
            form.set("id", NAMED)
        self._description(form, key, block.text("hr_desc"))
        if is_cut:
            for field in ("states", "subtype", "state_values"):
                form.set(field, BLANK if field in form else None)
        else:
            self._states(form, sketch)
        for field, value in block.fields.items():
            if _NOISY.search(field) or (field == "dslxtype" and value != '"CPT"'):
                self._value(form, key, pieces.ATTRIBUTE, field, Aspect.DEFINITION)
        header = block.header
        if found := syntax.TEMPORAL.fullmatch(header):
            header = f"temporal {name} : {BLANK}"
            self._into.carry(key, pieces.CLONE, "", mentions=[names.full(found[2])])
        self._into.carry(key, f"{pieces.NODE} {rank}", with_references(form.text(header), names.declared))
        for class_name, local_name in names.in_classes(name):
            self._into.carry(key, pieces.LOCAL_NAME, f"{class_name} {local_name}")

    def potential(self, sketch: Sketch, reading: Reading, rank: int, names: Names, is_derived: bool) -> None:
        """Carry a node's potential. It `is_derived` if we wrote it from what the model holds."""
        block, parents = reading.block, reading.parents
        form = self._form(block, sketch.name)
        for field in block.fields:
            self._field_of_potential(form, field, sketch, reading, is_derived)
        if any(_can_follow(field, sketch, block) for field in block.fields):
            self._into.carry(sketch.id, pieces.AXES, axes.axes_of(sketch), Aspect.MEMBERS)
        if reading.sums and not is_derived:
            self._into.carry(sketch.id, pieces.SUMS, reading.sums, Aspect.DEFINITION)
        has_names = names.around or sketch.is_quantity or "model_data" in form or "model_nodes" in form
        header = syntax.potential_header(BLANK, map(reference, parents) if has_names else ())
        if not parents:
            header = syntax.renamed_root(block, BLANK)
        self._into.carry(sketch.id, f"{pieces.POTENTIAL} {rank}", form.text(header))

    def _field_of_potential(
        self, form: Form, field: str, sketch: Sketch, reading: Reading, is_derived: bool
    ) -> None:
        statement, parents = form.statement(field), reading.parents
        value = syntax.value_in(statement)
        # The last row's comment stands after the ;.
        only_heads = row_comments.only_head_rows(f"{value}\n{statement.trail}", parents)
        trail = "" if only_heads else row_comments.removed(statement.trail, parents).rstrip()
        is_commented = not only_heads and not row_comments.only_head_rows(value, parents)
        if field == "data" and reading.is_plain(sketch) and (reading.is_reordered or not is_commented):
            form.set(field, BLANK if self._into.is_ours or ".0 " in value or ".0)" in value else SHORT, trail)
        elif field in ("data", *EXPRESSIONS) and is_derived:
            form.set(field, BLANK)
        elif found := _place_of(field, sketch, reading, is_commented):
            sort, aspects = found
            reads_beliefs = sort == pieces.EQUATION and reading.model and reading.model.reads_beliefs
            mentions = [parent.name for parent in parents.values()] if reads_beliefs else []
            text = row_comments.removed(f"{value}\n{statement.trail}" if only_heads else value, parents)
            text = text.rstrip() if only_heads else text
            if _can_follow(field, sketch, reading.block) and not is_commented:
                aspects = tuple(Aspect.MEMBERS if aspect is Aspect.FAMILY else aspect for aspect in aspects)
            self._into.carry(sketch.id, f"{sort} {field}", text, *aspects, mentions=mentions)
            form.set(field, BLANK, trail)

    def merged_clone(self, sketch: Sketch, block: Block) -> None:
        """List what someone has added to a clone of ours, which is no node of its own."""
        for field, spelling in block.spellings.items():
            if pieces.is_authored(field, block.text(field)) and block.text(field) != sketch.name:
                self._into.losses.add("Attributes of the clones that are step 0 are left out", spelling)

    def without_numbers(self, sketch: Sketch) -> None:
        self._into.carry(sketch.id, pieces.MISSING, "", Aspect.DEFINITION)

    def _form(self, block: Block, subject: str) -> Form:
        if {"name", "id", "label", "hr_desc", "experience", "position"}.intersection(block.repeated):
            self._into.losses.add(REPEATED, subject)
        return Form(block)

    def _header(self, form: Form, owner: Owner, rank: int, names: Names) -> None:
        is_class = form.block.kind == "class"
        for field in ("inputs", "outputs"):
            if is_class and form.block.items(field):
                form.set(field, f"({' '.join(map(reference, form.block.items(field)))})")
        text = form.text(form.block.header, [] if is_class else None)
        self._into.carry(owner, f"{pieces.HEADER} {rank}", with_references(text, names.declared))

    def _value(self, form: Form, owner: Owner, sort: str, field: str, *aspects: Aspect) -> None:
        self._into.carry(owner, f"{sort} {field}", form.given(field), *aspects)
        form.set(field, BLANK)

    def _text(self, form: Form, owner: Owner, field: str, text: str, *aspects: Aspect) -> None:
        """Leave a blank for a text of the model's. Its spelling is carried only where ours would differ."""
        if form.given(field) == syntax.string(text):
            form.set(field, BLANK)
        else:
            self._value(form, owner, pieces.SPELLING, field, *aspects)

    def _description(self, form: Form, owner: Owner, text: str) -> None:
        if text:
            self._text(form, owner, "hr_desc", text.strip(), Aspect.NOTES)
        if form.block.text("hr_html_desc"):
            self._value(form, owner, pieces.ATTRIBUTE, "hr_html_desc", Aspect.NOTES)

    def _states(self, form: Form, sketch: Sketch) -> None:
        into, block = self._into, form.block
        if "states" in form and not (sketch.is_quantity or sketch.kind is Kind.UTILITY):
            written = spelled_items(form.given("states"))
            is_unlabelled = '""' in written or not written
            form.set("states", UNLABELLED if is_unlabelled else BLANK)
            for i, (label, state) in enumerate(zip(written, sketch.states, strict=False)):
                if label != ('""' if is_unlabelled else syntax.string(state)):
                    into.carry(sketch.state(i), pieces.LABEL, label)
        for i in range(len(sketch.states)):
            if (field := f"hr_state_{i}") in block.fields and block.text(field):
                into.carry(sketch.state(i), pieces.DESCRIPTION, form.given(field))
                form.set(field, BLANK)
        if block.text("subtype").lower() == "boolean":
            self._value(form, sketch.id, pieces.ATTRIBUTE, "subtype", Aspect.STATES, Aspect.SPANS)
        if block.items("state_values"):
            sort = pieces.SPELLING if sketch.spans and not sketch.is_quantity else pieces.ATTRIBUTE
            self._value(form, sketch.id, sort, "state_values", Aspect.STATES, Aspect.SPANS)


def _is_unread(block: Block, header: Block, used: Collection[str]) -> bool:
    """Return True for a block outside all classes that gives the network nothing."""
    if header.kind == "class":
        return block.kind != "class" or block.name not in used
    return block.kind == "net"


def _subject_of(block: Block) -> str:
    """Return the name of the node that a block declares, or is the potential of."""
    return (
        "".join(syntax.family_in(block)[:1]) if block.kind == "potential" else syntax.name_declared_by(block)
    )


def _can_follow(field: str, sketch: Sketch, block: Block) -> bool:
    """Return True for a table over the parents' states, which can be put in their order after an edit."""
    is_policy = field == "data" and sketch.kind is Kind.DECISION
    return (is_policy or field in ("experience", "fading")) and axes.fits(
        block.fields[field], sketch, is_policy
    )


def _place_of(
    field: str, sketch: Sketch, reading: Reading, is_commented: bool
) -> tuple[str, tuple[Aspect, ...]] | None:
    """Return the sort of a potential's value and what it depends on, or None if no edit can outdate it."""
    block = reading.block
    if field not in ("data", *EXPRESSIONS):
        is_table = field in ("experience", "fading") or block.fields[field].startswith("(")
        return (pieces.ATTRIBUTE, (Aspect.FAMILY,)) if is_table else None
    if sketch.kind is Kind.DECISION:
        # Hugin writes equal numbers for a policy that has not been set.
        is_set = block.items("model_data") or len(set(block.items("data"))) > 1
        return pieces.POLICY if is_set else pieces.SPELLING, _OF_POLICY
    if field == "model_data" and reading.model and (reading.model.reads_beliefs or not sketch.formula):
        return pieces.EQUATION, (Aspect.DEFINITION, Aspect.MENTIONED_STATES)
    return pieces.COMMENTED if is_commented else pieces.SPELLING, (Aspect.DEFINITION,)
