"""A comparison as scripts get it: as text, as JSON and as rows for a spreadsheet."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

from bayesgui.analysis.questions.asker import Do, Given, evidence_given
from bayesgui.analysis.versions.difference import Difference, Value
from bayesgui.analysis.versions.differences import Differences, differences_between
from bayesgui.analysis.versions.effects import Effects, effects_of, headline, settled
from bayesgui.analysis.versions.outputs import Output
from bayesgui.analysis.versions.shares import Share, Shares, shares_of
from bayesgui.errors import BayesError
from bayesgui.inference import Engine
from bayesgui.model import Network, Watch
from bayesgui.model.names import with_distinct_names
from bayesgui.progress import unwatched
from bayesgui.wording import whole

# The text shows this many values of each difference. JSON and the rows have all.
_MOST_IN_TEXT = 12
NO_NUMBERS = "A graph without numbers has no answers to compare."


@dataclass(frozen=True, repr=False)
class Comparison:
    """How two versions differ, and what that does. Without `effects`, `obstacle` says why there are none."""

    found: Differences
    effects: Effects | None = None
    shares: Shares | None = None
    obstacle: str = ""

    def __repr__(self) -> str:
        return f"<Comparison: {self.found.summary}>"

    @property
    def same(self) -> bool:
        return not self.found.found

    @property
    def headline(self) -> str:
        return headline(self.found, self.effects)

    @property
    def differences(self) -> list[Difference]:
        return self.found.found

    @property
    def outputs(self) -> list[Output]:
        return self.effects.outputs if self.effects else []

    @property
    def remarks(self) -> list[str]:
        return self.effects.remarks if self.effects else [self.obstacle] * bool(self.obstacle)

    def shares_of(self, output: Output) -> list[Share]:
        """Return how far each changed node alone moves an output, where that was worked out."""
        return self.shares.of(output) if self.shares else []

    @property
    def text(self) -> str:
        lines = [self.headline, *self.remarks]
        for output in self.outputs:
            figures = f"{output.your_text} in yours, {output.their_text} in theirs"
            lines.append(f"  {output.label}: {figures}" + f", {output.gap_text}" * bool(output.gap))
            if self.effects and output is self.effects.widest:
                lines += [
                    f"    {each.label}: {output.signed(each.change)}" for each in self.shares_of(output)
                ]
        if self.headline != self.found.summary:
            lines += ["", self.found.summary]
        for difference in self.differences:
            lines.append(f"  {difference.subject}: {difference.summary}")
            for detail in islice(difference.details(), _MOST_IN_TEXT):
                yours, theirs = (" ".join(text.split()) for text in detail.texts())
                where = f"{detail.what}, when {detail.row}" if detail.row else detail.what
                lines.append(f"    {where}: {yours} | {theirs}")
            if difference.detail_count > _MOST_IN_TEXT:
                lines.append(f"    and {whole(difference.detail_count - _MOST_IN_TEXT)} more")
        return "\n".join(lines)

    def as_json(self) -> dict[str, Any]:
        left_out = self.effects.left_out if self.effects else []
        return {
            "same": self.same,
            "headline": self.headline,
            "remarks": self.remarks,
            "left_out": [{"finding": each.finding, "reason": each.reason} for each in left_out],
            "outputs": list(map(self._output_as_json, self.outputs)),
            "differences": list(map(self._difference_as_json, self.differences)),
        }

    def _output_as_json(self, output: Output) -> dict[str, Any]:
        assert self.effects is not None
        flat, drawn = self.effects.yours.nodes, self.found.pairing.yours
        return {
            "node": None if output.node is None else flat[output.node].name,
            "part": output.part,
            "yours": _finite(output.yours),
            "theirs": _finite(output.theirs),
            "gap": output.gap,
            "shares": [
                {"node": None if share.node is None else drawn[share.node].name, "change": share.change}
                for share in self.shares_of(output)
            ],
        }

    def _difference_as_json(self, difference: Difference) -> dict[str, Any]:
        pairing = self.found.pairing
        if difference.node is None and difference.their_node is not None:
            nodes, node, arc = pairing.theirs, difference.their_node, difference.their_arc
        else:
            nodes, node, arc = pairing.yours, difference.node or 0, difference.arc
        return {
            "change": difference.change.value,
            "aspect": difference.aspect,
            "node": nodes[node].name if node and not arc else None,
            "arc": [nodes[key].name for key in arc] if arc else None,
            "subject": difference.subject,
            "summary": difference.summary,
            "details": [
                {
                    "row": each.row,
                    "what": each.what,
                    "yours": _finite(each.yours),
                    "theirs": _finite(each.theirs),
                }
                for each in difference.details()
            ],
        }

    def rows(self) -> Iterator[Sequence[str | float]]:
        """Yield a header, the remarks, the outputs and then every value that differs, with all digits."""
        yield "subject", "aspect", "summary", "row", "what", "yours", "theirs"
        for remark in self.remarks:
            yield "", "remark", remark, "", "", "", ""
        for output in self.outputs:
            yield (
                output.label,
                "output",
                output.gap_text,
                "",
                output.part,
                *_cells(output.yours, output.theirs),
            )
        for difference in self.differences:
            about = difference.subject, difference.aspect, difference.summary
            if not difference.detail_count:
                yield *about, "", "", "", ""
            for detail in difference.details():
                yield *about, detail.row, detail.what, *_cells(detail.yours, detail.theirs)


def _cells(*values: Value) -> list[str | float]:
    return ["" if value is None else value for value in values]


def _finite(value: Value) -> Value:
    """Return None for an endless or undefined number, which JSON cannot hold."""
    return None if isinstance(value, float) and not abs(value) < float("inf") else value


def compare(
    yours: Network,
    theirs: Network,
    given: Given = None,
    *,
    do: Do = None,
    watch: Iterable[str] | str | None = None,
    step: int | None = None,
) -> Comparison:
    """Compare two versions of a network, and their answers given these findings or this scenario of yours.

    The outputs are the nodes named in `watch`, or else your watch list, or else those that differ most.
    In a model with time they are taken at `step`, which by default is the last.
    """
    found = differences_between(yours, theirs)
    if yours.is_graph or theirs.is_graph:
        return Comparison(found, obstacle=NO_NUMBERS)
    last = yours.nodes.timeline.steps - 1 if yours.nodes.has_time else 0
    if step is not None and not 0 <= step <= last:
        raise BayesError(f"The step must be from 0 to {last}." if last else "The network has no steps.")
    asked = replace(with_distinct_names(yours), evidence=evidence_given(yours, given, do))
    if watch is not None:
        names = [watch] if isinstance(watch, str) else watch
        asked = replace(asked, watched=tuple(Watch(yours.nodes.named(name).id) for name in names))
    try:
        engine = Engine(asked)
        effects = effects_of(
            found,
            asked,
            partial(settled, engine),
            partial(settled, Engine(with_distinct_names(theirs))),
            last if step is None else step,
            unwatched,
        )
    except BayesError as error:
        return Comparison(found, obstacle=str(error))
    return Comparison(found, effects, shares_of(found, effects, engine, unwatched))
