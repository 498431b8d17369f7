"""Builds sums, products and powers, folding only what cannot hide an undefined point: ``0*x`` and ``x/x`` stay."""

from functools import lru_cache

from flint import fmpq

from .tree import HALF, ONE, ZERO, Call, E, Expr, Number

_FOLDED_BITS = 20_000


def add(*terms: Expr) -> Expr:
    rest, numbers = _flatten("+", terms)
    if numbers and (total := numbers[0] if len(numbers) == 1 else Number(sum(n.value for n in numbers))) is not ZERO:
        rest.append(total)
    return _join("+", rest, ZERO)


def multiply(*factors: Expr) -> Expr:
    rest, numbers = _flatten("*", factors)
    if numbers:
        product = numbers[0]
        for number in numbers[1:]:
            product = Number(product.value * number.value)
        if product is not ONE:
            rest.insert(0, product)
    return _join("*", rest, ONE)


@lru_cache(maxsize=1 << 12)
def negative(expr: Expr) -> Expr:
    if isinstance(expr, Number):
        return Number(-expr.value)
    return expr.args[0] if expr.op == "-" else Call("-", (expr,))


def divide(top: Expr, bottom: Expr) -> Expr:
    if isinstance(top, Number) and isinstance(bottom, Number) and bottom.value:
        return Number(top.value / bottom.value)
    return top if bottom is ONE else Call("/", (top, bottom))


def power(base: Expr, exponent: Expr) -> Expr:
    if exponent is ONE:
        return base
    if base is E:
        return Call("exp", (exponent,))
    if exponent is HALF:
        return Call("sqrt", (base,))
    if isinstance(base, Number) and isinstance(exponent, Number) and _folds(base.value, exponent.value):
        return Number(base.value ** int(exponent.value.p))
    return Call("**", (base, exponent))


def _folds(base: fmpq, exponent: fmpq) -> bool:
    return exponent.q == 1 and (base != 0 or exponent >= 0) and base.height_bits() * abs(exponent.p) <= _FOLDED_BITS


def _flatten(op: str, operands: tuple[Expr, ...]) -> tuple[list[Expr], list[Number]]:
    rest: list[Expr] = []
    numbers: list[Number] = []
    for operand in operands:
        for part in operand.args if operand.op == op else (operand,):
            if isinstance(part, Number):
                numbers.append(part)
            else:
                rest.append(part)
    return rest, numbers


def _join(op: str, parts: list[Expr], empty: Expr) -> Expr:
    return Call(op, tuple(parts)) if len(parts) > 1 else parts[0] if parts else empty
