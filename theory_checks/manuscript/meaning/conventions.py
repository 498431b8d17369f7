"""What a paper means by a notation that others use differently, as far as its formulas and its words show that."""

import re

from ..tex.outline import Formula
from .randomness import is_customary
from .shapes import MATRIX, VECTOR, Shapes
from .terms import Term

PLAIN_NORM, OTHER = "plain norm of a matrix", "other"
_BARS = r"(?:\\(?:left|right|[bB]igg?[lr]?))?\s*(?:\\\||\\[lr]?Vert|\|\|)"
_A_PLAIN_NORM = re.compile(rf"[\s{{]*{_BARS}(?:[\s{{}}.]|\\[,;:!]|\\[a-z]+|[A-Za-z])+{_BARS}[\s}}]*")
_KINDS_OF_NORM = {
    OTHER: r"\b(?:an?|any|some|arbitrary|general|(?:entry|element).?wise|max\w*|sup\w*|uniform|nuclear|trace)[ -]norm",
    "op": r"\b(?:spectral|operator)(?: \(\w+\))?[ -]norm",
    "F": r"\b(?:Frobenius|Hilbert-+Schmidt)[ -]norm",
}


def note_plain_norm(shapes: Shapes, formula: Formula, source: str) -> None:
    r"""As in "``\|\cdot\|`` is the spectral norm"."""
    if formula.is_display or len(source) > 80 or not _A_PLAIN_NORM.fullmatch(source):
        return
    after = re.match(r" (?:is|be|(?:to )?denotes?|for|stands for|the)\b[\w ()-]*?norm", formula.after)
    said = after[0] if after else formula.before[-40:] * bool(re.search(r"norm(?: by)? ?$", formula.before))
    if kind := next((kind for kind, words in _KINDS_OF_NORM.items() if re.search(words, said)), ""):
        shapes.evidence.note(PLAIN_NORM, formula.start, kind)
        if (
            kind == OTHER
            and not re.search("nuclear|trace", said)
            and not re.search("[A-Z]", source.replace("Vert", ""))
        ):
            shapes.evidence.note("dual norm", formula.start)


def note_conventions(shapes: Shapes, root: Term) -> None:
    for term in root.walk():
        _note_constants(shapes, term)
        _note_norms(shapes, term)
    if has_imaginary_unit(root, in_an_exponent=True):
        shapes.evidence.note("imaginary unit", root.start)
        if root.op == "relation" and root.text in ("==", ":=") and root.args[0].op == "name":
            shapes.evidence.note(("complex", root.args[0].key), root.start)


def has_imaginary_unit(root: Term, in_an_exponent: bool = False) -> bool:
    """Whether it has an i that is no index: as a factor of an exponent of e, if that is asked for."""
    names = [term for term in root.walk() if term.op == "name"]
    if "i" not in root.free or any("i" in arg.free for name in names for arg in name.args if name.form[0] != "("):
        return False
    powers = (term for term in root.walk() if term.text == "exp" or (term.op == "**" and term.args[0].text == "e"))
    products = (part for power in powers for arg in power.args[-1:] for part in arg.walk() if part.op == "*")
    return not in_an_exponent or any(factor.text == "i" for each in products for factor in each.args)


def _note_constants(shapes: Shapes, term: Term) -> None:
    """Whether e and pi are the constants, and which letters are counts or have a root."""
    bare = [arg.text for arg in term.args if arg.is_bare]
    is_power = term.op == "**" and term.args[0].is_bare and bool(term.args[1].free or term.args[1].text != "2")
    is_multiple = term.op in ("*", "/", "**") and any(arg.op == "number" for arg in term.args)
    for name, is_constant in ("e", is_power), ("pi", is_multiple):
        if name in bare and (is_constant or term.op == "name"):
            shapes.evidence.note(("constant", name), term.start, "" if term.op == "name" else "yes")
    if term.op == "operator" and (term.text, term.form) == ("sum", "..") and term.args[1].text == "1":
        shapes.evidence.note(("count", term.args[2].key), term.start)
    if term.op == "function" and term.text in ("sqrt", "log") and (rooted := _only_name(term.args[0])):
        shapes.evidence.note(("rooted", rooted.key), term.start)


def _note_norms(shapes: Shapes, term: Term) -> None:
    """A plain norm need not be Euclidean if it has a dual, or is defined by the sizes of the entries."""
    if term.op == "norm" and term.args[1:]:
        label, shape = term.args[1].text, shapes.of(term.args[0])
        if label in ("ast", "star") and shape == VECTOR:
            shapes.evidence.note("dual norm", term.start)
        elif shape == MATRIX:
            shapes.evidence.note(("norm of a matrix", label), term.start)
    elif term.op == "relation" and term.text in ("==", ":=") and term.args[0].op == "norm":
        (norm, value), body = term.args, term.args[1]
        while body.op == "operator":
            body = body.args[0]
        if not norm.args[1:] and body is not value and body.op == "abs" and body.args[0].op in ("name", "opaque"):
            is_matrix = shapes.of(norm.args[0]) == MATRIX
            shapes.evidence.note(PLAIN_NORM if is_matrix else "dual norm", term.start, OTHER)


def _only_name(term: Term) -> Term | None:
    r"""That of ``n`` or ``2/\delta``, if it is a letter that is kept for a constant."""
    if (term := term.inner).op in ("*", "/"):
        others = [arg for arg in term.args if arg.op != "number"]
        return _only_name(others[0]) if len(others) == 1 else None
    return term if term.is_bare and is_customary(term, True) and term.text not in "abcpqst" else None
