from bayesgui.wording import listed


class Remarks:
    """What an import or export converted or left out: each thing once, with the nodes that it concerns."""

    def __init__(self) -> None:
        self._subjects: dict[str, dict[str, None]] = {}

    def add(self, text: str, *subjects: str) -> None:
        self._subjects.setdefault(text, {}).update(dict.fromkeys(subjects))

    def sentences(self) -> list[str]:
        return [
            f"{text}: {listed(names, 5)}." if names else f"{text}." for text, names in self._subjects.items()
        ]
