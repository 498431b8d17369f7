"""Turns LaTeX into the grammar's tokens: gives each argument its braces, pairs the bars, and finds each ``dx``."""

import re
from collections.abc import Collection, Iterator

from lark import Token

from ..errors import InputError
from ..functions import SPELLINGS
from ..latex import GREEK
from ..parser import CALLABLE, CONSTANTS
from ..spelling import nearest
from ..tokens import tokenize

_MOST_NESTING = 40
_PIECE = re.compile(
    r"\\(?:operatorname\*?|mathrm|mathit|mathbb|mathbf|mathcal|text(?:rm)?|mbox|begin|end)\s*\{[^{}]*\}"
    r"|\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\.\d+|[<>]=|!!|[^\s\x00-\x1f]",
    re.ASCII,
)
_IGNORED = re.compile(
    r"[$~\ufeff\u200b\s]|\\[,;:! ()\[\]]|\\(left|right|[bB]igg?[lrm]?|q?quad|(display|text)style|(no)?limits|nonumber)"
    r"|\\(begin|end)\s*\{(equation|displaymath)\*?\}"
)
_KINDS = {
    "RELATION": {
        "<": "<", ">": ">", "=": "==", "<=": "<=", ">=": ">=", r"\lt": "<", r"\gt": ">", r"\to": "to", r"\in": "in",
        r"\rightarrow": "to", r"\sim": "~", r"\ne": "!=", r"\neq": "!=", "!=": "!=",
        **{rf"\{side}e{rest}": f"{sign}=" for side, sign in ("l<", "g>") for rest in ("", "q", "qq", "qslant")},
    },
    "SIGN": {"+": "+", "-": "-"},
    "TIMES": {r"\cdot": "*", r"\times": "*", "*": "*", "/": "/", r"\div": "/", r"\bmod": "%"},
    "SCRIPT": {"^": "^", "_": "_"},
    "BANG": {"!": "factorial", "!!": "factorial2"},
    "OPEN": {
        "(": "(", "[": "[", r"\{": "{", r"\lbrace": "{", r"\lfloor": "floor", r"\lceil": "ceiling", r"\lvert": "Abs",
        r"\lVert": "norm", r"\langle": "dot",
    },
    "CLOSE": {
        ")": "(", "]": "[", r"\}": "{", r"\rbrace": "{", r"\rfloor": "floor", r"\rceil": "ceiling", r"\rvert": "Abs",
        r"\rVert": "norm", r"\rangle": "dot",
    },
    "BAR": {"|": "Abs", r"\vert": "Abs", r"\|": "norm", r"\Vert": "norm"},
    "TWO_GROUPS": {
        **dict.fromkeys([r"\frac", r"\tfrac", r"\dfrac", r"\cfrac", r"\nicefrac"], "/"),
        **dict.fromkeys([r"\binom", r"\tbinom", r"\dbinom"], "binomial"),
    },
    "CHOOSE": {r"\choose": "binomial", r"\over": "/"},
    "ROOT": {r"\sqrt": "sqrt"},
    "OVERLINE": {r"\overline": "conjugate", r"\bar": "conjugate"},
    "INTEGRAL": {r"\int": "Integral"},
    "BIG": {
        r"\sum": "Sum", r"\prod": "Product", r"\lim": "Limit", r"\sup": "Sup", r"\inf": "Inf", r"\mathbb{E}": "Expect",
        r"\mathbb{P}": "Prob", r"\Pr": "Prob",
    },
    "FUNCTION": {r"\mathbf{1}": "Indicator", r"\mathbb{1}": "Indicator", r"\mathcal{N}": "N"},
    "UPRIGHT_D": {r"\mathrm{d}": "d", r"\partial": "d"},
    "NAME": {
        r"\infty": "oo", r"\pi": "pi", r"\ell": "ell", r"\mathrm{e}": "#E", r"\mathrm{i}": "#I",
        **{rf"\{name}": name for name in GREEK}, **{rf"\var{name}": name for name in GREEK},
    },
    "_AND": {r"\land": "", r"\wedge": "", r"\text{and}": ""},
    "_OR": {r"\lor": "", r"\vee": "", r"\text{or}": ""},
    "_NOT": {r"\lnot": "", r"\neg": ""},
    "OTHERWISE": {r"\text{otherwise}": "", r"\text{else}": ""},
    "SKIPPED": {r"\text{if}": "", r"\text{for}": ""},
    "CASES": {r"\begin{cases}": ""}, "_END_CASES": {r"\end{cases}": ""}, "_ROW": {"\\\\": ""}, "_COLUMN": {"&": ""},
    "_COMMA": {",": ""}, "LEFT_BRACE": {"{": "{"}, "_RIGHT_BRACE": {"}": "}"},
}  # fmt: skip
_KNOWN = {written: (kind, value) for kind, table in _KINDS.items() for written, value in table.items()}
_ARGUMENTS = {"SCRIPT": 1, "ROOT": 1, "OVERLINE": 1, "TWO_GROUPS": 2}
_ENDS_AN_OPERAND = ("NUMBER", "NAME", "CLOSE", "_RIGHT_BRACE", "BANG", "DIFFERENTIAL", "_END_CASES")
_STARTS_AN_OPERAND = ("NUMBER", "NAME", "OPEN", "FUNCTION", "LEFT_BRACE", "TWO_GROUPS", "ROOT", "SCRIPT")


