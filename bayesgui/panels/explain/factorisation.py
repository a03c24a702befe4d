"""The section that writes the joint distribution as a product of factors."""

from collections.abc import Set

from bayesgui.analysis import factorisation
from bayesgui.document import Document
from bayesgui.model import Id, Kind, Nodes
from bayesgui.model.compile.excerpt import Excerpt, is_long
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.timeline import drawn_id, step_of
from bayesgui.panels.explain.network_section import NetworkSection
from bayesgui.widgets.basics import label
from bayesgui.widgets.formulas import formula_label, probability, symbol
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.widgets.theme import theme
from bayesgui.wording import large_number, whole

_MOST_FACTORS = 12
_MOST_SYMBOLS = 5
_GAP_ROW = "<tr><td></td><td>…</td><td></td><td>…</td></tr>"


class FactorisationSection(NetworkSection):
    """Sets the network's factors beside those of the chain rule, and counts the parameters of both."""

    id = "factorisation"
    title = "Factorisation"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.formula = formula_label()
        self.count = label()
        self._limit_note = label(kind="muted")
        self.formula.linkActivated.connect(lambda key: self.visit(int(key)))
        self.add(self.formula, self._limit_note, self.count)

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.selection, self.document.in_view.step

    def refresh(self) -> None:
        nodes = self.nodes
        selected = self.document.selected_copies
        order = [key for key in nodes.dag.listed_order() if nodes[key].kind is Kind.CHANCE]
        if isinstance(nodes, Excerpt) and nodes.shown.stop < nodes.steps:
            order = [key for key in order if key not in nodes.at_end]
        in_time = [key for key, node in self.document.network.nodes.items() if node.is_in_time]
        shown = _places_to_show(order, selected or self.document.in_view.copies(in_time))
        self.formula.setText(_formula(nodes, order, shown, selected))
        note = Hinted()
        if isinstance(nodes, Excerpt):
            note = Hinted("These are the factors around the step in view.")
        elif len(shown) < len(order):
            note = Hinted(
                f"Factors {whole(shown.start + 1)} to {whole(shown.stop)} of {whole(len(order))}.",
                "Select a node to see its own.",
            )
        show_hinted(self._limit_note, note)
        self.count.setVisible(not nodes.is_graph)
        self._show_parameter_counts(nodes, order)

    def _show_parameter_counts(self, nodes: Nodes, order: list[Id]) -> None:
        if nodes.is_hybrid:
            self.count.setText("A quantity has a formula in place of a table, so parameters are not counted.")
            return
        own = large_number(factorisation.parameter_count(self.document.network.nodes))
        if isinstance(nodes, Unrolled):
            self._show_shared_count(nodes, own)
            return
        joint = large_number(factorisation.joint_parameter_count(nodes))
        own_sum = own
        if 1 < len(order) <= _MOST_FACTORS:
            terms = " + ".join(whole(nodes[key].definition.parameter_count) for key in order)
            own_sum = f"{terms} = {own}"
        self.count.setText(f"Parameters: {own_sum} in this network, against {joint} by the chain rule.")
        self.document.view_state.publish(parameters=own, joint_parameters=joint)

    def _show_shared_count(self, nodes: Unrolled, own: str) -> None:
        text = f"Parameters: {own} however many steps there are, since the steps share their tables."
        self.document.view_state.publish(parameters=own)
        if not is_long(nodes):
            joint = large_number(factorisation.joint_parameter_count(nodes))
            text += f" The chain rule would take {joint}."
            self.document.view_state.publish(joint_parameters=joint)
        self.count.setText(text)


def _places_to_show(order: list[Id], selected: Set[Id]) -> range:
    """Return as many places in `order` as fit, centred on the first node that is selected."""
    selected_places = [place for place, key in enumerate(order) if key in selected]
    middle = min(selected_places, default=0)
    start = max(min(middle - _MOST_FACTORS // 2, len(order) - _MOST_FACTORS), 0)
    return range(start, min(start + _MOST_FACTORS, len(order)))


def _formula(nodes: Nodes, order: list[Id], shown: range, selected: Set[Id]) -> str:
    """Return the markup of the joint distribution, with a row for each factor that is shown."""
    rows = [_factor_row(nodes, order, place, order[place] in selected) for place in shown]
    is_excerpt = isinstance(nodes, Excerpt)
    if shown.start > 0:
        rows.insert(0, _GAP_ROW)
    if shown.stop < len(order) or is_excerpt:
        rows.append(_GAP_ROW)
    everything = "all nodes at all steps" if is_excerpt else ", ".join(_symbols(nodes, order))
    joint = probability(everything, _symbols(nodes, nodes.decision_order))
    heading = f'<td style="color: {theme().muted}; font-size: 12px">'
    headings = f"<tr>{heading}</td>{heading}by the chain rule</td><td></td>{heading}in this network</td></tr>"
    return f'{joint} =<table width="100%" cellspacing="0" cellpadding="3">{headings}{"".join(rows)}</table>'


def _factor_row(nodes: Nodes, order: list[Id], place: int, is_selected: bool) -> str:
    """Return the markup of one node's factor, by the chain rule and in the network."""
    node = nodes[order[place]]
    colours = theme()
    by_chain_rule = probability(
        _symbol(nodes, node.id), _symbols(nodes, [*nodes.decision_order, *order[:place]])
    )
    own = probability(_symbol(nodes, node.id), (_symbol(nodes, key) for key in node.parents))
    linked = f'<a href="{node.id}" style="color: {colours.accent}; text-decoration: none">{own}</a>'
    background = f' bgcolor="{colours.wash}"' if is_selected else ""
    times = "<td>×</td>" if place > 0 else "<td></td>"
    return f"<tr{background}>{times}<td>{by_chain_rule}</td>{times}<td>{linked}</td></tr>"


def _symbols(nodes: Nodes, keys: list[Id]) -> list[str]:
    """Return the nodes' symbols, or only the first and the last if all of them would be too long."""
    if isinstance(nodes, Excerpt) and len(keys) > _MOST_SYMBOLS:
        return ["…", _symbol(nodes, keys[-1])]
    is_brief = len(keys) <= _MOST_SYMBOLS and sum(len(nodes[key].label) for key in keys) < 45
    if is_brief or len(keys) < 3:
        return [_symbol(nodes, key) for key in keys]
    return [_symbol(nodes, keys[0]), "…", _symbol(nodes, keys[-1])]


def _symbol(nodes: Nodes, key: Id) -> str:
    """Return the markup of a flat node's name. A copy in time has its step as a subscript."""
    if isinstance(nodes, Unrolled) and nodes.drawn[drawn_id(key)].is_in_time:
        return f"{symbol(nodes.drawn[drawn_id(key)].label)}<sub>{step_of(key)}</sub>"
    return symbol(nodes[key].label)
