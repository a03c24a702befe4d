"""What a quantity's card says."""

from bayesgui.canvas.painting.card import QuantityFace
from bayesgui.canvas.shown import Shown
from bayesgui.document import Document
from bayesgui.document.curves import Curves, curve_in, curves_of
from bayesgui.inference.quantities import wording
from bayesgui.inference.quantities.curve import Curve
from bayesgui.model import Finding, Id, Node
from bayesgui.widgets.charts.curve_plot import Plot, plot_of

# While a better answer is on its way, an error below this share of the spread gets only its ≈.
_SLIGHT = 0.1


def quantity_face(document: Document, shown: Shown, key: Id, with_plot: bool) -> QuantityFace:
    """Return the face of a quantity's card. A hidden one's has no result, and not even an axis."""
    node = shown.network.nodes[key]
    finding = shown.evidence.get(key)
    face = QuantityFace(node.unit, node.is_constant, finding_figure(node, finding))
    if shown.is_hidden(key):
        return face._replace(summary="?", centre="?")
    copy = shown.in_view.node(key)
    curves = curves_of(document.answer, copy)
    if curves is None:
        return face
    curve = curves.now
    face = face._replace(
        summary=wording.summary(curve, node.unit, with_error=False),
        centre=wording.centre_in_words(curve, node.unit),
        is_rising=curves.move.shift > 0 if curves.move.shift else None,
        remark=_remark(document, curve, node),
    )
    if node.is_constant:
        return face
    threshold = shown.network.look(key).threshold
    if threshold and not (finding and finding.value is not None):
        face = face._replace(tail=wording.tail_in_words(curve, threshold))
    return face._replace(plot=_plot(document, shown, key, curves)) if with_plot else face


def finding_figure(node: Node, finding: Finding | None) -> str:
    """Write a quantity's finding without its name, as in "910 €/t" or "> 190"."""
    if finding is None:
        return ""
    if finding.between is None:
        return node.with_unit(wording.known_value(finding.value or 0.0))
    between = finding.between
    words = between.in_words()
    return node.with_unit(wording.range_in_words(between) if words.startswith("between") else words)


def _remark(document: Document, curve: Curve, node: Node) -> str:
    if not curve.is_rough:
        return ""
    error = wording.error_in_words(curve, node.unit)
    if not document.is_refining:
        return f"rough: {error}"
    # Most first answers are nearly right, and a tag on every card after every click would bury the figures.
    return "" if curve.error <= _SLIGHT * curve.spread else f"refining: {error}"


def _plot(document: Document, shown: Shown, key: Id, curves: Curves) -> Plot:
    copy = shown.in_view.node(key)
    marks = document.view_state.marks
    scenarios = [(curve_in(beliefs, copy), tone) for beliefs, tone in marks.compared]
    compared = [(curve, tone) for curve, tone in scenarios if curve is not None]
    preview = document.analyses.preview.value
    previewed = None
    if preview is not None and preview.nodes is document.flattened.nodes:
        previewed = curve_in(preview, copy)
    return plot_of(
        curves.now,
        None if compared else curves.earlier,
        curves.prior,
        shown.evidence.get(key),
        shown.network.look(key).threshold,
        compared,
        previewed,
    )
