"""The errors that a user can mend."""

_CONTEXT = 60


class InputError(ValueError):
    """Says what is wrong, points at it, and says how to mend it."""

    def __init__(self, cause: str, remedy: str = "", text: str = "", position: int | None = None) -> None:
        super().__init__(cause, remedy, text, position)
        self.cause, self.remedy, self.text, self.position = cause, remedy, text, position

    def __str__(self) -> str:
        if self.position is None:
            lines = [f"{self.cause}.", self._excerpt(0)[0] if self.text else ""]
        else:
            lines = [f"{self.cause} (column {self.position + 1}).", *self._excerpt(self.position)]
        return "\n".join(filter(None, [*lines, self.remedy]))

    def _excerpt(self, position: int) -> tuple[str, str]:
        start, end = max(0, position - _CONTEXT), position + _CONTEXT
        lead = "  ..." if start else "  "
        shown = "".join(letter if letter.isprintable() else " " for letter in self.text[start:end])
        return lead + shown + ("..." if end < len(self.text) else ""), " " * (len(lead) + position - start) + "^"


class Refusal(ValueError):
    """A command cannot go on. The message gives the cause and the remedy."""
