"""Which names are not random, and so may leave an expectation. Only those that custom keeps for constants are."""

import re
from collections.abc import Callable, Iterator

from .shapes import NEAR
from .terms import Term
from .usage import Evidence

_GREEK = "alpha|beta|gamma|eta|lambda|mu|sigma|rho|kappa"
_CONSTANT = re.compile(
    rf"(?:{_GREEK}|(?:var)?epsilon|delta|theta|pi|nu|Delta|[a-dhijkmnpqst]|[BCDGKLMNRT])(?:_(?:max|min|prime))? "
)
_SEQUENCE = re.compile(rf"(?!sigma)(?:{_GREEK}|[cC]) [_^]")  # A sigma with an index is often a random sign.
_ITERATE, _MINUS_ONE = re.compile(r"(?:x|w|theta)(?:_b[fm])?"), ("-", "", "", ("number", "1", ""))
_MOMENTS = ("var", "Var", "V_bb", "Cov", "cov")
_OPTIMUM = re.compile(r"\w+_star |[fF]_(?:inf|min|opt) ")
_FUNCTION = re.compile(r"(?:grad2?_)?[fF] \(|(?:det|lambda_max|lambda_min) \(")


def is_customary(name: Term, is_scalar: bool) -> bool:
    patterns = (_OPTIMUM, _FUNCTION, _CONSTANT, _SEQUENCE) if is_scalar else (_OPTIMUM, _FUNCTION)
    key = re.sub(rf"^({_GREEK}|[BCL])_(?:bar|underline) $", r"\1 ", name.key)
    return any(pattern.fullmatch(key) for pattern in patterns) or (is_scalar and _is_a_labelled_constant(name))


def _is_a_labelled_constant(name: Term) -> bool:
    """Such as ``C_{op}``, ``L_f`` and ``n_1``, but not ``B_t``."""
    if name.form == "_" and name.args[0].op == "number":
        return name.text in ("n", "L", "C", "c", "K")
    is_labelled = name.form == "_" and name.args[0].is_bare and name.args[0].text in (*"fghuvwxy", "theta", "phi")
    return (is_labelled and name.text in ("B", "L", "G")) or bool(
        re.fullmatch("[BCLc]_(?!hat|bar|tilde)[a-z]{2,} ", name.key)
    )


def is_random(evidence: Evidence, name: Term, position: int) -> bool:
    return bool(evidence.nearest(("random", name.key), position, 5 * NEAR))


def note_random(evidence: Evidence, name: Term, is_said: bool = True) -> None:
    evidence.note(("random", name.key), name.start)
    if name.args and (name.args[0].op == "number" or is_said):
        evidence.note(("random start", name.key), name.start)


def start_of(evidence: Evidence, name: Term, position: int) -> int | None:
    """The first index, if it is an iterate of a method. That iterate is given, unless the paper says otherwise."""

    def is_noted(finding: str) -> bool:
        return bool(evidence.nearest((finding, name.key), position, 5 * NEAR))

    is_an_iterate = name.form in ("_", "^") and _ITERATE.fullmatch(name.text) and is_noted("updated")
    return int(not is_noted("from 0")) if is_an_iterate and not is_noted("random start") else None


def _values(term: Term) -> list[Term]:
    """The names whose values make it up, which leaves out their indices and what an expectation has averaged."""
    if term.op == "name":
        return [
            term,
            *(name for arg, sign in zip(term.args, term.form, strict=True) if sign == "(" for name in _values(arg)),
        ]
    if term.op == "**" and term.args[0].text == "e":
        return _values(term.args[1])
    if term.op == "operator":
        return [] if term.text == "E" and not term.form else _values(term.args[0])
    return [name for arg in term.args for name in _values(arg)]


def _may_be_fixed(evidence: Evidence, name: Term) -> bool:
    return is_customary(name, True) or (name.is_bare and bool(evidence.nearest(("fixed", name.key), name.start, NEAR)))


def _likeliest(body: Term) -> list[Term]:
    r"""Of its names, those that are the likeliest to be random. The lambda of ``e^{\lambda \epsilon}`` is not."""
    names = _values(body)
    is_generating = body.text == "exp" or (body.op == "**" and body.args[0].text == "e")
    others = [name for name in names if not (is_generating and name.key in ("lambda ", "t ", "s "))]
    return [name for name in names if not is_customary(name, True)] or others or names


