r"""Reads sets of numbers: ``[0, 1)``, ``[n]``, ``\{0, \dots, n\}``, ``\mathbb{R}^d``."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...terms.sets import carrier
from ...terms.sorts import shape
from ...terms.tree import Kind
from ..domains import read_set as read_plain_set
from ..settling import SettlingParser
from .lists import is_dots
from .names import Spelling, spelling
from .syntax import Bracket, Side, Token, is_sum, outline, refusal, unsigned

if TYPE_CHECKING:
    from .reader import Reader

_MATRICES = r"Write \mathbb{R}^{m \times (n + 1)}."
_USAGE = r"Write an interval, [n], \{0, \dots, n\}, \mathbb{R} or \mathbb{Z}."
_KINDS = {"R": Kind.REAL, "Z": Kind.INTEGER, "N": Kind.INTEGER, "C": Kind.COMPLEX}
_FROM_ZERO = ("R+", "R>=0", "Z>=0", "N0", "N>=0")
_ABOVE_ZERO = ("R++", "R>0", "R+*", "R*+", "Z>0", "Z++", "Z>=1", "N*", "N+", "N>0", "N>=1", "N1")
_PERHAPS_ZERO = ("N", "Z+")


@dataclass(frozen=True)
class Range:
    """The numbers of a kind between two ends. ``kind`` is ``None`` where only inequalities were written."""

    low: str = "-oo"
    high: str = "oo"
    low_open: bool = False
    high_open: bool = False
    kind: Kind | None = None
    dimension: str = ""
    matrices: str = ""
    """A set of matrices, in the plain language."""

    @property
    def domain(self) -> str:
        if self.matrices:
            return self.matrices
        if self.dimension:
            return f"reals^({self.dimension})"
        if self.kind is Kind.INTEGER:
            return f"{self.low}..{self.high}"
        if self.kind is Kind.COMPLEX:
            return "complexes"
        return f"{'[('[self.low_open]}{self.low}, {self.high}{'])'[self.high_open]}"

    def over_integers(self, reader: Reader) -> Range:
        """With closed ends. They need not be integers."""
        low, high, scope = self.low, self.high, reader.scope
        if self.low_open and low != "-oo":
            low = str(scope.tree(f"{low if scope.kind(low) is Kind.INTEGER else f'floor({low})'} + 1"))
        if self.high_open and high != "oo":
            high = str(scope.tree(f"{high if scope.kind(high) is Kind.INTEGER else f'ceiling({high})'} - 1"))
        return Range(low, high, kind=Kind.INTEGER)

    def bounds(self, element: str) -> list[str]:
        low = [self.low, "<" if self.low_open else "<="] * (self.low != "-oo")
        high = ["<" if self.high_open else "<=", self.high] * (self.high != "oo")
        return [" ".join([*low, element, *high])] if low or high else []


def read_set(reader: Reader, side: Side, is_nonnegative: bool = False) -> Range:
    """``is_nonnegative`` says that the element's own domain settles whether 0 is meant."""
    atom = side[0].atom if len(side) == 1 and not side[0].sign else None
    if isinstance(atom, Token) and atom.kind == "sort":
        if atom.value.startswith(("real", "integer")):
            return Range(kind=Kind.REAL if atom.value.startswith("real") else Kind.INTEGER)
        return Range("0", low_open=atom.value == "positive", kind=Kind.REAL)
    if isinstance(atom, Bracket) and not side[0].scripts and atom.opening.value != "group":
        items = reader.items(atom)
        if atom.opening.value == "{":
            return _consecutive(reader, items, side)
        if len(items) == 1 and atom.opening.value == atom.closing.value == "[":
            return Range("1", reader.value(items[0]), kind=Kind.INTEGER)
        if len(items) == 2 and atom.opening.value in ("(", "["):
            low, high = (end(reader, item) for item in items)
            return Range(low, high, atom.opening.value == "(", atom.closing.value == "(", Kind.REAL)
    name = spelling(side[0]) if atom else None
    if name and (matrices := _matrices(reader, name)):
        return Range(kind=Kind.MATRIX, matrices=matrices)
    if not name or name.base not in _KINDS or name.font not in ("bb", "bf", "macro"):
        raise refusal("This set is not understood", _USAGE, side)
    whole, power = Range(kind=_KINDS[name.base]), name.rest.script("^")
    detail = "".join(outline(tuple(script.group for script in side[0].scripts)))
    written = name.base + detail.replace("ast", "*").replace("star", "*")
    if written in _PERHAPS_ZERO or (written == "R+" and power):
        if is_nonnegative:
            return replace(whole, low="0")
        raise refusal("This set may or may not hold 0", r"Write \mathbb{N}_0, \mathbb{N}^*, or an inequality.", side)
    if written in _FROM_ZERO:
        return replace(whole, low="0")
    if written in _ABOVE_ZERO:
        return replace(whole, low="1") if whole.kind is Kind.INTEGER else replace(whole, low="0", low_open=True)
    if name.base == "R" and power and len(side[0].scripts) == 1 and not name.marks:
        return Range(kind=Kind.VECTOR, dimension=reader.group(power))
    if name.rest.scripts or name.marks:
        raise refusal("This set is not understood", _USAGE, side)
    return whole


