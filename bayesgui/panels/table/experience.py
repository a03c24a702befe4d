"""What the cases say about one cell of a learned table."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from bayesgui.formats.per_cent import per_cent_figure
from bayesgui.learning.beta import Beta
from bayesgui.learning.conjugate import credible_interval
from bayesgui.model import AnyTable
from bayesgui.widgets.basics import STRETCH, column, label, link, row
from bayesgui.wording import arguments, figure, localised, whole

if TYPE_CHECKING:
    from bayesgui.widgets.charts.plot import Plot

# Past this many cases, the curve is too narrow to draw or to matter.
_MOST_CASES = 1e9


class Experience(QWidget):
    """Says how sure the cases make one cell of a learned table, and can draw its posterior."""

    def __init__(self) -> None:
        super().__init__()
        self.sentence = label(kind="muted")
        self._toggle = link("Show its curve", self.toggle)
        self._layout = column(self.sentence, row(self._toggle, STRETCH), spacing=2)
        self._open = False
        self._per_cent = False
        self.setLayout(self._layout)
        self._posterior: Beta | None = None
        self.plot: Plot | None = None

    def show_cell(self, table: AnyTable, table_row: int, state: int, per_cent: bool) -> None:
        """Describe this cell, or hide if the table has no counts of cases."""
        self._per_cent = per_cent
        self.setVisible(table.has_counts)
        if not table.has_counts:
            return
        cases = float(table.cases[table_row])
        if cases < 1e-9 or table.shape[-1] == 1:
            self._posterior = None
            self.sentence.setText("No case stands behind this row.")
        else:
            self._posterior = _posterior(table, table_row, state)
            write = per_cent_figure if per_cent else figure
            low, high = credible_interval(self._posterior)
            self.sentence.setText(
                f"Behind this row stand {cases_text(cases)} cases. With 95% probability, "
                f"the cell lies from {write(low, 3)} to {write(high, 3)}."
            )
        self._draw()

    def toggle(self) -> None:
        """Show or hide the curve."""
        self._open = not self._open
        self._draw()

    def _draw(self) -> None:
        beta = self._posterior
        self._toggle.setVisible(beta is not None)
        self._toggle.setText("Hide its curve" if self._open else "Show its curve")
        if self._open and self.plot is None:
            from bayesgui.widgets.charts.plot import Plot  # It is slow to load.

            self.plot = Plot("Posterior of the cell", 120)
            self._layout.addWidget(self.plot)
        if self.plot:
            self.plot.setVisible(self._open and beta is not None)
        if self.plot and self._open and beta:
            _plot_density(self.plot, beta, self._per_cent)


def _posterior(table: AnyTable, table_row: int, state: int) -> Beta:
    """Return the Beta distribution of one cell, from its row's count of cases and prior."""
    states = table.shape[-1]
    prior = float(table.priors[table_row])
    probability = float(table.rows[table_row, state])
    weight = min(float(table.cases[table_row]) + prior, _MOST_CASES)
    # Without a prior there is no posterior, so it takes one case, spread evenly.
    extra = 0.0 if prior else 1 / states
    alpha = probability * weight + extra
    beta = (1 - probability) * weight + extra * (states - 1)
    return Beta(max(alpha, 0.001), max(beta, 0.001))


def _plot_density(plot: "Plot", beta: Beta, per_cent: bool) -> None:
    # A narrow peak needs points of its own.
    near_peak = np.linspace(beta.mean - 5 * beta.stdev, beta.mean + 5 * beta.stdev, 200)
    x = np.unique(np.clip([*np.linspace(0, 1, 200), *near_peak], 1e-4, 1 - 1e-4))
    log_heights = beta.log_density(x)
    heights = np.exp(np.maximum(log_heights - log_heights.max(), -50))
    write = per_cent_figure if per_cent else figure
    plot.begin((-0.04, 1.04), [(tick, write(tick, 3)) for tick in (0, 0.25, 0.5, 0.75, 1)], [])
    plot.add(f"Beta({arguments([beta.alpha, beta.beta], 5)})", x, heights, marks=False)


def cases_text(count: float) -> str:
    """Write a count of cases, with one decimal place if it is small and not whole."""
    if count >= 100 or abs(count - round(count)) < 1e-6:
        return whole(count)
    return localised(f"{count:.1f}")