def tokens_of(text: str, names: Collection[str]) -> list[Token]:
    lexer = _Lexer(text)
    return lexer.paired(lexer.braced(list(lexer.pieces(names))))


class _Lexer:
    def __init__(self, text: str) -> None:
        self.text = text

    def error(self, cause: str, remedy: str, at: Token) -> InputError:
        return InputError(cause, remedy, self.text, at.start_pos)

    def pieces(self, names: Collection[str]) -> Iterator[Token]:
        words = sorted((name for name in names if name[1:] and name.isalpha()), key=len, reverse=True)
        position, sizer = 0, ""
        while match := _PIECE.search(self.text, position):
            start, piece = match.start(), match[0]
            word = next((word for word in words if self.text.startswith(word, start)), None)
            piece = word or piece
            position = start + len(piece)
            if _IGNORED.fullmatch(piece) or (piece in ".," and not self.text[position:].strip(" \n$\\])")):
                sizer = piece
                continue
            token = Token("NAME", word or piece, start, end_pos=position)
            if word and all(letter in names for letter in word):
                raise self.error(f"{word} may be one variable or a product", rf"Write \mathit{{{word}}}.", token)
            kind, value = ("NAME", word) if word else self._classified(token, names)
            if kind == "BAR" and (
                sizer in (r"\left", r"\right") or (sizer[1:4].lower() == "big" and sizer[-1] in "lr")
            ):
                kind = "OPEN" if sizer == r"\left" or sizer[-1] == "l" else "CLOSE"
            sizer = ""
            if kind != "SKIPPED":
                yield token.update(kind, value)

    def _classified(self, token: Token, names: Collection[str]) -> tuple[str, str]:
        piece = re.sub(r"^\\(mbox|textrm)", r"\\text", "".join(token.split())).replace(r"\text{,", r"\text{")
        if piece[-1].isdigit() and piece.isascii() and piece[0] != "\\":
            return "NUMBER", piece
        if not piece.isascii() and len(piece) == 1:
            piece = tokenize(piece)[0]
            piece = {"==": "=", "oo": r"\infty", "√": r"\sqrt"}.get(
                piece, f"\\{piece}" if piece[1:].isalpha() else piece
            )
        if piece in _KNOWN:
            return _KNOWN[piece]
        name = piece.partition("{")[2].rstrip("}").replace(r"\_", "_") or piece.lstrip("\\")
        if piece.startswith(r"\mathit") or name in names or (len(piece) == 1 and piece.isalpha()):
            return "NAME", name
        name = SPELLINGS.get(name, name)
        if name in CALLABLE or name in CONSTANTS or (len(name) == 1 and "{" in piece):
            return "FUNCTION" if name in CALLABLE else "NAME", name
        similar = nearest(piece, [known for known in _KNOWN if known[1:].isalpha()]) if piece[1:].isalpha() else None
        remedy = f"Did you mean {similar}?" if similar else "Write it out, or state the claim in the plain language."
        raise self.error(f"{token} is not understood", remedy, token)

    def braced(self, tokens: list[Token]) -> list[Token]:
        """``\\frac1a`` becomes ``\\frac{1}{a}``, as TeX reads it."""
        for position in range(len(tokens) - 1, -1, -1):
            command, at = tokens[position], position + 1
            if command.type == "ROOT" and tokens[at : at + 1] == ["["]:
                at = _after(tokens, at)
            for _ in range(_ARGUMENTS.get(command.type, 0)):
                if at >= len(tokens):
                    raise self.error("An argument is missing", "Add it, in braces.", command)
                if tokens[at].type != "LEFT_BRACE":
                    self._enclose(tokens, at, command)
                at = _after(tokens, at)
        return tokens

    def _enclose(self, tokens: list[Token], at: int, command: Token) -> None:
        token, end = tokens[at], at + 1
        if token.type == "NUMBER" and token[1:]:
            if command.type != "TWO_GROUPS" or len(token) != 2 or not token.isdigit():
                raise self.error(f"TeX takes only the first digit of {token} here", f"Write {{{token}}}.", token)
            tokens[at : at + 1] = [token.update(value=digit) for digit in token]
        elif token.type in ("OPEN", "BAR", "FUNCTION") or (
            token.type == "SIGN" and end < len(tokens) and tokens[end].type in _STARTS_AN_OPERAND
        ):
            raise self.error("TeX takes only one symbol here", "Put the argument in braces.", token)
        for _ in range(_ARGUMENTS.get(token.type, 0)):
            end = _after(tokens, end)
        tokens[at:end] = [token.update("LEFT_BRACE", "{"), *tokens[at:end], token.update("_RIGHT_BRACE", "}")]

    def paired(self, tokens: list[Token]) -> list[Token]:
        done: list[Token] = []
        opened: list[Token] = []
        position = 0
        while position < len(tokens):
            token = tokens[position]
            if token.type == "BAR":
                token = self._bar(token, done, opened)
            elif opened and opened[-1].type == "INTEGRAL" and _is_differential(tokens, position, opened):
                position += 1
                token = token.update("DIFFERENTIAL", tokens[position].value)
            if token.type in ("OPEN", "LEFT_BRACE", "INTEGRAL"):
                opened.append(token)
            elif token.type in ("CLOSE", "_RIGHT_BRACE", "DIFFERENTIAL") and opened:
                closed = opened.pop()
                if closed.type == "INTEGRAL" and token.type != "DIFFERENTIAL":
                    raise self.error("An integral ends without its dx", r"Write \int_a^b f \,dx.", token)
            if len(opened) > _MOST_NESTING:
                raise self.error(f"This is nested more than {_MOST_NESTING} deep", "Use the plain language.", token)
            done.append(token)
            position += 1
        if opened:
            remedy = r"Write \int_a^b f \,dx." if opened[-1].type == "INTEGRAL" else "Close it."
            raise self.error("This is never closed", remedy, opened[-1])
        return done

    def _bar(self, bar: Token, done: list[Token], opened: list[Token]) -> Token:
        after_operand = bool(done) and done[-1].type in _ENDS_AN_OPERAND
        if after_operand and opened and opened[-1].type == "OPEN" and opened[-1].value == bar.value:
            return bar.update("CLOSE")
        run = next((i for i in range(len(done) - 1, -1, -1) if done[i].type not in ("NAME", "NUMBER")), -1)
        if 0 <= run < len(done) - 1 and done[run].type == "CLOSE" and done[run].value == bar.value:
            raise self.error("These bars can be paired in two ways", r"Write \left| ... \right|.", bar)
        return bar.update("OPEN")


def _after(tokens: list[Token], start: int) -> int:
    """The position after the bracket or brace that opens at ``start`` closes."""
    depth = 0
    for position in range(start, len(tokens)):
        kind = tokens[position].type
        depth += (kind in ("OPEN", "LEFT_BRACE")) - (kind in ("CLOSE", "_RIGHT_BRACE"))
        if depth <= 0:
            return position + 1
    return len(tokens)


def _is_differential(tokens: list[Token], position: int, opened: list[Token]) -> bool:
    """A ``d`` and a letter, with no further factor after them unless the d is upright or starts another pair."""
    d, *following = tokens[position : position + 3]
    if d.value != "d" or not following or following[0].type != "NAME":
        return False
    if d.type == "UPRIGHT_D" or not following[1:] or following[1].type not in _STARTS_AN_OPERAND:
        return True
    return following[1] == "d" and [token.type for token in opened[-2:]] == ["INTEGRAL"] * 2
