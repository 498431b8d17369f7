"""A tree's value according to mpmath, which shares no code with Arb. It informs, and never decides."""

from collections.abc import Mapping
from typing import Any

import mpmath as mp

from ..syntax.settling import meaning
from ..terms.logic import RELATIONS, branches
from ..terms.tree import Binder, Call, Expr, Number, Symbol

_MOST_TERMS = 300
_LARGEST_ARGUMENT = 2000
_QUICK = ("exp", "log", "sqrt", "Abs", "gamma", "digamma", "loggamma", "atan", "re", "im", "**", "/", "Max", "Min")
_NAMES = {
    "E": "e", "I": "j", "EulerGamma": "euler", "Catalan": "catalan", "GoldenRatio": "phi", "Abs": "fabs",
    "ceiling": "ceil", "conjugate": "conj", "factorial2": "fac2", "polygamma": "psi", "Ei": "ei", "Si": "si",
    "Ci": "ci", "LambertW": "lambertw", "chebyshevt": "chebyt", "chebyshevu": "chebyu", "elliptic_k": "ellipk",
    "elliptic_e": "ellipe", "elliptic_f": "ellipf", "elliptic_pi": "ellippi", "Shi": "shi", "Chi": "chi",
    "uppergamma": "gammainc", "**": "power", "/": "fdiv", "-": "fneg",
}  # fmt: skip
_RULES: dict[str, Any] = {
    "+": lambda *terms: mp.fsum(terms),
    "*": lambda *factors: mp.fprod(factors),
    "list": lambda *items: list(items),
    "binomial": lambda x, k: mp.binomial(x, k) if not (mp.isint(k) and k.real < 0) else mp.mpf(0),
    "Max": max,
    "Min": min,
    "atan2": lambda y, x: mp.atan2(mp.mpf(y), mp.mpf(x)),  # A complex value then raises TypeError.
    "lowergamma": lambda s, x: mp.gammainc(s, 0, x),
    "bernoulli": lambda n, x=1: mp.bernpoly(n, x) if mp.isint(n) and n >= 0 else -n * mp.zeta(1 - n, x),
    "harmonic": lambda n, s=1: mp.harmonic(n) if s == 1 else mp.zeta(s) - mp.zeta(s, n + 1),
    "airyaiprime": lambda x: mp.airyai(x, 1),
    "airybiprime": lambda x: mp.airybi(x, 1),
}


class NoOpinion(Exception):
    """mpmath has no value here, or none that it would reach quickly."""


def opinion(expr: Expr, point: Mapping[Symbol, Expr], bits: int) -> Any:
    with mp.workprec(bits):
        try:
            value = _value(expr, point)
        except (ArithmeticError, ValueError, TypeError, NotImplementedError, mp.libmp.NoConvergence) as error:
            raise NoOpinion from error
    if not mp.isfinite(value):
        raise NoOpinion
    return value


def _value(expr: Expr, point: Mapping[Symbol, Expr]) -> Any:
    match expr:
        case Number(value):
            return mp.mpf(int(value.p)) / int(value.q)
        case Symbol():
            return _value(point[expr], {})
        case Call("True" | "False" as op):
            return op == "True"
        case Call("and" | "or" as op, parts):
            return (all if op == "and" else any)(_value(part, point) for part in parts)
        case Call("Piecewise"):
            return next((_value(value, point) for value, when in branches(expr) if _value(when, point)), mp.nan)
        case Binder("Sum" | "Product" as op, index, body, ends):
            low, high = (_value(end, point) for end in ends)
            if high - low > _MOST_TERMS or any(isinstance(child, Binder) for child in body.args):
                raise NoOpinion
            terms = (_value(body, {**point, index: Number(k)}) for k in range(int(low), int(high) + 1))
            return mp.fsum(terms) if op == "Sum" else mp.fprod(terms)
        case Call(op, args):
            return _call(expr, op, [_value(arg, point) for arg in args], point)
    raise NoOpinion


def _call(node: Expr, op: str, args: list[Any], point: Mapping[Symbol, Expr]) -> Any:
    if op in RELATIONS:
        return RELATIONS[op](*args)
    if op.isidentifier() and op not in _QUICK and any(abs(a) > _LARGEST_ARGUMENT for a in args if type(a) is not list):
        raise NoOpinion
    rule = _RULES.get(op) or getattr(mp, _NAMES.get(op, op), None)
    if rule is not None:
        return rule(*args) if args else +rule
    if (through_others := meaning(node)) is None:
        raise NoOpinion
    return _value(through_others, point)
