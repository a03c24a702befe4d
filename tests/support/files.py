from bayesgui import formats


def network_of(text, folder=None):
    return formats.read_text(text, folder).network


def remarks_of(text):
    return " ".join(formats.read_text(text).remarks)
