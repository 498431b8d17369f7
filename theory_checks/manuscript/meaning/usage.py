"""What a paper's use of a name shows of it. A name may change its meaning, so the nearest use decides."""

from bisect import bisect_left, insort
from collections.abc import Hashable
from itertools import pairwise

from ...syntax.from_latex.names import Spelling, lone_spelling, spelling
from ...syntax.from_latex.syntax import Bracket, Chain, Factor, Integral, Node, Side, outline, walk

USUAL_BASES = ("gamma", "rho", "eta", "kappa", "lambda", "delta", "e")
PRIMES, STARS = "a prime transposes", "a star transposes"
BINARY_LOGARITHMS = "logarithms to base 2"


class Evidence:
    """Findings under keys, each made at a place."""

    def __init__(self) -> None:
        self._found: dict[Hashable, list[tuple[int, str]]] = {}

    def note(self, key: Hashable, position: int, finding: str = "yes") -> None:
        insort(self._found.setdefault(key, []), (position, finding))

    def between(self, key: Hashable, start: int, end: int) -> list[tuple[int, str]]:
        found = self._found.get(key, [])
        return found[bisect_left(found, (start, "")) : bisect_left(found, (end, ""))]

    def nearest(self, key: Hashable, position: int, within: float = float("inf")) -> str:
        found = self._found.get(key, [])
        at = bisect_left(found, (position, ""))
        near = min(found[max(0, at - 1) : at + 1], key=lambda each: abs(each[0] - position), default=None)
        return near[1] if near and abs(near[0] - position) <= within else ""


def plain(factor: Factor) -> Factor:
    r"""Without braces that group only one thing: ``{x_1}^2`` is ``x_1^2``."""
    inner = factor.atom.side if isinstance(factor.atom, Bracket) and factor.kind == "group" else ()
    if len(inner) != 1 or inner[0].sign:
        return factor
    taken = {script.sign.value for script in inner[0].scripts}
    if factor.scripts and (taken - {"_"} or taken & {script.sign.value for script in factor.scripts}):
        return factor
    return plain(Factor(factor.sign, inner[0].atom, inner[0].scripts + factor.scripts))


def role_key(name: Spelling) -> tuple[str, str, bool]:
    return "role", name.stem, name.rest.script("_") is not None


def must_be_argument(bracket: Bracket) -> bool:
    """Nobody puts such a thing in brackets to multiply it."""
    side = bracket.side
    if len(side) != 1:
        return not side
    name = spelling(plain(side[0]))
    return not side[0].sign and (side[0].kind == "number" or bool(name and not name.rest.script("^")))


def may_be_a_factor(name: Spelling, after: Factor) -> bool:
    """In ``b^T (A_t)^{-1}`` and ``w_n (a_n)_i``, the brackets may serve only to carry the script."""
    if after.script("_") and name.rest.script("_"):
        return True
    inner = lone_spelling(after.bracket.side) if after.bracket else None
    is_marked = bool(inner and (inner.marks or inner.rest.scripts) and inner.base[0].isupper())
    return is_marked and after.script("^") is not None and (name.font in ("bf", "bm") or bool(name.rest.script("^")))


def note_roles(evidence: Evidence, root: Node, offset: int) -> None:
    """Whether each name is used as a function, or as a factor."""
    for node in walk(root):
        if isinstance(node, Integral) and (variable := spelling(node.variable)):
            evidence.note("differential", offset + node.variable.first.start, variable.stem)
        elif isinstance(node, Chain):
            for side in node.sides:
                _note_roles(evidence, side, offset, is_alone=len(side) == 1 and node is root and len(node.sides) == 1)


def _note_roles(evidence: Evidence, side: Side, offset: int, is_alone: bool) -> None:
    factors = [plain(factor) for factor in side]
    _note_transposes(evidence, factors, offset)
    for before, (factor, after) in zip([None, *factors], pairwise([*factors, None]), strict=False):
        if not factor or not (name := spelling(factor)) or (before and outline(before.atom)[-1:] == ["nabla"]):
            continue
        position = offset + factor.first.start
        if after and after.bracket and not after.sign:
            if must_be_argument(after.bracket) and not may_be_a_factor(name, after):
                evidence.note(role_key(name), position, "function")
                for word in outline(after.bracket):
                    evidence.note(("hides", name.stem, word), position, "indexed" if role_key(name)[2] else "bare")
        elif not is_alone:
            evidence.note(role_key(name), position, "factor")
            if not after or after.sign or name.rest.script("^"):
                evidence.note(("stands alone", *role_key(name)), position)
        if name.stem == "E" and after and not after.sign and (after.kind in ("[", "norm") or r"\mid" in after.words):
            evidence.note("E takes means", position)
        if outline(name.rest.script("^")) in (["0"], ["1"]) and name.base not in USUAL_BASES:
            evidence.note(("indexed above", *role_key(name)), position)
        if _is_iterated(name, after):
            evidence.note(("iterated", name.stem), position)


def _note_transposes(evidence: Evidence, factors: list[Factor], offset: int) -> None:
    for factor in factors:
        if outline(factor.script("^")) == ["top"]:
            evidence.note(PRIMES, offset + factor.first.start, "")
            evidence.note(STARS, offset + factor.first.start, "")
            evidence.note("top transposes", offset + factor.first.start)
        elif factor.bracket and outline(factor.script("^")) == ["-", "1"] and _is_a_gram_matrix(factor.bracket.side):
            evidence.note(PRIMES, offset + factor.first.start)
    for first, second in pairwise(factors):
        if outline(first.script("^")) == ["T"] and not second.sign and first.kind not in ("operator", "number"):
            evidence.note("T transposes", offset + first.first.start)
        if outline(second.script("^")) == ["T"] and not second.sign and outline(first.atom) == outline(second.atom):
            evidence.note("T transposes", offset + first.first.start)
        names = sorted(name.stem for each in (first, second) if (name := spelling(each)) and not each.script("_"))
        if not second.sign and names[1:] == [f"{name}_star" for name in names[:1]] != [] and names[0][0] in "ABUVXY":
            evidence.note(STARS, offset + first.first.start)


def _is_a_gram_matrix(side: Side) -> bool:
    """As in ``X'X`` and ``F'WF``, where the prime can only transpose."""
    names = [name.stem for factor in side if not factor.sign and (name := spelling(factor))]
    return len(names) == len(side) > 1 and names[0][0].isupper() and names[0] == f"{names[-1]}_prime"


def _is_iterated(name: Spelling, after: Factor | None) -> bool:
    r"""As in ``f(f(x))``, ``f \circ f`` and ``f^n(x)``."""
    if not after or not after.bracket:
        return bool(after and outline(after)[:2] == [r"\circ", name.base])
    is_repeated = outline(name.rest.script("^")) in (["n"], ["k"], ["m"])
    return not after.sign and (is_repeated or outline(after.bracket)[1:3] == [name.base, "("])
