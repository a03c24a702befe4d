"""The sign and the colour by which the canvas and the panel both mark each sort of difference."""

from bayesgui.analysis.versions.difference import Change

SIGNS = {Change.ONLY_YOURS: "+", Change.ONLY_THEIRS: "−", Change.CHANGED: "≠"}
# Each is the name of a field of the theme.
TONES = {Change.ONLY_YOURS: "green", Change.ONLY_THEIRS: "danger", Change.CHANGED: "orange"}


def signed_label(change: Change) -> str:
    return f"{SIGNS[change]} {change.label}"
