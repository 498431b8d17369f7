"""The pieces that are still to be read, and the ways in which a command takes its arguments from them."""

from collections.abc import Sequence

from .pieces import Piece, text_of

_LONGEST_OPTION = 2000


class Stream:
    def __init__(self) -> None:
        self.pending: list[Piece] = []
        """The next piece comes last."""
        self.last: Piece | None = None
        self.searched = 0
        """How many pieces have been looked through in vain."""

    def push(self, pieces: Sequence[Piece]) -> None:
        self.pending += reversed(pieces)

    def take(self) -> Piece:
        self.last = self.pending.pop()
        return self.last

    def peek(self) -> str:
        """The next piece that is not a blank."""
        return next((piece.text for piece in reversed(self.pending) if not piece.text.isspace()), "")

    def skip_blanks(self) -> None:
        while self.pending and self.pending[-1].text.isspace():
            self.pending.pop()

    def accept(self, text: str) -> bool:
        if is_next := self.peek() == text:
            self.skip_blanks()
            self.take()
        return is_next

    def argument(self) -> list[Piece]:
        """A group without its braces, or one token."""
        if self.accept("{"):
            return self.until("}", len(self.pending)) or []
        if self.peek() in ("", "}"):
            return []
        self.skip_blanks()
        piece = self.take()
        if piece.text.isalpha() and piece.text[1:]:
            cut = piece.start + 1 if piece.end - piece.start == len(piece.text) else None
            self.pending.append(piece._replace(text=piece.text[1:], start=cut or piece.start))
            self.last = piece = piece._replace(text=piece.text[0], end=cut or piece.end)
        return [piece]

    def option(self) -> list[Piece] | None:
        if self.peek() != "[":
            return None
        self.skip_blanks()
        bracket = self.take()
        if (found := self.until("]")) is None:
            self.push([bracket])
        return found

    def until(self, end: str, most: int = _LONGEST_OPTION) -> list[Piece] | None:
        """What comes before ``end``, outside braces. If that is not found, nothing is taken."""
        depth = 0
        for count in range(min(most, len(self.pending))):
            text = self.pending[-1 - count].text
            if not depth and (text == end or (end.isspace() and text.isspace())):
                self.searched -= count
                return [self.take() for _ in range(count + 1)][:-1]
            depth += (text == "{") - (text == "}")
            if depth < 0:
                break
            self.searched += 1
        return None

    def word(self) -> str:
        return text_of(self.argument())

    def command_name(self) -> str:
        name = self.word()
        return "\\" + text_of(self.until(r"\endcsname") or []) if name == r"\csname" else name
