"""The page that estimates a probability or a mean from a prior and some data."""

import tomllib
from collections.abc import Mapping
from functools import partial
from itertools import product
from typing import NamedTuple

from PySide6.QtWidgets import QToolButton

from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.learning.conjugate import Curves, credible_interval
from bayesgui.model import Network, Nodes
from bayesgui.model.cells import cell_formula
from bayesgui.model.edits import numbers
from bayesgui.panels.explain.estimators import Estimator, Figures, MeanEstimator, ProportionEstimator
from bayesgui.panels.section import Section
from bayesgui.panels.table.model import TableCell
from bayesgui.resources import resource
from bayesgui.widgets.basics import (
    STRETCH,
    Segmented,
    below,
    button,
    column,
    holding,
    label,
    link,
    row,
    show_text,
    transient_menu,
)
from bayesgui.widgets.grids.grid import GridView
from bayesgui.widgets.grids.grid_model import Cell, StaticGrid
from bayesgui.wording import figure

_PROPORTION, _MEAN = range(2)
_INTRODUCTIONS = {
    _PROPORTION: (
        "How often does something happen? The prior counts as α successes and β failures; 1 and 1 is flat."
    ),
    _MEAN: "What is the true value behind noisy measurements? Without a prior sd, the prior is flat.",
}


class _Destination(NamedTuple):
    """The table cell that an estimate is for, and the nodes as they were when it was chosen."""

    cell: TableCell
    nodes: Nodes

    def is_unchanged_in(self, nodes: Nodes) -> bool:
        """Return True if the cell's row and column still mean what they did."""
        return self.cell.node in nodes and self._layout_in(self.nodes) == self._layout_in(nodes)

    def _layout_in(self, nodes: Nodes) -> tuple[object, ...]:
        node = nodes[self.cell.node]
        axes = [(key, nodes[key].states) for key in (*node.parents, node.id)]
        return type(node.definition), axes


