"""Making a window's report, and reading what it says."""

import re
from base64 import b64decode
from html import unescape

from bayesgui.app.handover.handing import Making
from bayesgui.app.headless import finished
from bayesgui.handover.live import Live
from bayesgui.handover.report import compose
from bayesgui.handover.report.markup import as_html
from bayesgui.handover.report.material import Material
from bayesgui.inference import Engine


def report_of(user):
    """Return the HTML of the window's report, without the live part above it."""
    making = Making(user.document, user.window.panel.lending)
    return article(finished(making.page(Live(refusal="None is wanted.")), user.document).decode())


def plain_report(network, **more):
    """Return the HTML of those parts of a report that need no window."""
    engine = Engine(network)
    posteriors = engine.infer(network.flattened.evidence)
    return as_html(compose(Material(network, "Title", engine.infer({}), posteriors, **more)))


def article(page):
    return page.partition('<article class="report"')[2]


def pictures(html):
    """Return the SVG of each picture."""
    return [b64decode(data).decode() for data in re.findall(r'svg\+xml;base64,([^"]*)', html)]


def text_of(html):
    """Return all the words, the pictures' too, with a line for each row and " | " between its cells."""
    html = re.sub(r"</t[dh]><t[dh][^>]*>", " | ", html).replace("</tr>", "\n")
    drawn = re.findall(r"<text[^>]*>([^<]*)", "".join(pictures(html)))
    described = re.findall(r'alt="([^"]*)', html)
    return unescape("\n".join([re.sub(r"<[^>]*>", "", html), *drawn, *described])).replace("\xa0", " ")
