"""Reads sums, products, extrema, integrals and expectations, and says how far each reaches."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING

from ...syntax.from_latex.syntax import Bracket, Factor, Integral, outline
from .ranging import one_sided, read_range, refuse_alternatives, separated, whole_numbers
from .terms import Term, Unread, number, over
from .usage import must_be_argument, plain

if TYPE_CHECKING:
    from .reader import Reader, Row

_EXTREMA: tuple[str, ...] = ("max", "min", "sup", "inf", "argmin", "argmax")
OPERATORS = (*_EXTREMA, "sum", "prod", "int", "lim", "limsup", "liminf", "esssup")
OPERATORS += ("bigcup", "bigcap", "bigoplus", "bigotimes")
_NEARBY = 400
_LAWS = ("pi", "mu", "nu", "theta", "P", "Q", "X", "x")
"""Over an E, these say under which law the mean is taken. Another letter may be the order of a moment."""


def read_expectation(reader: Reader, factor: Factor, rest: Row) -> Term:
    after = plain(rest[0])
    bracket = after.bracket or (after.atom if after.kind == "group" else None)
    follows = plain(rest[1]) if len(rest) > 1 and not rest[1].sign else None
    is_grouping = after.kind == "(" and (after.scripts or (follows and follows.kind == "("))
    is_grouping = is_grouping and not (after.scripts and after.bracket and must_be_argument(after.bracket))
    if isinstance(bracket, Bracket) and not is_grouping:
        rest.popleft()
        body, outer = reader.group(bracket), after.scripts
    else:
        body, outer, bracket = reader.product(rest, stop_at="E"), (), None
    if not factor.script("^") and (outer or (is_grouping and len(after.bracket.side if after.bracket else ()) < 2)):
        reader.doubt(body, "it is not clear whether the power is inside the expectation")
    given = list(body.args[1:]) if body.text == r"# \mid #" else []
    body = body.args[0] if given else body
    if body.op == "opaque" and body.args and body.args[0].text == r"# \mid #":
        body, given = body.args[0].args[0], [body.args[0].args[1], *body.args[1:]]
    if given and isinstance(bracket, Bracket):
        refuse_alternatives(bracket.clauses)
    below = factor.script("_")
    laws, above = reader.values(below) if below else [], factor.script("^")
    if above and outline(above)[-1:] and outline(above)[-1] in _LAWS:
        laws, above = [*laws, reader.group(above), reader.at(Term("opaque", text="above"), above)], None
    listed = (law.args[0] for law in laws if law.op == "relation" and law.text in ("~", "in"))
    drawn = tuple(x for each in listed for x in (each.args if each.op == "opaque" else [each]) if x.op == "name")
    term = over("operator", body, *laws, *given, text="E", form="_" * len(laws) + "|" * len(given))
    term = reader.at(replace(term, bound=drawn), factor, bracket)
    if above:
        term = over("name", reader.group(above), *term.args, text="E", form="^" + "(" * len(term.args))
    return reader.scripted(reader.at(term, factor, bracket), outer, rest)


def read_operator(reader: Reader, word: str, factor: Factor, rest: Row) -> Term:
    if not rest or (rest[0].sign and rest[0].sign.value != "-"):
        raise Unread(f"{word} applies to nothing")
    variables, ends, form = read_range(reader, factor, is_counted=word in ("sum", "prod"))
    if word == "int":
        variables, form = (), "_" * len(ends)
    names = {variable.text for variable in variables}
    body = reader.signed(rest) if rest[0].sign else reader.product(rest)
    if word != "sum" and body.op == "*" and names:
        last = max((k for k, part in enumerate(body.args) if part.free & names), default=len(body.args))
        if body.args[last + 1 :] and word == "prod":
            reader.doubt(body, "the product is taken to run over all the factors after it")
    terms = [body]
    is_whole = word != "sum" and not any(part.args and part.text in names for part in body.walk())
    is_whole = is_whole and all(variable.is_bare for variable in variables) and bool(body.free & names)
    while names and (count := _further_terms(reader, rest, names, is_whole)):
        terms += [reader.signed(rest) for _ in range(count) if rest]
    if word == "sum" and not terms[1:] and _is_an_excess(reader, body, rest):
        reader.doubt(body, "the sum is taken to run over the difference")
        terms.append(reader.signed(rest))
    body = over("+", *terms) if terms[1:] else body
    if word in ("sum", "prod") and form == "_" and (limits := one_sided(ends[0], body)):
        ends, form = limits, ".."
    if word in _EXTREMA and "_" in form and "^" not in form:
        whole = whole_numbers(variables, ends)
        ends, form = ends + whole, form + "_" * len(whole)
    ranges = separated(variables, ends, form) if word == "sum" else [(variables, ends, form)]
    for bound, ranging, shape in reversed(ranges):
        body = reader.at(replace(over("operator", body, *ranging, text=word, form=shape), bound=bound), factor)
    return body


def _is_an_excess(reader: Reader, body: Term, rest: Row) -> bool:
    r"""Whether it is the first term of ``\sum_t f(x_t) - f(x^*)``."""
    if body.op != "name" or body.form != "(" or not rest or not rest[0].sign or rest[0].sign.value != "-":
        return False
    try:
        term = reader.apart().signed(deque(rest)).args[0]
    except Unread:
        return False
    return term.key == body.key and term.args[0].is_bare and term.args[0].text.endswith("_star")


def _further_terms(reader: Reader, rest: Row, letters: set[str], is_whole: bool) -> int:
    r"""In ``\sum_i a_i + b_i`` the sum reaches as far as its index does.

    If a variable has been used only whole, as in ``\min_w f(w)``, a later ``w_t`` is another name.
    """
    count, bases = 0, {letter.partition("_")[0] for letter in letters}
    for factor in rest:
        count += factor.starts_term
        if reader.word(factor) in OPERATORS and bases & {*outline(factor.script("_"))}:
            return 0
        if bases & factor.words and _uses(reader, factor, letters, is_whole):
            return count
    return 0


def _uses(reader: Reader, factor: Factor, letters: set[str], is_whole: bool) -> bool:
    try:
        term = reader.apart().factor(deque([factor]))
    except Unread:
        return True
    is_an_iterate = (
        part.args and all("t" in arg.free for arg in part.args) for part in term.walk() if part.text in letters
    )
    return bool(letters & term.free) and not (is_whole and all(is_an_iterate))


def read_integral(reader: Reader, integral: Integral) -> Term:
    variable = reader.factor(deque([integral.variable]))
    reader.integrated.append(variable.text * (variable.is_bare and variable.text in ("s", "t", "tau", "theta")))
    body = reader.value(integral.body) if integral.body else number(1, variable)
    reader.integrated.pop()
    ends = [reader.group(group) for sign in "_^" if (group := integral.head.script(sign))]
    if variable.text in ("W", "B") or (variable.text[:1].isupper() and ends[1:]):
        raise Unread("it may be a stochastic or a Stieltjes integral")
    if ends and ends[0].op == "relation" and ends[0].text == "==":
        ends[0] = ends[0].args[1]
    if [(end.text, end.args) for end in ends] == [("R_bb", ())]:
        infinity = replace(ends[0], op="opaque", text="infty")
        ends = [over("-", infinity), infinity]
    return replace(
        over("operator", body, *ends, text="int", form=".." if ends[1:] else "_" * len(ends)), bound=(variable,)
    )


def read_evaluation(reader: Reader, body: Term, factor: Factor) -> Term | None:
    """``[F(t)]_a^b`` or ``F(t)|_a^b``, if its variable is named, or is that of an integral just before."""
    ends = [reader.group(group) for sign in "_^" if (group := factor.script(sign))]
    if len(ends) != 2 or any(part.text in ("E", "infty") or part.op == "relation" for part in body.walk()):
        return None
    named = {end.args[0].text for end in ends if end.text == "==" and end.args[0].is_bare}
    ends = [end.args[1] if end.text == "==" else end for end in ends]
    nearby = reader.evidence.between("differential", body.start - _NEARBY, body.end + _NEARBY)
    letters = (named or {letter for _, letter in nearby}) & body.free
    is_an_entry = body.is_bare or bool(ends[0].free & {*"ijk"})
    hides_it = any(part.is_bare and part.text in {*"fguvFG"} - letters for part in body.walk())
    if (
        len(letters) != 1
        or hides_it
        or (is_an_entry and not named)
        or any(part.text == "infty" for end in ends for part in end.walk())
    ):
        return None
    variable = Term("name", text=min(letters), start=body.start, end=body.start)
    return reader.at(replace(over("operator", body, *ends, text="between", form=".."), bound=(variable,)), factor)
