"""Opaque terms that the language has a word for, so that the tactics can work with them.

These are a sum, a product, an integral or a limit of a plain formula; and a norm, the determinant, the exponential or
an extreme eigenvalue of a matrix.
"""

from collections.abc import Iterator

from ...polynomial.normal import canonical
from ...terms.build import call, replace
from ...terms.logic import equal
from ...terms.tree import INFINITY, ZERO, Binder, Call, Expr, Kind, Number, Symbol, as_integer, walk
from ..meaning.opaque import MATRIX, Operator, form_of, is_array, name_of, outermost, sort_of
from .abstraction import Abstraction
from .laws import label_of
from .premises import Premise, Setting

_BINDERS = {"sum": "Sum", "prod": "Product", "int": "Integral", "lim": "Limit"}
_NORMS = {"2": "opnorm", "op": "opnorm", "ast": "nuclear"}
_EXP = r"\exp(#)"
_SPECTRAL = {"lambda_min": "lambda_min", "lambda_max": "lambda_max", _EXP: "expm"}
_INFINITE = {"infty": INFINITY, "-#": -INFINITY}
WRITTEN_OUT = "it is written out"


def written_out(goal: Expr, setting: Setting) -> list[Premise]:
    """An equation for each such symbol of the goal, after those that make the ends of the sums whole numbers."""
    flat, ends = setting.abstraction, dict[Expr, Expr]()
    terms = [(x, flat.terms[x]) for x in sorted(goal.free, key=repr) if x in flat.terms]
    found = [(x, tree) for x, term in terms for tree in _plain(term, flat, ends)]
    for x, term in terms:  # The list grows by the terms inside those that are written out.
        if op := _of_a_matrix(term, setting):
            found.append((x, Call(op, (inner := flat(term.args[1]),))))
            terms += [(y, flat.terms[y]) for y in sorted(inner.free, key=repr) if name_of(flat.terms.get(y, y)) == _EXP]
    wholes = [Premise(equal(*pair), law="it is an end of a sum") for pair in ends.items()]
    return [Premise(equal(x, tree), law=WRITTEN_OUT) for x, tree in found] + wholes


def _of_a_matrix(term: Expr, setting: Setting) -> str:
    """All matrices are read as square. That keeps the norms of the others, but not their determinants or spectra."""
    if term.op != "apply" or sort_of(matrix := term.args[1]) != MATRIX:
        return ""
    if name_of(term) == "norm":
        return _NORMS.get(label_of(term), "")
    parts = [part for part in outermost(matrix) if sort_of(part) == MATRIX]
    written = [node.args[1] for node in walk(setting.goal) if node.op == "apply" and name_of(node) == "det"]
    if name_of(term) == "det" and not term.args[2:]:
        return "det" * all(part in written or setting.is_symmetric(part) for part in parts)
    is_symmetric = all(setting.is_symmetric(part) or _of_a_matrix(part, setting) == "expm" for part in parts)
    return _SPECTRAL.get(name_of(term), "") * (is_symmetric and not term.args[2:])


def _has_whole_parts(end: Expr, abstraction: Abstraction) -> bool:
    """That ``n - 1`` is whole shows that n is. Nothing of the kind holds of ``p n`` or of a floor."""
    is_shifted = len(end.free) == 1 and as_integer(canonical(end - min(end.free, key=repr))) is not None
    is_plain = all(node.op in ("+", "-", "*", "**", "symbol") or as_integer(node) is not None for node in walk(end))
    return end is INFINITY or is_shifted or (end.size <= 3 and is_plain and end.free <= abstraction.counts)


def _plain(term: Expr, abstraction: Abstraction, ends: dict[Expr, Expr]) -> Iterator[Expr]:
    operator = Operator.of(term)
    if not operator or operator.name not in _BINDERS or is_array(operator.body):
        return
    factorials = (node for node in walk(operator.body) if name_of(node) == "#factorial" and operator.index in node.free)
    formula = replace(operator.body, {node: call("factorial", node.args[1]) for node in factorials})
    variable, parts = operator.variable(operator.index), outermost(formula)
    if variable not in parts or any(part is not variable and operator.index in part.free for part in parts):
        return
    is_counted = operator.name in ("sum", "prod")
    x = Symbol("j", Kind.INTEGER, "plain") if is_counted else Symbol("u", Kind.REAL, "plain")
    ranging = _approach(operator) if operator.name == "lim" else operator.ranging * (operator.form == "..")
    limits = [_INFINITE.get(name_of(end)) or abstraction(end) for end in ranging]
    if not limits or (is_counted and not all(_has_whole_parts(limit, abstraction) for limit in limits)):
        return
    if is_counted:
        names = sorted((y for limit in limits for y in limit.free), key=repr)
        ends |= {y: Symbol(f"{y.name}_whole", Kind.INTEGER) for y in names}
    body = replace(formula, {part: x if part is variable else abstraction(part) for part in parts})
    yield Binder(_BINDERS[operator.name], x, body, tuple(limits))


def _approach(limit: Operator) -> tuple[Expr, ...]:
    """The point, and the side from which it is approached: 1, -1, or 0 for both."""
    if [*map(name_of, limit.ranging)] != ["# to #"] or limit.ranging[0].args[1] is not limit.variable(limit.index):
        return ()
    point = limit.ranging[0].args[2]
    if name_of(point) == "#^#":
        return (point.args[1], Number(int(f"{sign}1"))) if (sign := name_of(point.args[2])) in ("+", "-") else ()
    return () if is_array(point) or limit.index in point.free or form_of(point) else (point, ZERO)
