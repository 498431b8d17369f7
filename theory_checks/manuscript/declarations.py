r"""What ``x \in [0, 1]``, "the matrix A" and "f is L-smooth" say of a name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from . import prose
from .lines import Line
from .meaning.randomness import note_random
from .meaning.shapes import LOEWNER, MATRIX, SCALAR, VECTOR, Shapes
from .meaning.terms import Term, number, over

_INTERVAL = re.compile(r"([(\[])#, #([)\]])")
_NUMBER_SETS = ("R_bb", "R_bf", "R", "N_bb", "N_bf", "Z_bb", "N_bb_star", "R_bb_star")
_SHAPES = {
    MATRIX: r"\bmatri(?:x|ces)\b(?! norm)|\bhermitian\b|self-adjoint|\blinear (?:operator|map)\b",
    VECTOR: r"\bvectors?\b(?! space)",
    SCALAR: r"\b(?:scalar|constant|number|integer)s?\b",
}
_UNREAL = {
    "set": r"sets$|\bsubsets?\b|\b(?:a|the|convex|finite|compact) set\b",
    "map": r"(?<!\blinear )\b(?:operator|mapping)$",
    "complex": r"\bcomplex\b|hermitian (?:inner|form|space)",
}
_RANDOM = (
    "random|(?:stopping|hitting|first) time|noise|rademacher|bernoulli|gaussian|poisson|independent"
    "|sampled|drawn|adaptive|data-dependent"
)
_QUALITIES = {
    "independent": r"(?<!wise )(?<!conditionally )(?<!linearly )\bindependent\b(?! copy)|\bi\.?i\.?d",
    "definite": r"positive[- ](?:semi-?)?definite|\bs?psd\b|(?<!cross.)\bcovariance",
    "rademacher": r"rademacher(?! (?:complex|aver|proc|sum|vector|chaos))",
    "noise": r"noise|disturbance|innovation|perturbation",
    "fixed": r"\bstep[ -]?size|learning rate|\bconstants?$|\b(?:fixed(?! point)|deterministic)\b",
    "centred": r"\bzero[- ]mean|mean[- ]zero|\bcent(?:er|r)ed (?:\S+ )?(?:random|variable|noise)",
}
_SYMMETRIC = r"\bsymmetric|positive (?:semi-?)?definite|\bs?psd\b|(?<!cross.)covariance|hessian"
_OF_ANOTHER = r"\bindependent(?: \w+)? (?:of (?!each|one an)|from|given|conditional)|^ and . (?:be|are) independent"
_GIVEN = rf"\b(?:[Cc]ondition\w+ on |[Gg]iven {prose.FORMULA},)"
_ANEW = r" (?:be|denote) (?:an?|any|arbitrary)\b"
_POSITIVE = re.compile(
    r"\bpositive (?:\w+ )?(?:constant|number|real|integer|scalar|parameter)|\bstep[ -]?size|learning rate|positive$"
    r"|\b(?:radius|diameter|tolerance|temperature|bandwidth|(?:lipschitz|smoothness) (?:constant|parameter))$"
)
_KINDS = (
    (r"step[ -]?sizes?|learning rates?", 0, "<"),
    (r"sample size|batch size|time horizon|number of \w+s", 0, "<="),
    (r"discount factor|variance|standard deviation|radius|diameter", 0, "<="),
    (
        r"regulari[sz]ation (?:parameter|constant|strength)",
        0,
        "<=",
    ),
    (r"upper bound (?:on|for|of) the (?:\w+ )?(?:norm|distance|variance|diameter)s?", 0, "<="),
)
_SIGNED = "log|logarithm|negative|signed|minus|change|difference|gap|excess|error|derivative"
_MINIMISES = (
    r" (?:(?:be|is|denotes?) (?:an?|the|any) (?:unique |global )*(?:minimi[sz]er|minimum) of|minimi[sz]es) "
    + prose.FORMULA
    + r"(?! (?:locally|plus|minus|near|around|(?:in|on|over|within) (?:a|some) ))"
)
_MODULUS = re.compile(r"\}? ?-\W*(?:smooth|strongly|Lipschitz|gradient|sub-?[gG]aussian)")


def note_declarations(shapes: Shapes, line: Line) -> None:
    term = line.relation
    if not term:
        return
    subject = term.args[0] if term.op == "relation" else term
    if term.text == "in" and term.op == "relation" and (shape := _shape_of_members(term.args[1])):
        shapes.declare(subject, shape)
        if shape == VECTOR:
            size = term.args[1].args[1]
            shapes.evidence.note(("dimension", subject.key), line.start, size.text * size.is_bare)
    elif (
        term.text == "to" and subject.is_bare and subject.text.islower() and (shape := _shape_of_members(term.args[1]))
    ):
        shapes.expect(replace(subject, args=(subject,), form="("), shape)
    elif subject.op == "name" and term.text != "to" and not line.formula.is_display and not line.before:
        said = prose.nouns(line.formula).partition(", the ")[0]
        if shape := next((shape for shape, words in _SHAPES.items() if re.search(words, said)), ""):
            shapes.declare(subject, shape)
    for side in (
        term.args if term.text in LOEWNER else [subject] * bool(re.search(_SYMMETRIC, prose.nouns(line.formula)))
    ):
        shapes.evidence.note(("symmetric", _member(side)), line.start)
    is_a_parameter = re.search(r"\b(?:mean|variance|parameter|proxy) ?$", line.formula.before)
    if subject.op == "name" and re.search(_RANDOM, prose.nouns(line.formula)) and not is_a_parameter:
        note_random(shapes.evidence, subject)
    for quality, words in _QUALITIES.items() if subject.op == "name" else ():
        is_of_another = quality == "independent" and (
            re.search(_OF_ANOTHER, line.formula.after) or re.search(_GIVEN, line.formula.before)
        )
        if re.search(words, prose.nouns(line.formula).strip()) and not is_of_another:
            shapes.evidence.note((quality, _member(subject)), line.start)
    if subject.op == "name" and re.search(r"\b[Ll]et ?$", line.formula.before) and re.match(_ANEW, line.formula.after):
        shapes.evidence.note(("introduced", subject.key), line.start)
    if line.is_quantifier and subject.is_bare and term.text == "in" and _shape_of_members(term.args[1]):
        shapes.evidence.note(("fixed", subject.key), line.start)
    if subject.is_bare and subject.text in ("e", "pi") and (term.text == "in" or prose.is_described(line.formula)):
        shapes.evidence.note(("variable", subject.key), line.start)
    for kind, name in _unreal(line, term, subject):
        shapes.evidence.note((kind, name.key), line.start)


def _member(name: Term) -> str:
    """Its key, and any number that picks one of a family. What is said of ``A_1`` is not said of ``A_2``."""
    return name.key + "".join(arg.text for arg in name.args if arg.op == "number" and name.op == "name")


def _unreal(line: Line, term: Term, subject: Term) -> Iterator[tuple[str, Term]]:
    """What is said to be a set, a map that need not be linear, or complex."""
    if term.op == "name":
        kinds = (kind for kind, words in _UNREAL.items() if re.search(words, prose.nouns(line.formula).strip()))
        yield from ((kind, term) for kind in kinds if kind != "set" or not term.text.islower())
    elif term.op == "relation" and re.search("su[bp]set", term.text):
        yield from (("set", side) for side in term.args)
    elif term.op == "relation" and term.text == "in" and "C_bb" in term.args[1].free:
        yield "complex", subject


def _shape_of_members(space: Term) -> str:
    base, size = space.args if space.op == "**" else (space, None)
    is_of_numbers = (base.op == "name" and base.text in _NUMBER_SETS) or bool(_INTERVAL.fullmatch(base.text))
    if size and base.text in ("S_bb", "S"):
        return MATRIX if base.args or (base.text == "S_bb" and size.op == "name") else ""
    if not is_of_numbers or "^" in base.form:
        return ""
    return (
        SCALAR
        if not size or size.op == "opaque"
        else MATRIX
        if size.op == "*" and size.args[0].op != "number"
        else VECTOR
    )


class Regularity(NamedTuple):
    """That a function is ``convex``; or ``lipschitz``, ``smooth`` or ``strongly`` convex, with a modulus."""

    function: str
    """As in ``f``, ``f _`` for each ``f_i``, and ``f _1``."""
    kind: str
    modulus: Term | None
    line: Line


def regularities(sentence: list[Line]) -> Iterator[Regularity]:
    """Those that the inline formulas of one sentence give."""
    mentions = (
        line for line in sentence if line.relation and (line.relation.op == "name" or line.relation.text == "to")
    )
    names = [line for line in mentions if prose.is_asserted(line.formula)]
    functions = [line for line in names if re.fullmatch("[fFgh]|ell|phi|psi|Phi|L_cal", line.subject)]
    for line in functions[:1] if len({line.subject for line in functions}) == 1 else ():
        said = f"{prose.nouns(line.formula)} {prose.undenied(line.formula.before)[-16:]}"
        families = list(dict.fromkeys(_family(each) for each in functions if prose.nouns(each.formula).strip()))
        families = [each for each in families if ("_" in each) == ("_" in families[0])] or [_family(line)]
        if re.search(r"\bconvex(?! set| hull| comb| conj| and open)", said):
            yield from (Regularity(family, "convex", None, line) for family in families)
        for modulus in (each for each in names if _owner(each, names) in (None, *functions)):
            if kind := re.match(
                r"\}? ?-\W*(?:(?P<smooth>smooth|gradient Lipschitz)|(?P<strongly>strongly[ -]convex)"
                r"|(?P<lipschitz>Lipschitz(?!\W+(?:continuous )?(?:gradient|smooth|deriv|Hess))))",
                modulus.formula.after,
            ):
                is_just_before = 0 < line.formula.offset - modulus.formula.offset < 50
                is_of_another = kind["lipschitz"] and re.search(
                    r"grad|deriv|Hess|respect|w\.r|\bwrt|\bnorm", line.formula.before + line.formula.after
                )
                is_weaker = modulus.formula.before.endswith("locally ") or "relative to" in modulus.formula.after
                is_said = is_just_before or re.search(r"smooth|strongly|gradient|lipschitz", said)
                if is_said and not is_of_another and not is_weaker:
                    owner = _owner(modulus, names) or line
                    yield Regularity(_family(owner), kind.lastgroup or "", modulus.relation, modulus)


def _owner(modulus: Line, names: list[Line]) -> Line | None:
    """The subject of the last verb before it."""
    earlier = (line for line in names if line.formula.offset < modulus.formula.offset)
    subjects = (line for line in earlier if re.match(r" (?:is|be|are|has)\b", line.formula.after))
    return max(subjects, key=lambda line: line.formula.offset, default=None)


def _family(function: Line) -> str:
    assert function.relation
    name = function.relation.args[0] if function.relation.op == "relation" else function.relation
    numbers = (arg.text for arg, sign in zip(name.args, name.form, strict=False) if sign != "(" and arg.op == "number")
    return f"{function.subject} {name.form.rstrip('(')}{''.join(numbers)}".strip()


def implied(line: Line) -> Iterator[Line]:
    """The orders that a membership or a few words amount to."""
    term = line.relation
    if not term:
        return
    orders: list[tuple[Term, str, Term]] = []
    if term.op == "relation" and term.text == "in":
        orders = _bounds(*term.args)
    elif term.op == "relation" and term.text in ("<=", "<") and _is_a_size(term.args[0]) and term.args[1].is_bare:
        is_given = line.role == "assumed" and prose.is_asserted(line.formula)
        orders = [(number(0, term), term.text, term.args[1])] * is_given
    elif term.op == "name" and not line.formula.is_display:
        said = prose.nouns(line.formula).strip()
        if _POSITIVE.search(said) or _MODULUS.match(line.formula.after):
            orders = [(number(0, term), "<", term)]
        elif re.search(r"non-?negative", said):
            orders = [(number(0, term), "<=", term)]
    orders += _by_its_kind(line, term) if not line.formula.is_display and not line.before else []
    for left, sign, right in orders:
        role = "assumed" if line.role == "mentioned" else line.role
        yield replace(line, relation=over("relation", left, right, text=sign), role=role, is_step=False, before=None)


def _by_its_kind(line: Line, term: Term) -> list[tuple[Term, str, Term]]:
    """The range of what is called a step size, a count, a variance, a bound on a norm or a probability."""
    before, after, zero = line.formula.before, line.formula.after, number(0, term)
    if re.search(r"(?<!log.)\bprobability (?:of )?(?:at least |greater than |exceeding )?$", before):
        is_a_complement = term.op == "+" and [arg.text for arg in term.args] == ["1", ""] and term.args[1].op == "-"
        level = term.args[1].args[0] if is_a_complement else term
        return [(zero, "<=", level), (level, "<=", number(1, term))] * level.is_bare
    name = term.args[0] if term.op == "relation" and term.text in ("==", ":=") else term
    if name.op != "name" or "(" in name.form:
        return []
    for kind, low, sign in _KINDS:
        said = rf" (?:is|be|denotes?) (?:an?|the) (?!{_SIGNED})(?:\w+ )?(?:{kind})\b(?! (?:{_SIGNED}))"
        is_signed = re.search(rf"\b(?:{_SIGNED})[ -](?:(?:in|of|between) )?(?:the )?(?:{kind}) ?$", before)
        if (re.search(rf"\b(?:{kind}) ?$", before) and not is_signed) or re.match(said, after):
            return [(number(low, term), sign, name)]
    return []


def minimisers(lines: list[Line]) -> Iterator[tuple[int, str, str]]:
    """Where a starred point is said to minimise a function, with their names. Any other value for it ends that."""
    for line, later in zip(lines, [*lines[1:], None], strict=False):
        term, function = line.relation, ""
        point = term and (term.args[0] if term.op == "relation" else term)
        if not term or not point or not point.is_bare or not point.text.endswith("_star"):
            continue
        if (
            term.op == "relation"
            and term.text in ("==", ":=", "in")
            and term.args[1].text == "argmin"
            and term.args[1].bound
        ):
            body, variable = term.args[1].args[0], term.args[1].bound[0]
            function = body.text * (body.form == "(" and body.args[0].key == variable.key)
        elif later and re.match(_MINIMISES, line.formula.after) and later.relation and later.relation.op == "name":
            function = later.subject * (later.relation.form in ("", "("))
        is_anew = re.match(" (?:be|(?:is|denotes) an?|maximi[sz]es) ", line.formula.after)
        is_a_case = prose.is_a_case(line.formula) and line.formula.block.kind not in ("claim", "assumption")
        if (function or is_anew or (term.op == "relation" and term.text in ("==", ":="))) and not is_a_case:
            yield line.start, point.text, function * prose.is_asserted(line.formula)


def _is_a_size(term: Term) -> bool:
    """A norm, or a power, a mean or a supremum of one."""
    if term.op == "**" or (term.op == "operator" and term.text in ("E", "sup", "max")):
        return _is_a_size(term.args[0].inner)
    return term.op in ("norm", "abs")


def _bounds(member: Term, space: Term) -> list[tuple[Term, str, Term]]:
    if ends := _INTERVAL.fullmatch(space.text):
        low, high = space.args
        found = [(low, "<" if ends[1] == "(" else "<=", member), (member, "<" if ends[2] == ")" else "<=", high)]
        return [each for each in found if not any(part.text == "infty" for side in each[::2] for part in side.walk())]
    if space.op == "brackets":
        return [(number(1, member), "<=", member), (member, "<=", space.args[0])]
    if space.op == "opaque" and space.text.startswith(r"\{") and [arg.text for arg in space.args[-2:-1]] == ["dots"]:
        first, last = space.args[0], space.args[-1]
        return [(first, "<=", member), (member, "<=", last)] * (first.op != "name" or first.text != last.text)
    if space.op == "name" and space.text in _NUMBER_SETS:
        is_natural, has_plus = space.text[0] == "N", any(arg.text == "+" for arg in space.args)
        if is_natural or has_plus:
            return [(number(int(is_natural and (has_plus or space.text.endswith("star"))), member), "<=", member)]
    return []
