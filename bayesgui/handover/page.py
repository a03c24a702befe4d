"""Puts the live part and the report into one file, which asks nothing of any network."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from html import escape
from string import Template

from bayesgui.handover.live import Live
from bayesgui.handover.live.drawing import Drawing, drawing_record
from bayesgui.model import Network
from bayesgui.resources import resource

# The scripts share one scope, and each uses only those before it.
_SCRIPTS = (
    "arithmetic",
    "contraction",
    "engine",
    "wording",
    "session",
    "dom",
    "curves",
    "values",
    "courses",
    "guesses",
    "rows",
    "cards",
    "results",
    "diagram",
    "strip",
    "main",
)
_UNNEEDED = re.compile(r"/\*.*?\*/\n?|^ *//[^\n]*\n|^ +", re.DOTALL | re.MULTILINE)


def page(network: Network, title: str, live: Live, drawing: Drawing, report: str) -> str:
    """Return the text of the file. `report` is HTML, in which users' text is escaped already."""
    styles = [
        _colours(drawing.light),
        f"@media screen and (prefers-color-scheme: dark) {{{_colours(drawing.dark)}}}",
    ]
    styles += [_source(name) for name in ("page.css", "cards.css", "report.css")]
    if live.refusal:
        script = ""
        live_part = f'<p class="refusal">{escape(live.refusal)}</p>'
    else:
        script = "\n".join(['"use strict";', "{", *(_source(f"{name}.js") for name in _SCRIPTS), "}"])
        model = {**live.model, "drawing": drawing_record(network, drawing, live.order)}
        live_part = Template(_source("live.html")).substitute(
            title=escape(title),
            description=_folded("Description", [network.description], is_open=True),
            caveats=_folded("This page simplifies the model", live.caveats, live.is_rough),
            model=_as_script_data(model),
            script=script,
        )
    return Template(_source("page.html")).substitute(
        title=escape(title),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        styles="\n".join(styles),
        live=live_part,
        report=report,
    )


def _source(name: str) -> str:
    """Return a file of resources/page without its comments and indentation, which are a third of its size."""
    return _UNNEEDED.sub("", resource("page", name).read_text("utf-8"))


def _folded(heading: str, paragraphs: Sequence[str], is_open: bool) -> str:
    """Return a part of the side panel that its reader can fold away, or nothing if it has no text."""
    if not any(paragraphs):
        return ""
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    opening = "<details open>" if is_open else "<details>"
    return f"{opening}<summary>{heading}</summary>{body}</details>"


def _colours(theme: Mapping[str, str]) -> str:
    return ":root {" + "".join(f"--{role}: {colour};" for role, colour in theme.items()) + "}"


def _as_script_data(model: Mapping[str, object]) -> str:
    """Return JSON in which no text can end the element that holds it."""
    return json.dumps(model, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