class EstimateSection(Section):
    """Plots the prior, likelihood and posterior, and can write the posterior mean into a table."""

    def __init__(self, document: Document) -> None:
        from bayesgui.widgets.charts.plot import Plot

        super().__init__(document)
        self._kinds = Segmented(["A probability", "A mean"])
        self.proportion = ProportionEstimator()
        self.mean = MeanEstimator()
        self._estimators: dict[int, Estimator] = {_PROPORTION: self.proportion, _MEAN: self.mean}
        self._introduction = label(kind="muted")
        self.plot = Plot("Prior, likelihood and posterior", 150)
        self.figures = StaticGrid()
        self._view = GridView(self.figures, "Estimates")
        self._view.horizontalHeader().hide()
        self._destination: _Destination | None = None
        self._story = ""  # An example or a table cell has its own introduction.
        self._write = button("", self._write_mean, "primary")
        carry = button("Use the posterior as the prior", self._carry_over)
        self._results = holding(column(self.plot, row(carry, STRETCH), row(self._write, STRETCH), self._view))
        self._examples: QToolButton = link("Examples ▾", self._offer_examples)
        self.add(
            row(self._kinds, STRETCH, self._examples),
            self._introduction,
            self.proportion,
            self.mean,
            self.refusal,
            self._results,
        )
        self._kinds.chosen.connect(self._choose_kind)
        for estimator in self._estimators.values():
            estimator.changed.connect(self.refresh)

    @property
    def estimator(self) -> Estimator:
        """The estimator that is on show."""
        return self._estimators[self._kinds.index]

    def estimate_cell(self, cell: TableCell) -> None:
        """Begin an estimate of one table entry, from a prior that is even over its node's states."""
        nodes = self.document.network.nodes
        other_states = max(len(nodes[cell.node].states) - 1, 1)
        self.proportion.fill({"trials": "0", "successes": "0", "alpha": "1", "beta": str(other_states)})
        story = f"{cell.formula}. Trials are the cases for this row; successes, those in this state."
        self._choose_kind(_PROPORTION, story)
        self._destination = _Destination(cell, nodes)
        self.refresh()
        self.proportion.trials.field.setFocus()
        self.proportion.trials.field.selectAll()

    def take_facts(self, facts: Mapping[str, str | float]) -> None:
        if "cell" in facts:
            self._estimate_cell_called(str(facts["cell"]))
        if facts.get("trials") == 0:
            self.proportion.successes.set_value(0)
        for name in ("alpha", "beta", "trials", "successes"):
            if not isinstance(number := facts.get(name, ""), str):
                getattr(self.proportion, name).set_value(number)
        self.refresh()

    def _estimate_cell_called(self, formula: str) -> None:
        """Begin an estimate of the selected node's cell with this formula, if it has one."""
        node = self.document.stage
        if node is None or not node.definition.is_plain_table:
            return
        for place in product(*map(range, node.table.rows.shape)):
            if cell_formula(self.document.named.nodes, node, *place) == formula:
                self.estimate_cell(TableCell(node.id, place[0], place[1], formula))
                return

    def applies(self) -> bool:
        return True

    def inputs(self) -> tuple[object, ...]:
        return (self.document.network.nodes,)

    def refresh(self) -> None:
        if self._destination and not self._destination.is_unchanged_in(self.document.network.nodes):
            self._destination = None
            self._story = ""
        for estimator in self._estimators.values():
            estimator.setVisible(estimator is self.estimator)
        self._introduction.setText(self._story or _INTRODUCTIONS[self._kinds.index])
        self._write.setVisible(self._destination is not None)
        try:
            curves, figures = self.estimator.results()
        except BayesError as error:
            self.refuse(error)
            self._results.setEnabled(False)
            return
        show_text(self.refusal, "")
        self._results.setEnabled(True)
        self._draw(curves)
        self._show_figures(figures)
        self._publish(figures)

    def _draw(self, curves: Curves) -> None:
        self.plot.begin((curves.x[0], curves.x[-1]), None, ())
        self.plot.add("Posterior", curves.x, curves.posterior, marks=False)
        self.plot.add("Likelihood", curves.x, curves.likelihood, marks=False)
        self.plot.add("Prior", curves.x, curves.prior, marks=False)

    def _show_figures(self, figures: Figures) -> None:
        lines = [[Cell(name, tone="muted", left=True), Cell(text)] for name, text in figures.items()]
        self.figures.fill([Cell("", left=True), Cell("")], lines)
        self._view.setVisible(bool(figures))
        self._view.fit()
        if self.estimator is self.proportion:
            mean = self.proportion.estimate().posterior.mean
            self._write.setText(f"Write the mean, {figure(mean, 4)}, into the table")

    def _publish(self, figures: Figures) -> None:
        """Tell lessons what the page shows."""
        facts: dict[str, str | float] = {
            "cell": self._destination.cell.formula if self._destination else "",
            "mean": figures.get("Posterior mean", ""),
            "interval": figures.get("95% credible interval", ""),
        }
        if self.estimator is self.proportion:
            estimate = self.proportion.estimate()
            low, high = credible_interval(estimate.posterior)
            facts |= {
                "alpha": estimate.prior.alpha,
                "beta": estimate.prior.beta,
                "successes": estimate.successes,
                "trials": estimate.trials,
                "interval": f"{figure(low, 3)} to {figure(high, 3)}",
            }
        self.document.view_state.publish(**facts)

    def _choose_kind(self, kind: int, story: str = "") -> None:
        self._kinds.set_index(kind)
        self._destination = None
        self._story = story
        self.refresh()

    def _offer_examples(self) -> None:
        examples = tomllib.loads(resource("examples", "estimates.toml").read_text("utf-8"))
        menu = transient_menu(self)
        for title, example in examples.items():
            menu.addAction(title, partial(self._load_example, example["about"], example["fields"]))
        menu.popup(below(self._examples))

    def _load_example(self, story: str, fields: dict[str, str]) -> None:
        has_measurements = self.mean.data.objectName() in fields
        kind = _MEAN if has_measurements else _PROPORTION
        self._estimators[kind].fill(fields)
        self._choose_kind(kind, story)

    def _carry_over(self) -> None:
        self.estimator.carry_over()
        self.refresh()

    def _write_mean(self) -> None:
        """Put the posterior mean into its cell, and let the rest of the row share the remainder."""
        assert self._destination
        cell = self._destination.cell
        values = self.document.network.nodes[cell.node].table.rows[cell.row].copy()
        values[cell.state] = self.proportion.estimate().posterior.mean

        def edit(network: Network) -> Network:
            return numbers.set_rows(
                network, cell.node, cell.row, numbers.with_remainder(values, {cell.state})
            )

        if self.apply("Write estimate", edit):
            self.document.tell(f"{cell.formula} is now {figure(values[cell.state], 4)}.")