def _matrices(reader: Reader, name: Spelling) -> str | None:
    r"""``\mathbb{R}^{m \times n}``, ``\mathbb{S}_+^n`` or ``\mathbb{S}_{++}^n``."""
    power, below = name.rest.script("^"), "".join(outline(name.rest.script("_")))
    if not power or name.marks or name.font not in ("bb", "bf", "macro"):
        return None
    if name.base == "S" and below in ("+", "++"):
        return f"{'psd' if below == '+' else 'pd'}{reader.group(power)}"
    if name.base != "R" or not (sizes := matrix_sizes(reader, power)):
        return None
    if below:
        raise refusal("This set is not understood", _MATRICES, power)
    return f"reals^({sizes})"


def matrix_sizes(reader: Reader, power: Bracket) -> str | None:
    r"""``m, n`` for the exponent ``m \times n``."""
    cuts = [at for at, factor in enumerate(power.side) if factor.sign and factor.sign.value == "times"]
    if not cuts:
        return None
    if cuts[1:] or is_sum(power.side):
        raise refusal("This set is not understood", _MATRICES, power)
    return f"{reader.value(power.side[: cuts[0]])}, {reader.value(unsigned(power.side[cuts[0] :]))}"


def end(reader: Reader, side: Side) -> str:
    return {"infty": "oo", "+infty": "oo", "-infty": "-oo"}.get("".join(outline(side))) or reader.value(side)


def _consecutive(reader: Reader, items: list[Side], at: Side) -> Range:
    runs: list[list[str]] = [[]]
    for item in items:
        if is_dots(item):
            runs.append([])
        else:
            runs[-1].append(reader.value(item))
    tree = reader.scope.tree
    steps_by_one = all(tree(f"{run[at]} + 1") is tree(after) for run in runs for at, after in enumerate(run[1:]))
    if len(runs) > 2 or not runs[0] or not steps_by_one or reader.scope.kind(runs[0][0]) is not Kind.INTEGER:
        raise refusal("This set is not a run of consecutive integers", _USAGE, at)
    return Range(runs[0][0], runs[-1][-1] if runs[-1] else "oo", kind=Kind.INTEGER)


def _among_matrices(reader: Reader, text: str, found: Range, at: Side) -> str:
    scope = reader.scope
    sizes = carrier(read_plain_set(SettlingParser(found.domain, scope.symbols, scope.definitions))).shape
    if not found.matrices or shape(scope.tree(text)) != sizes:
        raise refusal(f"{text} is declared with another shape", "Make the two agree.", at)
    name = found.matrices.partition("(")[0]
    return f"{name.upper()}({text})" if name in ("psd", "pd") else "True"


def membership(reader: Reader, element: Side, side: Side) -> str:
    """``x \\in S`` as a condition."""
    text, scope = reader.value(element), reader.scope
    if len(side) == 2 and side[1].sign and side[1].sign.value == r"\setminus":
        inside, outside = (membership(reader, element, (replace(part, sign=None),)) for part in side)
        return f"({inside} and not {outside})"
    if outline(side) in (["even"], ["odd"]):
        return f"(Mod({text}, 2) == {int(outline(side) == ['odd'])})"
    bracket = side[0].bracket if len(side) == 1 and not side[0].sign and not side[0].scripts else None
    if bracket and side[0].kind == "{" and not any(map(is_dots, items := reader.items(bracket))):
        return f"({' or '.join(f'{text} == {reader.value(item)}' for item in items)})"
    found, own = read_set(reader, side, scope.is_nonnegative(text)), scope.kind(text)
    if found.matrices or own is Kind.MATRIX:
        return _among_matrices(reader, text, found, side)
    if found.dimension or own is Kind.VECTOR:
        if not (found.dimension and scope.tree(scope.dimensions.get(text, "0")) is scope.tree(found.dimension)):
            raise refusal(f"{text} is declared with another shape", "Make the two agree.", side)
        return "True"
    parts = [f"im({text}) == 0"] * (own is Kind.COMPLEX and found.kind is not Kind.COMPLEX)
    parts += [f"{text} == floor({text})"] * (own is not Kind.INTEGER and found.kind is Kind.INTEGER)
    parts += found.bounds(text)
    return f"({' and '.join(parts)})" if parts else "True"
