"""What a paper means by a notation that others use differently, as far as its formulas and its words show that."""

import re

from ..tex.outline import Formula
from .randomness import is_customary
from .shapes import MATRIX, NEAR, VECTOR, Shapes
from .terms import Term
from .usage import BINARY_LOGARITHMS, Evidence

PLAIN_NORM, ANY_NORM, OTHER = "plain norm of a matrix", "any norm", "other"
_BARS = r"(?:\\(?:left|right|[bB]igg?[lr]?))?\s*(?:\\\||\\[lr]?Vert|\|\|)"
_A_PLAIN_NORM = re.compile(rf"[\s{{]*{_BARS}(?:[\s{{}}.]|\\[,;:!]|\\[a-z]+|[A-Za-z])+{_BARS}[\s}}]*")
_ANOTHER_NORM = re.compile(
    rf"Banach space|normed (?:\w+ )?space|\${_A_PLAIN_NORM.pattern}"
    r"\$\s(?:is|be|(?:to )?denotes?|for)\sthe\s\$\\ell[_^]\{?(?:1|p|\\infty)\b"
    rf"|\${_A_PLAIN_NORM.pattern}:?={_A_PLAIN_NORM.pattern}_\{{?(?:1|p|\\infty)\}}?\$"
)
_BINARY = re.compile(r"[Ll]ogarithms\b[^.]{0,40}\bbase[- ~]\$?(?:2|two)\b")
_ANY = "an?|any|some|arbitrary|general"
_KINDS_OF_NORM = {
    OTHER: rf"\b(?:{_ANY}|(?:entry|element).?wise|max\w*|sup\w*|uniform|nuclear|trace)[ -]norm",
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
        is_any = kind == OTHER and re.search(rf"\b(?:{_ANY})[ -]norm", said)
        shapes.evidence.note(ANY_NORM if is_any else PLAIN_NORM, formula.start, kind)
        if (
            kind == OTHER
            and not re.search("nuclear|trace", said)
            and not re.search("[A-Z]", source.replace("Vert", ""))
        ):
            shapes.evidence.note("dual norm", formula.start)


def note_words(evidence: Evidence, text: str) -> None:
    """That a plain norm is not the Euclidean one, or that a plain logarithm is not the natural one."""
    for match in _ANOTHER_NORM.finditer(text):
        evidence.note("dual norm", match.start())
    for match in _BINARY.finditer(text):
        evidence.note(BINARY_LOGARITHMS, match.start())


def note_conventions(shapes: Shapes, root: Term) -> None:
    for term in root.walk():
        _note_constants(shapes, term)
        _note_norms(shapes, term)
        _note_ranges(shapes, term)
        if term.key == "Delta _" and term.args[0].is_bare:
            shapes.evidence.note(("gaps", term.key), term.start, "yes" * (term.args[0].text in ("a", "i", "j")))
        if term.op == "name" and [arg.text for arg in term.args] == ["0"]:
            shapes.evidence.note(("from 0", term.key), term.start)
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
    if term.op == "function" and term.form == "e":
        shapes.evidence.note(("constant", "e"), term.start)
    if term.op == "operator" and (term.text, term.form) == ("sum", "..") and term.args[1].text == "1":
        shapes.evidence.note(("count", term.args[2].key), term.start)
    if term.op == "function" and term.text in ("sqrt", "log") and (rooted := _only_name(term.args[0])):
        shapes.evidence.note(("rooted", rooted.key), term.start)


def _note_norms(shapes: Shapes, term: Term) -> None:
    """A plain norm need not be Euclidean if it has a dual, or is defined by the sizes of the entries."""
    if term.op in ("norm", "dot", "transpose") and (inner := term.args[0].inner).op != "+":
        for factor in inner.args if inner.op == "*" else [inner]:
            shapes.evidence.note(("measured", factor.key), term.start)
    if len(term.args) == {"norm": 2, "dot": 3}.get(term.op):
        shapes.evidence.note((term.op, term.args[-1].outline), term.start)
    if term.op == "norm" and term.args[1:]:
        label, shape = term.args[1].text, shapes.of(term.args[0])
        if label in ("ast", "star") and shape == VECTOR:
            shapes.evidence.note("dual norm", term.start)
        elif shape == MATRIX:
            shapes.evidence.note(("norm of a matrix", label), term.start)
    elif term.op == "relation" and term.text in ("==", ":=") and term.args[0].op == "norm":
        norm, value = term.args
        count, is_matrix = sum(len(part.bound) for part in value.walk()), shapes.of(norm.args[0]) == MATRIX
        while value.op == "operator":
            value = value.args[0]
        is_an_entry = value.op == "abs" and value.args[0].op in ("name", "opaque")
        if not norm.args[1:] and is_an_entry and count == 1 + is_matrix:
            shapes.evidence.note(PLAIN_NORM if is_matrix else "dual norm", term.start, OTHER)


def _note_ranges(shapes: Shapes, term: Term) -> None:
    r"""Where sums run, and which subscripts only label: ``x \in S_x``, ``\|x\| \le B_x``, ``C_x := \sup_x F(x)``."""
    if term.text in ("sum", "prod") and term.form == ".." and term.bound and term.args[1].text != "first":
        index, low = term.bound[0].text, term.args[1]
        shapes.evidence.note(("range", index), term.start, repr([end.outline for end in term.args[1:]]))
        shapes.evidence.note(("start", index), term.start, low.text * (low.op == "number"))
    names: list[Term] = []
    if term.op == "relation" and term.text == "in":
        names = [term.args[1]] * (_subscript(term.args[1]) == term.args[0].text)
    elif term.op == "relation" and term.text in ("==", ":="):
        bound = {variable.text for part in term.args[1].walk() for variable in part.bound} - term.args[1].free
        names = [term.args[0]] * (_subscript(term.args[0]) in bound)
    elif term.op == "relation" and term.text in ("<=", "<") and term.args[0].op == "norm":
        names = [term.args[1]] * (_subscript(term.args[1]) == term.args[0].args[0].text)
    for name in filter(_subscript, names):
        shapes.evidence.note(("label", name.text, _subscript(name)), term.start)


def _subscript(name: Term) -> str:
    """Its one subscript, if that is a letter that is not kept for an index."""
    is_a_letter = name.op == "name" and name.form == "_" and name.args[0].is_bare
    return name.args[0].text if is_a_letter and name.args[0].text not in (*"ijklmnst", "ell") else ""


def is_a_label(evidence: Evidence, name: Term) -> bool:
    """Whether its subscript is a part of its name."""
    letter = _subscript(name)
    return bool(letter) and (name.text == "1" or bool(evidence.nearest(("label", name.text, letter), name.start)))


def left_out_ranges(evidence: Evidence, step: Term) -> dict[str, tuple[Term, ...]]:
    """For each index, the ends that the step gives it, if every sum nearby gives it the same."""
    sums = [term for term in step.walk() if term.text in ("sum", "prod") and term.form == ".." and term.bound]
    bound = {variable.text for term in step.walk() for variable in term.bound}
    found = {}
    for term in (term for term in sums if term.args[1].text in ("0", "1") and not term.args[2].free & bound):
        index = term.bound[0].text
        written = evidence.between(("range", index), step.start - NEAR, step.end + NEAR // 2)
        if len({ends for _, ends in written}) == 1 and not term.args[2].free & {*"ijkrst"}:
            found[index] = term.args[1:]
    return found


def _only_name(term: Term) -> Term | None:
    r"""That of ``n`` or ``2/\delta``, if it is a letter that is kept for a constant."""
    if (term := term.inner).op in ("*", "/"):
        others = [arg for arg in term.args if arg.op != "number"]
        return _only_name(others[0]) if len(others) == 1 else None
    return term if term.is_bare and is_customary(term, True) and term.text not in "abcpqst" else None
