"""How far each probability can surely move without flipping a choice, from one trial for each entry.

An option's utility, times the chance of its situation, is convex in a whole row of probabilities. Its values
at the row's corners, where one state is certain, therefore bound it in the direction of any entry.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from bayesgui.analysis.questions.advice.choices import Choice, Outcomes
from bayesgui.analysis.questions.advice.inputs import Input
from bayesgui.analysis.questions.advice.trials import Trials
from bayesgui.model.tables import rescaled
from bayesgui.progress import part_of


def safe_distances(
    trials: Trials, choices: Sequence[Choice], inputs: Sequence[Input], present: Outcomes
) -> dict[Input, float]:
    """Return, for each input, a distance within which the present best options are proved to stay best.

    It is 0 for any input but a probability, and for one in which the trials are not convex.
    """
    distances = dict.fromkeys(inputs, 0.0)
    probabilities = (varied for varied in inputs if varied.is_probability and trials.is_convex_in(varied))
    rows = [list(row) for _, row in groupby(probabilities, lambda varied: varied.whole)]
    values = [rescaled(trials.drawn[row[0].node].table.rows[row[0].row]) for row in rows]
    settings = [
        {replace(row[0], state=state): 1.0}
        for row, numbers in zip(rows, values, strict=True)
        for state in range(len(numbers))
    ]
    corners = trials.outcomes(settings, choices, part_of(trials.ask.progress, 0, 2)).scores
    now = present.scores[0]
    advice = present.best[0]
    # Each rival is paired with the option that now leads in its choice.
    places, rivals = np.nonzero(~advice & ~np.isnan(present.utilities[0]))
    leaders = advice.argmax(axis=-1)[places]
    leads = now[places, leaders] - now[places, rivals]
    if not (leads > 0).all():
        return distances
    of_leaders = (corners[:, places, leaders] - now[places, leaders]) / leads
    of_rivals = (corners[:, places, rivals] - now[places, rivals]) / leads
    start = 0
    for row, numbers in zip(rows, values, strict=True):
        own = slice(start, start + len(numbers))
        start = own.stop
        for varied in row:
            # These mix the corners into bounds on the slopes towards 1, and towards 0.
            is_entry = np.arange(len(numbers)) == varied.state
            rest = numbers[~is_entry].sum()
            upwards = is_entry / rest
            downwards = np.where(is_entry, 0.0, numbers) / (rest * varied.value)
            rising = upwards @ of_rivals[own] + downwards @ of_leaders[own]
            falling = downwards @ of_rivals[own] + upwards @ of_leaders[own]
            steepest = float(np.maximum(rising, falling).max())
            distances[varied] = 1 / steepest if steepest > 0 else np.inf
    return distances
