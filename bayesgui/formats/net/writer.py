"""Writes a network in Hugin's NET language. What came from such a file goes back as it was, but for edits."""

from bayesgui.formats.export import SIGNED, Export
from bayesgui.formats.features import Feature
from bayesgui.formats.identifiers import identifiers
from bayesgui.formats.net import clone_reader, pieces, syntax, texts
from bayesgui.formats.net.classes import ClassWriter, in_order
from bayesgui.formats.net.clone_writer import Slice, slice_of
from bayesgui.formats.net.forms import BLANK, Form, block_in
from bayesgui.formats.net.gaussians import gaussians_of
from bayesgui.formats.net.node_writer import NodeWriter
from bayesgui.formats.net.positions import Positions
from bayesgui.formats.net.scopes import Planner, Scope
from bayesgui.formats.net.translation import Translation
from bayesgui.formats.simplifying import without_groups
from bayesgui.model import Id, Network, Timeline
from bayesgui.model.edits.grouping import set_closed, ungroup

# Programs other than Hugin stumble over a node that is named like a field. They read no classes.
_FIELDS = ["data", "states", "label", "position"]
_OWN_FIELDS = f"    node_size = (90 40);\n    name = {BLANK};\n    HR_Desc = {BLANK};\n"
_NEW_NET = f"\nnet\n{{\n{_OWN_FIELDS}}}"
_NEW_CLASS = f"\nclass {BLANK}\n{{\n    inputs = ();\n    outputs = ();\n{_OWN_FIELDS}}}"


def write(export: Export) -> str:
    header = pieces.block_of(export, None, pieces.HEADER)
    is_theirs = header is not None and export.carried(None, pieces.OURS) is None
    was_class = header is not None and header.kind == "class"
    drawn, unplaced = export.network.nodes, export.unplaced
    # Only a class can have temporal clones.
    is_class = was_class or drawn.has_time or export.extension == ".oobn"
    if header is None and export.network.groups:
        export = Export(without_groups(export.network, export.remarks), export.remarks)
    time_slice = (
        slice_of(export.network, export.remarks, _masters_as_read(export)) if drawn.has_time else None
    )
    if time_slice:
        export = Export(time_slice.network, export.remarks)
    translation = Translation(export, drawn, is_theirs)
    export = translation.export
    _choose_names(export, is_class)
    export.leave_out(Feature.COLOURS)
    for node in export.nodes:
        export.leave_out_finding(node)
    root = _scopes(translation, time_slice, is_class)
    is_signed = not is_theirs or bool(translation.marks)
    positions = Positions(export, unplaced, was_class, is_class)
    writer = ClassWriter(export, NodeWriter(translation, time_slice, positions, is_signed).parts, positions)
    form = Form(header or block_in(_NEW_CLASS if is_class else _NEW_NET))
    (name,) = identifiers([export.network.title or "Network"], "N", reserved=syntax.KEYWORDS)
    name = form.block.name if was_class else name
    _fill_header(form, export, name if is_class else "")
    _fill_time(form, export, time_slice)
    parts = writer.classes(root, form, name) if is_class else writer.plain_file(root, form)
    end = export.carried(None, pieces.END)
    signature = f"% {SIGNED}" if is_signed else ""
    return syntax.joined([signature, *(part.text for part in in_order(parts)), "\n" if end is None else end])


def holds_formulas(network: Network) -> bool:
    """Return True if the quantities are linear Gaussians, which need no intervals."""
    return bool(gaussians_of(network.nodes))


def _masters_as_read(export: Export) -> dict[Id, Id]:
    masters = {node.id: pieces.master_of(export, node.id) for node in export.nodes}
    return {clone: master for clone, master in masters.items() if master is not None}


def _choose_names(export: Export, is_class: bool) -> None:
    """Make the names legal. One that is as its NET file had it stays, even where we would not choose it."""
    carried = export.network.carried
    as_read = {
        node.id: node.name
        for node in export.nodes
        if node.id in carried and carried[node.id].name == node.name
    }
    reserved = syntax.KEYWORDS if is_class else syntax.KEYWORDS + _FIELDS
    export.use_identifiers(states_too=False, reserved=reserved, kept=as_read)


def _scopes(translation: Translation, time_slice: Slice | None, is_class: bool) -> Scope:
    """Return the network's scope, and take the groups that are no instances out of the drawing."""
    export = translation.export
    needs = {node.id: list(translation.kept[node.id].parents) for node in export.nodes}
    for clone, master in time_slice.masters.items() if time_slice else ():
        needs[clone].append(master)
    root = Planner(export, needs, translation.changed).plan(is_class)
    instances = {scope.group for scope in root.inside_out() if scope.group is not None}
    others = [key for key in export.network.groups if key not in instances]
    for key in others:
        title = export.network.groups[key].title
        if is_class and pieces.ranked(export, key, pieces.INSTANCE):
            export.remarks.add("Instances whose inputs no longer fit their class become plain nodes", title)
        else:
            export.remarks.add("Groups are left out", title)
    if others:
        export.network = ungroup(set_closed(export.network, instances, True), others)
    return root


def _fill_header(form: Form, export: Export, class_name: str) -> None:
    """Set the network's title, in the field that it came from, and its description."""
    title = export.network.title
    field = next((field for field in ("name", "label") if form.given(field) == BLANK), None)
    if field or title != class_name:
        texts.set_text(form, export, None, field or "name", title)
    texts.set_notes(form, export, None, export.network.description)


def _fill_time(form: Form, export: Export, time_slice: Slice | None) -> None:
    ours = dict.fromkeys([clone_reader.STARTS_WITH_CLONES, clone_reader.STEP_NAME, clone_reader.DISCOUNT], "")
    if time_slice:
        timeline = time_slice.timeline
        given = form.block.text(clone_reader.SLICES.lower()).strip()
        is_usual = time_slice.count == clone_reader.usual_count(node.kind for node in export.nodes)
        was_in_time = not time_slice.starts_with_clones and bool(_masters_as_read(export))
        if given != str(time_slice.count) and (given or not (is_usual and was_in_time)):
            form.set(clone_reader.SLICES, f'"{time_slice.count}"')
        ours[clone_reader.STARTS_WITH_CLONES] = "1" if time_slice.starts_with_clones else ""
        ours[clone_reader.STEP_NAME] = (
            timeline.step_name if timeline.step_name != Timeline().step_name else ""
        )
        ours[clone_reader.DISCOUNT] = repr(timeline.discount) if timeline.discount else ""
    for field, value in ours.items():
        form.set(field, syntax.string(value) if value else None)