def note_randomness(evidence: Evidence, term: Term) -> None:
    """A name is random if it has a law, if it is defined by what may be, or if a mean is taken of nothing else."""

    def all_customary(part: Term) -> bool:
        return all(
            _may_be_fixed(evidence, name) and not is_random(evidence, name, name.start) for name in _values(part)
        )

    if term.op == "relation" and term.text in ("==", ":="):
        _note_update(evidence, *term.args)
    suspects: list[Term] = []
    if term.op == "operator" and term.text == "E":
        suspects = [
            arg for arg, sign in zip(term.args[1:], term.form, strict=False) if arg.op == "name" and sign == "|"
        ]
        suspects += _likeliest(term.args[0]) if all_customary(term.args[0]) else []
    elif term.op == "name" and term.text in _MOMENTS and all_customary(term.args[-1] if term.args else term):
        suspects = _values(term)
    elif term.op == "relation" and term.args[0].op == "name":
        is_defined = term.text in ("==", ":=") and "(" not in term.args[0].form and not all_customary(term.args[1])
        suspects = [term.args[0]] * (term.text == "~" or is_defined)
    if term.op == "relation" and term.text in ("==", ":=", "=:", "in"):
        suspects += _fixed_by(term, all_customary)
    for name in suspects:
        note_random(evidence, name, is_said=term.text == "~")


def _fixed_by(relation: Term, all_customary: Callable[[Term], bool]) -> list[Term]:
    r"""The name that ``\sigma^2 = ..``, ``1/\eta_t = ..`` or ``\eta_t \in \arg\min ..`` makes of what may be random."""
    side, value = relation.args[:: -1 if relation.text == "=:" else 1]
    names = _values(side) if side.op in ("name", "**", "/") else []
    is_given = relation.text != "in" or value.text.startswith("arg")
    is_given &= all(part.text not in ("E", *_MOMENTS) for part in value.walk())
    return names if len(names) == 1 and "(" not in names[0].form and is_given and not all_customary(value) else []


def known_iterates(evidence: Evidence, step: Term) -> dict[str, int]:
    """The iterates that a step with a conditional mean also writes outside every mean, so that it takes them as known.

    Each has its least lag there: 0 for ``x_t``, and 1 for ``x_{t-1}``. For 0 stands -1 if the nearest update makes
    ``x_{t+1}`` from earlier terms alone, as then ``x_t`` is known at time ``t - 1`` too.
    """

    def is_foreseen(name: str) -> bool:
        return bool(evidence.nearest(("foreseen", name), step.start, 5 * NEAR))

    lags: dict[str, int] = {}
    is_conditional = any(term.op == "operator" and term.text == "E" and term.form for term in step.walk())
    for term in _outside_means(step) if is_conditional else ():
        for name, index in _as_a_member(term):
            is_lagged = index.op == "+" and [part.outline for part in index.args[1:]] == [_MINUS_ONE]
            if (index.is_bare or is_lagged) and (_ITERATE.fullmatch(name) or is_foreseen(name)):
                lags[name] = min(lags.get(name, 1), int(is_lagged))
    return {name: lag or -is_foreseen(name) for name, lag in lags.items()}


def _as_a_member(term: Term) -> list[tuple[str, Term]]:
    """The name and the index of ``x_t``, ``x^{(t)}`` or ``x^t``."""
    if term.op == "**" and term.args[0].is_bare and term.args[1].free:
        return [(term.args[0].text, term.args[1])]
    return [(term.text, term.args[0])] if term.op == "name" and len(term.args) == 1 and term.form != "(" else []


def _note_update(evidence: Evidence, member: Term, value: Term) -> None:
    """Whether a term of a sequence is made of none that has its index, but for step sizes."""
    parts = [(term, *each) for term in value.walk() for each in _as_a_member(term)]
    for name, index in _as_a_member(member):
        if index.free and any(other == name for _, other, _ in parts):
            indices = [
                arg for term in value.walk() if term.op == "name" and not is_customary(term, True) for arg in term.args
            ]
            indices += [each for term, _, each in parts if term.op == "**"]
            evidence.note(("updated", f"{name} ^" if member.op == "**" else member.key), member.start)
            evidence.note(
                ("foreseen", name), member.start, "" if index.outline in (each.outline for each in indices) else "yes"
            )


def _outside_means(term: Term) -> Iterator[Term]:
    if not (term.op == "operator" and term.text == "E"):
        yield term
        yield from (part for arg in term.args for part in _outside_means(arg))
